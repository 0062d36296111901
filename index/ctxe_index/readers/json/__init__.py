"""Pages through a JSON file in constant memory."""

from collections.abc import Sequence

from ctxe_index.base.errors import Cancellation
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.json.dialects import Dialect
from ctxe_index.readers.json.lines import LinePager
from ctxe_index.readers.json.page import Bookmark, Limits, Page
from ctxe_index.readers.json.pager import Pager


def read_page(
    file: FileBytes,
    dialect: Dialect,
    keys: Sequence[str],
    bookmark: Bookmark,
    limits: Limits,
    cancellation: Cancellation,
) -> Page:
    pager = LinePager if dialect is Dialect.LINES else Pager
    return pager(file, dialect, keys, bookmark, limits).read(cancellation)
