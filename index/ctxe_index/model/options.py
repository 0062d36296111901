"""The settings that an index needs."""

from typing import NamedTuple

from ctxe_index.model.languages import BY_EXTENSION

DEFAULT_SKIP_DIRS = (
    *(".git", "node_modules", "dist", "out", "build", "coverage"),
    *(".next", ".venv", "venv", "target", ".dsh", ".cache"),
)


class IndexOptions(NamedTuple):
    folder: str
    """Where the SQLite files are kept."""
    skip_dirs: tuple[str, ...] = DEFAULT_SKIP_DIRS
    extensions: tuple[str, ...] = tuple(BY_EXTENSION)
    languages: tuple[tuple[str, str], ...] = ()
    """Globs, each with the extension of the files that its own are read like. The last that matches holds."""
    exclude: tuple[str, ...] = ()
    max_scan_bytes: int = 2 << 20
    history_max_rows: int = 200
    max_cache_bytes: int = 2 << 30
    environments: tuple[str, ...] = ()
    """The user's own folders of installed packages, which may lie outside the root."""
    active_environments: tuple[str, ...] = ()
    other_roots: tuple[str, ...] = ()
    """Folders that the user lets a server read. A link or an editable install may lead there."""
