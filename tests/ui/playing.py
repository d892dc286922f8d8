"""Doing a lesson's tasks as a student would, with the mouse and the keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from regviz.lessons import markup
from regviz.lessons.checks import NumberWanted
from regviz.lessons.schema import Choose, GiveNumber, PlacePoints, SketchFit, Sort
from regviz.queries.query import Answers
from tests.lessons.samples import wobbly_staircase


def begin(driver, slug, step=1):
    room = driver.window.school.classroom
    room.open_built_in(slug)
    room.go(room.lesson.step_titled(step) if isinstance(step, str) else room.lesson.starts[step - 1])
    rest(driver)
    return room


def rest(driver):
    """An answer, the card's reply and the layout that makes room for it each take a turn of the event loop."""
    for _ in range(4):
        driver.settle()


def project(driver, size):
    """Present on a screen of this size, which the test platform does not have."""
    window = driver.window
    driver.keys("F5")
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.appearance.screen_width, window.appearance.screen_height = size
    window.appearance.changed.emit()
    window.resize(*size)
    window.activateWindow()
    rest(driver)


def feedback(driver):
    rest(driver)
    return markup.plain(driver.text("lesson-feedback")).replace("\N{NBSP}", " ")


def solve(driver, step):
    question, form = step.question, driver.window.school.classroom.card.task.form
    match question:
        case PlacePoints():
            for point in question.points:
                driver.click(*point)
        case SketchFit():
            driver.drag(*zip(*wobbly_staircase(0), strict=True))
        case GiveNumber():
            QTest.keyClicks(form.box, f"{Answers()(NumberWanted(step)):.4g}")
        case Choose():
            for box in (box for box, option in zip(form.boxes, question.options, strict=True) if option.correct):
                driver.push(box)
        case Sort():
            for picker, example in zip(form.pickers, question.examples, strict=True):
                driver.choose(picker, example.group)
        case _:
            _BY_HAND.get(step.title, _set_controls)(driver, step)
    rest(driver)
    judged = driver.window.school.classroom.player.judges
    if judged and not isinstance(question, PlacePoints) and (form is not None or isinstance(question, SketchFit)):
        driver.push("lesson-check")
        rest(driver)


def _set_controls(driver, step):
    """Put each setting that the solution changes into its own control, which must be on screen."""
    owners = {"param": "model", "cv": "scheme", "coin": "coin", "gaussian": "gaussian", "descent": "optimiser"}
    for prefix, owner in owners.items():
        before, after = (getattr(scene.document, owner).values() for scene in (step.scene, step.solution))
        for name in (name for name in after if after[name] != before[name]):
            control = driver.find(f"{prefix}-{name}")
            assert control.isVisible()
            if isinstance(after[name], bool):
                driver.push(control)
            elif isinstance(control, QComboBox):
                driver.choose(control, after[name])
            else:
                driver.type(getattr(control.parent(), "box", control), str(after[name]))


def _plot(driver, panel):
    return driver.window.workspace.cards[panel].panel.plot


def _pressing(name, times=1):
    return lambda driver, _: [driver.push(name) for _ in range(times)]


def _play_one_step(driver, _):
    driver.push("descent-play")
    for _ in range(200):
        if not driver.find("descent-step").isEnabled():
            break
        QTest.qWait(25)


def _drag_the_line(driver, _):
    for handle in (0, 1):
        dots = driver.marks("hand")[-1]
        x, y = dots.x[handle], dots.y[handle]
        driver.drag((x, y), (x, 1.9 + 0.6 * x))


def _dragging_handle(start, end):
    def drag(driver, _):
        plot = _plot(driver, "basis")
        driver.drag((start, rail := plot.frame.y.at(0.05)), (end, rail), plot=plot)

    return drag


def _reshuffle(driver, _):
    (button,) = (b for b in driver.window.sidebar.findChildren(object) if getattr(b, "text", str)() == " Reshuffle")
    for _ in range(4):
        driver.push(button)


_BY_HAND = {
    "More data wins": _pressing("coin-flip-100", 9),
    "Samples on a line": lambda d, _: [d.click(x, 0.2, d.window.centre.shown.plots[0]) for x in (2, 6.5, 8)],
    "Shrink the squares": _drag_the_line,
    "Why squares?": _drag_the_line,
    "Squares punish big misses": lambda d, _: d.drag((9, 7), (9, 1.5)),
    "One bad point": lambda d, _: d.drag((9.2, 18.3), (9.2, 7)),
    "Every line is a place": lambda d, _: d.drag((4.5, 0.35), (1.9, 0.6), plot=_plot(d, "landscape")),
    "The normal equations": _play_one_step,
    "Gradient descent": _pressing("descent-end"),
    "Stochastic descent": _pressing("descent-end"),
    "Move a centre": _dragging_handle(3.5, 5),
    "Piecewise linear": _dragging_handle(7, 3),
    "By hand": lambda d, _: [d.type(d.find(f"parameter-{i}").parent().box, v) for i, v in enumerate(("210", ".06"))],
    "A bad centre": lambda d, _: d.drag((8, 8), (7, 3)),
    "Lucky and unlucky splits": _reshuffle,
    "One question": lambda d, _: d.drag((45, top := d.marks("splits")[-1].y), (27.4, top)),
    "Stop early": lambda d, _: d.click(12, 700, _plot(d, "basis")),
}
