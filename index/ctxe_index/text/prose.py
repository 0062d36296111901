"""Tells comments from code, roughly and with no parser. It only orders an answer, so a mistake hides nothing."""

import re
from bisect import bisect_right

_QUOTED = r""""(?>\\.|[^"\\\n])*+"|'(?>\\.|[^'\\\n])*+'"""
_HASH = r"(?<![^\s])#[^\n]*"
_SLASHES = r"(?<![:\\])//[^\n]*|/\*.*?(?:\*/|\Z)"
_MARKUP = r"<!--.*?(?:-->|\Z)"
_LONG_STRING = r"""\"{3}.*?(?:\"{3}|\Z)|'{3}.*?(?:'{3}|\Z)"""
# Each style: its endings, its comments, and the strings in which a comment's mark means nothing.
_STYLES = (
    (
        ".py .pyi .pyw .pyx",
        rf"{_HASH}|(?:\A|(?<=:\n)|(?<=\n\n))[ \t]*r?(?:{_LONG_STRING})",
        f"{_LONG_STRING}|{_QUOTED}",
    ),
    (".rb .rake .sh .bash .yml .yaml .toml .ini .cfg .conf .pl .r .ex .exs .tf .cmake", _HASH, _QUOTED),
    (".html .htm .xml .svg .erb .jinja .j2", _MARKUP, "(?!)"),
    (".vue .svelte .astro", f"{_MARKUP}|{_SLASHES}", _QUOTED),
    (".sql .lua .hs", r"--[^\n]*", _QUOTED),
    (".js .jsx .mjs .cjs .ts .tsx .mts .cts .go", _SLASHES, rf"{_QUOTED}|`(?>\\.|[^`\\])*+`"),
    (".c .h .cc .cpp .hpp .cu .cs .java .kt .kts .swift .rs .php .scala .dart .css .scss .proto", _SLASHES, _QUOTED),
)
_PATTERNS = {ending: f"({comment})|{string}" for endings, comment, string in _STYLES for ending in endings.split()}


class Comments:
    def __init__(self, text: str, extension: str) -> None:
        found = re.finditer(_PATTERNS[extension], text, re.DOTALL) if extension in _PATTERNS else ()
        self._edges = [edge for token in found if token[1] for edge in token.span()]

    def hold(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1
