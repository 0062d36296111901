"""After a syntax error, a symbol's end is trusted only where its brackets and its indentation agree with it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice

from ctxe_index.model.facts import Symbol
from ctxe_index.syntax.masking import blank

# Rough forms that serve every language. A mistake can only cast doubt on a symbol in a file that did not parse.
_COMMENT_OR_STRING = re.compile(
    rb"(?<![:\\])//[^\n]*|/\*.*?\*/|(?<!\S)\#(?![\w\[]+[ ]?[=(;])[^\n]*"
    rb"""|\"\"\".*?\"\"\"|'''.*?'''|`(?>[^`\\]|\\.)*+`|"(?>[^"\\\n]|\\.)*+"|(?<![&<])'(?>[^'\\\n]|\\.)*+'|\\.""",
    re.DOTALL,
)
_OPENS_BLOCK = re.compile(rb"[:{(\[,=>|&\\.]\s*$|\s*(?:if|unless|while|until|for|case|begin)\b|.*\b(?:do|then)\s*$")


def with_doubts_marked(symbols: Sequence[Symbol], source: bytes) -> list[Symbol]:
    code = _COMMENT_OR_STRING.sub(lambda found: blank(found[0]), source).split(b"\n")
    starts = [*sorted(symbol.start_line for symbol in symbols), len(code) + 1]
    marked = []
    for symbol in symbols:
        own = list(filter(bytes.strip, code[symbol.start_line - 1 : symbol.end_line]))
        gap = code[symbol.end_line : starts[min(bisect_right(starts, symbol.end_line), len(starts) - 1)] - 1]
        is_doubtful = bool(own) and (_is_unbalanced(own) or _runs_over(own) or _is_cut_short(own, gap))
        marked.append(symbol._replace(uncertain=True) if is_doubtful and symbol.kind != "macro" else symbol)
    return marked


def _is_unbalanced(lines: list[bytes]) -> bool:
    """A symbol on one line may share it with the end of what encloses it."""
    text = b"".join(lines)
    surplus = [text.count(opener) - text.count(closer) for opener, closer in (b"()", b"[]", b"{}")]
    return max(surplus) > 0 or (len(lines) > 1 and min(surplus) < 0)


def _runs_over(lines: list[bytes]) -> bool:
    """It has taken the end of what encloses it."""
    return lines[-1].strip()[:1] in (b"}", b"e") and _indent(lines[-1]) < _indent(lines[0])


def _is_cut_short(lines: list[bytes], gap: list[bytes]) -> bool:
    """What follows it is indented as its body would be, at once or after one stray line."""
    head, following = _indent(lines[0]), list(islice(filter(bytes.strip, gap), 2))
    if following and _indent(following[0]) <= head and not _OPENS_BLOCK.search(following[0]):
        following = following[1:]
    return bool(following) and _indent(following[0]) > head


def _indent(line: bytes) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
