import sys
from types import SimpleNamespace

import pytest

from tests.support import write_tree

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a watcher")


@pytest.mark.parametrize(
    ("point", "kind", "problem"),
    [
        ("share", "nfs4", "a nfs4 disk at share/ does not report every change"),
        ("share/a.py", "ext4", "share/a.py is a mounted file"),
        ("share", "tmpfs", None),
        ("node_modules", "nfs4", None),
    ],
)
def test_a_listed_mount_that_reports_no_changes_stops_the_watcher(tools, root, monkeypatch, point, kind, problem):
    write_tree(root, {"share/a.py": "", "node_modules/b.js": ""})
    mounts = [
        SimpleNamespace(mountpoint="/", fstype="ext4"),
        SimpleNamespace(mountpoint=str(root / point), fstype=kind),
    ]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: mounts)

    status = tools("project_index_status")
    assert status["watching"] == (problem is None)
    assert problem in status["text"] if problem else not status["scanErrors"]
