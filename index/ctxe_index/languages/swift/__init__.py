"""Swift."""

from ctxe_index.languages.swift.modules import link
from ctxe_index.languages.swift.reading import extract

__all__ = ["extract", "link"]
