"""What every model in the catalog must do, and what its traits promise.

A new catalog line is tested here without further work.
"""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, KFold

import regviz
from regviz.data.sample import Sample
from regviz.data.variable import Variable
from regviz.models.catalog import CATALOG, entry_for
from regviz.models.traits import Capability, Inside
from regviz.params import Choice, Flag, Number
from regviz.queries.query import Answers
from regviz.queries.script import python_script
from regviz.scene import scenes
from regviz.sklearn import Regressor
from regviz.validation.scores import shown_fit
from regviz.validation.sweeps import candidates
from tests.models.contract import (
    AT,
    every_scheme,
    every_variant,
    models_whose,
    refitted_scores,
    responses,
    sample,
    tied_sample,
    uneven,
)

every_model = pytest.mark.parametrize("model", [entry.model for entry in CATALOG.values()], ids=CATALOG)


@every_model
@pytest.mark.parametrize(("shift", "scale"), [(2000, 1), (1.7e9, 60), (0, 1e-9), (0, 1e12)])
def test_shifting_and_scaling_x_moves_the_curve_with_it(model, shift, scale):
    x, y = sample()
    if scale != 1 and model.penalty_term.strength:
        model = model.with_value("standardize", True)  # a penalty on a raw slope does depend on the units
    moved = model.fit(shift + scale * x, y).predict(shift + scale * AT)
    assert_allclose(moved, model.fit(x, y).predict(AT), atol=1e-6)


@every_model
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(-9, 9)), min_size=1, max_size=14), st.randoms())
def test_row_order_never_matters_even_with_duplicates(model, points, random):
    shuffled = random.sample(points, len(points))
    one, other = (model.fit(*np.transpose(rows)).predict(np.arange(0, 12.5, 0.5)) for rows in (points, shuffled))
    assert_allclose(one, other, rtol=1e-5, atol=1e-6)


@every_model
def test_zero_one_and_two_points(model):
    assert np.isnan(model.fit([], []).predict(AT)).all()
    assert_allclose(model.fit([3], [7]).predict(AT), 7)
    assert model.fit([3, 5], [7, 9]).predict([4]) == pytest.approx(8, abs=1)
    for n in (0, 1):
        score = regviz.cross_validate(model, [3] * n, [7] * n)
        assert np.isnan(score.mse) and "two points" in score.notes[0]
    assert regviz.cross_validate(model, [3, 5], [7, 9]).mse == pytest.approx(4)


@every_model
def test_constant_columns(model):
    resampled = model.traits.inside is Inside.FOREST  # its bootstrap samples have means of their own
    assert_allclose(model.fit([0.1] * 3, [1, 2, 6]).predict([0.1]), 3, rtol=0.2 if resampled else 1e-7)
    flat = model.fit([1, 2, 4], [0.1] * 3)
    assert_allclose(flat.predict(AT), 0.1)
    assert np.isnan(flat.r2)


@every_model
@pytest.mark.parametrize(("bad", "name"), [(np.nan, "NaN"), (np.inf, "inf"), (-1e200, "-1e\\+200")])
def test_non_finite_input_is_refused_by_name(model, bad, name):
    with pytest.raises(ValueError, match=f"x holds {name} in row 2"):
        model.fit([1, bad], [1, 2])
    with pytest.raises(ValueError, match=f"y holds {name} in row 1"):
        regviz.cross_validate(model, [1, 2], [bad, 2])
    with pytest.raises(ValueError, match="x holds"):
        model.fit([1, 2], [1, 2]).predict([bad])


@every_model
def test_a_fit_is_untouched_by_later_changes_to_the_arrays(model):
    x, y = sample()
    fit = model.fit(x, y)
    before = fit.predict(AT)
    x[:], y[:] = 0, 0
    assert_allclose(fit.predict(AT), before, rtol=0)


@every_model
def test_lists_and_data_frames_are_arrays(model):
    x, y = sample()
    frame = pd.DataFrame({"a": x[:, 0], "b": y}, index=range(100, 140))
    expected = model.fit(x, y).predict(AT)
    assert_allclose(model.fit(frame[["a"]], frame["b"]).predict(list(AT)), expected, rtol=0)
    assert_allclose(model.fit(x[:, 0].tolist(), y.tolist()).predict(AT[0]), expected[:1], rtol=1e-12)


@every_model
@every_scheme
def test_the_score_is_plain_refitting(model, scheme):
    x, y = sample()
    score = regviz.cross_validate(model, x, y, scheme)
    expected = refitted_scores(model, x, y, score.partition, np.square)
    assert_allclose(score.fold_mse, expected, rtol=1e-8)
    assert score.mse == pytest.approx(np.mean(expected))


@every_model
def test_every_setting_of_every_control_fits(model):
    x, y = sample(12)
    for name, param in model.params().items():
        values = list(param.options) if isinstance(param, Choice) else [False, True] if isinstance(param, Flag) else []
        values += candidates(model, name, model.scale(x), 4) if isinstance(param, Number) else []
        if values:
            swept = regviz.sweep(model, name, values, x, y)
            singly = [model.with_value(name, value).fit(x, y).train_mse for value in values]
            assert_allclose(swept.train_mse, singly, rtol=1e-6, atol=1e-9)
            assert param.help and param.label


@every_model
@every_scheme
def test_the_copied_script_gives_the_same_numbers(model, scheme, capsys):
    x, y = sample(30, 1 if model.traits.most_inputs == 1 or scheme.name != "k-fold" else 2)
    hostile = tuple(Variable("'''\nraise SystemExit #") for _ in x.T)
    document = scenes.of_points(Sample(x, y, hostile, Variable('"\\'), np.arange(30)), model, scheme).document
    script, variables = python_script(document, Answers()), {}
    exec(script, variables)
    assert "regviz" not in script
    assert variables["train_mse"] == pytest.approx(shown_fit(model, document.data).train_mse, rel=1e-6, abs=1e-12)
    assert variables["cv_mse"] == pytest.approx(regviz.cross_validate(model, x, y, scheme).mse, rel=1e-6)
    assert "MSE" in capsys.readouterr().out


@every_model
def test_works_in_a_grid_search(model):
    x, y = sample()
    name = model.complexity
    grid = {name: candidates(model, name, model.scale(x), 3)} if name else {"model": [model]}
    search = GridSearchCV(clone(Regressor(model)), grid, cv=KFold(4), scoring="neg_mean_squared_error").fit(x, y)
    best = model.with_values(search.best_params_) if name else model
    errors = [np.mean((y[b] - best.fit(x[a], y[a]).predict(x[b])) ** 2) for a, b in KFold(4).split(x)]
    assert -search.best_score_ == pytest.approx(np.mean(errors))


@every_variant
@pytest.mark.parametrize("capability", Capability, ids=lambda capability: capability.value)
def test_a_capability_is_there_exactly_if_it_is_declared(model, capability):
    (x, y), at = tied_sample(), AT[:, None]
    arguments = {
        Capability.POINT_WEIGHTS: (at[0],),
        Capability.LOCAL_FIT: (at[0], at),
        Capability.INTERVALS: (at,),
        Capability.POSTERIOR: (at,),
        Capability.EQUATION: (["x"], "y"),
        Capability.PENALTY_PATH: (),
        Capability.STAGES: (x, y),
    }
    for weights in (None, uneven()) if model.traits.takes_weights else (None,):
        fit = model.fit(x, y, weights)
        member = getattr(fit.model if capability is Capability.STAGES else fit, capability.value)
        found = member(*arguments[capability]) if capability in arguments else member
        assert (found is not None) == model.traits.offers(capability)


@every_variant
def test_the_inside_view_and_the_loss_are_ones_that_it_has(model):
    needs = {Inside.BASIS_FUNCTIONS: Capability.EXPANSION, Inside.POINT_WEIGHTS: Capability.POINT_WEIGHTS}
    needs[Inside.PARAMETERS] = Capability.PARAMETERS
    needs |= {Inside.BENDING: Capability.BENDING, Inside.PARTIAL_EFFECTS: Capability.PARTIAL_EFFECTS}
    needs[Inside.COVARIANCE] = Capability.PRIOR_COVARIANCE
    needs |= {Inside.TREE: Capability.ROOT, Inside.FOREST: Capability.PARTS, Inside.BOOSTING: Capability.PARTS}
    assert model.traits.inside is None or model.traits.offers(needs[model.traits.inside])
    assert type(model.loss_function) in model.traits.losses
    assert model.resolve(sample()[0]).traits == model.traits


@every_variant
def test_it_takes_its_most_inputs_and_no_more(model):
    most = model.traits.most_inputs
    with pytest.raises(regviz.InputError, match="input"):
        model.fit(*sample(12, most + 1))
    try:
        assert model.fit(*sample(12, most)).fitted.shape == (12,)
    except regviz.InputError as error:
        assert "functions" in str(error)  # the size of a basis has its own limit


@every_variant
def test_it_is_linear_in_y_exactly_if_it_says_so(model):
    (x, y), other = sample(), sample(seed=1)[1]
    first, second, mixed = (model.fit(x, values).predict(AT) for values in (y, other, 2 * y - 3 * other))
    assert np.allclose(mixed, 2 * first - 3 * second, rtol=1e-8) == model.traits.linear_in_y


@every_variant
def test_it_takes_weights_exactly_if_it_says_so(model):
    x, y = tied_sample()
    if model.traits.takes_weights:
        assert not np.allclose(model.fit(x, y, uneven()).fitted, model.fit(x, y).fitted)
    else:
        with pytest.raises(regviz.InputError, match="takes no weights"):
            model.fit(x, y, uneven())


@models_whose(lambda traits: traits.linear_in_y)
def test_point_weights_and_leverage_are_the_response_to_each_y(model):
    x, y = tied_sample(20)
    for weights in (None, uneven(20)) if model.traits.takes_weights else (None,):
        fit, hat = model.fit(x, y, weights), responses(model, x, x, weights)
        assert_allclose([fit.point_weights(at) for at in x], hat, atol=1e-8)
        assert_allclose(fit.leverage, hat.diagonal(), atol=1e-8)
        assert fit.degrees_of_freedom == pytest.approx(hat.trace())


@models_whose(lambda traits: traits.offers(Capability.EXPANSION))
def test_the_expansion_is_the_curve_and_minimises_the_objective(model):
    (x, y), weights = sample(), uneven() if model.traits.takes_weights else np.ones(40)
    fit = model.fit(x, y, weights)
    expansion = fit.expansion

    def objective(theta):
        residuals = y - (expansion.intercept or 0) - expansion.design(x) @ theta
        return weights @ fit.loss_function.of(residuals) + fit.penalty_term.of(theta).sum()

    assert fit.objective == pytest.approx(objective(expansion.weights))
    nudges = 1e-4 * np.eye(len(expansion.weights))
    assert all(objective(expansion.weights + nudge) > fit.objective for nudge in (*nudges, *-nudges))


@models_whose(lambda traits: traits.offers(Capability.STAGES))
def test_stages_improve_until_they_reach_the_fit(model):
    (x, y), weights = sample(), uneven() if model.traits.takes_weights else None
    stages = list(model.resolved(x).stages(x, y, weights))
    assert len(stages) > 1 and stages[-1].objective < stages[0].objective
    assert_allclose(stages[-1].predict(AT), model.fit(x, y, weights).predict(AT), rtol=1e-12)


@every_variant
def test_the_penalty_is_reached_without_its_name(model):
    assert model.unpenalised().penalty_term.strength == 0
    if model.strength_parameter is None:
        assert model.unpenalised() == model
        with pytest.raises(regviz.InputError, match="has no penalty"):
            model.with_strength(2)
    else:
        changed = model.with_strength(2)
        assert changed.penalty_term == (2, model.penalty_term.l1_ratio)
        assert changed.values() == model.values() | {model.strength_parameter: 2}


@pytest.mark.parametrize("name", CATALOG)
def test_each_preset_finds_its_own_entry(name):
    assert entry_for(CATALOG[name].model).name == name


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: regviz.Polynomial(degree=31), "degree must be a whole number, at least 0 and at most 30, not 31"),
        (lambda: regviz.Polynomial(degree=2.5), "whole number"),
        (lambda: regviz.Polynomial(degree=True), "whole number"),
        (lambda: regviz.Polynomial(degree=None), "whole number"),
        (lambda: regviz.Linear(penalty=float("nan")), "penalty must be a finite number, at least 0"),
        (lambda: regviz.KernelRegression(kernel="box"), "one of gaussian"),
        (lambda: regviz.KFold(1), "k must be"),
        (lambda: regviz.HoldOut(1), "above 0 and below 1"),
        (lambda: regviz.Linear().fit([1, 2], [1]), "x has 2 rows but y has 1"),
        (lambda: regviz.Linear().fit(["a"], [1]), "x must hold real numbers"),
        (lambda: regviz.Spline().fit([[1, 2]], [1]), "one input only"),
        (lambda: regviz.Linear().fit([[1, 2]], [1]).predict([1, 2, 3]), "2 inputs"),
        (lambda: regviz.sweep(regviz.Linear(), "degree", [1], [1], [1]), "no parameter 'degree'"),
    ],
)
def test_errors_name_the_cause(make, words):
    with pytest.raises(regviz.InputError, match=words):
        make()


@pytest.mark.parametrize("kind", [regviz.RadialBasis, regviz.Sigmoid])
@pytest.mark.parametrize("width", [3, 18])
def test_functions_that_are_all_but_identical_are_scored_by_refitting(kind, width):
    x, y = sample()
    model, partition = kind(12, width=width).resolve(x), regviz.KFold().split(40)
    score, refitted = regviz.cross_validate(model, x, y), model.refit_held_out(x, y, partition)
    assert_allclose(score.predictions, refitted, rtol=1e-8)
    assert_allclose(score.fold_mse, partition.fold_means((y - refitted) ** 2), rtol=1e-8)


@every_model
@pytest.mark.parametrize("n", [3, 40])
@pytest.mark.parametrize("settings", [{}, {"penalty": 0.3}, {"intercept": False}, {"degree": 25}])
def test_samples_fitted_together_are_the_samples_fitted_apart(model, n, settings):
    x, y = sample(n)
    with suppress(regviz.InputError):  # not every model has every setting
        model = model.with_values(settings)
    outputs, at = 1000 + y + np.random.default_rng(1).normal(size=(5, n)), np.sort(x, axis=0)[1:] - 0.01
    apart = [model.fit(x, row).predict(at) for row in outputs]
    assert_allclose(model.resolve(x).predict_each(x, outputs, at), apart, rtol=1e-9, atol=1e-8)


@pytest.mark.parametrize("settings", [{"standardize": False}, {"intercept": False}, {"degree": 25}])
def test_the_script_holds_on_years(settings):
    x, model, variables = np.arange(1990.0, 2021), regviz.Polynomial(6).with_values(settings), {}
    y = np.sin((x - 1990) / 4) + np.cos(x * 7) / 10
    exec(python_script(scenes.of_points(Sample.of(x, y), model, regviz.LeaveOneOut()).document, Answers()), variables)
    assert variables["cv_mse"] == pytest.approx(regviz.cross_validate(model, x, y, regviz.LeaveOneOut()).mse, rel=1e-6)


def test_data_frames_are_matched_by_name_and_may_hold_dates():
    frame = pd.DataFrame({"a": [1.0, 2, 4, 7], "day": pd.to_datetime([f"1970-01-0{day}" for day in (2, 9, 3, 5)])})
    fit = regviz.Linear().fit(frame, [1 + 10, 2 + 80, 4 + 20, 7 + 40])
    assert_allclose(fit.coefficients, [0, 1, 10], atol=1e-9)
    assert_allclose(fit.predict(frame[["day", "a"]].assign(other="text")), fit.y)
    with pytest.raises(regviz.InputError, match="no column 'a'"):
        fit.predict(frame.rename(columns={"a": "b"}))
    by_day = regviz.Linear().fit(frame.day.dt.date, [1, 8, 2, 4])
    assert_allclose(by_day.predict([pd.Timestamp("1970-01-11 14:00+02:00")]), 10.5)
    with pytest.raises(regviz.InputError, match="x "):
        by_day.predict([pd.NaT])
