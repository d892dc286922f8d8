"""What a row above the data looks like: a comment, a rule, units, or names."""

import re
from collections.abc import Sequence
from itertools import pairwise

from regviz.data.tables.cells import Content, Row, content, is_number, unescaped
from regviz.data.tables.labels import label_kind
from regviz.data.tables.units import is_quantity

_COMMENT = re.compile(r"\s*(?:#+|//|%(?= ))\s*")
_HEADING = re.compile(r"(?i:country|state|region|county|city|area|name|company|product|item|category|group|id)\b.*")
_ROW_NAME = re.compile(
    r"(?:.*[ _.])?(?:id|no|nr|num(?:ber)?|name|date|time)\.?|#|n|t|index|row|obs|case|run|trial|sample|subject|patient"
    r"|day|week|month|year|step|epoch|country|state|city|item|label",
    re.IGNORECASE,
)
_SPOILT = re.compile(
    r"[<>≤≥~≈] ?[\w.,]+|(?:ca?\. ?)?\d[\d.,]*[^\w\s.,]{1,3}|ca?\. ?\d[\d.,]*|(?i:b?lo[dq]|bdl|blq|trace)"
)
_UNIT = re.compile(
    # Brackets, symbols, ratios, rules, USGS widths and date patterns
    r"[(\[<{].*[)\]>}]|.*[°%‰µμ²³Ω^$€£].*|\w{1,5}(?:[/·*]\w{1,5})+|[-=:+ ]+|\d+[sdn]"
    r"|(?i:[ymdhs]{2,4}(?:[-/:. ][ymdhs]+)+)"
    # Units
    r"|[kcmnuhGM]?(?:[mgslLVAWNJKM]|Wh|Pa|Hz|mol|bar|eV|[oO]hms?)[23]?|[CFh]|[dD]eg ?[CF]?|dBm?"
    r"|(?i:(?:milli|centi|kilo)?(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|y(?:ea)?r|met(?:er|re)|gram|volt|amp"
    r"|degree|count|lb|mile|dollar|euro|unit)s?|ft|in|mph|mpg|rpm|psi|pp[mb]|pct|percent|usd|eur|gbp|a\.u\."
    r"|utc|celsius|kelvin|arb\.?(?: units?)?|au|abs|cps|sequence|(?:milli|micro|kilo)\w+|ampere|newtons?|watts?"
    # Types
    r"|u?int\d*|integer|float\d*|double|real|num(?:eric|ber)?|decimal|str(?:ing)?|text|cha?r(?:acter)?|object"
    r"|factor|bool(?:ean)?|date(?:time)?|continuous|discrete|nominal|ordinal|categor(?:y|ical)|scale|dbl|fct|(?:big|small)int|varchar\S*|class|meta|[if]\d\d|avg|smp|ts|rn)"
)


def is_value(cell: str) -> bool:
    """With or without a unit."""
    return (kind := content(cell)) is Content.VALUE or (kind is Content.TEXT and is_quantity(cell))


def is_spoilt(cell: str) -> bool:
    """What stands where a value should be, such as <0.5 or <LOD. It is never a name."""
    return bool(_SPOILT.fullmatch(cell.strip())) and content(cell) is Content.TEXT


def is_summary(row: Row) -> bool:
    return any(label_kind(cell.strip()) for cell in row[:3])


def names_rows(name: str) -> bool:
    """Whether this is the name of a column that labels or counts the rows."""
    return bool(_ROW_NAME.fullmatch(name))


def is_comment(row: Row) -> bool:
    return bool(row and _COMMENT.match(row[0])) and content(row[0]) is Content.TEXT


def is_labelled_data(kinds: Sequence[Content], numeric: Sequence[int]) -> bool:
    """Whether a row that starts like a comment is data under a label, as `# of kids` and `# 1` are."""
    found = [kinds[column] for column in numeric if column < len(kinds)]
    return 0 not in numeric and found.count(Content.VALUE) >= max(found.count(Content.TEXT), 1)


def is_rule(row: Row) -> bool:
    """A line drawn across the table."""
    drawn = re.fullmatch(r"[-=:+_ ─━═┼]{6,}", " ".join(row).strip())
    return bool(drawn) and max(len(cell.strip()) for cell in row) > 2


def is_units(row: Row) -> bool:
    """Units or types."""
    cells = [cell.strip("# ") for cell in row if cell.strip("# ")]
    return 2 * sum(bool(_UNIT.fullmatch(cell[:60])) for cell in cells) >= len(cells) + (len(cells) == 2)


def describes(row: Row, above: Row) -> bool:
    """Whether this row tells more of the names above it: units, types, one ticker, or a survey's questions."""
    words = [cell.strip() for cell in row if content(cell) is Content.TEXT]
    if not words or Content.VALUE in map(content, above) or any(map(is_spoilt, words)):
        return False
    if is_units(words) and (len(words) > 1 or not row[0].strip() or len(words[0]) > 1):
        return True
    if filled(row) < 2 or not are_names(above):
        return False
    if len(set(words)) < len(words) and (max(map(len, words)) == 1 or len(set(words[1:])) == 1 < len(words) - 1):
        return True
    is_long = 2 * sum(word.count(" ") > 2 or "?" in word for word in words) > len(row) > 2
    return is_long and not any(" " in cell for cell in above)


def are_names(row: Row) -> bool:
    """Whether the row could name every column: unlike a title, a `key: value` pair, or the names of groups."""
    names = [cell.strip() for cell in row[not "".join(row[:1]).strip() : filled(row)]]
    plain = all(content(name) is Content.TEXT and not name.endswith(":") and "=" not in name for name in names)
    return plain and len(set(names)) == len(names) > 1


def are_periods(cells: Sequence[str], under: Sequence[str]) -> bool:
    """Whether these years or dates name the columns of a wide table, given the cells `under` them."""
    if not all(_is_period(cell, r"1[89]\d\d|2[01]\d\d") for cell in cells):
        return False
    consecutive = len(cells) > 2 and all(a.isdigit() and b == str(int(a) + 1) for a, b in pairwise(cells))
    return consecutive or 4 * sum(_is_period(cell, r"1[5-9]\d\d|2[0-4]\d\d") for cell in under) < len(under)


def are_years(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and all(re.fullmatch(r"1[89]\d\d|20\d\d", cell.strip()) for cell in cells)


def head_values_like_them(years: Sequence[str], label: str, below: Sequence[Row]) -> bool:
    """Whether years are names though the values `below` are of their size: by their label, or their even step."""
    if _HEADING.fullmatch(label) and not any(_HEADING.match(row[0]) for row in below):
        return True
    step = _step(years)
    usual = 2 * sum(_step(row[1:]) == step for row in below) >= len(below)
    return step in ((1, -1, 5, 10) if label else (1,)) and not usual


def _step(cells: Sequence[str]) -> int | None:
    steps = {int(b) - int(a) for a, b in pairwise(cells)} if are_years(cells) else set()
    return steps.pop() if len(steps) == 1 else None


def _is_period(cell: str, years: str) -> bool:
    return bool(re.fullmatch(years, cell)) or (content(cell) is Content.VALUE and not is_number(cell))


def filled(row: Row) -> int:
    """The length without empty cells at the end."""
    length = len(row)
    while length and not row[length - 1].strip():
        length -= 1
    return length


def plain_names(names: Row, width: int) -> Row:
    """Without what a text file adds: a comment mark, a label such as `Data:`, or the apostrophe before a formula."""
    if filled(names) > width and names[0].endswith(":") and not names[1].endswith(":"):
        names = names[1:]
    elif names and (label := re.match(r"(?i:data|columns?|fields|variables|names): +", names[0])):
        names = [names[0][label.end() :], *names[1:]]
    if is_comment(names) and re.match(r"[#%/]+ (?!of )|#[^\W\d]", names[0]):
        names = [_COMMENT.sub("", names[0], count=1), *names[1:]]
    return list(map(unescaped, names))


def is_index_name(row: Row, above: Row) -> bool:
    """Under a header of several rows, pandas names the index on a row of its own."""
    return filled(above) > 1 and filled(row) == 1 < len(row)


def column_names(header: Row, above: Row, below: Sequence[Row]) -> Row:
    """`below` holds the rows between the header and the data."""
    names = list(header)
    # A name that spans two rows is written in the upper one.
    if len(above) == len(names) and list(map(content, above)).count(Content.TEXT) > 1 and not is_comment(above):
        names = [name.strip() or upper for name, upper in zip(names, above, strict=True)]
    if len(below) > 1 and is_index_name(below[-1], below[-2]):
        names[:1] = below[-1][:1]
    return [name.strip() for name in names]
