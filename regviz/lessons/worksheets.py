"""A lesson as it goes on paper: the worksheet, which gives no answer away, or its key. Passages are markup."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from regviz.figures.figure import Chart, Picture
from regviz.figures.pictures import panel_picture, stage_picture
from regviz.figures.veiled import UNKNOWN
from regviz.lessons import markup, values
from regviz.lessons.checks import NumberWanted, answer_scene
from regviz.lessons.lesson import Lesson, Step, naming_step
from regviz.lessons.player import Key, LessonPlayer
from regviz.lessons.playlists import Playlist
from regviz.lessons.schema import Choose, GiveNumber, Question, Reach, Sort
from regviz.lessons.spoilers import Censor, changed_settings, same_points
from regviz.lessons.values import Filled, Snapshot
from regviz.params import Choice, Declared, Flag, declare
from regviz.queries.query import Answers
from regviz.scene import playback
from regviz.scene.modes import revealed
from regviz.scene.panels import LABS, PANELS
from regviz.scene.scenes import Scene
from regviz.scene.state import State
from regviz.scene.timeline import FOLDS
from regviz.work import steps

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # mm
MOST_TABLE_ROWS = 16


@dataclass(frozen=True)
class Printing(Declared):
    answers: bool = declare(False, Flag("Answer key", "Each answer, with its picture and its explanation."))
    hints: bool = declare(False, Flag("Print the hints", "Each question’s hint goes under it."))
    paper: str = declare("a4", Choice("Paper", "The size of the pages.", {"a4": "A4", "letter": "US Letter"}))


@dataclass(frozen=True)
class PaperQuestion:
    """Only the key has the answer, the explanation and each row's verdict."""

    kind: type[Question]
    prompt: str
    hint: str = ""
    rows: Sequence[tuple[str, str]] = ()  # options or examples, each with "✓" or its group
    groups: Sequence[str] = ()
    several: bool = False
    lines: int = 0  # to write on, if the author says how many
    answer: str = ""


@dataclass(frozen=True)
class PaperPart:
    text: str
    pictures: Sequence[Picture] = ()
    question: PaperQuestion | None = None
    spared: frozenset[int] = frozenset()  # questions whose answers a picture would have shown


@dataclass(frozen=True)
class PaperStep:
    number: int
    title: str
    parts: Sequence[PaperPart]
    follows: frozenset[int] = frozenset()  # questions whose answers it builds on, and whose page it must not share


@dataclass(frozen=True)
class Worksheet:
    title: str
    steps: Sequence[PaperStep]
    recap: str
    files: Mapping[str, bytes]  # the lesson's own pictures


def worksheets_of(playlist: Playlist, printing: Printing, answers: Answers) -> list[Worksheet]:
    return [worksheet_of(playlist.lesson(index), printing, answers) for index in steps(range(len(playlist.items)))]


def worksheet_of(lesson: Lesson, printing: Printing, answers: Answers) -> Worksheet:
    censor, found = None if printing.answers else Censor(answers), []
    for start in steps(lesson.starts):
        number, parts = lesson.number_of(start), list[PaperPart]()
        for index in range(start, start + len(lesson.parts_of(start))):
            with naming_step(index, lesson.steps[index].title):
                part = _part(lesson, index, printing, censor, answers)
            if parts and parts[-1].question is None and _replaces(lesson.steps[index], lesson.steps[index - 1]):
                part = replace(part, text="\n\n".join(filter(None, (parts.pop().text, part.text))))
            parts.append(part)
        if censor:
            censor.note_words(number, lesson.parts_of(start))
        follows = frozenset(censor.met if censor else ()) - {number}
        found.append(PaperStep(number, lesson.title_of(start), parts, follows))
        if censor:
            censor.met.clear()
    recap = answers(Filled(lesson.recap, Snapshot(lesson.steps[-1].scene))) if printing.answers else ""
    return Worksheet(lesson.title, found, recap, lesson.pictures)


def _replaces(step: Step, before: Step) -> bool:
    """Whether a part's picture will do for the one before as well: the same plots, of the same points and model."""
    (old, was), (new, now) = ((each.scene.document, each.scene.view) for each in (before, step))
    same_plots = (was.stage, was.maximised) == (now.stage, now.maximised) and {*was.panels} <= {*now.panels}
    same_fit = old.model == new.model and was.training_stage == now.training_stage
    return same_plots and same_fit and same_points(before.scene, step.scene)


def _part(lesson: Lesson, index: int, printing: Printing, censor: Censor | None, answers: Answers) -> PaperPart:
    step = lesson.steps[index]
    opened, ended = _states(lesson, index)

    def filled(passage: str, scene: Scene = step.scene) -> str:
        return answers(Filled(censor.passage(passage, scene) if censor else passage, Snapshot(scene)))

    text, asked = filled(step.text), step.question
    pictures = list(_pictures(opened if asked and censor else ended, answers))
    pictures, spared = censor.pictures(pictures, step) if censor else (pictures, set())
    if asked is None:
        return PaperPart(text, pictures, spared=frozenset(spared))
    question = PaperQuestion(
        type(asked),
        filled(asked.prompt),
        filled(asked.hint) if printing.hints else "",
        [(words, verdict * printing.answers) for words, verdict in _rows(asked)],
        asked.groups if isinstance(asked, Sort) else (),
        getattr(asked, "several", False),
        getattr(asked, "lines", 0),
    )
    if censor:
        censor.note_answer(lesson.number_of(index), step, list(_pictures(ended, answers)))
    else:
        passages = _answer(step, answers), filled(asked.explanation, answer_scene(step))
        question = replace(question, answer="\n\n".join(filter(None, passages)))
    return PaperPart(text, pictures, question, frozenset(spared))


def _states(lesson: Lesson, index: int) -> tuple[State, State]:
    """A step as it opens, and once it has been answered or all of it has been shown."""
    turn, step = LessonPlayer(lesson).opened(index), lesson.steps[index]
    opened = turn.state
    if step.question is None:
        unveiled = replace(opened, view=replace(opened.view, veils=opened.view.veils.all_lifted()))
        if step.setup.plays_folds and opened.view.fold is not None and "fold-errors" in opened.view.panels:
            unveiled = playback.placed(unveiled, FOLDS, playback.last_fold(opened))
        hidden = step.setup.reveals_fit and (unveiled.mode or not unveiled.shows_fit)
        return opened, revealed(unveiled) if hidden else unveiled
    for key in (*[Key.NEXT] * markup.pauses(step.text), Key.ANSWER):
        turn = turn.player.pressed(key, turn.state)
    return opened, turn.state


def _pictures(state: State, answers: Answers) -> Iterator[Picture]:
    """What the window shows: the canvas or a lab, and the panels beside it."""
    view = state.view
    pictures = [] if view.maximised in view.shown_panels else [stage_picture(state, answers)]
    if view.stage in LABS:  # its note is about its controls, and may tell what is hidden
        pictures = [replace(each, caption="") for each in pictures]
    for name in (name for name in view.shown_panels if PANELS[name].pictured):
        picture = panel_picture(name, state, answers)
        if pictures or not PANELS[name].of_model:  # the model is named already, or is beside the point
            names = (state.document.model_title, *(each.title for each in pictures))
            picture = replace(
                picture, phrases=[phrase for phrase in picture.phrases or () if phrase.words not in names]
            )
        if (table := picture.table) and table.rows > MOST_TABLE_ROWS:
            remark = f"The first {MOST_TABLE_ROWS} of {table.rows:,} rows. {picture.caption}".strip()
            picture = replace(picture, table=replace(table, rows=MOST_TABLE_ROWS), caption=remark)
        pictures.append(picture)
    return (picture for picture in pictures if picture.table or not all(map(_is_only_words, picture.charts)))


def _is_only_words(chart: Chart) -> bool:
    """Such as "The fit is hidden". Axes that wait for an answer are worth printing."""
    return not (chart.marks or chart.backdrop) and chart.figure.message not in ("", UNKNOWN)


def _rows(question: Question) -> list[tuple[str, str]]:
    if isinstance(question, Choose):
        return [(option.text, "✓" * option.correct) for option in question.options]
    return [(example.text, example.group) for example in question.examples] if isinstance(question, Sort) else []


def _answer(step: Step, answers: Answers) -> str:
    """What its picture and its rows do not already say."""
    if isinstance(question := step.question, GiveNumber):
        wanted = answers(NumberWanted(step))
        exact = not question.tolerance or (float(wanted).is_integer() and question.tolerance < 1)
        return f"**{values.written(wanted)}**" + f", give or take {values.written(question.tolerance)}" * (not exact)
    if not isinstance(question, Reach):
        return ""
    answered, changes = answer_scene(step), []
    for owner, name, value in changed_settings(step.scene, answered):
        if isinstance(value, str | int | float):
            param = getattr(answered.document, owner).param(name)
            changes.append(markup.escaped(f"{param.label}: {_setting(value, getattr(param, 'options', {}))}"))
    return f"One way: **{'; '.join(changes)}**" if changes else ""


def _setting(value: str | float, options: Mapping[str, str]) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return options.get(value, value) if isinstance(value, str) else values.written(value)
