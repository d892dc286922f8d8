"""What a screen reader learns of a slider. Qt's own account gives the handle's position, not the value."""

from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAccessible, QAccessibleValueInterface
from PySide6.QtWidgets import QAccessibleWidget
from shiboken6 import Shiboken

if TYPE_CHECKING:
    from regviz.ui.widgets.slider import Slider


class SpokenSlider(QAccessibleWidget):
    def __init__(self, slider: "Slider") -> None:
        super().__init__(slider, QAccessible.Role.Slider)
        self._slider, self._values = slider, _Values(slider)

    def text(self, kind: QAccessible.Text, /) -> str:
        return self._slider.reading().text if kind == QAccessible.Text.Value else super().text(kind)

    def interface_cast(self, kind: QAccessible.InterfaceType, /) -> Any:
        """PySide crashes unless it is given a wrapped object or a VoidPtr: None or an int will not do."""
        found: object = (
            self._values if kind == QAccessible.InterfaceType.ValueInterface else super().interface_cast(kind)
        )
        return Shiboken.VoidPtr(0) if found is None else found


class _Values(QAccessibleValueInterface):
    def __init__(self, slider: "Slider") -> None:
        super().__init__()
        self._slider = slider

    def currentValue(self) -> float:
        return self._slider.reading().value

    def minimumValue(self) -> float:
        return self._slider.travel.value(self._slider.minimum())

    def maximumValue(self) -> float:
        return self._slider.travel.value(self._slider.maximum())

    def minimumStepSize(self) -> float:
        """From here, since the steps of a log track grow."""
        slider = self._slider
        start = min(slider.value(), slider.maximum() - slider.singleStep())
        return slider.travel.value(start + slider.singleStep()) - slider.travel.value(start)

    def setCurrentValue(self, value: Any, /) -> None:
        self._slider.setValue(self._slider.travel.position(float(value)))
