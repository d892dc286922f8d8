"""Scenes of format version 1. The files were written by regviz 1.0, and are never edited."""

from pathlib import Path

import numpy as np
import pytest

import regviz
from regviz.errors import InputError
from regviz.likelihood.settings import Coin, Gaussian
from regviz.models.catalog import CATALOG
from regviz.optimise.settings import Optimiser
from regviz.queries.fits import Fitted, Scored
from regviz.queries.query import Answers
from regviz.scene import files
from regviz.scene.settings import (
    SETTINGS,
    DimensionSettings,
    GridSettings,
    HandSettings,
    InputsSettings,
    LandscapeSettings,
)
from tests.scene.samples import plain, reopened, written

HERE = Path(__file__).parent
TABLE, LABS = HERE / "version-1-table.regviz", HERE / "version-1-labs.regviz"
PARAMETERS = ["count", "degree", "harmonics", "k", "l1_ratio", "levels", "penalty", "period", "span", "width"]

# Each key that version 1.0's window could write, with each of its choices or the ends of its range.
OPTIONS = {
    "basis.mode": ["raw", "weighted", "kernel"],
    "bias-variance.redraw": ["noise", "both"],
    "bias-variance.repeats": ["100", "300", "1000"],
    "coefficients.mode": ["bars", "table", "path"],
    "comparison.mode": ["table", "side-by-side"],
    "complexity.across": PARAMETERS,
    "complexity.up": ["none", *PARAMETERS],
    "diagnostics.kind": ["residuals", "fitted", "actual", "leverage"],
    "dimensions.k": [1, 50],
    "dimensions.mode": ["both", "error", "distance"],
    "dimensions.n": [60, 5000],
    "dimensions.shape": ["sine", "line"],
    "fold-errors.mode": ["bars", "plots", "table"],
    "gaussian.view": ["likelihood", "guess"],
    "hand.squares": [True, False],
    "inputs.centres": [True, False],
    "inputs.tilt": [0, 90],
    "inputs.turn": [-360, 12.3, 360],
    "inputs.view": ["map", "3d", "both", "slice", "actual"],
    "landscape.measure": ["loss", "likelihood"],
    "landscape.tilt": [0, 90],
    "landscape.turn": [-360, 360],
    "landscape.view": ["contours", "surface"],
    "landscape.zoom": [0.01, 1000],
    "sample-grid.parameter": PARAMETERS,
    "spread.mode": ["splits", "samples"],
}


def view_of(record, folder):
    return written({"view": record}, folder, version=1).view


def test_a_dated_table_of_three_inputs_keeps_its_shuffled_folds_and_its_unscaled_ridge():
    scene = files.load_scene(TABLE)
    document, data = scene.document, scene.document.data
    assert [(v.name, v.is_date) for v in data.inputs] == [("day", True), ("price", False), ("adverts", False)]
    assert document.scheme == regviz.KFold(3) and document.partition.labels.tolist() == [1, 0, 2, 1, 2, 2, 0, 0]
    x, y = data.x - data.x.mean(axis=0), data.y - data.y.mean()
    slopes = np.linalg.solve(x.T @ x + np.eye(3), x.T @ y)
    assert Answers()(Fitted(document.model, data)).coefficients[1:] == pytest.approx(slopes)
    assert [(row.name, row.tuned) for row in document.compared] == [("ridge", False), ("knn", True)]
    assert document.pins[0].model == document.model and document.pins[0].data is data
    assert (scene.view.axes, scene.view.held[2], scene.view.shown_panels) == ((1, 3), 450, ("comparison",))


def test_notes_lose_only_the_text_of_columns_that_were_not_chosen():
    assert "Zed" in TABLE.read_text(encoding="utf-8")
    document = files.load_scene(TABLE).document
    assert (document.origin.title, document.skipped) == ("sales.csv", 1)
    assert document.origin.notes == (
        "Left out 1 summary row, from line 12.",
        "Skipped 1 row with no number in column 'price', first on line 4: an empty cell.",
    )


def test_a_given_test_set_keeps_its_rows_and_its_score_and_the_fit_on_show_leaves_it_out():
    document = files.load_scene(LABS).document
    line = np.polyfit([1, 3, 4, 6, 7], [2, 4, 3.5, 5, 7.5], 1)
    assert Answers()(Fitted(document.model, document.data)).coefficients == pytest.approx(line[::-1])
    score = Answers()(Scored(document.model, document.data, document.partition))
    assert score.mse == pytest.approx(np.mean((np.polyval(line, [2, 5, 8]) - [2.5, 6, 9]) ** 2))


def test_the_labs_the_fit_by_hand_and_the_panels_keep_their_settings():
    scene = files.load_scene(LABS)
    document, view = scene.document, scene.view
    assert (document.hand, document.optimiser) == ((1, 0.75), Optimiser("mini-batch", 0.01, 3, False, 4))
    assert (document.coin, document.gaussian) == (Coin(12, 5, 0.4, 2, 0.55, 1), Gaussian((4, 5.5, 7), 2, 6, 2, 5, 1, 3))
    assert (view.stage, view.layers, view.descent_step) == ("gaussian", {"fit", "squares"}, 40)
    assert view.settings(LandscapeSettings) == LandscapeSettings(across=1, up=0)
    assert view.settings(GridSettings).lists == (("n", (10, 200)),)  # "10,200" was a list, and not 10.2


@pytest.mark.parametrize("path", sorted(HERE.glob("version-1*.regviz")), ids=lambda path: path.stem)
def test_saving_it_in_the_current_version_loses_nothing(path, tmp_path):
    scene = files.load_scene(path)
    assert plain(reopened(scene, tmp_path)) == plain(scene)


@pytest.mark.parametrize("name", [name for name in CATALOG if name != "gp"])  # which came later
def test_what_was_left_to_a_default_keeps_the_default_of_version_1(name, tmp_path):
    row = {"model": name.upper()}
    record = {"example": "longley", "compared": [row], "pins": [row], **row}
    document = written(record, tmp_path, version=1).document
    assert document.model == document.compared[0].model == document.pins[0].model == CATALOG[name].model
    assert not document.compared[0].tuned and document.skipped == 0


def test_what_was_set_stays_set(tmp_path):
    scaled = {"standardize": True}
    record = {"example": "longley", "models": {" KNN": scaled}, "pins": [{"model": "knn", "settings": scaled}]}
    document = written(record, tmp_path, version=1).document
    assert document.model_for("knn").standardize and document.pins[0].model.standardize


@pytest.mark.parametrize("validation", [{}, {"validation": {}}, {"validation": {"settings": {"k": 5}}}])
def test_dates_with_no_scheme_named_stay_on_shuffled_folds(validation, tmp_path):
    columns = [{"name": "day", "values": [1, 2], "date": True}, {"name": "y", "values": [1, 2]}]
    assert written({"columns": columns, **validation}, tmp_path, version=1).document.scheme == regviz.KFold()


@pytest.mark.parametrize("key", OPTIONS)
def test_every_option_keeps_its_value(key, tmp_path):
    prefix, name = key.split(".")
    for value in OPTIONS[key]:
        assert getattr(view_of({"options": {key: value}}, tmp_path).settings(type(SETTINGS[prefix])), name) == value


@pytest.mark.parametrize(("choice", "hidden"), [("shown", ()), ("hidden", ("best",))])
def test_a_hidden_choice_is_a_veil(choice, hidden, tmp_path):
    assert view_of({"options": {"comparison.choice": choice}}, tmp_path).veils.hidden == hidden


def test_an_option_that_is_left_out_has_the_default_of_version_1(tmp_path):
    view = view_of({}, tmp_path)
    inputs, landscape, curse = map(view.settings, (InputsSettings, LandscapeSettings, DimensionSettings))
    assert (inputs.centres, inputs.turn, inputs.tilt) == (True, 35, 25)
    assert (landscape.zoom, landscape.turn, landscape.tilt, curse.n, curse.k) == (1, 300, 25, 200, 5)
    assert not view.settings(HandSettings).squares


@pytest.mark.parametrize(("across", "up"), [(0, 1), (12, 0)])
def test_the_landscapes_weights_were_written_as_text(across, up, tmp_path):
    view = view_of({"options": {"landscape.across": str(across), "landscape.up": str(up)}}, tmp_path)
    assert view.settings(LandscapeSettings) == LandscapeSettings(across=across, up=up)


def test_a_count_that_is_not_whole_is_read_as_it_was(tmp_path):
    view = view_of({"options": {"descent.step": 7.9, "dimensions.n": 99.9, "dimensions.k": 2.6}}, tmp_path)
    assert (view.descent_step, view.options) == (7, {"dimensions.n": 100, "dimensions.k": 3})


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("radio.volume", 11),
        ("basis.mood", "raw"),
        ("basis.mode", "cooked"),
        ("basis.mode", "Weighted"),
        ("inputs.tilt", 91),
        ("inputs.tilt", "30"),
        ("inputs.centres", "false"),
        ("bias-variance.repeats", 300),
        ("sample-grid.n", "1 2 3 4 5 6"),
    ],
)
def test_an_option_that_version_1_passed_over_is_dropped(key, value, tmp_path):
    assert view_of({"options": {key: value, "spread.mode": "samples"}}, tmp_path).options == {"spread.mode": "samples"}


def test_so_are_layers_and_panels_that_it_did_not_know(tmp_path):
    view = view_of({"layers": ["fog", "truth"], "panels": ["radio", "hand"], "maximised": "radio"}, tmp_path)
    assert (view.layers, view.panels, view.maximised) == ({"truth"}, ("hand",), None)


@pytest.mark.parametrize("newer", [{"lines": []}, {"validation": {"scheme": "forward"}}, {"view": {"timeline": None}}])
def test_it_is_checked_against_its_own_schema(newer, tmp_path):
    with pytest.raises(InputError, match="damaged"):
        written(newer, tmp_path, version=1)
