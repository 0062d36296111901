"""What frameworks add to a language, and no type describes.

A convention is a subclass of its language's rules, in a module of its own. It overrides the hooks that it needs,
and calls `super()` wherever the code at hand does not use its framework. `conventions/<language module>` joins a
language's conventions in one class, whose instance `RULES` stands in for the language's own.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, cast

from ctxe_index import languages
from ctxe_index.model.languages import Language

if TYPE_CHECKING:
    from ctxe_index.resolve.rules import Rules


@cache
def rules_of(language: Language | None) -> Rules | None:
    """None for a language with no navigation."""
    if language is None:
        return None
    for name in (f"{__name__}.{language.module}", f"{languages.__name__}.{language.module}.scopes"):
        if find_spec(name):
            return cast("Rules", import_module(name).RULES)
    return None
