"""The files that `regviz fit` writes besides its summary."""

from argparse import Namespace
from pathlib import Path

from regviz.cli.job import assignment
from regviz.data.atomic import require_apart
from regviz.errors import InputError
from regviz.queries.query import Ask
from regviz.scene import files
from regviz.scene.scenes import Scene


def write_outputs(options: Namespace, scene: Scene, ask: Ask) -> None:
    if options.save and options.save.is_dir():
        raise InputError(f"--save takes a file's name, and {options.save} is a folder.")
    if options.export:
        _export([assignment(setting, "--export") for setting in options.export], options.file, scene, ask)
    if options.save:
        files.save_scene(scene, Path(str(options.save).removesuffix(files.SUFFIX) + files.SUFFIX))
    if options.plot:
        from regviz.ui.headless import render_scene

        render_scene(scene, options.plot)


def _export(wanted: list[tuple[str, str]], source: Path, scene: Scene, ask: Ask) -> None:
    from regviz.data.writers import write_sheet
    from regviz.queries.sheets import SHEETS

    for name, out in wanted:
        if name not in SHEETS:
            raise InputError(f"--export writes one of {', '.join(SHEETS)}, not '{name}'.")
        require_apart(Path(out), source)
    for sheet, out in [(SHEETS[name][1](scene, ask), out) for name, out in wanted]:
        write_sheet(sheet, Path(out))
