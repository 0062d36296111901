"""Where a file comes from. Its path tells."""

import os
from enum import Enum

PRELUDE_PATH = ""


class Origin(Enum):
    PROJECT = "project"
    """Its path is relative to the root."""
    LIBRARY = "library"
    """A file of an installed package. Its path is absolute, with `/` and no links, even where it lies in the root."""
    PRELUDE = "prelude"
    """A language's standard types, as far as inference needs them. It is no file, and never an answer."""


def is_library(path: str) -> bool:
    return os.path.isabs(path)


def origin_of(path: str) -> Origin:
    return Origin.PRELUDE if path == PRELUDE_PATH else Origin.LIBRARY if is_library(path) else Origin.PROJECT
