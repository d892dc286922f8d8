import pytest
from hypothesis import given
from hypothesis import strategies as st

from regviz.lessons.checks import Judged
from regviz.lessons.lesson import Step
from regviz.lessons.schema import GiveNumber
from regviz.lessons.values import Snapshot, written
from regviz.queries.query import Answers
from regviz.scene import scenes

BLANK = scenes.blank()


def verdict(typed, wanted, tolerance=0.0):
    step = Step("", "", BLANK, question=GiveNumber(prompt="?", answer=wanted, tolerance=tolerance))
    return Answers()(Judged(step, Snapshot(BLANK), typed))


@pytest.mark.parametrize(
    ("wanted", "forms"),
    [
        (0.8, "80%|80 %|80\N{NBSP}%|0,8|.8|,8|4/5|4 / 5|+0.8|0,800|8E-1"),
        (80, "80%|80|80."),
        (-2, "−2|-2|– 2|-4/2"),
        (1000, "1 000|1\N{NARROW NO-BREAK SPACE}000|1,000|1'000|10^3|10³"),
        (1, "1,000|1.000|100%"),
        (0.001, "1e-3|10^-3|1 × 10⁻³|1*10**-3|1x10^(−3)|1/1,000|0,1 %"),
        (6.28e7, "6.28 × 10^7|6,28·10^{7}|6.28 × 10⁷|62,800,000|62.800.000"),
        (1234.5, "1,234.5|1.234,5|1 234,5"),
    ],
)
def test_the_ways_to_write_a_number(wanted, forms):
    assert {typed: why for typed in forms.split("|") if (why := verdict(typed, wanted))} == {}


@pytest.mark.parametrize(
    ("typed", "wanted", "why"),
    [
        ("0.8%", 0.8, "0.008 is too low."),
        ("80", 0.8, "80 is too high."),
        ("70%", 0.8, "0.7 is too low."),
        ("90%", 80, "90 is too high."),
        ("1.000", 1000, "1 is too low."),
        ("1/0", 1, "A fraction cannot have 0 below the line."),
        ("1e999", 1, "'1e999' is not a finite number."),
        *((typed, 12, f"'{typed}' is not a number.") for typed in ("1 2", "1,2,3", "%", "1/", "1_2", "12²")),
    ],
)
def test_a_wrong_answer_is_told_why(typed, wanted, why):
    assert verdict(typed, wanted) == why


@given(st.floats(-1e90, 1e90, allow_subnormal=False) | st.integers(-(10**8), 10**8))
def test_a_quoted_number_reads_back(value):
    assert verdict(written(value), value, abs(value) * 0.005) == ""
