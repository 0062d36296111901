"""Edits JSON with comments in place, so that every byte around an edit stays as its author left it."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|//[^\r\n]*|/\*.*?\*/|[^\s"/,:\[\]{}]+|\S', re.DOTALL)
_CLOSERS = ("}", "]")

Keys = Sequence[str | int]


class _Member(NamedTuple):
    """Of an object or an array, by the positions of its tokens."""

    key: str | int
    first: int
    value: int
    last: int


class Document:
    """Raises ValueError for text that is not JSON, comments and trailing commas aside."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._tokens = [token for token in _TOKEN.finditer(text) if not _is_comment(token[0])]
        self._words = words = [token[0] for token in self._tokens]
        # What is dropped becomes blanks, so that an error names the right line and column.
        plain, end = [], 0
        for at, token in enumerate(self._tokens):
            if token[0] != "," or "".join(words[at + 1 : at + 2]) not in _CLOSERS or words[at - 1] in ("{", "["):
                plain += [re.sub(r"\S", " ", text[end : token.start()]), token[0]]
                end = token.end()
        self.value: Any = json.loads("".join(plain))

    def get(self, keys: Keys) -> Any:
        """None where there is no such value."""
        value = self.value
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def is_bare(self, keys: Keys) -> bool:
        """Whether the value is an object or array that holds nothing, not even a comment."""
        at = self._value_at(keys)
        return at is not None and bool(re.match(r"[{\[]\s*[}\]]", self.text[self._tokens[at].start() :]))

    def with_value(self, keys: Keys, value: object) -> "Document":
        """Objects are made on the way. An index past an array's end appends to it."""
        *above, key = keys
        if (holder := self._value_at(above)) is None:
            return self.with_value(above, [value] if isinstance(key, int) else {key: value})
        if self._words[holder] != ("[" if isinstance(key, int) else "{"):
            kind = "a list" if isinstance(key, int) else "an object"
            raise ValueError(f"{'.'.join(map(str, above)) or 'its top level'} is not {kind}")
        members, closer = self._members(holder)
        if member := next((member for member in reversed(members) if member.key == key), None):
            start, end = self._tokens[member.value].start(), self._tokens[member.last].end()
            return self._spliced((start, end, self._spelled(value, self._indent_at(member.first))))
        name = "" if isinstance(key, int) else f"{json.dumps(key)}: "
        opened, closed = self._tokens[holder].end(), self._tokens[closer].start()
        end = len(self.text[:closed].rstrip())
        outer = self._indent_at(holder)
        if not members:
            inner = outer + self._unit
            closing = "" if "\n" in self.text[end:closed] else f"\n{outer}"
            return self._spliced((end, end, f"\n{inner}{name}{self._spelled(value, inner)}{closing}"))
        if "\n" in self.text[opened:closed]:
            inner = self._indent_at(members[-1].first)
            added = f"\n{inner}{name}{self._spelled(value, inner)}"
        else:
            added = f" {name}{json.dumps(value, ensure_ascii=False)}"
        if self._words[closer - 1] == ",":
            return self._spliced((end, end, f"{added},"))
        after = self._tokens[members[-1].last].end()
        return self._spliced((after, after, ","), (end, end, added))

    def without(self, keys: Keys) -> "Document":
        *above, key = keys
        holder = self._value_at(above)
        members, closer = self._members(holder) if holder is not None else ([], 0)
        member = next((member for member in members if member.key == key), None)
        if member is None or holder is None:
            return self
        first, end = self._tokens[member.first].start(), self._tokens[member.last].end()
        before = self.text[:first].rstrip()
        follows_comment = len(before) != self._tokens[member.first - 1].end()
        # What shares this member's last line must not end up inside a comment above it.
        shares_line = bool(re.match(r"[ \t,]*[^\s,]", self.text[end:]))
        cuts = [(first if follows_comment and shares_line else len(before), end, "")]
        comma = member.last + 1 if self._words[member.last + 1] == "," else member.first - 1
        if self._words[comma] == ",":
            cuts.append((*self._tokens[comma].span(), ""))
        if len(members) == 1 and not follows_comment and self.text[end : self._tokens[closer].start()].strip() in ",":
            cuts = [(self._tokens[holder].end(), self._tokens[closer].start(), "")]
        edited = self._spliced(*sorted(cuts))
        return edited if isinstance(key, int) else edited.without(keys)  # A key may be repeated.

    def _value_at(self, keys: Keys) -> int | None:
        at = 0
        for key in keys:
            values = {member.key: member.value for member in self._members(at)[0]}
            if key not in values:
                return None
            at = values[key]
        return at

    def _members(self, opener: int) -> tuple[list[_Member], int]:
        """And the position of the closing bracket. Any other value has no members."""
        words, at = self._words, opener + 1
        members: list[_Member] = []
        while words[opener] in ("{", "[") and words[at] not in _CLOSERS:
            key, value = (json.loads(words[at]), at + 2) if words[opener] == "{" else (len(members), at)
            last, depth = value, 0
            while depth := depth + (words[last] in ("{", "[")) - (words[last] in _CLOSERS):
                last += 1
            members.append(_Member(key, at, value, last))
            at = last + 1 + (words[last + 1] == ",")
        return members, at

    @property
    def _unit(self) -> str:
        indented = re.search(r'^[ \t]+(?=")', self.text, re.MULTILINE)
        return indented[0] if indented else "  "

    def _indent_at(self, token: int) -> str:
        line = self.text[self.text.rfind("\n", 0, start := self._tokens[token].start()) + 1 : start]
        return line[: len(line) - len(line.lstrip())]

    def _spelled(self, value: object, indent: str) -> str:
        return json.dumps(value, indent=self._unit, ensure_ascii=False).replace("\n", f"\n{indent}")

    def _spliced(self, *edits: tuple[int, int, str]) -> "Document":
        text = self.text
        for start, end, new in reversed(edits):
            text = text[:start] + new + text[end:]
        return Document(text)


def _is_comment(word: str) -> bool:
    return word.startswith(("//", "/*"))
