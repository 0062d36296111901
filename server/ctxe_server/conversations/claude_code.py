"""Reads the log of Claude Code: a tree of records, of which the model sees one branch."""

import re
from typing import NamedTuple

from ctxe_server.conversations import pricing
from ctxe_server.conversations.claude_entries import (
    SYNTHETIC_MODEL,
    Entry,
    Input,
    ReplyLine,
    attachment_entry,
    user_entry,
)
from ctxe_server.conversations.fields import as_count, as_list, as_object, as_text
from ctxe_server.conversations.records import UNKNOWN_TOOL, Category, Conversation, Json, Node, Policy, Total

STANDARD_WINDOW = 200_000
LARGE_WINDOW = 1_000_000
FIRST_LARGE_GENERATION = 5
# Cloud vendors put a prefix before the name. The generation is the first short number: claude-3-5-haiku, claude-opus-5.
CLAUDE_MODEL = re.compile(r"(?:^|[./])claude-(?:(?:[a-z]+-){0,3}(?P<generation>\d{1,2})(?!\d))?")


class Boundary(NamedTuple):
    """A compaction."""

    position: int
    anchor: str
    preserved: list[str]
    tokens_after: int


def is_sidechain(record: Json) -> bool:
    return record.get("isSidechain") is True


class ClaudeCodeReader:
    """Sidechain records belong to sub-agents. They are the conversation only in a log that has no others."""

    def __init__(self) -> None:
        self._tree = Tree()
        self._only_sidechains = True

    def add(self, record: Json) -> None:
        if not (uuid := as_text(record.get("uuid"))):
            return
        if is_sidechain(record):
            if not self._only_sidechains:
                return
        elif self._only_sidechains:
            self._tree, self._only_sidechains = Tree(), False
        self._tree.add(uuid, record)

    def conversation(self) -> Conversation:
        return self._tree.conversation()


class Tree:
    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._last_message: Entry | None = None
        self._boundaries: dict[str, Boundary] = {}
        self._preserved_by: dict[str, Boundary] = {}
        self._model = ""
        self._peak_tokens = 0
        self._system_prompt = 0
        self._tool_definitions = 0

    def add(self, uuid: str, record: Json) -> None:
        entries = self._entries
        if uuid in entries:
            return
        entry: Entry
        match record.get("type"):
            case "assistant":
                entry = self._last_message = self._reply_line(uuid, as_object(record.get("message")))
            case "user":
                entry = self._last_message = user_entry(record)
            case "attachment":
                entry = self._last_message = self._attachment(record)
            case kind:
                entry = Entry()
                if kind == "system" and record.get("subtype") == "compact_boundary":
                    self._add_boundary(uuid, as_object(record.get("compactMetadata")))
        parent = as_text(record.get("parentUuid"))
        # Sharing the parent's own string saves a copy of it for each record.
        entry.parent = entries[parent].uuid if parent in entries else parent
        entry.uuid, entry.position = uuid, len(entries)
        entries[uuid] = entry

    def conversation(self) -> Conversation:
        chain, boundary = self._chain()
        entries, tool_names = self._with_parallel_calls(chain)
        return Conversation(
            "claude-code",
            Policy.CLAUDE_CODE,
            model=self._model,
            provider="",
            window=self._assumed_window(),
            window_assumed=True,
            surface=_nodes(entries, tool_names),
            total=_total(entries, boundary),
            system_prompt=self._system_prompt,
            tool_definitions=self._tool_definitions,
        )

    def _reply_line(self, uuid: str, message: Json) -> ReplyLine:
        line = ReplyLine(message, uuid)
        if (model := as_text(message.get("model"))) and model != SYNTHETIC_MODEL:
            self._model = model
        if line.usage > self._peak_tokens:
            self._peak_tokens = line.usage
        return line

    def _attachment(self, record: Json) -> Entry:
        attachment = as_object(record.get("attachment"))
        if attachment.get("type") != "prompt_snapshot":
            return attachment_entry(record, attachment)
        if (prompt := attachment.get("systemPrompt")) is not None:
            self._system_prompt = pricing.system_prompt_price(as_list(prompt) or [prompt])
        if (tools := attachment.get("tools")) is not None:
            self._tool_definitions = pricing.tool_definitions_price(tools)
        return Entry()

    def _add_boundary(self, uuid: str, metadata: Json) -> None:
        listed, segment = as_object(metadata.get("preservedMessages")), as_object(metadata.get("preservedSegment"))
        preserved = [as_text(item) for item in as_list(listed.get("uuids"))] or self._segment(segment)
        anchor = as_text(listed.get("anchorUuid") or segment.get("anchorUuid") or metadata.get("anchorUuid"))
        boundary = Boundary(len(self._entries), anchor, preserved, as_count(metadata.get("postTokens")) or 0)
        self._boundaries[uuid] = boundary
        self._preserved_by.update(dict.fromkeys(preserved, boundary))
        self._peak_tokens = max(self._peak_tokens, as_count(metadata.get("preTokens")) or 0)

    def _segment(self, segment: Json) -> list[str]:
        """The uuids from the tail back to the head; none where the one does not lead to the other."""
        found: dict[str, None] = {}
        uuid = as_text(segment.get("tailUuid"))
        while uuid in self._entries and uuid not in found:
            found[uuid] = None
            if uuid == segment.get("headUuid"):
                return list(found)
            uuid = self._entries[uuid].parent
        return []

    def _chain(self) -> tuple[set[Entry], Boundary | None]:
        """The last message with its ancestors, and the compaction that they go back to with what it preserved."""
        chain: set[Entry] = set()
        boundary = None
        last = entry = self._last_message
        while last and entry and entry not in chain:
            chain.add(entry)
            if entry.uuid in self._boundaries:
                boundary = self._boundaries[entry.uuid]
                break
            keeper = self._preserved_by.get(entry.uuid)
            if keeper and keeper.position < last.position:
                boundary = keeper
                entry = self._entries.get(keeper.anchor)
            else:
                entry = self._entries.get(entry.parent)
        if boundary:
            chain.update(self._entries[uuid] for uuid in boundary.preserved if uuid in self._entries)
        return chain, boundary

    def _with_parallel_calls(self, chain: set[Entry]) -> tuple[list[Entry], dict[str, str]]:
        """The chain with the other lines of its replies and their results, in file order; the tool of each call."""
        replies = {entry.reply for entry in chain if type(entry) is ReplyLine}
        lines = [entry for entry in self._entries.values() if type(entry) is ReplyLine and entry.reply in replies]
        tool_names = {call: name for line in lines for call, name in line.calls}
        chain.update(lines)
        return [
            entry
            for entry in self._entries.values()
            if entry in chain or (type(entry) is Input and any(call in tool_names for call, _ in entry.results))
        ], tool_names

    def _assumed_window(self) -> int | None:
        claude = CLAUDE_MODEL.search(self._model)
        generation = int(claude["generation"] or 0) if claude else 0
        if self._model.endswith("[1m]") or generation >= FIRST_LARGE_GENERATION or self._peak_tokens > STANDARD_WINDOW:
            return LARGE_WINDOW
        return STANDARD_WINDOW if claude else None


def _nodes(entries: list[Entry], tool_names: dict[str, str]) -> list[Node]:
    reply_prices: dict[str, int] = {}
    for entry in entries:
        if type(entry) is ReplyLine:
            reply_prices[entry.reply] = reply_prices.get(entry.reply, pricing.NODE) + entry.tokens
    nodes = []
    turn: int | None = None
    for entry in entries:
        if type(entry) is ReplyLine:
            if entry.reply in reply_prices:
                nodes.append(Node(Category.ASSISTANT, "assistant", reply_prices.pop(entry.reply), turn))
        elif type(entry) is Input:
            for call, price in entry.results:
                nodes.append(Node(Category.TOOL_RESULTS, tool_names.get(call) or UNKNOWN_TOOL, price, turn))
            if note := entry.note:
                if note.begins_turn:
                    turn = (turn or 0) + 1
                nodes.append(Node(note.category, note.label, note.tokens, turn))
    return nodes


def _total(entries: list[Entry], boundary: Boundary | None) -> Total | None:
    for entry in reversed(entries):
        if boundary and entry.position < boundary.position:
            break
        if type(entry) is ReplyLine and entry.usage:
            return Total(entry.usage, "measured")
    return Total(boundary.tokens_after, "estimated") if boundary and boundary.tokens_after else None
