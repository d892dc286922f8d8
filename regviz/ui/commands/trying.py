"""The Try menu."""

from functools import partial

from regviz.scene import edits, playback
from regviz.scene.panels import LABS
from regviz.scene.settings import HandSettings
from regviz.scene.starts import has_parameters
from regviz.ui.canvas.modes import leave_mode, start_hand
from regviz.ui.canvas.tools import sketch
from regviz.ui.commands.showing import Showing
from regviz.ui.state.store import Store
from regviz.ui.widgets.menus import Command, Menu


def try_menu(store: Store, panels: Showing) -> Menu:
    def by_hand() -> None:
        if store.document.hand is not None:
            leave_mode(store)
            return
        start_hand(store)
        if store.document.hand is not None:
            if "squares" not in store.view.layers:
                store.set_view(store.view.with_layer("squares", True).with_settings(HandSettings, squares=True))
            panels.show(("basis", "landscape" if has_parameters(store.document.model) else "hand"))

    def step_fold(direction: int) -> None:
        store.become(playback.fold_stepped(store.state, direction))

    def tune() -> None:
        from regviz.ui.panels.complexity import ComplexityPanel

        if isinstance(panel := panels.reveal("complexity"), ComplexityPanel):
            panel.tune()

    def is_open(lab: str) -> bool:
        return store.view.stage == lab

    def has_curve() -> bool:
        coin = store.document.coin
        return bool(coin.heads + coin.tails if is_open("coin") else is_open("canvas") and store.document.data.n)

    def has_marks() -> bool:
        document, stage = store.document, store.view.stage
        own = {"canvas": document.pins or document.sketch.x, "coin": document.coin.pinned}.get(stage)
        return bool(own) or any(callout.stage == stage for callout in document.callouts)

    def toggle_lab(lab: str) -> None:
        store.settle()
        store.look(stage="canvas" if is_open(lab) else lab, maximised=None)

    # fmt: off
    return Menu("try", "&Try", (
        Command("predict", "Pre&dict…", lambda: panels.reveal("predict").setFocus(),
                tip="Type an x, or open new rows, and get predictions with their intervals."),
        Command("what-if", "&What if?", lambda: store.point(what_if=not store.pointer.what_if, trial=None), "I",
                tip="Preview the fit with a point added where you point.", checked=lambda: store.pointer.what_if),
        Command("guess", "&Guess the fit", lambda: sketch.start(store, "guess"), "U",
                tip="Hide the fit, sketch what you expect, then reveal it."),
        Command("by-hand", "Fit by &hand", by_hand, "H", tip="Move the curve yourself, and watch the SSE.",
                checked=lambda: store.document.hand is not None),
        None,
        Command("pin", "&Pin this curve",
                lambda: store.apply("Pin curve", edits.pin_flips if is_open("coin") else edits.pin), "P",
                tip="Keep the curve as a ghost, to compare before and after.", enabled=has_curve),
        Command("unpin", "&Clear pins, sketch and call-outs",
                lambda: store.apply("Clear pins", lambda d: edits.clear_marks(d, store.view.stage)), "Shift+P",
                enabled=has_marks),
        None,
        Command("next-fold", "&Next fold", lambda: step_fold(1), "."),
        Command("previous-fold", "P&revious fold", lambda: step_fold(-1), ","),
        Command("tune", "&Tune the model", tune, tip="Jump to the setting with the lowest held-out error."),
        None,
        *(Command(f"lab-{name}", title, partial(toggle_lab, name), tip=tip, checked=partial(is_open, name))
          for name, (title, tip) in LABS.items()),
    ), icon="wand-sparkles", tip="Ask “what if?”, guess the fit, fit by hand or pin a curve.")
    # fmt: on
