"""The correlations: a click puts a pair on the canvas, and a rubber band selects."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent

from regviz.data.naming import title
from regviz.expressions.tree import Expression
from regviz.figures.figure import Chart, Multiples
from regviz.figures.marks import Boxes
from regviz.figures.panels.correlations import PairGrid, shown_association
from regviz.queries.pairs import Paired, PairedColumn
from regviz.queries.results import Results
from regviz.scene.pairs import roles_showing, view_showing
from regviz.scene.state import State
from regviz.ui.columns.chooser import RoleChooser
from regviz.ui.paint.figure import cell_rects, frame_of
from regviz.ui.panels.linked import SteadyCaption, band
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import button
from regviz.ui.widgets.touch import ARROWS, Drag, Touch

_HELP = "Click a pair to put it on the canvas, or drag a box to select. The arrow keys and Enter choose a pair too."


class CorrelationsPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        for setting in ("view", "columns"):
            self.tools.addWidget(self.offers.control(setting))
        self.caption = SteadyCaption("correlations-caption")
        self._rejoin = button("Read the other columns", "The scene has only those in use. Read its table.", self._read)
        self._rejoin.setObjectName("read-columns")
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.caption)
        self.body.addWidget(self._rejoin, 0, Qt.AlignmentFlag.AlignLeft)
        self._grid: PairGrid | None = None
        self._cell: int | None = None
        self.plot.setAccessibleDescription(_HELP)
        self.plot.on_press, self.plot.on_key = self._press, self._key
        self.plot.hovered.connect(self._hover)
        self.plot.framed.connect(lambda: self._point_at(None))
        for layer in ("backdrop", "marks", "band", "cell"):
            self.plot.draw(layer, ())

    def present(self, state: State, results: Results) -> None:
        pairs, before, document = results.value(Paired), self._grid, state.document
        self._grid = None if pairs is None else PairGrid.of(state, len(pairs.columns))
        super().present(state, results)
        self.caption.say(self.picture.caption)
        absent = document.points.frame.source is None and document.origin.link is not None
        self._rejoin.setVisible(absent and not document.keeps_columns)
        self._point_at(self._cell if self._grid == before else None)

    def on_screen(self, chart: Chart) -> Chart:
        """The cells are kept as a picture, under the selection."""
        if not chart.marks:
            return chart
        drawn_from = self.results.query(Paired), self._grid, self.store.view.veils
        return replace(chart, backdrop=chart.marks[:1], marks=chart.marks[1:], backdrop_from=drawn_from)

    @property
    def _cells(self) -> Multiples | None:
        return next((mark for mark in self.plot.chart.backdrop if isinstance(mark, Multiples)), None)

    def rects(self) -> list[QRectF]:
        return cell_rects(self._cells, self.plot.frame.rect) if self._cells else []

    def _under(self, touch: Touch) -> int | None:
        return next((index for index, rect in enumerate(self.rects()) if rect.contains(touch.pixel)), None)

    def _pair(self, cell: int) -> tuple[PairedColumn, PairedColumn, str] | None:
        """The column across, the one up, and how they go together. A name stands for its column and y."""
        pairs = self.results.value(Paired)
        assert pairs is not None and self._grid is not None
        up, across = sorted(self._grid.cells[cell])
        if not across:
            return None
        up = 0 if up == across else up
        return pairs.columns[across], pairs.columns[up], shown_association(pairs.associations[up, across])

    def _hover(self, touch: Touch | None) -> None:
        if (cell := None if touch is None or self.plot.dragging else self._under(touch)) != self._cell:
            self._point_at(cell)

    def _point_at(self, cell: int | None) -> None:
        """In a matrix, outline the plot and its number together."""
        rects, frame, grid = self.rects(), self.plot.frame, self._grid
        self._cell = cell = cell if cell is not None and cell < len(rects) else None
        lit, words = [], ""
        if cell is not None and grid is not None:
            lit = [rect for rect, of in zip(rects, grid.cells, strict=True) if set(of) == set(grid.cells[cell])]
            if pair := self._pair(cell):
                across, up, found = pair
                action = self._action(across.expression, up.expression)
                words = f"{up.variable.name} and {across.variable.name}: {found}. {action}"
        corners = ((*frame.place(r.topLeft()), *frame.place(r.bottomRight())) for r in (_inner(rect) for rect in lit))
        self.plot.draw("cell", [Boxes(*box, alpha=0.05, outlined=True) for box in corners])
        self.plot.viewport().setCursor(Qt.CursorShape.PointingHandCursor if words else Qt.CursorShape.ArrowCursor)
        self.caption.remark(words)

    def _action(self, *pair: Expression) -> str:
        points = self.store.document.points
        before, after = points.roles.inputs, roles_showing(points, pair).inputs
        if not (new := " and ".join(title(points.frame.names, term) for term in after if term not in before)):
            return "Click to put them on the canvas."
        return (
            f"Click to add {new} to the inputs." if before[0] in after else f"Click to fit {new}; Shift-click to add."
        )

    def _press(self, touch: Touch) -> Drag | None:
        cell, pairs = self._under(touch), self.results.value(Paired)
        if cell is None or pairs is None or touch.button != Qt.MouseButton.LeftButton or not (pair := self._pair(cell)):
            return None
        assert self._cells is not None and self._grid is not None
        (across, up, _), (row, column) = pair, self._grid.cells[cell]
        frame = frame_of(
            self._cells.cells[cell].figure, self.rects()[cell].adjusted(-3, -5, 5, 3), self.plot.theme_used
        )

        def click() -> None:
            self._show(across.expression, up.expression, adding=touch.shift)

        if row >= column:
            return Drag(lambda _: None, click)
        return band(self.store, self.plot, touch, frame, (pairs.ids, across.places, up.places), click)

    def _key(self, event: QKeyEvent) -> bool:
        key, rects = Qt.Key(event.key()), self.rects()
        if key in ARROWS and rects:
            width, (right, up) = sum(rect.top() == rects[0].top() for rect in rects), ARROWS[key]
            cell = 0 if self._cell is None else self._cell + right - up * width
            self._point_at(cell if 0 <= cell < len(rects) else self._cell)
            return True
        if key not in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) or self._cell is None:
            return False
        if pair := self._pair(self._cell):
            adding = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._show(pair[0].expression, pair[1].expression, adding=adding)
        return True

    def _show(self, across: Expression, up: Expression, *, adding: bool) -> None:
        store, before, selection = self.store, self.store.document, self.store.pointer.selection
        if not self.results.fresh():  # the cells may be those of other roles
            return
        if (roles := roles_showing(before.points, (across, up), adding=adding)) != before.points.roles:
            RoleChooser(self, store).choose(roles)
            if (after := store.document) is before:
                return
            model = "" if after.model_name == before.model_name else f" The model is now: {after.model.describe()}."
            news = [note for note in after.origin.notes if note not in before.origin.notes]
            inputs = ", ".join(after.points.input_titles)
            fitting = f"Now fitting {after.data.output.name} on {inputs}.{model} Undo goes back."
            store.told.emit(" ".join([fitting, *news]))
        store.point(selection=selection, hover=None, probe=None, trial=None)  # places on the old axes mean nothing now
        store.set_view(view_showing(store.view, store.document.points, across, up))

    def _read(self) -> None:
        chooser = RoleChooser(self, self.store)
        self.store.apply("Read the table", lambda _: chooser.document)
        self.store.told.emit(chooser.out_of_reach)


def _inner(rect: QRectF) -> QRectF:
    return rect.adjusted(1, 1, -1, -1)
