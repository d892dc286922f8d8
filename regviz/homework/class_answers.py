"""A class's answers to one question, with no names: first as they were given, and then with the right one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from regviz import text
from regviz.figures.figure import Chart
from regviz.homework import class_charts
from regviz.homework.gradebook import Gradebook
from regviz.homework.imprints import digest
from regviz.homework.marking import Marked
from regviz.lessons import markup
from regviz.lessons.checks import NumberWanted, answer_scene
from regviz.lessons.schema import Choose, GiveNumber, PlacePoints, Reach, SketchFit, Sort, WriteText
from regviz.lessons.values import Filled, Snapshot, written
from regviz.queries.query import Answers

_MOST_MISTAKES, _MOST_WORDS = 3, 8
_FIGURES = re.compile(r"[-−]?\d[\d,]*(?:\.\d+)?(?: × 10\S+)?")
_COMMON_WORDS = """
about also and any are because been but can could does for from get gets had has have how into its just
may not one only our out should such than that the their them then there these they this very was were what when where
which while who why will with would you your"""


@dataclass(frozen=True)
class Votes:
    """For an option, or for each group that an example could be put in."""

    words: str  # markup
    counts: tuple[int, ...]
    right: int | None = None  # which of the counts


@dataclass(frozen=True, eq=False)
class ClassAnswers:
    title: str
    text: str  # these three are markup
    prompt: str
    explanation: str
    students: int
    answered: int
    right: int | None  # None for free text
    charts: tuple[Sequence[Chart], Sequence[Chart]] = ((), ())  # before the answer is shown, and after
    groups: tuple[str, ...] = ()
    votes: tuple[Votes, ...] = ()
    mistakes: tuple[tuple[int, str], ...] = ()  # how many made each, and markup
    quotes: tuple[str, ...] = ()  # plain text
    remark: str = ""

    @property
    def passages(self) -> tuple[str, ...]:
        rows = (*(votes.words for votes in self.votes), *(words for _, words in self.mistakes))
        return self.text, self.prompt, self.explanation, *rows


def class_answers(book: Gradebook, index: int, ask: Answers) -> ClassAnswers:
    lesson, step = book.lesson, book.lesson.steps[index]
    answers = [row.answers[index] for row in book.rows]
    given = [a for a in answers if (a.words or a.mark) and not a.doubt]
    given.sort(key=lambda answer: digest(answer.words, answer.reason))  # or their order would be the register's
    own = any(answer.step is not step for answer in given)
    texts = (ask(Filled(part.text, Snapshot(part.scene))) for part in lesson.leading_to(index))
    page = ClassAnswers(
        lesson.title_of(index),
        "\n\n".join(markup.up_to(words, markup.pauses(words)) for words in texts if words),
        ask(Filled(step.passages[1], Snapshot(step.scene))),
        ask(Filled(step.passages[3], Snapshot(answer_scene(step)))),
        len(answers),
        len(given),
        sum(answer.mark == 1 for answer in given) if step.is_marked else None,
        remark="Each student had their own points. The words beside are about the lesson’s." * own,
    )
    wrong = [answer for answer in given if answer.mark == 0]
    match question := step.question:
        case Choose():
            return _choices(replace(page, charts=class_charts.of_scene(step, ask)), question, given)
        case Sort():
            charts = class_charts.of_scene(step, ask) if step.scene.view.maximised else page.charts
            return _sortings(replace(page, charts=charts), question, given)
        case WriteText():
            return _writings(
                page, given, [word for row in book.rows for word in (row.student.name, row.student.number)]
            )
        case GiveNumber() if not own:
            wanted = ask(NumberWanted(step))
            typed = Counter(written(n) for a in wrong if (n := class_charts.number_in(a, wanted)) is not None)
            mistakes = [(count, f"answered {markup.escaped(number)}.") for number, count in typed.items() if count > 1]
            page = replace(page, mistakes=_commonest([*(mistakes or _sides(wrong)), _no_numbers(wrong)]))
        case GiveNumber():
            page = replace(page, mistakes=_commonest([*_sides(wrong), _no_numbers(wrong)]))
        case PlacePoints() | SketchFit() | Reach():
            page = replace(page, mistakes=_commonest(_alike([answer.reason for answer in wrong])))
    return replace(page, charts=class_charts.of_answers(step, given, ask))


def _commonest(mistakes: Sequence[tuple[int, str]]) -> tuple[tuple[int, str], ...]:
    return tuple(sorted((mistake for mistake in mistakes if mistake[0]), key=lambda m: -m[0])[:_MOST_MISTAKES])


def _sides(wrong: Sequence[Marked]) -> list[tuple[int, str]]:
    return [
        (sum(a.reason.endswith(f"too {side}.") for a in wrong), f"answered too {side}.") for side in ("high", "low")
    ]


def _no_numbers(wrong: Sequence[Marked]) -> tuple[int, str]:
    return sum(class_charts.number_in(answer, 0) is None for answer in wrong), "typed something that is not a number."


def _alike(reasons: Sequence[str]) -> list[tuple[int, str]]:
    """Reasons that differ only in their numbers are one mistake, and the commonest of them stands for it."""
    kinds: dict[str, Counter[str]] = {}
    for reason in reasons:
        kinds.setdefault(_FIGURES.sub("", reason), Counter())[reason] += 1
    return [(kind.total(), f"× {'such as: ' * (len(kind) > 1)}{kind.most_common(1)[0][0]}") for kind in kinds.values()]


def _choices(page: ClassAnswers, question: Choose, given: Sequence[Marked]) -> ClassAnswers:
    votes, mistakes = [], []
    for place, option in enumerate(question.options):
        count = sum(answer.response[place] is True for answer in given)
        votes.append(Votes(option.text, (count,), 0 if option.correct else None))
        if not option.correct:
            mistakes.append((count, f"chose “{option.text}”. {option.why}".strip()))
        elif question.several:
            mistakes.append((len(given) - count, f"left out “{option.text}”."))
    return replace(page, votes=tuple(votes), mistakes=_commonest(mistakes))


def _sortings(page: ClassAnswers, question: Sort, given: Sequence[Marked]) -> ClassAnswers:
    votes, mistakes, groups = [], list[tuple[int, str]](), question.groups
    for place, example in enumerate(question.examples):
        counts = Counter(answer.response[place] for answer in given)
        votes.append(Votes(example.text, tuple(counts[group] for group in groups), groups.index(example.group)))
        others = (group for group in groups if group != example.group)
        mistakes += ((counts[group], f"put “{example.text}” under {markup.escaped(group)}.") for group in others)
    return replace(page, groups=tuple(groups), votes=tuple(votes), mistakes=_commonest(mistakes))


def _writings(page: ClassAnswers, given: Sequence[Marked], names: Sequence[str]) -> ClassAnswers:
    """A student may sign an answer, or name a friend. A name that is also a word goes only with its capital."""
    parts = {part for name in names for part in re.findall(r"\w{2,}", name)}
    parts |= {form for part in parts for form in (part.upper(), part.title())}
    quotes = tuple(re.sub(r"\w+", lambda word: "…" if word[0] in parts else word[0], a.words) for a in given)
    passed_over = {*_COMMON_WORDS.split(), *(part.casefold() for part in parts)}
    used = Counter(
        w for quote in quotes for w in sorted(set(re.findall(r"[^\W\d_]{3,}", quote.casefold())) - passed_over)
    )
    votes = (Votes(text.shortened(word, 24), (count,)) for word, count in used.most_common(_MOST_WORDS) if count > 1)
    return replace(
        page, votes=tuple(votes), quotes=tuple(dict.fromkeys(quotes)), remark="The words that most answers use."
    )
