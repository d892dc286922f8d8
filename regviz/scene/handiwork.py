"""What a person makes, as against what they pick from a list or set on a slider."""

import numpy as np

from regviz.params import Positions, Typed
from regviz.scene.defaults import only_typed
from regviz.scene.document import Document


def would_be_lost(work: Document, saved: Document, replacement: Document) -> bool:
    """Whether `work` holds something made by hand that neither of the others does."""
    parts = zip(*map(_made_by_hand, (work, saved, replacement)), strict=True)
    return any(mine and mine not in others for mine, *others in parts)


def edited_elsewhere(work: Document, switched: Document) -> list[str]:
    """The columns that hold the user's edits and that a switch takes out of use, and so out of the saved scene."""
    leaving = [index for index in work.saved_columns if index not in switched.saved_columns]
    columns = (work.points.frame.columns[index] for index in leaving)
    return [column.variable.name for column in columns if np.any(column.edited)]


def has_marks_on_columns(document: Document) -> bool:
    return any(_marks_on_columns(document))


def _marks_on_columns(document: Document) -> tuple[object, ...]:
    """What means nothing in other units."""
    placed = {
        (model_name, name): getattr(model, name)
        for model_name, model in document.settings.items()
        for name, param in model.params().items()
        if isinstance(param, Positions) and getattr(model, name)
    }
    return document.sketch.x and document.sketch, document.pins, document.callouts, document.hand, placed


def _made_by_hand(document: Document) -> tuple[object, ...]:
    frame, generator = document.points.frame, document.generator
    points = frame.touched and frame.n and frame
    truth = generator and generator.sketch.x and generator.sketch
    return (
        points,
        document.points.roles.where,
        truth,
        document.compared,
        document.gaussian.samples,
        document.figure.titles,
        _typed(document),
        *_marks_on_columns(document),
    )


def _typed(document: Document) -> list[str]:
    models = only_typed(document.settings).values()
    typed = ((param, getattr(model, name)) for model in models for name, param in model.params().items())
    return sorted(value for param, value in typed if isinstance(param, Typed) and value not in param.presets)
