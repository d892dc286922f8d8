"""The canvas's layers, from the bottom up. A new layer is one file and one line here."""

from regviz.ui.canvas.layer import Layer
from regviz.ui.canvas.layers.bands import ConfidenceBand, PredictionBand
from regviz.ui.canvas.layers.bundle import BundleOfFits
from regviz.ui.canvas.layers.centres import Centres
from regviz.ui.canvas.layers.compared import ComparedCurves
from regviz.ui.canvas.layers.cursor import Cursor
from regviz.ui.canvas.layers.descent import DescentCurve
from regviz.ui.canvas.layers.fit import FitCurve
from regviz.ui.canvas.layers.folds import AllFoldCurves, FoldColours, ShownFold
from regviz.ui.canvas.layers.function import HighlightedFunction
from regviz.ui.canvas.layers.ghosts import ChangedIntervals, Ghosts
from regviz.ui.canvas.layers.hand import HandCurve
from regviz.ui.canvas.layers.maps import FitMap, OtherContours
from regviz.ui.canvas.layers.own_predictions import OwnPredictions
from regviz.ui.canvas.layers.points import MapPoints, MovingPoints, PlainPoints
from regviz.ui.canvas.layers.probe import Probe
from regviz.ui.canvas.layers.residuals import Residuals, ResidualSquares
from regviz.ui.canvas.layers.sketch import SketchedCurve
from regviz.ui.canvas.layers.truth import TrueFunction
from regviz.ui.canvas.layers.what_if import WhatIf

LAYERS: tuple[type[Layer], ...] = (
    FitMap,
    OtherContours,
    ChangedIntervals,
    PredictionBand,
    ConfidenceBand,
    BundleOfFits,
    ResidualSquares,
    Residuals,
    OwnPredictions,
    PlainPoints,
    MapPoints,
    FoldColours,
    TrueFunction,
    Ghosts,
    AllFoldCurves,
    ComparedCurves,
    HighlightedFunction,
    FitCurve,
    SketchedCurve,
    ShownFold,
    DescentCurve,
    HandCurve,
    WhatIf,
    Probe,
    Centres,
    MovingPoints,
    Cursor,
)
