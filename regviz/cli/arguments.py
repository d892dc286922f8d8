"""What the command line accepts."""

import re
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from pathlib import Path

from regviz.cli.homework import add_assign_options, add_grade_options
from regviz.cli.reading import add_reading_options
from regviz.version import __version__

_SUMMARIES = {
    "fit": "fit and validate a model, and print a summary",
    "sweep": "score a model at each value of one parameter",
    "render": "draw a scene or a lesson to .png, .svg or .pdf, with no display",
    "handout": "make a lesson or a playlist into a PDF worksheet, or its answer key",
    "models": "list the models and their parameters",
    "lessons": "list the lessons",
    "assign": "write a lesson as homework, without its answers",
    "grade": "mark a folder or a zip of hand-ins, and write a gradebook",
}
_MAY_BE_NEGATIVE = ("--at", "--at-y", "--drop", "--x", "--y", "--where", "--test", "--weight", "--error")


def parse(arguments: list[str]) -> Namespace:
    command = arguments[0] if arguments and arguments[0] in _SUMMARIES else "window"
    if command == "window":
        parser = _window_parser()
    else:
        parser = ArgumentParser(f"regviz {command}", description=_SUMMARIES[command].capitalize() + ".")
        arguments = arguments[1:]
    if command in ("fit", "sweep"):
        parser.add_argument("file", type=Path, metavar="FILE", help="a table or a .regviz scene")
        parser.add_argument("--json", action="store_true", help="print JSON")
        parser.add_argument("--plot", type=Path, metavar="OUT", help="also draw to .png, .svg or .pdf")
    if command == "fit":
        _add_fit_options(parser)
    if command == "sweep":
        parser.add_argument(
            "--vary",
            metavar="PARAM=VALUES",
            help="degree=1:10 (both ends included), width=0.5:2:0.25 (with a step), penalty=0.01:100:log, "
            "penalty=0.1,1,10, or a name alone for a range that suits the data (default: the model's complexity)",
        )
        parser.add_argument("--out", type=Path, metavar="OUT", help="also write the scores to .csv or .xlsx")
    if command == "render":
        _add_render_options(parser)
    if command in ("fit", "sweep", "render"):
        _add_figure_options(parser)
    if command == "handout":
        _add_handout_options(parser)
    if command == "lessons":
        parser.add_argument("--playlists", action="store_true", help="list the playlists instead")
    if command in ("assign", "grade"):
        (add_assign_options if command == "assign" else add_grade_options)(parser)
    if command in ("window", "fit", "sweep"):
        _add_job_options(parser)
    parser.set_defaults(command=command)
    return parser.parse_args(_with_negatives_attached(arguments))


def _window_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "regviz",
        usage="regviz [FILE] [OPTIONS]\n       regviz COMMAND [OPTIONS]",
        description="See regression happen. Without a command, opens the window.\n\ncommands:\n"
        + "\n".join(f"  {name:9}{summary}" for name, summary in _SUMMARIES.items()),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", type=Path, nargs="?", metavar="FILE", help="a table, a scene, a lesson or homework")
    parser.add_argument("--lesson", metavar="SLUG", help="open a lesson or a playlist; `regviz lessons` lists them")
    parser.add_argument("--version", action="version", version=f"regviz {__version__}")
    return parser


def _add_fit_options(parser: ArgumentParser) -> None:
    new_rows = parser.add_mutually_exclusive_group()
    new_rows.add_argument(
        "--at",
        action="append",
        default=[],
        metavar="X",
        help="predict here, with intervals (repeatable; a value for each column that the inputs use, as 45,Gentoo)",
    )
    new_rows.add_argument("--predict", type=Path, metavar="FILE", help="predict each row of this table, with intervals")
    parser.add_argument("--out", type=Path, metavar="OUT", help="also write those predictions to .csv or .xlsx")
    parser.add_argument(
        "--at-y", action="append", default=[], metavar="Y", help="find each x that gives this y (repeatable)"
    )
    parser.add_argument(
        "--drop",
        action="append",
        default=[],
        metavar="EXPR",
        help="F test against the fit without this input (repeatable)",
    )
    parser.add_argument(
        "--versus",
        action="append",
        default=[],
        metavar="PARAM=VALUE",
        help="F test against the fit with this setting, such as degree=1 (repeatable)",
    )
    parser.add_argument(
        "--export",
        action="append",
        default=[],
        metavar="TABLE=OUT",
        help="write points, predictions, table, curve, coefficients, folds, diagnostics or correlations "
        "to .csv or .xlsx (repeatable)",
    )
    parser.add_argument("--save", type=Path, metavar="SCENE", help="also save a .regviz scene")


def _add_render_options(parser: ArgumentParser) -> None:
    parser.add_argument("scene", metavar="SCENE", help="a scene or lesson file, or lesson:SLUG")
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--panel", metavar="NAME", help="draw this panel, such as complexity, and not the canvas")
    parser.add_argument("--step", type=int, default=1, metavar="N", help="the lesson's step (default: 1)")
    parser.add_argument("--clicks", type=int, default=0, metavar="N", help="after this many presses of the clicker")
    parser.add_argument(
        "--animate",
        metavar="WHAT",
        help="write a looping .gif, or a .pdf with a page a frame, of folds, descent, training or a slider: "
        "degree=1:12, penalty=0.01:100, penalty=0.1,1,10, or its name alone for its whole range",
    )
    parser.add_argument("--seconds", type=float, metavar="S", help="the animation's length (default: up to 10)")


def _add_handout_options(parser: ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", help="a lesson or playlist file, or lesson:SLUG")
    parser.add_argument("out", type=Path, metavar="OUT", help="a .pdf")
    parser.add_argument("--answers", action="store_true", help="make the answer key")
    parser.add_argument("--hints", action="store_true", help="print each question's hint")
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4", help="default: a4")


def _add_figure_options(parser: ArgumentParser) -> None:
    figure = parser.add_argument_group("the figure (by default, as the scene has it)")
    figure.add_argument(
        "--size",
        metavar="SIZE",
        help="slide, page, column, millimetres as 120x80mm, or WxH as 960x540 (the default; a PNG has twice that)",
    )
    figure.add_argument(
        "--figure",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="title, x_title, y_title or z_title = text, auto or nothing; equation, r2, training, held_out, legend "
        "or caption = true or false; type_size in points; dpi (repeatable)",
    )


def _add_job_options(parser: ArgumentParser) -> None:
    job = parser.add_argument_group("columns, model and validation")
    job.add_argument(
        "--x",
        action="append",
        metavar="EXPR",
        help="an input: a column's name or position, or such as log(mass) or TV*radio; text is a category (repeatable)",
    )
    job.add_argument("--y", metavar="EXPR", help="the output")
    job.add_argument(
        "--where", action="append", metavar="EXPR", help="use only these rows: \"state == 'treated' and line != 12\""
    )
    job.add_argument("--all-rows", action="store_true", help="also use the rows that the reader left out")
    job.add_argument("--group", metavar="COL", help="also fit each of its levels separately")
    job.add_argument("--label", metavar="COL", help="names for the points")
    weights = job.add_mutually_exclusive_group()
    weights.add_argument("--weight", metavar="EXPR", help="each row's weight, a precision; 0 leaves the row out")
    weights.add_argument("--error", metavar="EXPR", help="each row's standard error in y, for a weight of 1/error²")
    job.add_argument("--absolute-error", action="store_true", help="take the errors as the noise itself, unscaled")
    job.add_argument("--model", metavar="NAME", help="default: ols; `regviz models` lists them")
    job.add_argument("--set", action="append", default=[], metavar="PARAM=VALUE", help="repeatable")
    job.add_argument(
        "--start",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="for --model nonlinear, which otherwise searches for its own start (repeatable)",
    )
    job.add_argument(
        "--cv",
        metavar="10|loo|30%|forward:5|by:COL",
        help="folds, leave-one-out, a test share, folds in time order or by a column (default: 5; forward:5 for dates)",
    )
    job.add_argument("--test", metavar="EXPR", help='these rows are the test set: "train == 0"')
    job.add_argument("--score", metavar="mse|mae|pinball", help="default: the one that follows the model's loss")
    job.add_argument("--seed", type=int, metavar="N", help="which random split to use (default: 0)")
    job.add_argument("--no-shuffle", action="store_true", help="make folds of consecutive rows")
    add_reading_options(parser)


def _with_negatives_attached(arguments: list[str]) -> list[str]:
    """argparse would take the value in `--at -1,2` or `--x -1/t` for an option."""
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1] in _MAY_BE_NEGATIVE and re.match(r"-[^-]", argument):
            joined[-1] += "=" + argument
        else:
            joined.append(argument)
    return joined
