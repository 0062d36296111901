"""POSIX shell and Bash."""

from ctxe_index.languages.shell.imports import link
from ctxe_index.languages.shell.reading import extract

__all__ = ["extract", "link"]
