"""The small Markdown of a lesson's text: emphasis, code, lists, maths, the lesson's own pictures, and pauses.

Anything else, such as HTML or a link, is plain text. Nothing here opens a file or an address.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

from regviz import notation
from regviz.errors import InputError
from regviz.lessons import latex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

PAUSE = ". . ."
MOST_PAUSES, MOST_FORMULAS = 50, 100
QUOTE = re.compile(r"\{([a-z][a-z_0-9]*(?: [^{}]{1,40})?)\}")  # a named value, outside maths

_PAUSE_LINE = re.compile(rf"^[ \t]*{re.escape(PAUSE)}[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
_DISPLAYED = re.compile(r"\\.|\$\$(?:(?!\n[ \t]*\n)[^$])+\$\$", re.DOTALL)
_TAG = "\ue000"


@dataclass(frozen=True)
class MarkupSpan:
    kind: Literal["text", "code", "maths", "display", "picture"]
    text: str  # words, LaTeX, or a picture's description
    bold: bool = False
    italic: bool = False
    name: str = ""  # of a picture

    @property
    def is_formula(self) -> bool:
        return self.kind in ("maths", "display")

    @property
    def source(self) -> str:
        """What shows if it cannot be drawn."""
        fence = {"maths": "$", "display": "$$"}.get(self.kind, "")
        return f"![{self.text}]({self.name})" if self.kind == "picture" else fence + self.text + fence


@dataclass(frozen=True)
class MarkupBlock:
    """Running text, or one displayed formula or picture."""

    spans: tuple[MarkupSpan, ...]
    depth: int = 0  # in lists
    markers: tuple[str, ...] = ()  # the bullet or number of each list item that starts here, the innermost last
    parted: bool = False  # from the block before, by a blank line


def pauses(text: str) -> int:
    return len(_stages(text)) - 1


def up_to(text: str, pause: int) -> str:
    """What shows after that many clicks."""
    stages = _stages(text)
    shown = "".join(stages[: max(pause, 0) + 1])
    return text if shown == text else shown.rstrip("\r\n")


def _stages(text: str) -> list[str]:
    """A pause that would bring nothing new takes no click."""
    first, *later = _PAUSE_LINE.split(text)
    stages = [first]
    for part in later:
        if part.strip():
            stages.append(part)
        else:
            stages[-1] += part
    return stages


@lru_cache(maxsize=256)
def blocks(text: str) -> tuple[MarkupBlock, ...]:
    """The whole text, without its pauses."""
    found: list[MarkupBlock] = []
    counts: list[int | None] = []  # the next number of each open list
    markers: list[str] = []
    last_line = 0
    for token in _tokens(text):
        if token.type.endswith("list_open"):
            counts.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
        elif token.type.endswith("list_close"):
            counts.pop()
        elif token.type == "list_item_open":
            markers.append("•" if (count := counts[-1]) is None else f"{count}{token.markup}")
            counts[-1] = None if count is None else count + 1
        elif token.type == "inline" or (token.type == "list_item_close" and markers):
            first_line, end = token.map or (last_line, last_line + 1)
            parted, last_line = bool(found) and first_line > last_line, end
            for spans in _runs(token.children or []) or [()]:
                found.append(MarkupBlock(spans, len(counts), tuple(markers), parted))
                markers, parted = [], False
    return tuple(found)


def formulas(text: str) -> list[MarkupSpan]:
    return [span for block in blocks(text) for span in block.spans if span.is_formula]


def plain(text: str, letter: str = notation.USUAL) -> str:
    """The words alone, with maths in ordinary characters and each picture as its description."""
    lines = []
    for block in blocks(text):
        words = "".join(latex.spoken(span.text, letter) if span.is_formula else span.text for span in block.spans)
        lines.append("\n" * block.parted + " ".join((*block.markers, words)))
    return "\n".join(lines)


def check(text: str, picture_names: Collection[str] = ()) -> None:
    """Raise an InputError for what would not show as its author meant."""
    if pauses(text) > MOST_PAUSES:
        raise InputError(f"A text can have at most {MOST_PAUSES} pauses.")
    if len(formulas(text)) > MOST_FORMULAS:
        raise InputError(f"A text can have at most {MOST_FORMULAS} formulas.")
    if fault := _stray(text):
        raise InputError(fault)
    for span in (span for block in blocks(text) for span in block.spans):
        if span.kind == "picture" and span.name not in picture_names:
            raise InputError(f"The lesson holds no picture named '{span.name[:60]}'.")
        if span.is_formula and (fault := latex.typeset(span.text, span.kind == "display").fault):
            raise InputError(f"The formula {span.source[:60]}{'…' * (len(span.source) > 60)} {fault}.")
    if any(_stray(up_to(text, pause)) for pause in range(pauses(text))):
        raise InputError("A pause cannot come in the middle of a formula. Write two formulas.")


def _stray(text: str) -> str:
    """The fault of markup that is left among the words."""
    for parts in (token.children or [] for token in _tokens(text)):
        source = "".join(p.content if p.type == "text" else p.markup if p.info == "escape" else " " for p in parts)
        source = re.sub(r"\\[^A-Za-z]", " ", source)
        if "$$" in source:
            return "A formula that opens with $$ must close with $$, before any blank line."
        if found := re.search(r"\\[A-Za-z]{1,30}|[\^_]\{", source):
            return (
                f"{found[0]} is LaTeX, so it belongs between dollars with no space just inside them, as in $x^{{2}}$. "
                f"To show it as it stands, write \\{found[0]}"
            )
        if re.search(r"!\[[^\[\]]*\]\(", source):
            return "A picture is written ![description](name), with no space in its name."
    return ""


def braces(text: str) -> dict[int, str]:
    """For the position of each opening brace, "text" or "maths". Those in code and pictures are left out."""
    places = [found.start() for found in re.finditer(r"\{", text)]
    if not places or not re.search(r"[$`]|!\[", text):
        return dict.fromkeys(places, "text")
    # The parser keeps no positions, so each brace carries its own through it.
    tagged = re.sub(r"\{", lambda found: f"{{{_TAG}{found.start()}{_TAG}", text.replace(_TAG, "?"))
    return {
        int(place): "text" if part.type == "text" else "maths"
        for token in _tokens(tagged)
        for part in token.children or []
        if part.type == "text" or part.type.startswith("math")
        for place in re.findall(rf"\{{{_TAG}(\d+){_TAG}", part.content)
    }


# What plain text may have to hide from the parser: first with a backslash, then as a character's number.
_BACKSLASHED = (
    r"\\(?=[A-Za-z])",
    r"\\(?![A-Za-z])",
    r"[\^_](?=\{)",
    r"(?<! )\*|\*(?! )",
    r"\$",
    r"`",
    r"(?<=!)\[",
    r"&(?=[#\w{])",
    r"^[-+*](?=\s|$)",
    r"(?<=\d)[.)](?=\s|$)",
    rf"^\.(?={re.escape(PAUSE[1:])})",
)
_NUMBERED = r"\r|^[ \t\f\v]|[ \t\f\v]$|\A\n|\n\Z|(?<=\n\n)\n"


def escaped(plain: str) -> str:
    """Plain text as markup that shows the same characters and quotes the same values."""
    plain = re.sub(r"\{[a-z]\w* [\w\s.-]{1,40}\}", lambda q: re.sub(r"\s*[\r\n]\s*", " ", q[0]), plain, flags=re.A)
    if not re.search(r"[\\*$`&\r\t\f\v]|!\[|[\^_]\{|^[-+. ]|^\d+[.)]| $|\A\n|\n\Z|\n\n\n", plain, re.MULTILINE):
        return plain  # without loading the parser
    rules = list(_BACKSLASHED)
    for rule in _BACKSLASHED:
        fewer = [other for other in rules if other != rule]
        if not re.search(rule, plain, re.MULTILINE) or _shows(_hidden(plain, fewer), plain):
            rules = fewer
    return _hidden(plain, rules)


def _hidden(words: str, rules: list[str]) -> str:
    def hide(found: re.Match[str]) -> str:
        if found["numbered"]:
            return f"&#{ord(found[0])};"
        before = words[words.rfind("\n", 0, found.start()) + 1 : found.start()]
        ends_sentence = found[0] in ".)" and before and not before.isdecimal()
        return found[0] if ends_sentence else "\\" + found[0]

    return re.sub("|".join((f"(?P<numbered>{_NUMBERED})", *rules)), hide, words, flags=re.MULTILINE)


def _shows(text: str, words: str) -> bool:
    """Whether markup shows just these words, before and after its values are filled in."""
    pairs = {(QUOTE.sub(value, text), QUOTE.sub(value, words)) for value in (r"\g<0>", "x1", "−1", "…")}
    bare = all(not block.depth and not formulas(one) for one, _ in pairs for block in blocks(one))
    return bare and not _stray(text) and all(plain(one) == other for one, other in pairs)


def _tokens(text: str) -> "list[Token]":
    # A displayed formula is put on one line, so that a line of it that starts with a minus is no list item.
    return _parser().parse(_DISPLAYED.sub(_on_one_line, "".join(_stages(text))))


def _on_one_line(found: re.Match[str]) -> str:
    return found[0].replace("\n", " ") if found[0].startswith("$") else found[0]


def _runs(parts: "list[Token]") -> list[tuple[MarkupSpan, ...]]:
    """A paragraph, cut at each displayed formula and picture."""
    runs: list[list[MarkupSpan]] = [[]]
    for span in _spans(parts):
        run = runs[-1]
        if span.kind in ("display", "picture"):
            runs += [[span], []]
        elif run and span.kind == "text" and replace(run[-1], text=span.text) == span:
            run[-1] = replace(span, text=run[-1].text + span.text)
        else:
            run.append(span)
    for index, run in enumerate(runs):
        if run and index > 0 and run[0].kind == "text":
            run[0] = replace(run[0], text=run[0].text.lstrip())
        if run and index < len(runs) - 1 and run[-1].kind == "text":
            run[-1] = replace(run[-1], text=run[-1].text.rstrip())
    return [tuple(run) for run in runs if any(span.text or span.kind != "text" for span in run)]


def _spans(parts: "list[Token]") -> Iterator[MarkupSpan]:
    depths = {"strong": 0, "em": 0}
    for part in parts:
        span = MarkupSpan("text", part.content, depths["strong"] > 0, depths["em"] > 0)
        match part.type:
            case "strong_open" | "strong_close" | "em_open" | "em_close":
                depths[part.tag] += part.nesting
            case "softbreak" | "hardbreak":
                yield replace(span, text="\n")
            case "code_inline":
                yield replace(span, kind="code")
            case "math_inline":
                yield replace(span, kind="maths", text=part.content.strip())
            case "math_inline_double":
                yield replace(span, kind="display", text=part.content.strip())
            case "image":
                description = "".join(inner.text for inner in _spans(part.children or []))
                yield MarkupSpan("picture", description, name=str(part.attrs["src"]))
            case _ if part.content:
                yield span


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import emphasis
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("zero").enable(["list", "newline", "escape", "backticks", "emphasis", "image", "entity"])
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.disable(["math_block", "text_join"])
    # An underscore is a subscript far more often than emphasis.
    parser.inline.ruler.at("emphasis", lambda s, silent: s.src[s.pos] == "*" and emphasis.tokenize(s, silent))
    # A line that is not indented ends a list.
    parser.block.ruler.before(
        "list", "outdent", lambda s, line, _, silent: silent and s.sCount[line] < s.blkIndent, {"alt": ["paragraph"]}
    )
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]  # a name, and never an address
    return parser
