"""What each command does. The window's code is imported only by those that draw."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from regviz import text
from regviz.analysis import Analysis
from regviz.cli import homework, job
from regviz.cli.for_class import write_animation, write_handout
from regviz.cli.loading import loading
from regviz.cli.outputs import figure_values, write_figure, write_out, write_outputs
from regviz.cli.printing import print_json, print_rows, progress
from regviz.cli.questions import new_table, questions
from regviz.cli.reading import read_options
from regviz.cli.report import counts, report
from regviz.data.tables import ReadOptions
from regviz.errors import InputError
from regviz.lessons import SUFFIX as LESSON_SUFFIX
from regviz.models.catalog import CATALOG
from regviz.models.inference.summary import DIGITS
from regviz.models.inference.wording import TextColumn, note, numbers, tabulated
from regviz.queries.query import Answers
from regviz.scene import files, scenes
from regviz.scene.state import State


def fit(options: Namespace) -> None:
    analysis = _loaded(options)
    with progress("Reading"):
        asked = questions(options, analysis, table := new_table(options))
    with progress("Fitting"):
        result = report(analysis, asked) if options.json else analysis.summary(asked)
    if options.out and asked.at is not None:
        from regviz.queries.sheets import new_predictions

        write_out(options, analysis.scene, new_predictions(analysis.scene, analysis.answers, asked.at, table))
    write_outputs(options, analysis.scene, analysis.answers)
    if isinstance(result, str):
        print(result)
    else:
        print_json(result)


def sweep(options: Namespace) -> None:
    if options.group is not None:
        raise InputError("A sweep is of one fit. For one level of a group, use --where.")
    analysis = _loaded(options)
    document = analysis.scene.document
    name, values = job.varied(document.model, options.vary)
    with progress("Sweeping"):
        swept = analysis.sweep(name, values)
    notes = [*document.origin.notes, *swept.notes]
    scheme = document.scheme.describe(document.data.n)
    if options.out:
        from regviz.queries import sheets

        write_out(options, analysis.scene, sheets.swept(swept))
    if options.plot:
        from regviz.figures.charts import sweep_picture
        from regviz.figures.composition import Composition
        from regviz.ui import headless

        plot = Composition(State.of(analysis.scene), "sweep", sweep_picture(swept, document))
        settings = plot.changed(document.figure, figure_values(options))
        headless.render(plot.picture(settings), options.plot, settings.page)
    if options.json:
        fields = ("values", "train_mse", "cv_mse", "cv_se", "train_score", "cv_score", "score_se", "best", "one_se")
        print_json({**{f: getattr(swept, f) for f in fields}, **counts(analysis), "notes": notes})
        return
    print(analysis.heading(CATALOG[document.model_name].title), end="\n\n")
    labels = [text.exact(value) if isinstance(value, float) else str(value) for value in swept.values]
    scores = {f"Training {swept.scorer.name}": swept.train_score, f"{scheme} {swept.scorer.name}": swept.cv_score}
    columns = [TextColumn(name, labels), *(numbers(heading, each, DIGITS) for heading, each in scores.items())]
    verdicts = TextColumn("", [swept.verdicts.get(index, "") for index in range(len(labels))])
    print(tabulated([*columns, numbers("Std. error", swept.score_se, 4), verdicts]))
    if notes:
        print("", *map(note, notes), sep="\n")


def _loaded(options: Namespace) -> Analysis:
    if figure_values(options) and not (options.plot or vars(options).get("save")):
        raise InputError("--size and --figure describe a figure. Ask for one with --plot.")
    with progress("Reading"):
        scene = job.load(options)
    if not scene.document.data.n:
        raise InputError(f"{options.file.name} has no points to fit.")
    return Analysis(scene)


def models(_: Namespace) -> None:
    rows = []
    for entry in CATALOG.values():
        names = ", ".join(name for name in entry.model.params() if name not in entry.pinned)
        rows.append((entry.name, entry.summary + (f" ({names})" if names else "")))
    print_rows(rows)


def render(options: Namespace) -> None:
    values = figure_values(options)
    state = _state_to_render(options.scene, options.step, options.clicks)
    if options.animate is not None or options.seconds is not None or options.out.suffix.lower() == ".gif":
        write_animation(state, options, values)
    else:
        write_figure(state, Answers(), options.out, values, options.panel)


def _state_to_render(source: str, step: int, clicks: int) -> State:
    from regviz.lessons.catalog import built_in
    from regviz.lessons.files import load_lesson
    from regviz.lessons.pictures import step_state

    if source.startswith("lesson:"):
        lesson = built_in(source.removeprefix("lesson:"))
    elif source.lower().endswith(LESSON_SUFFIX):
        lesson = load_lesson(Path(source))
    elif step != 1 or clicks:
        raise InputError("--step and --clicks choose a step of a lesson. A scene has none.")
    else:
        return State.of(files.load_scene(Path(source)))
    if not 1 <= step <= len(lesson.starts):
        raise InputError(f"--step must be from 1 to {len(lesson.starts)} for this lesson, not {step}.")
    return step_state(lesson, step, clicks)


def lessons(options: Namespace) -> None:
    from regviz.lessons.catalog import catalog
    from regviz.lessons.playlists import built_in_playlists

    listed = built_in_playlists() if options.playlists else catalog()
    print_rows([(slug, f"{entry.title}. {entry.summary}") for slug, entry in listed.items()])


def window(options: Namespace) -> int:
    """Given only a file, the window opens it and asks what it must. With options, they settle everything."""
    given = (options.model, options.set, options.start, options.cv, options.no_shuffle, options.score)
    settled = (
        any(given) or job.sets_roles(options) or options.seed is not None or read_options(options) != ReadOptions()
    )
    path = options.file
    if path is not None and not path.exists():
        raise InputError(f"There is no file or command '{path}'. `regviz --help` lists the commands.")
    if options.lesson is not None:
        from regviz.lessons.playlists import from_slug

        if path is not None:
            raise InputError("Give a file or --lesson, not both.")
        from_slug(options.lesson)  # an unknown one is refused before the window opens
    if path is not None and settled:
        scene, path = job.load(options), None
    else:
        scene = job.configured(scenes.welcome() if path is None else scenes.blank(), options)

    with loading():
        from regviz.ui.system import require_desktop

        require_desktop()

        from regviz.ui.app import run

    return run(scene, path, options.lesson)


COMMANDS: dict[str, Callable[[Namespace], int | None]] = {
    "window": window,
    "fit": fit,
    "sweep": sweep,
    "render": render,
    "handout": write_handout,
    "models": models,
    "lessons": lessons,
    "assign": homework.assign,
    "grade": homework.grade,
}
