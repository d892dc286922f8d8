"""Controls generated from a panel's declared settings. Each shows only while its picture offers that setting."""

from collections.abc import Mapping
from functools import partial

from regviz.figures.figure import Offer
from regviz.params import Choice, Param
from regviz.scene.settings import SETTINGS, Modes
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import ButtonRow, Picker


class OfferControls:
    def __init__(self, store: Store, prefix: str) -> None:
        self._store, self._prefix = store, prefix
        self.controls: dict[str, ButtonRow | Picker] = {}

    def control(self, name: str, look: str = "segment") -> ButtonRow | Picker:
        param = SETTINGS[self._prefix].param(name)
        made: ButtonRow | Picker
        if isinstance(param, Modes):
            made = mode_buttons(param, look)
        else:
            made = Picker(param.label, param.help, param.options if isinstance(param, Choice) else None, "small")
        made.setObjectName(f"{self._prefix}.{name}")
        made.picked.connect(partial(self._choose, name))
        self.controls[name] = made
        return made

    def display(self, offers: Mapping[str, Offer]) -> None:
        for name, control in self.controls.items():
            control.setVisible((offer := offers.get(name)) is not None)
            if offer is not None:
                if offer.choices is not None and isinstance(control, Picker):
                    control.offer(offer.choices)
                elif isinstance(control, ButtonRow):
                    for key, made in control.buttons.items():
                        made.setVisible(offer.choices is None or key in offer.choices)
                control.select(offer.chosen)

    def _choose(self, name: str, key: str) -> None:
        self._store.set_view(self._store.view.with_option(f"{self._prefix}.{name}", key))


def mode_buttons(param: Param, look: str = "segment") -> ButtonRow:
    assert isinstance(param, Modes)
    return ButtonRow({key: (title, param.tips[key]) for key, title in param.options.items()}, look)
