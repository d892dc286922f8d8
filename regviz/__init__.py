"""See regression happen. Importing regviz imports no Qt; `show` does."""

from os import PathLike
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from regviz.errors import InputError
from regviz.models.additive import Additive
from regviz.models.base import Fit, Model
from regviz.models.basis import CustomBasis, Fourier, Linear, Polynomial, RadialBasis, Sigmoid, Spline, Wavelet
from regviz.models.inference.nesting import f_test
from regviz.models.local import JoinTheDots, KernelRegression, LocallyWeighted, NearestNeighbors
from regviz.models.network import Network
from regviz.models.nonlinear import Nonlinear
from regviz.models.process import GaussianProcess
from regviz.models.smoothing import SmoothingSpline
from regviz.models.trees import Boosting, Forest, Tree
from regviz.validation.ranges import values_between
from regviz.validation.scores import Validation, cross_validate
from regviz.validation.splits import Folds, Forward, HoldOut, KFold, LeaveOneOut, Scheme
from regviz.validation.sweeps import Sweep, sweep
from regviz.version import __version__

if TYPE_CHECKING:
    from regviz.analysis import analyse
    from regviz.homework.api import assign, grade
    from regviz.ui.window import Window

__all__ = [
    "Additive",
    "Boosting",
    "CustomBasis",
    "Fit",
    "Folds",
    "Forest",
    "Forward",
    "Fourier",
    "GaussianProcess",
    "HoldOut",
    "InputError",
    "JoinTheDots",
    "KFold",
    "KernelRegression",
    "LeaveOneOut",
    "Linear",
    "LocallyWeighted",
    "Model",
    "NearestNeighbors",
    "Network",
    "Nonlinear",
    "Polynomial",
    "RadialBasis",
    "Sigmoid",
    "SmoothingSpline",
    "Spline",
    "Sweep",
    "Tree",
    "Validation",
    "Wavelet",
    "__version__",
    "analyse",
    "assign",
    "cross_validate",
    "f_test",
    "grade",
    "handout",
    "show",
    "sweep",
    "values_between",
]


def show(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    model: Model | None = None,
    cv: Scheme | None = None,
    block: bool = True,
) -> "Window":
    """Open the window on these points, or on an empty canvas, and return it.

    With `block` it returns once the window is closed. Without, the caller runs Qt's event loop.
    """
    from regviz.data.sample import Sample
    from regviz.scene.scenes import of_points

    if x is not None and y is not None:
        data = Sample.of(x, y)
    elif x is None and y is None:
        data = Sample.empty()
    else:
        raise InputError("show needs both x and y, or neither.")
    scene = of_points(data, model, cv)

    from regviz.ui.app import show_scene

    return show_scene(scene, block=block)


def handout(
    lesson: str | PathLike[str],
    path: str | PathLike[str],
    *,
    answers: bool = False,
    hints: bool = False,
    paper: str = "a4",
) -> None:
    """Write a PDF worksheet, or its answer key, on "a4" or "letter". `lesson` is a file or "lesson:SLUG"."""
    from regviz.figures.elsewhere import run_elsewhere
    from regviz.lessons.worksheets import Printing

    paper = Printing(paper=paper).paper
    run_elsewhere(
        "handout", f"--paper={paper}", *["--answers"] * answers, *["--hints"] * hints, "--", str(lesson), str(path)
    )


def __getattr__(name: str) -> object:
    """`analyse` brings the table reader and the scene, which a script on arrays need not wait for."""
    if name in ("assign", "grade"):
        from regviz.homework import api

        return getattr(api, name)
    if name != "analyse":
        raise AttributeError(f"module 'regviz' has no attribute '{name}'")
    from regviz.analysis import analyse

    return analyse
