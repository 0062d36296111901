"""What a running tool may use."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ctxe_index.base.errors import Cancellation, InputError
from ctxe_index.base.stamps import stamp_of
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.barrier import PLAIN, Barrier
from ctxe_server.calls.catalog import Catalog
from ctxe_server.calls.journal import unfinished_note
from ctxe_server.calls.roots import Caller, default_root, may_read, root_named, worktree_holding
from ctxe_server.calls.workspace import NAME_A_ROOT, Workspace, is_too_wide
from ctxe_server.inputs.fields import fields_of, suggestion
from ctxe_server.inputs.paths import PLACE, parse_path, real, relative_to
from ctxe_server.inputs.settings import Settings
from ctxe_server.render.continuations import as_json, as_shell_words
from ctxe_server.render.text import shown

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View

T = TypeVar("T")


class Baseline(NamedTuple):
    """A file that the caller would have read whole without this answer."""

    file: str
    stamp: str
    tokens: int


class Call:
    """One call of one tool. A tool first calls `enter`, which settles the root and its settings."""

    def __init__(self, catalog: Catalog, workspace: Workspace, caller: Caller, cancellation: Cancellation) -> None:
        self.catalog = catalog
        self.workspace = workspace
        self.caller = caller
        self.cancellation = cancellation
        self.root: Path | None = None
        self.baselines: dict[str, Baseline] = {}
        self.grep_tokens: int | None = None
        self.notes: list[str] = []
        """Lines that the runner adds below the tool's text."""
        self.lossy_files: set[str] = set()
        """Files that the answer may quote, in which bytes that are not UTF-8 were replaced."""
        self._root_was_chosen = False
        self._outer_root: Path | None = None
        """The root in which a path led to a nested worktree."""

    def enter(self, root: str | None, *paths: str | None) -> Settings:
        """Choose the root: the one named, else the one that holds one of the paths, else the first."""
        workspace = self.workspace
        hint = next(filter(None, map(self._telling_part, filter(None, paths))), None)
        chosen = root_named(workspace, self.caller, root) if root else default_root(workspace, self.caller, hint)
        self._root_was_chosen = bool(root or hint)
        return self._settle(chosen, hint)

    def enter_to_read(self, root: str | None, path: str | None) -> Settings:
        """For a tool that needs no index of the file. In the shell, one elsewhere does not make its folder the root."""
        if not (self.in_shell and path):
            return self.enter(root, path)
        self.enter(root)
        return self._settle(self._root, self._telling_part(path))

    def _settle(self, root: Path, hint: Path | None) -> Settings:
        worktree = worktree_holding(root, hint) if hint else None
        self.root, self._outer_root = worktree or root, root if worktree else None
        self.notes = [shown(f"Paths are in the worktree {worktree}")] if worktree else []
        self.notes += [f"warning: {problem}" for problem in self.workspace.settings_of(self.root).problems]
        if note := unfinished_note(self.root, in_shell=self.in_shell):
            self.notes.append(shown(f"warning: {note}"))
        return self.settings

    def room_in(self, budget: int) -> int:
        """What the notes leave of a budget."""
        return max(budget - sum(estimate_tokens(note) + 1 for note in self.notes), 1)

    def other_roots(self) -> list[str]:
        """For an answer that found nothing: a line on the root that it searched, and on those that it did not."""
        others = ", ".join(str(folder) for folder in self.workspace.folders if folder != self.root)
        left_out = f". Not searched: {others}; name one with root" if others and not self._root_was_chosen else ""
        return [shown(f"Searched {self.root}{left_out}")]

    @property
    def in_shell(self) -> bool:
        return self.caller.shell_folder is not None

    @property
    def root_to_name(self) -> str | None:
        """A continuation's `root`. Without one, its relative path could mean a file of the first folder."""
        return None if self.root == self.workspace.roots[0] else str(self.root)

    @property
    def settings(self) -> Settings:
        return self.workspace.settings_of(self.root).settings if self.root else self.workspace.settings

    def query(self, answer: Callable[[View], T], barrier: Barrier = PLAIN) -> T:
        """Run `answer` on a fresh view of the root's index. It may be run again, so it changes nothing."""

        def noting(view: View) -> T:
            self.lossy_files.update(view.lossy_files())
            return answer(view)

        return self.workspace.query(
            self._root, noting, self.cancellation, barrier._replace(patience=self.caller.patience)
        )

    def project_path(self, text: str, argument: str) -> str:
        """A path argument as the index spells it. The file need not exist."""
        path = relative_to(self.absolute(text, argument), self._root)
        if path is None:
            raise InputError(f"{argument} {text} is outside the root {self._root}; give a path inside it")
        return path

    def listed_file(self, view: View, text: str, argument: str) -> str:
        """A path argument that must name a listed file; the error suggests the nearest ones."""
        from ctxe_index.queries.symbols import files_meant  # Tools that read no index start without it.

        path = self.project_path(text, argument)
        if view.is_file(path):
            return path
        if view.is_folder(path):
            raise InputError(f"{argument} {text} is a folder; name a file in it")
        if os.path.lexists(self._root / path):
            self.readable_file(text, argument)  # For its error, where a slice would fail too.
            cause = "ignored" if real(self._root / path).is_relative_to(self._root) else "a link that leaves the root"
            raise InputError(f"{argument} {text} is {cause}, so it is not indexed; read it as a slice")
        nearest = files_meant(view, path)
        cure = f"did you mean {', '.join(nearest)}?" if nearest else f"list files with {self.name_of('project_files')}"
        raise InputError(f"{argument} {text} does not exist; {cure}")

    def readable_file(self, text: str, argument: str = "path", *, also: Sequence[Path] = ()) -> Path:
        """The real path of a regular file that this caller may read: in a root, the spill folder or `also`."""
        path = real(named := self.absolute(text, argument))
        named_root = [self._root] if self.root and not is_too_wide(self._root) else []
        folders = [*named_root, self.settings.spill_folder, *map(real, also)]
        is_allowed = any(map(path.is_relative_to, folders)) or self.settings.is_in_environment(path)
        if not may_read(self.workspace, self.caller, path) and not is_allowed:
            cure = NAME_A_ROOT if self.root and not named_root else "add its folder to allowedRoots"
            raise InputError(f"{argument} {text} leads outside the workspace; {cure}")
        if os.path.isdir(path):
            raise InputError(f"{argument} {text} is a folder; name a file in it")
        if not os.path.exists(path):
            if os.path.islink(named):
                raise InputError(f"{argument} {text} is a link that loops or leads nowhere; name a regular file")
            siblings = os.listdir(path.parent) if os.access(path.parent, os.R_OK) and path.parent.is_dir() else []
            raise InputError(f"{argument} {text} does not exist{suggestion(path.name, siblings)}")
        if not os.path.isfile(path):
            raise InputError(f"{argument} {text} is a pipe, socket or device; name a regular file")
        return path

    def spelled(self, path: Path) -> str:
        """How an answer names a file: relative to the root where it lies inside."""
        return (relative_to(path, self.root) if self.root else None) or str(path)

    def name_of(self, tool: str) -> str:
        return f"ctxe {self.catalog.commands[tool]}" if self.in_shell else tool

    def continuation(self, tool: str, **arguments: Any) -> str:
        """The exact call, ready to paste, spelled as this one came. Arguments at their default are left out."""
        given = [
            (field, arguments[field.name])
            for field in fields_of(self.catalog.load(tool).arguments)
            if arguments.get(field.name) not in (None, field.default)
        ]
        if not self.in_shell:
            return f"{tool} {as_json(given)}"
        # The next command is a new process, which knows nothing of this one's flags.
        flagged = self.workspace.client_settings.values
        given += [(field, flagged[field.name]) for field in fields_of(Settings) if field.name in flagged]
        return f"{self.name_of(tool)} {as_shell_words(given)}".rstrip()

    def absolute(self, text: str, argument: str) -> Path:
        """Where a path argument points: the first of its readings that exists, else the first."""
        path = parse_path(text, argument)
        folder = self.caller.folder
        if self.root is None:
            return path if path.is_absolute() else (folder or default_root(self.workspace, self.caller, path)) / path
        readings = [self.root / path]
        if self._outer_root and real(self._outer_root / path).is_relative_to(self.root):
            return self._outer_root / path
        if folder:
            # Whoever types `./a.py` inside the project means the current folder.
            is_local = text.replace("\\", "/").partition("/")[0] in (".", "..") and folder.is_relative_to(self.root)
            readings.insert(0 if is_local else 1, folder / path)
        if "\\" in text:
            readings.append(self.root / text)  # Outside Windows, a name may hold a backslash.
        return next(filter(os.path.lexists, readings), readings[0])

    def instead_of(self, tokens: int) -> None:
        """State what grep and short reads would have cost for this answer. `calls.baselines` works it out."""
        self.grep_tokens = tokens

    def stands_for(self, view: View, paths: Iterable[str]) -> None:
        """Say that this answer spares its caller these indexed files."""
        for path, stamp, tokens in view.file_tokens(paths):
            file = os.path.join(self._root, path)
            self.baselines[file] = Baseline(file, stamp, tokens)

    def stands_for_file(self, path: Path, status: os.stat_result, tokens: int) -> None:
        """Say that this answer spares its caller a file of about so many tokens."""
        self.baselines[str(path)] = Baseline(str(path), stamp_of(status), tokens)

    @property
    def _root(self) -> Path:
        assert self.root is not None, "a tool calls `enter` first"
        return self.root

    def _telling_part(self, text: str) -> Path | None:
        """What tells a path's root. It may end in a line or a glob, or name a file that is not there."""
        place = PLACE.fullmatch(text)
        with suppress(InputError):  # The tool names the argument, when it reads it.
            path = parse_path(text, "path")
            if path.is_absolute():
                return path
            for part in (path, *([parse_path(place[1], "path")] if place else []), *path.parents[:-1]):
                if any(os.path.lexists(folder / part) for folder in self.workspace.folders):
                    return part
        return None
