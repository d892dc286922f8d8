import math
import re

import numpy as np
import pytest

from regviz.assets import MANUAL
from regviz.data.sample import Sample
from regviz.lessons.catalog import built_in
from regviz.lessons.checks import answer_scene
from regviz.lessons.quantities import QUANTITIES
from regviz.lessons.values import Filled, Snapshot, example, parse
from regviz.models.basis import Linear
from regviz.queries.query import Answers
from regviz.scene import scenes
from regviz.validation.splits import LeaveOneOut

X, Y = np.array([0.0, 1, 2, 5]), np.array([1.0, 0, 4, 3])
LINE = scenes.of_points(Sample.of(X, Y), Linear(), LeaveOneOut())


def test_values_agree_with_numpy():
    slope, intercept = np.polyfit(X, Y, 1)
    sse = ((Y - intercept - slope * X) ** 2).sum()
    misses = [Y[i] - np.polyval(np.polyfit(np.delete(X, i), np.delete(Y, i), 1), X[i]) for i in range(4)]
    wanted = {
        "n": 4,
        "mean_y": 2,
        "intercept": intercept,
        "weight 1": slope,
        "f -2.5": intercept - 2.5 * slope,
        "sse": sse,
        "train_mse": sse / 4,
        "sse_ratio": 1,
        "df": 2,
        "cv_mse": np.mean(np.square(misses)),
        "fold_mse 4": misses[3] ** 2,
        "setting intercept": 1,
        "largest_step": 4 / np.linalg.eigvalsh([[4, X.sum()], [X.sum(), X @ X]])[-1],
    }
    assert {name: parse(name).of(LINE, Answers()) for name in wanted} == pytest.approx(wanted)


def test_only_named_values_are_filled_in():
    inert = "{0} {n.__class__} {n!r} {n:>9} {1, 2} %s $n <b>"
    assert Answers()(Filled("{n} and {f -2.5}; " + inert, Snapshot(LINE))) == "4 and −0.25; " + inert


@pytest.mark.parametrize("spec", ["setting __class__", "setting fit", "weight 2", "best degree", "jump 1", "bias2"])
def test_what_a_scene_lacks_is_undefined(spec):
    assert math.isnan(parse(spec).of(LINE, Answers()))


def test_every_value_is_defined_in_some_lesson_and_harmless_without_points():
    ask, undefined = Answers(), set(QUANTITIES)
    for name in QUANTITIES:
        assert isinstance(parse(example(name)).of(scenes.blank(), ask), float)
    for slug in ("polynomials", "one-neighbor", "test-set", "gaussian", "priors"):
        for scene in (answer_scene(step) for step in built_in(slug).steps):
            undefined = {name for name in undefined if math.isnan(parse(example(name)).of(scene, ask))}
    assert undefined <= {"group_slope"}  # which needs a table with groups


def test_the_manual_lists_every_value():
    page = (MANUAL / "writing.md").read_text(encoding="utf-8")
    assert [name for name in QUANTITIES if not re.search(f"`{name}( [A-Z]+)?`", page)] == []
