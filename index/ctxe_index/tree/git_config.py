"""The part of git's configuration that decides what it ignores."""

import os
import re
from typing import NamedTuple

from ctxe_index.base.stamps import settled_stamp_at, stamp_at
from ctxe_index.tree.git import GitError, Repository, run_git

_INCLUDE = re.compile(r"include(if\..*)?\.path")
_BEARS_ON_IGNORING = re.compile(r"core\.excludesfile|core\.ignorecase|include", re.IGNORECASE)


class IgnoreConfig(NamedTuple):
    excludes_file: str | None
    ignore_case: bool
    sources: tuple[str, ...]
    """The files, present or not, in which a change may change the above."""
    error: str | None = None


_known: dict[tuple[object, ...], tuple[IgnoreConfig, list[str | None]]] = {}


def ignore_config(repository: Repository | None) -> IgnoreConfig:
    """Outside a repository, the user's own. Git is asked again only once one of the sources has changed."""
    key = repository, environment_key()
    config, stamps = _known.get(key, (None, []))
    if config is None or config.error or stamps != list(map(stamp_at, config.sources)):
        config = _read(repository)
        _known[key] = config, list(map(settled_stamp_at, config.sources))
    return config


def environment_key() -> tuple[str, ...]:
    """What this process's environment adds. Processes that differ in it may list different files."""
    given = [os.environ.get("GIT_CONFIG_PARAMETERS", "")]
    for name, value in sorted(os.environ.items()):
        if name.startswith("GIT_CONFIG_KEY_"):
            given.append(f"{value}={os.environ.get(name.replace('KEY', 'VALUE'))}")
    return *_user_files(), os.environ.get("GIT_CONFIG_NOSYSTEM", ""), *filter(_BEARS_ON_IGNORING.search, given)


def _read(repository: Repository | None) -> IgnoreConfig:
    excludes_file, *sources = _user_files()
    folder = repository.top if repository else os.path.abspath(os.sep)
    if repository:
        sources += [repository.config_file, f"{repository.git_folder}/config.worktree"]
    # Named outright, a repository's config is read even where safe.directory distrusts it. Reading runs nothing.
    where = [f"--git-dir={repository.git_folder}"] if repository else []
    try:
        fields = os.fsdecode(run_git(folder, *where, "config", "--list", "--show-origin", "-z")).split("\0")
    except GitError as error:
        return IgnoreConfig(excludes_file, False, tuple(sources), str(error))
    ignore_case = False
    for origin, entry in zip(fields[::2], fields[1::2], strict=False):
        key, has_value, value = entry.partition("\n")
        file = os.path.join(folder, origin.removeprefix("file:"))
        sources += [file] if origin.startswith("file:") else []
        if key == "core.excludesfile":
            excludes_file = value and os.path.join(folder, os.path.expanduser(value))
        elif key == "core.ignorecase":
            ignore_case = not has_value or value.lower() not in ("false", "no", "off", "0", "")
        elif _INCLUDE.fullmatch(key):
            sources.append(os.path.join(os.path.dirname(file), os.path.expanduser(value)))
            sources += [f"{repository.git_folder}/HEAD"] if repository and key.startswith("includeif.onbranch") else []
    return IgnoreConfig(excludes_file or None, ignore_case, tuple(dict.fromkeys(sources)))


def _user_files() -> list[str]:
    """The default ignore file, then the config files outside any repository."""
    home = os.environ.get("HOME") or os.path.expanduser("~")
    folder = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config"), "git")
    chosen = os.environ.get("GIT_CONFIG_GLOBAL")
    own = [chosen] if chosen else [os.path.join(folder, "config"), os.path.join(home, ".gitconfig")]
    system = os.environ.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig"
    return list(map(os.path.abspath, [os.path.join(folder, "ignore"), system, *own]))
