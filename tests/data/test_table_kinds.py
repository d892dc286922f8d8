"""Ordinary files, of the kinds that programs and people write, read with no overrides."""

from datetime import datetime, timedelta

import pytest

from regviz.data.tables import read_pasted, read_table

POINTS = [(1, 2.5), (2, 3.5), (3, -4.25)]

# Each holds POINTS, and opens with no choice of columns.
PLAIN = {
    "no header": "1,2.5\n2,3.5\n3,-4.25",
    "old Mac line ends": "x,y\r1,2.5\r2,3.5\r3,-4.25\r",
    "R write.csv": '"","a","b"\n"1",1,2.5\n"2",2,3.5\n"3",3,-4.25\n',
    "R write.csv2": '"";"a";"b"\n"1";1;2,5\n"2";2;3,5\n"3";3;-4,25\n',
    "R write.table": '"a" "b"\n"1" 1 2.5\n"2" 2 3.5\n"3" 3 -4.25\n',
    "R write.table, tabs and names": "a\tb\nMazda RX4\t1\t2.5\nFiat 128\t2\t3.5\nValiant\t3\t-4.25\n",
    "R console": "  a     b\n1 1  2.50\n2 2  3.50\n3 3 -4.25\n",
    "R console, names": "          a     b\nMazda RX4 1  2.50\nFiat 128  2  3.50\nValiant   3 -4.25\n",
    "R tibble": ("# A tibble: 3 × 2\n      a     b\n  <int> <dbl>\n1     1  2.5 \n2     2  3.5 \n3     3 -4.25\n"),
    "pandas index": ",a,b\n0,1,2.5\n1,2,3.5\n2,3,-4.25\n",
    "pandas, saved twice": "Unnamed: 0,a,b\n0,1,2.5\n1,2,3.5\n2,3,-4.25\n",
    "pandas, unnamed columns": ",0,1\n0,1,2.5\n1,2,3.5\n2,3,-4.25\n",
    "pandas console": "   a     b\n0  1  2.50\n1  2  3.50\n2  3 -4.25\n\n[3 rows x 2 columns]\n",
    "numpy savetxt": "# x y\n1.000e+00 2.500e+00\n2.000e+00 3.500e+00\n3.000e+00 -4.250e+00\n",
    "Fortran": "  0.1D+01  0.25D+01\n  0.2D+01  0.35D+01\n  0.3D+01 -0.425D+01\n",
    "Excel sep line": "sep=;\r\nx;y\r\n1;2,5\r\n2;3,5\r\n3;-4,25\r\n",
    "Excel padding": "Results,,,\n,,,\n,a,b,\n,1,2.5,\n,2,3.5,\n,3,-4.25,\n,,,\n,Source: me,,\n",
    "Excel accounting": 'a,b\n1, $2.50 \n2, $3.50 \n3," $(4.25)"\n',
    "euros": "a;b\n1;2,50 €\n2;3,50 €\n3;-4,25 €\n",
    "trailing minus": "a;b\n1;2,50\n2;3,50\n3;4,25-\n",
    "Sheets in a comma locale": 'a,b\n1,"2,5"\n2,"3,5"\n3,"-4,25"\n',
    "Sheets paste": "Hours studied\tTest score\n1\t2.5\n2\t3.5\n3\t−4.25",
    "decimal commas and tabs": "1\t2,5\n2\t3,5\n3\t-4,25",
    "decimal commas and spaces": "1,0 2,5\n2,0 3,5\n3,0 -4,25",
    "decimal commas after comma and space": "x; y\n1; 2,5\n2; 3,5\n3; -4,25",
    "Markdown": "```\n| a | b |\n|:--|--:|\n| 1 | 2.5 |\n| 2 | 3.5 |\n| 3 | -4.25 |\n```\n",
    "Markdown, no outer bars": "a | b\n---|---\n1 | 2.5\n2 | 3.5\n3 | -4.25\n",
    "MySQL": (
        "+---+-------+\n| a | b     |\n+---+-------+\n| 1 |   2.5 |\n| 2 |   3.5 |\n| 3 | -4.25 |\n+---+-------+\n"
    ),
    "psql": " a |   b\n---+-------\n 1 |   2.5\n 2 |   3.5\n 3 | -4.25\n(3 rows)\n",
    "underlined header": "a    b\n---  -----\n1    2.5\n2    3.5\n3    -4.25\n",
    "typed unevenly": "x, y\n1 ,2.5\n\n2,  3.5\n 3, -4.25,\n",
    "typed with spaces and tabs": "x y\n1 2.5\n2\t3.5\n3   -4.25\n",
    "typed with two tabs": "x\t\ty\n1\t\t2.5\n2\t\t3.5\n3\t\t-4.25\n",
    "typed with both marks": "x y\n1 2,5\n2 3.5\n3 -4.25\n",
    "typed with a remark": "x,y\n1,2.5\n2,3.5,check this\n3,-4.25\n",
    "typed with a comment": "x  y\n1  2.5\n2  3.5 # run 7\n# 9 9\n3  -4.25\n",
    "typed with a wandering column": "x  y\n1  2.5\n2      3.5\n3          -4.25\n",
    "footnote marks": "x\ty\n1\t2.5[4]\n2*\t3.5\n3 (p)\t-4.25\n",
    "quoted against Excel": 'x,y\n="1",2.5\n="2",3.5\n="3",-4.25\n',
    "FRED text": ("Title:  GDP\nRange:  1947-01-01 to 2020-01-01\n\nN   VALUE\n1     2.5\n2     3.5\n3   -4.25\n"),
    "typed as pairs": "(1, 2.5)\n(2, 3.5)\n(3, -4.25)\n",
    "names with units": "Time (s) Height (m)\n1 2.5\n2 3.5\n3 -4.25\n",
    "y first": "Y,X\n2.5,1\n3.5,2\n-4.25,3\n",
    "title, with numbers": "Run 3, 12 May 2024\n\nx,y\n1,2.5\n2,3.5\n3,-4.25\n",
    "title and no header": "My data\n1,2.5\n2,3.5\n3,-4.25\n",
    "long preamble": "".join(f"Key {i},{i}\n" for i in range(9)) + "\nt,v\n1,2.5\n2,3.5\n3,-4.25\n",
    "repeated header": "x,y\n1,2.5\nx,y\n2,3.5\n\nx,y\n3,-4.25\n",
    "repeated header and units": "x,y\ns,m\n1,2.5\n\nx,y\ns,m\n2,3.5\n3,-4.25\n",
    "totals": "who,a,b\nAl,1,2.5\nBo,2,3.5\nCy,3,-4.25\nTotal,6,1.75\nMax,3,3.5\n",
    "subtotals": "who,a,b\nAl,1,2.5\nBo,2,3.5\nSubtotal,3,6\nCy,3,-4.25\nGrand Total,6,1.75\n",
    "a person called Max": "who,a,b\nAl,1,2.5\nBo,2,3.5\nMax,3,-4.25\n",
    "a category called Total": "sex,a,b\nTotal,1,2.5\nMale,2,3.5\nTotal,3,-4.25\n",
    "a second table": "x,y\n1,2.5\n2,3.5\n3,-4.25\n\nslope,intercept\n7,8\n",
    "a stray quote": 'who,a,b\n"Al,1,2.5\nBo,2,3.5\n5" nail,3,-4.25\n',
    "a line break in a cell": 'who,a,b\n"Al\n9,9",1,2.5\nBo,2,3.5\nCy,3,-4.25\n',
    "semicolons in text": "who,a,b\nAl; Bo,1,2.5\nBo; Cy,2,3.5\nCy; Al,3,-4.25\n",
    "commas in text": "who;a;b\nLee, Al;1;2.5\nWu, Bo;2;3.5\nNg, Cy;3;-4.25\n",
    "aligned names": ("City         a      b\nNew York     1    2.5\nRome         2    3.5\nLa Paz       3  -4.25\n"),
    "unaligned names": "City a b\nNew York 1 2.5\nRome 2 3.5\nLa Paz 3 -4.25\n",
    "whole lines in quotes": '"x,y"\n"1,2.5"\n"2,3.5"\n"3,-4.25"\n',
}

# The text, then the names of the columns that hold POINTS.
NAMED = {
    "units": ("time,dist\ns,m\n1,2.5\n2,3.5\n3,-4.25\n", "time", "dist"),
    "types": ("a,b,c\nint,float,str\n1,2.5,u\n2,3.5,v\n3,-4.25,w\n", "a", "b"),
    "group names": (",Before,,After\nid,a,b,c\nu,1,2.5,0\nv,2,3.5,0\nw,3,-4.25,0\n", "a", "b"),
    "a name over two rows": ("Dose,Response,\n,b,c\n1,2.5,0\n2,3.5,0\n3,-4.25,0\n", "Dose", "b"),
    "metadata": ("Operator,Bob\nSite,Leeds\nload,strain\n1,2.5\n2,3.5\n3,-4.25\n", "load", "strain"),
    "a header in a comment": ("# made by me\n# a,b\n1,2.5\n2,3.5\n3,-4.25\n", "a", "b"),
    "a count column": ("# of cats,b\n1,2.5\n2,3.5\n3,-4.25\n", "# of cats", "b"),
    "years": ("Country,2019,2020\nA,1,2.5\nB,2,3.5\nC,3,-4.25\n", "2019", "2020"),
    "one year": ("Age,2020\n1,2.5\n2,3.5\n3,-4.25\n", "Age", "2020"),
    "one year under a title": ("Census, final\nAge,2020\n1,2.5\n2,3.5\n3,-4.25\n", "Age", "2020"),
    "only years": ("2019,2020\n1,2.5\n2,3.5\n3,-4.25\n", "2019", "2020"),
    "dates as names": ("Place,1/22/20,1/23/20\nA,1,2.5\nB,2,3.5\nC,3,-4.25\n", "1/22/20", "1/23/20"),
    "angles as names": ("nm,0,45,90\n1,2.5,1,1\n2,3.5,1,1\n3,-4.25,1,1\n", "nm", "0"),
    "duplicates": ("v,v\n1,2.5\n2,3.5\n3,-4.25\n", "v", "v (2)"),
    "Eurostat": (
        "freq,unit,geo\\TIME_PERIOD\t2019 \t2020 \nA,PC,AT\t1 \t2.5 p\nA,PC,BE\t2 e\t3.5 \n"
        "A,PC,BG\t: \t: c\nA,PC,CY\t3 \t-4.25 \n",
        "2019",
        "2020",
    ),
    "NOAA buoy": ("#YY  MM WSPD\n#yr  mo  m/s\n2020  1  2.5\n2020  2  3.5\n2020  3 -4.25\n", "MM", "WSPD"),
    "NOAA text": (
        "# See the site.\n#\n# year  n   mean\n  1959  1   2.50\n  1960  2   3.50\n  1961  3  -4.25\n",
        "n",
        "mean",
    ),
    "USGS": (
        "# x\nagency\tsite\tflow\n5s\t15s\t14n\nUSGS\t1\t2.5\nUSGS\t2\t3.5\nUSGS\t3\t-4.25\n",
        "site",
        "flow",
    ),
    "Campbell logger": (
        '"TOA5","st","CR1000","123","OS","prog","456","T"\n"TIMESTAMP","RECORD","AirT"\n"TS","RN","Deg C"\n'
        '"","","Avg"\n'
        '"2024-01-01 00:00:00",1,2.5\n"2024-01-01 00:10:00",2,3.5\n"2024-01-01 00:20:00",3,-4.25\n',
        "RECORD",
        "AirT",
    ),
    "yfinance": (
        "Price,Close,High\nTicker,AAPL,AAPL\nDate,,\n2024-01-02,1,2.5\n2024-01-03,2,3.5\n2024-01-04,3,-4.25\n",
        "Close",
        "High",
    ),
    "survey questions": (
        "Q1,Q2,Q3\nHow many?,How much do you spend?,Why?\n1,2.5,a\n2,3.5,b\n3,-4.25,c\n",
        "Q1",
        "Q2",
    ),
    "aligned with a blank": (
        "a    gap      b\n1      7    2.5\n2           3.5\n3      7  -4.25\n",
        "a",
        "b",
    ),
    "aligned, long names": (
        "Run no  Mean speed\n     1         2.5\n     2         3.5\n     3       -4.25\n",
        "Run no",
        "Mean speed",
    ),
    "a log with times": (
        "when a b\n2024-01-01 10:00:00 1 2.5\n2024-01-01 10:00:01 2 3.5\n2024-01-01 10:00:02 3 -4.25\n",
        "a",
        "b",
    ),
    "a log with date and time": (
        "date time a b\n2024-01-01 10:00:00 1 2.5\n2024-01-01 10:00:01 2 3.5\n2024-01-01 10:00:02 3 -4.25\n",
        "a",
        "b",
    ),
    "a spoilt first row": ("a,b,c\n1,2.5,oops\n2,3.5,1\n3,-4.25,1\n", "a", "b"),
    "a spoilt first row and no header": ("1,2.5,oops\n2,3.5,1\n3,-4.25,1\n", "1", "2"),
    "aligned and mostly blank": ("a  gap      b\n1         2.5\n2         3.5\n3    7  -4.25\n", "a", "b"),
    "aligned, either or": (
        "a   in  out      b\n1    5         2.5\n2         6    3.5\n3    7       -4.25\n",
        "a",
        "b",
    ),
    "a column that starts late": ("a,b,c\n1,2.5,\na,b,c\nPart two\n2,3.5,1\n3,-4.25,1\n", "a", "b"),
    "a sparse column": ("a,b,c\n1,2.5,\n2,3.5,\n3,-4.25,9\n", "a", "b"),
    "hashes as names": ("id,a,b\n#1,1,2.5\n#2,2,3.5\n#3,3,-4.25\n", "a", "b"),
}

DAYS = (
    *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.01.2024", "31.1.24", "1/31/24", "31-Jan-24"),
    *("31JAN2024", "31 January 2024", "Jan 31, 2024", "Wednesday, January 31st, 2024", "2024-Jan-31"),
    *("31. Januar 2024", "31 janv. 2024", "31 de enero de 2024", "2024年1月31日"),
)
PERIODS = ("2024-04", "2024M04", "Apr 2024", "Apr-24", "04/2024", "2024-Q2", "Q2 2024", "2024-W14")


def points(selection):
    return list(zip(selection.data.x[:, 0].tolist(), selection.data.y.tolist(), strict=True))


def first_column(cells, separator="\t"):
    table = read_pasted(f"a{separator}b\n" + "".join(f"{cell}{separator}1\n" for cell in cells))
    return table.select([0], 1).data


@pytest.mark.parametrize("kind", PLAIN)
def test_plain_files_just_open(kind):
    table = read_pasted(PLAIN[kind])
    selection = table.select(*table.default_columns())
    assert points(selection) == POINTS
    assert (table.rows - selection.excluded, selection.skipped) == (3, 0)


@pytest.mark.parametrize("kind", NAMED)
def test_columns_have_their_names(kind):
    text, x, y = NAMED[kind]
    table = read_pasted(text)
    assert points(table.select([table.find(x)], table.find(y))) == POINTS


@pytest.mark.parametrize("kind", [*PLAIN, *NAMED])
def test_what_was_understood_reads_the_same_as_overrides(kind):
    text = PLAIN.get(kind) or NAMED[kind][0]
    table = read_pasted(text)
    again = read_pasted(text, table.understood)
    assert (again.names, again.preview()) == (table.names, table.preview())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(encoding, tmp_path):
    path = tmp_path / "data.csv"
    path.write_bytes("Größe;Preis €\r\n1;2,5\r\n2;3,5\r\n3;-4,25\r\n".encode(encoding))
    table = read_table(path)
    assert table.names == ("Größe", "Preis €")
    assert points(table.select([0], 1)) == POINTS


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12", "1,000"], [1234.5, 12, 1000]),
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["1.234.567", "1.000"], [1234567, 1000]),
        (["1\xa0234,5", "1 000", "1'000"], [1234.5, 1000, 1000]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["1.234", "0.125"], [1.234, 0.125]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["0.7%", "10 %"], [0.007, 0.1]),
        (["-$5", "$-5", "(5)", "US$ 5", "5 USD"], [-5, -5, -5, 5, 5]),
        (["3504.", ".5", "+1E3", "1.5×10^3", "１２"], [3504, 0.5, 1000, 1500, 12]),
        (["0:01:30", "01:30.5", "1:30 PM"], [90, 90.5, 48600]),
        (["1", "NA", "n/a", "#DIV/0!", ".", "-", "?", "null", "NaN", "1_0", "<5", "2"], [1, 2]),
    ],
)
def test_numbers(cells, values):
    assert first_column(cells).x[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        *((cell, "2024-01-31") for cell in DAYS),
        *((cell, "2024-04-01") for cell in PERIODS),
        ("2024-01-31T13:05:09.25", "2024-01-31 13:05:09.25"),
        ("2024-01-31T13:05:09Z", "2024-01-31 13:05:09"),
        ("2024-01-31 00:00:00-05:00", "2024-01-31 05:00"),
        ("1/31/2024 12:05 AM", "2024-01-31 00:05"),
        ("Wed Jan 31 13:05:09 2024", "2024-01-31 13:05:09"),
        ("1658-03-01", "1658-03-01"),
    ],
)
def test_dates(cell, moment):
    data = first_column([cell, cell])
    assert data.inputs[0].is_date
    assert data.x[0, 0] == (datetime.fromisoformat(moment) - datetime(1970, 1, 1)) / timedelta(1)


@pytest.mark.parametrize(
    ("cells", "moments"),
    [
        (["01/02/2024", "13/02/2024"], ["2024-02-01", "2024-02-13"]),
        (["01/02/2024", "01/13/2024"], ["2024-01-02", "2024-01-13"]),
        (["05.01.2024", "06.01.2024"], ["2024-01-05", "2024-01-06"]),
        (["1/1/2023", "1/1/2024"], ["2023-01-01", "2024-01-01"]),
        (["Jan-55", "Jan-75", "Jan-99", "Jan-20"], ["1955-01-01", "1975-01-01", "1999-01-01", "2020-01-01"]),
        (["2024-01-05", "6 Jan 2024", "2024-02-30"], ["2024-01-05", "2024-01-06"]),
        ([f"202401{day}" for day in range(10, 22)], [f"2024-01-{day}" for day in range(10, 22)]),
    ],
)
def test_a_column_settles_its_own_dates(cells, moments):
    days = [(datetime.fromisoformat(moment) - datetime(1970, 1, 1)).days for moment in moments]
    assert first_column(cells).x[:, 0].tolist() == days


def test_a_date_goes_to_x_and_a_dot_is_missing():
    table = read_pasted("GDP,DATE\n1.5,1970-01-02\n.,1970-01-03\n2.5,1970-01-04\n")
    assert table.kinds == ("number", "date")
    assert points(table.select(*table.default_columns())) == [(1, 1.5), (3, 2.5)]


def test_one_column_of_decimal_commas_is_one_column():
    assert read_pasted("length\n1,5\n2,25\n3\n").preview() == [["1.5"], ["2.25"], ["3"]]


@pytest.mark.parametrize("cell", ["<0.5", "absent", "12?"])
def test_a_spoilt_first_value_is_no_header(cell):
    table = read_pasted(f"who,score\nAl,{cell}\nBo,3\nCy,4\n")
    assert (table.names, table.rows) == (("who", "score"), 3)


def test_a_first_row_that_only_looks_like_years_is_data():
    assert read_pasted("2000,1950\n2100,2300\n2200,2500\n2300,2700\n").rows == 4


@pytest.mark.parametrize(
    ("cells", "values"),
    [([315, -99.99, 316, 317], [315, 316, 317]), ([-800, -999, 0, 900], [-800, -999, 0, 900])],
)
def test_nines_are_missing_only_when_they_stand_apart(cells, values):
    assert first_column(cells, ",").x[:, 0].tolist() == values
