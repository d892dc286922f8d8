import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

import regviz
from regviz.data.generators import SHAPES, Generator
from regviz.queries.query import Answers
from regviz.queries.simulations import Decomposed, Learned, ScoresSpread
from regviz.validation.simulations import TrueError


def decomposition(model, name, generator, repeats=1000, redraw_x=False, known=True):
    query = Decomposed(model, generator.sample(), generator if known else None, repeats, redraw_x, name)
    return query.grid()[:, 0], *Answers()(query)


def polyfit(degree):
    return lambda x, y, at: np.polynomial.Polynomial.fit(x, y, degree)(at)


def five_neighbours(x, y, at):
    return KNeighborsRegressor(5).fit(x[:, None], y).predict(at[:, None])


@pytest.mark.parametrize("redraw_x", [False, True])
@pytest.mark.parametrize(
    ("model", "name", "value", "predict"),
    [
        (regviz.Polynomial(), "degree", 1, polyfit(1)),
        (regviz.Polynomial(), "degree", 3, polyfit(3)),
        (regviz.NearestNeighbors(), "k", 5, five_neighbours),
    ],
)
def test_the_parts_add_up_to_independently_simulated_test_error(model, name, value, predict, redraw_x):
    generator, rng = Generator("sine", 16, 0.8), np.random.default_rng(5)
    grid, values, parts = decomposition(model, name, generator, 400, redraw_x)

    def draw(x):
        return 5 + 3 * np.sin(0.2 * np.pi * x) + rng.normal(0, 0.8, len(x))

    errors = []
    for _ in range(300):
        x = rng.uniform(0, 10, 16) if redraw_x else generator.sample().x[:, 0]
        errors.append(np.mean((draw(grid) - predict(x, draw(x), grid)) ** 2))
    assert parts.total[values.index(value)] == pytest.approx(np.mean(errors), abs=5 * np.std(errors) / 300**0.5)


def test_a_model_that_holds_the_truth_has_no_bias_however_flexible():
    _, _, parts = decomposition(regviz.Polynomial(), "degree", Generator("quadratic", 18), 100)
    assert parts.bias2[1] > 0.1
    assert parts.bias2[2:] == pytest.approx(0, abs=1e-12)
    assert (np.diff(parts.variance) > 0).all()


def test_the_bootstrap_claims_only_a_variance():
    generator = Generator("line", 60, 1.0)
    _, _, parts = decomposition(regviz.Polynomial(), "degree", generator, 300, known=False)
    assert parts.bias2 is parts.noise is parts.total is None
    assert parts.variance[0] == pytest.approx(generator.sample().y.var() / 60, rel=0.25)


@pytest.mark.parametrize("shape", SHAPES)
def test_true_error_is_the_error_on_a_huge_new_sample(shape):
    data, future = Generator(shape, 40).sample(), Generator(shape, 200_000, seed=9).sample()
    fit = regviz.Polynomial(2).fit(data.x, data.y)
    expected = np.mean((future.y - fit.predict(future.x)) ** 2)
    assert TrueError(Generator(shape)).of(fit) == pytest.approx(expected, rel=0.05)


def test_more_points_keep_the_earlier_ones():
    few, many = Generator("outliers", 10).sample(), Generator("outliers", 25).sample()
    assert (many.x[:10] == few.x).all() and (many.y[:10] == few.y).all()


def test_leave_one_out_varies_over_samples_but_not_over_splits():
    generator = Generator("line", 30)
    over_splits, over_samples = (
        Answers()(ScoresSpread(regviz.Linear(), generator.sample(), generator, new)) for new in (False, True)
    )
    spreads = over_splits.scores.std(axis=1)
    assert spreads[0] > spreads[1] > spreads[2] > 1e-9 > spreads[3]
    assert over_splits.fits == [1, 3, 10, 30]
    assert over_samples.scores[3].std() > 0.05
    assert over_samples.scores[3].mean() == pytest.approx(over_samples.true_error, rel=0.15)


def test_the_learning_curve_ends_on_the_score_on_screen():
    generator, scheme, model = Generator("sine", 80), regviz.KFold(), regviz.Polynomial(3)
    data = generator.sample()
    curve = Answers()(Learned(model, data, scheme.split(80), scheme, generator))
    assert curve.sizes[-1] == 80
    assert curve.held_out[-1] == pytest.approx(regviz.cross_validate(model, data.x, data.y).mse)
    assert curve.training[0] < 1e-12 and curve.true[0] > curve.true[-1]
