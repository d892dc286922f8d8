"""The Stage menu: presenting, the clicker, and what a lecturer draws, points out and holds back."""

from collections.abc import Callable, Iterator
from functools import partial

from regviz.figures.charts import fit_colour
from regviz.figures.figure import Swatch
from regviz.scene.panels import LABS, PANELS
from regviz.scene.state import State
from regviz.scene.veils import BEST, CANVAS, FIT, HELD, NAMED, TRAIN, Veils
from regviz.ui.centre import Centre
from regviz.ui.lessons.school import School
from regviz.ui.projector.projector import Projector
from regviz.ui.state.store import Store
from regviz.ui.widgets.menus import Command, Item, Menu, plain_title
from regviz.ui.widgets.plot import Plot
from regviz.ui.workspace import Workspace


def stage_items(
    store: Store, projector: Projector, school: School, veilable: "Veilable", show_menus: Callable[[], None]
) -> list[Item]:
    def presenting() -> bool:
        return projector.active

    def click(direction: int) -> None:
        if store.state.staging.in_lesson:
            school.press("FORWARD" if direction > 0 else "BACK")
        else:
            projector.click(direction)

    pen = projector.pen
    # fmt: off
    return [
        Command("present", "Present", projector.toggle, "F5", icon="presentation",
                tip="Full screen, with large type, for a projector.", checked=presenting),
        Menu("stage", "Sta&ge", (
            Command("forward", "&Next click", lambda: click(1), "PgDown", icon="chevron-right", offered=presenting,
                    tip="The next line, fold, reveal, answer or step, as a clicker would give it.", repeats=False),
            Command("back", "&Back one click", lambda: click(-1), "PgUp", icon="chevron-left", offered=presenting,
                    tip="Undo the last click.", repeats=False),
            None,
            Menu("veil", "&Hide until I click", veilable.items, icon="eye-off", offered=presenting,
                 tip="Hold back a curve, a number or a panel. Page Down shows them, in the order that you hid them."),
            Command("pen", "&Pen", lambda: pen.take_up(not pen.drawing), "Ctrl+P", icon="pencil", enabled=presenting,
                    tip="Draw over anything. The right button rubs a stroke out.", checked=lambda: pen.drawing,
                    offered=presenting),
            Command("wipe", "&Wipe the ink", pen.wipe, "Shift+E", enabled=presenting),
            Command("blank", "B&lank the screen", lambda: projector.blank.cover(True), "B or .", enabled=presenting,
                    tip="Any key brings it back.", claims_keys=True),
            None,
            Command("menus", "All the menus", show_menus, "F10", icon="menu",
                    tip="All the menus, while the menu bar is hidden.", offered=presenting),
        )),
    ]
    # fmt: on


class Veilable:
    """What is on screen now, to be hidden until a click."""

    def __init__(self, store: Store, centre: Centre, workspace: Workspace) -> None:
        self._store, self._centre, self._workspace = store, centre, workspace
        self._titles: dict[str, str] = {}  # also of what is hidden, and so in no legend

    def items(self) -> list[Item]:
        store = self._store
        offered = dict(self._on_screen(store.state))
        self._titles |= offered
        titles = offered | {
            name: self._titles.get(name, name) for name in (*store.view.veils.hidden, *store.view.veils.fixed)
        }
        items: list[Item] = [
            Command(f"veil-{name}", plain_title(title), partial(self._toggle, name), checked=partial(self._hides, name))
            for name, title in titles.items()
        ]
        show_all = partial(store.look, veils=Veils())
        return [
            *items,
            None,
            Command("unveil", "Show everything", show_all, enabled=lambda: store.view.veils != Veils()),
        ]

    def _hides(self, name: str) -> bool:
        return name in self._store.view.veils

    def _toggle(self, name: str) -> None:
        self._store.look(veils=self._store.view.veils.toggled(name))

    def _on_screen(self, state: State) -> Iterator[tuple[str, str]]:
        view = state.view
        if view.stage in LABS:
            yield view.stage, f"All of the {LABS[view.stage][0]}"
            yield from _entries(view.stage, "", self._centre.shown.findChildren(Plot))
            return
        scores, choosing = state.staging.scores, {"comparison", "complexity", "landscape"} & set(view.shown_panels)
        drawn = {FIT: state.shows_fit, TRAIN: scores != "none", HELD: scores == "both", BEST: bool(choosing)}
        yield from ((name, title) for name, title in NAMED.items() if drawn[name])
        the_fit = f"{CANVAS}/{fit_colour(state.document)}"
        yield from (entry for entry in _entries(CANVAS, "", [self._centre.stage.canvas]) if entry[0] != the_fit)
        cards = self._workspace.cards
        for name in (name for name in view.shown_panels if PANELS[name].pictured and name in cards):
            if not cards[name].isVisible():
                continue
            yield name, f"{PANELS[name].title}: all of it"
            yield from _entries(name, f"{PANELS[name].title}: ", cards[name].findChildren(Plot))


def _entries(place: str, prefix: str, plots: list[Plot]) -> Iterator[tuple[str, str]]:
    """A colour means one thing, so it is named after its first entry in a legend."""
    firsts: dict[str, Swatch] = {}
    for swatch in (swatch for plot in plots for swatch in plot.figure.legend if swatch.colour.isalnum()):
        firsts.setdefault(swatch.colour, swatch)
    return ((f"{place}/{colour}", prefix + swatch.label) for colour, swatch in firsts.items())
