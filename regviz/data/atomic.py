"""Writing a file so that a crash or a full disk never damages the one it replaces."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from regviz.errors import InputError

UNFINISHED = ".regviz-"  # starts the name of a file that is being written


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file beside `path` that takes its place if the block succeeds."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f"{UNFINISHED}{os.urandom(6).hex()}.part"
    try:
        if target.exists():
            if not target.is_file():
                raise OSError(errno.EINVAL, "It is a folder" if target.is_dir() else "It is not a file")
            # The mode counts too, because an administrator has access to everything.
            if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
                raise OSError(errno.EACCES, "It is read-only")
            _make_like(target, temporary)
        else:
            temporary.touch(exist_ok=False)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    except OSError as error:
        cause = "its folder does not exist" if error.errno == errno.ENOENT else error.strerror or str(error)
        raise InputError(f"Cannot write {path}: {cause[:1].lower()}{cause[1:]}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _make_like(original: Path, new: Path) -> None:
    """An empty file with the original's group, owner and permissions, as far as the file system lets them be set."""
    status = original.stat()
    new.touch(status.st_mode & 0o666 | 0o600, exist_ok=False)
    if hasattr(os, "chown"):
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):  # anyone may be allowed the first alone
            with suppress(OSError):
                os.chown(new, owner, group)
    with suppress(OSError):
        shutil.copystat(original, new)


def require_apart(target: Path, source: Path | None) -> None:
    """An export holds only some of a table, so it must never take the table's place."""
    with suppress(OSError):
        if source is not None and source.samefile(target):
            raise InputError(f"{target.name} is the file that the data was read from. Export to another name.")


def fingerprint(path: Path) -> bytes | None:
    """Of a file's content, which a share's clocks and inode numbers do not vouch for. None if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
    return None
