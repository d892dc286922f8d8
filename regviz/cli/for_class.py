"""What a lecturer takes to class: animations for slides, and handouts."""

import sys
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from regviz.cli.job import listed_values
from regviz.cli.loading import loading
from regviz.cli.printing import progress
from regviz.errors import InputError
from regviz.queries.query import Answers
from regviz.scene.state import State

if TYPE_CHECKING:
    from regviz.figures.clips import Cue


def write_animation(state: State, options: Namespace, values: Mapping[str, Any]) -> None:
    if options.animate is None:
        raise InputError(
            "A figure is saved as .png, .svg or .pdf, and stands still. "
            "Say what to play, such as --animate degree=1:12, folds, descent or training."
        )
    with loading():
        from regviz.figures.film import Film
        from regviz.ui import headless
        from regviz.ui.paint.film import check_film, save_film

    answers, settings = Answers(), state.document.figure
    check_film(options.out, settings.with_values({k: v for k, v in values.items() if k in settings.params()}).page)
    with progress("Fitting"):
        film = Film.of(_cue(options.animate, options.seconds, state, answers), state, answers, values, options.panel)
    headless.start()
    with progress("Drawing"):
        remark = save_film(film, options.out)
    if remark:
        print(remark, file=sys.stderr)


def _cue(typed: str, seconds: float | None, state: State, answers: Answers) -> "Cue":
    """Two ends alone are a slider's travel. Anything more is read as --vary reads it."""
    from regviz.figures.clips import Cue, dial_named

    name, given, spec = (part.strip() for part in typed.partition("="))
    name = name.replace("-", "_")
    if not given:
        return Cue(name, seconds=seconds)
    param = dial_named(name, state, answers).param

    def parse(word: str) -> Any:
        return param.clean(name, param.parse(name, word.strip()))

    if spec.count(":") == 1 and "," not in spec:
        first, last = map(parse, spec.split(":"))
        return Cue(name, (first, last), seconds=seconds)
    return Cue(name, values=listed_values(spec, param, parse, "--animate"), seconds=seconds)


def write_handout(options: Namespace) -> None:
    with loading():
        from regviz.lessons.playlists import Playlist, from_slug, load_playlist
        from regviz.lessons.worksheets import Printing, worksheets_of
        from regviz.ui import headless
        from regviz.ui.files.handout_pdf import check_handout, save_handout

    check_handout(options.out)
    if options.lesson.startswith("lesson:"):
        playlist = from_slug(slug := options.lesson.removeprefix("lesson:"))[0]
        playlist = playlist if playlist.title else Playlist("", (slug,))
    else:
        playlist = load_playlist(Path(options.lesson))
    printing = Printing(options.answers, options.hints, options.paper)
    with progress("Fitting"):
        sheets = worksheets_of(playlist, printing, Answers())
    headless.start()
    with progress("Drawing"):
        save_handout(sheets, playlist.title, printing, options.out)
