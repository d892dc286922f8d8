"""The model, loss and validation controls: a column or, in a narrow window or a presentation, a strip."""

import math
from collections.abc import Collection

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from regviz.models.base import Model
from regviz.models.catalog import CATALOG
from regviz.models.loss import LOSS_PARAMS, SQUARED
from regviz.models.score import MSE
from regviz.params import Flag, Scale
from regviz.queries.fits import InForce
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene import columns, edits
from regviz.scene.controls import uses_validation
from regviz.scene.panels import PANELS
from regviz.scene.scoring import ScoreChoice, sets_quantile
from regviz.scene.state import State
from regviz.ui.columns import menus
from regviz.ui.columns.chooser import RoleChooser
from regviz.ui.columns.section import DataSection, RoleBox
from regviz.ui.picker.box import ModelPicker
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, theme_of
from regviz.ui.widgets.controls import IconButton, Picker, column, described, holder, label, row
from regviz.ui.widgets.form import ControlGrid, Form
from regviz.ui.widgets.formula import FormulaView, Typeset
from regviz.ui.widgets.menus import Command, Item, pop_up
from regviz.validation.scores import model_for
from regviz.validation.splits import SCHEMES, Given, TestRows


class Sidebar(ControlGrid, Presenter):
    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__()
        self._store = store
        self.strip = False
        self.brief = False  # the strip holds only the controls that matter now, unless `expanded`
        self.expanded = False
        self._controls: Collection[str] | None = None
        self._validates = True
        self._in_force: tuple[Model | None, Scale] = (None, Scale())
        self._picker = ModelPicker(store, engine)
        self._model_form = Form(store, self, "param", lambda document: document.model, edits.set_model)
        self._formula = FormulaView()
        self._fan = described(QCheckBox("Fan of quantiles"), "Fan of quantiles", "Draw several quantiles at once.")
        self._fan.setObjectName("show-fan")
        self._fan.clicked.connect(lambda checked: store.set_view(store.view.with_layer("fan", checked)))
        self._score_form = Form(store, self, "score", lambda document: document.scoring, edits.set_scoring)
        self._scheme = Picker("Validation", "How points are held out to score the model on unseen data.")
        self._scheme.setObjectName("scheme-picker")
        self._scheme.picked.connect(self._choose_scheme)
        self._scheme_form = Form(store, self, "cv", lambda document: document.scheme, edits.set_scheme)
        self._reshuffle = IconButton(
            "shuffle",
            "Reshuffle",
            lambda: store.apply("Reshuffle", edits.reshuffle),
            "Deal the points into folds again. The score changes although the model does not.",
            "Reshuffle",
        )
        self._scheme_row = holder(row(self._scheme, self._reshuffle))
        self._headings = label("MODEL", "heading"), holder(column(label("VALIDATION", "heading")))
        self._headings[1].setContentsMargins(0, 2 * GAP, 0, 0)
        self._data = DataSection(store)
        self._split = RoleBox(store, "role-split", "Split by", "The column that the split goes by.", self._split_items)
        for widget in (
            self._data,
            self._split,
            self._picker,
            self._formula,
            self._fan,
            self._scheme_row,
            *self._headings,
        ):
            widget.setParent(self)
            widget.hide()
        self._arranged_for: object = None
        self._shown: object = None
        store.changed.connect(self._follow_choice)
        self.rearrange()

    def configure(self, *, strip: bool, brief: bool, controls: Collection[str] | None, validates: bool) -> None:
        """A brief strip shows `controls`; without them the model's sliders, and validation if it `validates`."""
        self.strip, self.brief, self._controls, self._validates = strip, brief, controls, validates
        self.rearrange()

    def toggle_expanded(self) -> None:
        self.expanded = not self.expanded
        self.rearrange()

    def wants(self, state: State) -> list[Query[object]]:
        model, data = state.document.model, state.document.data
        definition, *others = model.formulas(state.document.own_inputs)
        z_scores = [other.latex for other in others if other.title == "Standardizing" and "z" in definition.latex]
        typeset = Typeset.of(self, r",\ \ ".join((definition.latex, *z_scores)))
        return [InForce(model, data), *[typeset] * (not self.strip)]

    def present(self, state: State, results: Results) -> None:
        self._in_force = results.value(InForce) or self._in_force
        svg = results.value(Typeset) if results.fresh(Typeset) else None
        self._formula.show_svg(svg[0] if svg else "", "The model’s formula")
        (in_force, scale), document = self._in_force, state.document
        shown = (document.model, document.scheme, document.data.n, in_force and in_force.values(), scale)
        if state.pointer.dragged_from is None or shown != self._shown:  # dragging a point seldom moves a control
            self.rearrange()
        self._shown = shown

    def rearrange(self) -> None:
        document = self._store.document
        in_force, scale = self._in_force
        scale = Scale(document.data.n, document.own_inputs, scale.extent, scale.height, scale.root_weight)
        self._picker.display(document)
        points = document.points
        from_rows = SCHEMES.values() if points.measured else [Given] if points.roles.folds else []
        self._scheme.offer({n: k.title for n, k in SCHEMES.items() if k in from_rows or not issubclass(k, Given)})
        split = points.roles.test if isinstance(document.scheme, TestRows) else points.roles.folds
        self._split.display_role(points, split)
        self._scheme.select(document.scheme.name)
        self._reshuffle.setVisible(document.scheme.shuffles)
        params = document.model.params()
        wanted = {"model", "validation", "score", "fan", *params}
        if self.brief and not self.expanded:
            usual = {"model", *(name for name, param in params.items() if not isinstance(param, Flag))}
            usual -= {"loss"} if document.model.loss_function == SQUARED else set()
            wanted = usual | ({"validation"} if self._validates else set())
            wanted = wanted if self._controls is None else set(self._controls)
        left_out = (*CATALOG[document.model_name].pinned, *(params.keys() - wanted))
        self._model_form.show(model_for(document.model, document.data), scale, in_force, left_out)
        self._scheme_form.show(
            document.scheme, scale, without=("seed", "shuffle") if self.brief and not self.expanded else ("seed",)
        )
        self._score_form.show(document.scoring, scale, without=["quantile"] * sets_quantile(document.model))
        self._fan.setChecked(fanned := "fan" in self._store.view.layers)
        loss = self._model_form.among(LOSS_PARAMS)
        model = [*[self._picker] * ("model" in wanted), *(c for c in self._model_form.controls if c not in loss)]
        loss += [self._fan] * ("fan" in wanted and (sets_quantile(document.model) or fanned))
        score = self._score_form.controls * ("score" in wanted and (self._scores_matter or self.brief))
        validation: list[QWidget] = [self._scheme_row, *self._scheme_form.controls]
        if points.measured and isinstance(document.scheme, Given):
            validation.append(self._split)
        cells = model + loss + validation * ("validation" in wanted) + score
        if self.parent() is not None:
            self.setVisible(bool(cells) and self._store.view.stage == "canvas")
        if not self.strip:
            self._data.display(points)
            self.arrange(
                [
                    *[self._data] * points.measured,
                    self._headings[0],
                    *model,
                    self._formula,
                    *loss,
                    *[self._headings[1], *validation, *score] * uses_validation(self._store.state),
                ]
            )
            return
        room = max(1, self.width() // theme_of(self).px(190 if "validation" in wanted else 140))
        count = len(cells) + sum(bool(cell.property("wide")) for cell in cells)
        columns = math.ceil(count / (math.ceil(count / room) or 1))
        if len(model + loss) <= room < len(cells):  # validation starts a row of its own
            columns = max(len(model + loss), min(len(validation + score), room))
        self.arrange(cells, max(columns, self.width() // theme_of(self).px(300), 1))

    @property
    def _scores_matter(self) -> bool:
        """Under least squares the choice of score waits until models are being compared."""
        document, panels = self._store.document, self._store.view.panels
        usual = document.score == MSE and document.scoring == ScoreChoice()
        return not usual or any(PANELS[name].workspace == "choose" for name in panels)

    def _follow_choice(self) -> None:
        """A new model's controls appear at once, without waiting for the next frame."""
        document = self._store.document
        if (choice := (document.model_name, document.scheme.name)) != self._arranged_for:
            self._arranged_for = choice
            self.rearrange()

    def _choose_scheme(self, name: str) -> None:
        store, kind = self._store, SCHEMES[name]
        if issubclass(kind, Given) and store.document.points.measured:
            self.rearrange()  # the picker goes back, until there is a column to go by
            if kind is TestRows:
                menus.ask_for_test_set(RoleChooser(self, store))
            else:
                pop_up(self._scheme, menus.fold_items(RoleChooser(self, store)))
            return
        seed = {"seed": getattr(store.document.scheme, "seed", 0)} if "seed" in kind.params() else {}
        store.apply("Choose validation", lambda document: columns.with_split(document, kind().with_values(seed)))

    def _split_items(self, chooser: RoleChooser) -> list[Item]:
        if isinstance(chooser.document.scheme, TestRows):
            return [Command("expression", "&Change…", lambda: menus.ask_for_test_set(chooser))]
        return menus.fold_items(chooser)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.rearrange()
