"""Input past a limit is refused without the memory that it asks for."""

import gzip
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlwt

from regviz.data.tables import read_pasted
from tests.data.test_workbooks import write_ods

READ_UNDER_A_CAP = """
import resource, sys
from pathlib import Path
from regviz.data.tables import read_table
from regviz.errors import InputError
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 200_000_000,) * 2)
for name in sys.argv[1:]:
    try:
        print(read_table(Path(name)).rows, "rows")
    except InputError as error:
        print(error)
"""


def far_cell(path, row, column, value=1):
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    book.active.cell(row, column, value).number_format = "0.0"
    book.save(path)


def far_xls_cell(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    sheet.write(0, 0, 1)
    sheet.write(65_535, 255, 1)
    book.save(path)


def sparse_file(path):
    with path.open("wb") as file:
        file.truncate(500_000_001)


def inflating(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 1000)
        archive.filelist[0].file_size = 500_000_001


def bomb(path):
    with gzip.open(path, "wb", compresslevel=1) as file:
        for _ in range(501):
            file.write(bytes(10**6))


CASES = {
    "bomb.csv.gz": (bomb, "unpacked file is larger than the limit of 500 MB"),
    "large.csv": (sparse_file, "limit of 500 MB"),
    "long.csv": (lambda path: path.write_text("1,2\n" * 5_100_000), "limit of 5,000,000 rows"),
    "wide.csv": (lambda path: path.write_text(("1," * 5_000 + "1\n") * 3), "limit of 5,000 columns"),
    "one line.csv": (lambda path: path.write_text("1," * 10_000_000), "line is longer than the limit"),
    "hollow.csv": (
        lambda path: path.write_text("a," * 4_999 + "a\n" + "1,2\n" * 1_000_000),
        "limit of 500 MB",
    ),
    "inflating.xlsx": (inflating, "unpacked workbook is larger than the limit of 500 MB"),
    "corner.xlsx": (lambda path: far_cell(path, 1_048_576, 16_384), "limit of 5,000 columns"),
    "far.xlsx": (lambda path: far_cell(path, 1_000_000, 90), "limit of 500 MB"),
    "far but empty.xlsx": (lambda path: far_cell(path, 1_048_576, 16_384, None), "1 rows"),
    "far.xls": (far_xls_cell, "limit of 500 MB"),
    "repeated.ods": (lambda path: write_ods(path, {"a": [[1] * 90]}, 1_000_000), "limit of 500 MB"),
    "repeated text.ods": (lambda path: write_ods(path, {"a": [["a" * 9_999]]}, 1_000_000), "limit of 500 MB"),
    "long.ods": (lambda path: write_ods(path, {"a": [[1, 2]]}, 6_000_000), "limit of 5,000,000 rows"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_refusals_under_a_memory_cap(tmp_path):
    for name, (make, _) in CASES.items():
        make(tmp_path / name)
    command = [sys.executable, "-c", READ_UNDER_A_CAP, *(str(tmp_path / name) for name in CASES)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2], check=True)
    for (name, (_, expected)), line in zip(CASES.items(), done.stdout.splitlines(), strict=True):
        assert expected in line, name


def test_the_widest_table_is_read():
    table = read_pasted(("1," * 5_000 + "\n") * 2)
    assert (len(table.names), table.rows) == (5_000, 2)
