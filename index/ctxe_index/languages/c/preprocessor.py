"""Takes the directives out of a file, and with them the branches that cannot stand beside each other."""

import re
from typing import NamedTuple

from ctxe_index.languages.c.includes import ANGLED, NEXT, QUOTED
from ctxe_index.languages.c.tokens import COMMENT, LITERAL, WORD, Tokens
from ctxe_index.model.facts import Import
from ctxe_index.syntax.masking import erase

_REST = rb"""(?>[^\n\\/"']++|\\[ \t]*\n|""" + COMMENT + rb"""|"(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'|[^\n])*+"""
_DIRECTIVE = re.compile(
    rb"^[ \t]*+(?P<directive>\#[ \t]*+(?P<verb>\w*+)(?P<rest>%b))|%b|%b|%b" % (_REST, COMMENT, LITERAL, WORD),
    re.DOTALL | re.MULTILINE,
)
_HEADER = re.compile(rb'\s*(?:"([^"\n]+)"|<([^>\n]+)>)')
_DEFINED = re.compile(rb"[\s\\]*+(%b)(\([^()]*\))?" % WORD)
_NEVER = re.compile(rb"\s*(?:0|false)\s*(?:$|/[/*]|&&)")
_TEST = re.compile(rb"\s*(!?)\s*(?:defined\b)?[\s(]*(\w+)[\s)]*(?:$|/[/*])")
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
    test: bytes
    holds: bool
    """The branch is taken where its test has this outcome."""


def preprocess(source: bytes) -> Preprocessed:
    return _Preprocessor(source).run()


class _Preprocessor:
    def __init__(self, source: bytes) -> None:
        self._source, self._code = source, bytearray(source)
        self._found = Preprocessed(b"", [], [], [], [])
        self._open: list[list[_Branch]] = []
        self._assumed: dict[bytes, bool] = {}
        self._line, self._counted = 1, 0

    def run(self) -> Preprocessed:
        tested = b""
        for match in _DIRECTIVE.finditer(self._source):
            if match.lastgroup != "directive":
                continue
            verb, (start, end) = match["verb"], match.span("directive")
            erase(self._code, start, end)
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
        is_dead, simple = verb in (b"if", b"elif") and bool(_NEVER.match(match["rest"])), _TEST.match(match["rest"])
        holds = not verb.endswith(b"ndef") and not (simple and simple[1])
        branch = _Branch(match.end(), is_dead, simple[2] if simple else match["rest"].strip(), holds)
        if verb.startswith(b"if"):
            self._open.append([branch])
        elif self._open and verb != b"endif":
            self._open[-1].append(branch)
        elif self._open:
            self._close(self._open.pop(), match.start())

    def _close(self, branches: list[_Branch], end: int) -> None:
        """Branches of whole statements all stay. Of those that hold parts of one, at most one does."""
        live: list[tuple[_Branch, int]] = []
        for branch, stop in zip(branches, [*(branch.start for branch in branches[1:]), end], strict=True):
            if branch.is_dead:
                erase(self._code, branch.start, stop)
                self._found.set_aside[:] = [
                    span for span in self._found.set_aside if not branch.start <= span[0] < stop
                ]
            else:
                live.append((branch, stop))
        codes = [bytes(self._code[branch.start : stop]) for branch, stop in live]
        if all(map(_stands_alone, codes)) if len(live) > 1 else all(map(_closes_its_brackets, codes)):
            return
        # One test gets one outcome, so that a brace which a branch opens is closed by the branch that matches it.
        tests = (b for b, _ in live if not b.test or self._assumed.setdefault(b.test, b.holds) == b.holds)
        taken = next(tests, None)
        for branch, stop in live:
            if branch is not taken:
                erase(self._code, branch.start, stop)
                self._found.set_aside.append((branch.start, stop))


def _closes_its_brackets(code: bytes) -> bool:
    """Counting is quick, and enough to clear an include guard."""
    return (code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")) or Tokens(code).is_balanced


def _stands_alone(code: bytes) -> bool:
    tokens = Tokens(code)
    last = tokens.texts[tokens.count - 1]
    # A whole declaration may be followed by a macro that needs no semicolon.
    ends_well = last in (b"", b";", b"}", b",") or (b";" in tokens.texts and last.isupper())
    return tokens.is_balanced and ends_well and tokens.texts[0] not in (b"else", b":", b"{")
