"""What every format's reader gives."""

from enum import Enum, StrEnum, auto
from typing import Any, Literal, NamedTuple, Protocol

Json = dict[str, Any]
Format = Literal["dsh", "claude-code", "codex"]
Basis = Literal["measured", "estimated"]

UNKNOWN_TOOL = "node"
"""The label of a tool result whose call is missing."""


class Category(StrEnum):
    """In the order of the table's rows."""

    SYSTEM_PROMPT = "System prompt"
    MEMORY_FILES = "Memory files"
    SKILLS = "Skills"
    INJECTED = "Injected context"
    USER = "User messages"
    ASSISTANT = "Assistant replies"
    TOOL_RESULTS = "Tool results"
    TOOL_DEFINITIONS = "Tool definitions"
    FIXED_OVERHEAD = "Fixed overhead"
    UNACCOUNTED = "Unaccounted"


class Policy(Enum):
    """Whose defaults decide when the conversation is compacted."""

    EARLY_DSH = auto()
    DSH = auto()
    CLAUDE_CODE = auto()
    WHEN_FULL = auto()
    CODEX = auto()


class Node(NamedTuple):
    """One message that the model still sees."""

    category: Category
    label: str
    tokens: int
    turn: int | None = None


class Total(NamedTuple):
    tokens: int
    basis: Basis


class Conversation(NamedTuple):
    format: Format
    policy: Policy
    model: str
    """Empty where the log does not say, like `provider`."""
    provider: str
    window: int | None
    surface: list[Node]
    total: Total | None
    """None where there is no better figure than the sum of the prices."""
    system_prompt: int = 0
    """The price of a system prompt that is no node."""
    tool_definitions: int = 0
    max_reply_tokens: int = 0
    window_assumed: bool = False
    compaction_window: int | None = None
    """The part of a larger window that the default policy lets fill."""
    opening_excess: int = 0
    """The input that the first reply reported, less the price of the nodes before it."""


class Reader(Protocol):
    def add(self, record: Json) -> None:
        """Take the log's next record, whose fields may be of any type."""

    def conversation(self) -> Conversation:
        """The state after the records so far. More may be added afterwards."""


class UnusableLog(Exception):
    """No report can be made. The message completes a sentence that starts with the log's name."""
