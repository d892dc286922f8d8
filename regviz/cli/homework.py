"""The commands `assign` and `grade`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from regviz.errors import InputError

_LESSON = "a lesson file, or lesson:SLUG"


def add_assign_options(parser: ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", help=_LESSON)
    parser.add_argument("out", type=Path, metavar="OUT", help="the .regviz-assignment file for the students")
    parser.add_argument("--no-hints", action="store_true", help="leave the hints out")
    parser.add_argument(
        "--own-data",
        action="store_true",
        help="give each student their own generated points, where the engine works the answer out from them",
    )
    parser.add_argument(
        "--omit", type=int, action="append", default=[], metavar="STEP", help="leave this step out (repeatable)"
    )


def add_grade_options(parser: ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", help=f"the lesson that was assigned: {_LESSON}")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a folder or a zip of hand-ins")
    parser.add_argument("--out", type=Path, metavar="GRADES", help="write the gradebook to .csv or .xlsx")
    parser.add_argument("--answers", action="store_true", help="add a column for what each student gave")


def assign(options: Namespace) -> None:
    from regviz.cli.printing import progress
    from regviz.homework import api

    with progress("Assigning"):
        made = api.assign(
            options.lesson, options.out, hints=not options.no_hints, own_data=options.own_data, omit=options.omit
        )
    print(f"Wrote {api.assignment_path(options.out)}: {made.summary()}")
    for warning in made.warnings:
        print(f"Warning: {warning}", file=sys.stderr)


def grade(options: Namespace) -> None:
    from regviz.cli.printing import print_rows, progress
    from regviz.homework import api
    from regviz.homework.hand_ins import full_name

    with progress("Marking"):
        book = api.grade(options.lesson, options.folder)
    for problem in book.problems:
        print(f"{problem.kind.capitalize()}: {problem}")
    if not book.rows:
        raise InputError(f"{options.folder} holds no hand-in for “{book.lesson.title}”.")
    if options.out:
        book.save(options.out, answers=options.answers)
    else:
        print_rows([(full_name(row.student), f"{row.total} of {row.out_of}") for row in book.rows])
    print(book.summary())
