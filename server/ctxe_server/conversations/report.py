"""The report's arithmetic, the same for every format."""

import heapq
import math
from operator import attrgetter
from typing import NamedTuple

from ctxe_server.conversations.records import Basis, Category, Conversation, Format, Node, Policy, Total

DEFAULT_TOP = 5
MAX_TOP = 20
UNKNOWN_MODEL = "unknown model"

# Each agent's share of the window, and the tokens that it keeps free.
# Codex logs 95% of the model's window, and compacts at 90% of the whole.
DEFAULT_LIMITS = {
    Policy.EARLY_DSH: (0.8, 0),
    Policy.DSH: (0.8, 65_536),
    Policy.CLAUDE_CODE: (1.0, 33_000),
    Policy.WHEN_FULL: (1.0, 0),
    Policy.CODEX: (90 / 95, 0),
}


class Overrides(NamedTuple):
    """What the caller knows and no log holds."""

    window: int | None = None
    ratio: float | None = None
    headroom: int | None = None

    @property
    def has_policy(self) -> bool:
        return self.ratio is not None or self.headroom is not None


class Report(NamedTuple):
    format: Format
    model: str
    provider: str
    total: int
    basis: Basis
    window: int | None
    window_assumed: bool
    free: int | None
    rows: dict[Category, int]
    """The rows to show, in order. They add up to the total, or to more where the estimates exceed it."""
    trigger: int | None
    default_policy: bool
    largest: list[Node]


def make_report(conversation: Conversation, overrides: Overrides, top: int | None) -> Report:
    rows = dict.fromkeys(Category, 0)
    rows[Category.SYSTEM_PROMPT] = conversation.system_prompt
    rows[Category.TOOL_DEFINITIONS] = conversation.tool_definitions
    for node in conversation.surface:
        rows[node.category] += node.tokens
    estimate = sum(rows.values())
    total = conversation.total or Total(estimate, "estimated")
    missed = max(0, total.tokens - estimate)
    unlogged = conversation.opening_excess - conversation.system_prompt - conversation.tool_definitions
    rows[Category.FIXED_OVERHEAD] = min(max(0, unlogged), missed)
    rows[Category.UNACCOUNTED] = missed - rows[Category.FIXED_OVERHEAD]

    window = overrides.window or conversation.window
    trigger = _trigger(conversation, window, overrides) if window else 0
    largest = heapq.nlargest(min(top or DEFAULT_TOP, MAX_TOP), conversation.surface, key=attrgetter("tokens"))
    return Report(
        format=conversation.format,
        model=conversation.model or UNKNOWN_MODEL,
        provider=conversation.provider,
        total=total.tokens,
        basis=total.basis,
        window=window,
        window_assumed=conversation.window_assumed and not overrides.window,
        free=max(0, window - total.tokens) if window else None,
        rows={category: tokens for category, tokens in rows.items() if tokens},
        trigger=trigger if trigger > 0 else None,
        default_policy=not overrides.has_policy,
        largest=[node for node in largest if node.tokens],
    )


def _trigger(conversation: Conversation, window: int, overrides: Overrides) -> int:
    ratio, headroom = DEFAULT_LIMITS[conversation.policy]
    if overrides.has_policy:
        ratio = ratio if overrides.ratio is None else overrides.ratio
        headroom = headroom if overrides.headroom is None else overrides.headroom
    elif conversation.policy is Policy.EARLY_DSH:
        return math.floor(window * ratio)  # It kept no room for the reply.
    elif conversation.policy is Policy.CODEX:
        return window * 100 // 95 * 9 // 10  # It rounds twice.
    else:
        window = min(window, conversation.compaction_window or window)
    return min(math.floor(window * ratio), window - conversation.max_reply_tokens - headroom)
