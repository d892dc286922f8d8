import numpy as np
import pytest

import regviz
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.models.capabilities import Handles
from regviz.scene import handles, scenes
from tests.scene.samples import squares

BUMPS = squares(7, regviz.RadialBasis(centers=[0, 1, 6], width=[1, 2, 4])).document
CENTRES = Handles("centre", np.array([[0.0], [1], [6]]), np.array([[1.0], [2], [4]]))
SPLINE = squares(7, regviz.Spline(knots=[1, 2])).document
KNOTS = Handles("knot", np.array([[1.0], [2]]))


@pytest.mark.parametrize(
    ("edit", "arguments", "centres", "widths"),
    [
        (handles.moved, (1, [2.5]), (0, 2.5, 6), (1, 2, 4)),
        (handles.widened, (1, 0, 3.0), (0, 1, 6), (1, 3, 4)),
        (handles.added, ([5],), (0, 1, 6, 5), (1, 2, 4, 2)),
        (handles.removed, (1,), (0, 6), (1, 4)),
        (handles.in_emptiest_place, (), (0, 1, 6, 3), (1, 2, 4, 2)),
    ],
)
def test_one_centre_changes_and_the_others_keep_their_widths(edit, arguments, centres, widths):
    model = edit(BUMPS, CENTRES, *arguments).model
    assert (model.centers, model.width) == (centres, widths)


def test_centres_reach_the_ends_of_the_data_and_knots_stay_inside():
    assert handles.at_quantiles(BUMPS, CENTRES).model.centers == (0, 3, 6)
    assert handles.at_quantiles(BUMPS, Handles("centre", np.zeros((1, 1)))).model.centers == (3,)
    assert handles.at_quantiles(SPLINE, KNOTS).model.knots == pytest.approx((2, 4))
    assert handles.at_points(BUMPS, CENTRES).model.centers == (0, 1, 2, 3, 4, 5, 6)
    assert handles.at_points(SPLINE, KNOTS).model.knots == (1, 2, 3, 4, 5)
    assert handles.evenly_spaced(SPLINE, KNOTS).model == regviz.Spline(count=2)
    with pytest.raises(InputError, match="Add some points"):
        handles.at_points(squares(0, regviz.Spline()).document, KNOTS)


def test_the_emptiest_place_does_not_depend_on_the_inputs_units():
    data = Sample.of([[1, 1000], [2, 1800], [1.8, 1000], [1.1, 2000]], np.zeros(4))
    document = scenes.of_points(data, regviz.RadialBasis(centers=[[1, 1000]]), None).document
    assert handles.in_emptiest_place(document, Handles("centre", data.x[:1])).model.centers[-1] == (2, 1800)


def test_with_no_points_a_centre_goes_in_the_middle():
    document = squares(0, regviz.RadialBasis(centers=[1])).document
    assert handles.in_emptiest_place(document, Handles("centre", np.ones((1, 1)))).model.centers == (1, 5)
