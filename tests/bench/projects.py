"""Pinned releases of public projects, downloaded on first use into $CORPORA or a temporary folder.

Git repositories are cloned to $CLONES/OWNER+NAME/repo, unless one is there.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from contextlib import contextmanager
from pathlib import Path

from tests.support import git

FOLDER = Path(os.environ.get("CORPORA", Path(tempfile.gettempdir(), "corpora"))).resolve()
CLONES = Path(os.environ.get("CLONES", FOLDER / "clones")).resolve()
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
NPM_INSTALL = ["npm", "install", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--loglevel=error"]

# "git:OWNER/NAME@COMMIT" is followed by the paths to take. After " + " come the packages to install in the tree.
RELEASES = {
    "django": "pypi:django==5.2.7",
    "django-2.2": "pypi:django==2.2",
    "scrapy": "pypi:scrapy==2.13.3",
    "homeassistant": "pypi:homeassistant==2025.10.1 --python-version 3.13.2",
    "rxjs": "npm:rxjs@7.8.2",
    "three": "npm:three@0.180.0",
    "excalidraw": "git:excalidraw/excalidraw@4872083c044491b6d5c96ae134a75464f96d6831"
    " packages excalidraw-app package.json tsconfig.json .gitignore"
    " + npm:react@19.0.0 react-dom@19.0.0 @types/react@19.0.10 @types/react-dom@19.0.4 csstype@3.1.3 clsx@1.1.1"
    " jotai@2.11.0 jotai-scope@0.7.2 radix-ui@1.4.3 roughjs@4.6.4 socket.io-client@4.7.2"
    " @socket.io/component-emitter@3.1.2 @testing-library/react@16.2.0 @testing-library/dom@10.4.0",
    "paperless": "git:paperless-ngx/paperless-ngx@b0e0e8a35"
    " src/*.py src/*.html src-ui/src/app src-ui/tsconfig.json docs/*.md pyproject.toml",
    "elk": "git:elk-zone/elk@ae4ebf33",
    "monorepo": "git:deepseek-ai/deepseek-harness@b150a551b8d465e31e418e1b2eaf5e79bbb7d28e",
    "mealie": "git:mealie-recipes/mealie@a7c8b33cca37882f687a0528f93631545de74f1d"
    " mealie tests/*.py pyproject.toml .gitignore"
    " + pypi:fastapi==0.115.2 starlette==0.37.2 sqlalchemy==2.0.36 pydantic==2.9.2 pydantic-core==2.23.4"
    " pydantic-settings==2.6.0 annotated-types==0.6.0 typing-extensions==4.12.2 httpx==0.27.2 pytest==8.3.3",
}


def project(name):
    """The folder of a release; NAME-git is the same as a repository. Do not edit it."""
    root = FOLDER / name
    if not root.is_dir():
        FOLDER.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
            tree = Path(folder, "tree")
            if name.endswith("-git"):
                shutil.copytree(project(name.removesuffix("-git")), tree, symlinks=True)
                git(tree, "init", "-q")
                git(tree, "add", "-A")
            else:
                (source, spec), *installs = (step.split(":", 1) for step in RELEASES[name].split(" + "))
                tree.mkdir()
                {"pypi": _unpack_wheel, "npm": _unpack_tarball, "git": _unpack_commit}[source](spec, tree)
                for registry, packages in installs:
                    {"pypi": _install_wheels, "npm": _install_modules}[registry](packages.split(), tree)
            tree.rename(root)
    return root


def origin_of(name):
    """The clone that a project comes from, and its commit."""
    repository, _, commit = RELEASES[name].split()[0].removeprefix("git:").partition("@")
    return _clone(repository), commit


def export(repository, commit, paths, tree):
    archive = subprocess.check_output(["git", "-C", repository, "archive", commit, *paths])
    subprocess.run(["tar", "-x"], cwd=tree, input=archive, check=True)


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder).resolve()


@contextmanager
def copy_of(name):
    """A project that may be edited."""
    with scratch() as folder:
        yield Path(shutil.copytree(project(name), folder / "tree", symlinks=True))


def _clone(repository):
    clone = CLONES / repository.replace("/", "+") / "repo"
    if not clone.is_dir():
        subprocess.run(["git", "clone", "--bare", f"https://github.com/{repository}.git", clone], check=True)
    return clone


def _unpack_commit(spec, tree):
    repository, _, rest = spec.partition("@")
    commit, *paths = rest.split()
    export(_clone(repository), commit, paths, tree)


def _unpack_wheel(spec, tree):
    subprocess.run([*PIP, "download", "--no-deps", "--only-binary=:all:", "-d", tree.parent, *spec.split()], check=True)
    with zipfile.ZipFile(next(tree.parent.glob("*.whl"))) as wheel:
        wheel.extractall(tree, [member for member in wheel.namelist() if ".dist-info/" not in member])


def _unpack_tarball(spec, tree):
    tarball = subprocess.check_output(["npm", "pack", "-s", spec], cwd=tree.parent, text=True).strip()
    members = ["package/src", "package/package.json"]
    subprocess.run(["tar", "-xzf", tree.parent / tarball, "--strip-components=1", *members], cwd=tree, check=True)


def _install_wheels(packages, tree):
    venv.create(tree / ".venv", symlinks=True)
    [target] = tree.glob(".venv/lib/*/site-packages")
    options = ["--no-deps", "--no-compile", "--only-binary=:all:"]
    subprocess.run([*PIP, "install", *options, "-t", target, *packages], check=True)


def _install_modules(packages, tree):
    """Beside the tree, so that npm does not read the project's own package.json."""
    subprocess.run([*NPM_INSTALL, "--prefix", tree.parent, *packages], check=True, stdout=subprocess.DEVNULL)
    (tree.parent / "node_modules").rename(tree / "node_modules")
