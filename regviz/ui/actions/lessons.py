"""The Lessons menu. The lessons themselves are read only when a topic is opened."""

from functools import partial
from typing import TYPE_CHECKING

from regviz.lessons import TOPICS
from regviz.ui.actions.command import Command, Item, Menu

if TYPE_CHECKING:
    from regviz.ui.window import Window


def _topic(topic: str, _: "Window") -> list[Item]:
    from regviz.lessons.catalog import catalog

    entries = (entry for entry in catalog().values() if entry.topic == topic)
    return [Command(f"lesson-{e.slug}", e.title, partial(_start, e.slug), tip=e.summary) for e in entries]


def _start(slug: str, w: "Window") -> None:
    w.classroom.open_built_in(slug)


def _in_lesson(w: "Window") -> bool:
    return w.lesson is not None


# fmt: off
LESSONS = Menu("lessons", "&Lessons", (
    Command("gallery", "Lessons", lambda w: w.gallery.present(), "Ctrl+L", icon="graduation-cap",
            tip="Guided lessons, with questions that check themselves.", live_title=lambda _: "&Gallery…"),
    None,
    *(Menu(f"topic-{topic}", title, partial(_topic, topic)) for topic, title in TOPICS.items()),
    None,
    Command("step-next", "&Next step", lambda w: w.classroom.onward(), "Alt+Right", enabled=_in_lesson),
    Command("step-back", "&Previous step", lambda w: w.classroom.go(w.classroom.index - 1), "Alt+Left",
            enabled=_in_lesson),
    Command("step-focus", "Go &to the card", lambda w: w.classroom.card.take_focus(), "F6", enabled=_in_lesson),
    Command("step-check", "&Check the answer", lambda w: w.classroom.card.task.check(), "Ctrl+Return",
            enabled=_in_lesson),
    Command("step-hint", "&Hint", lambda w: w.classroom.card.task.hint(), "F2", enabled=_in_lesson),
    Command("step-answer", "Show the &answer", lambda w: w.classroom.card.task.give_answer(), "F3", enabled=_in_lesson),
    Command("step-restart", "&Restart the step", lambda w: w.classroom.restart(), "Ctrl+R", enabled=_in_lesson),
    Command("leave-lesson", "&Leave the lesson", lambda w: w.classroom.leave(), "Ctrl+W", enabled=_in_lesson),
    None,
    Command("write-lesson", "&Write a lesson…", lambda w: w.editor.present(), "Ctrl+Shift+L",
            tip="Capture scenes as steps, add text and questions, and save one file for your students."),
    Command("capture-step", "Capture this &scene as a step", lambda w: w.editor.capture(), "Ctrl+Shift+K",
            tip="Add what the window shows to the lesson that you are writing."),
))
# fmt: on
