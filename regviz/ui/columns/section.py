"""The left column's part for a table: y, the inputs, the weights, and what colours the points."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from regviz.data.naming import title
from regviz.expressions.tree import Expression
from regviz.scene.points import Points
from regviz.ui.columns import menus
from regviz.ui.columns.chooser import RoleChooser
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, TIGHT
from regviz.ui.widgets.controls import IconButton, Picker, label
from regviz.ui.widgets.menus import Item, pop_up

_MOST_APART = 3  # more inputs share one box
Items = Callable[[RoleChooser], Sequence[Item]]


class RoleBox(Picker):
    """Looks like a drop-down list, and opens its role's menu."""

    def __init__(self, store: Store, name: str, caption: str, tip: str, items: Items) -> None:
        super().__init__(caption, tip)
        self.setObjectName(name)
        self._store, self.items = store, items

    def display(self, words: str) -> None:
        self.offer({"": words})

    def display_role(self, points: Points, expression: Expression | None, unset: str = "Nothing") -> None:
        self.display(unset if expression is None else title(points.frame.names, expression))

    def showPopup(self) -> None:
        pop_up(self, self.items(RoleChooser(self, self._store)))


class DataSection(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._shown: object = None
        tip = "Choose another column, take its logarithm or type an expression."
        self._output = RoleBox(store, "role-y", "Output y", tip, lambda c: menus.variable_items(c, c.roles.output))
        self._inputs = [
            RoleBox(store, f"role-x{i + 1}", f"Input {i + 1}", tip, menus.all_inputs_items) for i in range(_MOST_APART)
        ]
        by_group = "Give each level of a column a colour, and a fit of its own beside the pooled one."
        self._group = RoleBox(store, "role-group", "Colour by", by_group, lambda c: menus.optional_items(c, "group"))
        by_weight = "Weigh the rows by a column of error bars, or of weights."
        self._weight = RoleBox(store, "role-weight", "Weights", by_weight, menus.weight_items)
        add = IconButton("plus", "Add an input", lambda: pop_up(add, menus.new_input_items(RoleChooser(self, store))))
        add.setObjectName("add-input")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 2 * GAP)
        grid.setSpacing(TIGHT)
        grid.setColumnStretch(1, 1)
        grid.addWidget(label("DATA", "heading"), 0, 0, 1, 3)
        for row, caption in ((1, "y"), (2, "x"), (2 + _MOST_APART, "Weight"), (3 + _MOST_APART, "Colour")):
            grid.addWidget(label(caption), row, 0)
        for row, box in enumerate((self._output, *self._inputs, self._weight, self._group), 1):
            grid.addWidget(box, row, 1, 1, 1 if row == 2 else 2)
        grid.addWidget(add, 2, 2)

    def display(self, points: Points) -> None:
        roles = points.roles
        if self._shown == (roles, points.frame.names):
            return
        self._shown, titles = (roles, points.frame.names), points.input_titles
        self._output.display_role(points, roles.output)
        self._group.display_role(points, roles.group, menus.without_group(points))
        name = title(points.frame.names, roles.weighing) if roles.weighing else "Equal"
        self._weight.display(f"± {name}" if roles.error else name)
        together = len(titles) > _MOST_APART
        for place, box in enumerate(self._inputs):
            box.setVisible(place < (1 if together else len(titles)))
            box.display(f"{len(titles)} inputs" if together else "".join(titles[place : place + 1]))
            box.items = menus.all_inputs_items if together else partial(menus.input_items, place=place)
