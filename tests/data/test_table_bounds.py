"""Where one table ends and the next starts, and which name belongs to which column."""

import pytest

from regviz.data.tables import AmbiguousError, ReadOptions, read_pasted
from regviz.errors import InputError

XY = "x,y\n1,3\n2,5\n3,7\n"
NAMED = "who,x,y\nAl,1,3\nBo,2,5\nCy,3,7\n"

# The text, and the numbers in the last column of each table.
STACKS = {
    "a new header": (XY + "f,g\n100,8\n200,9", [[3, 5, 7], [8, 9]]),
    "a new header over the same x": (XY + "\nx,z\n4,8\n5,9", [[3, 5, 7], [8, 9]]),
    "a new header with units": (XY + "\nf,g\nHz,dB\n1,8\n2,9", [[3, 5, 7], [8, 9]]),
    "a wider and longer table": (XY + "\na,b,c\n" + "1,2,4\n" * 9, [[3, 5, 7], [4] * 9]),
    "a wider table with no gap": (XY + "a,b,c\n" + "4,2,4\n" * 9, [[3, 5, 7], [4] * 9]),
    "a narrower table": (NAMED + "k,v\na,8\nb,9", [[3, 5, 7], [8, 9]]),
    "labels, and values that leap": (NAMED + "city,pop,area\nRome,900,80\nOslo,700,90", [[3, 5, 7], [80, 90]]),
    "three titles": ("Run A\n" + XY + "\nRun B\n" + XY + "\nRun C\n\n" + XY, [[3, 5, 7]] * 3),
    "titles with no gap": ("Run 1\n" + XY + "Run 2\n" + XY, [[3, 5, 7]] * 2),
    "titles in two cells": ("Run,1\n" + XY + "\nRun,2\n" + XY, [[3, 5, 7]] * 2),
    "titles in comments": ("# cold\n" + XY + "# warm\n" + XY, [[3, 5, 7]] * 2),
    "years as titles": ("2020,,\n" + NAMED + ",,\n2021,,\n" + NAMED, [[3, 5, 7]] * 2),
    "a title for the second only": (NAMED + "\nWomen\n" + NAMED, [[3, 5, 7]] * 2),
    "other years": ("Land,2019,2020\nA,1,3\nB,2,5\n\nLand,2021,2022\nA,1,8\nB,2,9", [[3, 5], [8, 9]]),
    "between spaces": ("x  y\n1  3\n2  5\n3  7\n\nfreq  gain  lag\n100   0.5   8\n200   0.2   9", [[3, 5, 7], [8, 9]]),
    "between spaces, the longer last": (
        "x y\n1 3\n2 5\n3 7\n\nfreq  gain  lag\n" + "100   0.5   8\n" * 9,
        [[3, 5, 7], [8] * 9],
    ),
    "a repeated header": (XY + "\n" + XY, [[3, 5, 7] * 2]),
    "a repeated title": ("Report, page 1\n" + XY + "\nReport, page 2\n" + XY, [[3, 5, 7] * 2]),
    "a repeated header under a total": (NAMED + "Total,6,15\n\n" + NAMED, [[3, 5, 7, 15, 3, 5, 7]]),
    "a remark": (XY + "\nsensor,offline\n5,11\n6,13", [[3, 5, 7, 11, 13]]),
    "a remark among falling x": ("x,y\n30,3\n20,5\nnew,probe\n10,7", [[3, 5, 7]]),
    "a remark among doubling x": ("x,y\n1,3\n10,5\n\nnew,stock\n100,7\n1000,9", [[3, 5, 7, 9]]),
    "a remark among dates": ("d,y\n2024-01-01,3\n2024-01-02,5\n\nafter,repair\n2024-03-01,7", [[3, 5, 7]]),
    "a remark among clock times": ("t,y\n9:00,3\n9:10,5\n9:20,6\n\nafter,lunch\n13:00,7\n13:10,8", [[3, 5, 6, 7, 8]]),
    "a remark among samples": ("s,x,y\nS1,1,3\nS2,2,5\n\nS3,lost,spilt\nS4,90,70", [[3, 5, 70]]),
    "a remark before a column starts": ("x,z,y\n1,,3\n2,,5\n3,,7\n\nprobe,now,on\n4,1,9\n5,1,8", [[3, 5, 7, 9, 8]]),
    "a remark before most of the rows": (
        "x,z,y\n1,,3\n2,,5\n\nprobe,now,on\n" + "".join(f"{x},1,9\n" for x in range(3, 9)),
        [[3, 5] + [9] * 6],
    ),
}


def last_numbers(table):
    return [value for value in table.read(len(table.names) - 1).tolist() if value == value]


@pytest.mark.parametrize("kind", STACKS)
def test_each_table_has_its_own_rows(kind):
    text, expected = STACKS[kind]
    tables = [read_pasted(text, ReadOptions(table=number + 1)) for number in range(len(expected))]
    assert list(map(last_numbers, tables)) == expected
    assert last_numbers(first := read_pasted(text)) == expected[0] and len(first.tables) == len(expected)
    assert ("--table 2" in " ".join(first.notes_on([0]))) == (len(expected) > 1)
    for table in tables:
        assert read_pasted(text, table.understood).preview() == table.preview()
    with pytest.raises(InputError, match="There is no table"):
        read_pasted(text, ReadOptions(table=len(expected) + 1))


def test_tables_go_by_their_titles_or_names_and_a_lost_name_points_to_them():
    table = read_pasted("Monthly\n" + XY + "\nAnnual\n" + XY + "\nf,g\n1,2\n")
    assert table.tables == ("Monthly", "Annual", "f, g")
    with pytest.raises(InputError, match="--table 2"):
        table.find("g")


def test_figures_deep_in_a_preamble_are_not_the_table():
    preamble = "Name: ozone\nBy: a lab\nModel: a line\n\nCertified\nvalues\n\n  Term  Estimate  Error\n"
    preamble += "  B0    -0.26     0.23\n  B1     1.00     0.01\n  B2     0.50     0.02\n\n"
    table = read_pasted(preamble + "Data:   y     x\n" + "      338.8  337.4\n" * 9)
    assert (table.names, table.rows) == (("y", "x"), 9)


def test_a_few_details_over_the_data_are_not_the_table_that_opens():
    table = read_pasted("gain,offset\n1,0\n2,0\n\na,b,c\n1,2,3\n4,5,6\n7,8,9\n")
    assert (table.names, len(table.tables), table.understood.table) == (("a", "b", "c"), 2, 2)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,b,c\nStunde,Zähler,Grad\n1,2,3\n4,5,6", "a b c"),
        ("a\tb\nc\tc\n1\t2\n4\t5", "a b"),
        ("a,b\nnumeric,numeric\ns,m\n1,2\n4,5", "a b"),
        ("Time,CH1\nSecond,Volt\n1,2\n4,5", "Time CH1"),
        ("a,b\nblank,<0.01\n1,2\n4,5", "a b"),
        ("a,b\nblank,n.d.\n1,2\n4,5", "a b"),
        ("a,b\nSekunden,Zähler\n1,2\n4,5", "a b"),
        ("a,b\ncontrol,below limit\n1,2\n4,5", "a b"),
        ("Operator,Bob\na,b\n1,2\n4,5", "a b"),
        ("Data:   a   b\n1   2.5\n2   3.5", "a b"),
        ("# Fields: a b\n1 2.5\n2 3.5", "a b"),
        ("# my data\n1 2 3\n4 5 6", "- - -"),
        ("Results of trial\na b c\n1 2 3\n4 5 6", "a b c"),
        ("Smith, Jones, Lee\na,b,c\n1,2,3\n4,5,6", "a b c"),
        ("Data: a b\n1 2.5\n2 3.5", "a b"),
        ("Columns:,a,b\n1,2.5\n2,3.5", "a b"),
        ("a,b\n1,2.5,ok\n2,3.5,redo", "a b -"),
        ("a;b\nAl;2;ok\nBo;3;redo", "a b -"),
        ("a,b\n5,2.5,0.1\n9,3.5,0.2", "a b -"),
        ("name,b\nAl,2.5,0.1\nBo,3.5,0.2", "name b -"),
        ("trial b\n1 2.5 0.1\n2 3.5 0.2", "trial b -"),
        ("a,b\nAl,2.5,0.1\nBo,3.5,0.2", "- a b"),
        ("a,b,\n1,2.5,0.1\n2,3.5,0.2", "a b -"),
        ('"id","b"\n"3",1,"u"\n"7",2,"v"', "- id b"),
        ("    a b\n3 2.5 u\n7 3.5 v", "- a b"),
        ("0,1\n1,2.7\n2,7.4", "- -"),
        ("0,1\n0.37,0.95\n0.15,0.6", "0 1"),
    ],
)
def test_names(text, names):
    assert " ".join("-" if name.startswith("Column ") else name for name in read_pasted(text).names) == names


@pytest.mark.parametrize(
    ("text", "answer", "rows"),
    [
        ("x,y\n5,950\n6,1,200\n7,2,345,000", "thousands", [["5", "950"], ["6", "1200"], ["7", "2345000"]]),
        ("x,y\n1,5,2,25\n3,5,-4,5", "decimals", [["1.5", "2.25"], ["3.5", "-4.5"]]),
        ("k,y,z\nAl,1,5,a\nBo,2,b\nCy,3,5,c", "decimals", [["Al", "1.5", "a"], ["Bo", "2", "b"], ["Cy", "3.5", "c"]]),
        ("x,y\n1,5,7\n2,6,8", "extra", [["1", "5", "7"], ["2", "6", "8"]]),
        ("x\ty\n1\t5\tu\n2\t6\tv", "row-names", [["1", "5", "u"], ["2", "6", "v"]]),
    ],
)
def test_surplus_values_are_asked_about(text, answer, rows):
    with pytest.raises(AmbiguousError, match=f"--surplus {answer}") as question:
        read_pasted(text)
    assert question.value.option == "surplus"
    table = read_pasted(text, ReadOptions(surplus=answer))
    assert table.preview() == rows and (table.names[0] == "Column 1") == (answer == "row-names")
