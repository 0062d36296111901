"""Byte order marks: the only thing by which a file is taken to be in another encoding than UTF-8."""

import codecs

from ctxe_index.readers.file import FileBytes

# UTF-32's little-endian mark starts with UTF-16's.
_MARKS = {"UTF-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "UTF-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)}


def foreign_encoding(file: FileBytes) -> str | None:
    start = file.read(0, len(codecs.BOM_UTF32))
    return next((name for name, marks in _MARKS.items() if start.startswith(marks)), None)
