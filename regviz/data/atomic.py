"""Writing a file so that a crash or a full disk never damages the one it replaces."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from regviz.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file beside `path`, with the same suffix, that takes its place if the block succeeds."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".regviz-{os.urandom(6).hex()}{path.suffix}"
    try:
        if exists := target.exists():
            if not target.is_file():
                raise OSError(errno.EINVAL, "It is a folder" if target.is_dir() else "It is not a file")
            # The mode counts too, because an administrator has access to everything.
            if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
                raise OSError(errno.EACCES, "It is read-only")
        temporary.touch(0o600 if exists else 0o666, exist_ok=False)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if exists:
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        cause = "its folder does not exist" if error.errno == errno.ENOENT else error.strerror or str(error)
        raise InputError(f"Cannot write {path}: {cause[:1].lower()}{cause[1:]}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()
