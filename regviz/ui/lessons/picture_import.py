"""Making a picture fit for a lesson's file: of a modest size, as PNG or JPEG, and with nothing but its pixels."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData, QSize, Qt
from PySide6.QtGui import QColorSpace, QImage, QImageReader, QImageWriter, QPainter

from regviz.errors import InputError
from regviz.lessons.schema import MOST_PICTURE_BYTES

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff")
LONGEST_SIDE = 1600  # pixels
_FORMATS = (b"png", b"jpeg", b"gif", b"bmp", b"webp", b"tiff")  # none of which can refer to another file
_SMALL = 300_000  # bytes; a larger PNG is probably a photograph


def picture_in(content: QMimeData | None) -> Path | QImage | None:
    """What was pasted or dropped, if it is a picture or a picture's file."""
    if content is None:
        return None
    paths = (Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile())
    found = next((path for path in paths if path.suffix.lower() in SUFFIXES), None)
    return found or (QImage(content.imageData()) if content.hasImage() else None)


def stored(source: Path | QImage) -> bytes:
    image = _read(source) if isinstance(source, Path) else source
    if image.isNull():
        raise InputError("That picture is empty.")
    return _smaller_encoding(_bare(image))


def _read(path: Path) -> QImage:
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    if bytes(reader.format().data()) not in _FORMATS or (image := reader.read()).isNull():
        raise InputError(f"{path.name} could not be read as a picture, or is too large. Try a PNG or a JPEG.")
    return image


def _bare(image: QImage) -> QImage:
    """Painted onto a new image, which has none of the old one's text or colour profile."""
    side = LONGEST_SIDE
    if max(image.width(), image.height()) > side:
        size = image.size().scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
        image = image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation)
    if image.colorSpace().isValid():
        image = image.convertedToColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgb))
    # On white, so that the black lines of a transparent figure show in the dark theme too.
    bare = QImage(image.size(), QImage.Format.Format_RGB32)
    bare.fill(Qt.GlobalColor.white)
    with QPainter(bare) as painter:
        painter.drawImage(bare.rect(), image)
    return bare


def _smaller_encoding(image: QImage) -> bytes:
    """JPEG blurs lines and type, so it has to save a good deal."""
    png = _encoded(image, b"png", -1)
    jpeg = _encoded(image, b"jpeg", 88)
    return png if len(png) <= min(max(_SMALL, 2 * len(jpeg)), MOST_PICTURE_BYTES) else jpeg


def _encoded(image: QImage, kind: bytes, quality: int) -> bytes:
    buffer = QBuffer()
    writer = QImageWriter(buffer, kind)
    writer.setQuality(quality)
    if not writer.write(image):
        raise InputError(f"The picture could not be stored: {writer.errorString()}.")
    return bytes(buffer.data().data())
