"""Every slider of a scene, by name, so that it can be moved without the window."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from regviz.errors import InputError
from regviz.figures.axis import round_step
from regviz.models.catalog import CATALOG
from regviz.optimise.descent import default_step
from regviz.params import Declared, Number, Scale
from regviz.queries.fits import InForce
from regviz.queries.inspection import ByHand
from regviz.queries.landscape import LossOf
from regviz.queries.parameters import Adjustable, place_by_hand
from regviz.queries.query import Ask
from regviz.queries.slices import Transect
from regviz.scene import edits
from regviz.scene.document import Document
from regviz.scene.panels import LABS
from regviz.scene.settings import DimensionSettings
from regviz.scene.starts import has_parameters
from regviz.scene.state import State

_MOST_WEIGHTS = 30


@dataclass(frozen=True)
class Dial:
    title: str
    param: Number
    travel: tuple[float, float]  # the ends of its slider
    set_to: Callable[[Any], State]


def dials_of(state: State, ask: Ask) -> dict[str, Dial]:
    """The model's go by their own names, as do a lab's. The others are "cv.k", "generator.noise" and so on."""
    document, view = state.document, state.view
    if (lab := view.stage) in LABS:
        return dict(_declared(state, "", getattr(document, lab), partial(_holding, lab), Scale()))
    scale = replace(ask(InForce(document.model, document.data))[1], n=document.data.n, inputs=document.own_inputs)
    found = dict(_declared(state, "", document.model, edits.set_model, scale, CATALOG[document.model_name].pinned))
    found.update(_declared(state, "cv.", document.scheme, edits.set_scheme, scale))
    found.update(_declared(state, "score.", document.scoring, edits.set_scoring, scale))
    if document.generator is not None:
        found.update(_declared(state, "generator.", document.generator, edits.generate, Scale()))
    if "descent" in view.panels:
        with suppress(InputError):  # there is no loss to go down
            objective = ask(LossOf(document.model, document.data))
            scale = Scale(objective.n, extent=default_step(objective, document.optimiser))
            found.update(_declared(state, "descent.", document.optimiser, partial(_holding, "optimiser"), scale))
    found.update((*_of_dimensions(state), *_held_inputs(state)))
    with suppress(InputError):
        found.update((_parameters if has_parameters(document.model) else _weights_by_hand)(state, ask))
    return found


def _holding(name: str, document: Document, value: Any) -> Document:
    return replace(document, **{name: value})


def _declared(
    state: State,
    prefix: str,
    owner: Declared,
    write: Callable[[Document, Any], Document],
    scale: Scale,
    without: Collection[str] = (),
) -> Iterator[tuple[str, Dial]]:
    def set_to(name: str, value: Any) -> State:
        return replace(state, document=write(state.document, owner.with_value(name, value))).following(state)

    heading = {"": "", "cv.": "Validation: "}.get(prefix, f"{prefix[:-1].capitalize()}: ")
    for name, param in owner.params().items():
        if isinstance(param, Number) and name not in (*without, "seed") and owner.applies(name, scale.inputs):
            travel = param.slider_range(owner, scale)
            yield prefix + name, Dial(heading + param.label, param, travel, partial(set_to, name))


def _of_dimensions(state: State) -> Iterator[tuple[str, Dial]]:
    def set_to(name: str, value: Any) -> State:
        return replace(state, view=state.view.with_settings(DimensionSettings, **{name: value}))

    for name, param in DimensionSettings.params().items() if "dimensions" in state.view.panels else ():
        if isinstance(param, Number):
            title, travel = f"Many dimensions: {param.label}", (param.low, param.high)
            yield f"dimensions.{name}", Dial(title, param, travel, partial(set_to, name))


def _held_inputs(state: State) -> Iterator[tuple[str, Dial]]:
    def set_to(index: int, value: float) -> State:
        return replace(state, view=state.view.with_held(index, value))

    data = state.document.data
    for index, variable in enumerate(data.inputs):
        if index not in state.view.axes and variable.levels is None:
            title, (low, high) = f"{variable.plain_name} held at", data.ranges[index]
            yield f"held.{index + 1}", Dial(title, Number(title, ""), (float(low), float(high)), partial(set_to, index))


def _parameters(state: State, ask: Ask) -> Iterator[tuple[str, Dial]]:
    """Of a formula. Moving one takes the curve in hand."""
    document = state.document
    report = ask(Adjustable(document.model, document.data))
    place = report.fitted.values if document.hand is None else place_by_hand(report.deepest, document.hand)

    def set_to(index: int, value: float) -> State:
        hand = tuple(value if at == index else old for at, old in enumerate(place.tolist()))
        return replace(state, document=replace(document, hand=hand))

    for index, name in enumerate(report.fitted.names if np.isfinite(place).all() else ()):
        low, high = report.deepest.ranges[index].tolist()
        yield f"hand.{name}", Dial(f"Parameter {name}", Number(name, ""), (low, high), partial(set_to, index))


def _weights_by_hand(state: State, ask: Ask) -> Iterator[tuple[str, Dial]]:
    document = state.document
    if (hand := document.hand) is None:
        return
    fit = ask(ByHand(document.model, document.data, hand, Transect.across(state.view)))
    assert fit.expansion is not None

    def set_to(index: int, value: float) -> State:
        weights = [*hand, *[0.0] * (index + 1 - len(hand))]
        weights[index] = value
        return replace(state, document=replace(document, hand=tuple(weights)))

    for index, name in enumerate(("Intercept", *fit.expansion.names[:_MOST_WEIGHTS])):
        if index or fit.expansion.intercept is not None:
            best, title = fit.best[index], f"By hand: {name}"
            reach = round_step(min(abs(best), 1e100) or 1)
            travel = (best - reach, best + reach)
            yield f"hand.{index}", Dial(title, Number(title, ""), travel, partial(set_to, index))
