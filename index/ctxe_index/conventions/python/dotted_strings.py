"""A string such as "shop.views.cart" or "shop.cli:main" is a use of each name in it, if its modules exist.

That one rule serves `patch`, Django's and Scrapy's settings, Celery's routes, logging configs and entry points.
"""

from __future__ import annotations

import re
from sys import intern
from typing import TYPE_CHECKING

from ctxe_index.languages.python.scopes.rules import PythonRules
from ctxe_index.languages.python.scopes.vocabulary import Text
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.record import Record
from ctxe_index.model.terms import ANY, Term
from ctxe_index.resolve.values import Context, Entity, Module, Namespace

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_NAME = r"[^\W\d]\w*+"
DOTTED = rf"{_NAME}(?>[.:]{_NAME})++"
_WHOLE_STRING = re.compile(rf"(?:[\w.-]++ ?= ?)?({DOTTED})")  # An entry point has its own name before it.
_FILE_ENDINGS = frozenset({"py", "json", "yaml", "yml", "toml", "txt", "html", "md", "csv", "log", "db", "ini", "cfg"})


class DottedPath(Term, frozen=True):
    names: tuple[str, ...]
    position: int
    """That of the name which is meant."""


def add_uses(record: Record, text: str, at: int, scope: int) -> None:
    names = tuple(map(intern, re.split("[.:]", text)))
    for position, name in enumerate(names if names[-1] not in _FILE_ENDINGS else ()):
        record.uses.setdefault(name, []).append(terms.Spelled(name, at, scope, ANY, DottedPath(names, position)))
        at += len(name.encode()) + 1


def stands_in_dotted_string(text: str, name: str) -> bool:
    """A quick test, which may say yes too often."""
    word = re.escape(name)
    return re.search(rf"""{word}(?:(?<=[.:]{word})|(?<=["']{word})(?=[.:]))[\w.:]*+["']""", text) is not None


class DottedStrings(PythonRules):
    family = "python"

    def read_texts(self, record: Record, texts: list[Text]) -> None:
        for text, at, scope in texts:
            if ("." in text or ":" in text) and (dotted := _WHOLE_STRING.fullmatch(text)):
                add_uses(record, dotted[1], at + len(text[: dotted.start(1)].encode()), scope)
        super().read_texts(record, texts)

    def spelled(self, resolver: Resolver, meaning: Term | None, context: Context) -> list[Entity] | None:
        if not isinstance(meaning, DottedPath):
            return super().spelled(resolver, meaning, context)
        values = self.module(resolver, context.file, Import(meaning.names[0], 0))
        if not any(isinstance(value, Module | Namespace) for value in values):
            return []
        meant = [[resolver.names.declaration_of(value) for value in values if isinstance(value, Module)]]
        for name in meaning.names[1:]:
            found = [e for value in values for e in resolver.members.resolve(value, terms.implied(name), context)]
            # Once it has reached a declaration it is a path, though what that holds may be made at run time.
            if not found and any(isinstance(value, Module | Namespace) for value in values):
                return []
            meant.append(found)
            values = resolver.evaluation.values_of(found) if found else ()
        return [entity for entity in meant[meaning.position] if entity.has_source]

    def may_use_unimported(self, path: str, text: str, declared: Entity, name: str) -> bool:
        return stands_in_dotted_string(text, name) or super().may_use_unimported(path, text, declared, name)
