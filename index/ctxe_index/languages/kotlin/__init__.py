"""Kotlin."""

from ctxe_index.languages.jvm.packages import link
from ctxe_index.languages.kotlin.reading import extract

__all__ = ["extract", "link"]
