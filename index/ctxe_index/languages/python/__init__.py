"""Python."""

from ctxe_index.languages.python.imports import link
from ctxe_index.languages.python.reading import extract

__all__ = ["extract", "link"]
