"""Ruby."""

from ctxe_index.languages.ruby.imports import link
from ctxe_index.languages.ruby.reading import extract

__all__ = ["extract", "link"]
