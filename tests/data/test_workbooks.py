"""Workbooks made by other libraries than the one that reads them."""

from datetime import date, datetime, time

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from regviz.data.tables import ReadOptions, read_table
from regviz.errors import InputError


def write_xlsx(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def write_xls(path, sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                sheet.write(r, c, cell, xlwt.easyxf(num_format_str="yyyy-mm-dd" if isinstance(cell, date) else ""))
    book.save(path)


def write_ods(path, sheets, repeats=1):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow(numberrowsrepeated=repeats))
            for cell in row:
                if isinstance(cell, str):
                    line.addElement(element := table.TableCell(valuetype="string"))
                    element.addElement(text.P(text=cell))
                elif isinstance(cell, date):
                    line.addElement(table.TableCell(valuetype="date", datevalue=cell.isoformat()))
                else:
                    line.addElement(table.TableCell(**({} if cell is None else {"valuetype": "float", "value": cell})))
            line.addElement(table.TableCell(numbercolumnsrepeated=16_000))  # as LibreOffice pads its sheets
        sheet.addElement(line := table.TableRow(numberrowsrepeated=1_048_000))
        line.addElement(table.TableCell(numbercolumnsrepeated=16_384))
    book.save(path)


WRITERS = {"xlsx": write_xlsx, "xls": write_xls, "ods": write_ods}
SHEETS = {
    "Cover": [["About"], ["Made in", 2024]],
    "Data": [
        [],
        [None, "Results"],
        [None, "day", 2020, "note"],
        [None, date(1970, 1, 2), 1.234, "a"],
        [None, date(1970, 1, 3), "2,5"],
        [None, date(1970, 1, 4), 7],
        [None, date(1970, 1, 5), "n/a"],
        [None, "Total", 10.734],
    ],
    "More": [["x", "y"], [1, 2], [3, 4]],
}


@pytest.fixture(params=WRITERS)
def workbook(request, tmp_path):
    WRITERS[request.param](path := tmp_path / f"book.{request.param}", SHEETS)
    return path


def test_the_first_sheet_with_data_is_read(workbook):
    read = read_table(workbook)
    assert (read.sheets, read.understood.sheet, read.understood.header_row) == (tuple(SHEETS), "Data", 3)
    assert (read.names, read.kinds) == (("day", "2020", "note"), ("date", "number", "text"))
    selection = read.select(*read.default_columns())
    assert (selection.data.x[:, 0].tolist(), selection.data.y.tolist()) == ([1, 2, 3], [1.234, 2.5, 7])
    assert "line 7: 'n/a'" in selection.notes[-1]


def test_a_sheet_is_chosen_by_name_or_position(workbook):
    for spec in ("More", "more", "3"):
        assert read_table(workbook, ReadOptions(sheet=spec)).preview() == [["1", "2"], ["3", "4"]]
    with pytest.raises(InputError, match="The sheets are 'Cover', 'Data', 'More'"):
        read_table(workbook, ReadOptions(sheet="4"))


def test_the_content_decides_the_format(workbook):
    assert read_table(workbook.rename(workbook.with_suffix(".csv"))).rows == 5


def test_a_workbook_cut_short_is_refused(workbook):
    workbook.write_bytes(workbook.read_bytes()[:1500])
    with pytest.raises(InputError, match="damaged"):
        read_table(workbook)


def test_times_and_errors(tmp_path):
    rows = [["at", "clock"], [datetime(1970, 1, 2, 6), time(0, 1, 30)], [datetime(1970, 1, 3), "#DIV/0!"]]
    write_xlsx(path := tmp_path / "book.xlsx", {"a": rows})
    selection = read_table(path).select([0], 1)
    assert (selection.data.x.tolist(), selection.data.y.tolist()) == ([[1.25]], [90])
    assert "'#DIV/0!'" in selection.notes[-1]
