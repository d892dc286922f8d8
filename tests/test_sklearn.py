import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.utils.estimator_checks import check_estimator

from regviz import Linear, NearestNeighbors, Polynomial
from regviz.sklearn import Regressor


@pytest.mark.parametrize("arguments", [(), (Polynomial(2),), (NearestNeighbors(3),)], ids=["default", "basis", "local"])
def test_the_adapter_passes_scikit_learns_own_checks(arguments):
    # Repeating a row moves the z-scores of a fit that is not unique, and makes it several neighbours.
    differ = {"check_sample_weight_equivalence_on_dense_data": "Weights are not repeats here"} if arguments else {}
    check_estimator(Regressor(*arguments), on_skip=None, expected_failed_checks=differ)


def test_with_no_model_it_is_least_squares_and_takes_its_parameters():
    x, y = np.arange(6.0)[:, None], [1, 3, 2, 5, 4, 8]
    assert Regressor().fit(x, y).predict(x) == pytest.approx(LinearRegression().fit(x, y).predict(x))
    assert Regressor().get_params()["penalty"] == 0
    assert Regressor().set_params(penalty=2).model == Linear(penalty=2)
