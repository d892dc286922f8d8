"""A looping GIF, written a frame at a time. Pillow reduces the colours and does the encoding.

A frame holds only the pixels that changed, in a palette of its own. That keeps it small, and its colours true.
"""

from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image
from PySide6.QtGui import QImage

Pixels = NDArray[np.uint32]  # 0xRRGGBB
_CLEAR = 255  # the index of a pixel that stays as it was
_EXACT = 96  # of the commonest colours are kept as they are, so that flat areas leave no trail
_LEAVE_IN_PLACE = 1  # GIF's disposal method


class GifWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._shown: Pixels | None = None
        self._index_of = np.zeros(2**24, np.uint8)

    def add(self, image: QImage, hundredths: int) -> None:
        image = image.convertToFormat(QImage.Format.Format_RGB32)
        pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()) & np.uint32(
            0xFFFFFF
        )
        changed = np.ones(pixels.shape, bool) if self._shown is None else pixels != self._shown
        if not changed.any():
            changed[0, 0] = True  # a frame cannot be empty
        rows, columns = (np.flatnonzero(changed.any(axis=axis)) for axis in (1, 0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        new = pixels[box][changed[box]]
        palette = self._choose_colours(new)
        indices = np.full(changed[box].shape, _CLEAR, np.uint8)
        indices[changed[box]] = self._index_of[new]
        frame = Image.fromarray(indices)
        frame.putpalette(palette)
        options = {"duration": 10 * hundredths, "disposal": _LEAVE_IN_PLACE, "include_color_table": True}
        if self._shown is None:
            self._file.writelines(GifImagePlugin.getheader(frame, info={"loop": 0})[0])
        else:
            options["transparency"] = _CLEAR
        parts = GifImagePlugin.getdata(frame, (int(columns[0]), int(rows[0])), **options)
        self._file.writelines(parts)
        parts.clear()  # Pillow's list belongs to a class, which only a garbage collection frees
        self._shown = pixels

    def finish(self) -> None:
        self._file.write(b";")

    def _choose_colours(self, pixels: Pixels) -> bytes:
        """Returns the palette, and notes each colour's place in it."""
        colours, counts = np.unique(pixels, return_counts=True)
        colours = colours[np.argsort(-counts, kind="stable")]
        exact, rest = np.split(colours, [_CLEAR if len(colours) <= _CLEAR else _EXACT])
        self._index_of[exact] = np.arange(len(exact))
        palette = _channels(exact).tobytes()
        if len(rest):
            reduced = Image.fromarray(_channels(rest)[None]).quantize(_CLEAR - _EXACT, Image.Quantize.MEDIANCUT)
            self._index_of[rest] = _EXACT + np.asarray(reduced)[0]
            palette += bytes(reduced.getpalette() or ())
        return palette[: 3 * _CLEAR].ljust(3 * 256, b"\0")


def _channels(colours: Pixels) -> NDArray[np.uint8]:
    return (colours[:, None] >> np.array([16, 8, 0], np.uint32)).astype(np.uint8)
