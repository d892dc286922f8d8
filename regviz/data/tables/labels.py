"""The words that may label a row of totals, means or other statistics."""

import re
from typing import Literal

Label = Literal["total", "mean", "statistic"]

_TOTAL = (
    "totals?|totaal|totale|totalt|totaux|sum|summe|somme|somma|soma|suma|summa|(?:ins)?gesamt\\w*|razem|celkem"
    "|итого|всего|сумма|合計|合计|总计"
)
_MEAN = (
    "means?|averages?|avg|medians?|mediana|médiane|mittel(?:wert)?|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde?"
    "|średnia|průměr|среднее|平均值?"
)
_SUBTOTAL = r"sub-? ?totals?|zwischensumme|sous-total"
_STATISTIC = (
    r"s\.?[de]\.?m?|st(?:an)?d?\.? ?(?:dev|err)\S*|std|standard ?(?:dev|err|abw|feh|afw|avv).*"
    r"|var(?:ian[cz]\w*)?|m(?:in|[aá]x)(?:im[uoa]m?)?|count|n"
    r"|range|iqr|cv|rsd|mode|q[13]|(?:25|50|75)%|(?:9\d ?% )?ci|.*quartile?|.*percentile|skew\w*|kurtosis|σ|anzahl|spannweite"
    r"|[eé]cart.type|desvio.*|desviaci.*|deviazione.*"
)
_WORDS: tuple[tuple[Label, str], ...] = (
    ("total", rf"(?:.{{1,30}}\W)?(?:{_TOTAL}|{_SUBTOTAL})(?:\W.{{0,30}})?|overall|all"),
    ("mean", rf"(?:.{{1,30}}\W)?(?:{_MEAN})(?:\W.{{0,30}})?"),
    ("statistic", rf"(?:{_STATISTIC})(?: ?\(.*)?"),
)
_LABELS = {kind: re.compile(rf"\W*(?:{words})\W*", re.IGNORECASE) for kind, words in _WORDS}
_UNMISTAKABLE = re.compile(rf"\W*(?!average|media\b)(?:grand )?(?:{_TOTAL}|{_MEAN}|{_SUBTOTAL})\W*", re.IGNORECASE)
# Quick to look for: each total or mean holds one of them.
STEMS: tuple[str, ...] = ("tota", "sum", "som", "gesamt", "razem", "celkem", "all", "mean", "av", "edi", "édi", "moy")
STEMS += ("itt", "gemid", "średn", "prům", "итог", "всег", "сумм", "средн", "計", "计", "平均")


def label_kind(cell: str) -> Label | None:
    return next((kind for kind, words in _LABELS.items() if len(cell) < 80 and words.fullmatch(cell)), None)


def is_unmistakable(cell: str) -> bool:
    """`Total` and `Mean`, but not `All` or `Average`, which are also answers, nor `Total Recall`."""
    return bool(_UNMISTAKABLE.fullmatch(cell))


def is_subtotal(cell: str) -> bool:
    return bool(re.fullmatch(rf"\W*(?:{_SUBTOTAL})\W*", cell, re.IGNORECASE))
