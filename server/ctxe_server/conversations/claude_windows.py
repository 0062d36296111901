"""The window that Claude Code gives a model, and when it compacts. Its log records neither."""

import re
from typing import NamedTuple

from ctxe_server.conversations.records import Policy

STANDARD_WINDOW = 200_000
LARGE_WINDOW = 1_000_000
LARGE_COMPACTION_WINDOW = 400_000
LARGE_SUFFIX = "[1m]"
FIRST_LARGE = {"opus": (4, 7)}
FIRST_LARGE_OF_ANY_FAMILY = (5, 0)
FIRST_COMPACTED_EARLY = (4, 6)
CHECKED_RELEASE = (2, 1, 358)
"""From this release on, older models and those with the suffix are compacted only when their window is full."""
# Cloud vendors put a prefix before the name. A date is no version: claude-3-5-haiku, claude-opus-4-20250514.
_CLAUDE_MODEL = re.compile(
    r"(?:^|[./])claude-(?:(?:(?P<family>[a-z]+)-){0,3}(?P<major>\d{1,2})(?!\d)(?:[-.](?P<minor>\d{1,2})(?!\d))?)?"
)


class Limits(NamedTuple):
    window: int | None
    policy: Policy = Policy.CLAUDE_CODE
    compaction_window: int | None = None


def limits_of(model: str, requested: str, release: str, peak_tokens: int) -> Limits:
    """`requested` is the model as the user named it, which older releases do not log."""
    claude = _CLAUDE_MODEL.search(model) or _CLAUDE_MODEL.search(requested)
    version = (int(claude["major"] or 0), int(claude["minor"] or 0)) if claude else (0, 0)
    if claude and version >= FIRST_LARGE.get(claude["family"], FIRST_LARGE_OF_ANY_FAMILY):
        return Limits(LARGE_WINDOW, compaction_window=LARGE_COMPACTION_WINDOW)
    is_current = tuple(map(int, re.findall(r"\d{1,9}", release))) >= CHECKED_RELEASE
    when_full = Policy.WHEN_FULL if is_current else Policy.CLAUDE_CODE
    if (requested or model).lower().endswith(LARGE_SUFFIX):
        return Limits(LARGE_WINDOW, when_full)
    if (not requested and peak_tokens > STANDARD_WINDOW) or (is_current and not claude):
        return Limits(LARGE_WINDOW)
    if not claude:
        return Limits(None)
    return Limits(STANDARD_WINDOW, when_full if version < FIRST_COMPACTED_EARLY else Policy.CLAUDE_CODE)
