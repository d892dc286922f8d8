"""What the user may say about a table, and the question asked when the table does not say."""

from collections.abc import Mapping
from dataclasses import dataclass

from regviz.errors import InputError

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "space": " "}
DATE_ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
DECIMALS = {".": "Decimal point", ",": "Decimal comma"}
CLOCKS = {"h:mm": "Hours and minutes", "m:ss": "Minutes and seconds"}
SURPLUSES = {
    "decimals": "Decimal commas",
    "thousands": "Thousands",
    "row-names": "Row names first",
    "extra": "An unnamed last column",
}


@dataclass(frozen=True)
class ReadOptions:
    """Overrides. None means: work it out."""

    sheet: str | None = None  # a name, or a position from 1
    header_row: int | None = None  # a line or row of the file, from 1; 0 for no header
    separator: str | None = None  # a character, or a key of SEPARATORS; a space stands for any whitespace
    decimal: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    table: int | None = None  # of the file or sheet, from 1
    surplus: str | None = None  # what a row's cells beyond the header's names are: a key of SURPLUSES
    clock: str | None = None  # what 1:30 is: a key of CLOCKS
    unit: str | None = None  # for columns of mixed units: a unit, "scaled" or "any", or several with commas between

    def __post_init__(self) -> None:
        if self.header_row is not None and not (isinstance(self.header_row, int) and self.header_row >= 0):
            raise InputError(f"The header row must be a row number, or 0 for none, not {self.header_row}.")
        if (mark := self.delimiter) is not None and (len(mark) != 1 or mark in '"\r\n'):
            raise InputError(
                f"The separator must be tab, space, comma, semicolon or one character other than a quote, "
                f"not {self.separator!r}."
            )
        if self.decimal not in (None, *DECIMALS):
            raise InputError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.date_order not in (None, *DATE_ORDERS):
            raise InputError(f"The date order must be dmy, mdy or ymd, not {self.date_order!r}.")
        if self.table is not None and not (isinstance(self.table, int) and self.table > 0):
            raise InputError(f"The table must be a number from 1, not {self.table}.")
        if self.surplus not in (None, *SURPLUSES):
            raise InputError(f"The surplus must be decimals, thousands, row-names or extra, not {self.surplus!r}.")
        if self.clock not in (None, *CLOCKS):
            raise InputError(f"The clock must be h:mm or m:ss, not {self.clock!r}.")
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
            except (LookupError, ValueError):
                raise InputError(f"{self.encoding!r} is not a known text encoding.") from None

    @property
    def delimiter(self) -> str | None:
        """The separator as a character."""
        if self.separator is None:
            return None
        return {**SEPARATORS, r"\t": "\t"}.get(self.separator.lower(), self.separator)


class AmbiguousError(InputError):
    """Two readings differ. `choices` maps each value of the ReadOptions field `option` to its label."""

    def __init__(self, question: str, option: str, choices: Mapping[str, str]) -> None:
        flag = "--" + option.replace("_", "-")
        advice = " or ".join(
            f"{flag} {_typed(value)} ({label[0].lower()}{label[1:]})" for value, label in choices.items()
        )
        super().__init__(f"{question} Pass {advice}.")
        self.question = question
        self.option = option
        self.choices = choices


def _typed(value: str) -> str:
    """As a shell needs it."""
    return f"'{value}'" if "$" in value or " " in value else value
