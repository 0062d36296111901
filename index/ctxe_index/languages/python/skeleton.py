"""Drops the function bodies that declare nothing, and long values, before the parser meets them: most of all source.

Every line stays on its row. A body is found by indentation, so where it runs on in a line that is indented
less, the rest does not parse, and the caller turns to the whole source.
"""

import re

_FUNCTION = re.compile(
    rb"""
    \n(?P<margin>[ \t]*+)(?:async[ ])?def[ ]
    (?:[^\n]*+\n(?P=margin)[ \t)\]])*?                  # the header's lines but the last
    [^\n\#]*:[ \t]*+(?:\#[^\n]*+)?
    (?P<body>\n++(?P<indent>(?P=margin)[ \t]++)[^\n]++(?>\n++(?P=margin)[ \t]++[^\n]++)*+)
    """,
    re.VERBOSE,
)
_VALUE = re.compile(
    rb"""
    \n(?P<margin>[ \t]*+)\w++(?::[^\n\#=(]*+|[ ]?)=[^\n\#]*+(?<=[(\[{])
    (?P<body>\n++(?P<indent>(?P=margin)[ \t]++)[^\n]++(?>\n++(?P=margin)[ \t]++[^\n]++)*+)
    (?=\n(?P=margin)[)\]}]++\n(?!(?>\s|\#.*)*+[)\]},]))     # not a parameter's default, which its signature shows
    """,
    re.VERBOSE,
)
_NESTED_DEFINITION = re.compile(rb"\n[ \t]*+(?:def|class|async[ \t]+def)\b")


def may_declare(source: bytes, start: int, end: int) -> bool:
    """Whether a stretch may hold an import, or a definition below its first line."""
    return source.find(b"import", start, end) >= 0 or _NESTED_DEFINITION.search(source, start, end) is not None


def skeleton_of(source: bytes) -> bytes:
    return _without_bodies(_VALUE, _without_bodies(_FUNCTION, source))


def _without_bodies(statements: re.Pattern[bytes], source: bytes) -> bytes:
    parts: list[bytes] = []
    kept = at = 0
    while statement := statements.search(source, at):
        at, end = statement.span("body")
        ends_in_string = source.count(b'"""', at, end) % 2 or source.count(b"'''", at, end) % 2
        if not ends_in_string and not source.endswith(b"\\", at, end) and not may_declare(source, at, end):
            parts += (source[kept:at], b"\n" * source.count(b"\n", at, end), statement["indent"], b"0")
            kept = at = end
    return b"".join([*parts, source[kept:]])
