"""What the markup of a component holds, whichever framework it is for: code, tags and the regions that bind names."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

_TAG_NAME = re.compile(rb"<(/?)([A-Za-z_$\x80-\xff][^\s/>{]*)")
_ATTRIBUTE_NAME = re.compile(rb"[\s/]*+((?>[^\s=/>{\[]|\[[^\]\s]*\]?)*+)\s*+(=\s*+)?")
_BARE_VALUE = re.compile(rb"(?>[^\s>/]|/(?!>))*+")
# A quote after a letter is an apostrophe, in the text of nested markup.
_IN_BRACES = re.compile(
    rb"""[{}]|(?<!\w)(?:"(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+')|`(?>[^`\\]|\\.)*+`"""
    rb"|/\*.*?(?:\*/|\Z)|(?<![:\\\w])//[^\n]*|\\.",
    re.DOTALL,
)
_VOID = frozenset(b"area base br col embed hr img input link meta param source track wbr".split())
MAX_NESTING = 200
"""Of the open elements that a closing tag is matched against."""


class Span(NamedTuple):
    start: int
    end: int


class Code(NamedTuple):
    span: Span
    form: Literal["expression", "statements", "type parameters"] = "expression"


class Name(NamedTuple):
    """A use that markup spells in its own way, as `my-row` stands for `MyRow`."""

    span: Span
    meant: str


class Property(NamedTuple):
    name: Name
    value: Span | None
    """In a shorthand, such as `{size}`, it is the name's own."""


class Tag(NamedTuple):
    """A closing tag has no properties."""

    component: Name | None
    """None for a plain element."""
    properties: list[Property]


@dataclass(slots=True)
class Region:
    """A stretch with a scope of its own."""

    start: int
    end: int = 0
    pattern: Span | None = None
    """The names that it binds, written as a function's parameters are."""
    source: Span | None = None
    """What the first of them is taken from."""
    taken: Literal["element", "unwrap"] = "element"
    name: Span | None = None
    """For a region that is declared as a function."""
    condition: Span | None = None
    is_alternative: bool = False
    """Whether it is shown only if the conditions of the regions just before it fail."""
    contents: list[Code | Name | Tag | Region] = field(default_factory=list)


class Attribute(NamedTuple):
    name: Span
    value: Span | None
    """Without its quotes, but with its braces."""


class Scanner:
    """Walks tags and text. A framework says what they mean. What is never closed ends with the file."""

    opener = b"{"
    """What starts code in text."""
    braces_in_quotes = False
    """Whether a quoted attribute may hold code in braces, which may hold the same quote."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.top = Region(0, len(source))
        self._regions = [self.top]
        self._open: list[tuple[bytes, int]] = []
        """Each open element or block, with the number of regions around it."""

    def scan(self, at: int = 0) -> Region:
        source, marks = self.source, re.compile(rb"<!--|<|" + re.escape(self.opener))
        while mark := marks.search(source, at):
            if mark[0] == b"<!--":
                at = self.after(b"-->", mark.end())
            elif mark[0] != b"<":
                at = self.code_in_text(mark.start())
            elif not (tag := _TAG_NAME.match(source, mark.start())):
                at = mark.end()
            elif tag[1]:
                at = tag.end()
                self.closing_tag(Span(*tag.span(2)))
                self.leave(tag[2], at)
            else:
                at = self._opening_tag(tag)
        self._end_regions(1, len(source))
        return self.top

    def code_in_text(self, start: int) -> int:
        """Read the code that starts at an opener. Returns where it ends."""
        raise NotImplementedError

    def element(self, name: Span, attributes: list[Attribute], end: int) -> bool:
        """Read an opening tag. Returns whether its contents are markup."""
        raise NotImplementedError

    def closing_tag(self, name: Span) -> None:
        if self.component(name):
            self.add_tag(name, [])

    def component(self, name: Span) -> str:
        """The variable that a tag stands for, or "" for a plain element."""
        text = self.text(name)
        return text if ":" not in text and "-" not in text and (text[0].isupper() or "." in text) else ""

    def add_tag(self, name: Span, properties: list[Property]) -> None:
        meant = self.component(name)
        self.add(Tag(Name(name, meant) if meant else None, properties))

    def add(self, content: Code | Name | Tag | Region) -> None:
        self._regions[-1].contents.append(content)

    def begin(self, region: Region) -> None:
        """It ends with the element or block that was entered last."""
        self.add(region)
        self._regions.append(region)

    def enter(self, name: bytes) -> None:
        self._open.append((name, len(self._regions)))

    def leave(self, name: bytes, at: int) -> None:
        """Also leaves what was left open inside it."""
        for depth in reversed(range(len(self._open))[-MAX_NESTING:]):
            if self._open[depth][0] == name:
                self._end_regions(self._open[depth][1], at)
                del self._open[depth:]
                return

    @property
    def depth(self) -> int:
        return len(self._open)

    def text(self, span: Span) -> str:
        return self.source[span.start : span.end].decode(errors="replace")

    def after(self, text: bytes, start: int) -> int:
        found = self.source.find(text, start)
        return found + len(text) if found >= 0 else len(self.source)

    def closing_brace(self, start: int) -> int:
        """The offset of the brace that matches the one at `start`."""
        depth = 0
        for token in _IN_BRACES.finditer(self.source, start):
            depth += (token[0] == b"{") - (token[0] == b"}")
            if not depth:
                return token.start()
        return len(self.source)

    def _end_regions(self, kept: int, at: int) -> None:
        while len(self._regions) > kept:
            self._regions.pop().end = at

    def _opening_tag(self, tag: re.Match[bytes]) -> int:
        attributes, end = self._attributes(tag.end())
        name = tag[2]
        self.enter(name)
        is_markup = self.element(Span(*tag.span(2)), attributes, end)
        if name in _VOID or self.source.endswith(b"/>", 0, end):
            self.leave(name, end)
        elif not is_markup or name in (b"script", b"style"):
            end = self.after(b"</" + name, end)
            self.leave(name, end)
        return end

    def _attributes(self, at: int) -> tuple[list[Attribute], int]:
        """A tag's attributes, and the offset after it. Code in braces may stand without a name."""
        source, attributes = self.source, list[Attribute]()
        while (head := _ATTRIBUTE_NAME.match(source, at)) and head.start(1) < len(source):
            if source.startswith(b">", head.start(1)):
                return attributes, head.start(1) + 1
            value, at = self._value(head.end()) if head[2] or not head[1] else (None, head.end())
            attributes.append(Attribute(Span(*head.span(1)), value))
        return attributes, len(source)

    def _value(self, start: int) -> tuple[Span, int]:
        source, first = self.source, self.source[start : start + 1]
        if first == b"{":
            end = min(self.closing_brace(start) + 1, len(source))
        elif first and first in b"\"'`":
            end = self.after(first, start + 1)
            at = start
            while self.braces_in_quotes and (brace := source.find(b"{", at, end)) >= 0:
                at = self.closing_brace(brace)
                end = end if at < end else self.after(first, at)
            return (Span(start, end) if first == b"`" else Span(start + 1, max(start + 1, end - 1))), end
        else:
            end = bare.end() if (bare := _BARE_VALUE.match(source, start)) else start
        return Span(start, end), end
