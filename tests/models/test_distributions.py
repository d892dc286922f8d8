"""The t and F tails against SciPy, and against closed forms where SciPy underflows."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from regviz.models.distributions import log_f_tail, log_t_tails, t_95
from regviz.models.inference.wording import p_value

FREEDOMS = [0.5, 1, 2, 3.7, 10, 199, 200, 201, 1e4, 5e6]


@pytest.mark.parametrize("freedom", FREEDOMS)
def test_t(freedom):
    assert t_95(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-11)
    for t in (0, 1e-200, 1e-3, 0.5, 1, 1.7, 1.8, -2.5, 8, 30):
        assert math.exp(log_t_tails(t, freedom)) == pytest.approx(2 * stats.t.sf(abs(t), freedom), rel=1e-10, abs=0)


@settings(max_examples=300)
@given(st.floats(-3, 3), st.integers(1, 2000), st.sampled_from(FREEDOMS[1:]))
def test_f(log_f, above, below):
    if (wanted := stats.f.sf(f := math.exp(log_f), above, below)) > 1e-250:
        assert math.exp(log_f_tail(f, above, below)) == pytest.approx(wanted, rel=2e-9, abs=0)


def test_a_p_below_the_smallest_float_keeps_its_digits():
    assert p_value(log_f_tail(9000, 2, 2000)) == "1.00e-1000"  # with 2 above, P = (1 + 2f/ν)^(−ν/2)
    assert [p_value(math.log(p)) for p in (1, 0.05, 1.234e-5, 7.03e-81)] == ["1.00", "0.0500", "1.23e-05", "7.03e-81"]
