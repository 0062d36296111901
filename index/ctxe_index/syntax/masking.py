"""Hides stretches of source from a parser or a pattern, while every byte keeps its line and column."""

import re

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blank(text: bytes) -> bytes:
    return text.translate(_BLANKS)


def erase(text: bytearray, start: int, end: int) -> None:
    text[start:end] = text[start:end].translate(_BLANKS)


def masked(source: bytes, skipped: re.Pattern[bytes]) -> bytes:
    """With comments, which are the pattern's first group, blanked, and all else that it matches filled in."""

    def mask(found: re.Match[bytes]) -> bytes:
        return blank(found[0]) if found[1] else found[0][:1] + b"_" * (len(found[0]) - 2) + found[0][1:][-1:]

    return skipped.sub(mask, source)
