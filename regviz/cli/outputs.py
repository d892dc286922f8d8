"""The files that `regviz fit` writes besides its summary."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from regviz.cli.job import assignment
from regviz.cli.loading import loading
from regviz.cli.printing import progress
from regviz.data.atomic import require_apart
from regviz.errors import InputError
from regviz.queries.query import Answers, Ask
from regviz.scene import files
from regviz.scene.scenes import Scene
from regviz.scene.state import State

if TYPE_CHECKING:
    from regviz.data.writers import Sheet


def write_outputs(options: Namespace, scene: Scene, ask: Answers) -> None:
    if options.save and options.save.is_dir():
        raise InputError(f"--save takes a file's name, and {options.save} is a folder.")
    if options.export:
        _export([assignment(setting, "--export") for setting in options.export], options, scene, ask)
    if options.save:
        files.save_scene(scene, Path(str(options.save).removesuffix(files.SUFFIX) + files.SUFFIX))
    if options.plot:
        write_figure(State.of(scene), ask, options.plot)


def write_out(options: Namespace, scene: Scene, sheet: "Sheet") -> None:
    from regviz.data.writers import write_sheet

    _require_unread(options.out, options, scene)
    write_sheet(sheet, options.out)


def _require_unread(out: Path, options: Namespace, scene: Scene) -> None:
    for read in filter(None, (options.file, vars(options).get("predict"), *scene.document.origin.table_paths)):
        require_apart(out, read)


def write_figure(
    state: State, answers: Answers, out: Path, panel: str | None = None, size: tuple[int, int] | None = None
) -> None:
    """The panel named, or else the one that is maximised, or else the canvas."""
    with loading():
        from regviz.figures.pictures import figure_of
        from regviz.ui.headless import render
        from regviz.ui.paint.export import SLIDE, check_suffix

    check_suffix(out)
    with progress("Drawing"):
        picture = figure_of(state, answers, panel or state.view.maximised)
    render(picture, out, size or SLIDE)


def _export(wanted: list[tuple[str, str]], options: Namespace, scene: Scene, ask: Ask) -> None:
    from regviz.data.writers import write_sheet
    from regviz.queries.sheets import SHEETS

    for name, out in wanted:
        if name not in SHEETS:
            raise InputError(f"--export writes one of {', '.join(SHEETS)}, not '{name}'.")
        _require_unread(Path(out), options, scene)
    for sheet, out in [(SHEETS[name][1](scene, ask), out) for name, out in wanted]:
        write_sheet(sheet, Path(out))
