"""What each command does. The window's code is imported only by those that draw."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from regviz import text
from regviz.cli import job
from regviz.cli.outputs import write_figure, write_outputs
from regviz.cli.printing import print_json, print_rows, progress
from regviz.cli.reading import read_options
from regviz.data.sample import Sample
from regviz.data.tables import ReadOptions
from regviz.errors import InputError
from regviz.lessons import SUFFIX as LESSON_SUFFIX
from regviz.models.catalog import CATALOG
from regviz.queries.fits import Fitted, Scored
from regviz.queries.query import Answers
from regviz.scene import files, scenes
from regviz.scene.scenes import Scene
from regviz.scene.state import State
from regviz.validation.sweeps import sweep_folds

_DIGITS = 7


def fit(options: Namespace) -> None:
    scene = _loaded(options)
    document, ask = scene.document, Answers()
    data = document.data
    at = job.places(options.at, data)
    with progress("Fitting"):
        fitted = ask(Fitted(document.model, data))
        score = ask(Scored(document.model, data, document.partition))
        predictions = fitted.evaluate(at)
        result: dict[str, Any] = {
            "model": document.model.describe(),
            "n": data.n,
            "skipped": document.skipped,
            "terms": None if fitted.coefficients is None else fitted.coefficient_names(data.input_names),
            "coefficients": fitted.coefficients,
            "standard_errors": fitted.standard_errors,
            "predictions": predictions,
            "train_mse": fitted.train_mse,
            "r2": fitted.r2,
            "cv": {"mse": score.mse, "se": score.se, "fold_mse": score.fold_mse},
            "notes": [*document.origin.notes, *_split_notes(data), *fitted.notes, *score.notes],
        }
        equation = fitted.equation(data.input_names, data.output.name, _DIGITS)
    if equation and equation.note:
        result["notes"].append(f"{equation.note} {equation.text}")
    if np.isnan(predictions).any():
        result["notes"].append(f"A prediction is undefined, as {fitted.model.why_undefined}.")
    write_outputs(options, scene, ask)
    if options.json:
        print_json(result)
    else:
        _print_summary(result, scene, options.at)


def _split_notes(data: Sample) -> list[str]:
    if data.tested is None:
        return []
    return [f"The fit is to the {text.counted(data.training.n, 'training point')}; the test set takes no part in it."]


def _print_summary(result: dict[str, Any], scene: Scene, places: list[str]) -> None:
    def shown(value: float) -> str:
        return text.number(value, _DIGITS)

    _print_heading(scene)
    if result["coefficients"] is not None and len(result["coefficients"]):
        columns = [["Term", *result["terms"]], ["Coefficient", *map(shown, result["coefficients"])]]
        if result["standard_errors"] is not None:
            columns.append(["Standard error", *map(shown, result["standard_errors"])])
        print_rows(list(zip(*columns, strict=True)))
        print()
    cv = result["cv"]
    spread = "" if np.isnan(cv["se"]) else f" ± {text.number(cv['se'])} (standard error)"
    rows = [
        ("Training MSE", shown(result["train_mse"])),
        ("R²", shown(result["r2"])),
        (f"{scene.document.scheme.describe(result['n'])} MSE", shown(cv["mse"]) + spread),
    ]
    if 1 < len(cv["fold_mse"]) <= 10:
        rows.append(("Fold MSEs", ", ".join(map(text.number, cv["fold_mse"]))))
    print_rows(rows + [(f"f({at})", shown(value)) for at, value in zip(places, result["predictions"], strict=True)])
    for note in result["notes"]:
        print(f"\nNote: {note}")


def sweep(options: Namespace) -> None:
    scene = _loaded(options)
    document = scene.document
    name, values = job.varied(document.model, options.vary)
    with progress("Sweeping"):
        swept = sweep_folds(document.model, name, values, document.data, document.partition)
    notes = [*document.origin.notes, *swept.notes]
    scheme = document.scheme.describe(document.data.n)
    if options.plot:
        from regviz.figures.charts import sweep_picture
        from regviz.ui import headless

        headless.render(sweep_picture(swept, document), options.plot)
    if options.json:
        fields = ("values", "train_mse", "cv_mse", "cv_se", "best", "one_se")
        print_json(
            {
                **{f: getattr(swept, f) for f in fields},
                "n": document.data.n,
                "skipped": document.skipped,
                "notes": notes,
            }
        )
        return
    _print_heading(scene, CATALOG[document.model_name].title)
    marks = {swept.one_se_index: "simplest within one standard error", swept.best_index: "best"}
    rows = [(name, "Training MSE", f"{scheme} MSE", "Standard error", "")]
    for index, value in enumerate(swept.values):
        errors = (text.number(column[index], _DIGITS) for column in (swept.train_mse, swept.cv_mse))
        label = text.exact(value) if isinstance(value, float) else str(value)
        rows.append((label, next(errors), next(errors), text.number(swept.cv_se[index]), marks.get(index, "")))
    print_rows(rows)
    for note in notes:
        print(f"\nNote: {note}")


def _loaded(options: Namespace) -> Scene:
    with progress("Reading"):
        scene = job.load(options)
    if not scene.document.data.n:
        raise InputError(f"{options.file.name} has no points to fit.")
    return scene


def _print_heading(scene: Scene, title: str | None = None) -> None:
    data, skipped = scene.document.data, scene.document.skipped
    print(title or scene.document.model.describe())
    rows = text.counted(data.n, "point") + (f", {text.counted(skipped, 'row')} skipped" if skipped else "")
    print(f"{data.output.name} on {', '.join(data.input_names)}: {rows}\n")


def models(_: Namespace) -> None:
    rows = []
    for entry in CATALOG.values():
        names = ", ".join(name for name in entry.model.params() if name not in entry.pinned)
        rows.append((entry.name, entry.summary + (f" ({names})" if names else "")))
    print_rows(rows)


def render(options: Namespace) -> None:
    width, _, height = options.size.lower().partition("x")
    if not (width.isdecimal() and height.isdecimal() and 200 <= int(width) <= 4000 and 150 <= int(height) <= 4000):
        raise InputError(f"--size takes WIDTHxHEIGHT from 200x150 to 4000x4000, not '{options.size}'.")
    write_figure(
        _state_to_render(options.scene, options.step), Answers(), options.out, options.panel, (int(width), int(height))
    )


def _state_to_render(source: str, step: int) -> State:
    from regviz.lessons.catalog import built_in
    from regviz.lessons.files import load_lesson
    from regviz.lessons.pictures import step_state

    if source.startswith("lesson:"):
        lesson = built_in(source.removeprefix("lesson:"))
    elif source.lower().endswith(LESSON_SUFFIX):
        lesson = load_lesson(Path(source))
    elif step != 1:
        raise InputError("--step chooses a step of a lesson. A scene has none.")
    else:
        return State.of(files.load_scene(Path(source)))
    if not 1 <= step <= len(lesson.steps):
        raise InputError(f"--step must be from 1 to {len(lesson.steps)} for this lesson, not {step}.")
    return step_state(lesson, step - 1)


def lessons(_: Namespace) -> None:
    from regviz.lessons.catalog import catalog

    print_rows([(entry.slug, f"{entry.title}. {entry.summary}") for entry in catalog().values()])


def window(options: Namespace) -> int:
    """Given only a file, the window opens it and asks what it must. With options, they settle everything."""
    settled = options.x or options.y or options.model or options.set or options.cv or options.no_shuffle
    settled = settled or options.seed is not None or read_options(options) != ReadOptions()
    path = options.file
    if path is not None and not path.exists():
        raise InputError(f"There is no file or command '{path}'. `regviz --help` lists the commands.")
    if options.lesson is not None:
        from regviz.lessons.catalog import built_in

        if path is not None:
            raise InputError("Give a file or --lesson, not both.")
        built_in(options.lesson)  # an unknown one is refused before the window opens
    if path is not None and settled:
        scene, path = job.load(options), None
    else:
        scene = job.configured(scenes.welcome() if path is None else scenes.blank(), options)

    from regviz.ui.system import require_desktop

    require_desktop()

    from regviz.ui.app import run

    return run(scene, path, options.lesson)


COMMANDS: dict[str, Callable[[Namespace], int | None]] = {
    "window": window,
    "fit": fit,
    "sweep": sweep,
    "render": render,
    "models": models,
    "lessons": lessons,
}
