"""Formats beyond plain text and plain sheets, and those that are refused by name."""

import gzip
import zipfile
from datetime import date, timedelta

import openpyxl
import pandas as pd
import pytest
import xlwt
from odf import opendocument, table

from regviz.data.tables import ReadOptions, read_pasted, read_table
from regviz.errors import InputError

ARFF = r"""% Made up
@RELATION 'some flats'

@ATTRIBUTE 'floor area' REAL
@attribute kind {flat, 'town house'}
@attribute 2020 numeric
@DATA
% 9,9,9
1.200, 'town house', 2 % a remark
?,'it\'s, 5%',3, {4}
{0 7, 2 4}
"""


def test_arff(tmp_path):
    (path := tmp_path / "flats").write_text(ARFF)
    read = read_table(path)
    assert (read.names, read.lines.tolist()) == (("floor area", "kind", "2020"), [9, 10, 11])
    assert read.preview() == [["1.2", "town house", "2"], ["", "it's, 5%", "3"], ["7", "flat", "4"]]


def test_gzip_whole_and_cut_short(tmp_path):
    (path := tmp_path / "data").write_bytes(packed := gzip.compress(b"x;y\n1;2,5\n") + gzip.compress(b"3;4\n"))
    assert read_table(path).preview() == [["1", "2.5"], ["3", "4"]]
    path.write_bytes(packed[:-9])
    with pytest.raises(InputError, match="gzip file is damaged"):
        read_table(path)


def merged_xlsx(path):
    sheet = (book := openpyxl.Workbook()).active
    for row in (["x", "y"], [1, 3], [None, 4], [2, 5]):
        sheet.append([None, *row])
    sheet.merge_cells("B2:B3")
    sheet.row_dimensions[4].hidden = True
    book.save(path)


def merged_xls(path):
    sheet = (book := xlwt.Workbook()).add_sheet("a")
    for row, column, cell in ((0, 1, "x"), (0, 2, "y"), (1, 2, 3), (2, 2, 4), (3, 1, 2), (3, 2, 5)):
        sheet.write(row, column, cell)
    sheet.write_merge(1, 2, 1, 1, 1)
    sheet.row(3).hidden = True
    book.save(path)


def merged_ods(path):
    (book := opendocument.OpenDocumentSpreadsheet()).spreadsheet.addElement(sheet := table.Table(name="a"))
    for x, y in ((1, 3), (None, 4), (2, 5)):
        sheet.addElement(row := table.TableRow(visibility="collapse" if x == 2 else "visible"))
        row.addElement(table.TableCell())
        first = table.TableCell(valuetype="float", value=x, numberrowsspanned=3 - x) if x else table.CoveredTableCell()
        row.addElement(first)
        row.addElement(table.TableCell(valuetype="float", value=y))
    book.save(path)


@pytest.mark.parametrize("write", [merged_xlsx, merged_xls, merged_ods])
def test_merged_cells_and_hidden_rows(write, tmp_path):
    write(path := tmp_path / write.__name__.replace("_", "."))
    read = read_table(path)
    assert read.preview() == [["1", "3"], ["1", "4"], ["2", "5"]]
    assert "1 hidden row." in " ".join(read.notes_on([0, 1]))


@pytest.mark.parametrize("form", ["h:mm", "[h]:mm:ss"])
def test_durations_pass_a_day_but_early_dates_stay_dates(form, tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["t", "day"])
    for day, hours in enumerate((18, 24, 51, 1000), 1):
        sheet.append([timedelta(hours=hours), date(1900, 1, day)])
        sheet.cell(day + 1, 1).number_format = form
    book.save(path := tmp_path / "book.xlsx")
    read = read_table(path)
    assert ((read.read(0) / 3600).tolist(), read.kinds) == ([18, 24, 51, 1000], ("number", "date"))


def test_only_pasted_cells_are_said_to_be_rounded():
    assert "displayed" in read_pasted("x\ty\n1\t2.5\n2\t3\n").notes_on([0, 1])[0]
    assert not read_pasted("x,y\n1,2.5\n2,3\n").notes_on([0, 1])


def test_a_guessed_code_page_names_the_option(tmp_path):
    (path := tmp_path / "data.csv").write_bytes("wiek;długość\n1;2\n2;3\n".encode("cp1250"))
    assert "--encoding" in read_table(path).notes_on([0, 1])[0]
    with pytest.raises(InputError, match="--encoding"):
        read_table(path).find("długość")
    assert not read_table(path, ReadOptions(encoding="cp1250")).notes_on([0, 1])


def locked_ods(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("content.xml", bytes(range(256)))
        archive.writestr("META-INF/manifest.xml", "<manifest:encryption-data/>")


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (lambda path: pd.DataFrame({"x": [1]}).to_stata(path, version=114), "Stata"),
        (lambda path: pd.DataFrame({"x": [1]}).to_stata(path, version=118), "Stata"),
        (lambda path: path.write_bytes(b"$FL2@(#) IBM SPSS STATISTICS"), "SPSS"),
        (lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")), "password"),
        (locked_ods, "password"),
    ],
)
def test_what_cannot_be_read_is_named(write, name, tmp_path):
    write(path := tmp_path / "data")
    with pytest.raises(InputError, match=name):
        read_table(path)
