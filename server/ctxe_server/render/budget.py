"""Fits text to a number of tokens."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from ctxe_index.base.tokens import estimate_tokens


def fits(text: str, budget: int) -> bool:
    # No character costs less than a hundredth of a token, so megabytes need no counting.
    return len(text) <= 100 * budget and estimate_tokens(text) <= budget


def most_that_fit(count: int, render: Callable[[int], str], budget: int) -> int:
    """The largest number of items, from 0 to `count`, whose rendering stays within the budget."""
    return bisect_left(range(1, count + 1), True, key=lambda taken: not fits(render(taken), budget))


def room_taken(lines: Sequence[str]) -> int:
    """By lines that join a text, with the line break before them."""
    return estimate_tokens("\n".join(lines)) + 1 if lines else 0


def budget_for(text: str) -> int:
    """A round budget that holds the text."""
    return (estimate_tokens(text) // 100 + 1) * 100


def shares(needs: Sequence[int], budget: int) -> list[int]:
    """Equal shares, where what a small need leaves over goes to the larger ones."""
    given = [0] * len(needs)
    for served, position in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        given[position] = min(needs[position], budget // (len(needs) - served))
        budget -= given[position]
    return given
