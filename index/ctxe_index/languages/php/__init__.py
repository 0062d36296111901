"""PHP."""

from ctxe_index.languages.php.imports import link
from ctxe_index.languages.php.reading import extract

__all__ = ["extract", "link"]
