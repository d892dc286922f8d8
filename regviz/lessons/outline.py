"""The order of a draft's steps, and their names in the editor's list. A numbered step moves with its parts."""

from collections.abc import Sequence
from dataclasses import replace

from regviz.errors import InputError
from regviz.lessons.draft import Draft, DraftStep
from regviz.lessons.lesson import StepFaultError
from regviz.lessons.schema import MOST_STEPS


def numbers(steps: Sequence[DraftStep]) -> list[str]:
    """As the card counts them: "2", and then "2.2" for the step that continues it."""
    found, number, part = [], 0, 0
    for step in steps:
        number, part = (number, part + 1) if step.continues and number else (number + 1, 1)
        found.append(f"{number}.{part}" if part > 1 else str(number))
    return found


def group_of(steps: Sequence[DraftStep], index: int) -> range:
    """The positions of all the parts of the numbered step that this one is in."""
    first = next(at for at in range(index, -1, -1) if not (at and steps[at].continues))
    return range(first, next((at for at in range(index + 1, len(steps)) if not steps[at].continues), len(steps)))


def explained(draft: Draft, fault: InputError) -> str:
    """A fault, with its step named as the list names it."""
    if not isinstance(fault, StepFaultError):
        return str(fault)
    steps, index = draft.steps, fault.index
    title = steps[index].title.strip() or steps[group_of(steps, index).start].title.strip()
    named = f" (“{title[:60]}”)" if title else ""
    return f"Step {numbers(steps)[index]}{named}: {fault.reason}"


def added(draft: Draft, after: int, step: DraftStep) -> tuple[Draft, int]:
    """A new numbered step goes after the last part of the chosen one, and gets a title to be going on with."""
    steps = draft.steps
    if len(steps) >= MOST_STEPS:
        raise InputError(f"A lesson has at most {MOST_STEPS} steps.")
    at = after + 1 if step.continues or not steps else group_of(steps, after).stop
    if not step.continues:
        title = f"Step {sum(not other.continues for other in steps) + 1}"
        step = replace(step, title=title, linked_as=title)
    cover = draft.cover + (at < draft.cover <= len(steps))
    return replace(draft, steps=(*steps[:at], step, *steps[at:]), cover=cover), at


def removed(draft: Draft, index: int) -> Draft:
    """The next part takes the place of a numbered step."""
    steps = list(draft.steps)
    gone = steps.pop(index)
    if not gone.continues and index < len(steps) and (heir := steps[index]).continues:
        heir = heir if heir.title.strip() else replace(heir, title=gone.title, linked_as=gone.linked_as)
        steps[index] = replace(heir, continues=False)
    return replace(draft, steps=tuple(steps), cover=max(min(draft.cover - (index < draft.cover - 1), len(steps)), 1))


def moved(draft: Draft, index: int, direction: int) -> tuple[Draft, int]:
    """With the step's new position, which is the old one if it can go no further."""
    steps = draft.steps
    is_part = index > 0 and steps[index].continues
    own = range(index, index + 1) if is_part else group_of(steps, index)
    if not is_part <= (beside := own.stop if direction > 0 else own.start - 1) < len(steps):
        return draft, index
    other = range(beside, beside + 1) if is_part else group_of(steps, beside)
    upper, lower = (own, other) if direction > 0 else (other, own)
    order = [*range(upper.start), *lower, *upper, *range(lower.stop, len(steps))]
    cover = order.index(min(draft.cover, len(steps)) - 1) + 1
    return replace(draft, steps=tuple(steps[at] for at in order), cover=cover), order.index(index)
