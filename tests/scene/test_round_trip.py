"""Whatever is saved comes back, and a file that does not hold together says why."""

import json
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import regviz
from regviz.cli import main
from regviz.data.atomic import fingerprint
from regviz.data.column import Column
from regviz.data.frame import Frame
from regviz.data.generators import Generator
from regviz.data.roles import Roles
from regviz.data.sample import Variable
from regviz.data.sketch import Sketch
from regviz.errors import InputError
from regviz.likelihood.settings import Coin, Gaussian
from regviz.models.traits import MOST_INPUTS
from regviz.optimise.settings import Optimiser
from regviz.scene import columns, edits, files, scenes, schema
from regviz.scene.document import Annotation, Document, Origin
from regviz.scene.figure_settings import FigureSettings
from regviz.scene.inquiry import Inquiry
from regviz.scene.points import Points
from regviz.scene.scenes import Scene
from regviz.scene.scoring import ScoreChoice
from regviz.scene.settings import BasisSettings
from regviz.scene.timeline import DESCENT, FOLDS, Timeline
from regviz.scene.veils import Veils
from regviz.scene.view import View
from tests.scene.samples import ADVERTS, DAY, PRICE, plain, reopened, sales, squares, with_inputs, written

VERSION_2 = Path(__file__).with_name("version-2.regviz")
X, Y = {"name": "x", "values": [1, 2, 3]}, {"name": "y", "values": [4, 5, 7]}


def full_scene():
    """No field of the document or the view is at its default."""
    document = edits.pin(edits.set_scheme(sales(DAY, PRICE).document, regviz.HoldOut(0.25, seed=1)))
    document = edits.move_points(document, document.data.ids[[1]], np.array([[19724, 2.0, 45]]))
    document = edits.remove_points(document, document.data.ids[[4]])
    document = edits.add_points(document, np.array([[19740, 1 / 3, 60]]))
    document = edits.set_model(document, regviz.NearestNeighbors(k=2), "knn")
    document = edits.set_model(edits.set_scheme(document, regviz.KFold(3, seed=7)), regviz.Linear(penalty=4), "ridge")
    document = replace(
        columns.keeping_columns(edits.pin(document), True),
        locked=True,
        scoring=ScoreChoice("pinball", 0.8),
        generator=Generator("saddle", 9, 0.1, seed=5),
        origin=Origin("Sales", "The till", ("A note.",), 2),
        compared=(edits.candidate(regviz.Linear()), edits.candidate(regviz.NearestNeighbors(k=3), tuned=True)),
        hand=(1.0, 2.0, 3.0),
        sketch=Sketch((1.0, 2.0), (3.0, 4.0)),
        optimiser=Optimiser("mini-batch", 0.01, 3, False, 4),
        coin=Coin(12, 5, 0.4, 2, 0.55, 1),
        gaussian=Gaussian((4, 5.5), 2, 6, 2, 5, 1, 3),
        inquiry=Inquiry((("day", "2024-01-03"),), "50"),
        figure=FigureSettings("basis", "column", 90, 60, 8, 400, *[False] * 7, titles=(("b", "<b>"), ("a", ""))),
        callouts=(Annotation("Here", int(document.data.ids[1])), Annotation("<b>", curve="fit", x=19725.0)),
    )
    view = View(
        ((19720, 19745), (0, 5), (20, 70)),
        (1, 2),
        (19730, 2.5, 40),
        frozenset({"residuals", "fold-colours"}),
        ("complexity", "comparison"),
        "comparison",
        "coin",
        Timeline(FOLDS, 2),
        veils=Veils(("fit", "complexity/held"), 1),
    )
    return Scene(document, view.with_option("basis.mode", "kernel").with_option("sample-grid.penalty", "0,5; 20"))


@pytest.mark.parametrize(
    ("part", "name"),
    [(part, field.name) for part, kind in (("document", Document), ("view", View)) for field in fields(kind)],
)
def test_every_field_is_saved(part, name, tmp_path):
    scene = full_scene()
    blank, saved, opened = (getattr(each, part) for each in (scenes.blank(), scene, reopened(scene, tmp_path)))
    assert plain(getattr(saved, name)) != plain(getattr(blank, name)), "full_scene() needs a value for this field"
    assert plain(opened) == plain(saved)


def test_a_version_2_file_keeps_opening():
    scene = files.load_scene(VERSION_2)
    document, frame = scene.document, scene.document.points.frame
    assert document.data.y.tolist() == [31, 45, 35, 52, 47, 27, 60] and document.skipped == 2 + 1
    assert frame.lines.tolist() == [2, 3, 4, 5, 6, 8, 9, 0]
    assert np.flatnonzero(frame.columns[-1].edited).tolist() == [1, 7]
    assert [row.tuned for row in document.compared] == [False, True]
    assert document.pins[0].data.tested.sum() == 2 and document.pins[1].data is document.data
    assert document.model == regviz.Linear(penalty=4) and document.scheme == regviz.KFold(3, seed=7)
    assert (scene.view.fold, scene.view.settings(BasisSettings).mode) == (2, "kernel")


@pytest.mark.parametrize("inputs", [1, 2, 3])
def test_given_folds_stay_a_column_even_while_another_scheme_is_in_use(inputs, tmp_path):
    scene = scenes.of_points(with_inputs(inputs, n=4).document.data, None, regviz.Folds([7, 3, -1, 7]))
    assert plain(reopened(scene, tmp_path)) == plain(scene)
    dealt = reopened(replace(scene, document=edits.set_scheme(scene.document, regviz.KFold(2))), tmp_path).document
    assert edits.set_scheme(dealt, scene.document.scheme).partition.labels.tolist() == [1, 0, -1, 1]


@pytest.mark.parametrize("timeline", [Timeline(), Timeline(FOLDS, 0), Timeline(DESCENT, 0), Timeline(DESCENT, 400)])
def test_the_playhead_is_saved(timeline, tmp_path):
    scene = squares()
    assert reopened(replace(scene, view=replace(scene.view, timeline=timeline)), tmp_path).view.timeline == timeline


@pytest.mark.parametrize(("folds", "shown"), [(2, None), (3, 2)])
def test_a_scene_that_was_saved_on_a_fold_reopens_after_the_command_line_changes_its_folds(folds, shown, tmp_path):
    scene = squares(scheme=regviz.KFold(5))
    files.save_scene(replace(scene, view=scene.view.with_fold(2)), path := tmp_path / "a.regviz")
    assert main(["fit", str(path), "--cv", str(folds), "--save", str(path)]) == 0
    assert files.load_scene(path).view.fold == shown


@pytest.mark.parametrize("axes", [(0, 1), (1, 0), (2, 0), (2, 3)])
def test_any_pair_of_axes_is_saved(axes, tmp_path):
    scene = with_inputs(3)
    assert reopened(replace(scene, view=replace(scene.view, axes=axes)), tmp_path).view.axes == axes


@given(st.lists(st.tuples(st.integers(0, 12) | st.integers(0, 10**9), st.booleans()), max_size=12))
@example([(1, True), (2, True), (3, False)])
@example([(3, False), (4, False), (0, True), (0, True)])
def test_each_rows_line_and_whether_it_was_edited_are_saved(tmp_path_factory, rows):
    lines, edited = np.array(rows, np.intp).reshape(-1, 2).T
    column = Column(Variable("x"), np.zeros(len(rows)), edited == 1 if edited.any() else None)
    points = Points.of(Frame.of([column, column], len(rows), lines), Roles.of_columns(0, 1))
    assert plain(reopened(Scene(Document(points), View()), tmp_path_factory.getbasetemp()).document.points) == plain(
        points
    )


def test_the_most_inputs_are_saved_with_their_given_folds_and_the_most_pins(tmp_path):
    scene = scenes.of_points(with_inputs(MOST_INPUTS, n=2).document.data, None, regviz.Folds([0, 1]))
    for penalty in range(edits.MOST_PINS):
        scene = replace(scene, document=edits.pin(scene.document, regviz.Linear(penalty=penalty)))
    assert plain(reopened(scene, tmp_path)) == plain(scene)


def test_a_setting_is_written_even_at_its_default(tmp_path):
    scene = sales(PRICE, ADVERTS)
    files.save_scene(replace(scene, document=edits.choose_model(scene.document, "ridge")), path := tmp_path / "a")
    assert json.loads(path.read_text())["scene"]["models"]["ridge"]["standardize"] is True


def test_what_a_file_leaves_out_suits_its_data(tmp_path):
    document = written({"columns": [X | {"date": True}, X, Y], "model": "ridge"}, tmp_path).document
    assert document.scheme == regviz.Forward() and document.model.standardize and document.skipped == 0
    assert document.compared == document.pins == () and document.generator is None
    assert written({"compared": [{"model": "ols"}]}, tmp_path).document.compared[0].tuned is False
    assert written({"columns": [X, Y], "origin": {}}, tmp_path).document.origin == Origin()
    assert plain(written({}, tmp_path)) == plain(scenes.blank())


def test_without_columns_an_example_or_a_generator_gives_the_points_and_the_view(tmp_path):
    trees = written({"example": "cherry-trees"}, tmp_path)
    assert (trees.document.data.n, trees.view.panels) == (31, ("coefficients", "diagnostics"))
    assert trees.document.origin.credit and written({"example": "cars"}, tmp_path).view.panels == View().panels
    drawn = written({"generator": {"settings": {"n": 7}}}, tmp_path)
    assert (drawn.document.data.y == Generator(n=7).sample().y).all() and drawn.view.x_range == (-0.4, 10.4)


def test_roles_pick_from_the_columns(tmp_path):
    data = written({"columns": [X, Y], "roles": {"inputs": [1], "output": 0}}, tmp_path).document.data
    assert (data.x[:, 0].tolist(), data.y.tolist()) == ([4, 5, 7], [1, 2, 3])


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"colour": "red"}, "unknown field `colour`"),
        ({"columns": [X]}, "at least one column"),
        ({"columns": [X, Y | {"values": [1]}]}, "differ in length"),
        ({"columns": [X, Y | {"values": [1] * 4}]}, "differ in length"),
        ({"columns": [X, Y | {"edited": [[2, 2]]}]}, "marks a row"),
        ({"columns": [X, Y | {"edited": [[0, 3], [0, 3]]}]}, "marks a row"),
        ({"columns": [X, Y | {"edited": [[-1, 1]]}]}, ">= 0"),
        ({"columns": None, "example": "boats"}, "no example 'boats'"),
        ({"lines": [[2, 2]]}, "lines differ"),
        ({"lines": [[2, 4]]}, "lines differ"),
        ({"roles": {"inputs": [2], "output": 1}}, "among the columns"),
        ({"roles": {"inputs": [], "output": 1}}, "length >= 1"),
        ({"roles": {"inputs": [1], "output": 1}}, "predict itself"),
        ({"generator": {"settings": {"shape": "plane"}}}, "number of inputs"),
        ({"columns": [X, X, Y], "generator": {"settings": {}}}, "number of inputs"),
        ({"pins": [{"model": "ols", "columns": [X, X, Y]}]}, "number of inputs"),
        ({"columns": [X, X, Y], "pins": [{"model": "ols", "columns": [X, Y]}]}, "number of inputs"),
        ({"models": {"knn": {"k": None}}}, "k must be"),
        ({"validation": {"folds": [0, 1, -2]}}, ">= -1"),
        ({"origin": {"skipped": -1}}, ">= 0"),
        ({"sketch": {"x": [2, 1], "y": [0, 0]}}, "left to right"),
        ({"sketch": {"x": [1, 2], "y": [0]}}, "a y for each x"),
        ({"sketch": {"x": [1], "y": [0, 0]}}, "a y for each x"),
        ({"view": {"options": {"basis.mood": "raw"}}}, "no option 'basis.mood'"),
        ({"view": {"options": {"bases.mode": "raw"}}}, "no option 'bases.mode'"),
        ({"view": {"options": {"basis.mode": "cooked"}}}, "one of raw, weighted, kernel"),
        ({"figure": {"settings": {"size": "poster"}}}, "one of slide, page, column"),
        ({"figure": {"settings": {"legend": None}}}, "true or false"),
        ({"figure": {"titles": {"a": "x" * 201}}}, "length <= 200"),
        ({"view": {"layers": ["fog"]}}, "no layer 'fog'"),
        ({"view": {"panels": ["radio"]}}, "no panel 'radio'"),
        ({"view": {"panels": ["basis", "hand", "points"]}}, "length <= 2"),
        ({"view": {"maximised": "radio"}}, "no panel 'radio'"),
        ({"view": {"timeline": {"track": "folds", "position": 3}}}, "a fold that the points do not have"),
        ({"view": {"timeline": {"track": "folds", "position": 9}}}, "a fold that the points do not have"),
        ({"view": {"ranges": [[0, 1]]}}, "number of columns"),
        ({"view": {"ranges": [[0, 1]] * 3}}, "number of columns"),
        ({"view": {"held": [0, 1, 2]}}, "number of columns"),
        ({"view": {"ranges": [[0, 1]] * 3, "held": [0] * 3}}, "number of columns"),
        ({"view": {"axes": [1, 0]}}, "number of columns"),
        ({"view": {"axes": [2, 1]}}, "number of columns"),
        ({"view": {"axes": [-1, 1]}}, "number of columns"),
        ({"view": {"axes": [0, -1]}}, "number of columns"),
        ({"view": {"axes": [0, 2]}}, "number of columns"),
        ({"view": {"axes": [0, 0]}}, "both axes"),
    ],
)
def test_a_file_that_does_not_hold_together_says_why(fault, words, tmp_path):
    with pytest.raises(InputError, match=f"written.regviz is damaged.*{words}"):
        written({"columns": [X, Y]} | fault, tmp_path)


def test_the_very_next_version_is_refused(tmp_path):
    with pytest.raises(InputError, match="newer regviz"):
        written({}, tmp_path, schema.VERSION + 1)


@pytest.mark.parametrize(("module", "limit"), [(schema, "MOST_POINTS"), (files, "MOST_BYTES"), (files, "MOST_VALUES")])
def test_what_would_not_reopen_is_not_written(module, limit, tmp_path, monkeypatch):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(InputError, match="most"):
        files.save_scene(squares(), tmp_path / "a.regviz")
    assert not list(tmp_path.iterdir())


def test_a_fingerprint_tells_whether_a_file_is_as_it_was_saved(tmp_path):
    path = tmp_path / "a.regviz"
    assert fingerprint(path) is None
    with pytest.raises(InputError, match="Cannot read"):
        files.load_scene(path)
    saved = files.save_scene(squares(), path)
    assert fingerprint(path) == saved
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())  # as Notepad leaves it
    assert fingerprint(path) != saved and files.load_scene(path).document.data.n == 6
