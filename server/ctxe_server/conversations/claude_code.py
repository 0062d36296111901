"""Reads the log of Claude Code: a tree of records, of which the model sees one branch.

There is no published schema. A log is known by a record that has both `uuid` and `sessionId`.

Surface: the last message's chain of parents, back to a `compact_boundary`, with the records that the boundary
preserves. A rewind leaves a dead branch. Parallel tool calls lie off the chain, and are joined by `message.id` and
`tool_use_id`.

Nodes: a reply is written one block a line, and is one node. So is each tool result. Attachments are classed by their
type. Only newer logs have the `prompt_snapshot` with the system prompt and tools; elsewhere those are overhead.

Total: the four usage counts of the last real reply after the boundary; else the boundary's `postTokens`, else the sum
of the nodes. The lines of one reply repeat its usage, so they are never added up.
"""

from ctxe_server.conversations import pricing
from ctxe_server.conversations.claude_entries import (
    SYNTHETIC_MODEL,
    Entry,
    Input,
    ReplyLine,
    attachment_entry,
    user_entry,
)
from ctxe_server.conversations.claude_windows import limits_of
from ctxe_server.conversations.fields import as_count, as_list, as_object, as_text
from ctxe_server.conversations.records import UNKNOWN_TOOL, Category, Conversation, Json, Node, Total


class Boundary(Entry):
    """A compaction."""

    def __init__(self, anchor: str, preserved: list[Entry], tokens_after: int, message_before: Entry | None) -> None:
        self.anchor = anchor
        self.preserved = preserved
        self.tokens_after = tokens_after
        self.message_before = message_before


def is_sidechain(record: Json) -> bool:
    return record.get("isSidechain") is True


class ClaudeCodeReader:
    """Sidechain records belong to sub-agents. They are the conversation only in a log that has no others."""

    def __init__(self) -> None:
        self._tree = Tree()
        self._only_sidechains = True

    def add(self, record: Json) -> None:
        uuid = record.get("uuid")
        if type(uuid) is not str or not uuid:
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
        self._last_reply = ""
        self._preserved_by: dict[Entry, Boundary] = {}
        self._model = self._requested_model = self._release = ""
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
                entry = self._last_message = self._reply_line(uuid, record)
            case "user":
                entry = self._last_message = user_entry(record)
            case "attachment":
                entry = self._last_message = self._attachment(record)
            case "system" if record.get("subtype") == "compact_boundary":
                entry = self._boundary(as_object(record.get("compactMetadata")))
            case _:
                entry = Entry()
        parent = as_text(record.get("parentUuid"))
        entry.parent = entries.get(parent, parent)
        entries[uuid] = entry

    def conversation(self) -> Conversation:
        chain, boundary = self._chain()
        entries, tool_names = self._with_parallel_calls(chain)
        del chain  # In a long log, it is as large as the nodes that are made next.
        limits = limits_of(self._model, self._requested_model, self._release, self._peak_tokens)
        return Conversation(
            "claude-code",
            limits.policy,
            model=self._model,
            provider="",
            window=limits.window,
            compaction_window=limits.compaction_window,
            opening_excess=_opening_excess(entries, boundary),
            window_assumed=True,
            surface=_nodes(entries, tool_names),
            total=_total(entries, boundary),
            system_prompt=self._system_prompt,
            tool_definitions=self._tool_definitions,
        )

    def _reply_line(self, uuid: str, record: Json) -> ReplyLine:
        message = as_object(record.get("message"))
        # The lines of a reply share one copy of its id.
        if (reply := as_text(message.get("id")) or uuid) != self._last_reply:
            self._last_reply = reply
        line = ReplyLine(message, self._last_reply)
        if (model := as_text(message.get("model"))) and model != SYNTHETIC_MODEL:
            if self._model not in ("", model):
                self._peak_tokens = 0  # It was reached in another model's window.
            self._model, self._requested_model = model, as_text(record.get("requestedModel"))
            self._release = as_text(record.get("version"))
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

    def _boundary(self, metadata: Json) -> Boundary:
        listed, segment = as_object(metadata.get("preservedMessages")), as_object(metadata.get("preservedSegment"))
        uuids = map(as_text, as_list(listed.get("uuids")))
        preserved = [self._entries[uuid] for uuid in uuids if uuid in self._entries] or self._segment(segment)
        anchor = as_text(listed.get("anchorUuid") or segment.get("anchorUuid") or metadata.get("anchorUuid"))
        boundary = Boundary(anchor, preserved, as_count(metadata.get("postTokens")) or 0, self._last_message)
        self._preserved_by.update(dict.fromkeys(preserved, boundary))
        self._peak_tokens = max(self._peak_tokens, as_count(metadata.get("preTokens")) or 0)
        return boundary

    def _segment(self, segment: Json) -> list[Entry]:
        """The records from the tail back to the head; none where the one does not lead to the other."""
        entry, head = (self._entries.get(as_text(segment.get(end))) for end in ("tailUuid", "headUuid"))
        found: set[Entry] = set()
        while entry and entry not in found:
            found.add(entry)
            if entry is head:
                return list(found)
            entry = self._parent_of(entry)
        return []

    def _parent_of(self, entry: Entry) -> Entry | None:
        return self._entries.get(entry.parent) if isinstance(entry.parent, str) else entry.parent

    def _chain(self) -> tuple[set[Entry], Boundary | None]:
        """The last message with its ancestors, and the compaction that they go back to with what it preserved."""
        chain: set[Entry] = set()
        boundary = None
        entry = self._last_message
        while entry and entry not in chain:
            chain.add(entry)
            if type(entry) is Boundary:
                boundary = entry
                break
            keeper = self._preserved_by.get(entry)
            # A compaction takes effect with the first message after it.
            if keeper and keeper.message_before is not self._last_message:
                boundary = keeper
                entry = self._entries.get(keeper.anchor)
            else:
                entry = self._parent_of(entry)
        if boundary:
            chain.update([boundary, *boundary.preserved])
        return chain, boundary

    def _with_parallel_calls(self, chain: set[Entry]) -> tuple[list[Entry], dict[str, str]]:
        """The chain with the other lines of its replies and their results, in file order; the tool of each call."""
        replies = {entry.reply for entry in self._entries.values() if type(entry) is ReplyLine and entry in chain}
        tool_names: dict[str, str] = {}
        for entry in self._entries.values():
            if type(entry) is ReplyLine and entry.reply in replies:
                chain.add(entry)
                tool_names.update(entry.calls)
        entries = [
            entry
            for entry in self._entries.values()
            if entry in chain or (type(entry) is Input and any(call in tool_names for call, _ in entry.results))
        ]
        return entries, tool_names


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


def _opening_excess(entries: list[Entry], boundary: Boundary | None) -> int:
    """By the first reply since the start or the compaction. A log that lacks its start has no such reply."""
    is_open = boundary is None and not (entries and entries[0].parent)
    for at, entry in enumerate(entries):
        is_open |= entry is boundary
        if is_open and type(entry) is ReplyLine and entry.usage:
            before = [each for each in entries[:at] if type(each) is not ReplyLine or each.reply != entry.reply]
            return entry.usage - entry.output - sum(node.tokens for node in _nodes(before, {}))
    return 0


def _total(entries: list[Entry], boundary: Boundary | None) -> Total | None:
    for entry in reversed(entries):
        if entry is boundary:
            break
        if type(entry) is ReplyLine and entry.usage:
            return Total(entry.usage, "measured")
    return Total(boundary.tokens_after, "estimated") if boundary and boundary.tokens_after else None
