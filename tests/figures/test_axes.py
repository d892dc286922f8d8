from datetime import datetime, timedelta

import numpy as np
import pytest

from regviz.figures.axis import Axis, contour_levels, round_step, snapped, ticks
from regviz.figures.charts import current_value, error_axis, parameter_axis
from regviz.models.basis import Linear, Polynomial
from regviz.models.local import NearestNeighbors
from tests.figures.reading import (
    covers,
)


def labels(axis, most):
    return [label for _, label in ticks(axis, most)]


def day(iso):
    return (datetime.fromisoformat(iso) - datetime(1970, 1, 1)) / timedelta(days=1)


@pytest.mark.parametrize(
    ("axis", "most", "expected"),
    [
        (Axis(0, 10), 5, "0 2 4 6 8 10"),
        (Axis(-4.5, 4.5), 5, "−4 −2 0 2 4"),
        (Axis(-0.31, 0.1), 5, "−0.3 −0.2 −0.1 0.0 0.1"),
        (Axis(0.1, 0.3), 4, "0.10 0.15 0.20 0.25 0.30"),
        (Axis(1990, 2021), 4, "1990 2000 2010 2020"),
        (Axis(-250_000, 0), 3, "−200,000 −100,000 0"),
        (Axis(-2e-7, 2e-7), 2, "−2e−07 0 2e−07"),
        (Axis(1.0e15, 1.2e15), 2, "1e+15 1.1e+15 1.2e+15"),
        (Axis(0, 2, whole=True), 10, "0 1 2"),
        (Axis(1, 100, log=True), 7, "1 2 5 10 20 50 100"),
        (Axis(1, 100, log=True), 5, "1 3 10 30 100"),
        (Axis(0.009, 200, log=True), 5, "0.01 0.1 1 10 100"),
        (Axis(0.01, 1000, log=True), 3, "0.01 1 100"),
        (Axis(2, 5, log=True), 3, "2 3 4 5"),
        (Axis(named=tuple(enumerate("abcde"))), 5, "a b c d e"),
        (Axis(named=tuple(enumerate("abcde"))), 3, "a c e"),
        (Axis(0, 2e6, dates=True), 2, "0 1,000,000 2,000,000"),  # beyond the calendar
        (Axis(0, 10).unlabelled(), 5, ""),
    ],
)
def test_ticks_are_round_numbers(axis, most, expected):
    assert labels(axis, most) == expected.split()


def test_every_label_reads_back_as_its_own_place():
    random = np.random.default_rng(0)
    for _ in range(300):
        size = 10 ** random.uniform(-12, 16)
        low = size * random.uniform(-1, 1)
        axis = Axis(low, low + size * 10 ** random.uniform(-4, 0.5))
        places, words = zip(*ticks(axis, 8), strict=True)
        read = [float(label.replace("−", "-").replace(",", "")) for label in words]
        assert read == pytest.approx(places, rel=1e-12, abs=0)
        assert covers(axis, places) and 3 <= len(set(words)) == len(words) <= 9


@pytest.mark.parametrize(
    ("first", "last", "most", "expected"),
    [
        ("2019-06-01", "2022-03-01", 3, "2020 2021 2022"),
        ("1948-01-01", "1992-01-01", 5, "1950 1960 1970 1980 1990"),
        ("2020-01-01", "2021-01-01", 3, "2020-01 2020-07 2021-01"),
        ("2023-09-15", "2024-08-01", 4, "2023-10 2024-01 2024-04 2024-07"),
        ("2023-10-15", "2024-04-15", 4, "2023-11 2024-01 2024-03"),
        ("2023-11-15", "2024-02-10", 4, "2023-12 2024-01 2024-02"),
        ("2024-02-27", "2024-03-01", 3, "2024-02-27 2024-02-28 2024-02-29 2024-03-01"),
    ],
)
def test_a_date_tick_stands_on_the_day_that_it_names(first, last, most, expected):
    starts = [(day((label + "-01-01")[:10]), label) for label in expected.split()]
    assert list(ticks(Axis(day(first), day(last), dates=True), most)) == starts


@pytest.mark.parametrize(("span", "apart"), [(7, 2), (26, 7), (50, 14)])
def test_a_few_weeks_are_marked_every_so_many_days(span, apart):
    places, words = zip(*ticks(Axis(day("2024-02-20"), day("2024-02-20") + span, dates=True), 4), strict=True)
    assert set(np.diff(places)) == {apart} and list(places) == [day(label) for label in words]


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        (3.5, "18:00:01"),
        (18, "18:00:05"),
        (50, "18:00:15"),
        (40_000, "21:00"),
        (200, "18:01"),
        (1000, "18:05"),
        (3000, "18:15"),
        (12_000, "19:00"),
        (80_000, "2024-03-10"),
    ],
)
def test_a_short_span_is_marked_with_times_of_day(seconds, expected):
    start = day("2024-03-09 18:00") + 0.1 / 86400
    axis = Axis(start, start + seconds / 86400, dates=True)
    place, label = ticks(axis, 4)[0]
    assert label == expected and covers(axis, [place for place, _ in ticks(axis, 4)])
    assert place == pytest.approx(day(expected if "-" in expected else f"2024-03-09 {expected}"), abs=1e-8)


def test_steps_and_snapping():
    assert [round_step(least) for least in (0.011, 0.2, 0.21, 1, 3, 51)] == [0.02, 0.2, 0.5, 1, 5, 100]
    assert [repr(snapped(*case)) for case in ((0.31, 0.1), (-0.01, 0.1), (1234, 50))] == ["0.3", "0.0", "1250.0"]
    assert contour_levels(Axis(10, 20)) == tuple(range(31))


def test_an_axis_covers_what_is_finite_with_a_little_to_spare():
    assert Axis.covering([10, np.nan], [[30, np.inf]]) == Axis(9, 31)
    assert Axis.covering([3, 7.3], zero=True) == Axis(0, 8)
    assert Axis.covering([-3, -7.3], zero=True) == Axis(-8, 0)
    assert Axis.covering([-20, 50], zero=True) == Axis(-30, 60)
    assert Axis.covering([0], zero=True) == Axis(0, 1)
    logs, lone = Axis.covering([-1, 0, 0.1, 1000], log=True), Axis.covering([5], log=True)
    assert logs.log and 0.05 < logs.low < 0.1 and 1000 < logs.high < 2000
    assert lone.low < 5 < lone.high and covers(Axis.covering([]), 0, 1) and covers(Axis.covering([], log=True), 1, 10)


@pytest.mark.parametrize(("axis", "value"), [(Axis(2, 10), 4), (Axis(10, 1e5, log=True), 100)])
def test_a_quarter_of_the_way_along(axis, value):
    assert (axis.share(value), axis.at(0.25)) == pytest.approx((0.25, value))


def test_errors_go_on_a_log_axis_only_when_they_span_decades():
    near, far = error_axis(np.array([1, 2, 3.0]), None), error_axis(np.array([1e-20, 1, 2, 1e9]), floor=1)
    assert (near.log, near.low) == (False, 0) and covers(near, 3)
    assert far.log and covers(far, 0.1, 50) and 0.01 < far.low < far.high < 1000
    assert covers(error_axis(np.array([0.01, 50, 60, 70]), floor=0.01), 0.01) and near.label == far.label == "MSE"
    assert error_axis(np.array([np.nan, 0])) == Axis(0, 1, "MSE")


@pytest.mark.parametrize(
    ("model", "name", "values", "log", "whole"),
    [
        (Polynomial(), "degree", [0, 50], False, True),
        (NearestNeighbors(), "k", [1, 35], False, True),
        (NearestNeighbors(), "k", [1, 200], True, True),
        (Linear(), "penalty", [0.01, 10], True, False),
        (Linear(), "penalty", [2, 50], False, False),
        (Linear(), "l1_ratio", [0.01, 1], False, False),
    ],
)
def test_a_parameter_gets_the_axis_that_suits_it(model, name, values, log, whole):
    axis = parameter_axis(model.param(name), values)
    assert (axis.log, axis.whole) == (log, whole) and covers(axis, values)


def test_a_value_beyond_the_axis_waits_dashed_at_its_edge():
    rules = [current_value(Axis(0, 10), value)[0] for value in (-5, 3, 50)]
    assert [(round(rule.x, 0), rule.dashed) for rule in rules] == [(0, True), (3, False), (10, True)]
    assert covers(Axis(0, 10), [rule.x for rule in rules]) and not current_value(Axis(), None)
