"""Template literal types, and the intrinsic types that change the case of a string."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import literals, vocabulary
from ctxe_index.languages.typescript.scopes.literals import NEVER, STRING
from ctxe_index.resolve.values import Context, External, TypeVariable, Value, Values

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

MAX_STRINGS = 256
"""A template that gives more is taken as any string."""
_PATTERN = "`"
_CASES: dict[str, Callable[[str], str]] = {
    "Uppercase": str.upper,
    "Lowercase": str.lower,
    "Capitalize": lambda text: text[:1].upper() + text[1:],
    "Uncapitalize": lambda text: text[:1].lower() + text[1:],
}
INTRINSICS = (*_CASES, "NoInfer")


def evaluate(resolver: Resolver, term: vocabulary.Template, context: Context) -> Values:
    """Each string that it spells; or, if a part is no literal, a pattern whose arguments are the parts."""
    parts = [resolver.types(part, context) for part in term.parts]
    if (NEVER,) in parts:
        return (NEVER,)
    texts = [[literals.name_of(one) for one in part if one != NEVER] or [None] for part in parts]
    if any(None in part for part in texts):
        return (External(_PATTERN, resolver.lazy_types(term.parts, context)),)
    strings = [""]
    for part in texts:
        strings = [f"{start}{text}" for start in strings for text in part]
        if len(strings) > MAX_STRINGS:
            return (STRING,)
    return tuple(map(literals.of_name, strings))


def intrinsic(name: str, values: Values) -> Values:
    if name not in _CASES:
        return tuple(value for value in values if not isinstance(value, TypeVariable))
    texts = ((value, literals.name_of(value)) for value in values)
    return tuple(value if text is None else literals.of_name(_CASES[name](text)) for value, text in texts)


def is_pattern(value: Value) -> bool:
    return isinstance(value, External) and value.name == _PATTERN


def matched(pattern: External, text: str) -> list[str] | None:
    """What each part takes of a string. An open part ends where the text after it first stands."""
    parts = [part() for part in pattern.arguments]
    fixed = [literals.name_of(part[0]) if len(part) == 1 else None for part in parts]
    taken = []
    for position, own in enumerate(fixed):
        following = fixed[position + 1 :]
        if own is not None:
            end = len(own) if text.startswith(own) else -1
        elif not following:
            end = len(text)
        elif following[0] is None:
            end = 1 if text else -1
        else:
            end = text.find(following[0]) if following[1:] else text.rfind(following[0])
        if end < 0:
            return None
        taken.append(text[:end])
        text = text[end:]
    return None if text else taken
