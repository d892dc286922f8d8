"""A student's work between sittings: a file for each assignment and student, in the format of a hand-in."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from regviz.data.atomic import replacing
from regviz.errors import InputError
from regviz.homework import ASSIGNMENT_SUFFIX, HAND_IN_SUFFIX, schema
from regviz.homework.hand_ins import load_hand_in, save_hand_in
from regviz.homework.imprints import digest
from regviz.homework.own_data import folded
from regviz.homework.schema import HandIn, Reply, Student


class Satchel:
    """By the assignment's title, so that work carries over to a mended copy of it."""

    def __init__(self, folder: Path, title: str) -> None:
        self._folder, self._title = folder / digest(title), title
        self.copy = self._folder / f"copy{ASSIGNMENT_SUFFIX}"  # for when only a hand-in is opened

    def students(self) -> list[HandIn]:
        """All who have worked on it here, the latest first."""
        found = []
        for path in self._folder.glob(f"*{HAND_IN_SUFFIX}"):
            with suppress(InputError):
                found.append(load_hand_in(path))
        return sorted(found, key=lambda work: -work.saved)

    def replies(self, student: Student) -> list[Reply]:
        """The latest first. Raises InputError if there is work that cannot be read, which is then never replaced."""
        path = self._path(student)
        return sorted(load_hand_in(path).replies, key=lambda reply: -reply.changed) if path.exists() else []

    def keep(self, student: Student, replies: Iterable[Reply], *, only_newer: bool = False) -> None:
        """The others stay as the file has them, which may be as another window left them."""
        kept = {reply.asked: reply for reply in self.replies(student)}
        for reply in replies:
            if (old := kept.get(reply.asked)) is None or reply.changed > old.changed:
                kept[reply.asked] = reply
            elif not only_newer:  # the clock has gone back
                kept[reply.asked] = structs.replace(reply, changed=min(old.changed + 1, 1e11))
        self._make_folder()
        work = HandIn(schema.HAND_IN_FORMAT, schema.VERSION, self._title, student, time.time(), list(kept.values()))
        save_hand_in(work, self._path(student))

    def set_aside(self, student: Student) -> Path:
        """Work that cannot be read gets another name, so that the student can go on."""
        path = self._path(student)
        try:
            return path.rename(path.with_suffix(f".{time.time_ns()}.damaged"))
        except OSError as error:
            raise InputError(f"Cannot read or rename {path}: {error.strerror}.") from None

    def keep_copy(self, assignment: Path) -> None:
        if assignment != self.copy:
            self._make_folder()
            with replacing(self.copy) as temporary:
                temporary.write_bytes(assignment.read_bytes())

    def _make_folder(self) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make {self._folder}: {error.strerror}.") from None

    def _path(self, student: Student) -> Path:
        return self._folder / f"{digest(folded(student.name), folded(student.number))}{HAND_IN_SUFFIX}"
