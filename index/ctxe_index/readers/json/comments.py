"""Turns a stretch of JSON with comments into strict JSON."""

import re

_COMMENT = rb"//[^\r\n]*+|/\*.*?\*/"
_GAP = rb"[ \t\r\n]*+(?>(?:%b)[ \t\r\n]*+)*+" % _COMMENT
# The comma of `[,]` trails nothing, so a stretch ends before it.
_STRICT_THEN_EXTRA = re.compile(
    rb"""((?>[^"/,\[{]++|"[^"\\]*+(?>\\.[^"\\]*+)*+"|,(?!%b[\]}])|[\[{](?!%b,))*+)(?:(%b)|,)?"""
    % (_GAP, _GAP, _COMMENT),
    re.DOTALL,
)


def as_strict(data: bytes, filler: bytes) -> tuple[bytes, int]:
    """Put the filler for each byte of a comment or a trailing comma. Also gives where the first comment starts.

    The data starts between tokens. What follows a malformed place, or a comment that is cut, is left out.
    """
    parts, position, first_comment = [], 0, len(data)
    for match in _STRICT_THEN_EXTRA.finditer(data):
        parts.append(match[1])
        position = match.end()
        if position == match.end(1):
            break
        parts.append(filler * (position - match.end(1)))
        if match[2]:
            first_comment = min(first_comment, match.start(2))
    if data.startswith(b'"', position):
        parts.append(data[position:])  # A string that is cut.
    return b"".join(parts), first_comment
