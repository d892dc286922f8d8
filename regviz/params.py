"""Parameter declarations.

Each parameter is declared once, on its dataclass field. Sliders, `--set`, validation, sweeps and the file
format all follow from the declaration.
"""

import dataclasses
import math
import numbers
import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, NamedTuple, NoReturn, Self, TypeVar

import numpy as np

from regviz.arrays import LARGEST_VALUE
from regviz.errors import InputError
from regviz.text import read_list, read_value, split_list

T = TypeVar("T")


@dataclass(frozen=True)
class Scale:
    """What slider ranges may know of the data."""

    n: int = 0
    inputs: int = 1
    extent: float = 1.0  # the range of x in the units that widths use; always positive
    height: float = 1.0  # roughly how far y strays from its middle; always positive
    root_weight: float = 1.0  # roughly √w for the usual point, which turns its noise into that of a point of weight 1


@dataclass(frozen=True)
class Param:
    label: str
    help: str
    _: KW_ONLY
    when: Callable[[Any, int], bool] | None = None  # given the owner and the number of inputs: does it apply?
    resets: tuple[str, ...] = ()  # parameters that return to None when this one is set by `with_value`

    @property
    def in_data_units(self) -> bool:
        """Whether a value that suits one data set means nothing for another."""
        return False

    def clean(self, name: str, value: Any) -> Any:
        """The value in its plain, hashable form, or an InputError that names the legal range."""
        raise NotImplementedError

    def parse(self, name: str, text: str) -> Any:
        """The value that `text` spells on the command line, not yet cleaned."""
        return text

    def read_box(self, typed: str) -> Any:
        """The value that is typed in a box of the window, not yet cleaned."""
        return typed


@dataclass(frozen=True)
class Flag(Param):
    def clean(self, name: str, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            _refuse(name, "true or false", value)
        return bool(value)

    def parse(self, name: str, text: str) -> Any:
        return {"true": True, "false": False}.get(text.lower(), text)


@dataclass(frozen=True)
class Choice(Param):
    options: Mapping[str, str]  # value -> label

    def clean(self, name: str, value: Any) -> str:
        key = value.lower().replace(" ", "-").replace("_", "-") if isinstance(value, str) else ""
        if key not in self.options:
            _refuse(name, "one of " + ", ".join(self.options), value)
        return key


@dataclass(frozen=True)
class Number(Param):
    """A real number from `low` to `high`."""

    low: float = -LARGEST_VALUE
    high: float = LARGEST_VALUE
    _: KW_ONLY
    above_low: bool = False  # `low` itself is not legal
    below_high: bool = False
    slider: Callable[[Any, Scale], tuple[float, float]] | tuple[float, float] | None = None
    log: bool = False  # a log slider for a parameter that may be 0 has 0 as its first stop
    flexibility: int = 0  # +1 if a larger value makes a model more flexible, −1 if less
    stops: Mapping[float, str] | None = None  # values that have names
    unset: str = ""  # what None is called, where it stands for more than any number
    several: bool = False  # a list, with one value per basis function, is legal too

    @property
    def in_data_units(self) -> bool:
        return callable(self.slider) and not isinstance(self, Integer)

    def slider_range(self, owner: Any, scale: Scale) -> tuple[float, float]:
        if self.slider is None:
            return self.low, self.high
        return self.slider(owner, scale) if callable(self.slider) else self.slider

    def clean(self, name: str, value: Any) -> Any:
        if self.several and _is_list(value):
            return tuple(self._clean_one(name, item) for item in value)
        return self._clean_one(name, value)

    def parse(self, name: str, text: str) -> Any:
        if self.several and "," in text:
            return [_read_number(item) for item in text.split(",")]
        return _read_number(text)

    def read_box(self, typed: str) -> Any:
        return read_list(typed) if self.several and len(split_list(typed)) > 1 else read_value(typed)

    def _clean_one(self, name: str, value: Any) -> float:
        if (
            not _is_real(value)
            or not self.low <= value <= self.high
            or (self.above_low and value == self.low)
            or (self.below_high and value == self.high)
        ):
            _refuse(name, self._legal(), value)
        return float(value)

    def _legal(self, noun: str = "a finite number") -> str:
        limits = []
        if self.low > -LARGEST_VALUE:
            limits.append(f"{'above' if self.above_low else 'at least'} {self.low:,.10g}")
        if self.high < LARGEST_VALUE:
            limits.append(f"{'below' if self.below_high else 'at most'} {self.high:,.10g}")
        return f"{noun}, {' and '.join(limits)}" if limits else noun


@dataclass(frozen=True)
class Integer(Number):
    def _clean_one(self, name: str, value: Any) -> int:
        if not (_is_real(value) and self.low <= value <= self.high and value == math.floor(value)):
            _refuse(name, self._legal("a whole number"), value)
        return int(value)


@dataclass(frozen=True)
class Positions(Param):
    """Places along x: numbers for one input, rows of numbers for several. Typed as 1,2,3 or 1,2;3,4."""

    @property
    def in_data_units(self) -> bool:
        return True

    def clean(self, name: str, value: Any) -> tuple[Any, ...]:
        try:
            array = np.atleast_1d(np.array(value, dtype=float))
        except (TypeError, ValueError, OverflowError):
            _refuse(name, "a list of numbers, or of equally long rows of numbers", value)
        if array.ndim > 2 or not (np.abs(array) <= LARGEST_VALUE).all():
            _refuse(name, "a list of finite numbers, or of rows of finite numbers", value)
        if array.ndim == 1 or array.shape[1] <= 1:
            return tuple(array.ravel().tolist())
        return tuple(map(tuple, array.tolist()))

    def parse(self, name: str, text: str) -> Any:
        rows = [[_read_number(item) for item in row.split(",")] for row in text.split(";") if row.strip()]
        return rows if ";" in text or not rows else rows[0]


class Preset(NamedTuple):
    title: str
    text: str


@dataclass(frozen=True)
class Typed(Param):
    """Text in the language of expressions, or a preset's name. The models that read it say what is legal."""

    example: str
    _: KW_ONLY
    presets: Mapping[str, Preset] = dataclasses.field(default_factory=dict)
    several: bool = False  # a list, with semicolons or line breaks between

    def text_of(self, value: str) -> str:
        return self.presets[value].text if value in self.presets else value

    def parts(self, typed: str) -> dict[int, str]:
        """Each expression, by the place at which it starts."""
        part = r"(?:\[[^\]\n]*\]|'[^'\n]*'|[^;\n])+" if self.several else r"(?s).+"
        return {found.start(): found[0] for found in re.finditer(part, typed) if found[0].strip()}


class FrozenNumbers(dict[str, float]):
    """A mapping that can be part of a frozen value."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, float]]]:
        return type(self), (dict(self),)

    def _frozen(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A model is frozen. Make another with `with_value`.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _frozen


@dataclass(frozen=True)
class NamedNumbers(Param):
    """A mapping from names to numbers, typed as a=1, k=0.5. An empty one is None."""

    @property
    def in_data_units(self) -> bool:
        return True

    def clean(self, name: str, value: Any) -> FrozenNumbers | None:
        if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
            _refuse(name, "a mapping of names to numbers, such as {'a': 1, 'k': 0.5}", value)
        cleaned = FrozenNumbers({key: Number("", "").clean(f"{name} {key[:40]}", value[key]) for key in value})
        if type(value) is FrozenNumbers and value:
            return value  # scikit-learn checks that a clone holds the very same object
        return cleaned or None

    def parse(self, name: str, text: str) -> Any:
        """A value may be a date, or have a decimal comma."""
        pairs = [part.partition("=") for part in re.split(r"[,;](?=[^,;]*=)", text.strip(" ,;")) if part.strip()]
        if not all(key.strip() and value.strip() for key, _, value in pairs):
            raise InputError(f"{name} takes NAME=VALUE, as in k=0.5, not '{text[:60]}'.")
        return {key.strip(): read_value(v, is_date=bool(re.match(r"\s*\d{4}-\d", v))) for key, _, v in pairs}

    def read_box(self, typed: str) -> Any:
        return self.parse(self.label, typed)


SEED = Integer("Seed", "The same seed gives the same random draws.", 0, 2**63)


def declare(default: T, param: Param, *, kw_only: bool = False) -> T:
    """A dataclass field with its declaration. A default of None means "follow the data"."""
    return dataclasses.field(default=default, kw_only=kw_only, metadata={"param": param})


@dataclass(frozen=True)
class Declared:
    """A frozen value whose fields are declared parameters, checked when it is made."""

    def __post_init__(self) -> None:
        for name, param in self.params().items():
            value = getattr(self, name)
            if value is not getattr(type(self), name):  # the default needs no check
                object.__setattr__(self, name, param.clean(name, value))

    @classmethod
    def params(cls) -> Mapping[str, Param]:
        """The declarations, in the order of their controls."""
        return _declarations(cls)  # type: ignore[arg-type]  # a class is hashable

    @classmethod
    def param(cls, name: str) -> Param:
        if name not in (params := cls.params()):
            has = f"It has {', '.join(params)}" if params else "It has none"
            raise InputError(f"{cls.__name__} has no parameter '{name}'. {has}.")
        return params[name]

    @classmethod
    def follows_data(cls, name: str) -> bool:
        return getattr(cls, name) is None

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.params()}

    def applies(self, name: str, inputs: int = 1) -> bool:
        """Whether the parameter can change the result, given the other parameters."""
        when = self.param(name).when
        return when is None or when(self, inputs)

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """A copy with some parameters set, and with those that they override back at None."""
        cleared = {other: None for name in values for other in self.param(name).resets}
        return dataclasses.replace(self, **{**cleared, **values})

    def with_value(self, name: str, value: Any) -> Self:
        return self.with_values({name: value})

    def parse(self, name: str, text: str, *, in_box: bool = False) -> Any:
        """The checked value that `text` spells for a parameter. "auto" follows the data.

        In a box of the window a comma is a decimal mark. On the command line it parts the values of a list.
        """
        param, text = self.param(name), text.strip()
        if text.lower() == "auto" and self.follows_data(name):
            return None
        return param.clean(name, param.read_box(text) if in_box else param.parse(name, text))


@cache
def _declarations(cls: type[Declared]) -> dict[str, Param]:
    fields = sorted(dataclasses.fields(cls), key=lambda field: field.kw_only is True)
    return {field.name: field.metadata["param"] for field in fields if "param" in field.metadata}


def _is_real(value: Any) -> bool:
    return type(value) in (float, int) or (isinstance(value, numbers.Real) and not isinstance(value, bool))


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or np.ndim(value) == 1


def _read_number(text: str) -> float | str:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return text


def _refuse(name: str, legal: str, value: Any) -> NoReturn:
    shown = f"{value:.10g}" if isinstance(value, float) else repr(value)[:60]
    raise InputError(f"{name} must be {legal}, not {shown}.")
