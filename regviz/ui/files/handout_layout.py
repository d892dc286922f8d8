"""A worksheet's steps as strips, and the strips dealt out to pages."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from regviz.figures.figure import Multiples, Picture
from regviz.lessons import markup
from regviz.lessons.schema import Choose, GiveNumber, PlacePoints, Reach, SketchFit, Sort
from regviz.lessons.worksheets import PaperPart, PaperQuestion, PaperStep, Worksheet
from regviz.ui.files.strips import BODY, MM, SMALL, Compositor, Strip, abreast, gap, height_of, indented
from regviz.work import checkpoint

# In millimetres.
_LINE, _GUTTER, _BETWEEN_STEPS = 8.0, 6.0, 6.0  # the first is of handwriting
_BESIDE, _BELOW, _TIER, _TO_DRAW_ON = 50.0, 48.0, 31.0, 78.0  # the least heights of charts
_TALLEST = (115.0, 72.0, 62.0)  # with one, two and three of them across the page
_GROWTHS, _ALONE = (2.2, 1.8, 1.4, 1.25, 1.12), 1.5  # from the last of these up, a plot has no words beside it
_TEXT_SHARE, _LONGEST_BESIDE = 0.45, 115.0  # of the width, beside a plot; and the most text that goes there
_MOST_NOTES = 6  # lines
_LINES_FOR = {Choose: 1, Reach: 2, GiveNumber: 1}  # for reasons, findings or working
_ON_PAPER = {
    SketchFit: "On paper, draw it on the axes.",
    PlacePoints: "On paper, mark the axes, and sketch what happens to the fit.",
    Reach: "Try it in regviz. What did you change, and what happened?",
}


@dataclass
class Leaf:
    """One page."""

    title: str
    strips: list[Strip] = field(default_factory=list)
    numbers: set[int] = field(default_factory=set)  # of its steps
    parts: list[tuple[PaperStep, int] | None] = field(default_factory=list)  # None for a piece of one
    to_answer: set[int] = field(default_factory=set)  # those of them that a later page builds on

    @property
    def warning(self) -> str:
        return f"Answer {_questions(self.to_answer)} before you turn the page." if self.to_answer else ""


class SheetLayout:
    def __init__(self, sheet: Worksheet, is_key: bool, letter: str, width: float, height: float) -> None:
        self._sheet, self._is_key, self._width, self._height = sheet, is_key, width, height
        self._set = Compositor(letter, sheet.files)

    def leaves(self, course: str, named: bool) -> list[Leaf]:
        """A part of a step is split only if it is longer than a page."""
        sheet, heading = self._sheet, self._heading(course, named)
        leaves = [Leaf(sheet.title, list(heading))]
        recap = [PaperStep(0, "Summary", [PaperPart(sheet.recap)])] * bool(sheet.recap)
        for step in (*sheet.steps, *recap):
            checkpoint()
            for leaf in leaves:
                leaf.to_answer |= step.follows & leaf.numbers
            if step.follows & leaves[-1].numbers:
                leaves.append(Leaf(sheet.title))
            for index in range(len(step.parts)):
                strips = self._block(step, index, 1)
                whole = height_of(strips) <= (self._height if leaves[-1].numbers else self._room(leaves[-1]))
                is_last = recap and step.parts[index] is sheet.steps[-1].parts[-1] and whole and leaves[-1].numbers
                after = height_of(self._block(recap[0], 0, 1)) if is_last else 0  # no page has the recap alone
                for run in [strips] if whole else _runs(strips):
                    if height_of(run) + after > self._room(leaves[-1]) and leaves[-1].strips:
                        leaves.append(Leaf(sheet.title))
                    leaf = leaves[-1]
                    leaf.strips += run[1:] if not leaf.strips and run[0] is strips[0] else run
                    leaf.numbers.add(step.number)
                    leaf.parts.append((step, index) if whole else None)
        for leaf in leaves:
            checkpoint()
            self._fill(leaf, heading if leaf is leaves[0] else [])
        return leaves

    def _fill(self, leaf: Leaf, heading: list[Strip]) -> None:
        """Plots grow into what is left of a page, and then it gets a few lines for notes."""
        parts = [part for part in leaf.parts if part is not None]
        for growth in _GROWTHS if len(parts) == len(leaf.parts) else ():
            strips = [*heading, *(strip for part in parts for strip in self._block(*part, growth))][not heading :]
            if height_of(strips) <= self._height:
                leaf.strips = strips
                break
        leaf.strips += [] if self._is_key or None in leaf.parts[-1:] else self._notes(self._room(leaf))

    def _room(self, leaf: Leaf) -> float:
        return self._height - height_of(leaf.strips)

    def _heading(self, course: str, named: bool) -> list[Strip]:
        kind, width = "Answer key" if self._is_key else "Worksheet", self._width
        strips = self._set.plain(" · ".join(filter(None, (course, kind))), width, BODY - 1)
        strips += self._set.plain(self._sheet.title, width, 18, bold=True)
        if named and not self._is_key:
            name, date = self._blank("Name", 0.66 * width), self._blank("Date", 0.3 * width)
            return [*strips, abreast((0, [name]), (0.7 * width, [date]))]
        return [*strips, self._set.rule(width, 1, heavy=True)]

    def _notes(self, room: float) -> list[Strip]:
        """A few lines in what is left of a page."""
        count = min(int((room / MM - _BETWEEN_STEPS) / _LINE), _MOST_NOTES)
        lines = [self._blank("Notes", self._width), *[self._set.rule(self._width, _LINE)] * (count - 1)]
        return [gap(_BETWEEN_STEPS - 1), *lines] if count >= 3 else []

    def _blank(self, words: str, width: float) -> Strip:
        """A line to write on, with a word at its start."""
        taken = self._set.width_of(words, BODY - 1) + 1.5 * MM if words else 0
        label = [gap(_LINE - 3.6), *(replace(s, height=0) for s in self._set.plain(words, width, BODY - 1))]
        return abreast((0, label), (taken, [self._set.rule(width - taken, _LINE)]))

    def _block(self, step: PaperStep, index: int, growth: float) -> list[Strip]:
        """One part of a step. It starts with the gap above it."""
        strips = self._part(step.parts[index], growth)
        if index:
            return [gap(3), *strips]
        title = self._set.plain(
            f"{step.number}.  {step.title}" if step.number else step.title, self._width, 12, bold=True
        )
        return [gap(_BETWEEN_STEPS), *(replace(line, clings=True) for line in title), gap(1.2), *strips]

    def _part(self, part: PaperPart, growth: float) -> list[Strip]:
        """The words go beside one small plot, and otherwise above the plots."""
        question, pictures, width = part.question, part.pictures, self._width
        drawn_on = question is not None and question.kind in (SketchFit, PlacePoints) and not self._is_key
        if len(pictures) == 1 and _breadth(pictures[0]) == 1 and growth < _ALONE and not (drawn_on or part.spared):
            room = _TEXT_SHARE * width
            words, left = _joined(self._set.prose(part.text, room), self._question(question, room)), room + _GUTTER * MM
            if height_of(words) <= _LONGEST_BESIDE * MM:
                return [abreast((0, words), (left, self._set.figure(pictures[0], width - left, growth * _BESIDE * MM)))]
        words, asked = self._set.prose(part.text, width), self._question(question, width)
        plots = _joined(*([self._plots(row, drawn_on, growth)] for row in _rows(pictures)))
        if part.spared:
            why = f"A picture that shows the answer to {_questions(part.spared)} is left out. It is in regviz."
            plots += self._set.prose(f"*{why}*", width, SMALL + 0.5)
        return _joined(words, asked, plots) if drawn_on else _joined(words, plots, asked)

    def _plots(self, row: Sequence[Picture], drawn_on: bool, growth: float) -> Strip:
        total, left, columns = sum(map(_breadth, row)), 0.0, []
        room = self._width - (len(row) - 1) * _GUTTER * MM
        tallest = _TALLEST[min(total, len(_TALLEST)) - 1]
        height = min(growth * (_TO_DRAW_ON if drawn_on and total == 1 else _BELOW), tallest)
        height = max(height, min(max(map(_tiers, row)) * _TIER * growth**0.5, _TALLEST[0]))
        widths = [(picture, room * _breadth(picture) / total) for picture in row]
        head_room = max(height_of(self._set.head(picture, width)) for picture, width in widths)
        for picture, width in widths:
            columns.append((left, self._set.figure(picture, width, height * MM, head_room)))
            left += width + _GUTTER * MM
        return abreast(*columns)

    def _question(self, question: PaperQuestion | None, width: float) -> list[Strip]:
        if question is None:
            return []
        kind, put = question.kind, self._set
        strips = put.prose(question.prompt, width, bold=True)
        if not self._is_key:
            groups = f"Write one of: {', '.join(question.groups)}." * bool(question.groups)
            how = _ON_PAPER.get(kind) or groups or "Tick all that hold." * question.several
            strips += put.plain(how, width, SMALL + 0.5)
        strips += put.prose(f"Hint: {question.hint}", width, SMALL + 0.5) if question.hint else []
        strips = [replace(strip, clings=True) for strip in strips]
        strips += self._examples(question, width) if kind is Sort else self._options(question, width)
        if self._is_key:
            return _joined(strips, put.barred(put.prose(question.answer, width - 3 * MM)), between=2)
        count = question.lines or _LINES_FOR.get(kind, 0)
        strips += [self._blank("Why?" * (kind is Choose) + "Working" * (kind is GiveNumber), width)] * bool(count)
        strips += [put.rule(width, _LINE)] * (count - 1)
        return strips + [self._blank("Answer", min(width, 60 * MM))] * (kind is GiveNumber)

    def _options(self, question: PaperQuestion, width: float) -> list[Strip]:
        """Short ones share a line, where the line is long."""
        put, rows = self._set, question.rows
        longest = max((put.width_of(markup.plain(words), bold=True) for words, _ in rows), default=0) + 14 * MM
        across = width == self._width and rows and longest * len(rows) <= width
        options = []
        for words, verdict in rows:
            lines = put.prose(words, (longest if across else width) - 6 * MM, bold=bool(verdict))
            options.append(
                [gap(1.4), *indented(lines, 6 * MM, [put.box(round_=not question.several, ticked=bool(verdict))])]
            )
        if across:
            return [abreast(*((index * longest, option) for index, option in enumerate(options)))]
        return [strip for option in options for strip in option]

    def _examples(self, question: PaperQuestion, width: float) -> list[Strip]:
        put, strips = self._set, list[Strip]()
        room = min(max(max(put.width_of(group, bold=True) for group in question.groups), 28 * MM), 0.48 * width)
        longest = max(put.width_of(markup.plain(words)) for words, _ in question.rows) + 4 * MM
        left = min(longest + 3 * MM, width - room)
        for words, group in question.rows:
            answer = put.plain(group, room, bold=True) if group else [put.rule(room, 4.2)]
            strips += [gap(1.2 if group else 3), *put.prose(words, left - 3 * MM)]
            strips[-1] = abreast((0, strips[-1:]), (left, answer))
        return strips


def _questions(numbers: Collection[int]) -> str:
    *others, last = map(str, sorted(numbers))
    return f"questions {', '.join(others)} and {last}" if others else f"question {last}"


def _tiers(picture: Picture) -> int:
    """How many small charts stand above each other."""
    grids = (mark for chart in picture.charts for mark in chart.marks if isinstance(mark, Multiples))
    return max((math.ceil(len(grid.cells) / (grid.columns or 4)) for grid in grids), default=1)


def _breadth(picture: Picture) -> int:
    """How many plots' room it needs across the page."""
    grids = (mark for chart in picture.charts for mark in chart.marks if isinstance(mark, Multiples))
    return min(max(len(picture.charts), 1, *(min(len(grid.cells), 2) for grid in grids)), 3)


def _rows(pictures: Sequence[Picture]) -> Iterator[list[Picture]]:
    row = list[Picture]()
    for picture in pictures:
        if row and sum(map(_breadth, (*row, picture))) > 3:
            yield row
            row = []
        row.append(picture)
    yield from [row] * bool(row)


def _joined(*groups: Sequence[Strip], between: float = 3) -> list[Strip]:
    return [strip for group in groups if group for strip in (gap(between), *group)][1:]


def _runs(strips: Sequence[Strip]) -> Iterator[list[Strip]]:
    """Those that must share a page."""
    run = list[Strip]()
    for strip in strips:
        run.append(strip)
        if not strip.clings or len(run) > 12:
            yield run
            run = []
    yield from [run] * bool(run)
