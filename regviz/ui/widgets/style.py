"""Dressing widgets in a theme: the style sheet, the palette and the icons."""

from functools import lru_cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from regviz.assets import RESOURCES
from regviz.ui.theme import PALETTES, Theme, font_family

_ROLE = QPalette.ColorRole
_PALETTE_ROLES = {
    "window": (_ROLE.Window, _ROLE.Button, _ROLE.AlternateBase),
    "paper": (_ROLE.Base, _ROLE.HighlightedText),
    "ink": (_ROLE.WindowText, _ROLE.Text, _ROLE.ButtonText),
    "faint": (_ROLE.PlaceholderText,),
    "accent": (_ROLE.Highlight, _ROLE.Link),
}


def dress(window: QWidget, theme: Theme) -> None:
    palette = QPalette(theme.colour("window"))
    for name, roles in _PALETTE_ROLES.items():
        for role in roles:
            palette.setColor(role, theme.colour(name))
    window.setPalette(palette)
    radius = theme.px(8)
    shade, inverse = ("light", "dark") if theme.name == "dark" else ("dark", "light")
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8").partition("\n")[2]).substitute(
        {**PALETTES[theme.name].colours, **{f"p{size}": f"{theme.px(size)}px" for size in range(1, 25)}},
        **{f"f{size}": f"{theme.type_px(size)}px" for size in range(11, 25)},
        family=font_family(),
        icons=(RESOURCES / "icons").as_posix(),
        shade=shade,
        inverse=inverse,
        radius=radius,
        knob=2 * radius - 4,
        overhang=radius - 2,
    )
    window.setStyleSheet(sheet)


def icon(name: str, theme: Theme, role: str = "muted") -> QIcon:
    return _icon(name, theme.hex(role), theme.hex("accent"), theme.hex("faint"), theme.px(16))


@lru_cache(maxsize=256)
def _icon(name: str, normal: str, checked: str, disabled: str, size: int) -> QIcon:
    source = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    made = QIcon()
    for colour, mode, state in (
        (normal, QIcon.Mode.Normal, QIcon.State.Off),
        (checked, QIcon.Mode.Normal, QIcon.State.On),
        (disabled, QIcon.Mode.Disabled, QIcon.State.Off),
    ):
        pixmap = QPixmap(2 * size, 2 * size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            QSvgRenderer(source.replace("currentColor", colour).encode()).render(painter)
        made.addPixmap(pixmap, mode, state)
    return made
