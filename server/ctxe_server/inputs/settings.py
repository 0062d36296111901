"""Settings: defaults, then the root's `.ctxe.toml`, then the client or the flags."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.base.source import decode, open_regular
from ctxe_index.model.languages import BY_EXTENSION, extension_for
from ctxe_index.model.options import DEFAULT_SKIP_DIRS, IndexOptions
from ctxe_server.inputs.fields import Spec, check, field_named

FILE_NAME = ".ctxe.toml"
MAX_FILE_BYTES = 1 << 20
# A repository is untrusted, and these choose what is read and written outside it.
CLIENT_ONLY = ("cache_dir", "max_cache_bytes", "log_file", "allowed_roots", "environments")


def _setting(help: str, default: Any, minimum: int | None = None, maximum: int | None = None) -> Any:
    return attrs.field(default=default, metadata={Spec: Spec(help, minimum=minimum, maximum=maximum)})


def _language_entries(given: object) -> tuple[str, ...]:
    """A table of globs, or `GLOB=LANGUAGE` as flags give it."""
    from ctxe_index.queries.symbols import glob_filter

    entries = [f"{glob}={name}" for glob, name in given.items()] if isinstance(given, Mapping) else given
    entries = entries if isinstance(entries, list | tuple) else [entries]
    try:
        for entry in entries:
            if not isinstance(entry, str) or not all(entry.rpartition("=")):
                raise InputError('give a glob and its language, as "*.inc" = "php"')
            glob, _, name = entry.rpartition("=")
            glob_filter(glob)
            extension_for(name)
    except InputError as error:
        raise InputError(f"languages: {error}") from None
    return tuple(map(str, entries))


@attrs.frozen
class Settings:
    skip_dirs: tuple[str, ...] = _setting("names of folders to leave out", DEFAULT_SKIP_DIRS)
    include_exts: tuple[str, ...] = _setting("extensions of the files to parse", tuple(BY_EXTENSION))
    languages: tuple[str, ...] = attrs.field(
        default=(),
        metadata={Spec: Spec("the language of some files, each as GLOB=LANGUAGE", convert=_language_entries)},
    )
    exclude: tuple[str, ...] = _setting("gitignore patterns of files to leave out", ())
    max_scan_bytes: int = _setting("larger files are listed but not parsed", 2 << 20, 1, 64 << 20)
    max_context_len: int = _setting("most characters of a signature or source line", 240, 1)
    max_hits: int = _setting("the default limit of a list", 120, 1)
    slice_bytes: int = _setting("the default length of a slice", 4096, 1, 16 << 20)
    interval_ms: int = _setting("time between full checks of the tree", 300_000, 5000, 86_400_000)
    savings_enabled: bool = _setting("whether calls are recorded in the savings ledger", True)
    savings_max_rows: int = _setting("how many recent calls the ledger keeps one by one", 500, 0)
    history_max_rows: int = _setting("how many heals the index remembers", 200, 0)
    cache_dir: str | None = _setting("where indexes and spill files are kept", None)
    max_cache_bytes: int = _setting("past this total, the least recently used indexes are removed", 2 << 30, 0)
    log_file: str | None = _setting("where a server writes its log, capped at 1 MB", None)
    allowed_roots: tuple[str, ...] = _setting("folders that a server may read besides its workspace", ())
    environments: tuple[str, ...] = _setting("Python environments or node_modules folders outside the root", ())

    @property
    def cache_folder(self) -> Path:
        if self.cache_dir:
            return Path(self.cache_dir).expanduser().resolve()
        return _own_folder("cache")

    @property
    def spill_folder(self) -> Path:
        return self.cache_folder / "spill"

    def is_in_environment(self, file: Path) -> bool:
        """Whether a path with no links lies in one of the user's own environments."""
        folders = (*self.environments, *_active_environments())
        return any(file.is_relative_to(Path(folder).expanduser().resolve()) for folder in folders)

    def index_options(self) -> IndexOptions:
        languages = (entry.rpartition("=") for entry in self.languages)
        return IndexOptions(
            folder=str(self.cache_folder / "index"),
            skip_dirs=self.skip_dirs,
            extensions=tuple(sorted("." + extension.lstrip("*.").lower() for extension in self.include_exts)),
            languages=tuple((glob, extension_for(name)) for glob, _, name in languages),
            exclude=self.exclude,
            max_scan_bytes=self.max_scan_bytes,
            history_max_rows=self.history_max_rows,
            max_cache_bytes=self.max_cache_bytes,
            environments=tuple(map(os.path.expanduser, self.environments)),
            active_environments=_active_environments(),
            other_roots=tuple(map(os.path.expanduser, self.allowed_roots)),
        )


def _active_environments() -> tuple[str, ...]:
    return tuple(filter(os.path.isabs, (os.environ.get(name, "") for name in ("VIRTUAL_ENV", "CONDA_PREFIX"))))


class Layer(NamedTuple):
    """The good values of one source of settings, and a message for each bad one."""

    values: Mapping[str, Any] = {}
    problems: tuple[str, ...] = ()

    def under(self, upper: "Layer") -> "Layer":
        return Layer({**self.values, **upper.values}, self.problems + upper.problems)


def data_folder() -> Path:
    return _own_folder("data")


def client_layer(given: object) -> Layer:
    """Settings as a client sends them: bare, or under the key `ctxe`."""
    if isinstance(given, Mapping) and "ctxe" in given:
        given = given["ctxe"]
    if not isinstance(given, Mapping):
        return Layer() if given in (None, []) else Layer(problems=("settings: expected an object",))
    return _layer(given, "settings", trusted=True)


def file_layer(root: Path) -> Layer:
    file = root / FILE_NAME
    if not os.path.lexists(file):
        return Layer()
    import tomllib

    try:
        if not Path(os.path.realpath(file)).is_relative_to(root):
            raise ValueError("it is a link that leaves the root")
        with open_regular(file) as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise ValueError("it is over 1 MiB")
        table = tomllib.loads(decode(data))
    except (OSError, ValueError, RecursionError) as error:
        return Layer(problems=(f"{FILE_NAME} is ignored: {getattr(error, 'strerror', None) or error}",))
    return _layer(table, FILE_NAME, trusted=False)


def _layer(given: Mapping[str, Any], origin: str, *, trusted: bool) -> Layer:
    values, problems = {}, []
    for key, value in given.items():
        try:
            field = field_named(Settings, key, "setting")
            if field.name in CLIENT_ONLY and not trusted:
                raise InputError(f"{key} cannot be set by a repository; set it in the client or by a flag")
            if value is not None:
                values[field.name] = check(field, value)
        except InputError as error:
            problems.append(f"{origin}: {error}")
    return Layer(values, tuple(problems))


def _own_folder(part: Literal["cache", "data"]) -> Path:
    if home := os.environ.get("CTXE_HOME"):
        return Path(home).expanduser().resolve() / part
    from platformdirs import user_cache_path, user_data_path

    return (user_cache_path if part == "cache" else user_data_path)("ctxe", appauthor=False).resolve()
