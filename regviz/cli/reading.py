"""The options that say how a table is to be read."""

import dataclasses
from argparse import ArgumentParser, Namespace

from regviz.data.tables.options import ReadOptions


def add_reading_options(parser: ArgumentParser) -> None:
    reading = parser.add_argument_group("reading the table (worked out unless given)")
    reading.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, by name or position")
    reading.add_argument("--table", type=int, metavar="N", help="which table of the file or sheet, from 1")
    reading.add_argument("--header-row", type=int, metavar="N", help="the row of column names; 0 for none")
    reading.add_argument("--separator", metavar="CHAR", help="a character, tab or space")
    reading.add_argument("--decimal", metavar="MARK", help=". or ,")
    reading.add_argument("--date-order", metavar="ORDER", help="dmy, mdy or ymd")
    reading.add_argument("--clock", metavar="FORM", help="whether 1:30 is h:mm or m:ss")
    reading.add_argument("--unit", metavar="UNIT", help="for a column of mixed units: one of them, scaled or any")
    reading.add_argument(
        "--surplus", metavar="KIND", help="for more values than names: decimals, thousands, row-names or extra"
    )
    reading.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1251")


def read_options(options: Namespace) -> ReadOptions:
    return ReadOptions(**{field.name: getattr(options, field.name) for field in dataclasses.fields(ReadOptions)})
