"""Inside a tree, a forest and a boosted sum: what is drawn, and what the mouse and the keys do to it."""

from dataclasses import replace

import numpy as np
import pandas
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

import regviz
from regviz import Boosting, Forest, Tree
from regviz.data.sample import Sample
from regviz.figures.marks import Pill
from regviz.figures.pictures import panel_picture, stage_picture
from regviz.queries.query import Answers
from regviz.scene import edits, scenes
from regviz.scene.settings import TreeSettings
from regviz.scene.state import State
from regviz.scene.timeline import TRAINING, Timeline
from tests.driver import RIGHT, with_options
from tests.models.contract import sample

X, Y = np.arange(1.0, 9), np.array([1.0, 1, 3, 3, 9, 9, 6, 6])


def scene_of(model, x=X, y=Y, stage=None, **options):
    scene = scenes.of_points(Sample.of(x, y), model, regviz.KFold(4))
    view = replace(scene.view, timeline=Timeline() if stage is None else Timeline(TRAINING, stage))
    return replace(scene, view=with_options(view, {f"trees.{name}": value for name, value in options.items()}))


def canvas_of(scene):
    return stage_picture(State.of(scene), Answers()).charts[0].keyed()


def inside_of(scene):
    return [chart.keyed() for chart in panel_picture("basis", State.of(scene), Answers()).charts]


def words_of(marks):
    return {key: mark.wordings[0] for key, mark in marks.items() if isinstance(mark, Pill)}


def heights(curve, at):
    """Of each of the stairs that a curve holds, between its gaps."""
    x, y = np.asarray(curve.x), np.asarray(curve.y)
    pieces = np.split(np.column_stack((x, y)), np.flatnonzero(np.isnan(y)))
    return np.array([np.interp(at, *piece[~np.isnan(piece[:, 1])].T) for piece in pieces if len(piece) > 1])


def plots_of(app):
    return app.find("basis").plots


def test_the_diagram_and_the_canvas_have_the_same_leaves_in_the_same_colours():
    scene = scene_of(Tree(2))
    diagram, canvas = inside_of(scene)[0], canvas_of(scene)
    questions = {"node 1": "x ≤ 4.5", "node 2": "x ≤ 2.5", "node 3": "x ≤ 6.5"}
    assert words_of(diagram) == questions | {"node 4": "1", "node 5": "3", "node 6": "9", "node 7": "6"}
    boxes = [canvas[f"leaves/leaf {node}"] for node in range(4, 8)]
    assert [box.colour for box in boxes] == [diagram[f"node {node}"].colour for node in range(4, 8)]
    assert [box.x1[0] for box in boxes[:-1]] == [box.x0[0] for box in boxes[1:]] == [2.5, 4.5, 6.5]
    assert not [key for key in canvas if key.startswith("splits/")]  # an export has no grips


def test_each_rectangle_of_a_map_holds_one_leaf_of_scikit_learns_tree():
    x, y = sample(80, 2)
    canvas, peer = (
        canvas_of(scene_of(Tree(3, 4), x, y)),
        DecisionTreeRegressor(max_depth=3, min_samples_leaf=4).fit(x, y),
    )
    labels = [mark for mark in canvas.values() if isinstance(mark, Pill)]
    assert len(labels) == peer.get_n_leaves()
    for label in labels:
        inside = (np.abs(x - (label.x, label.y)) < np.divide(label.room, 2)).all(axis=1)
        assert len(set(peer.apply(x[inside]))) == 1
        assert float(label.wordings[0].replace("−", "-")) == pytest.approx(y[inside].mean(), rel=0.01)


def test_questions_are_put_in_the_tables_own_terms():
    table = pandas.DataFrame({"kind": list("aabbaabb"), "year": 2000 + X, "mass": 10**X, "y": [0, 0, 9, 9, 1, 1, 9, 9]})
    scene = regviz.analyse(table, ["year", "kind"], "y", model=Tree(2)).scene
    assert [words_of(inside_of(scene)[0])[f"node {node}"] for node in (1, 2)] == ["kind ≠ b", "year ≤ 2004"]
    scene = regviz.analyse(table, ["log(mass)"], "y", model=Tree(1)).scene
    assert words_of(inside_of(scene)[0])["node 1"] == "mass ≤ 316"
    assert words_of(inside_of(scene_of(Tree(1), X + 213))[0])["node 1"] == "x ≤ 217.5"  # 218 goes right


@pytest.mark.parametrize("node", [1, 3])
def test_the_gain_of_each_split_is_the_fall_in_the_sse(node):
    (x, y), weights = sample(30), np.arange(1.0, 31)
    branch = Tree(2, 3).fit(x, y, weights).root.way_to(node)
    rows = np.full(30, True) if node == 1 else x[:, 0] > branch[0].fork.threshold

    def sse(part):
        return weights[part] @ (y[part] - np.average(y[part], weights=weights[part])) ** 2

    edges, gains = branch[-1].gains(0)
    assert_allclose(edges, np.sort(x[rows, 0])[2:-2])
    assert_allclose(gains, [sse(rows) - sse(rows & (x[:, 0] <= at)) - sse(rows & (x[:, 0] > at)) for at in edges[:-1]])
    assert branch[-1].fork.threshold == pytest.approx(edges[gains.argmax() :][:2].mean())


def test_the_best_of_many_gains_is_drawn_where_it_is():
    x, y = sample(5000)
    gains = inside_of(scene_of(Tree(1), x, y))[1]
    fit = Tree(1).fit(x, y)
    assert len(gains["curve:train"].x) < 1300
    assert gains["grip"].y == gains["curve:train"].y.max() == pytest.approx(fit.total_squares - fit.sse)


def test_a_deep_tree_is_drawn_round_the_chosen_node():
    x = np.arange(12.0)
    chain = scene_of(Tree(20), x, 4**x, node=2**9)  # each split takes off the last point
    assert set(words_of(inside_of(chain)[0])) == {f"node {2**k + side}" for k in range(6, 11) for side in (0, 1)} | {
        "node 32"
    }
    assert "more 32" in inside_of(scene_of(Tree(20), x, 4**x))[0]


def test_pointing_at_either_lights_the_other(launch):
    app = launch(scene_of(Tree(2)))
    diagram = plots_of(app)[0]
    app.hover(5.5, 4)
    lit = {key for key, mark in diagram.chart.keyed().items() if key.startswith("edge") and mark.colour == "accent"}
    assert lit == {"edge 3", "edge 6"}
    app.hover((node := diagram.chart.keyed()["node 2"]).x, node.y, diagram)
    alphas = {mark.key: mark.alpha for mark in app.marks("leaves") if mark.key.startswith("leaf")}
    assert alphas["leaf 4"] == alphas["leaf 5"] > alphas["leaf 6"] == alphas["leaf 7"]


def test_a_split_is_dragged_on_the_canvas_as_one_undo_step_and_given_back(launch):
    app = launch(scene_of(Tree(1)))
    top = app.marks("splits")[-1].y
    app.drag((4.5, top), (3.5, top), (2.5, top))
    assert_allclose(app.document.model.fit(X, Y).fitted, [1] * 2 + [6] * 6)
    gains = plots_of(app)[1].chart.keyed()
    assert (gains["grip"].y, gains["best"].x, gains["best"].y) == pytest.approx((37.5, 4.5, 60.5))
    assert len(app.points) == 8
    app.keys("Ctrl+Z")
    assert app.document.model == Tree(1)
    app.drag((4.5, top), (6, top), (8.5, top))  # past the last point
    assert_allclose(app.document.model.fit(X, Y).fitted[-1], 6)
    assert not app.canvas.note
    app.click(app.marks("splits")[-1].x, top, button=RIGHT)
    assert app.document.model == Tree(1)


def test_a_chosen_node_is_split_along_its_gains_with_the_mouse_or_the_keys(launch):
    app = launch(scene_of(Tree(2)))
    diagram, gains = plots_of(app)
    app.click((node := diagram.chart.keyed()["node 3"]).x, node.y, diagram)
    app.click(5.4, 1, gains)
    assert_allclose(app.document.model.fit(X, Y).fitted, [1, 1, 3, 3, 9, 7, 7, 7])
    app.keys("Right", "Right", "Right")
    assert app.document.model.splits == ((3, 1, 7.5),)
    diagram.setFocus()
    app.keys("Up", "Left")
    assert app.store.view.settings(TreeSettings).node == 2
    app.push("best-splits")
    assert app.document.model == Tree(2) and not app.find("best-splits").isVisible()


def test_a_split_moves_to_another_input(launch):
    x = np.column_stack((X, [0, 10] * 4))
    app = launch(scene_of(Tree(1), x, Y))
    app.click(1, 1, plots_of(app)[1])
    ((node, column, threshold),) = app.document.model.splits
    assert (node, column, threshold) == pytest.approx((1, 2, 5), abs=0.2)
    grip = app.marks("splits")[-1]
    app.drag((grip.x, grip.y), (grip.x, 6), (grip.x, 8))
    assert app.document.model.splits[0][2] == pytest.approx(8, abs=0.1)


def test_a_tree_grows_level_by_level(launch):
    app = launch(scene_of(Tree(2)))
    app.push("training-start")
    for leaves in (1, 2, 4):
        assert sum(mark.tinted for mark in plots_of(app)[0].chart.marks if isinstance(mark, Pill)) == leaves
        assert len(set(app.marks("fit")[0].y)) == leaves
        app.keys("PgDown")


@pytest.mark.parametrize("inputs", [1, 3])
def test_a_forests_curve_is_the_mean_of_the_trees_that_are_drawn(inputs):
    (x, y), at = sample(40, inputs), np.linspace(0.5, 9.5, 23)
    canvas = canvas_of(scene_of(Forest(20, 2), x, y, stage=3))
    trees = np.vstack([heights(canvas[f"forest/tree {number}"], at) for number in (1, 2, 3)])
    assert_allclose(heights(canvas_of(scene_of(Forest(3, 2), x, y))["forest/trees"], at), trees)
    assert len(trees) == 3 and np.ptp(trees, axis=0).any()
    assert_allclose(trees.mean(axis=0), heights(canvas["fit/fit"], at)[0], atol=1e-12)
    assert_allclose(trees[-1], heights(canvas["forest/newest tree"], at)[0])


def test_halos_mark_the_points_that_the_first_tree_drew():
    x, y = sample(12)
    canvas, fit = canvas_of(scene_of(Forest(9, 1), x, y, stage=1)), Forest(1, 1).fit(x, y)
    marked = np.concatenate([canvas[f"forest/drawn {times}"].y for times in (1, 2, 3)])
    assert sorted(marked) == sorted(y[np.abs(fit.residuals) < 1e-12]) and len(marked) < 12


def test_halos_go_by_row_once_a_point_has_been_removed():
    scene = scene_of(Forest(9, 1), *sample(12), stage=1)
    document = edits.remove_points(scene.document, scene.document.data.ids[:1])
    halos, data = canvas_of(replace(scene, document=document))["forest/drawn 1"], document.data
    assert_allclose(halos.y, data.y[data.rows_of(halos.ids)])


def test_the_weights_of_a_forest_add_up_to_its_prediction(launch):
    x, y = sample(30)
    app = launch(scene_of(Forest(10, 2), x, y))
    app.hover(4, 0)
    marks = plots_of(app)[0].chart.keyed()
    dots, at = marks["dots:series1"], marks["rule:accent"].x
    assert at == pytest.approx(4, abs=0.05)
    assert dots.y @ y[np.isin(x[:, 0], dots.x)] == pytest.approx(Forest(10, 2).fit(x, y).predict([at])[0])


@pytest.mark.parametrize("inputs", [1, 2])
def test_boosting_shows_each_tree_on_the_residuals_that_it_was_fitted_to(inputs):
    x, y = sample(50, inputs)
    peer = GradientBoostingRegressor(n_estimators=9, max_depth=2, learning_rate=0.5, min_samples_leaf=4).fit(x, y)
    staged = list(peer.staged_predict(x))
    residuals, errors = inside_of(scene_of(Boosting(9, 2, 0.5, 4), x, y, stage=4))
    assert_allclose(residuals["dots:train"].y, y - staged[2], atol=1e-9)
    tree = heights(residuals["tree"], x[:, 0])[0] if inputs == 1 else residuals["tree"].y
    assert_allclose(tree, peer.estimators_[3, 0].predict(x), atol=1e-9)
    assert_allclose(errors["curve:train"].y, [y.var(), *peer.train_score_[:4]])


def test_a_click_on_the_errors_goes_to_that_stage_and_they_wait_for_a_drag(launch):
    app = launch(scene_of(Boosting(20)))
    errors = plots_of(app)[1]
    app.click(5, errors.frame.y.at(0.5), errors)
    assert app.text("training-status") == "Tree 5 of 20" and app.marks("before-tree")
    app.drag((8, 6), (8, 4), (8, 2), release=False)
    assert errors.chart.keyed()["curve:train"].alpha < 1
    app.release(app.pixel((8, 2)))
    curve = errors.chart.keyed()["curve:train"]
    assert curve.alpha == 1 and curve.y[0] == pytest.approx(app.document.data.y.var())


@pytest.mark.parametrize("model", [Tree(), Forest(3), Boosting(3)], ids=["tree", "forest", "boosting"])
@pytest.mark.parametrize(
    ("x", "y"),
    [([], []), ([1], [2]), ([1, 1], [2, 3]), ([1, 2], [5, 5]), (1e15 + X, 1e99 * Y), (1e-200 * X, 1e-200 * Y)],
)
def test_few_or_awkward_points_are_drawn_and_painted(model, x, y, launch):
    app = launch(scene_of(model, np.array(x, float), np.array(y, float), stage=1))
    app.window.grab()
    first = plots_of(app)[0].chart
    assert bool(first.marks) == bool(len(y)) != (first.figure.message == "Add a point to begin.")
