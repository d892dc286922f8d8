"""The file commands in any order, against a simple model of what must still exist.

The model is a set of y values, one for each point that the user has typed. A value leaves it only when the user
undoes the typing, or answers a question that gives up the work or the file that holds it.
"""

import random

import pytest
from PySide6.QtWidgets import QFileDialog

from regviz.scene import files, scenes
from tests.ui.filing import copies, crash, opened, press, replying, typing_path

FIRST = 1000  # no generated or example point is so high


def typed_in(document):
    return {y for y in document.data.y.tolist() if y >= FIRST}


def held_by(path):
    return typed_in(files.load_scene(path).document) if path.exists() else set()


class Filer:
    def __init__(self, launch, home, seed):
        self.launch, self.home, self.rng = launch, home, random.Random(seed)
        self.apps = [launch(scenes.welcome()) for _ in range(2)]
        self.made, self.count, self.questions, self.trail = set(), 0, set(), []

    def act(self):
        moves = {self.edit: 8, self.save: 3, self.open: 3, self.other_data: 3, self.travel: 4, self.recover: 2,
                 self.kill: 1, self.quit: 1, self.lesson: 1}  # fmt: skip
        (move,) = self.rng.choices(list(moves), list(moves.values()))
        self.app = self.rng.choice(self.apps)
        self.trail.append((self.apps.index(self.app), move.__name__))
        with replying(self.app, self.reply):
            move()
        self.apps = [app if app.window.isVisible() else self.launch(scenes.welcome()) for app in self.apps]
        for app in self.apps:
            app.window.session.autosave.flush()
        existing = set().union(*map(held_by, [*self.saved(), *copies(self.home)]))
        assert self.made <= existing, self.trail[-12:]

    def saved(self):
        return sorted(self.home.glob("*.regviz"))

    def work(self):
        return typed_in(self.app.window.session.work.document)

    def reply(self, dialog):
        if isinstance(dialog, QFileDialog):
            self.count += 1
            typing_path(self.home / f"file{self.count}")(dialog)
            return
        answer = self.rng.choice([button.text() for button in dialog.buttons()])
        self.trail.append(answer)
        self.questions.add(answer)
        session = self.app.window.session
        if answer == "Don’t save":
            self.made -= self.work() - (held_by(session.path) if session.path else set())
        elif answer == "Replace":
            self.made -= held_by(session.path) - self.work()
        elif answer == "Discard":
            self.discarding = True
        press(dialog, answer)

    def edit(self):
        if not self.app.window.store.state.staging.in_lesson:
            if self.app.document.locked:
                self.app.run("unlock")
            self.count += 1
            self.app.type(self.app.panel("points").entry, f"5; {FIRST + self.count}")
            self.made.add(FIRST + self.count)

    def save(self):
        self.app.run(self.rng.choice(("save", "save", "save-as")))

    def open(self):
        if saved := self.saved():
            opened(self.app, self.rng.choice(saved[-2:]))

    def other_data(self):
        self.app.run(self.rng.choice(("new", "example-cars", "generate-line")))

    def travel(self):
        """Undoing the typing of a point gives it up. No other step of the history gives up anything."""
        before, typing = self.work(), self.app.store.history.undo_label == "Add point"
        self.app.run(command := self.rng.choice(("undo", "undo", "redo")))
        if command == "undo" and typing:
            self.made -= before - self.work()

    def recover(self):
        before, self.discarding = {path: held_by(path) for path in copies(self.home)}, False
        self.app.run("recover")
        if self.discarding:
            self.made -= set().union(*(held for path, held in before.items() if not path.exists())) - self.work()

    def kill(self):
        crash(self.app)

    def quit(self):
        self.app.run("quit")

    def lesson(self):
        room = self.app.window.school.classroom
        room.leave() if self.app.window.store.state.staging.in_lesson else room.open_built_in("intercept")


@pytest.mark.parametrize("seed", range(3))
def test_nothing_that_was_made_is_lost(launch, home, seed):
    filer = Filer(launch, home, seed)
    for _ in range(120):
        filer.act()
    assert len(filer.made) > 3 and "Don’t save" in filer.questions
