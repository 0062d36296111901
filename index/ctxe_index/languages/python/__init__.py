"""Python."""

from ctxe_index.languages.python.imports import link, link_installed
from ctxe_index.languages.python.reading import extract

__all__ = ["extract", "link", "link_installed"]
