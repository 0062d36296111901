"""Source as tokens, and the words that the languages reserve."""

import re

COMMENT = rb"//(?>[^\n\\]|\\.)*+|/\*.*?(?:\*/|\Z)"
LITERAL = (
    rb'(?:u8|[uUL])?R"(?P<fence>[^\s()\\"]{0,16})\(.*?\)(?P=fence)"'
    rb"""|(?:u8|[uUL])?(?:"(?>[^"\\\n]|\\.)*+"?|'(?>[^'\\\n]|\\.)*+'?)|\.?\d(?>[eEpP][-+]|'?[\w.])*+"""
)
WORD = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"

_TOKEN = re.compile(COMMENT + b"|(?P<token>" + LITERAL + b"|" + WORD + rb"|::|->|<<|[<>=!]=|\#\#|[^\s\\])", re.DOTALL)
_OPENER_OF = {b")": b"(", b"]": b"[", b"}": b"{"}
_MAX_TEMPLATE_TOKENS = 400


def words(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


BUILTIN_TYPES = words(
    "void char short int long float double signed unsigned bool _Bool _Complex auto __int64 __int128 __signed__"
)
QUALIFIERS = words(
    "const volatile static extern inline register restrict typedef constexpr thread_local _Thread_local _Noreturn"
    " _Atomic __inline __inline__ __forceinline __restrict __restrict__ __thread __extension__"
)
CPP_QUALIFIERS = words("virtual explicit friend mutable consteval constinit typename")
STATEMENTS = words("if else for while do switch case default return break continue goto static_assert _Static_assert")
CPP_STATEMENTS = words(
    "namespace using template public private protected try catch throw new delete this concept requires"
    " co_return co_await co_yield and or not xor"
)
TYPE_OPERATORS = words("decltype typeof __typeof __typeof__ typeof_unqual")
OPERATORS = words("sizeof alignof _Alignof __alignof__ offsetof _Generic asm __asm __asm__ noexcept typeid defined")
C_KEYWORDS = BUILTIN_TYPES | QUALIFIERS | STATEMENTS | TYPE_OPERATORS | OPERATORS | words("struct union enum")
CPP_KEYWORDS = C_KEYWORDS | CPP_QUALIFIERS | CPP_STATEMENTS | words("class operator true false nullptr")


def is_word(token: bytes) -> bool:
    return (token[:1].isalpha() or token[:1] in (b"_", b"$") or token >= b"\x80") and token[-1] not in b"\"'"


class Tokens:
    """Without comments. Empty tokens follow the last, so that looking ahead, or behind the first, needs no test."""

    def __init__(self, source: bytes, start: int = 0, end: int | None = None) -> None:
        end = len(source) if end is None else end
        found = [match for match in _TOKEN.finditer(source, start, end) if match.lastgroup]
        self.source, self.count = source, len(found)
        self.texts = [match[0] for match in found] + [b""] * 4
        self.starts = [match.start() for match in found] + [end] * 4
        self.partners: dict[int, int] = {}
        self.is_balanced = self._pair()

    def end(self, index: int) -> int:
        return self.starts[index] + len(self.texts[index])

    def starts_line(self, index: int) -> bool:
        return not index or b"\n" in self.source[self.starts[index - 1] : self.starts[index]]

    def after(self, index: int) -> int:
        """The token after this one, or after the group that it opens."""
        return max(index, self.partners.get(index, index)) + 1

    def after_angles(self, index: int) -> int:
        """The token after the template arguments that start here; the same one where none do."""
        depth, at = 0, index
        while self.texts[index] == b"<" and at < index + _MAX_TEMPLATE_TOKENS:
            text = self.texts[at]
            if text in (b";", b")", b"]", b"}", b""):
                break
            depth += (text == b"<") - (text == b">")
            at = self.after(at)
            if not depth:
                return at
        return index

    def items(self, opener: int) -> list[tuple[int, int]]:
        """The stretches between the commas of a group."""
        found, first, at, closer = [], opener + 1, opener + 1, self.after(opener) - 1
        while at < closer:
            if self.texts[at] == b",":
                found.append((first, at))
                first = at + 1
            at = self.after(at)
        return [*found, (first, closer)] if first < closer else found

    def _pair(self) -> bool:
        waiting: list[int] = []
        is_balanced = True
        for index, text in enumerate(self.texts):
            if text in (b"(", b"[", b"{"):
                waiting.append(index)
            elif text in _OPENER_OF:
                if waiting and self.texts[waiting[-1]] == _OPENER_OF[text]:
                    self.partners[index] = opener = waiting.pop()
                    self.partners[opener] = index
                else:
                    is_balanced = False
        return is_balanced and not waiting
