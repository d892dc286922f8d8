"""From text to a tree, by precedence climbing."""

import math
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from regviz.errors import InputError
from regviz.expressions.evaluation import FACTOR, FUNCTIONS, SEVERAL
from regviz.expressions.tree import BINDING, COMPARING, WORD, Call, Constant, Expression, Name, mistake, nodes

MOST_CHARACTERS, MOST_DEPTH = 2000, 100
_MOST_NODES = 1000

_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?%?) | (?P<word>{WORD.pattern})
    | (?P<text>'(?:[^']|'')*' | "(?:[^"]|"")*" | ‘[^’]*’ | “[^”]*”)
    | (?P<sign>\*\*|[=!<>]=|&&|\|\||[-+*/^<>=(),&|!−×÷≤≥≠])""",
    re.VERBOSE,
)
# As Python, R and a word processor write them.
_SYNONYMS = {"**": "^", "=": "==", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not"}
_SYNONYMS |= {"−": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}


class _Token(NamedTuple):
    kind: str
    text: str
    at: int


def parse(typed: str) -> Expression:
    if len(typed) > MOST_CHARACTERS:
        raise InputError(f"An expression may have at most {MOST_CHARACTERS:,} characters.")
    parser = _Parser(typed)
    expression, _ = parser.expression(0, 0)
    parser.expect("", "an operator, such as *,")
    return expression


def _tokens(typed: str) -> Iterator[_Token]:
    place = 0
    while (place := len(typed) - len(typed[place:].lstrip())) < len(typed):
        if typed[place] == "[":  # a name may hold brackets of its own, as in [time [s]]
            depths = accumulate((letter == "[") - (letter == "]") for letter in typed[place:])
            if (end := next((place + count for count, depth in enumerate(depths) if not depth), None)) is None:
                raise mistake("this [ is never closed.", place + 1)
            yield _Token("name", typed[place + 1 : end], place + 1)
            place = end + 1
        elif found := _TOKEN.match(typed, place):
            is_sign = found.lastgroup == "sign" or found[0].lower() in ("and", "or", "not")
            words = _SYNONYMS.get(found[0], found[0].lower()) if is_sign else found[0]
            yield _Token("sign" if is_sign else found.lastgroup or "", words, place + 1)
            place = found.end()
        elif typed[place] in "'\"‘“":
            raise mistake("this quote is never closed.", place + 1)
        else:
            raise mistake(f"{typed[place]!r} means nothing here. A name that has it goes in [brackets].", place + 1)
    yield _Token("sign", "", len(typed) + 1)


class _Parser:
    """Its methods give a tree and that tree's height."""

    def __init__(self, typed: str) -> None:
        self._waiting = list(_tokens(typed))[::-1]

    def expect(self, sign: str, wanted: str) -> None:
        if not self._takes(sign):
            token = self._waiting[-1]
            where = f" before {token.text[:20]}." if token.text else "."
            advice = " A name with spaces goes in [brackets]." if token.kind == "word" else ""
            raise mistake(f"{wanted} is missing{where}{advice}", token.at)

    def _takes(self, sign: str) -> bool:
        return self._waiting[-1][:2] == ("sign", sign) and bool(self._waiting.pop())

    def expression(self, least: int, depth: int) -> tuple[Expression, int]:
        """As far as its operators bind at least this tightly."""
        left, height = self._value(depth + 1)
        compared: Expression | None = None
        while (token := self._waiting[-1]).kind == "sign" and token.text != "not":
            if (binding := BINDING.get(token.text, -1)) < least:
                break
            self._waiting.pop()
            right, other = self.expression(binding + (token.text != "^"), depth + 1)
            height = max(height, other) + 1
            if binding == COMPARING and compared is not None:  # 1 < x < 5
                left = Call("and", (left, Call(token.text, (compared, right), at=token.at)), at=token.at)
                height += 1
            else:
                left = Call(token.text, (left, right), at=token.at)
            compared = right if binding == COMPARING else None
            if height > MOST_DEPTH or sum(1 for _ in nodes(left)) > _MOST_NODES:
                raise mistake("the expression has too many parts.", token.at)
        return left, height

    def _value(self, depth: int) -> tuple[Expression, int]:
        kind, words, at = self._waiting.pop()
        if depth > MOST_DEPTH:
            raise mistake("the expression is nested too deeply.", at)
        if kind == "number":
            if math.isinf(number := float(words.rstrip("%")) / (100 if words.endswith("%") else 1)):
                raise mistake("this number is too large.", at)
            return Constant(number, at=at), 1
        if kind == "text":
            return Constant(words[1:-1].replace(2 * words[0], words[0]), at=at), 1
        if kind == "word" and self._takes("("):
            return self._call(words, at, depth)
        if kind != "sign":
            return Name(words, bracketed=kind == "name", at=at), 1
        if words == "(":
            inner = self.expression(0, depth)
            self.expect(")", "a )")
            return inner
        if words not in ("-", "+", "not"):
            raise mistake("a number or a name is missing" + (f" before {words}." if words else "."), at)
        function = "not" if words == "not" else "negative"
        operand, height = self.expression(BINDING[function], depth)
        return (operand, height) if words == "+" else (Call(function, (operand,), at=at), height + 1)

    def _call(self, name: str, at: int, depth: int) -> tuple[Expression, int]:
        if (function := FACTOR if name == "C" else name.lower()) not in (*FUNCTIONS, FACTOR):
            advice = f"The functions are {', '.join(FUNCTIONS)}, {FACTOR}. A name with a space or ( goes in [brackets]."
            raise mistake(f"there is no function {name[:30]}. {advice}", at)
        parts = [self.expression(0, depth)]
        while self._takes(","):
            parts.append(self.expression(0, depth))
        self.expect(")", "a )")
        if (len(parts) > 1) != (function in SEVERAL):
            raise mistake(f"{function} takes {'two or more values' if function in SEVERAL else 'one value'}.", at)
        arguments, heights = zip(*parts, strict=True)
        return Call(function, arguments, at=at), max(heights) + 1
