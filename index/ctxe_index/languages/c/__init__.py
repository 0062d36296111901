"""C and C++."""

from ctxe_index.languages.c.includes import link
from ctxe_index.languages.c.reading import extract

__all__ = ["extract", "link"]
