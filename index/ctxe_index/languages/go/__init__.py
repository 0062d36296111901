"""Go."""

from ctxe_index.languages.go.modules import link
from ctxe_index.languages.go.reading import extract

__all__ = ["extract", "link"]
