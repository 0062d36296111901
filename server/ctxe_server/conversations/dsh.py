"""Reads the log of DeepSeek Harness: events that append to the surface or replace a range of it.

The first record has the type `session`. A compressed log is many zstd frames, and the first holds only that record.

Surface: a message's `surfaceOp` appends it, or replaces the nodes from one seq through another. That is a range of
positions, since seqs are out of order after a replacement. Chunks, inbox events and `compaction/*` repeat text, and are
skipped. Where seqs are missing, events are numbered from 0, and a packed row of chunks uses up one for each chunk.

Total: the last reply's usage, corrected by how the surface's price has changed since. It is measured only if the
request header is unchanged and the usage is at least the estimate of the same request. An earlier reply is never used.

Versions: up to 2, the system prompt is in the header; from 3 it is a node. Versions past 4 are read as 4.
"""

from bisect import bisect_left
from typing import NamedTuple

from ctxe_server.conversations import pricing
from ctxe_server.conversations.fields import as_count, as_list, as_object, as_text, sum_of_counts
from ctxe_server.conversations.records import (
    UNKNOWN_TOOL,
    Category,
    Conversation,
    Json,
    Node,
    Policy,
    Total,
    UnusableLog,
)
from ctxe_server.conversations.reminders import user_role_category

MESSAGES = frozenset({"system/message", "developer/message", "user/message", "assistant/message", "tool/result"})
PACKED_ROWS = frozenset({"text-chunks", "reasoning-chunks", "tool-call-chunks"})
USAGE = ("inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens")
FIRST_MODERN_VERSION = 3


class Header(NamedTuple):
    fields: Json
    system_prompt: int
    tool_definitions: int


class Anchor(NamedTuple):
    """The last reply: what the provider counted, and our estimate of the same messages."""

    header: Header
    usage: int
    estimate: int


class Surface:
    """Nodes in order. Each has a place, which only rises along the list, so that a seq is found by bisection."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.price = 0
        self._places: list[int] = []
        self._seqs: list[int] = []
        self._place_of: dict[int, int] = {}

    def append(self, seq: int, node: Node) -> None:
        place = self._place_of[seq] = self._places[-1] + 1 if self._places else 0
        self.nodes.append(node)
        self._places.append(place)
        self._seqs.append(seq)
        self.price += node.tokens

    def replace(self, start: int | None, end: int | None, seq: int, node: Node) -> None:
        if start not in self._place_of or end not in self._place_of or self._place_of[start] > self._place_of[end]:
            raise UnusableLog(f"is damaged: event {seq} replaces a range ({start} to {end}) that is not on the surface")
        place = self._place_of[start]
        span = slice(bisect_left(self._places, place), bisect_left(self._places, self._place_of[end]) + 1)
        self.price += node.tokens - sum(old.tokens for old in self.nodes[span])
        for old_seq in self._seqs[span]:
            self._place_of.pop(old_seq, None)
        self.nodes[span], self._places[span], self._seqs[span] = [node], [place], [seq]
        self._place_of[seq] = place


class DshReader:
    def __init__(self, session: Json) -> None:
        self._modern = (as_count(session.get("version")) or 0) >= FIRST_MODERN_VERSION
        self._surface = Surface()
        self._next_seq = 0
        self._context: Json = {}
        self._header: Header | None = None
        self._anchor: Anchor | None = None
        self._turn: int | None = None
        self._price_at_step: int | None = None
        self._tool_names: dict[str, str] = {}

    def add(self, record: Json) -> None:
        kind = as_text(record.get("type"))
        if kind in PACKED_ROWS:
            data = as_object(record.get("data"))
            self._next_seq += len(as_list(data.get("texts") or data.get("args")))
            return
        seq = as_count(record.get("seq"))
        if seq is None:
            seq = self._next_seq
        self._next_seq = seq + 1
        if kind == "assistant/chunk":  # Most lines of an early log.
            return
        data = as_object(record.get("data"))
        if kind in MESSAGES:
            self._add_message(kind, seq, data, record.get("surfaceOp"))
        elif kind == "tool/call":
            if call := as_text(data.get("callId")):
                self._tool_names[call] = as_text(data.get("name"))
        elif kind == "step/start":
            self._price_at_step = self._surface.price
        elif kind == "turn/start":
            self._turn = as_count(data.get("turn"))
        elif kind == "request/context":
            self._context = data
        elif kind == "request/header":
            self._set_header(as_object(data.get("header")))

    def conversation(self) -> Conversation:
        header = self._header or Header({}, 0, 0)
        config = as_object(header.fields.get("config"))
        return Conversation(
            "dsh",
            Policy.DSH if self._modern else Policy.EARLY_DSH,
            model=as_text(self._context.get("model")) or as_text(config.get("model")),
            provider=as_text(self._context.get("provider")),
            window=as_count(self._context.get("contextWindow")) or None,
            surface=list(self._surface.nodes),
            total=self._measured_total(header),
            system_prompt=header.system_prompt,
            tool_definitions=header.tool_definitions,
            max_reply_tokens=as_count(config.get("maxTokens")) or 0,
        )

    def _measured_total(self, header: Header) -> Total | None:
        anchor = self._anchor
        if anchor is None or anchor.header is not header:
            return None
        if anchor.usage < header.system_prompt + header.tool_definitions + anchor.estimate:
            return None
        return Total(max(0, anchor.usage + self._surface.price - anchor.estimate), "measured")

    def _set_header(self, fields: Json) -> None:
        if self._anchor and self._anchor.header.fields == fields:
            self._header = self._anchor.header
        else:
            system_prompt = 0 if self._modern else pricing.system_prompt_price([fields.get("system")])
            self._header = Header(fields, system_prompt, pricing.tool_definitions_price(fields.get("tools")))

    def _add_message(self, kind: str, seq: int, data: Json, operation: object) -> None:
        node = self._node(kind, data)
        price_before = self._surface.price
        if operation == "append":
            self._surface.append(seq, node)
        elif type(operation) is dict and operation.get("op") == "replace":
            start, end = (as_count(operation.get(f"{edge}Seq", operation.get(edge))) for edge in ("start", "end"))
            self._surface.replace(start, end, seq, node)
        else:
            return
        if kind == "assistant/message":
            # Early versions count a step's own prompt twice. That is kept, since it is the figure that DSH acts on.
            if not self._modern and self._price_at_step is not None:
                price_before = self._price_at_step
            usage = data.get("usage")
            self._anchor = None
            if self._header and type(usage) is dict:
                self._anchor = Anchor(self._header, sum_of_counts(usage, USAGE), price_before + node.tokens)

    def _node(self, kind: str, data: Json) -> Node:
        message = data if kind == "user/message" else as_object(data.get("message"))
        content = message.get("content")
        turn = as_count(data.get("turn"))
        if turn is None:
            turn = self._turn
        if kind == "system/message":
            return Node(Category.SYSTEM_PROMPT, "system", pricing.system_prompt_price(pricing.texts_of(content)), turn)
        blocks = pricing.content_price(content, _block_price)
        price = pricing.NODE + blocks
        if kind == "tool/result":
            name = self._tool_names.get(as_text(as_object(message.get("source")).get("callId")))
            return Node(Category.TOOL_RESULTS, name or UNKNOWN_TOOL, price, turn)
        if kind == "assistant/message":
            return Node(Category.ASSISTANT, "assistant", price if blocks else 0, turn)
        if kind == "developer/message":
            return Node(Category.INJECTED, "developer", price if blocks else 0, turn)
        return Node(user_role_category(pricing.texts_of(content)), "user", price, turn)


def _block_price(block: Json) -> int:
    match block.get("type"):
        case "text" | "reasoning":
            return pricing.text_block(block.get("text"))
        case "tool-call":
            return pricing.call_block(block.get("name"), block.get("arguments"))
        case "tool-result":
            return pricing.BLOCK + pricing.content_price(block.get("content"), _block_price)
    return pricing.BLOCK + pricing.json_tokens(block)
