"""What holds for every picture."""

import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from regviz.cli import main
from regviz.data.generators import Generator
from regviz.errors import InputError
from regviz.figures.charts import HIDDEN_FIT
from regviz.figures.figure import Chart
from regviz.figures.layers import LAYERS
from regviz.figures.marks import Curve, Dots, Segments
from regviz.figures.pictures import figure_of, panel_picture
from regviz.figures.solids import Mesh
from regviz.lessons.pictures import Cover
from regviz.likelihood.settings import Coin, Gaussian
from regviz.models.basis import Linear, Polynomial, RadialBasis
from regviz.models.local import NearestNeighbors
from regviz.params import Choice
from regviz.queries.query import Answers
from regviz.queries.results import Results
from regviz.scene import edits
from regviz.scene.panels import LABS, PANELS, SWITCHED_LAYERS
from regviz.scene.settings import SETTINGS
from regviz.validation.splits import KFold
from tests.figures.reading import (
    X2,
    Y,
    about,
    at_fold,
    busy,
    called,
    canvas,
    chart_of,
    edited,
    fit_hidden,
    generated,
    layers_in,
    legend,
    legible,
    mse,
    numbers,
    of_kind,
    panel,
    same,
    seen_as,
    showing,
    stage,
    stands_at,
    state_of,
    viewed,
    with_options,
)

AWKWARD = {
    "no points": (np.empty(0), np.empty(0)),
    "no points of two inputs": (np.empty((0, 2)), np.empty(0)),
    "one point": ([3.0], [4.0]),
    "one x": (np.full(5, 3.0), Y[:5]),
    "two inputs": (X2[:5], Y[:5]),
}
OF_TABLES = {"error-bars", "groups", "levels", "names", "card", "edited", "excluded"}
OF_ONE_INPUT = {"weighted", "start"}
OF_TABLES |= {"leaves", "splits", "forest", "before-tree"}  # and those of trees, which have tests of their own
MODELS = {"line": Linear(), "bumps": RadialBasis(count=2, penalty=0.1), "neighbours": NearestNeighbors(k=2)}


def every_setting(name):
    params = SETTINGS[name].params() if name in SETTINGS else {}
    chosen = (key for key in ("mode", "view", "kind", "measure") if isinstance(params.get(key), Choice))
    return [{key: value} for key in chosen for value in params[key].options] or [{}]


def assert_drawable(picture):
    assert legible(picture).charts or picture.table or picture.listing


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("points", AWKWARD)
def test_every_layer_and_view_copes_with_awkward_points(points, model):
    plain, answers, seen = state_of(*AWKWARD[points], MODELS[model]), Answers(), set()
    views = ("slice", "map", "3d", "both", "actual") if plain.document.data.d == 2 else ()
    for state in [seen_as(plain, view) for view in views] or [plain]:
        for variant in state, busy(state), at_fold(busy(state), 0), edited(busy(state), hand=(1.0, 1.0)):
            assert_drawable(figure_of(variant, answers))
            for layer in (layer for layer in LAYERS if layer.is_on(variant)):
                results = Results.of(layer.wants(variant), answers)
                layer.draw(variant, results)
                layer.draw(variant, Results({}, {}))  # as on screen, before any answer has come
                hash(layer.drawn_from(variant, results))
                seen.add(layer)
    assert points != "two inputs" or {layer.name for layer in set(LAYERS) - seen} - OF_ONE_INPUT == OF_TABLES


@pytest.mark.parametrize("name", [name for name, home in PANELS.items() if home.pictured])
def test_every_panel_copes_with_awkward_points(name):
    answers = Answers()
    for points in AWKWARD.values():
        for model in MODELS.values():
            for options in every_setting(name):
                state = with_options(state_of(*points, model, compared=(edits.candidate(model),)), name, **options)
                assert_drawable(picture := panel_picture(name, with_options(state, "dimensions", n=60), answers))
                assert all(key in SETTINGS[name].params() for key in picture.offers)


@pytest.mark.parametrize("lab", LABS)
@pytest.mark.parametrize("count", [0, 1, 5])
def test_every_lab_copes_with_few_or_equal_samples(lab, count):
    for points in AWKWARD.values():
        state = state_of(*points, coin=Coin(count, 0), gaussian=Gaussian((3.0,) * count))
        for options in every_setting(lab):
            assert_drawable(stage(with_options(viewed(state, stage=lab), lab, **options)))


@pytest.mark.parametrize("n", [0, 8])
@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("basis", "mode", "kernel"),
        ("fold-errors", "mode", "table"),
        ("coefficients", "mode", "path"),
        ("comparison", "mode", "side-by-side"),
        ("diagnostics", "kind", "fitted"),
        ("landscape", "view", "contours"),
        ("complexity", "across", "penalty"),
        ("sample-grid", "parameter", "penalty"),
        ("bias-variance", "redraw", "both"),
        ("spread", "mode", "samples"),
    ],
)
def test_a_panel_offers_its_setting_even_with_nothing_to_draw(name, setting, value, n):
    state = generated(Generator(n=n), Polynomial(degree=1), KFold(2))
    assert panel(name, state, **{setting: value}).offers[setting].chosen == value


@pytest.mark.parametrize("name", ["fold-errors", "coefficients", "diagnostics", "landscape", "descent", "spread"])
def test_a_panel_with_no_points_says_why_it_is_empty(name):
    assert "point" in chart_of(name, state_of([], [])).figure.message


def test_the_layers_with_a_switch_are_those_that_a_view_may_name():
    assert {layer.name for layer in LAYERS if layer.switch} == SWITCHED_LAYERS
    assert len({layer.name for layer in LAYERS}) == len(LAYERS)


def test_nothing_gives_away_a_hidden_fit():
    state, two = fit_hidden(busy(state_of())), fit_hidden(busy(state_of(X2)))
    for variant in state, at_fold(state, 0):
        assert layers_in(canvas(variant)) - {"descent"} == {"fold-colours", "ghosts", "sketch"}
    assert layers_in(canvas(two)) - {"descent"} == {"fold-colours", "other-contours"}
    assert "With a point here" not in legend(canvas(two))
    assert not of_kind(canvas(seen_as(two, "3d")).marks[0].solids, Mesh)
    for chart in (
        canvas(seen_as(two, "actual")),
        chart_of("basis", state, mode="weighted"),
        chart_of("basis", state, mode="kernel"),
        chart_of("fold-errors", state, mode="plots"),
        chart_of("comparison", state, mode="side-by-side"),
        chart_of("diagnostics", state),
        chart_of("landscape", state),
    ):
        assert chart.figure.message == HIDDEN_FIT and not chart.keyed()
    assert len(panel("basis", state).charts) == 1  # the functions, without their weights


@pytest.mark.parametrize("name", [None, "fold-errors", "diagnostics", "complexity", "learning-curve"])
def test_keys_survive_a_change_of_degree_and_a_moved_point(name):
    state = showing(state_of(model=Polynomial(degree=2)), *set(SWITCHED_LAYERS) - {"weighted"})  # a curve a term
    steeper = edits.set_parameter(state.document, "degree", 3)
    moved = edits.move_points(state.document, state.document.data.ids[4:5], np.array([[4.0, 6.0]]))
    assert moved.data.x[4] == 4
    charts = [
        figure_of(replace(state, document=d), Answers(), name).charts[0] for d in (state.document, steeper, moved)
    ]
    first, *others = ([(key, type(mark)) for key, mark in chart.keyed().items()] for chart in charts)
    assert first and others == [first, first]


def test_a_compared_or_pinned_curve_keeps_its_key_when_its_colour_changes():
    rows = tuple(edits.candidate(Polynomial(degree=degree)) for degree in (1, 2))
    state = viewed(state_of(model=Polynomial(degree=1), compared=rows), panels=("comparison",))
    pinned = edits.pin(state.document)
    again = edits.pin(edits.set_parameter(pinned, "degree", 2))
    before, after = (canvas(replace(state, document=document)).keyed() for document in (pinned, again))
    for key in (before.keys() & after.keys()) - {"fit/fit"}:
        same(after[key].y, before[key].y)
    assert "ghosts/pin 1" in before.keys() & after.keys()


def test_marks_that_look_alike_are_numbered_from_the_bottom_up():
    marks = [Dots(0, 0), Curve(0, 0), Dots(1, 1), Dots(2, 2, key="best")]
    keyed = Chart(marks=marks[1:], backdrop=marks[:1]).keyed()
    assert list(keyed.items()) == list(zip(["dots:point", "curve:accent", "dots:point#2", "best"], marks, strict=True))


@pytest.mark.parametrize(("name", "reason"), [("nope", "no panel 'nope'"), ("formula", "“Formula” is not showing")])
def test_a_figure_needs_a_panel_with_a_plot(name, reason):
    with pytest.raises(InputError, match=reason):
        figure_of(state_of(), Answers(), name)


def test_a_panel_is_headed_by_its_title_and_the_model():
    picture = panel("diagnostics", state_of(model=Polynomial(degree=2)))
    assert (picture.title, picture.phrases[0].words) == ("Diagnostics", "Polynomial, degree 2")


def test_rendering_a_lesson_step_pictures_the_points_that_it_holds_out(monkeypatch, tmp_path):
    painted = []
    monkeypatch.setitem(sys.modules, "regviz.ui.headless", SimpleNamespace(render=lambda *job: painted.append(job[0])))
    monkeypatch.setitem(sys.modules, "regviz.ui.paint.export", SimpleNamespace(SLIDE=None, check_suffix=Path))
    assert main(["render", "lesson:test-set", str(tmp_path / "out.png"), "--step", "2", "--clicks", "2"]) == 0
    (chart,) = painted[0].charts
    training, errors = called(chart, "Training points", Dots), called(chart, "Errors", Segments)
    for test in of_kind(chart.marks, Dots, legend(chart)["Test points"]):
        stands_at(test, [3.7, 6.4, 8.1], [7.8, 7.3, 5.6])
    joined = np.interp([3.7, 6.4, 8.1], training.x, training.y)
    same([errors.y0, errors.y1], [[7.8, 7.3, 5.6], joined])
    assert len(training.x) == 7 and numbers(painted[0].phrases[1].words) == about([30, mse(joined, errors.y0)], 3)


def test_a_lessons_cover_has_marks_and_no_words():
    chart = Answers()(Cover("test-set"))
    assert chart.marks and not chart.figure.legend and (chart.figure.x.label, chart.figure.x.named) == ("", ())
