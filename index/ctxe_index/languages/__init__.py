"""One package a language. Each is imported only when one of its files is met."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from ctxe_index.model.facts import Facts, Import
from ctxe_index.model.languages import Language
from ctxe_index.model.links import Link, Tree


class LanguageModule(Protocol):
    """What indexing needs of a language. Navigation needs `RULES` in its `scopes`.

    A language that reads installed packages also has `link_installed`, with the signature of `link`. It is asked
    for an import that `link` calls external, and for every import of a package's own file.
    """

    def extract(self, source: bytes, extension: str) -> Facts:
        """Runs in a worker, on UTF-8 with LF line ends. Broken source yields what parsed."""

    def link(self, tree: Tree, path: str, statement: Import) -> Sequence[Link]:
        """One link for each file that the statement reaches, or one that says why it reaches none."""


@cache
def load_language(language: Language) -> LanguageModule:
    return cast(LanguageModule, import_module(f"{__name__}.{language.module}"))
