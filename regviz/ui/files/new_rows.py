"""New rows to predict, from a file or the clipboard."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from regviz.data.frame import Frame
from regviz.data.new_rows import named_in_order, rows_in
from regviz.data.tables import AmbiguousError, ReadOptions
from regviz.data.variable import Variable
from regviz.ui.files.preview import Reader
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.dialogs import ask


def new_rows(parent: QWidget, reader: Reader, variables: list[Variable]) -> Frame | None:
    """None if the user would not say how to read it. A table that lacks an input raises InputError."""
    options = ReadOptions()

    def read() -> Frame:
        frame = named_in_order(Frame.unread(reader(options)), variables)
        rows_in(frame, variables)
        return frame

    while True:
        try:
            return run_task(parent, "Reading the rows", read)
        except AmbiguousError as doubt:
            meanings = {words.replace("&", "&&"): value for value, words in doubt.choices.items()}
            if (answer := ask(parent, doubt.question, "", (*meanings, "Cancel"))) is None:
                return None
            options = replace(options, **{doubt.option: meanings[answer]})  # type: ignore[arg-type]
