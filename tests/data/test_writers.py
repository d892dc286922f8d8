import csv
import os
import stat
from datetime import datetime

import numpy as np
import openpyxl
import pytest

from regviz.data.atomic import replacing
from regviz.data.tables import read_pasted, read_table
from regviz.data.writers import Sheet, sheet_text, write_sheet
from regviz.errors import InputError
from regviz.work import Cancelled, Job

SUFFIXES = [".csv", ".tsv", ".xlsx"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture(params=[*SUFFIXES, "clipboard"])
def round_trip(request, tmp_path):
    def through(sheet):
        if request.param == "clipboard":
            return read_pasted(sheet_text(sheet))
        write_sheet(sheet, path := tmp_path / f"out{request.param}")
        return read_table(path)

    return through


def test_numbers_survive(round_trip):
    rng = np.random.default_rng(0)
    x = np.append(rng.normal(size=500) * 10.0 ** rng.integers(-99, 99, 500), [0.1 + 0.2, 5e-324, 2.0**53 + 2])
    data = round_trip(Sheet("Points", ["x", "y"], [x, range(len(x))])).select([0], 1).data
    assert np.array_equal(data.x[:, 0], x)
    assert data.y.tolist() == list(range(len(x)))


def test_three_decimals_are_never_in_doubt_and_nan_is_empty(round_trip):
    table = round_trip(Sheet("Points", ["x", "y"], [np.array([1.234, 950, 7]), [1, 2, np.nan]]))
    assert table.preview() == [["1.234", "1"], ["950", "2"], ["7", ""]]
    assert table.select([0], 1).data.x[:, 0].tolist() == [1.234, 950]


def test_dates_survive(round_trip):
    written = "when,y\n1658-03-01 00:00:01,1\n1900-02-28,1\n1970-01-01,1\n2024-02-29 13:05:09.123,1\n9999-12-31,1\n"
    days = read_pasted(written).select([0], 1).data.x[:, 0]
    data = round_trip(Sheet("Points", ["when", "y"], [days, np.ones(5)], frozenset([0]))).select([0], 1).data
    assert data.inputs[0].is_date
    assert np.array_equal(data.x[:, 0], days)


@pytest.mark.parametrize(
    "names",
    [
        ("=1+1", "<b>"),
        ("1960", "2010"),
        ("1.5", "7"),
        ("# a", "NA"),
        ("-x", "'@y"),
        ('a, "b"', "c;d é"),
        ("s", "m"),
    ],
)
def test_names_survive(names, round_trip):
    table = round_trip(Sheet("a/b: [c]" * 9, names, [[1.5, 2.5], [3, 4]]))
    assert (table.names, table.rows) == (names, 2)


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    sheet = Sheet("Terms", ["=1+1", "<b>", "day"], [["=A1", "http://a.b"], [-1.5, 2], [0.5, 1]], frozenset([2]))
    write_sheet(sheet, tmp_path / "out.xlsx")
    page = openpyxl.load_workbook(tmp_path / "out.xlsx")["Terms"]
    assert list(page.values)[:2] == [("=1+1", "<b>", "day"), ("=A1", -1.5, datetime(1970, 1, 1, 12))]
    assert [cell.data_type for cell in page["A"]] == ["s"] * 3
    write_sheet(sheet, tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows[:2] == [["'=1+1", "<b>", "day"], ["'=A1", "-1.5", "1970-01-01 12:00:00"]]


@pytest.mark.parametrize(("name", "message"), [("out.xlsx", "at most 1,048,575 rows"), ("out.doc", "must end in")])
def test_refusals(name, message, tmp_path):
    with pytest.raises(InputError, match=message):
        write_sheet(Sheet("a", ["x"], [np.zeros(1_048_576)]), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_cancelling_leaves_the_old_file(suffix, tmp_path):
    (path := tmp_path / f"out{suffix}").write_text("old")
    with pytest.raises(Cancelled), Job(lambda job: setattr(job, "cancelled", job.progress > 0)).running():
        write_sheet(Sheet("a", ["x"], [np.zeros(100_000)]), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_failed_write_names_its_cause_and_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out").write_text("old")
    with pytest.raises(InputError, match="no space left"), replacing(path) as temporary:
        temporary.write_text("half")
        raise OSError(28, "No space left on device")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_targets_that_cannot_be_written(tmp_path):
    (tmp_path / "locked").touch(0o444)
    for name, message in (("locked", "read-only"), ("", "a folder"), ("no/out", "folder does not exist")):
        with pytest.raises(InputError, match=message), replacing(tmp_path / name):
            pytest.fail("there was a file to write")


@posix
def test_links_are_followed_and_permissions_are_kept(tmp_path):
    (target := tmp_path / "target").touch()
    usual = target.stat().st_mode
    target.chmod(0o640)
    (link := tmp_path / "link").symlink_to(target)
    for path in (link, tmp_path / "new"):
        with replacing(path) as temporary:
            temporary.write_text("new")
    assert (link.is_symlink(), target.read_text(), stat.S_IMODE(target.stat().st_mode)) == (
        True,
        "new",
        0o640,
    )
    assert (tmp_path / "new").stat().st_mode == usual


@pytest.mark.parametrize("nines", [-999.0, 99.0, 999.9])
def test_a_value_like_a_missing_marker_survives_csv(tmp_path, nines):
    values = [1.0, 2.0, nines, 4.0, 5.0, 3.0]
    write_sheet(Sheet("Points", ["x", "y"], [np.arange(6.0), np.array(values)]), path := tmp_path / "out.csv")
    assert read_table(path).select([0], 1).data.y.tolist() == values
