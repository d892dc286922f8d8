from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from regviz.arrays import LARGEST_VALUE
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.params import Choice, Flag, Number
from regviz.scene import panels
from regviz.scene.settings import SETTINGS, BasisSettings, GridSettings, LandscapeSettings
from regviz.scene.timeline import DESCENT, Timeline
from regviz.scene.view import View, drawable, padded
from tests.scene.samples import with_inputs

ENDS = st.floats(allow_nan=False)


def legal_values(param):
    if isinstance(param, Choice):
        return list(param.options)
    if isinstance(param, Number):
        return [param.low, param.high]
    return [True, False] if isinstance(param, Flag) else ["degree"]


@pytest.mark.parametrize("prefix", SETTINGS)
def test_each_declared_setting_goes_to_an_option_and_back(prefix):
    usual = SETTINGS[prefix]
    for name, param in usual.params().items():
        default, key = getattr(usual, name), f"{prefix}.{name}"
        assert default is None or param.clean(name, default) == default
        for value in legal_values(param):
            view = View().with_settings(type(usual), **{name: value})
            assert view.options == ({} if value == default else {key: value})
            assert View().with_option(key, value) == view
            assert view.with_settings(type(usual), **{name: default}) == View()
        with pytest.raises(InputError, match=name):
            View().with_option(key, "nonsense")


def test_a_setting_leaves_the_others_alone():
    view = View().with_option("landscape.zoom", 2).with_option("basis.mode", "kernel").with_option("landscape.up", 3)
    assert view.settings(LandscapeSettings) == LandscapeSettings(zoom=2, up=3)
    assert view.settings(BasisSettings).mode == "kernel" and View().settings(BasisSettings).mode == "raw"


def test_a_number_that_equals_its_default_is_not_written():
    assert View().with_option("landscape.zoom", 1).with_option("landscape.up", 0).options == {"landscape.up": 0}


def test_the_grid_keeps_a_list_for_each_parameter():
    view = View().with_option("sample-grid.n", "10").with_option("sample-grid.penalty", "0,5; 1e-7")
    view = view.with_option("sample-grid.n", "1, 2, 3, 4, 5").with_option("sample-grid.parameter", "k")
    assert view.settings(GridSettings) == GridSettings("k", (("n", (1, 2, 3, 4, 5)), ("penalty", (0.5, 1e-7))))
    for typed in ("", "1 2 3 4 5 6"):
        with pytest.raises(InputError, match="1 to 5 values"):
            view.with_option("sample-grid.n", typed)


@pytest.mark.parametrize(
    ("inputs", "picture", "axes"), [(1, "slice", (0, 1)), (2, "map", (0, 1)), (3, "slice", (0, 3))]
)
def test_new_data_opens_on_all_its_points(inputs, picture, axes):
    data = with_inputs(inputs).document.data
    before = View(maximised="basis", stage="coin", layers=frozenset({"truth"})).with_option("inputs.view", "actual")
    view = before.with_fold(1).opened_on(data)
    assert (view.picture, view.axes, view.layers) == (picture, axes, {"truth"})
    assert (view.fold, view.shown_panels) == (None, before.panels)
    assert view.held == pytest.approx([*data.x.mean(axis=0), data.y.mean()])
    assert view.ranges == tuple(padded(*span) for span in data.ranges)


def test_no_points_open_on_0_to_10_and_a_map_stays_in_3d():
    assert View().zoomed(3).opened_on(Sample.empty()) == View()
    assert View().with_option("inputs.view", "3d").opened_on(Sample.empty(2)).picture == "3d"


@given(st.integers(2, 4), st.lists(st.sampled_from(["map", "3d", "both", "slice", "actual", 0, 1, 2, 3]), max_size=8))
def test_any_picture_can_follow_any_other_and_an_input_stays_across(inputs, choices):
    view = with_inputs(inputs).view
    for choice in choices:
        if isinstance(choice, str):
            view = view.with_picture(choice)
            assert view.picture == choice
        else:
            view = view.with_axis(0, choice % inputs)
            assert view.axes[0] == choice % inputs
        assert view.axes[0] != view.axes[1] and 0 <= view.axes[0] < inputs and 0 <= view.axes[1] <= inputs


def test_axes_change_places_and_keep_their_own_ranges():
    view = View(((0, 1), (2, 3), (4, 5), (6, 7)), (0, 1), (0, 2, 4, 6))
    assert view.with_axis(1, 0).axes == view.with_axis(0, 1).axes == (1, 0) and view.with_axis(1, 2).axes == (0, 2)
    assert view.with_axis(0, 2).with_picture("3d").axes == view.with_axis(0, 2).with_picture("actual").axes == (2, 1)
    assert view.with_axis(0, 2).with_picture("slice").with_picture("map").axes == (2, 0)
    assert view.with_picture("slice").with_picture("actual").axes == (0, 3)
    assert view.with_option("inputs.view", "slice").picture == "map"
    assert view.with_axis(0, 2).with_window((8, 9), (10, 11)).ranges == ((0, 1), (10, 11), (8, 9), (6, 7))
    assert replace(view, axes=(2, 1)).with_axis(1, 2).axes == (1, 2)
    assert view.with_axis(1, 1) == view.with_axis(0, 0) == view
    assert view.with_held(1, 2.5).held == (0, 2.5, 4, 6)


def test_zooming_keeps_one_place_still():
    view = View(((1, 10), (-3, 6)))
    assert view.zoomed(3).ranges == ((4, 7), (0, 3))
    assert view.zoomed(2, about=(2, 4)).ranges == ((1.5, 6), (0.5, 5))
    actual = View(((0, 1), (0, 1), (3, 12)), held=(0, 0, 0)).with_picture("actual")
    assert actual.zoomed(3).ranges == ((0, 1), (0, 1), (6, 9))


def test_a_range_is_padded_even_round_one_value():
    assert (padded(100, 200), padded(-55, -55), padded(0, 0)) == ((92, 208), (-60.5, -49.5), (-1, 1))


@given(ENDS, ENDS)
def test_any_range_becomes_one_that_can_be_drawn(one, other):
    for low, high in (drawable(one, other), drawable(one, one)):
        assert -LARGEST_VALUE <= low < high <= LARGEST_VALUE and high - low > 1e-13 * abs(low)


def test_a_range_with_no_width_grows_by_a_hair():
    assert drawable(3, 3) == pytest.approx((3, 3)) and drawable(0, 0) == pytest.approx((0, 0))
    assert drawable(1e300, 1e300) == pytest.approx((LARGEST_VALUE, LARGEST_VALUE))


def test_a_lab_hides_the_panels_and_a_maximised_one_hides_the_other():
    assert View(maximised="basis").shown_panels == ("basis",)
    assert View(maximised="points").shown_panels == View().panels
    assert View(stage="coin").shown_panels == ()


def test_a_layer_stays_as_it_is_when_it_is_switched_the_same_way_again():
    assert View().with_layer("truth", False) == View().with_layer("fit", True) == View()


def test_a_range_of_tiny_values_is_left_alone():
    assert drawable(1e-30, 2e-30) == (1e-30, 2e-30)


def test_the_playhead_is_on_one_track_at_a_time():
    view = replace(View(), timeline=Timeline(DESCENT, 9))
    assert (view.fold, view.descent_step, view.with_fold(None)) == (None, 9, view)
    assert (view.with_fold(0).fold, view.with_fold(0).descent_step) == (0, 0)
    assert view.with_fold(2).with_fold(None) == View() and view.with_fold(2).with_fold(1).fold == 1


def test_each_workspace_opens_on_an_upper_and_a_lower_panel():
    for workspace in panels.WORKSPACES:
        homes = [panels.PANELS[name] for name in panels.default_panels(workspace)]
        assert [(home.workspace, home.slot) for home in homes] == [(workspace, 0), (workspace, 1)]
    assert panels.default_panels("inspect") == ("coefficients", "diagnostics")
    assert panels.slot_mates("hand") == ["diagnostics", "predict", "loss", "descent", "groups", "hand"]
    assert {home.slot for home in panels.PANELS.values()} == {0, 1}
