"""How a table is used: its filter, its labels, whether it may be edited, and what a scene keeps of it."""

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit

from regviz.data.naming import written
from regviz.errors import InputError
from regviz.queries.results import Results
from regviz.scene import columns
from regviz.scene.state import State
from regviz.ui.canvas.table_menus import unlocking
from regviz.ui.columns import menus
from regviz.ui.columns.chooser import CONDITION, RoleChooser
from regviz.ui.columns.section import RoleBox
from regviz.ui.files.importing import KEEPING, keep_columns, switch_columns
from regviz.ui.panels.panel import Panel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import button, column, described, holder, label, say, scrolling
from regviz.work import Cancelled


class TablePanel(Panel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        self._columns = button(
            "Columns…", "Tick the inputs and choose the output.", lambda: switch_columns(self, store)
        )
        self.tools.addWidget(self._columns)
        self.tools.addWidget(button("Correlations", "See which columns go with y.", self._correlate))
        self.filter = described(QLineEdit(placeholderText="All rows"), "Filter", f"Use only these rows. {CONDITION}")
        self.filter.setObjectName("filter")
        self.filter.setAcceptDrops(False)
        self.filter.editingFinished.connect(self._filter)
        self._shown: object = None
        self._problem = label(look="problem", wrap=True)
        self._problem.setObjectName("filter-problem")
        self._problem.hide()
        tip = "The column that names the points."
        self._label = RoleBox(store, "role-label", "Label by", tip, lambda c: menus.optional_items(c, "label"))
        unlock = unlocking(store)
        self._unlocked = described(QCheckBox("Edit the data"), "Edit the data", unlock.tip)
        self._unlocked.clicked.connect(lambda: unlock.run())
        self._keeps = described(QCheckBox("Keep the other columns"), "Keep the other columns", KEEPING)
        self._keeps.clicked.connect(self._keep)
        self._unlocked.setObjectName("unlock-data")
        self._keeps.setObjectName("keep-columns")
        grid = QGridLayout()
        grid.setSpacing(TIGHT)
        grid.setColumnStretch(1, 1)
        for place, caption, control in ((0, "Filter", self.filter), (2, "Label", self._label)):
            grid.addWidget(label(caption), place, 0)
            grid.addWidget(control, place, 1)
        grid.addWidget(self._problem, 1, 0, 1, 2)
        self._controls = holder(column(grid, self._unlocked, self._keeps, gap=TIGHT))
        self._notes = label(look="muted", wrap=True)
        self.body.addWidget(scrolling(holder(column(self._controls, self._notes, None))), 1)

    def present(self, state: State, results: Results) -> None:
        document, points = state.document, state.document.points
        self._controls.setVisible(points.measured)
        self._columns.setVisible(points.frame.source is not None or document.origin.link is not None)
        where = "" if points.roles.where is None else written(points.frame.names, points.roles.where)
        if (shown := (where, points.frame.names)) != self._shown:
            self._shown = shown
            self.filter.setText(where)
            say(self._problem, "")
        self._label.display_role(points, points.roles.label)
        self._unlocked.setChecked(not document.locked)
        self._keeps.setChecked(document.keeps_columns)
        no_table = "These points are not from a table. Open one, paste some cells or pick an example."
        say(self._notes, " ".join(document.origin.notes) or ("" if points.measured else no_table))

    def _filter(self) -> None:
        if not self.filter.isModified():
            return
        self.filter.setModified(False)
        chooser, typed = RoleChooser(self, self.store), self.filter.text()
        try:
            roles = columns.typed_roles(chooser.frame, chooser.roles, where=typed)
            chooser.take("Filter rows", chooser.worked_out(lambda document: columns.with_roles(document, roles)))
        except (InputError, Cancelled) as error:
            say(self._problem, f"{error} The filter is as it was.".strip())
        else:
            say(self._problem, "")

    def _correlate(self) -> None:
        self.store.look(panels=("correlations", self.name), maximised="correlations")

    def _keep(self, keeps: bool) -> None:
        keep_columns(self, self.store, keeps)
        self.engine.invalidate(self)
