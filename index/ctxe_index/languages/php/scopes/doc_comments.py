"""The tags of a doc comment, and the types in them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ctxe_index.model import terms
from ctxe_index.model.terms import Term

_TAG = re.compile(rb"(?m)(?:^[ \t]*\*|/\*\*?)[ \t]*@(phpstan-|psalm-)?([a-z-]+)[ \t]+")
_GAP = rb"(?:\s|(?<=[\n \t])\*(?!/))*"
_TOKEN = re.compile(_GAP + rb"""(\$this\b|[\w\\\x80-\xff-]+(?:::[\w*]+)?|'[^'\n]*'|"[^"\n]*"|\[\]|\.\.\.|\S)""")
_NAME = re.compile(rb"[ \t&]*(?:\.\.\.)?(\$?)([A-Za-z_\x80-\xff][\w\x80-\xff]*)")
_STATIC = re.compile(rb"static[ \t]+(?!\w+\()")
_BOUND = re.compile(rb"[ \t]+(?:of|as)[ \t]")
_CLOSERS = {"<": ">", "{": "}", "(": ")"}

Namer = Callable[[str, list[Term | None]], Term | None]
"""Gives the type that a name and its arguments spell."""


class Tag(NamedTuple):
    kind: str
    start: int
    """Where its text starts in the file."""


class Typed(NamedTuple):
    type: Term | None
    name: str
    """The variable, method or type parameter that the tag is about, or ""."""
    at: int


class DocComment:
    def __init__(self, source: bytes, start: int, end: int, namer: Namer) -> None:
        self._source, self._end, self._namer = source, end, namer
        self._at = start
        # An analyser's own tag is the more exact, so it comes last and wins.
        found = sorted(_TAG.finditer(source, start, end), key=lambda tag: bool(tag[1]))
        self._tags = [Tag(tag[2].decode(), tag.end()) for tag in found]

    def typed(self, *kinds: str) -> Iterator[Typed]:
        """The tags of the form `@kind Type $name`."""
        for _ in self._each(*kinds):
            yield self._then_name(self._union(), b"$")

    def types(self, kind: str) -> dict[str, Term]:
        """By the variable's name, which may be ""."""
        return {name: written for written, name, _ in self.typed(kind) if written}

    def methods(self) -> Iterator[Typed]:
        """`@method static Type name(...)`"""
        for start in self._each("method"):
            static = _STATIC.match(self._source, start, self._end)
            self._at = start = static.end() if static else start
            if not (found := self._then_name(self._union(), b"")).name or self._peek() != "(":
                self._at = start
                found = self._then_name(None, b"")
            if found.name and self._peek() == "(":
                yield found

    def templates(self) -> Iterator[Typed]:
        """`@template Name of Bound`"""
        for _ in self._each("template", "template-covariant", "template-contravariant"):
            found = self._then_name(None, b"")
            if bound := _BOUND.match(self._source, self._at, self._end):
                self._at = bound.end()
            if found.name:
                yield found._replace(type=self._union() if bound else None)

    def _each(self, *kinds: str) -> Iterator[int]:
        """Go to the text of each such tag."""
        for tag in self._tags:
            if tag.kind in kinds:
                self._at = tag.start
                yield tag.start

    def _then_name(self, written: Term | None, sigil: bytes) -> Typed:
        name = _NAME.match(self._source, self._at, self._end)
        if not name or name[1] != sigil:
            return Typed(written, "", self._at)
        self._at = name.end()
        return Typed(written, name[2].decode(errors="replace"), name.start(2))

    def _peek(self) -> str:
        token = _TOKEN.match(self._source, self._at, self._end)
        return token[1].decode(errors="replace") if token else ""

    def _take(self) -> str:
        text, token = self._peek(), _TOKEN.match(self._source, self._at, self._end)
        self._at = token.end() if token else self._end
        return text

    def _touching(self, *marks: bytes) -> bool:
        return self._source.startswith(marks, self._at, self._end)

    def _union(self) -> Term | None:
        alternatives = [self._single()]
        while self._peek() == "|" or (self._touching(b"&") and not self._touching(b"&$")):
            self._take()
            alternatives.append(self._single())
        return terms.union(alternatives)

    def _single(self) -> Term | None:
        if self._peek() == "?":
            self._take()
        if self._peek() in ("", "$", *_CLOSERS.values()):
            return None
        word = self._take()
        if word == "(":
            inner, plain = self._listed(")")
            found = inner[0] if plain and inner else None
        elif self._touching(b"{"):
            items, plain = self._listed(_CLOSERS[self._take()])
            found = terms.tuple_of(items) if plain else self._namer(word, [])
        elif self._touching(b"("):
            self._listed(_CLOSERS[self._take()])
            if self._touching(b":"):
                self._take()
                self._single()
            found = self._namer(word, [])
        else:
            found = self._namer(word, self._listed(_CLOSERS[self._take()])[0] if self._touching(b"<") else [])
        while self._touching(b"[]"):
            self._take()
            found = terms.standard("array", found)
        return found

    def _listed(self, closer: str) -> tuple[list[Term | None], bool]:
        """The types up to a closing bracket, and whether nothing but commas stood between them."""
        items, plain = [], True
        while self._peek() not in ("", closer):
            start = self._at
            items.append(self._union())
            if self._peek() != closer and (self._peek() in (",", ":", "$", "=") or start == self._at):
                plain &= self._take() == ","
            elif self._peek() != closer:
                plain = False
        self._take()
        return items, plain
