import os
import sys

import pytest

from regviz.data.atomic import replacing

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="modes and groups are POSIX's")


def rewritten(path):
    with replacing(path) as temporary:
        temporary.write_text("new")
    assert path.read_text() == "new" and list(path.parent.iterdir()) == [path]
    return path.stat()


@pytest.fixture
def shared(tmp_path):
    (path := tmp_path / "shared").write_text("old")
    path.chmod(0o660)
    os.utime(path, (0, 0))
    return path


def test_a_shared_file_stays_with_its_group(shared):
    groups = {4242} if os.geteuid() == 0 else set(os.getgroups()) - {shared.stat().st_gid}
    if not groups:
        pytest.skip("this user is in one group only")
    os.chown(shared, -1, group := min(groups))
    status = rewritten(shared)
    assert (status.st_gid, status.st_mode & 0o777) == (group, 0o660) and status.st_mtime > 0


def test_a_share_that_refuses_chmod_and_chown_can_be_saved_to(shared, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(os, "chmod", refuse)
    monkeypatch.setattr(os, "chown", refuse)
    assert rewritten(shared).st_mode & 0o007 == 0
