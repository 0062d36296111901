"""Pinned releases of real projects, downloaded on first use into $CORPORA or a temporary folder."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

from tests.support import git

FOLDER = Path(os.environ.get("CORPORA", Path(tempfile.gettempdir(), "corpora"))).resolve()
WHEELS = {
    "django": ["django==5.2.7"],
    "scrapy": ["scrapy==2.13.3"],
    "homeassistant": ["homeassistant==2025.10.1", "--python-version", "3.13.2"],
}


def project(name):
    """The folder of a release; NAME-git is the same as a repository. Do not edit it."""
    root = FOLDER / name
    if not root.is_dir():
        FOLDER.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
            tree = Path(scratch, "tree")
            if name.endswith("-git"):
                shutil.copytree(project(name.removesuffix("-git")), tree)
                git(tree, "init", "-q")
                git(tree, "add", "-A")
            else:
                download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
                subprocess.run([*download, "-d", scratch, *WHEELS[name]], check=True)
                with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
                    wheel.extractall(tree, [member for member in wheel.namelist() if ".dist-info/" not in member])
            tree.rename(root)
    return root


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder).resolve()


@contextmanager
def copy_of(name):
    """A project that may be edited."""
    with scratch() as folder:
        yield Path(shutil.copytree(project(name), folder / "tree"))
