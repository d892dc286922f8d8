"""A seeded user who does anything that the window allows: python -m tests.random_user [ACTIONS] [SEED]"""

import ctypes
import faulthandler
import os
import random
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QSlider,
)

import regviz
from regviz import text
from regviz.data.sample import Sample
from regviz.data.tables import read_pasted
from regviz.homework.api import prepared
from regviz.homework.assignment import assignment_in
from regviz.homework.schema import Student
from regviz.lessons.catalog import built_in, catalog
from regviz.models.score import MSE
from regviz.queries.query import Answers
from regviz.scene import scenes
from regviz.ui.columns.section import RoleBox
from regviz.ui.commands.finder import Finder
from regviz.ui.picker.box import ModelPicker
from regviz.ui.welcome import Welcome
from regviz.ui.widgets.plot import Plot
from regviz.ui.widgets.touch import ARROWS
from regviz.ui.widgets.typed import TypingBox
from regviz.validation.levels import folds_with_unseen
from regviz.validation.scores import checked_job, model_for, validate
from tests.driver import LEFT, PLAIN, RIGHT, SHIFT, Driver
from tests.scratch import scratch_application

TYPED = ("0", "1", "2", "-1", "7", "30", "0.5", "1e-9", "1e9", "1e-300", "1e99", "1e400", "nan", "", "auto", "<b>",
         "1,2", "3, 4", "1, 2, 3", "1e99, -1e99", "1e-200, 0",
         "line > 3", "g == 'p'", "log(a)", "a*b", "p")  # fmt: skip
FORMULAS = ("a*exp(-k*x) + c", "x; sin(x)", "a*(", "a*b*x", "log(x - k)", "", "2", "a/(x - b)", "x^x; 1/x", "a*(x > k)",
            "sinusoid", "[<b>]", "a*x1 + b^x2", "k*(g == 'q')", "x/year")  # fmt: skip
KEYS = (
    "Left",
    "Right",
    "Up",
    "Down",
    "Shift+Up",
    "Space",
    "Return",
    "Tab",
    "Esc",
    "Delete",
    "PgDown",
    "PgUp",
    "Ctrl+Z",
)
SIZES = ((1024, 768), (1280, 720), (1920, 1080), (800, 500))
PASTED = ("a\tb\n1\t2\n3\t5\n", "1,2,3\n4,5,7\n8,8,8\n", "day,y\n01/02/2024,1\n02/03/2024,2\n", "words")


def awkward_points(rng):
    n, inputs = rng.choice((0, 1, 2, 3, 8, 40)), rng.choice((1, 1, 1, 1, 2, 4))
    numbers = np.random.default_rng(rng.getrandbits(32))

    def column():
        shift, scale = rng.choice(((0, 1), (0, 1), (5, 0), (1.7e9, 60), (0, 1e-12), (0, 1e99), (1e15, 1), (0, 1e-200)))
        return shift + scale * (numbers.integers(0, 3, n) if rng.random() < 0.3 else numbers.uniform(-1, 1, n))

    return Sample.of(np.column_stack([column() for _ in range(inputs)]), column())


def awkward_table(rng):
    cells = {
        "a": "1 2 3 5.5 8",
        "b": "0 -1 2 7 NA",
        "g": "p q q <b>& NA",
        "d": "2020-01-05 2021-03-04",
        "y": "1 4 2.5 9",
    }
    rows = ([rng.choice(own.split()) for own in cells.values()] for _ in range(rng.choice((2, 5, 30))))
    inputs = rng.sample(["a", "b", "g", "d", "log(a)", "a*b", "sqrt(b)", "a*(g == 'q')"], rng.choice((1, 1, 2, 3)))
    roles = {"where": "b >= 0", "group": "g", "label": "g", rng.choice(("test", "folds")): "a > 2"}
    roles[rng.choice(("weight", "error"))] = rng.choice(("a", "abs(b)", "y"))
    table = read_pasted("\n".join(map("\t".join, (cells, *rows))))
    return table, inputs, rng.choice(("y", "log(y)")), {role: e for role, e in roles.items() if rng.random() < 0.3}


class RandomUser:
    def __init__(self, app, seed, folder, patience=float("inf")):
        """With little patience, edits also land while work is in progress, but a run no longer repeats exactly."""
        self.app, self.rng, self.folder, self.trail = app, random.Random(seed), Path(folder), []
        self.checked, app.patience = 0, patience
        self._tries = 0
        self._dialogs = QTimer(app.window, interval=10)
        self._dialogs.timeout.connect(self._answer_dialog)
        self._dialogs.start()

    def act(self):
        moves = {self.command: 24, self.gesture: 24, self.button: 16, self.slider: 10, self.picker: 12, self.keys: 6,
                 self.typing: 4, self.row: 2, self.resize: 0.5, self.awkward: 1.5, self.table: 1.5,
                 self.interrupt: 2, self.glimpse: 3, self.teach: 1, self.sit: 1}  # fmt: skip
        (move,) = self.rng.choices(list(moves), list(moves.values()))
        self.trail = [*self.trail[-20:], (move.__name__, move())]
        self.app.settle()
        self._tidy()
        self.check()

    def check(self):
        """At rest, the scores on screen equal a fresh computation."""
        if not self.app.window.engine.idle:
            return
        document, scores = self.app.document, self.app.window.stage.scores
        assert (
            self.app.text("point-count").startswith(f"n = {document.data.n:,}")
            or not self.app.window.status.isVisible()
        )
        if not scores.isVisible() or document.hand is not None or self.app.window.engine.has_cancelled:
            return
        model, x, y, folds = (
            self.app.store.state.model,
            document.data.x,
            document.data.y,
            regviz.Folds(document.partition.labels),
        )
        train = np.ones(len(y), bool) if document.partition.test_set is None else document.partition.labels < 0
        folds = document.scheme if document.partition.forward else folds
        data, partition, model = document.data, document.partition, model_for(model, document.data)
        if (partition.forward and (data.date_input or data.design)) or folds_with_unseen(data, partition):
            return  # a plain array does not say which input is the date, or a category
        weights, score = np.ones(len(y)) if data.weights is None else data.weights, document.score
        count = weights[train].sum() if self.app.store.state.staging.scores == "sse" and score == MSE else 1
        fresh = {
            scores.train: lambda: count * model.resolve(x).fit(x[train], y[train], weights[train]).train_score(score),
            scores.held: lambda: validate(model, *checked_job(model, x, y, folds, data.weights), score).score,
        }
        if scores.train.text().startswith("Reduced"):
            del fresh[scores.train]
        for label, compute in fresh.items():
            try:
                error = compute()
            except regviz.InputError:
                error = np.nan
            expected = "–" if np.isnan(error) else text.rounded(error)
            expected = "?" if ("train" if label is scores.train else "held") in self.app.store.view.veils else expected
            assert f" {expected} " in f"{label.text()} ", (label.text(), expected, model, self.trail)
            assert label.isEnabled(), self.trail
        self.checked += 1

    def command(self):
        actions = {name: a for name, a in self.app.window.bars.actions.items() if a.isEnabled() and name != "quit"}
        name = self.rng.choice(list(actions))
        if name == "paste":
            QGuiApplication.clipboard().setText(self.rng.choice(PASTED))
        self._trigger(actions[name])
        return name

    def gesture(self, release=True):
        if (plot := self._any(Plot, prefer=self.app.canvas)) is None:
            return None
        pixels = [self._somewhere_in(plot, 0 if index == 0 else 60) for index in range(self.rng.choice((1, 1, 2, 4)))]
        data = self.app.document.data
        if plot is self.app.canvas and data.n and self.rng.random() < 0.4:
            row = self.rng.randrange(data.n)
            on_point = plot.frame.pixel(*(float(data.column(axis)[row]) for axis in self.app.store.view.axes))
            if plot.frame.rect.contains(on_point):
                pixels[0] = plot.viewport().mapTo(self.app.window, on_point.toPoint())
        elif plot is self.app.canvas and (grips := self.app.marks("splits")) and self.rng.random() < 0.7:
            grip = self.rng.choice(grips)
            pixels[0] = self.app.pixel((grip.x, grip.y))
        button, modifier = self.rng.choice(((LEFT, PLAIN),) * 5 + ((RIGHT, PLAIN), (LEFT, SHIFT)))
        self.app.press(pixels[0], button, modifier)
        for pixel in pixels[1:]:
            self.app.move(pixel)
            QApplication.processEvents()
        if not release:
            self.trail.append(self.rng.choice((self.command, self.keys))())
            self.app.move(self._somewhere_in(self.app.window, 0))
        self.app.release(pixels[-1], button, modifier)
        if self.rng.random() < 0.1 and self.app.canvas.isVisible():
            view = self.app.store.view
            self.app.wheel(sum(view.x_range) / 2, sum(view.y_range) / 2, self.rng.choice((-9, -1, 1, 9)))
        return plot.accessibleName(), pixels

    def interrupt(self):
        """Something else, in the middle of a drag."""
        return self.gesture(release=False)

    def glimpse(self):
        """Two things in quick succession, with the window painted while the first is still on its way."""
        self.app.watches_motion, motion, done = True, self.app.window.motion, []
        for _ in range(2):
            done.append(self.rng.choice((self.command, self.picker, self.keys))())
            self.app.settle()
            motion.tick(motion.now() + 0.25 * self.rng.random())
            self.app.window.grab()
        self.app.watches_motion = False
        return done

    def teach(self):
        self.app.window.school.classroom.open_built_in(slug := self.rng.choice(list(catalog())))
        self.app.keys(*["PgDown"] * (clicks := self.rng.randrange(12)))
        return slug, clicks

    def sit(self):
        slug = self.rng.choice(list(catalog()))
        made = prepared(built_in(slug), hints=True, own_data=True, omit=(), ask=Answers())
        self.app.window.school.study.begin(assignment_in(made.content), Student("Ada"))
        self.app.window.school.classroom.go(index := self.rng.randrange(len(made.content.steps)))
        return slug, index

    def button(self):
        if (made := self._any(QAbstractButton)) is None:
            return None
        name = made.accessibleName()
        if menu := getattr(made, "menu", lambda: None)():
            self._trigger(menu.menuAction())
        else:
            QTest.mouseClick(made, LEFT, pos=QPoint(8, made.height() // 2))
        return name

    def slider(self):
        if (slider := self._any(QSlider)) is None:
            return None
        if slider.visibleRegion().boundingRect() != slider.rect():  # partly scrolled away
            return None
        name = slider.accessibleName()
        shares = [self.rng.choice((0, 1, *[self.rng.random() ** 2] * 4)) for _ in range(2)]
        self.app.slide(slider, *shares)
        return name, shares

    def picker(self):
        if (picker := self._any(QComboBox)) is None or not picker.count():
            return None
        name, index = picker.accessibleName(), self.rng.randrange(picker.count())
        if isinstance(picker, RoleBox):
            picker.showPopup()
        elif isinstance(picker, ModelPicker) and self.rng.random() < 0.3:
            picker.showPopup()
            self.app.settle()
            picker.grid.grab()
            for key in (*self.rng.choices(list(ARROWS), k=4), Qt.Key.Key_Return):
                QTest.keyClick(picker.grid, key)
            return name, "grid"
        if picker.model().flags(picker.model().index(index, 0)) & Qt.ItemFlag.ItemIsEnabled:
            picker.setCurrentIndex(index)
        return name, index

    def keys(self):
        self.app.keys(key := self.rng.choice(KEYS))
        return key

    def typing(self):
        if (box := self._any(TypingBox)) is not None and self.rng.random() < 0.7:
            self.app.type(box, typed := self.rng.choice(FORMULAS))
            return typed
        if (box := self._any(QLineEdit)) is None:
            return None
        name, typed = box.accessibleName(), self.rng.choice(TYPED)
        self.app.type(box, typed)
        return name, typed

    def row(self):
        if (table := self._any(QAbstractItemView)) is not None:
            QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(20, self.rng.randrange(1, 120)))

    def resize(self):
        if not self.app.window.isFullScreen():
            self.app.window.resize(*(size := self.rng.choice(SIZES)))
            return size
        return None

    def awkward(self):
        data = awkward_points(self.rng)
        self.app.store.open("Open", scenes.with_data(self.app.store.scene, data))
        return data.x.tolist(), data.y.tolist()

    def table(self):
        table, inputs, output, roles = awkward_table(self.rng)
        with self.app.store.telling_refusals():
            document = regviz.analyse(table, inputs, output, **roles).scene.document
            self.app.store.open("Open", scenes.with_points(self.app.store.scene, document.points, document.origin))
        return inputs, output, roles

    def _any(self, kind, prefer=None):
        found = [w for w in self.app.window.findChildren(kind) if w.isEnabled() and not w.visibleRegion().isEmpty()]
        if kind is Plot:
            found = [plot for plot in found if plot.window() is self.app.window]
        if prefer in found and self.rng.random() < 0.6:
            return prefer
        return self.rng.choice(found) if found else None

    def _somewhere_in(self, widget, beyond):
        x, y = (self.rng.randrange(-beyond, length + beyond) for length in (widget.width(), widget.height()))
        at, window = widget.mapTo(self.app.window, QPoint(x, y)), self.app.window
        return QPoint(min(max(at.x(), 1), window.width() - 1), min(max(at.y(), 1), window.height() - 1))

    def _trigger(self, action):
        menu = action.menu()
        if not isinstance(menu, QMenu):
            action.trigger()
            return
        menu.aboutToShow.emit()
        if choices := [a for a in menu.actions() if a.isEnabled() and not a.isSeparator() and a.objectName() != "quit"]:
            self._trigger(self.rng.choice(choices))

    def _answer_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog.inherits("QProgressDialog"):
            self._tries = 0
        elif isinstance(dialog, Finder):
            dialog.box.setText(self.rng.choice(("mod", "view", "loss", "val", "less", "exam", "data", "exp", "(", "")))
            usable = [row for row, found in enumerate(dialog.found) if found.command.name != "quit"]
            dialog.list.setCurrentIndex(dialog.list.model().index(self.rng.choice(usable or [0]), 0))
            QTimer.singleShot(0, dialog, dialog.box.returnPressed.emit if self.rng.random() < 0.8 else dialog.reject)
        elif isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            existing = sorted(path for path in self.folder.glob("file*") if path.is_file())
            for old in existing[:-8]:
                old.unlink()
            path = self.folder / f"file{time.monotonic_ns()}" if saving else self.rng.choice(existing[-8:] or [None])
            path = self.folder if dialog.fileMode() == QFileDialog.FileMode.Directory else path
            dialog.setFocus()  # the name cannot be set while it is being typed
            dialog.selectFile(str(path or ""))
            QTimer.singleShot(0, dialog, dialog.accept if path else dialog.reject)
        else:
            self._tries += 1
            buttons = [b for b in dialog.findChildren(QAbstractButton) if b.isVisible() and b.isEnabled()]
            if buttons and self._tries < 6:
                chosen = self.rng.choice(buttons)
                # An earlier click may close the dialog first, and then no real click could reach it.
                QTimer.singleShot(0, chosen, lambda: QApplication.activeModalWidget() is dialog and chosen.click())
            else:
                QTimer.singleShot(0, dialog, dialog.reject)

    def _tidy(self):
        """Close what would otherwise sit between the user and the window."""
        while popup := QApplication.activePopupWidget():
            popup.close()
            if isinstance(popup, QMenu) and popup.objectName() == "pop-up":
                self._trigger(popup.menuAction())
        for dialog in self.app.window.findChildren(QDialog):
            if dialog.isVisible() and (dialog.isModal() or self.rng.random() < 0.2):
                dialog.reject()
        self.app.window.activateWindow()
        self.app.settle()


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


def allocated_megabytes():
    """Unlike the resident size, this leaves out what is free but that the allocator keeps after a large job."""
    tallies = type("Tallies", (ctypes.Structure,), {"_fields_": [("all", ctypes.c_size_t * 10)]})
    (read := ctypes.CDLL(None).mallinfo2).restype = tallies
    *_, mapped, _, _, in_heap, _, _ = read().all
    return (mapped + in_heap) >> 20


def main(actions=50_000, seed=0):
    faults = []
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="zia.*")
    sys.excepthook = lambda *fault: faults.append(sys.__excepthook__(*fault) or repr(fault[1]))
    qInstallMessageHandler(lambda _, __, said: said.startswith("This plugin does not support") or faults.append(said))
    folder = scratch_application()
    user, start, reported = RandomUser(Driver(scenes.welcome()), seed, folder, 0.015), time.monotonic(), set()
    Welcome(user.app.window)
    for done in range(1, actions + 1):
        faulthandler.dump_traceback_later(90, exit=True)  # a hang
        began = time.monotonic()
        user.act()
        if (took := time.monotonic() - began) > 3:
            document, panels = user.app.document, user.app.store.view.panels
            print(f"Action {done} took {took:.0f} s: {document.model}, {document.data.x.shape}, {panels}")
        for fault in set(faults) - reported:
            print(f"Action {done}: {fault}\n  after {str(user.trail[-3:])[:600]}\n  with {user.app.document.model}")
            reported.add(fault)
        if done % max(actions // 20, 1) == 0:
            widgets = len(QApplication.allWidgets())
            memory = f"{resident_megabytes()} MB resident, {allocated_megabytes()} MB allocated"
            print(f"{done:,} actions, {time.monotonic() - start:.0f} s, {memory}, {widgets} widgets")
    user.app.close()
    print(f"{len(faults)} faults; the scores matched a fresh computation {user.checked:,} times")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
