"""A formula's start values: from a fit by hand to a fit that goes downhill from it, and back to the search."""

from collections.abc import Iterable
from dataclasses import replace

from regviz.models.base import Model
from regviz.models.traits import Capability
from regviz.scene import edits
from regviz.scene.document import Document

START = "start"


def has_parameters(model: Model) -> bool:
    return model.traits.offers(Capability.PARAMETERS)


def is_started(model: Model) -> bool:
    return has_parameters(model) and getattr(model, START) is not None


def searching(model: Model) -> Model:
    """Without its start values."""
    return model.with_value(START, None) if is_started(model) else model


def started_at(document: Document, names: Iterable[str], place: Iterable[float]) -> Document:
    return replace(edits.set_parameter(document, START, dict(zip(names, place, strict=True))), hand=None)
