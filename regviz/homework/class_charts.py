"""Charts of a whole class's answers. Each comes twice, on the same axes: without the right answer, and with it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.figures.axis import Axis, round_step
from regviz.figures.canvas import canvas_figure
from regviz.figures.figure import Chart, Figure, Swatch
from regviz.figures.marks import Boxes, Curve, Dots, Mark, Rule
from regviz.figures.pictures import panel_picture, stage_picture
from regviz.homework.marking import Marked
from regviz.homework.sitting import opening_state
from regviz.lessons import values
from regviz.lessons.checks import NumberWanted, answer_scene
from regviz.lessons.lesson import Step
from regviz.lessons.numerals import readings
from regviz.lessons.schema import Condition, GiveNumber, PlacePoints, Reach, SketchFit
from regviz.lessons.values import written
from regviz.queries.fits import Traced
from regviz.queries.inspection import ByHand
from regviz.queries.query import Answers
from regviz.queries.slices import Transect
from regviz.scene.scenes import Scene
from regviz.scene.state import State
from regviz.scene.veils import Veils
from regviz.work import steps

Pair = tuple[Chart, Chart]
CLASS, RIGHT = "guess", "train"  # colours
_BINS = 24


def of_scene(step: Step, ask: Answers) -> tuple[Sequence[Chart], Sequence[Chart]]:
    """What the question was about, as the student saw it and as the lesson answers it."""
    before, answer = opening_state(step), answer_scene(step)
    view = replace(answer.view, veils=Veils(fixed=step.setup.stay_hidden))
    after = State(answer.document, view, staging=before.staging)

    def charts(state: State) -> list[Chart]:
        view = state.view
        panels = [view.maximised] if view.maximised in view.shown_panels else view.shown_panels
        pictures = [panel_picture(name, state, ask) for name in panels if name]
        if view.maximised not in view.shown_panels:
            pictures.insert(0, stage_picture(state, ask))
        return [chart for picture in pictures for chart in picture.charts if chart.marks or chart.backdrop][:2]

    return charts(before), charts(after)


def of_answers(step: Step, given: Sequence[Marked], ask: Answers) -> tuple[Sequence[Chart], Sequence[Chart]]:
    shared, pairs = [answer for answer in given if answer.step is step], list[Pair | None]()
    scenes = [answer.scene for answer in shared if answer.scene is not None]
    match question := step.question:
        case GiveNumber():
            pairs = [_numbers(step, question, given, ask, own=len(shared) < len(given))]
        case SketchFit() if shared or not given:
            curves = [(np.array(s.document.sketch.x), np.array(s.document.sketch.y)) for s in scenes]
            pairs = [_curves(step, curves, _curve(step.scene, ask), "The class’s sketches", "The fit")]
        case SketchFit():
            return of_scene(step, ask)
        case PlacePoints():
            pairs = [_points(step, question, scenes, ask)]
        case Reach():
            pairs = [_fits(step, question, scenes, ask), _reached(step, question, given, ask)]
    return [pair[0] for pair in pairs if pair], [pair[1] for pair in pairs if pair]


def number_in(answer: Marked, wanted: float) -> float | None:
    with suppress(InputError):
        return min(readings(answer.words, wanted), key=lambda meaning: abs(meaning - wanted))
    return None


def _alpha(count: int) -> float:
    """One stray answer still shows, and many alike grow dark."""
    return float(np.clip(1.6 / np.sqrt(max(count, 1)), 0.1, 0.7))


def _on_canvas(step: Step, class_marks: list[Mark], key: list[Mark], legend: tuple[Swatch, Swatch]) -> Pair:
    data = step.scene.document.data
    figure, points = canvas_figure(State.of(step.scene)), Dots(data.column(0), data.y, size=9 if data.n < 50 else 5)
    return (
        Chart(replace(figure, legend=legend[:1]), [points], backdrop=class_marks),
        Chart(replace(figure, legend=legend), [*key, points], backdrop=class_marks),
    )


def _curve(scene: Scene, ask: Answers) -> tuple[Floats, Floats]:
    document, line = scene.document, Transect.across(scene.view)
    if document.hand is not None:
        return ask(ByHand(document.model, document.data, document.hand, line)).curve
    return ask(Traced(scene.view.staged(document.model), document.data, line))


def _curves(step: Step, curves: Sequence[tuple[Floats, Floats]], right: tuple[Floats, Floats], *names: str) -> Pair:
    drawn: list[Mark] = [Curve(*c, CLASS, 1.2, alpha=_alpha(len(curves)), key=f"{i}") for i, c in enumerate(curves)]
    key: list[Mark] = [Curve(*right, RIGHT, 3.5, dashed=True, key="right")]  # right sketches show through its gaps
    return _on_canvas(step, drawn, key, (Swatch(names[0], CLASS, "area", alpha=0.6), Swatch(names[1], RIGHT, "dashed")))


def _fits(step: Step, question: Reach, scenes: Sequence[Scene], ask: Answers) -> Pair | None:
    """The curves that the class arrived at, where the task moves a curve through shared points."""
    view, data = step.scene.view, step.scene.document.data
    on_canvas = view.stage == "canvas" and view.maximised is None and data.d == 1 and data.n and "fit" in view.layers
    if not (on_canvas and scenes) or question.may_edit_points:
        return None

    def curve(scene: Scene) -> tuple[Floats, Floats]:
        return _curve(Scene(scene.document, replace(view, timeline=scene.view.timeline)), ask)

    curves = []
    for scene in steps(scenes):
        with suppress(InputError):
            curves += [curve(scene)] if scene.document.data.d == 1 else []
    right, start = curve(answer_scene(step)), curve(step.scene)
    moves = not np.array_equal(right[1], start[1], equal_nan=True)
    return _curves(step, curves, right, "The class’s curves", "A right one") if moves else None


def _points(step: Step, question: PlacePoints, scenes: Sequence[Scene], ask: Answers) -> Pair:
    def places(scene: Scene) -> set[tuple[float, float]]:
        data = scene.document.data
        return set(zip(data.column(0).tolist(), data.y.tolist(), strict=True)) if data.d == 1 else set()

    counts = Counter(place for scene in scenes for place in places(scene) - places(step.scene))
    (x, y), sizes = np.reshape(list(counts), (-1, 2)).T, np.array(list(counts.values()), float)
    scales = 1 + 2 * np.sqrt((sizes - 1) / max(len(scenes), 1))  # snapped points coincide
    placed = Dots(x, y, CLASS, 8, alpha=0.5, scales=scales, at_edge=True)
    wanted = Dots(*np.transpose(question.points), RIGHT, 30, hollow=True)  # type: ignore[call-arg]
    legend = Swatch("The class’s points", CLASS, "circle"), Swatch("Where they belong", RIGHT, "ring")
    key, answer = list[Mark](), answer_scene(step)
    if answer.document.data.d == 1 and "fit" in answer.view.layers:  # which the explanation speaks of
        with suppress(InputError):
            key.append(Curve(*_curve(answer, ask), RIGHT, 2.5, key="right"))
    return _on_canvas(step, [placed], [*key, wanted], legend)


def _numbers(step: Step, question: GiveNumber, given: Sequence[Marked], ask: Answers, *, own: bool) -> Pair:
    pairs = [(number_in(answer, wanted := ask(NumberWanted(answer.step))), wanted) for answer in given]
    numbers = np.array([number - own * wanted for number, wanted in pairs if number is not None])
    right = 0.0 if own else ask(NumberWanted(step))
    slack = question.tolerance
    name = "Right" if own else f"Right: {written(right)}" + f" ± {written(slack)}" * (slack > 0)
    label = "Each answer, less that student’s right one" if own else "The class’s answers"
    return _spread(numbers, (right - slack, right + slack), right, label, name)


def _reached(step: Step, question: Reach, given: Sequence[Marked], ask: Answers) -> Pair:
    """The value that the task is about: the first whose condition fails as the step opens."""

    def holds(condition: Condition) -> bool:
        low, high = _limits(condition)
        return low <= values.parse(condition.value).of(step.scene, ask) <= high

    condition = next((c for c in question.conditions if not holds(c)), question.conditions[0])
    quote, (low, high) = values.parse(condition.value), _limits(condition)
    numbers = np.array([quote.of(answer.scene or answer.step.scene, ask) for answer in steps(given)])
    name = f"{written(low)} to {written(high)}" if low < high else written(low)
    name = f"at most {written(high)}" if np.isinf(low) else f"at least {written(low)}" if np.isinf(high) else name
    return _spread(numbers, (low, high), low if low == high else None, quote.title, f"Right: {name}")


def _limits(condition: Condition) -> tuple[float, float]:
    low, high = condition.at_least, condition.at_most
    return -np.inf if low is None else low, np.inf if high is None else high


def _spread(numbers: Floats, limits: tuple[float, float], right: float | None, label: str, name: str) -> Pair:
    """A histogram. Wild answers are counted in its title, and do not squeeze the rest into one bar."""
    numbers, ends = numbers[np.abs(numbers) < 1e100], [limit for limit in limits if np.isfinite(limit)]
    first, last = np.quantile(numbers, [0.1, 0.9], method="nearest") if len(numbers) else (ends[0], ends[-1])
    first, last = min(first, *ends), max(last, *ends)
    reach = 2 * (last - first) or max(abs(last), 1.0)
    shown = numbers[(numbers >= first - reach) & (numbers <= last + reach)]
    low, high = min((*ends, *shown)), max((*ends, *shown))
    whole = bool(np.all(shown == np.round(shown)) and len(shown))
    width = max(round_step((high - low or abs(high) or 1.0) / _BINS), float(whole))
    places, bar = np.unique(np.round(shown / width), return_inverse=True)
    passes = (shown >= limits[0] - 1e-9 * abs(limits[0])) & (shown <= limits[1] + 1e-9 * abs(limits[1]))
    heights, passing = np.bincount(bar), np.bincount(bar, passes)
    start, end = (places - 0.45) * width, (places + 0.45) * width
    if (low, high) == (ends[0], ends[-1]):  # the middle of the axis must not give the answer away
        low, high = (low - (high - low) / 2, high) if round(low / width) % 2 else (low, high + (high - low) / 2)
    across = Axis.covering(low - width, high + width, label=label, whole=whole, grid=False)
    up = Axis(0, 1.1 * int(heights.max(initial=1)) + 0.05, "Students", whole=True)
    beyond = len(numbers) - len(shown)
    figure = Figure(across, up, title=f"{beyond} more beyond the axis" * bool(beyond), legend_rows=1)
    bars = Boxes(start, 0, end, heights, CLASS)
    zone = Boxes(max(limits[0], across.low), 0, min(limits[1], across.high), up.high, RIGHT, alpha=0.15, key="zone")
    rule = [] if right is None else [Rule(x=right, colour=RIGHT, width=2, dashed=True)]
    key = [zone, *rule, bars, Boxes(start[passing > 0], 0, end[passing > 0], passing[passing > 0], RIGHT)]
    return Chart(figure, [bars]), Chart(replace(figure, legend=(Swatch(name, RIGHT, "area", alpha=1),)), key)
