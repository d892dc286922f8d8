"""Alternatives, defaults and titles."""

import subprocess
import sys

import numpy as np
import pytest

from regviz.errors import InputError
from regviz.models.local import JoinTheDots, KernelRegression, LocallyWeighted, NearestNeighbors
from regviz.validation.scores import cross_validate
from regviz.validation.splits import LeaveOneOut
from tests.models.local.samples import WITH_WIDTH, assert_close, name, sample


def test_k_alone_chooses_the_knn_kernel():
    assert KernelRegression(k=3) == KernelRegression("knn", k=3) == KernelRegression(width=2).with_value("k", 3)
    assert type(KernelRegression().kernel) is str


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: KernelRegression("gaussian", k=3), "k belongs to the knn kernel"),
        (lambda: KernelRegression(width=1, k=3), "width or k"),
        (lambda: KernelRegression().with_values({"kernel": "tricube", "k": 2}), "k belongs"),
        (lambda: LocallyWeighted(width=1, span=0.5), "width or span"),
        (lambda: LocallyWeighted().with_values({"width": 1, "span": 0.5}), "width or span"),
        (lambda: LocallyWeighted(kernel="knn", width=1), "takes a span"),
        (lambda: LocallyWeighted(span=0), "span must be"),
        (lambda: LocallyWeighted(2).resolve(np.zeros((40_000, 50))), "1,326 terms"),
        (lambda: JoinTheDots().fit([[1, 2]], [1]), "one input only"),
    ],
)
def test_contradictions_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        (LocallyWeighted(width=1), {"span": 0.5}, LocallyWeighted(span=0.5)),
        (LocallyWeighted(span=0.5), {"width": 1}, LocallyWeighted(width=1)),
        (LocallyWeighted(span=0.5), {"width": None}, LocallyWeighted(span=0.5)),
        (LocallyWeighted(span=0.5), {"kernel": "knn"}, LocallyWeighted(kernel="knn", span=0.5)),
        (LocallyWeighted(width=1), {"kernel": "knn"}, LocallyWeighted(kernel="knn")),
        (KernelRegression(width=1), {"kernel": "tricube"}, KernelRegression("tricube", 1)),
        (KernelRegression(width=1), {"kernel": "kNN"}, KernelRegression("knn")),
        (KernelRegression(k=4), {"kernel": "tricube"}, KernelRegression("tricube")),
        (KernelRegression(k=4), {"width": 2}, KernelRegression(width=2)),
        (KernelRegression(k=4), {"standardize": True}, KernelRegression(k=4, standardize=True)),
    ],
    ids=name,
)
def test_setting_one_alternative_clears_the_other(before, change, after):
    assert before.with_values(change) == after


@pytest.mark.parametrize("kind", [KernelRegression, LocallyWeighted])
@pytest.mark.parametrize("kernel", [*WITH_WIDTH, "knn"])
def test_defaults_follow_a_sine_and_lie_on_their_slider(kind, kernel):
    x, y = sample(20)
    model, at = kind(kernel=kernel).resolve(x), np.linspace(x.min(), x.max(), 200)
    low, high = model.param(model.complexity).slider_range(model, model.scale(x))
    assert low < getattr(model, model.complexity) < high
    assert model.resolve(x[:5]) == model
    assert np.mean((model.fit(x, y).predict(at) - np.sin(6 * at)) ** 2) < 0.06
    assert np.isfinite(cross_validate(model, x, y, LeaveOneOut()).mse)


@pytest.mark.parametrize("inputs", [2, 5, 50])
def test_default_widths_reach_a_neighbour_in_many_inputs(inputs):
    assert np.isfinite(cross_validate(KernelRegression("tricube"), *sample(300, inputs)).mse)


def test_standardizing_one_input_puts_the_width_in_standard_deviations():
    x, y = sample(20)
    scaled = KernelRegression(width=0.3, standardize=True)
    assert_close(scaled.fit(x, y).fitted, KernelRegression(width=0.3 * x.std()).fit(x, y).fitted)
    assert scaled.applies("standardize", 1)
    for model in (NearestNeighbors(), KernelRegression(k=2), LocallyWeighted(span=0.5)):
        assert [model.applies("standardize", inputs) for inputs in (1, 2)] == [False, True]


def test_titles():
    assert NearestNeighbors(5, "distance").describe() == "Nearest neighbours, k = 5, distance weights"
    assert KernelRegression(width=0.12345).describe() == "Kernel regression, Gaussian, width 0.123"
    assert LocallyWeighted(2, "tricube", span=0.5).describe() == "Local quadratic, Tricube, span 0.5"


def test_one_input_needs_no_scipy():
    code = """
import sys
from regviz.models.local import *
from regviz.validation.scores import cross_validate
for model in JoinTheDots(), NearestNeighbors(), KernelRegression(), LocallyWeighted():
    for x in range(9), range(900):
        model.fit(x, x).trace(0, 9, 99), cross_validate(model, x, x)
sys.exit("scipy" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
