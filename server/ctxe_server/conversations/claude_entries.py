"""What is kept of one record of Claude Code: its links and its prices."""

import sys
from typing import NamedTuple

from ctxe_server.conversations import pricing
from ctxe_server.conversations.fields import as_count, as_list, as_object, as_text, sum_of_counts
from ctxe_server.conversations.records import Category, Json
from ctxe_server.conversations.reminders import user_role_category

SYNTHETIC_MODEL = "<synthetic>"
USAGE = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
NOT_A_PROMPT = ("[Request interrupted", "<local-command-")
ATTACHMENTS = {
    "instructions": Category.MEMORY_FILES,
    "nested_memory": Category.MEMORY_FILES,
    "skill_listing": Category.SKILLS,
    "invoked_skills": Category.SKILLS,
    "queued_command": Category.USER,
}


class Note(NamedTuple):
    """A message that is neither a reply nor a tool result."""

    category: Category
    label: str
    tokens: int
    begins_turn: bool


class Entry:
    """A record that is only a link in the chain. A log has very many entries, hence the slots."""

    __slots__ = ("parent",)
    parent: "Entry | str"
    """The parent's uuid, where no earlier record has it."""


class ReplyLine(Entry):
    """One line of a reply, which is written one block a line."""

    __slots__ = ("calls", "output", "reply", "tokens", "usage")

    def __init__(self, message: Json, reply: str) -> None:
        self.reply = reply
        usage = {} if message.get("model") == SYNTHETIC_MODEL else as_object(message.get("usage"))
        # With iterations, the counts are the sum of several requests. The window holds the model's own last one.
        for iteration in as_list(usage.get("iterations")):
            if as_object(iteration).get("type") == "message":
                usage = iteration
        self.usage = sum_of_counts(usage, USAGE)
        self.output = as_count(usage.get("output_tokens")) or 0
        content = message.get("content")
        self.tokens = pricing.content_price(content, _block_price)
        calls = []
        for block in as_list(content):
            if type(block) is dict and block.get("type") == "tool_use" and (call := as_text(block.get("id"))):
                calls.append((call, sys.intern(as_text(block.get("name")))))
        self.calls = tuple(calls)
        """The id and the tool's name of each call."""


class Input(Entry):
    """A user record or an attachment."""

    __slots__ = ("note", "results")

    def __init__(self, results: tuple[tuple[str, int], ...], note: Note | None) -> None:
        self.results = results
        """The call's id and the price of each tool result."""
        self.note = note


def user_entry(record: Json) -> Input:
    results, rest = [], []
    for block in pricing.blocks_of(as_object(record.get("message")).get("content")):
        if type(block) is dict and block.get("type") == "tool_result":
            results.append((as_text(block.get("tool_use_id")), pricing.NODE + _block_price(block)))
        else:
            rest.append(block)
    if not rest:
        return Input(tuple(results), None)
    texts = pricing.texts_of(rest)
    category = user_role_category(texts)
    if category is Category.USER and (record.get("isMeta") or record.get("isCompactSummary")):
        category = Category.INJECTED
    return Input(tuple(results), _note(category, "user", pricing.content_price(rest, _block_price), texts))


def attachment_entry(record: Json, attachment: Json) -> Input:
    category = ATTACHMENTS.get(as_text(attachment.get("type")), Category.INJECTED)
    rendered = as_list(record.get("rendered") or attachment.get("rendered"))
    if rendered:
        blocks = [block for part in rendered for block in pricing.blocks_of(as_object(part).get("content"))]
        price, texts = pricing.content_price(blocks, _block_price), pricing.texts_of(blocks)
    elif category is Category.INJECTED:
        return Input((), None)
    else:
        price, texts = pricing.other_block(attachment), pricing.texts_of(attachment.get("prompt"))
    return Input((), _note(category, "developer", price, texts))


def _note(category: Category, label: str, blocks_price: int, texts: list[str]) -> Note:
    begins_turn = category is Category.USER and not (texts and texts[0].startswith(NOT_A_PROMPT))
    return Note(category, label, pricing.NODE + blocks_price, begins_turn)


def _block_price(block: Json) -> int:
    match block.get("type"):
        case "text":
            return pricing.text_block(block.get("text"))
        case "tool_use":
            arguments = pricing.json_tokens(block["input"]) if "input" in block else 0
            return pricing.text_block(block.get("name")) + arguments
        case "tool_result":
            return pricing.BLOCK + pricing.content_price(block.get("content"), _block_price)
        case "thinking" | "redacted_thinking":
            return pricing.text_block(block.get("thinking"))
    return pricing.other_block(block)
