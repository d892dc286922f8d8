"""Typesetting an author's LaTeX, which may be mistaken or hostile. The typesetter is loaded on first use."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from regviz import notation
from regviz.errors import InputError
from regviz.typesetting import INK, smallest_type, typesetter

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

LONGEST, DEEPEST = 600, 8  # characters in a formula, and groups within groups
VALUE = re.compile(r"\\value\s*\{([^{}$]{0,80})\}")

_SIZE = 100
_MOST_WORK = 4000
_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.|\S", re.DOTALL)
_WORDS = re.compile(r"\\(?:text(?:bf|it|rm|sf|tt)?|mbox|operatorname\*?)\s*\{([^}]*)\}")
# Commands that are not symbols, by how many arguments they take. No others reach the typesetter: the rest
# define macros, make links, take lengths without limit, or are drawn wrongly.
_COMMANDS = {
    0: "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr limits displaystyle textstyle quad qquad "
    "arccos arcsin arctan arg cos cosh cot det dim exp inf ker lim ln log max min Pr sin sinh sup tan tanh "
    "ldots cdots dots iff implies",
    1: "hat widehat bar overline underline tilde widetilde vec dot ddot sqrt underbrace overbrace boxed "
    "mathrm mathbf mathit mathsf mathtt mathbb mathcal boldsymbol text textbf textit textrm textsf texttt mbox "
    "operatorname",
    2: "frac tfrac dfrac binom overset underset",
}
_ARGUMENTS = {f"\\{name}": count for count, names in _COMMANDS.items() for name in names.split()}
_ENVIRONMENTS = ("matrix", "bmatrix", "pmatrix", "vmatrix", "cases", "aligned", "array")
_SYNONYMS = {r"\bm": r"\boldsymbol", r"\lVert": r"\|", r"\rVert": r"\|", r"\lvert": "|", r"\rvert": "|"}
_RELATIONS = {"~": "∼", "⟺": "⟺", "⟹": "⟹"}  # that the converter takes for letters
_SPOKEN = {"top": "ᵀ", "sum": "Σ", "prod": "Π", "nabla": "∇", "partial": "∂", "times": "×", "cdot": "·"}
_SPOKEN |= {"lVert": "‖", "rVert": "‖", "|": "‖", "ldots": "…", "propto": "∝", "Rightarrow": "⇒", "approx": "≈"}
_SPOKEN |= {"le": "≤", "ge": "≥", "infty": "∞", "\\": "; ", "{": "{", "}": "}", "%": "%"}
_UNSPOKEN = re.compile(r"\\(?:(?:begin|end)\s*\{\w*\}|(?:left|right|q?quad|math[a-z]+|text[a-z]*|operatorname)\b)")


@dataclass(frozen=True, eq=False)
class SetFormula:
    """A drawing and its size in ems, or the fault that keeps it from being drawn."""

    svg: str = ""
    width: float = 1.0
    ascent: float = 0.0
    descent: float = 0.0
    fault: str = ""  # to follow "The formula …"
    smallest: float = 1.0  # the size of its smallest type


_known: WeakValueDictionary[tuple[str, bool, bool], SetFormula] = WeakValueDictionary()


def known(source: str, display: bool, letter: str = notation.USUAL, large_indices: bool = False) -> SetFormula | None:
    """Never waits. A formula is known while it is recent, or while anything holds it."""
    return _known.get((_expanded(source, letter), display, large_indices))


def typeset(source: str, display: bool, letter: str = notation.USUAL, large_indices: bool = False) -> SetFormula:
    return known(source, display, letter, large_indices) or _typeset(_expanded(source, letter), display, large_indices)


def estimate(source: str, display: bool) -> SetFormula:
    """Nothing, of about the formula's size."""
    rows = source[:LONGEST].split("\\\\")
    widths = []
    for row in rows:
        row = re.sub(r"\\[dt]?frac\s*\{[^{}]*\}|\\(?:hat|bar|tilde|vec)\b", "", _UNSPOKEN.sub("", row))
        row = re.sub(r"\\[A-Za-z]+|\\.", "x", row)
        widths.append(0.5 * len(re.sub(r"[\s{}^_&]", "", row)) + 0.6 * len(re.findall("[-+=<>]", row)))
    tall = display and re.search(r"\\(?:d?frac|sum|prod|int)(?![a-z])", source)
    half = len(rows) * (1.25 if tall else 0.55)
    return SetFormula("", max(*widths, 0.5), half + 0.25, half - 0.3)


def spoken(source: str, letter: str = notation.USUAL) -> str:
    """In ordinary characters, for a screen reader."""

    def word(found: re.Match[str]) -> str:
        name = found[1]
        try:
            case = "CAPITAL" if name.istitle() else "SMALL"
            return _SPOKEN.get(name) or unicodedata.lookup(f"GREEK {case} LETTER {name.replace('ambda', 'amda')}")
        except KeyError:
            return f" {name} " if name.isalpha() else " "

    words = _UNSPOKEN.sub(" ", _WORDS.sub(r" \1 ", _expanded(source, letter))).replace("{,}", ",").replace("&", " ")
    words = re.sub(r"\\[dt]?frac\s*(\{(?:[^{}]|\{[^{}]*\})*\})\s*(?=\{)", r"\1/", words)
    words = re.sub(r"(?<!\\)\{\s*([\w.,]*|\\[A-Za-z]+)\s*\}", lambda f: f[1] + " " * f[1].startswith("\\"), words)
    words = re.sub(r"(?<!\\)[{}]", lambda brace: "(" if brace[0] == "{" else ")", words)
    return " ".join(re.sub(r"\\([A-Za-z]+|.)", word, words).replace("^ᵀ", "ᵀ").replace(" _", "_").split())


@lru_cache(maxsize=1024)
def _expanded(source: str, letter: str) -> str:
    """With \\weight as the chosen letter, and dots for a value that has not been filled in."""
    source = notation.spelt_latex(VALUE.sub(r"{\\ldots}", source), letter)
    return re.sub(r"\\[A-Za-z]+|\\.", lambda found: _SYNONYMS.get(found[0], found[0]), source)


@lru_cache(maxsize=256)
def _typeset(source: str, display: bool, large_indices: bool) -> SetFormula:
    try:
        _vet(source)
        formula = _drawn(source, display, large_indices)
    except InputError as error:
        formula = SetFormula(fault=str(error))
    except Exception:  # the typesetter has no error of its own
        formula = SetFormula(fault="cannot be typeset. Look for a missing part, or two powers in a row")
    return _known.setdefault((source, display, large_indices), formula)


def _drawn(source: str, display: bool, large_indices: bool) -> SetFormula:
    from xml.etree import ElementTree

    from ziamath.tex import tex2mml

    # The converter copies words into its XML as they stand.
    source = _WORDS.sub(lambda words: re.sub("[&<>]", lambda sign: f"&#{ord(sign[0])};", words[0]), source)
    mathml = _mended(ElementTree.fromstring(tex2mml(source, inline=not display)))
    if _work(mathml) > _MOST_WORK:
        raise InputError("has too much inside brackets inside brackets. Write it as several")
    with typesetter(_SIZE, large_indices=large_indices) as ziamath:
        drawing = ziamath.Math(mathml, size=_SIZE, margin=0.04 * _SIZE)
        for character in "".join(drawing.mathml.itertext()):
            if not character.isspace() and not drawing.font.glyphindex(character):
                raise InputError(f"has a character that its font lacks: {character}")
        svg = drawing.svgxml()
        _, top, width, height = (float(number) / _SIZE for number in svg.attrib["viewBox"].split())
        return SetFormula(drawing.svg(), width, -top, height + top, smallest=smallest_type(drawing))


def _work(node: "Element") -> int:
    """About how many symbols will be laid out. A row is laid out twice, to measure it for its brackets."""
    return 1 + (2 if node.tag in ("mrow", "mtd", "msqrt", "menclose") else 1) * sum(map(_work, node))


def _mended(mathml: "Element") -> "Element":
    """Sizes and spaces as TeX would have them, where the typesetter's own differ."""
    mathml.set("mathcolor", INK)
    for parent in mathml.iter():
        for before, node in zip((None, *parent), parent, strict=False):
            node.tag = node.tag.rpartition("}")[2]
            if node.tag == "mi" and node.text in _RELATIONS:
                node.tag, node.text = "mo", _RELATIONS[node.text]
            elif node.text in ("∑", "∏", "∫"):
                node.set("stretchy", "false")
            elif node.tag == "mo" and node.text in ("∂", "∇"):
                node.attrib |= {"lspace": "0", "rspace": "0"}
            elif node.tag == "mo" and node.text == "\N{COMBINING CIRCUMFLEX ACCENT}" and len(parent[0]) < 2:
                node.text = "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}"  # which is not stretched
            elif node.text in ("−", "+") and before is not None and _opens(before):
                node.attrib |= {"lspace": "0", "rspace": "0"}  # a sign
    return mathml


def _opens(node: "Element") -> bool:
    return node.tag == "mo" and node.text not in tuple(")]}|‖!′")


def _vet(source: str) -> None:
    """Refuse what the typesetter would take too long over, or would draw wrongly without a word."""
    if len(source) > LONGEST:
        raise InputError(f"is longer than {LONGEST} characters. Write it as several")
    if not source.strip():
        raise InputError("is empty")
    if any(re.search(r"[\\{$]", words) for words in _WORDS.findall(source)):
        raise InputError(r"has a command, a brace or a dollar inside \text. Close the \text before it")
    tokens = _TOKEN.findall(_WORDS.sub(r"\\text{x}", source))
    closers: list[str] = []
    for index, token in enumerate(tokens):
        if token.startswith(r"\begin") and (name := token[6:].strip("{ }")) not in _ENVIRONMENTS:
            raise InputError(f"has an unknown environment, {name}. There are {', '.join(_ENVIRONMENTS)}")
        if closer := _closer(token):
            closers.append(closer)
        elif token in ("}", r"\right") or token.startswith(r"\end"):
            if not closers or closers.pop() != token.replace(" ", ""):
                raise InputError(f"has a {token} that closes nothing")
        elif token in ("%", "#", "$"):
            raise InputError(f"has a bare {token}. Write \\{token}")
        elif token in ("&", "\\\\") and not any(closer.startswith(r"\end") for closer in closers):
            raise InputError(rf"has {token} outside a matrix or \begin{{aligned}}")
        elif token == "\\" or (token[1:].isalpha() and token not in _ARGUMENTS and not _is_symbol(token)):
            raise InputError(f"has an unknown command, {token}")
        if len(closers) > DEEPEST:
            raise InputError(f"has groups more than {DEEPEST} deep")
        _require_arguments(tokens, index)
    if closers:
        raise InputError(f"lacks a closing {closers[-1]}")


def _is_symbol(command: str) -> bool:
    from latex2mathml.symbols_parser import convert_symbol

    code = convert_symbol(command)
    return code is not None and not unicodedata.combining(chr(int(code, 16)))


def _closer(token: str) -> str:
    if token.startswith(r"\begin"):
        return token.replace(r"\begin", r"\end", 1).replace(" ", "")
    return {"{": "}", r"\left": r"\right"}.get(token, "")


def _require_arguments(tokens: list[str], index: int, depth: int = 0) -> int:
    """Returns where the token's arguments end. Those without braces nest too, as in \\sqrt\\sqrt x."""
    if depth > 2:
        raise InputError(f"needs braces round the argument of {tokens[index]}")
    end = index + 1
    for _ in range(1 if tokens[index] in ("^", "_") else _ARGUMENTS.get(tokens[index], 0)):
        if end >= len(tokens) or tokens[end] in ("}", "^", "_", "&", "\\\\", r"\right"):
            raise InputError(f"lacks something after {tokens[index]}")
        if tokens[end] != "{":
            end = _require_arguments(tokens, end, depth + 1)
            continue
        level, end = 1, end + 1
        while level and end < len(tokens):
            level, end = level + (tokens[end] == "{") - (tokens[end] == "}"), end + 1
    return end
