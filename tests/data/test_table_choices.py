"""Choosing columns, skipped rows, questions and overrides."""

import math
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from regviz.data.tables import AmbiguousError, ReadOptions, read_pasted, read_table
from regviz.errors import InputError
from regviz.work import Cancelled, Job


def column(text, index=0, **options):
    data = read_pasted(text, ReadOptions(**options)).select([0], 1).data
    return data.column(index).tolist()


def test_columns_are_found_by_name_then_by_position():
    table = read_pasted("id,Body Mass,2,a,A\nu,1,2,3,4\nv,5,6,7,8\n", ReadOptions(header_row=1))
    assert [table.find(spec) for spec in ("body_mass", "2", "1", "A", "5")] == [1, 2, 0, 4, 4]
    for spec in (" a", "0", "6", "mass"):
        with pytest.raises(InputError, match="The columns are 'id', 'Body Mass'"):
            table.find(spec)
    assert table.default_columns() is None


def test_only_the_chosen_columns_skip_refuse_or_ask():
    table = read_pasted("a,b,c,d,e\n1,2,NA,inf,01/02/2024\n3,oops,5,1,03/04/2024\n6,7,8,1,05/06/2024\n")
    selection = table.select([0], 1)
    assert (selection.data.y.tolist(), selection.skipped) == ([2, 7], 1)
    assert selection.notes == ("Skipped 1 row with no number in column 'b', first on line 3: 'oops'.",)
    assert table.select([0, 1], 2).data.x.tolist() == [[6, 7]]
    with pytest.raises(InputError, match="'inf' in column 'd' on line 2 is infinite"):
        table.select([0], 3)
    with pytest.raises(AmbiguousError):
        table.select([4], 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n1e101,3\n", "'1e101' in column 'a' on line 3"),
        ("a,b\n2,Al\n3,Bo\n", "Column 'b' holds no numbers or dates, but text such as 'Al'"),
        ("a,b\n1,\n,3\n", "No row has a value in each of 'a', 'b'"),
        ("a,b\n", "no rows of data"),
        (" \n\n", "is empty"),
        ("<html><table><tr><td>1,2", "HTML"),
        ("a,b\n1,1\n2,2\n" + "1" * 60_000 + ",2\n", "too large"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        column(text)


def test_a_row_with_a_value_too_many_is_skipped():
    selection = read_pasted("a,b\n1,900\n2,1,100\n3,950\n").select([0], 1)
    assert selection.data.y.tolist() == [900, 950]
    assert "more values than there are columns, first on line 3" in selection.notes[0]


def test_totals_with_no_label_are_kept_with_a_note_but_a_doubling_series_gets_none():
    totals, doubling = (
        read_pasted(text).select([0], 1) for text in ("a,b\n1,5\n2,6\n3,7\n4,8\n10,26", "a,b\n1,1\n1,1\n2,2\n4,4\n8,8")
    )
    assert (totals.data.n, doubling.data.n, doubling.notes) == (5, 5, ()) and "line 6" in totals.notes[0]


def test_what_is_left_out_or_rescaled_is_said():
    notes = read_pasted("who,a,b\nAl,1,5%\nBo,2,6%\nTotal,3,11%\nSource: me\n").select([1], 2).notes
    assert notes == (
        "Left out 1 footer line, from line 5.",
        "Excluded line 4: total or mean of the rows above.",
        "Column 'b' holds percentages, read as fractions: 10% is 0.1.",
    )


def test_rows_above_the_header_are_not_lost_in_silence():
    notes = read_pasted("7,8\n\na,b,c\n1,2,3\n4,5,6\n").select([0], 1).notes
    assert notes == ("Left out 1 row above the table, from line 1.",)


def test_an_open_date_order_is_asked():
    text = "when,b\n01/02/1970,1\n01/03/1970,2\n"
    assert read_pasted(text).preview() == [["01/02/1970", "1"], ["01/03/1970", "2"]]
    with pytest.raises(AmbiguousError, match=r"'01/02/1970' in column 'when'.*--date-order dmy") as caught:
        column(text)
    assert caught.value.option == "date_order"
    assert caught.value.choices == {"dmy": "Day first: 1970-02-01", "mdy": "Month first: 1970-01-02"}
    assert "--" not in caught.value.question
    assert column(text, date_order="dmy") == [31, 59]
    assert column(text, date_order="mdy") == [1, 2]


@pytest.mark.parametrize("text", ["a;b\n950;1\n1.200;2\n", "a\tb\n950\t1\n1.200\t2\n"])
def test_a_point_among_whole_numbers_is_asked(text):
    with pytest.raises(AmbiguousError, match=r"'1.200'.* could be 1.2 or 1200.*--decimal"):
        column(text)
    assert column(text, decimal=".") == [950, 1.2]
    assert column(text, decimal=",") == [950, 1200]


def test_another_column_settles_the_decimal_mark():
    assert column("a;b\n950;1,5\n1.200;2\n") == [950, 1200]
    assert column("a;b\n950;1.5\n1.200;2\n") == [950, 1.2]


def test_evidence_far_down_a_long_column_counts():
    assert column("a\tb\n" + "1,200\t1\n" * 40_000 + "0,5\t1\n" + "1,200\t1\n" * 999)[0] == 1.2
    assert column("a,b\n" + "01/02/1970,1\n" * 40_000 + "13/02/1970,1\n" + "01/02/1970,1\n" * 999)[0] == 31


def test_date_numbers_are_dates_only_under_that_name():
    assert column("Date,b\n45292,1\n45293,2\n") == [19723, 19724]
    assert column("Date,b\n19723,1\n19724,2\n") == [19723, 19724]
    assert column("Salary,b\n45292,1\n45293,2\n") == [45292, 45293]


def test_overrides(tmp_path):
    assert read_pasted("junk\n\n10,20\n1,2\n", ReadOptions(header_row=3)).names == ("10", "20")
    assert column("2019,2020\n1,2\n", header_row=0) == [2019, 1]
    assert column("a~b\n1~2\n", separator="~") == [1]
    path = tmp_path / "data.csv"
    path.write_bytes("Рост,Вес\n1,2\n".encode("cp1251"))
    assert read_table(path, ReadOptions(encoding="cp1251")).names == ("Рост", "Вес")
    with pytest.raises(InputError, match="empty from row 9 on"):
        read_table(path, ReadOptions(header_row=9))


@pytest.mark.parametrize(
    "option",
    [
        {"header_row": -1},
        {"separator": "::"},
        {"decimal": ";"},
        {"date_order": "dym"},
        {"encoding": "hex"},
        {"table": 0},
        {"clock": "s"},
        {"surplus": "no"},
    ],
)
def test_bad_overrides(option):
    with pytest.raises(InputError, match=str(*option.values())):
        ReadOptions(**option)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 9, "binary"),
        (b"PK\3\4 cut short", "damaged"),
        (None, "no such file"),
    ],
)
def test_unreadable_files(data, message, tmp_path):
    path = tmp_path / "data.csv"
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_table(path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
def test_a_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    writer = threading.Thread(target=path.write_text, args=("x,y\n1,2\n",))
    writer.start()
    assert read_table(path).preview() == [["1", "2"]]
    writer.join()


def test_a_long_file_is_exact_shows_progress_and_can_be_cancelled():
    values = np.random.default_rng(0).normal(size=30_000) * 10.0 ** np.arange(-30, 30).repeat(500)
    text = "x,y,note\n" + "".join(f'{value!r},1,"a\nb"\n' for value in values.tolist()) + "NA,1\n"
    seen = []
    with Job(lambda job: seen.append(job.progress)).running():
        table = read_pasted(text)
    assert seen == sorted(seen)
    assert len({progress for progress in seen if 0 < progress < 1}) > 3
    selection = table.select([0], 1)
    assert np.array_equal(selection.data.x[:, 0], values)
    assert "line 60,002" in selection.notes[0]
    with pytest.raises(Cancelled), Job(lambda job: setattr(job, "cancelled", job.progress > 0.3)).running():
        read_pasted(text)


def test_floats_are_correctly_rounded():
    halfway = "1.00000000000000011102230246251565404236316680908203125"  # between 1 and the next float
    assert column(f"a;b\n{halfway};1\n{halfway}1;1\n${halfway}1 ;1\n") == [1, *[math.nextafter(1, 2)] * 2]


def test_importing_the_reader_loads_no_heavy_library():
    heavy = "{'pandas', 'chardet', 'clevercsv', 'python_calamine', 'xlsxwriter'}"
    code = f"import sys, regviz.data.tables, regviz.data.writers; assert not {heavy} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).returncode == 0
