"""Whatever the input, it loads or gets an InputError."""

import csv
import io
import random
from collections import Counter

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from regviz.data.tables import ReadOptions, read_table
from regviz.data.tables.delimited import Text
from regviz.data.tables.grid import Grid
from regviz.data.tables.numbers import read_number, read_numbers
from regviz.errors import InputError
from tests.data.test_table_kinds import NAMED, PLAIN
from tests.data.test_workbooks import SHEETS, WRITERS

PIECES = [
    *(piece.encode() for piece in "\n\n\r\t,,;;| \"'#%$()-.:*_\f\0e0119é²٣"),
    *b"NA inf 1e999 1.234 1,234 01/02/03 2024-13-01 0000-01-01 25:61 Total Mean kg 999 sep=; \xff \xff\xfe".split(),
]
OPTIONS = [
    *[ReadOptions()] * 10,
    *(ReadOptions(header_row=row) for row in (0, 1, 2, 5)),
    *(ReadOptions(separator=mark) for mark in ("space", "tab", ".")),
    ReadOptions(decimal=",", date_order="ymd"),
    ReadOptions(encoding="utf-16"),
    ReadOptions(table=2),
    ReadOptions(clock="m:ss", unit="any"),
    *(ReadOptions(surplus=way) for way in ("decimals", "thousands", "row-names", "extra")),
]


def outcome(path, options):
    try:
        table = read_table(path, options)
        assert len(table.preview()) == min(table.rows, 50)
        assert len(set(table.names)) == len(table.names) == len(table.kinds)
        selection = table.select(*(table.default_columns() or ([0], len(table.names) - 1)))
    except InputError:
        return "refused"
    assert selection.data.n + selection.skipped + selection.excluded == table.rows
    assert np.isfinite(selection.data.x).all() and np.isfinite(selection.data.y).all()
    return "loaded"


def spoilt_text(rng):
    data = bytearray(rng.choice([*PLAIN.values(), *(text for text, *_ in NAMED.values()), "", ""]).encode())
    for _ in range(rng.choice([1, 2, 5, 20])):
        start = rng.randint(0, len(data))
        data[start : start + rng.choice([0, 0, 1, 8])] = rng.choice(PIECES)
    return data


def spoilt_bytes(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([1, 3, 10])):
        data[rng.randrange(len(data))] = rng.randrange(256)
    return data


def test_spoilt_text(tmp_path):
    rng, path, outcomes = random.Random(0), tmp_path / "data.csv", Counter()
    for _ in range(600):
        path.write_bytes(spoilt_text(rng))
        outcomes[outcome(path, rng.choice(OPTIONS))] += 1
    assert min(outcomes["loaded"], outcomes["refused"]) > 50


def test_spoilt_workbooks(tmp_path):
    rng, outcomes = random.Random(0), Counter()
    for suffix, write in WRITERS.items():
        write(path := tmp_path / f"book.{suffix}", SHEETS)
        data = path.read_bytes()
        for _ in range(40):
            path.write_bytes(spoilt_bytes(rng, data))
            outcomes[outcome(path, ReadOptions())] += 1
    assert min(outcomes["loaded"], outcomes["refused"]) > 5


WRITTEN = r" ?\$?[-+]?[0-9]{1,5}([.,]([0-9]{3}|[0-9]{0,4})){0,3}(e-?[0-9]{1,2}|%)?[ \t]?"


@settings(max_examples=500)
@example(["1000.000,000"])
@example(["01.234", "1.e10", "-inf", "١.٢٣٤"])
@given(st.lists(st.from_regex(WRITTEN, fullmatch=True) | st.text("0019.,-+e _", max_size=7), min_size=1, max_size=4))
def test_the_quick_reading_of_numbers_agrees_with_the_careful_one(cells):
    np.testing.assert_array_equal(read_numbers("\n".join(cells)), [read_number(cell) for cell in cells])


@given(st.lists(st.lists(st.text("a1 ,é", max_size=4), min_size=2, max_size=4), min_size=1, max_size=5), st.booleans())
def test_rows_are_split_as_the_csv_module_wrote_them(rows, quote_all):
    csv.writer(written := io.StringIO(), quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
    grid = Grid(Text(written.getvalue().encode(), "utf-8", ReadOptions(separator=",")).blocks())
    assert [grid.row(index) for index in range(len(grid))] == rows
