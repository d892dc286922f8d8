"""The files that `regviz fit` writes besides its summary."""

import sys
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from regviz.cli.job import assignment
from regviz.cli.loading import loading
from regviz.cli.printing import progress
from regviz.data.atomic import require_apart
from regviz.errors import InputError
from regviz.queries.query import Answers, Ask
from regviz.scene import files
from regviz.scene.figure_settings import FigureSettings, size_values
from regviz.scene.scenes import Scene
from regviz.scene.state import State

if TYPE_CHECKING:
    from regviz.data.writers import Sheet


def write_outputs(options: Namespace, scene: Scene, ask: Answers) -> None:
    if options.save and options.save.is_dir():
        raise InputError(f"--save takes a file's name, and {options.save} is a folder.")
    if options.export:
        _export([assignment(setting, "--export") for setting in options.export], options, scene, ask)
    values = figure_values(options)
    if options.save:
        from regviz.figures.composition import configured

        saved = configured(scene, ask, values)
        files.save_scene(saved, files.scene_path(options.save))
    if options.plot:
        write_figure(State.of(scene), ask, options.plot, values)


def figure_values(options: Namespace) -> dict[str, Any]:
    """The settings and titles that --size and --figure give."""
    values, usual = {} if options.size is None else dict(size_values(options.size)), FigureSettings()
    for name, typed in (assignment(setting, "--figure") for setting in options.figure):
        values[name] = usual.parse(name, typed) if name in usual.params() else None if typed == "auto" else typed
    return values


def write_out(options: Namespace, scene: Scene, sheet: "Sheet") -> None:
    from regviz.data.writers import write_sheet

    _require_unread(options.out, options, scene)
    write_sheet(sheet, options.out)


def _require_unread(out: Path, options: Namespace, scene: Scene) -> None:
    for read in filter(None, (options.file, vars(options).get("predict"), *scene.document.origin.table_paths)):
        require_apart(out, read)


def write_figure(
    state: State, answers: Answers, out: Path, values: Mapping[str, Any], panel: str | None = None
) -> None:
    with loading():
        from regviz.figures.composition import composed
        from regviz.ui.headless import render
        from regviz.ui.paint.export import check_suffix

    check_suffix(out)
    with progress("Drawing"):
        picture, settings = composed(state, answers, values, panel)
    if remark := render(picture, out, settings.page):
        print(remark, file=sys.stderr)


def _export(wanted: list[tuple[str, str]], options: Namespace, scene: Scene, ask: Ask) -> None:
    from regviz.data.writers import write_sheet
    from regviz.queries.sheets import SHEETS

    for name, out in wanted:
        if name not in SHEETS:
            raise InputError(f"--export writes one of {', '.join(SHEETS)}, not '{name}'.")
        _require_unread(Path(out), options, scene)
    for sheet, out in [(SHEETS[name][1](scene, ask), out) for name, out in wanted]:
        write_sheet(sheet, Path(out))
