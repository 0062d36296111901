"""What the resolver may ask of the project around it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Protocol

from ctxe_index.base.errors import Cancellation
from ctxe_index.base.source import Source
from ctxe_index.model.facts import Import, Symbol
from ctxe_index.model.links import Link, Tree
from ctxe_index.model.record import Record
from ctxe_index.model.rows import Edge

if TYPE_CHECKING:
    from ctxe_index.resolve.rules import Rules


class Project(Protocol):
    """One consistent state of it."""

    cancellation: Cancellation

    @property
    def tree(self) -> Tree: ...

    def rules_for(self, path: str) -> Rules | None: ...

    def records(self, paths: Iterable[str]) -> dict[str, Record | None]:
        """Of those files that exist and have navigation. None for one that could not be lowered."""

    def prelude(self, rules: Rules) -> Record: ...

    def link(self, path: str, statement: Import) -> Sequence[Link]: ...

    def spelled(self, path: str) -> str:
        """How an answer names a file."""

    def files(self) -> list[str]: ...

    def source(self, path: str) -> Source | None: ...

    def digest(self, path: str) -> bytes | None:
        """Of a file's text, often without reading it."""

    def symbols_named(self, name: str) -> list[tuple[str, Symbol]]: ...

    def mentioning(self, name: str, *, configs: bool = False) -> list[str]:
        """The files whose text may hold the name as a word."""

    def importers(self, paths: Iterable[str]) -> set[str]: ...

    def edges_from(self, paths: Iterable[str]) -> list[Edge]: ...
