"""The language of columns and filters."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from regviz import InputError
from regviz.data.data_frames import frame_from
from regviz.data.naming import bound, read_expression, written
from regviz.data.roles import Roles
from regviz.data.usage import Usage
from regviz.expressions.parsing import parse
from regviz.expressions.tree import Reference

NAN = math.nan
COLUMNS = {
    "x": [1, 2, None, 4],
    "body (kg)": [10, 0, 30, -1],
    "time [s]": [1, 1, 2, 3],
    "state": ["treated", "it's", None, "treated"],
    "before": ["treated", "other", "it's", "it's"],
    "day": np.array(["2020-01-01", "2020-06-01", "2021-01-01", "2022-01-01"], "datetime64[D]"),
}
FRAME = frame_from(COLUMNS)


def values(typed, frame=FRAME):
    return Usage(frame, Roles.of_columns(0, 1)).operand(read_expression(frame, typed)).values


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("-x^2", [-1, -4, NAN, -16]),
        ("2^-x", [0.5, 0.25, NAN, 0.0625]),
        ("2**x**2", [2, 16, NAN, 65536]),
        ("x - 1 - 1", [-1, 0, NAN, 2]),
        ("8 / x / 2 + 1 * 3", [7, 5, NAN, 4]),
        ("−x × 2 ÷ 4", [-0.5, -1, NAN, -2]),
        ("e^x", [math.e, math.e**2, NAN, math.e**4]),
        ("1e1*x + .5", [10.5, 20.5, NAN, 40.5]),
        ("x * 50%", [0.5, 1, NAN, 2]),
        ("cos(pi*x)", [-1, 1, NAN, 1]),
        ("LOG10([body (kg)])", [1, NAN, math.log10(30), NAN]),
        ("1/body", [0.1, NAN, 1 / 30, -1]),
        ("[time [s]] + X", [2, 3, NAN, 7]),
        ("max(x, 2, body)", [10, 2, NAN, 4]),
        ("min(x, time)", [1, 1, NAN, 3]),
        ("line", [1, 2, 3, 4]),
        ("2", [10, 0, 30, -1]),
        ("1 < x < 4", [0, 1, NAN, 0]),
        ("not x == 2", [1, 0, NAN, 1]),
        ("x > 1 and body > 50", [0, 0, 0, 0]),
        ("x > 3 or body > 20", [0, 0, 1, 1]),
        ("x > 3 or body > 50", [0, 0, NAN, 1]),
        ("x == 1 or x == 2 and body == 0", [1, 1, NAN, 0]),
        ("x = 1 | !(x <= 2) & line ≠ 3", [1, 0, NAN, 1]),
        ("state == 'treated'", [1, 0, NAN, 1]),
        ("“Treated” != state", [0, 1, NAN, 0]),
        ("state == 'it''s'", [0, 1, NAN, 0]),
        ("state == before", [1, 0, NAN, 0]),
        ("day >= '2020-06-01'", [0, 1, 1, 1]),
        ("'2021-01-01' > day", [1, 1, 0, 0]),
    ],
)
def test_values_by_hand(typed, expected):
    assert_allclose(values(typed), expected, atol=1e-15)


@pytest.mark.parametrize("name", ["exp", "log", "log10", "log2", "sqrt", "sin", "cos", "tan", "atan", "tanh"])
def test_each_function_is_that_of_the_math_module(name):
    assert_allclose(values(f"{name}(time)"), [getattr(math, name)(t) for t in COLUMNS["time [s]"]])


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("x +", "character 4: a number or a name is missing"),
        ("2x + 1", "character 2: an operator"),
        ("log(x", "character 6: a ) is missing"),
        ("x + [body", "character 5: this [ is never closed"),
        ("state == 'a", "character 10: this quote"),
        ("x + mass", "character 5: there is no column 'mass'. The columns are 'x'"),
        ("mass", "There is no column 'mass'"),
        ("log(body (kg))", "goes in [brackets]"),
        ("max(x)", "two or more"),
        ("log(x, 2)", "one value"),
        ("x * state", "character 5: state is text"),
        ("state > 'treated'", "only be compared with == or !="),
        ("state == 1", "cannot be compared with a number"),
        ("x == 'treated'", "cannot be compared with a number"),
        ("'state' == 'treated' and x > 0", "not in quotes"),
        ("state == 'traeted'", "No row has 'traeted' for state. It has 'it's', 'treated'"),
        ("day > 'June'", "not a date"),
        ("day >= 2024-01-31", "a date in quotes"),
        ("x == 1 or 2", "character 11: 'or' needs a whole comparison"),
        ("state == treated", "Text goes in quotes"),
        ("1 + 2", "uses none"),
        ("x * 1e999", "too large"),
        ("__import__('os')", "no function __import__"),
        ("x.real + x[0]", "operator"),
        ("(" * 500 + "x" + ")" * 500 + "+1", "too deeply"),
        ("-" * 1500 + "x", "too deeply"),
        ("x" + "+x" * 900, "too many parts"),
        ("x" + "+1" * 1001, "at most 2,000 characters"),
        ("0<(" * 40 + "x" + ")<1" * 40, "too many parts"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_place(typed, said):
    with pytest.raises(InputError) as refusal:
        values(typed)
    assert said in str(refusal.value)


def test_a_column_wins_over_a_word_of_the_language_or_is_asked_about():
    frame = frame_from({"e": [1, 2], "pi": [3, 4], "line": [5, 6]})
    assert values("e + pi * line", frame).tolist() == [16, 26] and values("[e]^2", frame).tolist() == [1, 4]
    with pytest.raises(InputError, match=r"write \[e\]"):
        values("e^2", frame)


@pytest.mark.parametrize("names", [("y", "y"), ("a]b", "and"), ("", "pi"), ("Line", "#1"), ("e", "a\nb")])
def test_any_column_can_be_written_and_read_back(names):
    expression = bound(("a", "b"), parse("a^2 - b * pi + line"))
    assert bound(names, parse(written(names, expression))) == expression


PARTS = st.sampled_from(
    [
        *"x+-*/^()[],<>=!'\" .1e9",
        "body",
        "state",
        "day",
        "'treated'",
        " and ",
        " or ",
        "not ",
        "log(",
        "max(",
        "factor(",
        "line",
        "==",
    ]
)
TREES = st.recursive(
    st.sampled_from(["x", "body", "2", "0.5", "pi", "line"]),
    lambda inner: st.one_of(
        st.builds("({}{}{})".format, inner, st.sampled_from([*"+-*/^<", "==", " and ", " or "]), inner),
        st.builds("({}({}))".format, st.sampled_from(["-", "not ", "log", "e^"]), inner),
    ),
)


@settings(max_examples=1500)
@given(st.one_of(st.lists(PARTS, max_size=14).map("".join), st.text(max_size=30)))
def test_any_text_gives_a_value_for_each_row_or_a_refusal(typed):
    try:
        found = values(typed)
    except InputError:
        return
    assert found.shape == (4,) and not np.isinf(found).any()


@settings(max_examples=300)
@given(TREES)
def test_what_is_written_reads_back_as_the_same_tree(typed):
    expression = bound(FRAME.names, parse(typed))
    assert bound(FRAME.names, parse(written(FRAME.names, expression))) == expression


def test_a_whole_name_is_a_column_before_it_is_an_expression():
    frame = frame_from({"a": [1], "b": [2], "a-b": [7], "1": [9]})
    assert [read_expression(frame, typed) for typed in ("a-b", "1", "2")] == [Reference(2), Reference(3), Reference(1)]
