"""The Data menu."""

from functools import partial

from PySide6.QtWidgets import QWidget

from regviz.data.examples import EXAMPLES
from regviz.data.generators import SHAPES
from regviz.scene import edits, scenes
from regviz.ui.canvas.tools import sketch
from regviz.ui.commands.command import Command, Menu
from regviz.ui.files.session import Session
from regviz.ui.state.store import Store


def data_menu(window: QWidget, store: Store, session: Session) -> Menu:
    def generate(shape: str) -> None:
        store.offer("Generate points", scenes.with_shape(store.scene, shape))

    def choose_columns() -> None:
        from regviz.ui.files.importing import switch_columns

        switch_columns(window, store)

    # fmt: off
    examples = Menu("examples", "&Examples", [
        Command(f"example-{name}", example.title, partial(session.open_example, example),
                tip=f"Source: {example.source}")
        for name, example in EXAMPLES.items()], icon="library", tip="Published data sets to try.")
    return Menu("data", "&Data", (
        examples,
        Menu("generate", "&Generate", [
            *(Command(f"generate-{name}", shape.title, partial(generate, name)) for name, shape in SHAPES.items()),
            None,
            Command("sketch-truth", "From a sketch…", lambda: sketch.start(store, "truth"))]),
        Command("redraw", "&Redraw the sample", lambda: store.apply("Redraw", edits.redraw), "D",
                enabled=lambda: store.document.generator),
        Command("reshuffle", "Re&shuffle the folds", lambda: store.apply("Reshuffle", edits.reshuffle), "Shift+D",
                enabled=lambda: store.document.scheme.shuffles),
        None,
        Command("columns", "Choose &columns…", choose_columns,
                enabled=lambda: store.document.points.frame.source),
    ))
    # fmt: on
