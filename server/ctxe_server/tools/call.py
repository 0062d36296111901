"""What a running tool may use."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ctxe_index.barrier import PLAIN, Barrier
from ctxe_index.errors import Cancellation, InputError
from ctxe_index.tree.stamps import stamp_of
from ctxe_server.checking import fields_of, suggestion
from ctxe_server.paths import parse_path, real, relative_to
from ctxe_server.settings import Settings
from ctxe_server.tools import COMMANDS, load_tool
from ctxe_server.workspace import NAME_A_ROOT, Workspace, is_too_wide

if TYPE_CHECKING:
    from ctxe_index.view import View

T = TypeVar("T")


class Baseline(NamedTuple):
    """A file that the caller would have read whole without this answer."""

    file: str
    stamp: str
    tokens: int


class Call:
    """One call of one tool. A tool first calls `enter`, which settles the root and its settings."""

    def __init__(
        self, workspace: Workspace, cancellation: Cancellation, patience: float | None = None, *, display: bool = False
    ) -> None:
        self.workspace = workspace
        self.cancellation = cancellation
        self.display = display
        """Whether the answer is only shown in an editor. It then reaches no model: nothing is spilled or recorded."""
        self.root: Path | None = None
        self.baselines: dict[str, Baseline] = {}
        self.notes: list[str] = []
        """Lines that the runner adds below the tool's text."""
        self._patience = patience

    def enter(self, root: str | None, path: str | None = None) -> Settings:
        """Choose the root: the one named, else the one that holds the path, else the first."""
        workspace = self.workspace
        hint = parse_path(path, "path") if path else None
        self.root = workspace.root_named(root) if root else workspace.default_root(hint)
        self.notes = [f"warning: {problem}" for problem in workspace.settings_of(self.root).problems]
        return self.settings

    @property
    def settings(self) -> Settings:
        return self.workspace.settings_of(self.root).settings if self.root else self.workspace.settings

    def query(self, answer: Callable[[View], T], barrier: Barrier = PLAIN) -> T:
        """Run `answer` on a fresh view of the root's index. It may be run again, so it changes nothing."""
        return self.workspace.query(self._root, answer, self.cancellation, barrier._replace(patience=self._patience))

    def project_path(self, text: str, argument: str) -> str:
        """A path argument as the index spells it. The file need not exist."""
        path = relative_to(self._absolute(text, argument), self._root)
        if path is None:
            raise InputError(f"{argument} {text} is outside the root {self._root}; give a path inside it")
        return path

    def listed_file(self, view: View, text: str, argument: str) -> str:
        """A path argument that must name a listed file; the error suggests the nearest ones."""
        path = self.project_path(text, argument)
        if view.tree.is_file(path):
            return path
        if view.tree.is_folder(path):
            raise InputError(f"{argument} {text} is a folder; name a file in it")
        if os.path.lexists(self._root / path):
            raise InputError(f"{argument} {text} is ignored, so it is not indexed; read it as a slice")
        nearest = view.files_near(path)
        cure = f"did you mean {', '.join(nearest)}?" if nearest else f"list files with {self.name_of('project_files')}"
        raise InputError(f"{argument} {text} does not exist; {cure}")

    def readable_file(self, text: str, argument: str = "path", *, also: Sequence[Path] = ()) -> Path:
        """The real path of a regular file that this caller may read: in a root, the spill folder or `also`."""
        path = real(self._absolute(text, argument))
        named_root = [self._root] if self.root and not is_too_wide(self._root) else []
        folders = [*named_root, self.settings.spill_folder, *map(real, also)]
        if not self.workspace.may_read(path) and not any(map(path.is_relative_to, folders)):
            cure = NAME_A_ROOT if self.root and not named_root else "add its folder to allowedRoots"
            raise InputError(f"{argument} {text} leads outside the workspace; {cure}")
        if os.path.isdir(path):
            raise InputError(f"{argument} {text} is a folder; name a file in it")
        if not os.path.exists(path):
            siblings = os.listdir(path.parent) if os.access(path.parent, os.R_OK) and path.parent.is_dir() else []
            raise InputError(f"{argument} {text} does not exist{suggestion(path.name, siblings)}")
        if not os.path.isfile(path):
            raise InputError(f"{argument} {text} is a pipe, socket or device; name a regular file")
        return path

    def spelled(self, path: Path) -> str:
        """How an answer names a file: relative to the root where it lies inside."""
        return (relative_to(path, self.root) if self.root else None) or str(path)

    def name_of(self, tool: str) -> str:
        return f"ctxe {COMMANDS[tool]}" if self.workspace.shell else tool

    def continuation(self, tool: str, **arguments: Any) -> str:
        """The exact call, ready to paste, spelled as this one came. Arguments at their default are left out."""
        given = [
            (field, arguments[field.name])
            for field in fields_of(load_tool(tool).arguments)
            if arguments.get(field.name) not in (None, field.default)
        ]
        if not self.workspace.shell:
            wire = {field.wire_name: value for field, value in given}
            return f"{tool} {json.dumps(wire, ensure_ascii=False, separators=(',', ':'))}"
        words: list[str] = []
        for field, value in given:
            for item in value if isinstance(value, tuple | list) else [value]:
                if isinstance(item, bool):
                    words.append(field.flag if item else f"--no-{field.flag[2:]}")
                elif str(item).startswith("-"):
                    words.append(f"{field.flag}={item}")
                elif field.spec.positional and not words and field.required:
                    words.append(str(item))
                else:
                    words += [field.flag, str(item)]
        return f"{self.name_of(tool)} {shlex.join(words)}".rstrip()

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

    def _absolute(self, text: str, argument: str) -> Path:
        path = parse_path(text, argument)
        if self.root is None:
            return (
                path.absolute()
                if self.workspace.shell or path.is_absolute()
                else self.workspace.default_root(path) / path
            )
        if self.workspace.shell and not os.path.lexists(self.root / path) and os.path.lexists(path):
            return path.absolute()
        return self.root / path
