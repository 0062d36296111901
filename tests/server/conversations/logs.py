"""Records in the three agents' shapes, and a way to report on them."""

import json

import zstandard

from ctxe_index.base.errors import Cancellation
from ctxe_server.conversations.log import Log


def encoded(records):
    return b"".join(json.dumps(record, separators=(",", ":")).encode() + b"\n" for record in records)


def frames(records):
    return b"".join(zstandard.compress(encoded([record])) for record in records)


def write_log(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(records if isinstance(records, bytes) else encoded(records))
    return path


def read(path):
    return Log(path).read(Cancellation())


def report(tools, records, **arguments):
    return tools("context_report", log=str(write_log(tools.workspace.folders[0] / "log.jsonl", records)), **arguments)


def rows(result):
    return {row["name"]: row["tokens"] for row in result["categories"]}


def words(tokens):
    return "word" * tokens


def text(content, kind="text"):
    """A text block; a number stands for so many tokens of text."""
    return {"type": kind, "text": words(content) if isinstance(content, int) else content}


def dsh(*events, version=4, **session):
    return [{"type": "session", "version": version, "id": "s", **session}, *events]


def event(kind, **data):
    return {"type": kind, "data": data}


def message(kind, *blocks, op="append", call=None, **data):
    body = {"content": list(blocks), "source": {"callId": call}}
    return {"type": kind, "data": data | (body if kind == "user/message" else {"message": body}), "surfaceOp": op}


def header(**fields):
    return event("request/header", header=fields)


def claude(kind, uuid, parent, **fields):
    return {"parentUuid": parent, "isSidechain": False, "sessionId": "s", "type": kind, "uuid": uuid, **fields}


def prompt(uuid, parent, content, **fields):
    return claude("user", uuid, parent, message={"role": "user", "content": content}, **fields)


def reply(uuid, parent, *blocks, id=None, usage=0, model="claude-opus-4-6", **fields):
    body = {"id": id or f"msg_{uuid}", "model": model, "content": list(blocks), "usage": {"input_tokens": usage}}
    return claude("assistant", uuid, parent, message=body, **fields)


def tool_use(call, name):
    return {"type": "tool_use", "id": call, "name": name, "input": {}}


def tool_result(call, content):
    return {"type": "tool_result", "tool_use_id": call, "content": content}


def boundary(uuid, **metadata):
    return claude("system", uuid, None, subtype="compact_boundary", compactMetadata=metadata)


def codex(*records, **meta):
    return [{"type": "session_meta", "payload": meta}, *records]


def item(kind, **payload):
    return {"type": "response_item", "payload": {"type": kind, **payload}}


def said(role, *texts):
    return item("message", role=role, content=[text(part, "input_text") for part in texts])


def codex_event(kind, **payload):
    return {"type": "event_msg", "payload": {"type": kind, **payload}}


def token_count(total, inputs=1, window=258_400):
    usage = {"input_tokens": inputs, "total_tokens": total}
    info = {"last_token_usage": usage, "total_token_usage": {"total_tokens": 9**9}, "model_context_window": window}
    return codex_event("token_count", info=info)


IMAGE = {"type": "image", "source": {"type": "base64", "data": "A" * 400}}

# One log of each format with every kind of record that its reader uses.
EXAMPLES = {
    "dsh": dsh(
        event("turn/start", turn=1),
        event("step/start"),
        message("system/message", text(5)),
        header(config={"model": "m", "maxTokens": 10}, tools=[{"name": "read"}], system="be brief"),
        event("request/context", model="m", provider="p", contextWindow=128_000),
        message("user/message", text("naïve \u2028 😀")),
        event("text-chunks", texts=["a", "b"]),
        message("assistant/message", {"type": "tool-call", "name": "r", "arguments": "{}"}, usage={"inputTokens": 900}),
        event("tool/call", callId="c", name="read"),
        message("tool/result", {"type": "tool-result", "content": [text(9), IMAGE]}, call="c", turn=1),
        message("developer/message", text(2)),
        message("user/message", text("<system-reminder>x"), op={"op": "replace", "startSeq": 10, "endSeq": 11}),
    ),
    "claude-code": [
        {"type": "summary"},
        prompt("a", None, "naïve \u2028 😀"),
        reply("b", "a", text(2), usage=70),
        boundary(
            "c", preTokens=9, postTokens=8, preservedSegment={"headUuid": "a", "tailUuid": "b", "anchorUuid": "d"}
        ),
        prompt("d", "c", [text(3), IMAGE], isCompactSummary=True),
        claude("attachment", "e", "b", attachment={"type": "prompt_snapshot", "systemPrompt": ["s"], "tools": [1]}),
        claude("attachment", "f", "e", attachment={"type": "skill_listing"}, rendered=[{"content": "skills"}]),
        claude("attachment", "g", "f", attachment={"type": "queued_command", "prompt": "more"}),
        boundary("x", preservedMessages={"uuids": ["y"], "anchorUuid": "x"}),
        reply(
            "h",
            "g",
            {"type": "thinking", "thinking": "hm"},
            tool_use("t", "Read"),
            usage=9000,
            requestedModel="m",
            version="2",
        ),
        prompt("i", "h", [tool_result("t", [text(4)])]),
    ],
    "codex": codex(
        {"type": "turn_context", "payload": {"model": "m"}},
        codex_event("task_started", model_context_window=1000),
        said("user", "naïve \u2028 😀"),
        {"type": "compacted", "payload": {"message": "summary"}},
        {"type": "compacted", "payload": {"replacement_history": [said("user", 2)["payload"]]}},
        said("user", "<skill>", 3),
        item("additional_tools", tools=[{"name": "exec"}]),
        said("developer", "be brief"),
        codex_event("thread_rolled_back", num_turns=1),
        item("reasoning", encrypted_content="A" * 900, summary=[text(1)]),
        item("function_call", name="shell", arguments="{}", call_id="c"),
        item("function_call_output", call_id="c", output=[text(5), {"type": "input_image"}]),
        item("web_search_call", action={"query": "q"}),
        item("agent_message", content=[text(1)]),
        said("assistant", 4),
        token_count(5000),
        model_provider="p",
        base_instructions={"text": "be brief"},
    ),
}


def slots(value):
    """Every (container, key) inside a JSON value."""
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from slots(child)
