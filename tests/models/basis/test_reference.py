"""Published answers: NIST's certified regressions and the ISLR lab."""

import json

import numpy as np
import pytest

from regviz.models.basis import Linear, Polynomial
from regviz.validation.scores import cross_validate
from regviz.validation.splits import LeaveOneOut
from regviz.validation.sweeps import sweep

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{i}" for i in range(1, 6))]
ISLR = [24.23151, 19.24821, 19.33498, 19.42443, 19.03321, 18.97864, 18.83305, 18.96115, 19.06863, 19.49093]


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("name", NIST)
def test_nist(reference_data, name, standardize):
    certified = json.loads((reference_data / "nist" / "certified.json").read_text())[name]
    table = np.genfromtxt(reference_data / "nist" / certified["file"], delimiter=",", names=True)
    x = np.column_stack([table[column] for column in table.dtype.names if column != "y"])
    degree, options = certified["model"]["degree"], {"intercept": certified["model"]["intercept"]}
    options["standardize"] = standardize
    model = Linear(**options) if degree == 1 else Polynomial(degree, **options)
    for seed in range(20):
        rows = np.random.default_rng(seed).permutation(len(x)) if seed else slice(None)
        fit = model.fit(x[rows], table["y"][rows])
        wanted = np.array(certified["coefficients"], float)
        np.testing.assert_allclose(fit.coefficients, wanted, rtol=1e-13)
        np.testing.assert_allclose(fit.quick_coefficients, wanted, rtol=1e-12 if name == "Filip" else 1e-7)
        errors = np.array(certified["standard_errors"], float)
        np.testing.assert_allclose(fit.standard_errors, errors, rtol=1e-9, atol=0 if errors.all() else 1e-8)
        assert fit.r2 == pytest.approx(float(certified["r_squared"]), rel=1e-11)
        assert not fit.notes


def test_islr_leave_one_out(reference_data):
    auto = np.genfromtxt(reference_data / "islr" / "auto.csv", delimiter=",", names=True)
    x, y = auto["horsepower"], auto["mpg"]
    one_by_one = [cross_validate(Polynomial(degree), x, y, LeaveOneOut()).mse for degree in range(1, 11)]
    np.testing.assert_allclose(one_by_one, ISLR, atol=6e-6, rtol=0)
    swept = sweep(Polynomial(), "degree", range(1, 11), x, y, LeaveOneOut())
    np.testing.assert_allclose(swept.cv_mse, ISLR, atol=6e-6, rtol=0)
