"""Reading and writing regviz's own files: versioned JSON, checked against a schema."""

import hashlib
import re
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TypeVar

import msgspec

from regviz.data.atomic import replacing
from regviz.errors import InputError
from regviz.scene import schema
from regviz.scene.records import record_of, scene_of
from regviz.scene.scenes import Scene
from regviz.scene.upgrades import current_record
from regviz.work import blocks

SUFFIX = ".regviz"
MOST_BYTES = 500 * 10**6
MOST_VALUES = 30 * 10**6
_LIMITS = f"the most that regviz opens: {MOST_BYTES // 10**6} MB and {MOST_VALUES // 10**6} million values"
_FORMAT = "regviz-scene"
_BOM = b"\xef\xbb\xbf"

File = TypeVar("File", bound=schema.Header)


def scene_path(name: str | PathLike[str]) -> Path:
    """With the suffix, if the name lacks it."""
    return Path(str(name).removesuffix(SUFFIX) + SUFFIX)


def save_scene(scene: Scene, path: Path) -> bytes:
    if scene.document.points.frame.n > schema.MOST_POINTS:
        raise InputError(f"A scene holds at most {schema.MOST_POINTS:,} points. Export them as CSV instead.")
    if len(scene.document.saved_columns) > schema.MOST_COLUMNS:
        raise InputError(f"A scene holds at most {schema.MOST_COLUMNS:,} columns. Keep only those in use.")
    return write_file(
        schema.SceneFile(_FORMAT, schema.VERSION, msgspec.Raw(msgspec.json.encode(record_of(scene, path.parent)))), path
    )


def load_scene(path: Path) -> Scene:
    content = read_file(path, schema.SceneFile, _FORMAT, schema.VERSION)
    try:
        return scene_of(current_record(content.scene, content.version), path.parent)
    except InputError as error:
        raise InputError(f"{path.name} is damaged. {error}") from None


def _too_many_values(content: bytes) -> bool:
    """Decoded, each takes 32 bytes. They are counted in blocks, so that the window is never kept waiting."""
    return sum(content.count(b",", part.start, part.stop) for part in blocks(len(content), 2**20)) > MOST_VALUES


def write_file(content: schema.Header, path: Path) -> bytes:
    """Replace the file in one step, and give its fingerprint."""
    encoded = msgspec.json.encode(content)
    if len(encoded) > MOST_BYTES or _too_many_values(encoded):
        raise InputError(f"{path.name} would be past {_LIMITS}.")
    with replacing(path) as temporary:
        temporary.write_bytes(encoded)
    return hashlib.sha256(encoded).digest()


def format_of(path: Path) -> str:
    """What a file says that it is, or "". `read_file` names any fault."""
    try:
        content = path.read_bytes() if path.stat().st_size <= MOST_BYTES else b""
        return msgspec.json.decode(content.removeprefix(_BOM), type=schema.Header).format
    except (OSError, RecursionError, msgspec.MsgspecError, UnicodeDecodeError):
        return ""


def own_suffix(path: Path) -> str:
    """A course site or a browser may rename homework, so that goes by how it starts."""
    if not path.is_file():  # reading a pipe would use it up
        return path.suffix.lower()
    with suppress(OSError), path.open("rb") as file:
        if found := re.match(rb'{"format":"(regviz-assignment|regviz-hand-in)"', file.read(40)):
            return "." + found[1].decode().replace("hand-in", "handin")
    return path.suffix.lower()


def read_file(path: Path, kind: type[File], format_name: str, newest: int) -> File:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path.name} is past {_LIMITS}.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return decoded_file(content, path.name, kind, format_name, newest)


def decoded_file(content: bytes, name: str, kind: type[File], format_name: str, newest: int) -> File:
    noun, content = format_name.replace("-", " ", 1), content.removeprefix(_BOM)
    try:
        if _too_many_values(content):
            raise InputError(f"{name} is past {_LIMITS}.")
        header = msgspec.json.decode(content, type=schema.Header)
        if header.format != format_name:
            raise InputError(f"{name} is not a {noun}: its format is '{header.format[:40]}'.")
        if header.version > newest:
            raise InputError(
                f"{name} was saved by a newer regviz (format version {header.version}; this one reads up to "
                f"{newest}). Update regviz to open it."
            )
        return msgspec.json.decode(content, type=kind)
    except RecursionError:
        raise InputError(f"{name} is damaged: it is nested more deeply than any {noun}.") from None
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        raise InputError(f"{name} is damaged, or is not a {noun}: {error}.") from None
