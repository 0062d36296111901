"""What an agent with ripgrep and short reads would have read. Each is worked out from what a tool already holds."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ctxe_index.base.tokens import estimate_tokens

if TYPE_CHECKING:
    from ctxe_index.text.scanning import FileHits

READ_MARGIN = 10
"""Lines on each side of a symbol. Whoever has only grep does not know where it starts and ends."""
SAMPLE_LINES = 1000
MAX_LINE = 500
MINIFIED_CHARACTERS_A_TOKEN = 3


def grep_tokens(lines: Iterable[tuple[str, int, str]], total: int | None = None) -> int:
    """What `rg -n` prints for these paths, line numbers and lines. With `total`, they are a sample of so many."""
    distinct = list({(path, number): (path, number, text) for path, number, text in lines}.values())
    sample = distinct[:: len(distinct) // SAMPLE_LINES + 1]
    tokens = estimate_tokens("".join(f"{path}:{number}:{text}\n" for path, number, text in sample))
    return tokens * (total or len(distinct)) // len(sample) if sample else 0


def overlong_tokens(files: Iterable["FileHits"]) -> int:
    """ripgrep prints a minified line whole, where a hit keeps only a part of it."""
    return sum(file.overlong for file in files) // MINIFIED_CHARACTERS_A_TOKEN


def read_tokens(shown: str, ranges: Iterable[tuple[str, Sequence[str], int, int]]) -> int:
    """What was shown, and a margin around each range. A range is a path, its file's lines, and two line numbers."""
    inside: set[tuple[str, int]] = set()
    margins: dict[tuple[str, int], str] = {}
    for path, lines, first, last in ranges:
        inside |= {(path, at) for at in range(first - 1, last)}
        around = *range(max(first - 1 - READ_MARGIN, 0), first - 1), *range(last, min(last + READ_MARGIN, len(lines)))
        # A minified neighbour would be cut by any agent's reader.
        margins |= {(path, at): lines[at][:MAX_LINE] for at in around}
    return estimate_tokens("\n".join([shown, *(line for key, line in margins.items() if key not in inside)]))
