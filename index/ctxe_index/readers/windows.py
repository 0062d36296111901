"""Windows of bytes that cut no UTF-8 character."""

from codecs import getincrementaldecoder
from typing import NamedTuple

from ctxe_index.readers.file import FileBytes

LONGEST_CHARACTER = 4
CHECKED_BYTES = 256 << 10


class Window(NamedTuple):
    start: int
    end: int
    text: str
    adjusted: bool
    """Whether an end moved to a character's boundary."""
    invalid_at: int | None
    """The first byte that is not UTF-8."""


def read_window(file: FileBytes, start: int, end: int) -> Window:
    """Both ends move forward. A window of one byte or more is empty only at the end of the file."""
    end = min(end, file.size)
    first = last = character_across(file, start).stop
    if end > start:
        last = character_across(file, min(max(end, first + 1), file.size)).stop
    data = file.read(first, last)
    try:
        text, invalid_at = data.decode(), None
    except UnicodeDecodeError as error:
        text, invalid_at = data.decode(errors="replace"), first + error.start
    return Window(first, last, text, (first, last) != (start, end), invalid_at)


def first_invalid_byte(file: FileBytes, start: int, end: int) -> int | None:
    windows = (read_window(file, at, min(at + CHECKED_BYTES, end)) for at in range(start, end, CHECKED_BYTES))
    return next((window.invalid_at for window in windows if window.invalid_at is not None), None)


def character_across(file: FileBytes, position: int) -> range:
    """The bytes of the character that a cut here would split; an empty range where it would split none.

    Bytes that are not UTF-8 belong to no character, so a boundary is one whichever side it is seen from.
    """
    start = max(position - LONGEST_CHARACTER + 1, 0)
    for character in file.read(start, position + LONGEST_CHARACTER - 1).decode(errors="surrogateescape"):
        end = start + byte_length(character)
        if start < position < end:
            return range(start, end)
        start = end
    return range(position, position)


def end_of_whole_characters(file: FileBytes) -> int:
    """The file's size, less a last character that a writer has only begun."""
    decoder = getincrementaldecoder("utf-8")("ignore")
    decoder.decode(file.read(max(file.size - LONGEST_CHARACTER, 0), file.size))
    return file.size - len(decoder.getstate()[0])


def byte_length(text: str) -> int:
    """How many bytes this was, before it was decoded with `surrogateescape`."""
    return len(text.encode(errors="surrogateescape"))
