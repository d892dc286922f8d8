"""The files in a folder or a zip, as a course site downloads them. Nothing is unpacked to disk."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from regviz.errors import InputError
from regviz.homework import ASSIGNMENT_SUFFIX, HAND_IN_SUFFIX, schema
from regviz.homework.hand_ins import hand_in_from, one_line
from regviz.homework.schema import HandIn
from regviz.work import steps

MOST_FILES, MOST_UNPACKED_BYTES = 20_000, 10**9  # over a download, with the zips inside it
MOST_INNER_ZIP_BYTES, DEEPEST_ZIP = 100 * 10**6, 3
_CLUTTER = re.compile(
    r"(^|/)(__MACOSX/.*|\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini)$"
    r"|_attempt_\d{4}(-\d\d){5}\.txt$"  # Blackboard's receipt
    r"|_assignsubmission_(onlinetext|comments)_?/"
)
_ACCOUNTS = [
    re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_file.*"),  # Moodle
    re.compile(r".+?_(?P<name>[^_]+)_attempt_\d{4}(?:-\d\d){5}.*"),  # Blackboard
    re.compile(r"(?P<name>[^\s\d_A-Z]+)_(?P<late>LATE_|late_)?(?P<id>\d{2,})_\d{3,}_.+"),  # Canvas
]
_FAULTS = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, eq=False)
class Upload:
    file: str  # its path in the download
    hand_in: HandIn | None
    fault: str = ""

    @property
    def _by(self) -> dict[str, str]:
        """The outermost name that a site gave, since the student chose the inner ones."""
        found = (pattern.fullmatch(part) for part in self.file.split("/") for pattern in _ACCOUNTS)
        return next((match.groupdict("") for match in found if match), {})

    @property
    def account(self) -> str:
        """Who the course site says that it is from, or ""."""
        by = self._by
        return f"{by['name']} ({by['id']})" if by.get("id") else by.get("name", "")

    @property
    def late(self) -> bool:
        return bool(self._by.get("late"))


def uploads_in(source: Path) -> list[Upload]:
    """Only the download itself can be refused. A fault in one of its files is that upload's."""
    if not source.exists():
        raise InputError(f"There is no folder or zip '{source}'.")
    reader = _Reader()
    if source.is_dir():
        paths = _paths_in(source)
        reader.spend(len(paths), 0)
        named = [(path.relative_to(source).as_posix(), path) for path in paths]
        return [u for name, path in steps(named) for u in reader.file(name, partial(_opened, path), 0)]
    if source.suffix.lower() != ".zip" and not zipfile.is_zipfile(source):
        return list(reader.file(source.name, partial(_opened, source), 0))
    try:
        with source.open("rb") as file:
            return list(reader.zip("", file, 1))
    except InputError:
        raise
    except _FAULTS:
        raise InputError(f"{source.name} is damaged, or is not a zip. Download it again.") from None


def _paths_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    for parent, _, names in os.walk(folder):
        found += (path for name in names if (path := Path(parent, name)).is_file() or not path.exists())
        if len(found) > MOST_FILES:
            break
    return sorted(found)


class _Reader:
    def __init__(self) -> None:
        self._files = self._bytes = 0

    def spend(self, files: int, size: int) -> None:
        if self._files + files > MOST_FILES:
            raise InputError(f"A download may hold at most {MOST_FILES:,} files.")
        if self._bytes + size > MOST_UNPACKED_BYTES:
            raise InputError(f"A download may unpack to at most {MOST_UNPACKED_BYTES // 10**9} GB.")
        self._files, self._bytes = self._files + files, self._bytes + size

    def zip(self, prefix: str, file: IO[bytes], depth: int) -> Iterator[Upload]:
        with zipfile.ZipFile(file) as archive:
            members = sorted((m for m in archive.infolist() if not m.is_dir()), key=lambda member: member.filename)
            self.spend(len(members), sum(member.file_size for member in members))
            for member in steps(members):
                yield from self.file(prefix + _name_of(member), partial(_unpacking, archive, member), depth)

    def file(self, name: str, opened: Callable[[], IO[bytes]], depth: int) -> Iterator[Upload]:
        if _CLUTTER.search(name):
            return
        name = one_line(name)
        try:
            with opened() as file:
                if name.lower().endswith(".zip"):
                    yield from list(self._inner_zip(name, file, depth))
                else:
                    yield Upload(name, _hand_in(PurePosixPath(name).name, file))
        except InputError as error:
            yield Upload(name, None, one_line(str(error)))
        except _FAULTS as error:
            yield Upload(name, None, one_line(f"It cannot be read: {getattr(error, 'strerror', None) or error}"))

    def _inner_zip(self, name: str, file: IO[bytes], depth: int) -> Iterator[Upload]:
        if depth == DEEPEST_ZIP:
            raise InputError(f"It is a zip inside {DEEPEST_ZIP} others.")
        if depth:  # seeking back in a packed file unpacks it again
            if len(content := file.read(MOST_INNER_ZIP_BYTES + 1)) > MOST_INNER_ZIP_BYTES:
                raise InputError(f"A zip inside a zip may be at most {MOST_INNER_ZIP_BYTES // 10**6} MB.")
            file = io.BytesIO(content)
        return self.zip(f"{name}/", file, depth + 1)


def _name_of(member: zipfile.ZipInfo) -> str:
    """Many programs write UTF-8 without saying so."""
    name = member.filename.replace("\\", "/")
    try:
        return name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    except UnicodeError:
        return name


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _unpacking(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    """Python bounds what it unpacks at a time only for the usual method."""
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("It has a password, or is packed in an unusual way. Unpack the zip, and grade the folder.")
    return archive.open(member)


def _hand_in(name: str, file: IO[bytes]) -> HandIn:
    """By its content, since sites and students rename files."""
    start = file.read(200)
    if name.lower().endswith(ASSIGNMENT_SUFFIX) and schema.HAND_IN_FORMAT.encode() not in start:
        raise InputError("It is the assignment itself, which holds no answers.")
    if HAND_IN_SUFFIX not in name.lower() and schema.HAND_IN_FORMAT.encode() not in start:
        raise InputError("It is not a hand-in.")
    return hand_in_from(start + file.read(schema.MOST_HAND_IN_BYTES), "It")
