"""A column has one reading: its units, its times and its dates."""

from datetime import date

import pytest

from regviz.data.tables import AmbiguousError, ReadOptions, read_pasted


def table_of(name, cells, **options):
    return read_pasted(
        f"n;{name}\n" + "".join(f"{n};{cell}\n" for n, cell in enumerate(cells, 5)), ReadOptions(**options)
    )


def numbers(name, cells, **options):
    return [value for value in table_of(name, cells, **options).read(1).tolist() if value == value]


@pytest.mark.parametrize(
    ("cells", "name", "values"),
    [
        (["65 kg", "70,5kg", "NA", "80 KG", "81 kg"], "w (kg)", [65, 70.5, 80, 81]),
        (["1 day", "2 days", "3 days"], "w (days)", [1, 2, 3]),
        (["5 m/s", "-1.5e1 m/s"], "w (m/s)", [5, -15]),
        (["1,200.5 sq ft", "900 sq ft"], "w (sq ft)", [1200.5, 900]),
        (["5 d", "6 d"], "w (d)", [5, 6]),
        (["5 b", "6", "7 p"], "w", [5, 6, 7]),
        (["5 m2", "6 m2"], "w (m2)", [5, 6]),
        (["4 apples", "6 apples"], "w (apples)", [4, 6]),
        (["$1.5M", "$2M"], "w ($M)", [1.5, 2]),
        (["65 kg", "70", "72 kg"], "w (kg)", [65, 70, 72]),
        (["20 °C", "21°C"], "w", [20, 21]),
        (["0", "5%", "-999", "6%"], "w", [0, 0.05, -999, 0.06]),
        (["1", "2 approx", "3"], "w", [1, 3]),
        (["$5", " $-   ", "- $", "7"], "w", [5, 0, 0, 7]),
        ([" 1,200.00 ", " -   ", "-"], "w", [1200, 0]),
    ],
)
def test_one_unit_throughout_is_a_number(cells, name, values):
    table = table_of("w", cells)
    assert (table.names[1], table.find("w"), numbers("w", cells)) == (name, 1, values)


def test_columns_that_all_have_units():
    table = read_pasted("Body height,Body weight (kg)\n170 cm,65 kg\n180 cm,70 kg\n175 cm,68 kg\n")
    assert table.names == ("Body height (cm)", "Body weight (kg)") and table.find("body weight") == 1
    assert read_pasted("170 cm,65 kg\n180 cm,70 kg\n175 cm,68 kg\n").rows == 3
    assert read_pasted("id,0 h,24 h\na,1,2\nb,3,4\n").names == ("id", "0 h", "24 h")


@pytest.mark.parametrize(
    "cells", [["1A", "2B", "3C"], ["1st", "2nd", "3rd"], ["12 High St", "3 Mill Rd"], ["0 days", "0 days", "1-5 days"]]
)
def test_labels_that_start_with_a_number_are_text(cells):
    assert table_of("w", cells).kinds[1] == "text"


@pytest.mark.parametrize(
    ("cells", "answer", "values"),
    [
        (["55%", "70", "74%"], "%", [0.55, 0.7, 0.74]),
        (["55%", "0.7", "0.74"], "any", [0.55, 0.7, 0.74]),
        (["20°C", "212°F"], "°C", [20, 100]),
        (["20°C", "212°F"], "°F", [68, 212]),
        (["2 kg", "500 g", "1 lb"], "kg", [2, 0.5, 0.45359237]),
        (["70", "65", "150 lb"], "any", [70, 65, 150]),
        (["900", "950", "1.1 b"], "scaled", [900, 950, 1.1e9]),
        (["900K", "1.1M"], "scaled", [9e5, 1.1e6]),
        (["5 kg", "6 stone", "7 kg"], "kg", [5, 7]),
        (["90 s", "2 min"], "s", [90, 120]),
        (["950", "1.2k", "3M"], "scaled", [950, 1200, 3e6]),
        (["$900m", "$1.1bn"], "scaled", [9e8, 1.1e9]),
        (["5 mW", "6 MW"], "MW", [6]),
        (["$5", "€6", "$7"], "$", [5, 7]),
    ],
)
def test_mixed_units_are_asked_about(cells, answer, values):
    with pytest.raises(AmbiguousError, match="another unit or scale") as question:
        numbers("w", cells)
    assert question.value.option == "unit" and answer in question.value.choices
    assert numbers("w", cells, unit=answer) == pytest.approx(values)


def test_each_mixed_column_gets_its_own_answer():
    text = "a,b\n1 kg,2 m\n500 g,50 cm\n"
    with pytest.raises(AmbiguousError) as question:
        read_pasted(text, ReadOptions(unit="kg")).select([0], 1)
    assert "kg,cm" in question.value.choices
    assert read_pasted(text, ReadOptions(unit="kg,cm")).preview() == [["1", "200"], ["0.5", "50"]]


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("t", ["1:30", "2:00"], [5400, 7200]),
        ("t (min:sec)", ["1:30", "2:00"], [90, 120]),
        ("pace", ["5:30", "6:00"], [330, 360]),
        ("t_mm:ss", ["1:30", "2:00"], [90, 120]),
        ("t (hh:mm)", ["1:30", "26:00"], [5400, 93600]),
        ("t (mm:ss)", ["19:45:00", "21:02:00"], [1185, 1262]),
        ("t (hh:mm:ss)", ["19:45:00", "21:02:00"], [71100, 75720]),
        ("t", ["59:00", "1:01:20"], [3540, 3680]),
        ("t", ["9:30", "9:45:10"], [34200, 35110]),
        ("t", ["58.3", "59.1", "1:02.5"], [58.3, 59.1, 62.5]),
        ("t", ["1h 30m", "45m", "2 min 5 s"], [5400, 2700, 125]),
        ("t", ["0 days 01:30:00", "1 day, 0:00:01", "PT1M30S", "-0:00:05"], [5400, 86401, 90, -5]),
        ("t", ["100", "12:30", "300"], [100, 300]),
    ],
)
def test_times(name, cells, values):
    assert numbers(name, cells) == values


def test_times_that_no_clock_shows_are_asked_about():
    with pytest.raises(AmbiguousError, match="--clock m:ss"):
        numbers("t", ["19:45", "26:30"])
    assert numbers("t", ["19:45", "26:30"], clock="m:ss") == [1185, 1590]


@pytest.mark.parametrize(
    ("name", "cells", "first"),
    [
        ("period", ["202301", "202302"], date(2023, 1, 1)),
        ("w", ["202312", "202401"], date(2023, 12, 1)),
        ("w", ["10.01.24", "11.01.24"], date(2024, 1, 10)),
        ("w", ["98.01.10", "98.01.11"], date(1998, 1, 10)),
    ],
)
def test_dates_that_the_column_settles(name, cells, first):
    assert numbers(name, cells)[0] == (first - date(1970, 1, 1)).days


@pytest.mark.parametrize("mark", "./-")
def test_a_year_that_may_come_first_is_asked_about(mark):
    cells = [cell.replace(".", mark) for cell in ("23.12.30", "24.01.05", "24.02.17")]
    with pytest.raises(AmbiguousError, match="--date-order ymd"):
        numbers("w", cells)
    assert numbers("w", cells, date_order="ymd")[0] == (date(2023, 12, 30) - date(1970, 1, 1)).days
