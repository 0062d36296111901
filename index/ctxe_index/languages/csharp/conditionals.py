"""Takes preprocessor lines out of a file, so that the branches of `#if` parse as plain code."""

import re
from dataclasses import dataclass, field

from ctxe_index.syntax.masking import erase, masked

COMMENT_OR_LITERAL = re.compile(
    rb'(//[^\n]*|/\*.*?(?:\*/|\Z))|("{3,}+).*?\2|@\$?"(?>[^"]|"")*+"|"(?>[^"\\\n]|\\.)*+"?'
    rb"|'(?>[^'\\\n]|\\.)*+'?",
    re.DOTALL,
)
_DIRECTIVE = re.compile(
    COMMENT_OR_LITERAL.pattern + rb"|^[ \t]*+#[ \t]*+(?P<word>[a-z]*+)(?P<rest>[^\n]*)", re.DOTALL | re.MULTILINE
)
_ANY_DIRECTIVE = re.compile(rb"(?m)^[ \t]*+#")
_ENDINGS = (b";", b"{", b"}", b"]", b",", b":")
_LOOK_BACK = 2000

Span = tuple[int, int]


@dataclass
class _Conditional:
    start: int
    branch_start: int
    is_dead: bool
    branches: list[Span] = field(default_factory=list)


class Conditionals:
    def __init__(self, source: bytes) -> None:
        self._text = bytearray(source)
        self._closed: list[_Conditional] = []
        self._open: list[_Conditional] = []
        for found in _DIRECTIVE.finditer(source) if _ANY_DIRECTIVE.search(source) else ():
            if found["word"] is not None:
                erase(self._text, *found.span())
                self._follow(
                    found["word"], found["rest"].split()[:1] == [b"false"] and b"|" not in found["rest"], found
                )

    def every_branch(self) -> bytes:
        return bytes(self._text)

    def fitting_branches(self) -> bytes:
        """Where branches are alternative pieces of one declaration or statement, only the first stays."""
        for conditional in self._closed:
            if len(conditional.branches) > 1 and not self._stands_alone(conditional):
                for branch in conditional.branches[1:]:
                    erase(self._text, *branch)
        return bytes(self._text)

    def _follow(self, word: bytes, is_dead: bool, line: re.Match[bytes]) -> None:
        if word == b"if":
            self._open.append(_Conditional(line.start(), line.end(), is_dead))
        elif word in (b"elif", b"else", b"endif") and self._open:
            current = self._open[-1]
            if current.is_dead:
                erase(self._text, current.branch_start, line.start())
            else:
                current.branches.append((current.branch_start, line.start()))
            current.branch_start, current.is_dead = line.end(), is_dead
            if word == b"endif":
                self._closed.append(self._open.pop())

    def _stands_alone(self, conditional: _Conditional) -> bool:
        before = self._code((self._text.rfind(b"\n", 0, max(conditional.start - _LOOK_BACK, 0)) + 1, conditional.start))
        branches = [self._code(branch) for branch in conditional.branches]
        return all(not code or code.endswith(_ENDINGS) for code in [before, *branches]) and all(
            code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")") for code in branches
        )

    def _code(self, span: Span) -> bytes:
        return masked(bytes(self._text[slice(*span)]), COMMENT_OR_LITERAL).rstrip()
