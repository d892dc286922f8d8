"""The View menu."""

from collections.abc import Sequence
from functools import partial

from regviz.figures.layer import Layer
from regviz.figures.layers import LAYERS
from regviz.notation import LETTERS
from regviz.scene.panels import PANELS, WORKSPACES
from regviz.scene.settings import PlausibleSettings
from regviz.scene.view import ZOOM_STEP
from regviz.ui.appearance import CHOICES, Appearance
from regviz.ui.commands.showing import Showing
from regviz.ui.projector.projector import Projector
from regviz.ui.sidebar import Sidebar
from regviz.ui.state.store import Store
from regviz.ui.widgets.menus import Command, Item, Menu


def view_menu(
    store: Store,
    appearance: Appearance,
    projector: Projector,
    panels: Showing,
    sidebar: Sidebar,
    stage: Sequence[Item],
) -> Menu:
    def has_layer(layer: Layer) -> bool:
        return layer.is_switched_on(store.state)

    def toggle_layer(layer: Layer) -> None:
        store.set_view(layer.switched(store.state, not has_layer(layer)))

    def drifts() -> bool:
        return not store.view.settings(PlausibleSettings).still

    def has_theme(name: str) -> bool:
        return appearance.choice == name

    def has_letter(letter: str) -> bool:
        return appearance.letter == letter

    # fmt: off
    show = Menu("show", "&Show", [
        Command(f"layer-{layer.name}", layer.switch.title, partial(toggle_layer, layer), layer.switch.shortcut,
                tip=layer.switch.tip, checked=partial(has_layer, layer))
        for layer in reversed(LAYERS) if layer.switch], icon="layers", tip="Choose what is drawn on the canvas.")
    return Menu("view", "&View", (
        show,
        Menu("workspaces", "&Workspace", [
            Command(f"workspace-{name}", title, partial(panels.switch_to, name), f"Ctrl+{index + 1}", tip=tip)
            for index, (name, (title, tip)) in enumerate(WORKSPACES.items())]),
        Menu("panels", "&Panel", [
            Command(f"panel-{name}", home.title, partial(panels.reveal, name), tip=home.about)
            for name, home in PANELS.items()]),
        Command("toggle-panels", "Panels", panels.toggle, "Ctrl+B", icon="panel-right", tip="Show or hide the panels.",
                checked=lambda: store.view.panels and projector.shows_panels,
                offered=lambda: projector.active and not store.state.staging.in_lesson),
        Command("all-controls", "All controls", sidebar.toggle_expanded, "Ctrl+K", icon="sliders-horizontal",
                tip="Show every control of the model and of validation, or only those that matter now.",
                enabled=lambda: sidebar.brief, checked=lambda: sidebar.expanded, offered=lambda: sidebar.brief),
        None,
        Command("zoom-in", "Zoom &in", lambda: store.set_view(store.view.zoomed(ZOOM_STEP)), "+ or ="),
        Command("zoom-out", "Zoom &out", lambda: store.set_view(store.view.zoomed(1 / ZOOM_STEP)), "-"),
        Command("zoom-fit", "&Fit the view to the points",
                lambda: store.set_view(store.view.fitted_to(store.document.data)), "F"),
        None,
        Menu("themes", "&Theme", [
            Command(f"theme-{name}", title, partial(appearance.choose, name), checked=partial(has_theme, name))
            for name, title in CHOICES.items()]),
        Menu("notation", "&Notation", [
            Command(f"notation-{letter}", f"Weights as {letter}", partial(appearance.choose_letter, letter),
                    checked=partial(has_letter, letter)) for letter in LETTERS]),
        Command("text-larger", "&Larger text", lambda: appearance.resize_text(1), "Ctrl++ or Ctrl+="),
        Command("text-smaller", "S&maller text", lambda: appearance.resize_text(-1), "Ctrl+-"),
        Command("text-usual", "&Usual text size", lambda: appearance.resize_text(None), "Ctrl+0"),
        Command("motion", "Moti&on", appearance.toggle_motion, checked=lambda: appearance.moves,
                tip="Curves and points move to their new places when the app takes a step."),
        Command("drift", "Let plausible curves &drift",
                lambda: store.set_view(store.view.with_settings(PlausibleSettings, still=drifts())), checked=drifts,
                enabled=lambda: appearance.moves, tip="Turn it off to hold them where they are, and point at one."),
        None,
        *stage,
        Command("escape", "Cancel, or leave the mode", projector.escape, "Esc"),
    ))
    # fmt: on
