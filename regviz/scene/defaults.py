"""The model and the settings that suit some data, until the user says otherwise."""

from collections.abc import Mapping
from dataclasses import replace

from regviz.data.sample import Sample
from regviz.models.base import Model
from regviz.models.catalog import CATALOG
from regviz.models.loss import LOSS_PARAMS
from regviz.params import Typed

_PLAINEST = "ols"


def usual_model(name: str, inputs: int) -> Model:
    """With several inputs a penalty or a distance would depend on their units, so they are standardized."""
    model = CATALOG[name].model
    depends_on_units = inputs > 1 and name != _PLAINEST and "standardize" in model.params()
    return model.with_value("standardize", True) if depends_on_units else model


def with_loss_of(model: Model, other: Model) -> Model:
    """The loss is one choice for all the models that have it."""
    if not all("loss" in each.params() for each in (model, other)):
        return model
    return model.with_values({name: getattr(other, name) for name in LOSS_PARAMS})


def takes(model: Model, data: Sample) -> bool:
    own: int = model.with_indicators(data.indicators).own_inputs(data.x).shape[1]
    return 0 < own <= model.traits.most_inputs


def suitable(name: str, data: Sample) -> str:
    """This model, if it is a fair first look at new data; otherwise a line."""
    model = usual_model(name, data.width).with_indicators(data.indicators)
    if not takes(model, data) or data.width - data.indicators > 2:
        return _PLAINEST
    return _PLAINEST if 0 < data.n < 2 * model.resolved(data.x[:1000]).function_count(data.width) else name


def carried_over(name: str, model: Model, inputs_before: int, inputs: int) -> Model:
    """A model for other columns: what was placed in the old ones' units follows the data again."""
    placed = [param for param in model.params() if model.follows_data(param) and model.param(param).in_data_units]
    before, usual = usual_model(name, inputs_before).values(), usual_model(name, inputs).values()
    untouched = {param: usual[param] for param, value in model.values().items() if value == before[param]}
    return replace(model, **{**untouched, **dict.fromkeys(placed)})


def only_typed(settings: Mapping[str, Model]) -> dict[str, Model]:
    """Each model with nothing changed but what was typed for it, such as a formula. That outlasts a change of data."""
    kept = {}
    for name, model in settings.items():
        usual = CATALOG[name].model
        typed = {key: getattr(model, key) for key, param in model.params().items() if isinstance(param, Typed)}
        if (changed := replace(usual, **typed)) != usual:
            kept[name] = changed
    return kept
