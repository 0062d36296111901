"""Which release of TypeScript a project uses: that decides the compiler's defaults, and a package's `typesVersions`."""

import re

Version = tuple[int, int]
"""Major and minor."""

LAST_MINOR = 99
NEWEST = (99, LAST_MINOR)

_BOUND = re.compile(r"([<>]=?|[~^]|)\s*(\d{1,9})(?:\.(\d{1,9}))?[\w.*+-]*")


def installed_for(wanted: str) -> Version:
    """The newest release that a dependency's range admits."""
    found = _BOUND.fullmatch(wanted)
    return NEWEST if not found or found[1].startswith(">") else _span(*found.groups(""))[1]


def satisfies(version: Version, wanted: str) -> bool:
    choices = re.sub(r"(?<!\S)(\S+) - ", r">=\1 <=", wanted).split("||")
    return any(all(_admits(version, *bound) for bound in _BOUND.findall(choice)) for choice in choices)


def _admits(version: Version, operator: str, major: str, minor: str) -> bool:
    low, high = _span(operator, major, minor)
    comparisons = {"<": version < low, "<=": version <= high, ">": version > high, ">=": version >= low}
    return comparisons.get(operator, low <= version <= high)


def _span(operator: str, major: str, minor: str) -> tuple[Version, Version]:
    return (int(major), int(minor or 0)), (int(major), int(minor) if minor and operator != "^" else LAST_MINOR)
