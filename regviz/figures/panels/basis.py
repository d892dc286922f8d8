"""The inside of whatever the model is."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any, cast

from regviz.figures.figure import Offer, Picture
from regviz.figures.insides import basis_functions
from regviz.figures.pictures import Pictured
from regviz.models.traits import Inside
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.settings import BasisSettings
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ()  # each inside has its own


def wants(state: State) -> Sequence[Query[Any]]:
    return subject(state).wants(state)


def picture(state: State, results: Results) -> Picture:
    shown = subject(state).picture(state, results)
    if state.document.model.traits.inside is not Inside.BASIS_FUNCTIONS:
        return shown
    mode, staged = basis_functions.mode_of(state), state.document.model.traits.stage_name
    choices = dict.fromkeys(("raw", "weighted", "training" if staged else "kernel", mode), "")
    return replace(shown, title="", offers={"mode": Offer(mode, choices)})


def inside_of(state: State) -> Inside:
    own = state.document.model.traits.inside or Inside.POINT_WEIGHTS
    as_kernel = own is Inside.BASIS_FUNCTIONS and state.view.settings(BasisSettings).mode == "kernel"
    return Inside.POINT_WEIGHTS if as_kernel else own


def subject(state: State) -> Pictured:
    return cast(Pictured, import_module(f"regviz.figures.insides.{inside_of(state).value}"))
