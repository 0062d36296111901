"""Says that navigation left something out, in the same words for the tools and for an editor."""

from itertools import islice

from ctxe_index.model.shortfall import Shortfall
from ctxe_server.render.text import shown

NAMED = 2


def shortfall_lines(shortfall: Shortfall, *, refused: bool = True) -> list[str]:
    """Nothing for a complete answer. An editor would repeat what is `refused` at each request, so it only logs that."""
    lines = []
    if shortfall.gave_up:
        places = list(dict.fromkeys(f"{path}:{line}" for path, line, _ in sorted(shortfall.uses)))
        where = f" at {_some(places)}" if places else ""
        lines.append(f"Incomplete: inference reached its limit{where}")
    for name, count in shortfall.crowded.items():
        lines.append(f"Incomplete: {count} types are named {name}; give the file to search what it inherits")
    if shortfall.unread:
        lines.append(f"Not searched: {_some([f'{path} (unparsed)' for path in sorted(shortfall.unread)])}")
    if shortfall.refused and refused:
        lines.append(f"Not read: {_some([f'{path} ({reason})' for path, reason in shortfall.refused.items()])}")
    return list(map(shown, lines))


def _some(items: list[str]) -> str:
    return ", ".join(islice(items, NAMED)) + (f" and {len(items) - NAMED} more" if len(items) > NAMED else "")
