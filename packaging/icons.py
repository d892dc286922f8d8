"""The app's icon in the forms that Windows and macOS want. Both are lists of PNGs."""

import struct
from functools import cache

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from regviz.assets import RESOURCES

_ICO_SIZES = (16, 24, 32, 48, 64, 128, 256)
_ICNS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic13": 256, b"ic09": 512, b"ic10": 1024}


def ico() -> bytes:
    directory, offset = struct.pack("<3H", 0, 1, len(_ICO_SIZES)), 6 + 16 * len(_ICO_SIZES)
    for size in _ICO_SIZES:
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(_png(size)), offset)
        offset += len(_png(size))
    return directory + b"".join(map(_png, _ICO_SIZES))


def icns() -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(body)) + body

    return chunk(b"icns", b"".join(chunk(kind, _png(size)) for kind, size in _ICNS_SIZES.items()))


@cache
def _png(size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(RESOURCES / "regviz.svg")).render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())
