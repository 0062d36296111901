"""Java."""

from ctxe_index.languages.java.reading import extract
from ctxe_index.languages.jvm.packages import link

__all__ = ["extract", "link"]
