"""The fitted equation and R², as a report prints them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from regviz import text
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.queries.fits import Fitted
from regviz.queries.groups import Parted
from regviz.queries.query import Answers
from regviz.scene.state import State
from regviz.scene.veils import TRAIN

NO_BREAK = "\N{NO-BREAK SPACE}"
_DIGITS = 3  # an equation takes more where fewer would not give the curve
_MOST_COEFFICIENTS, _LONGEST = 10, 150  # the second in characters, with short names
_MOST_GROUPS = 6
_SIGNS = {" - ": " − ", " + ": " + ", "-": "−", "*": "·", "pi": "π", ">=": "≥", "<=": "≤", "!=": "≠"}
_TOKEN = re.compile(
    r"v(?P<name>\d+)|\^(?P<power>\d+|\(-\d+\))(?![\d.e^])"  # only a whole number can be raised
    r"|(?P<number>\d+(?:\.\d+)?)(?:e(?P<exponent>[-+]\d+))?(?P<times>\*(?!pi|[-\d]))?| [-+] |[<>!]=|pi|[-*]"
)


@dataclass(frozen=True)
class FitStatement:
    """Of one fit. A part that it lacks is empty."""

    name: str  # of its group
    equation: str
    r2: str


def statements_of(state: State, answers: Answers) -> list[FitStatement]:
    """For the fits that the canvas draws. A lesson has none, since it may be about to ask for them."""
    document, view = state.document, state.view
    drawn = view.stage == "canvas" and state.shows_fit and state.shown_fold is None and document.hand is None
    if not drawn or state.staging.in_lesson or not document.data.n:
        return []
    data = document.data
    fits, lettered = [("", data)], False
    if groups := data.groups:
        fits = [("All together", data)]
        if len(groups.levels) <= _MOST_GROUPS and view.picture == "slice":
            parts = zip(groups.levels, answers(Parted(document.points)), strict=True)
            fits += [(level, part.sample) for level, part in parts if not isinstance(part, str)]
        # Several equations would repeat the names. Letters will do where the axes show just what is fitted.
        lettered = data.width == 1 and not data.indicators and not any(v.logged or v.is_date for v in data.variables)
    found = []
    for name, sample in fits:
        try:
            fit = answers(Fitted(view.staged(document.model), sample))
            r2 = "" if TRAIN in view.veils else _r2(fit, sample)
            found.append(FitStatement(name, _equation(fit, sample, lettered), r2))
        except InputError:  # the caption says why there is no fit
            continue
    return found


def _r2(fit: Fit, data: Sample) -> str:
    if not math.isfinite(r2 := fit.r2):
        return ""
    places = next((places for places in range(3, 7) if round(r2, places) < 1), 3)  # 0.9998 is not 1.000
    value = f"{round(r2, places) + 0.0:.{places}f}".replace("-", "−") if r2 > -10 else text.rounded(r2)
    uncentred = fit.expansion is not None and fit.expansion.intercept is None
    words = f"{'training ' * (data.tested is not None)}{'uncentred ' * uncentred}R² = {value}"
    return (words[0].upper() + words[1:]).replace(" ", NO_BREAK)


def _equation(fit: Fit, data: Sample, lettered: bool) -> str:
    if (coefficients := fit.quick_coefficients) is None or (coefficients != 0).sum() > _MOST_COEFFICIENTS:
        return ""
    equation = fit.equation([f"v{index}" for index in range(data.width)], "y", _DIGITS)
    if equation is None or len(equation.text) > _LONGEST or re.search(r"inf|nan", equation.text):
        return ""
    own = data.width - data.indicators
    terms = [re.sub(r"(?<=[\w)])\*(?=[\w(])", "·", name) for name in data.input_names[:own]]
    names = [*terms, *(f"[{name}]" for name in data.input_names[own:])]
    output, names = ("y", ["x"]) if lettered else (data.output.name, names)
    words = f"{output} ={NO_BREAK}{in_print(equation.text.removeprefix('y = '), names)}"
    if dates := [variable.name for variable in data.variables if variable.is_date]:
        words += f", with {' and '.join(dates)} in days since 1970-01-01"
    if len(slopes := fit.date_slopes) == 1 and slopes[0].per != "day":
        words += " " + f"({text.rounded(slopes[0].slope)} per {slopes[0].per})".replace(" ", NO_BREAK)
    return words + _uncertainties(fit)


def _uncertainties(fit: Fit) -> str:
    """Of a formula's parameters, each rounded to its standard error's second digit."""
    if (parameters := fit.parameters) is None or (errors := fit.standard_errors) is None:
        return ""
    parts = []
    for index, (name, value, error) in enumerate(zip(parameters.names, parameters.values, errors, strict=True)):
        if index in parameters.dates:
            parts.append(f"{name} = {text.date(value)} ± {text.rounded(error, 2)} days")
        elif value and 0 < error < math.inf and math.isfinite(value):
            digits = 2 + math.floor(math.log10(abs(value))) - math.floor(math.log10(error))
            parts.append(f"{name} = {text.rounded(value, min(max(digits, 1), 12))} ± {text.rounded(error, 2)}")
    listed = ", ".join(part.replace(" ", NO_BREAK) for part in parts)
    return f"\n{listed} (SE)" if parts else ""


def in_print(formula: str, names: Sequence[str]) -> str:
    """A calculator's "2e-05*v0^2 - v1" in Unicode, with names for v0, v1, … A line may break only before a sign."""

    def printed(token: re.Match[str]) -> str:
        follows = formula[: token.start()].rstrip("-").endswith(("/", "^"))  # as a divisor or an exponent
        tight = follows or formula.startswith("^", token.end())
        if token["name"]:
            return _as_factor(names[int(token["name"])], tight=tight)
        if token["power"]:
            return text.raised(int(token["power"].strip("()")))
        if number := token["number"]:
            if token["exponent"]:
                number += f" × 10{text.raised(int(token['exponent']))}"
                number = f"({number})" if tight else number
            times = "" if not token["times"] else "·" if follows else " "
            return (number + times).replace(" ", NO_BREAK)
        return re.sub(r"(?<=\S) ", NO_BREAK, _SIGNS[token[0]])

    return _TOKEN.sub(printed, formula)


def _as_factor(name: str, *, tight: bool) -> str:
    """In brackets, if an operator would otherwise seem to take only a part of it. ^ and / are `tight`."""
    outside, count = name, 1
    while count:
        outside, count = re.subn(r"\([^()]*\)|\[[^\[\]]*\]", "", outside)
    loose = re.search(r"^[\d.]|[-−+<>=]| (and|or) " + r"|[ */^×·²³]" * tight, outside)
    name = name.replace(" ", NO_BREAK)
    return f"({name})" if loose else name
