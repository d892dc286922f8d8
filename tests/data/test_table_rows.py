"""Which rows are data: none is lost to a column that was not chosen, and no summary is fitted."""

import pytest

from regviz.data.tables import AmbiguousError, read_pasted, read_table
from regviz.errors import InputError
from tests.data.test_workbooks import write_xlsx

THREE = "name,x,y\nAnn,1,3\nBob,2,5\nCy,3,7\n"
DITTO = 'x,y,note\n1,3,wet\n2,5,"\n3,7,"\n4,9,dry\n5,11,"\n6,13,"'

# The text, its x, and part of a note.
CASES = {
    "ditto marks": (DITTO, [1, 2, 3, 4, 5, 6], "line 3"),
    "ditto marks and tabs": (DITTO.replace(",", "\t"), [1, 2, 3, 4, 5, 6], "Quotes"),
    "ditto marks first": ('n,x,y\na,1,3\n",2,5\n",3,7', [1, 2, 3], "Quotes"),
    "ditto marks beside quotes": ('a,x,y,b\n"u, v",1,3,"\nw,2,5,"\nw,3,7,k', [1, 2, 3], ""),
    "inches": ('x,y,note\n1,3,"rough\n2,5,ok\n3,7,pipe 12"\n4,9,dry', [1, 2, 3, 4], "Quotes"),
    "an address": ('x,y,at\n1,3,"Flat 2\n12, High St, Leeds"\n2,5,b', [1, 2], None),
    "a cell of two lines between values": ('x,y,a,b,c,d,e\n1,3,3,"a\nb",4,5,6\n2,5,3,c,4,5,6', [1, 2], None),
    "fiscal years": (
        "x,y\n" + "".join(f"{2000 + i}-{i + 1:02},{i}\n" for i in range(23)),
        list(range(2000, 2023)),
        "spans of years",
    ),
    "fiscal years that could be months": ("x,y\n2003/04,1\n2004/05,2\n", [2003, 2004], "spans of years"),
    "months": ("x,y\n2001-01,1\n2001-02,2\n", [11323, 11354], None),
    "a tag": ("tag,x,y\na,1,3\n# of kids,2,5\nb,3,7", [1, 2, 3], "Kept 1 row"),
    "a tag first": ("tag,x,y\n# of kids,1,3\na,2,5\nb,3,7", [1, 2, 3], "Kept 1 row"),
    "ranks": ("rank,x,y\n# 1,1,3\n# 2,2,5\n# 3,3,7", [1, 2, 3], None),
    "values in a comment above": ("# site,51,4\n" + THREE, [1, 2, 3], None),
    "a row commented out": ("x,y\n1,3\n2,5\n#3,7\n4,9", [1, 2, 4], "Left out 1 row"),
    "Max": (THREE + "\nMax,4,9", [1, 2, 3, 4], None),
    "Max over a total": (THREE + "Max,4,9\nTotal,10,24", [1, 2, 3, 4], "Excluded line 6:"),
    "the maximum": (THREE + "\nMax,3,7", [1, 2, 3, 3], "Kept line 6"),
    "statistics": (THREE + "Mean,2,5\nSD,1,2\nn,3,3", [1, 2, 3], "Excluded line 6, line 7: statistic"),
    "a company": (THREE + "Total,4,9", [1, 2, 3, 4], "Kept line 5"),
    "no median": (THREE + "Median,4,9", [1, 2, 3, 4], "Kept line 5"),
    "a comma in the last text": ("x,y,note\n1,3,a\n2,5,rooms 3,4\n3,7,b", [1, 2, 3], None),
    "a comma before the values": ("note,x,y\na,1,3\nrooms 3,4,2,5\nb,3,7", [1, 3], "more values"),
    "a total first": (
        "state,x,y\nTotal,6,15\nOhio,1,3\nIowa,2,5\nUtah,3,7",
        [1, 2, 3],
        "Excluded line 2: total or mean of the rows below",
    ),
    "group totals": (
        THREE + "Total,6,15\nDi,4,9\nEd,5,11\nTotal,9,20\nAll,15,35",
        [1, 2, 3, 4, 5],
        "line 5, line 8, line 9",
    ),
    "a total with no label": (THREE + ",6,15", [1, 2, 3], "Excluded line 5:"),
    "a row with no label": (THREE + ",6,6", [1, 2, 3, 6], None),
    "a rounded total": ("n,x,y\na,1.2,33\nb,2.4,33\nc,3.1,33\nTotal,6.8,100", [1.2, 2.4, 3.1], "Excluded line 5:"),
    "a total beside a rate": (THREE + "Total,6,5.7", [1, 2, 3], "Excluded line 5:"),
    "a total of one column": (THREE + "Total,,15", [1, 2, 3], "Excluded line 5:"),
    "another table": ("x,y\n1,3\n2,5\n3,7\n\nsensor,offline\n1,11\n2,13", [1, 2, 3], "line 6, pass --table 2"),
    "nines in a series": ("x,y\n-999,1\n1,2\n1001,3\n2001,4", [-999, 1, 1001, 2001], "read as a value"),
    "nines among losses": ("x,y\n-999,1\n-500,2\n-400,3\n-300,4", [-999, -500, -400, -300], "read as a value"),
    "nines repeated": ("x,y\n-999,1\n1,2\n1001,3\n2001,4\n-999,5", [1, 1001, 2001], "missing"),
    "nines that are meant": ("x,y\n-999e0,1\n1,2\n2,3\n3,4", [-999, 1, 2, 3], None),
    "a total in the middle": (THREE + "Total,6,15\nDi,4,9\nEd,5,11", [1, 2, 3, 4, 5], "Excluded line 5:"),
    "an answer that adds up": (THREE + "All,6,15\nDi,4,9\nEd,5,11", [1, 2, 3, 6, 4, 5], "Kept line 5"),
    "an answer that adds up once": (
        "k,x,y\nAverage,9,1\nGood,1,3\nPoor,3,7\nAverage,2,5",
        [9, 1, 3, 2],
        "Kept line 2, line 5",
    ),
    "an answer near the mean": ("k,x,y\na,1,2\nb,2,4\nc,5,5\nAverage,3,4", [1, 2, 5, 3], "Kept line 5"),
    "the total of a longer list": (THREE + "Di,4,9\nEd,5,11\nTotal,90,98", [1, 2, 3, 4, 5, 90], "Kept line 7"),
    "an unknown word for a total": (THREE + "Di,4,9\nWorld,10,24", [1, 2, 3, 4, 10], "Kept line 6"),
    "an unknown word for a spread": (THREE + "Mean,2,5\nStreuung,1,2", [1, 2, 3], "line 6: statistic"),
    "an unknown row under a mean": (THREE + "Mean,2,5\nTarget,9,9", [1, 2, 3, 9], "Kept line 6"),
    "statistics over the mean": (THREE + "count,3,3\nmean,2,5\n25%,1.5,4", [1, 2, 3], "line 5, line 7: statistic"),
    "a median under the mean": (THREE + "Di,10,9\nMean,4,6\nMedian,2.5,6\nCV,1,0.4", [1, 2, 3, 10], "line 6, line 7"),
    "statistics of each group": (
        THREE + "Mean,2,5\nSD,1,2\nDi,4,9\nEd,6,13\nMean,5,11\nSD,1.41,2.83",
        [1, 2, 3, 4, 6],
        "line 6, line 10",
    ),
    "totals of two regions": (
        THREE + "North total,6,15\nDi,4,9\nEd,5,11\nSouth total,9,20",
        [1, 2, 3, 4, 5],
        "line 5, line 8",
    ),
    "a total over each year": (
        "t,sex,x,y\n1,Total,3,8\n1,M,1,3\n1,F,2,5\n2,Total,7,16\n2,M,3,7\n2,F,4,9",
        [1, 2, 3, 4],
        "rows below",
    ),
    "a quarter after a total": (
        "q,x,y\nQ1,1,3\nQ2,2,5\nQ3,3,7\nQ4,4,9\nTotal,10,24\nQ1,5,11",
        [1, 2, 3, 4, 5],
        "Excluded line 6:",
    ),
    "a total over a name like one": (
        "k,x,y\na,1,3\nSubtotal resection,2,5\nb,3,7\nTotal,6,15",
        [1, 2, 3],
        "Excluded line 5:",
    ),
    "errors under a mean": (THREE + "Mean,2,5\nDrift,0.5,2\nTolerance,0.1,0.4", [1, 2, 3], "line 6, line 7: statistic"),
    "a small group under a mean": (
        THREE + "Mean,2,5\nDi,0.1,1\nEd,0.3,2\nMean,0.2,1.5",
        [1, 2, 3, 0.1, 0.3],
        "line 5, line 8",
    ),
    "a total with units": ("k,x,y\na,1,3 kg\nb,2,5 kg\nc,3,7 kg\nTotal,6,15 kg", [1, 2, 3], "Excluded line 5:"),
    "a first row with no values": ("k,x,y\nZed,,\na,1,3\nb,2,5", [1, 2], "first on line 2"),
    "a last row with no values": (THREE + "Di,,\nEd,sick,away", [1, 2, 3], "Skipped 2 rows"),
    "a last row below the limit": ("x,y\n1,3\n2,5\ncontrol,<LOD", [1, 2], "Skipped 1 row"),
    "words for values": (THREE + "Di,sick,away\nEd,2,4\nFay,4,8", [1, 2, 3, 2, 4], "Skipped 1 row"),
    "an age of 99": ("x,y\n60,1\n62,2\n65,3\n99,4", [60, 62, 65, 99], None),
    "a mark of 99": ("x,y\n1,1\n5,2\n3,3\n99,4", [1, 5, 3], "99 marks a missing value"),
    "a price of 999": ("x,y\n199,1\n450,2\n600,3\n999,4", [199, 450, 600, 999], "read as a value"),
    "codes at both ends": ("x,y\n1,1\n-99,2\n2,3\n99.99,4\n3,1", [1, 2, 3], "-99 marks"),
    "a frost of -9": ("x,y\n2,1\n-9,2\n3,3\n5,4", [2, -9, 3, 5], None),
    "colour codes": ("x;y;note\n1;3;\x1b[1;31mhot\x1b[0m\n2;5;ok", [1, 2], None),
}


@pytest.mark.parametrize("kind", CASES)
def test_rows_and_notes(kind, tmp_path):
    text, x, note = CASES[kind]
    (path := tmp_path / "data.csv").write_text(text)
    table = read_table(path)
    selection = table.select([table.find("x")], table.find("y"))
    assert selection.data.x[:, 0].tolist() == x
    assert not selection.notes if note is None else note in " ".join(selection.notes)


@pytest.mark.parametrize("label", ["country", "Land", ""])
def test_years_head_values_of_their_own_size(label, tmp_path):
    rows = [[label, 2019, 2020], *([f"c{i}", 1500 + 150 * i, 1700 + 190 * i] for i in range(1, 9))]
    write_xlsx(path := tmp_path / "book.xlsx", {"a": rows})
    for table in (read_table(path), read_pasted("\n".join(",".join(map(str, row)) for row in rows))):
        assert (table.names[1:], table.rows) == (("2019", "2020"), 8)


def test_years_that_the_rows_below_repeat_are_data():
    selection = read_pasted("Al,2019,2020\nBo,2011,2012\nCy,2004,2005\n").select([1], 2)
    assert selection.data.n == 3
    assert "read as data" in selection.notes[0]


def test_formulas_without_results_are_named(tmp_path):
    write_xlsx(path := tmp_path / "book.xlsx", {"a": [["x", "y"], *([i, f"=A{i}*2"] for i in range(2, 6))]})
    with pytest.raises(InputError, match="formulas in column B were saved without their results"):
        read_table(path).select([0], 1)


def test_a_workbooks_numbers_settle_its_text(tmp_path):
    def read(*cells):
        write_xlsx(path := tmp_path / "book.xlsx", {"a": [["x", "y"], *enumerate(cells)]})
        return read_table(path).select([0], 1).data.y[2]

    assert read(1.125, 2.125, "3.125", 4.125) == 3.125
    assert read(1125, 2125, "3.125", 4125) == 3125
    with pytest.raises(AmbiguousError):
        read(1, 2000, "3.125", 4)


def test_excluded_rows_and_codes_keep_their_numbers():
    table = read_pasted("x,y\n1,3\n2,-999\n3,7\n4,9\n")
    assert table.read(1).tolist() == [3, -999, 7, 9] and table.missing_codes(1).tolist() == [0, 1, 0, 0]
    table = read_pasted("x,y\n1,3\n2,5\nTotal,8\n")
    assert (table.kinds, table.read(1).tolist(), table.missing_codes(1)) == (("number", "number"), [3, 5, 8], None)
    assert [(reason, rows.tolist()) for reason, rows in table.left_out] == [("Total or mean of the rows above", [2])]


def test_texts_are_sorted_and_only_na_and_nothing_are_missing():
    cells = ["None", " b ", "NA", "", "'NA", "é", "b", "Z" * 50]
    for rows in (cells, cells[:-1]):
        levels, places = read_pasted("k,y\n" + "".join(f"{cell},1\n" for cell in rows)).texts(0)
        assert list(levels) == sorted(set(levels))
        found = [levels[int(place)] if place == place else None for place in places]
        assert found == ["None", "b", None, None, "NA", "é", "b", "Z" * 50][: len(rows)]


def test_notes_quote_no_column_but_those_chosen():
    text = "Secret title\nwho,x,y\nSecret,1,3\nSecret total,5,5\nSecret,2,\n\nSecret 2\nwho,x,y\nSecret,1,1\n"
    notes = read_pasted(text).notes_on([1, 2])
    assert len(notes) == 3 and "secret" not in " ".join(notes).lower()
