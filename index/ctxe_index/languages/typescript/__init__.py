"""TypeScript and JavaScript, with JSX and CommonJS."""

from ctxe_index.languages.typescript.imports import link
from ctxe_index.languages.typescript.installed import link_installed
from ctxe_index.languages.typescript.reading import extract

__all__ = ["extract", "link", "link_installed"]
