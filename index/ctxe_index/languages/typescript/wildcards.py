"""The patterns of `include` and `exclude`. They have only `*`, `?` and `**`, and each list treats dots its own way."""

import re
from functools import lru_cache

_FROM_FIRST_WILDCARD = re.compile(r"(?:^|/)[^/*?]*[*?].*")


def fixed_part(pattern: str) -> str:
    """The path before a pattern's first wildcard."""
    return _FROM_FIRST_WILDCARD.sub("", pattern)


@lru_cache(maxsize=256)
def matcher(pattern: str, *, excludes: bool) -> re.Pattern[str]:
    """Takes a path with a slash at its end.

    An exclusion also matches all that lies below. In an inclusion, no wildcard matches a name's first dot.
    """
    start = "" if excludes else r"(?!\.)"
    runs = [""]
    for name in filter(None, pattern.split("/")):
        if name == "**":
            runs.append("")
        else:
            pieces = [re.escape(piece).replace(r"\?", "[^/]") for piece in name.split("*")]
            runs[-1] += (start if name[0] in "*?" else "") + _joined(pieces, "[^/]*") + "/"
    return re.compile(_joined(runs, f"(?:{start}[^/]+/)*") + ("" if excludes else r"\Z"))


def _joined(pieces: list[str], wildcard: str) -> str:
    """Each inner piece keeps its first match, so that many wildcards cannot make the search explode."""
    if len(pieces) == 1:
        return pieces[0]
    return pieces[0] + "".join(f"(?>{wildcard}?{piece})" for piece in pieces[1:-1]) + wildcard + pieces[-1]
