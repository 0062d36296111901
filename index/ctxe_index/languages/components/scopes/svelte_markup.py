"""The markup of a Svelte component."""

import re

from ctxe_index.languages.components.scopes.markup import Attribute, Code, Name, Property, Region, Scanner, Span, Tag

_HEAD = re.compile(rb"\s*+(?:\.\.\.|([#:@]|/(?![*/]))(else\s+if|\w+))?\s*+")
_EACH = re.compile(rb"(.*)\sas\s+(?!const\b)(.*?)(?:(?<=[\w\]}\s])\((.*)\))?\s*\Z", re.DOTALL)
_SETTLED = re.compile(rb"(.*)\s(then|catch)(?:\s(.*))?\Z", re.DOTALL)
_SNIPPET = re.compile(rb"([\w$]+)[^(]*\((.*)\)", re.DOTALL)
_DIRECTIVE = re.compile(rb"(\w+):([^|]+)")
_NAMES_A_FUNCTION = (b"use", b"transition", b"in", b"out", b"animate")


class SvelteScanner(Scanner):
    braces_in_quotes = True

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._awaited: list[Span] = []

    def code_in_text(self, start: int) -> int:
        end = self.closing_brace(start)
        head = _HEAD.match(self.source, start + 1, end)
        mark, word, rest = (head[1], head[2], Span(head.end(), end)) if head else (None, b"", Span(end, end))
        if mark == b"/":
            self.leave(b"#", end)
            del self._awaited[-1:]
        elif mark in (b"#", b":"):
            if mark == b":":
                self.leave(b"#", start)
            else:
                self._awaited.append(rest)
            self.enter(b"#")
            self._block(word, rest)
        elif head and word == b"const":
            self.add(Code(Span(head.start(2), end), "statements"))
        else:
            self.add(Code(rest))
        return end + 1

    def _block(self, word: bytes, rest: Span) -> None:
        source, region = self.source, Region(rest.start)
        key = None
        if word == b"if" or word.startswith(b"else"):
            region.condition, region.is_alternative = rest if word != b"else" else None, word != b"if"
        elif word == b"each" and (each := _EACH.match(source, *rest)):
            region.source, region.pattern = Span(*each.span(1)), Span(*each.span(2))
            key = Span(*each.span(3)) if each[3] else None
        elif word == b"await" and (settled := _SETTLED.match(source, *rest)):
            self._awaited[-1:] = [Span(*settled.span(1))]
            self.add(Code(self._awaited[-1]))
            return self._block(settled[2], Span(*settled.span(3)) if settled[3] else Span(rest.end, rest.end))
        elif word in (b"then", b"catch"):
            region.pattern, region.taken = rest, "unwrap"
            region.source = self._awaited[-1] if word == b"then" and self._awaited else None
        elif word == b"snippet" and (snippet := _SNIPPET.match(source, *rest)):
            region.name, region.pattern = Span(*snippet.span(1)), Span(*snippet.span(2))
        else:
            self.add(Code(rest))
        self.begin(region)
        return self.add(Code(key)) if key else None

    def element(self, name: Span, attributes: list[Attribute], end: int) -> bool:
        if self.text(name) in ("script", "style"):
            return False
        self.add_tag(name, [found for attribute in attributes if (found := self._attribute(attribute))])
        for key, value in attributes:
            if self.source.startswith(b"let:", key.start):
                pattern = Span(value.start + 1, value.end - 1) if value else Span(key.start + 4, key.end)
                self.begin(Region(name.start, pattern=pattern))
        return True

    def _attribute(self, attribute: Attribute) -> Property | None:
        """The property that it sets, if any. Other code in it is added at once."""
        name, value = attribute
        source, kind = self.source, b""
        if directive := _DIRECTIVE.match(source, *name):
            kind, name = directive[1], Span(*directive.span(2))
        key = Name(name, self.text(name))
        if kind in _NAMES_A_FUNCTION:
            self.add(Code(name))
        elif not value and kind in (b"class", b"style"):
            self.add(Tag(None, [Property(key, name)]))
        elif not value and kind in (b"", b"bind"):
            return Property(key, name if kind else None)
        if not value or kind == b"let":
            return None
        if source.startswith(b"{", value.start) and self.closing_brace(value.start) == value.end - 1:
            inner = Span(value.start + 1, value.end - 1)
            if not key.meant and self.text(inner).lstrip("$").isidentifier():
                return Property(Name(inner, self.text(inner)), inner)
            if key.meant and kind in (b"", b"bind"):
                return Property(key, inner)
        at = value.start
        while (brace := source.find(b"{", at, value.end)) >= 0:
            at = self.code_in_text(brace)
        return Property(key, None) if key.meant and not kind else None
