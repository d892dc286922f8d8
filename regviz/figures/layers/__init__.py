"""The canvas's layers, from the bottom up. A new layer is one file and one line here."""

from regviz.figures.layer import Layer
from regviz.figures.layers.bands import ConfidenceBand, PredictionBand
from regviz.figures.layers.bells import Bells, LikelihoodGauge
from regviz.figures.layers.bundle import BundleOfFits
from regviz.figures.layers.centres import Centres
from regviz.figures.layers.compared import ComparedCurves
from regviz.figures.layers.cursor import Cursor
from regviz.figures.layers.descent import DescentCurve
from regviz.figures.layers.error_bars import ErrorBarMarks
from regviz.figures.layers.fan import QuantileFan
from regviz.figures.layers.fit import FitCurve
from regviz.figures.layers.folds import AllFoldCurves, FoldColours, ShownFold
from regviz.figures.layers.function import HighlightedFunction
from regviz.figures.layers.ghosts import ChangedIntervals, Ghosts
from regviz.figures.layers.groups import GroupFits, LevelCurves
from regviz.figures.layers.hand import HandCurve
from regviz.figures.layers.left_out import LeftOut
from regviz.figures.layers.maps import FitMap, OtherContours
from regviz.figures.layers.own_predictions import OwnPredictions
from regviz.figures.layers.penalised_intercept import PenalisedIntercept
from regviz.figures.layers.plausible import PlausibleCurves
from regviz.figures.layers.points import MapPoints, MovingPoints, PlainPoints
from regviz.figures.layers.predictions import AskedPredictions
from regviz.figures.layers.probe import Probe
from regviz.figures.layers.residuals import Residuals, ResidualSquares
from regviz.figures.layers.sketch import SketchedCurve
from regviz.figures.layers.start import Start
from regviz.figures.layers.table_rows import ChangedPoints, ExcludedPoints, PointCard, PointNames
from regviz.figures.layers.trees import BeforeLastTree, Leaves, SplitGrips, TreesOfForest
from regviz.figures.layers.truth import TrueFunction
from regviz.figures.layers.weighted import WeightedFunctions
from regviz.figures.layers.what_if import WhatIf

LAYERS: tuple[Layer, ...] = (
    FitMap(),
    Leaves(),
    OtherContours(),
    ChangedIntervals(),
    PredictionBand(),
    ConfidenceBand(),
    PlausibleCurves(),
    BundleOfFits(),
    TreesOfForest(),
    BeforeLastTree(),
    WeightedFunctions(),
    Bells(),
    ResidualSquares(),
    Residuals(),
    OwnPredictions(),
    ErrorBarMarks(),
    ExcludedPoints(),
    PlainPoints(),
    MapPoints(),
    FoldColours(),
    ChangedPoints(),
    PointNames(),
    TrueFunction(),
    Ghosts(),
    AllFoldCurves(),
    ComparedCurves(),
    HighlightedFunction(),
    Start(),
    FitCurve(),
    QuantileFan(),
    PenalisedIntercept(),
    GroupFits(),
    LevelCurves(),
    SketchedCurve(),
    ShownFold(),
    DescentCurve(),
    HandCurve(),
    LikelihoodGauge(),
    AskedPredictions(),
    WhatIf(),
    Probe(),
    Centres(),
    SplitGrips(),
    MovingPoints(),
    LeftOut(),
    PointCard(),
    Cursor(),
)
