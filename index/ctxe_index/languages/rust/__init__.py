"""Rust."""

from ctxe_index.languages.rust.imports import link
from ctxe_index.languages.rust.reading import extract

__all__ = ["extract", "link"]
