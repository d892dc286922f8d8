"""An expression of numbers as LaTeX, and as Python."""

import math
import re
from collections.abc import Callable

from regviz import text
from regviz.expressions.evaluation import SEVERAL
from regviz.expressions.tree import BINDING, COMPARING, Call, Constant, Expression, Name, Reference

_GREEK = "alpha beta gamma delta epsilon eta theta kappa lambda mu nu pi rho sigma tau phi chi psi omega"
_SIGNS = {"==": "=", "!=": r"\neq", "<=": r"\leq", ">=": r"\geq", "and": r"\land", "or": r"\lor"}
_FUNCTIONS = {"log10": r"\log_{10}", "log2": r"\log_2", "atan": r"\arctan"}
_IN_NUMPY = {"ln": "log", "atan": "arctan", "min": "minimum", "max": "maximum"}
_IN_NUMPY |= {word: f"logical_{word}" for word in ("and", "or", "not")}
_LONGEST_NAME = 24


def in_latex(expression: Expression, within: int = 0) -> str:
    """Of a tree as it was typed. Of a name, only the letters, digits and a few harmless signs get through."""
    match expression:
        case Constant(str(words)):
            return _as_text(words)
        case Constant(value):
            digits, _, power = text.exact(float(value)).partition("e")
            if not power:
                return digits
            written, binding = rf"{digits} \times 10^{{{int(power)}}}", BINDING["+"]
        case Name(name):
            return _symbol(name)
        case Call("sqrt", (only,)):
            return rf"\sqrt{{{in_latex(only)}}}"
        case Call("abs", (only,)):
            return f"|{in_latex(only)}|"
        case Call("exp", (only,)):
            if r"\frac" in (power := in_latex(only)) or "^" in power:
                return rf"\exp {_bracketed(power)}"
            written, binding = f"e^{{{power}}}", BINDING["^"]
        case Call(function, arguments) if function not in BINDING:
            return f"{_FUNCTIONS.get(function, chr(92) + function)} {_bracketed(', '.join(map(in_latex, arguments)))}"
        case Call(function, (only,)):
            binding = BINDING["not" if function == "not" else "*"]
            written = (r"\neg " if function == "not" else "-") + in_latex(only, binding)
        case Call("/", (Call("negative", (above,)), below)):
            written, binding = rf"-\frac{{{in_latex(above)}}}{{{in_latex(below)}}}", BINDING["*"]
        case Call("/", (above, below)):
            written, binding = rf"\frac{{{in_latex(above)}}}{{{in_latex(below)}}}", BINDING["*"]
        case Call("^", (base, exponent)):
            written, binding = f"{in_latex(base, BINDING['^'] + 1)}^{{{in_latex(exponent)}}}", BINDING["^"]
        case Call(function, (left, right)):
            binding = BINDING[function]
            second = in_latex(right, binding + (function != "*"))
            second = _bracketed(second) if second[0] == "-" and binding > COMPARING else second
            times = r"\cdot" if re.match(r"(\\frac\{)?\d", second) else r"\,"  # or 2*(1/3) would read as 2⅓
            written = (
                f"{in_latex(left, binding)} {times if function == '*' else _SIGNS.get(function, function)} {second}"
            )
        case _:
            raise TypeError(f"{expression} is bound")
    return _bracketed(written) if binding < within else written


def _bracketed(latex: str) -> str:
    return rf"\left({latex}\right)" if r"\frac" in latex else f"({latex})"


def _symbol(name: str) -> str:
    """b2 and k_on have subscripts, and tau is τ."""
    if not (parts := re.fullmatch(r"([A-Za-z]+|[α-ω])(?:_?([0-9]{1,9})|_([A-Za-z0-9]{1,9}))?", name)):
        return _as_text(name)
    stem, index = parts[1], parts[2] or parts[3]
    head = f"\\{stem} " if stem in _GREEK.split() else stem if len(stem) == 1 else _as_text(stem)
    return head if index is None else f"{head}_{{{index if parts[2] else _as_text(index)}}}"


def _as_text(words: str) -> str:
    plain = re.sub(r"[^\w .,:()/=+*…-]|_", " ", text.shortened(words, _LONGEST_NAME))
    return rf"\text{{{plain.strip() or '?'}}}"


def in_python(expression: Expression, code_of: Callable[[int], str], within: int = 0) -> str:
    """Of a bound tree, with NumPy as np. It holds numbers, operators and what `code_of` gives, and no typed text."""
    match expression:
        case Constant(value):
            number = float(value)
            written = repr(number) if math.isfinite(number) else f"float('{number}')"
            return f"({written})" if written[0] == "-" and within else written
        case Reference(index):
            return code_of(index)
        case Call("pi"):
            return "np.pi"
        case Call(function, (first, second, *others)) if function in SEVERAL and others:
            return in_python(Call(function, (Call(function, (first, second)), *others)), code_of)
        case Call(function, arguments) if function not in BINDING or function in _IN_NUMPY:
            called = f"np.{_IN_NUMPY.get(function, function)}({', '.join(in_python(a, code_of) for a in arguments)})"
            return f"(1.0 * {called})" if function in BINDING else called
        case Call(function, (only,)):
            written = "-" + in_python(only, code_of, BINDING[function])
        case Call(function, (left, right)):
            binding = BINDING[function]
            first_part = in_python(left, code_of, binding + (function == "^"))
            written = f"{first_part} {function.replace('^', '**')} {in_python(right, code_of, binding + 1)}"
            if binding == COMPARING:
                return f"(1.0 * ({written}))"
        case _:
            raise TypeError(f"{expression} is not bound")
    return f"({written})" if BINDING[function] < within else written
