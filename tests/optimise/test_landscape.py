import json

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Ridge

import regviz
from regviz.data.sample import Sample
from regviz.data.variable import Variable
from regviz.errors import InputError
from regviz.likelihood.settings import Coin, Gaussian
from regviz.optimise.settings import Optimiser
from regviz.queries.landscape import Landscape
from regviz.queries.query import Answers
from regviz.scene.files import load_scene, save_scene

RANDOM = np.random.default_rng(5)
X = RANDOM.normal(5, 2, (40, 1)) + RANDOM.normal(0, 0.1, (40, 2))
Y = 1 + X @ [0.5, 0.5] + RANDOM.normal(0, 0.5, 40)


def terrain(model, x=X, y=Y, **options):
    data = Sample(x, y, tuple(Variable(f"x{j}") for j in range(x.shape[1])), Variable("y"), np.arange(len(y)))
    return Answers()(Landscape(model, data, **options))


def centred_sse(places):
    return (((X - X.mean(axis=0)) @ places.T - (Y - Y.mean())[:, None]) ** 2).sum(axis=0)


@pytest.mark.parametrize(("penalty", "mix"), [(0, 0), (50, 0), (50, 1), (50, 0.5)])
def test_contours_have_the_heights_written_on_them(penalty, mix):
    found = terrain(regviz.Linear(penalty=penalty, l1_ratio=mix))
    assert len(found.contours) == 7
    for line in found.contours:
        places = np.column_stack((line.x, line.y))
        loss = centred_sse(places) + penalty * (mix * np.abs(places) + (1 - mix) * places**2).sum(axis=1)
        seen = (np.abs(places) < 2).all(axis=1)  # far along the valley they are cut off
        assert seen.any() and loss[seen] == pytest.approx(line.level, rel=1e-4)


def test_the_penalty_turns_the_valley_into_a_bowl_within_one_frame():
    valley, bowl = (terrain(regviz.Linear(penalty=penalty)) for penalty in (0, 500))
    gram = 40 * np.cov(X.T, bias=True)
    assert valley.condition == pytest.approx(np.linalg.cond(gram)) and valley.condition > 500
    assert bowl.condition == pytest.approx(np.linalg.cond(gram + 500 * np.eye(2))) and bowl.condition < 2
    assert bowl.window == valley.window


@pytest.mark.parametrize(("mix", "order"), [(0, 2), (1, 1)])
def test_the_sse_contour_touches_the_circle_or_diamond_at_the_solution(mix, order):
    found = terrain(regviz.Linear(penalty=60, l1_ratio=mix))
    best = found.plane.best
    assert np.linalg.norm(found.penalty, order, axis=1) == pytest.approx(np.linalg.norm(best, order))
    least = centred_sse(best[None])[0]
    assert centred_sse(found.penalty).min() == pytest.approx(least, rel=1e-3)
    assert centred_sse(found.touching[(np.abs(found.touching) < 3).all(axis=1)]) == pytest.approx(least, rel=1e-4)


def test_the_path_runs_from_least_squares_through_the_ridge_solution_to_zero():
    found = terrain(regviz.Linear(penalty=1))
    assert found.path[0] == pytest.approx(Ridge(0).fit(X, Y).coef_)
    assert np.abs(found.path - Ridge(1).fit(X, Y).coef_).sum(axis=1).min() < 1e-9
    assert np.abs(found.path[-1]).max() < 0.01


def test_the_likelihood_is_that_of_gaussian_noise():
    found = terrain(regviz.Linear(), X[:, :1], likelihood=True)
    line = stats.linregress(X[:, 0], Y)
    sigma = (Y - line.intercept - line.slope * X[:, 0]).std()
    b, slope = found.nodes[0][3], found.nodes[1][20]
    assert found.sheet[20, 3] == pytest.approx(stats.norm.logpdf(Y, b + slope * X[:, 0], sigma).sum())
    contour = found.contours[4]
    height = stats.norm.logpdf(Y, contour.x[0] + contour.y[0] * X[:, 0], sigma).sum()
    assert height == pytest.approx(contour.level, rel=1e-4)


def test_weights_off_the_axes_stay_at_the_best_fit():
    found = terrain(regviz.Linear(), chosen=(2, 0))
    slope = Ridge(0).fit(X, Y).coef_[0]
    assert found.plane.axes == (2, 0)
    assert found.plane.loss(np.array([0.3, 2.0])) == pytest.approx(((2 + X @ [slope, 0.3] - Y) ** 2).sum())


def scene_file(folder, **scene):
    path = folder / "lab.regviz"
    path.write_text(json.dumps({"format": "regviz-scene", "version": 1, "scene": scene}))
    return path


def test_a_short_scene_opens_a_lab_and_survives_saving(tmp_path):
    path = scene_file(
        tmp_path, coin={"heads": 70}, gaussian={"samples": [1, 2]}, optimiser={"step_size": 0.5}, view={"stage": "coin"}
    )
    save_scene(load_scene(path), path)
    scene = load_scene(path)
    document = scene.document
    assert (document.coin, document.gaussian) == (Coin(heads=70), Gaussian((1, 2)))
    assert (document.optimiser, scene.view.stage) == (Optimiser(step_size=0.5), "coin")


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ({"view": {"stage": "dice"}}, "dice"),
        ({"coin": {"heads": -1}}, "heads must be"),
        ({"coin": {"edges": 1}}, "no parameter 'edges'"),
        ({"gaussian": {"sigma": None}}, "sigma must be"),
        ({"optimiser": {"step_size": 0}}, "step_size must be"),
    ],
)
def test_a_bad_lab_in_a_file_is_refused(tmp_path, scene, cause):
    with pytest.raises(InputError, match=cause):
        load_scene(scene_file(tmp_path, **scene))
