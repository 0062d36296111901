"""Paths as the index spells them: relative to the root, with `/`. The root itself is ""."""

import os
import posixpath


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def child_of(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def folders_above(path: str) -> list[str]:
    """From the path's own folder up to the root."""
    folders = []
    while path:
        path = folder_of(path)
        folders.append(path)
    return folders


def join(folder: str, *parts: str) -> str | None:
    """The normalised path, or None where it leaves the root. From an installed package's folder, it is absolute."""
    path = posixpath.normpath(posixpath.join(folder, *parts))
    if not folder.startswith("/") and (path == ".." or path.startswith(("../", "/"))):
        return None
    return "" if path == "." else path


_NAMED_FILES = {
    ".rb": "rakefile gemfile guardfile capfile vagrantfile podfile fastfile brewfile berksfile thorfile dangerfile",
    ".py": "sconstruct sconscript wscript",
    ".sh": ".bashrc .bash_profile .bash_aliases .bash_logout .profile pkgbuild",
    ".toml": "pipfile cargo.lock poetry.lock uv.lock pdm.lock",
    ".json": "composer.lock pipfile.lock flake.lock deno.lock bun.lock .babelrc .swcrc",
    ".yaml": "pubspec.lock podfile.lock .clang-format .clang-tidy .yamllint",
}
_BY_NAME = {name: extension for extension, names in _NAMED_FILES.items() for name in names.split()}


def extension_of(path: str) -> str:
    """In lower case. A file that is known by its whole name has the extension of its language."""
    name = path[path.rfind("/") + 1 :]
    dot = name.rfind(".")
    extension = _BY_NAME.get(name.lower()) or (name[dot:] if dot > 0 else "")
    # To compilers, a capital C is C++.
    return ".cpp" if extension == ".C" and not name.isupper() else extension.lower()


def stem_of(path: str) -> str:
    """What a module or a component is called: its file's name, or its folder's where the file stands for that."""
    *folders, file = path.replace(os.sep, "/").split("/")
    stem = file.partition(".")[0]
    return folders[-1] if folders and stem in ("__init__", "index", "mod") else stem or file


def is_inside(root: str, file: str) -> bool:
    return os.path.realpath(file).startswith(os.path.join(root, ""))


def enclosing_repository(folder: str) -> str | None:
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder
