"""Takes the directives out of a file, and with them the branches that cannot stand beside each other."""

import re
from typing import NamedTuple

from ctxe_index.languages.c.includes import ANGLED, NEXT, QUOTED
from ctxe_index.languages.c.tokens import COMMENT, LITERAL, WORD, Tokens, blank
from ctxe_index.languages.facts import Import

_REST = rb"""(?:[^\n\\/"']++|\\[ \t]*\n|""" + COMMENT + rb"""|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|[^\n])*+"""
_DIRECTIVE = re.compile(
    rb"^[ \t]*+(?P<directive>\#[ \t]*+(?P<verb>\w*+)(?P<rest>%b))|%b|%b|%b" % (_REST, COMMENT, LITERAL, WORD),
    re.DOTALL | re.MULTILINE,
)
_HEADER = re.compile(rb'\s*(?:"([^"\n]+)"|<([^>\n]+)>)')
_DEFINED = re.compile(rb"[\s\\]*+(%b)(\([^()]*\))?" % WORD)
_NEVER = re.compile(rb"\s*(?:0|false)\s*(?:$|/[/*]|&&)")
_UNLESS = re.compile(rb"(?:ndef\s+|\s*!\s*defined[\s(]*)(\w+)")

Span = tuple[int, int]


class Macro(NamedTuple):
    name: str
    start: int
    at: int
    parameters: Span | None
    body: int
    end: int
    is_guard: bool


class Preprocessed(NamedTuple):
    code: bytes
    """As long as the source, with the same lines."""
    includes: list[Import]
    macros: list[Macro]
    conditions: list[Span]
    """Where directives name macros."""
    set_aside: list[Span]
    """Branches that a build may take, but that are not in `code`."""


class _Branch(NamedTuple):
    start: int
    is_dead: bool


def preprocess(source: bytes) -> Preprocessed:
    return _Preprocessor(source).run()


class _Preprocessor:
    def __init__(self, source: bytes) -> None:
        self._source, self._code = source, bytearray(source)
        self._found = Preprocessed(b"", [], [], [], [])
        self._open: list[list[_Branch]] = []
        self._line, self._counted = 1, 0

    def run(self) -> Preprocessed:
        tested = b""
        for match in _DIRECTIVE.finditer(self._source):
            if match.lastgroup != "directive":
                continue
            verb, (start, end) = match["verb"], match.span("directive")
            blank(self._code, start, end)
            if verb.startswith((b"if", b"el", b"endif")):
                self._branch(verb, match)
            if any(branches[-1].is_dead for branches in self._open):
                continue
            if verb in (b"include", b"include_next", b"import"):
                self._include(match)
            elif verb == b"define":
                self._define(match, tested)
            elif verb.startswith((b"if", b"elif", b"undef")):
                self._found.conditions.append(match.span("rest"))
            unless = _UNLESS.match(verb[2:] + match["rest"]) if len(self._open) == 1 else None
            tested = unless[1] if unless else b""
        return self._found._replace(code=bytes(self._code))

    def _include(self, match: re.Match[bytes]) -> None:
        if not (header := _HEADER.match(match["rest"])):
            self._found.conditions.append(match.span("rest"))
            return
        self._line += self._source.count(b"\n", self._counted, match.start())
        self._counted = match.start()
        form = NEXT if match["verb"] == b"include_next" else QUOTED if header[1] else ANGLED
        self._found.includes.append(Import((header[1] or header[2]).decode(errors="replace"), self._line, form=form))

    def _define(self, match: re.Match[bytes], tested: bytes) -> None:
        if not (head := _DEFINED.match(self._source, *match.span("rest"))):
            return
        start, end = match.span("directive")
        is_guard = head[1] == tested and not self._found.macros and self._is_guard(head[1], head.end(), end)
        name, parameters = head[1].decode(errors="replace"), head.span(2) if head[2] else None
        self._found.macros.append(Macro(name, start, head.start(1), parameters, head.end(), end, is_guard))

    def _is_guard(self, name: bytes, body: int, end: int) -> bool:
        value = Tokens(self._source, body, end).texts[0]
        return not value or (value == b"1" and name.rstrip(b"_").endswith((b"_H", b"_HPP", b"_INCLUDED")))

    def _branch(self, verb: bytes, match: re.Match[bytes]) -> None:
        branch = _Branch(match.end(), verb in (b"if", b"elif") and bool(_NEVER.match(match["rest"])))
        if verb.startswith(b"if"):
            self._open.append([branch])
        elif self._open and verb != b"endif":
            self._open[-1].append(branch)
        elif self._open:
            self._close(self._open.pop(), match.start())

    def _close(self, branches: list[_Branch], end: int) -> None:
        """Branches of whole statements all stay. Of those that hold parts of one, the first does."""
        live: list[Span] = []
        for (start, is_dead), stop in zip(branches, [*(branch.start for branch in branches[1:]), end], strict=True):
            if is_dead:
                blank(self._code, start, stop)
                self._found.set_aside[:] = [span for span in self._found.set_aside if span[0] < start or span[0] > stop]
            else:
                live.append((start, stop))
        if len(live) > 1 and not all(_stands_alone(bytes(self._code[start:stop])) for start, stop in live):
            for start, stop in live[1:]:
                blank(self._code, start, stop)
                self._found.set_aside.append((start, stop))


def _stands_alone(code: bytes) -> bool:
    tokens = Tokens(code)
    last = tokens.texts[tokens.count - 1]
    # A whole declaration may be followed by a macro that needs no semicolon.
    ends_well = last in (b"", b";", b"}", b",") or (b";" in tokens.texts and last.isupper())
    return tokens.is_balanced and ends_well and tokens.texts[0] not in (b"else", b":", b"{")
