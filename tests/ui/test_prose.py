import struct
import zlib

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QVBoxLayout, QWidget

from regviz.lessons import latex
from regviz.queries.query import Answers
from regviz.ui.theme import Theme
from regviz.ui.widgets.controls import label
from regviz.ui.widgets.prose import Formulas, Prose
from regviz.ui.widgets.prose_page import picture_size
from regviz.ui.widgets.style import dress


@pytest.fixture
def show(qtbot):
    windows = []

    def shown(text, look="lesson", scale=2.0, typeset=True):
        window, prose = QWidget(), Prose(text, look)
        windows.append(window)
        qtbot.addWidget(window)
        window.theme = Theme("light", scale)
        QVBoxLayout(window).addWidget(prose)
        dress(window, window.theme)
        if typeset:
            Answers()(Formulas((text,)))
        window.resize(400, 600)
        window.show()
        return prose

    return shown


def inked(prose, colour):
    """The rows and columns of the pixels of about that colour."""
    image = prose.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
    return np.nonzero(np.abs(pixels - QColor(colour).getRgb()[:3]).max(axis=2) < 60)


def picture(width, height, kind="PNG"):
    image, buffer = QImage(width, height, QImage.Format.Format_RGB32), QBuffer()
    image.fill(Qt.GlobalColor.red)
    image.save(buffer, kind)
    return buffer.data().data()


@pytest.mark.parametrize("look", ["lesson", "prompt", "wrong"])
def test_plain_words_take_the_room_that_a_label_gives_them(show, look):
    prose = show("One line", look)
    prose.window().layout().addWidget(twin := label("One line", look, wrap=True))
    twin.ensurePolished()
    assert prose.heightForWidth(300) == pytest.approx(twin.heightForWidth(300), abs=1)


@pytest.mark.parametrize("scale", [1.3, 2.2])
def test_maths_matches_the_text_in_baseline_size_and_colour(show, scale):
    word, maths = (inked(show(text, "prompt", scale), Theme().hex("accent"))[0] for text in ("z", "$z$"))
    assert (maths.min(), maths.max()) == pytest.approx((word.min(), word.max()), abs=1)


def test_maths_follows_the_theme(show):
    prose = show("$z$", "prompt")
    window, before = prose.window(), np.ptp(inked(prose, Theme().hex("accent"))[0])
    window.theme = Theme("dark", 4.0)
    dress(window, window.theme)
    assert np.ptp(inked(prose, window.theme.hex("accent"))[0]) == pytest.approx(2 * before, abs=3)


def test_a_formula_is_a_gap_until_it_has_been_typeset_elsewhere(show):
    text = r"$$\frac{q_{17}}{n} + 1$$"
    prose = show(text, typeset=False)
    reserved = prose.heightForWidth(300)
    assert not len(inked(prose, Theme().hex("ink"))[0]) and latex.known(text[2:-2], True) is None
    Answers()(Formulas((text,)))
    prose.refresh()
    columns = inked(prose, Theme().hex("ink"))[1]
    assert (columns.min() + columns.max()) / 2 == pytest.approx(prose.width() / 2, abs=4)
    assert prose.heightForWidth(300) == pytest.approx(reserved, rel=0.3)


def test_the_layout_makes_room_though_a_paint_came_before_the_refresh(show):
    text = r"$\dfrac{\dfrac{q_{18}}{b}}{c}$"
    prose = show(text, typeset=False)
    layout = prose.window().layout()
    before = layout.heightForWidth(400)
    Answers()(Formulas((text,)))
    prose.grab()
    prose.refresh()
    assert layout.heightForWidth(400) > before + 20


@pytest.mark.parametrize("text", ["$$" + "a+" * 40 + "b$$", "- $" + "a+" * 40 + "b$.", "https://" + "long" * 20])
def test_nothing_is_wider_than_the_label(show, text):
    page = show(text).page(text, 200)
    lines = [layout.lineAt(index) for layout in page.layouts for index in range(layout.lineCount())]
    rights = [place.right() for _, place in page.formulas] + [line.naturalTextRect().right() for line in lines]
    assert 150 < max(rights) <= 200.01


def test_what_cannot_be_drawn_shows_as_its_source(show):
    text = r"$\nope x$ and <b>![a](/fit.png)"
    page = show(text).page(text, 900)
    assert [layout.text() for layout in page.layouts] == [r"$\nope x$ and <b>", "![a](/fit.png)"]


def test_other_text_is_measured_without_being_shown(show):
    prose, longer = show("**One**"), "**One**\n- two\n\nthree"
    reserved = prose.height_of(longer, 300)
    assert (prose.text(), prose.accessibleName()) == ("**One**", "One") and reserved > 3 * prose.heightForWidth(300)
    prose.setText(longer)
    assert prose.heightForWidth(300) == reserved


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_picture_is_scaled_to_fit(show, kind):
    prose = show("![Red](red)")
    prose.pictures = {"red": picture(3000, 1500, kind)}
    rows, columns = inked(prose, "red")
    assert (np.ptp(columns), np.ptp(rows)) == pytest.approx((prose.width(), prose.width() / 2), abs=2)


def test_only_a_png_or_a_jpeg_of_bounded_size_is_read(qapp):
    small = picture(4, 2)
    header = b"IHDR" + struct.pack(">II", 5000, 5000) + small[24:29]
    vast = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    assert picture_size(small).toTuple() == (4, 2)
    for file in (vast, picture(4, 2, "BMP"), b"<svg xmlns='http://www.w3.org/2000/svg' width='4' height='2'/>", b""):
        assert picture_size(file) is None
