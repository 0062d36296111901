"""Reads the log of Codex CLI: response items, which a compaction replaces and a rollback cuts.

The first record has the type `session_meta`.

Surface: only `response_item` records are nodes; `event_msg` records repeat them. Each part of a user or developer
message is a node, classed by its opening tag. A developer message that repeats the system prompt is skipped.
`additional_tools` holds the tool definitions; older logs lack it.

Total: `last_token_usage.total_tokens` of the last `token_count` since a compaction or rollback; else the sum of the
nodes. `total_token_usage` is the whole conversation's bill.
"""

from ctxe_server.conversations import pricing
from ctxe_server.conversations.fields import as_count, as_list, as_object, as_text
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

OPENINGS = {
    Category.MEMORY_FILES: ("# AGENTS.md instructions", "<user_instructions>"),
    Category.SKILLS: ("<skills_instructions>", "<skill>"),
    Category.INJECTED: ("<environment_context>", "<turn_aborted>", "<subagent_notification>"),
}
CIPHER_OVERHEAD_BYTES = 650


class CodexReader:
    def __init__(self, session_meta: Json) -> None:
        if "payload" not in session_meta:
            raise UnusableLog("is from an early Codex CLI, whose logs hold no usage and are unsupported")
        meta = as_object(session_meta["payload"])
        self._provider = as_text(meta.get("model_provider"))
        instructions = as_text(as_object(meta.get("base_instructions")).get("text"))
        self._system_prompt = pricing.system_prompt_price([instructions])
        self._system_prompt_hash = hash(instructions) if instructions else None
        self._tool_definitions = self._definitions_before_compaction = 0
        self._opening_excess: int | None = None
        self._model = ""
        self._window: int | None = None
        self._total: Total | None = None
        self._surface: list[Node] = []
        self._turn_starts: list[int] = []
        """Where on the surface each turn begins."""
        self._tool_names: dict[str, str] = {}

    def add(self, record: Json) -> None:
        payload = as_object(record.get("payload"))
        match record.get("type"):
            case "response_item":
                self._add_item(payload)
            case "event_msg":
                self._add_event(payload)
            case "turn_context":
                self._model = as_text(payload.get("model")) or self._model
            case "compacted":
                self._compact(payload)

    def conversation(self) -> Conversation:
        return Conversation(
            "codex",
            Policy.CODEX,
            model=self._model,
            provider=self._provider,
            window=self._window,
            surface=list(self._surface),
            total=self._total,
            system_prompt=self._system_prompt,
            tool_definitions=self._tool_definitions or self._definitions_before_compaction,
            opening_excess=self._opening_excess or 0,
        )

    def _add_event(self, event: Json) -> None:
        match event.get("type"):
            case "token_count":
                info = as_object(event.get("info"))
                self._window = as_count(info.get("model_context_window")) or self._window
                usage = as_object(info.get("last_token_usage"))
                if (tokens := as_count(usage.get("total_tokens"))) is not None:
                    # With no input, the figure is Codex's own estimate.
                    self._total = Total(tokens, "measured" if as_count(usage.get("input_tokens")) else "estimated")
                    if self._opening_excess is None and (inputs := as_count(usage.get("input_tokens"))):
                        self._opening_excess = inputs - sum(node.tokens for node in _before_last_reply(self._surface))
            case "task_started":
                self._window = as_count(event.get("model_context_window")) or self._window
            case "thread_rolled_back":
                kept = max(0, len(self._turn_starts) - (as_count(event.get("num_turns")) or 0))
                if kept < len(self._turn_starts):
                    del self._surface[self._turn_starts[kept] :]
                    del self._turn_starts[kept:]
                self._total = None

    def _compact(self, payload: Json) -> None:
        before = self._surface
        self._definitions_before_compaction = self._tool_definitions or self._definitions_before_compaction
        self._tool_definitions = 0
        self._surface, self._turn_starts, self._total = [], [], None
        history = payload.get("replacement_history")
        if type(history) is list:
            for item in history:
                self._add_item(as_object(item))
            return
        turn = None
        for node in before:
            if node.category is Category.USER:
                if node.turn != turn:
                    turn = node.turn
                    self._begin_turn()
                self._append(node.category, node.label, node.tokens)
        if summary := as_text(payload.get("message")):
            self._add_prompt("user", summary)

    def _add_item(self, item: Json) -> None:
        kind = as_text(item.get("type"))
        if kind == "message":
            role = item.get("role")
            if role == "assistant":
                self._append(Category.ASSISTANT, "assistant", _node_price(item.get("content")))
            elif role in ("user", "developer"):
                self._add_prompt(role, item.get("content"))
        elif kind == "additional_tools":
            self._tool_definitions += pricing.tool_definitions_price(item.get("tools"))
        elif kind.endswith("_call"):
            if call := as_text(item.get("call_id")):
                self._tool_names[call] = as_text(item.get("name"))
            self._append(Category.ASSISTANT, "assistant", pricing.NODE + _call_price(kind, item))
        elif kind.endswith("_output"):
            name = self._tool_names.get(as_text(item.get("call_id")))
            self._append(Category.TOOL_RESULTS, name or UNKNOWN_TOOL, _output_price(item))
        elif kind == "reasoning":
            self._append(Category.ASSISTANT, "assistant", _encrypted_price(item))
        elif kind == "compaction":
            self._append(Category.INJECTED, "developer", _encrypted_price(item))
        elif kind == "agent_message":
            texts = [part for part in pricing.blocks_of(item.get("content")) if _has_text(as_object(part))]
            self._append(Category.INJECTED, "developer", _node_price(texts))

    def _add_prompt(self, role: str, content: object) -> None:
        blocks = pricing.blocks_of(content)
        if role == "developer":  # It may repeat the header's system prompt.
            blocks = [part for part in blocks if hash(as_text(as_object(part).get("text"))) != self._system_prompt_hash]
        parts = [(_part_category(role, as_object(part)), _node_price([part])) for part in blocks]
        if any(category is Category.USER for category, _ in parts):
            self._begin_turn()
        for category, price in parts:
            self._append(category, role, price)

    def _begin_turn(self) -> None:
        self._turn_starts.append(len(self._surface))

    def _append(self, category: Category, label: str, tokens: int) -> None:
        self._surface.append(Node(category, label, tokens, len(self._turn_starts) or None))


def _before_last_reply(surface: list[Node]) -> list[Node]:
    """A reply's usage is logged after the reply, and may follow its tools' results too."""
    end = len(surface)
    for category in (Category.TOOL_RESULTS, Category.ASSISTANT):
        while end and surface[end - 1].category is category:
            end -= 1
    return surface[:end]


def _part_category(role: str, part: Json) -> Category:
    text = as_text(part.get("text"))
    for category, openings in OPENINGS.items():
        if text.startswith(openings):
            return category
    return Category.USER if role == "user" else Category.INJECTED


def _has_text(part: Json) -> bool:
    return type(part.get("text")) is str


def _part_price(part: Json) -> int:
    return pricing.text_block(part["text"]) if _has_text(part) else pricing.other_block(part)


def _node_price(content: object) -> int:
    return pricing.NODE + pricing.content_price(content, _part_price)


def _call_price(kind: str, item: Json) -> int:
    if kind in ("function_call", "custom_tool_call"):
        return pricing.call_block(item.get("name"), item.get("arguments", item.get("input")))
    if kind == "image_generation_call" and item.get("result"):
        return pricing.other_block(item | {"result": {"type": "image"}})
    return pricing.other_block(item)


def _output_price(item: Json) -> int:
    output = item.get("output")
    return _node_price(output) if type(output) in (str, list) else pricing.NODE + pricing.other_block(item)


def _encrypted_price(item: Json) -> int:
    """Codex's own estimate from the size of the cipher text, else the price of the summary."""
    if cipher := as_text(item.get("encrypted_content")):
        return (max(0, len(cipher) * 3 // 4 - CIPHER_OVERHEAD_BYTES) + 3) // 4
    return _node_price(summary) if (summary := as_list(item.get("summary"))) else 0
