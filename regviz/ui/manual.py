"""The manual, read from the pages that ship with the app."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument, QTextFormat
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from regviz.assets import MANUAL
from regviz.ui.theme import GAP, PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import described, row

PAGES = (
    "start",
    "window",
    "teaching",
    "writing",
    "homework",
    "models",
    "formulas",
    "losses",
    "smoothing",
    "network",
    "priors",
    "trees",
    "inference",
    "fitting",
    "tables",
    "columns",
    "files",
    "handouts",
    "command-line",
    "api",
    "performance",
    "building",
    "architecture",
)


class _Page(QTextBrowser):
    def open(self, file: Path) -> None:
        """Qt spaces paragraphs by the font's size in points, and ours is in pixels, so the spacing is set here."""
        self.setSource(QUrl.fromLocalFile(file))
        cursor = QTextCursor(block := self.document().begin())
        cursor.beginEditBlock()
        while block.isValid():
            cursor.setPosition(block.position())
            style = block.blockFormat()
            if cursor.currentTable() is None and not style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                style.setTopMargin(2 * PAD if style.headingLevel() > 1 else TIGHT if block.textList() else GAP)
                style.setBottomMargin(TIGHT if block.textList() else GAP)
                cursor.setBlockFormat(style)
            block = block.next()
        cursor.endEditBlock()

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Pictures are scaled down to the page."""
        url = self.source().resolved(QUrl(name))
        if kind == QTextDocument.ResourceType.ImageResource.value and url.isLocalFile():
            image, ratio = QImage(url.toLocalFile()), self.devicePixelRatioF()
            width = min(image.width(), int(theme_of(self).px(680) * ratio))
            scaled = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation) if width else image
            scaled.setDevicePixelRatio(ratio)
            return scaled
        return super().loadResource(kind, name)


class Manual(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("regviz manual")
        self.contents, self.page = described(QListWidget(), "Pages"), described(_Page(), "Page")
        self.page.setToolTip("")
        self.page.setOpenLinks(False)  # the app never uses the network
        self.page.document().setDocumentMargin(PAD)
        self._files = [MANUAL / f"{name}.md" for name in PAGES]
        self.contents.addItems(
            [file.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ") for file in self._files]
        )
        self.contents.setFixedWidth(theme_of(window).px(170))
        self.contents.setSpacing(3)
        self.contents.currentRowChanged.connect(lambda index: self.page.open(self._files[index]))
        self.page.anchorClicked.connect(self._follow)
        self.setLayout(row(self.contents, self.page, margin=PAD))
        self.resize(min(theme_of(window).px(960), window.width()), window.height() - 60)
        self.contents.setCurrentRow(0)

    def _follow(self, link: QUrl) -> None:
        if (file := MANUAL / Path(link.path()).name) in self._files:
            self.contents.setCurrentRow(self._files.index(file))
