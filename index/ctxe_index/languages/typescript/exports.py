"""What the `exports` and `imports` of a package.json offer for a name."""

from collections.abc import Iterator

from ctxe_index.languages.typescript.manifests import best_pattern, table
from ctxe_index.languages.typescript.probing import Lookup
from ctxe_index.languages.typescript.versions import satisfies


def exported_targets(exports: object, subpath: str, lookup: Lookup) -> list[str]:
    has_subpaths = any(key.startswith(".") for key in table(exports))
    return mapped_targets(exports if has_subpaths else {".": exports}, subpath, lookup)


def mapped_targets(mapping: object, name: str, lookup: Lookup) -> list[str]:
    """The targets whose conditions hold. A lenient lookup gets the others after them."""
    # A key that ends in a slash is the older spelling of a final star.
    keys = {_starred(key): key for key in sorted(table(mapping), key=len)}
    match = best_pattern(sorted(keys, key=len, reverse=True), name)
    if match is None:
        return []
    offers = list(_offers(table(mapping)[keys[match[0]]], lookup))
    targets = [target for target, holds in offers if holds]
    # Null withholds the name, though the compiler passed over it before version 6.
    if None in targets and (lookup.version >= (6, 0) or not any(targets)):
        del targets[targets.index(None) :]
    elif lookup.is_lenient:
        targets += [target for target, holds in offers if not holds]
    return [_starred(target).replace("*", match[1]) for target in targets if target is not None]


def _starred(pattern: str) -> str:
    return f"{pattern}*" if pattern.endswith("/") and "*" not in pattern else pattern


def _offers(value: object, lookup: Lookup) -> Iterator[tuple[str | None, bool]]:
    """Each target in the order of the text, and whether its conditions hold."""
    pending = [(value, True)]
    while pending:
        value, holds = pending.pop()
        if isinstance(value, dict):
            pending += [(inner, holds and _holds(key, lookup)) for key, inner in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(inner, holds) for inner in reversed(value)]
        elif value is None or isinstance(value, str):
            yield value, holds


def _holds(condition: str, lookup: Lookup) -> bool:
    if condition.startswith("types@"):
        return "types" in lookup.conditions and satisfies(lookup.version, condition.removeprefix("types@"))
    return condition == "default" or condition in lookup.conditions
