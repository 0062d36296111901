"""C#."""

from ctxe_index.languages.csharp.imports import link
from ctxe_index.languages.csharp.reading import extract

__all__ = ["extract", "link"]
