"""The lasso's search, stage by stage."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import hadamard

from regviz.models.basis import Linear, Polynomial
from regviz.work import Job
from tests.models.basis.cases import sine


def test_orthogonal_inputs_enter_strongest_first_at_their_soft_threshold():
    x = hadamard(8)[:, 1:4].astype(float)
    y = 10 + x @ [2, -5, 0.5]
    stages = list(Linear(penalty=16, l1_ratio=1).stages(x, y))  # each slope shrinks by λ / 2n = 1
    assert_allclose([stage.coefficients for stage in stages], [[10, 0, 0, 0], [10, 0, -4, 0], [10, 1, -4, 0]])
    sse = 8 * np.array([4 + 25 + 0.25, 4 + 1 + 0.25, 1 + 1 + 0.25])
    assert [stage.objective for stage in stages] == pytest.approx(sse + 16 * np.array([0, 4, 5]))


def test_a_stage_is_worked_out_only_when_it_is_asked_for():
    (x, y), rounds = sine(50), []
    stages = Polynomial(9, penalty=0.01, l1_ratio=1).resolved(x).stages(x, y)
    with Job(rounds.append).running():
        next(stages), next(stages)
        assert len(rounds) == 1
        assert len(list(stages)) > 3


def test_the_callers_warnings_stay_on_between_stages():
    x, y = sine(20)
    before, stages = np.geterr(), Linear(penalty=0.1, l1_ratio=1).stages(x, y)
    next(stages)
    assert np.geterr() == before
