"""Serves a scripted model on the loopback while one agent runs, inside a network namespace that has nothing else.

The input is {"command": [...], "replies": [...]}. A reply is {"tool", "input"} or {"text"}, and may have "usage".
The output is {"status", "output", "requests"}: how the agent ended, and what it sent for each reply.
"""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8399
SECONDS = 120
INPUT_TOKENS, OUTPUT_TOKENS = 30_000, 20


def anthropic_events(reply, number, model):
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS} | reply.get("usage", {})
    if "tool" in reply:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply["tool"], "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(reply["input"])}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply["text"]}, "end_turn"
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model, "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_events(reply, number, _model):
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS} | reply.get("usage", {})
    usage["total_tokens"] = usage["input_tokens"] + usage["output_tokens"]
    if "tool" in reply:
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": reply["tool"], "input": reply["input"]}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply["text"]}]}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
    ]


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        route = self.path.partition("?")[0]
        if route.endswith("/count_tokens"):
            return self.send("application/json", json.dumps({"input_tokens": len(json.dumps(request)) // 4}))
        is_anthropic, server = route.endswith("/messages"), self.server
        reply = {"text": "done"}
        # Claude Code also asks for such things as a title, with no tools.
        if request.get("tools") or not is_anthropic:
            server.requests.append(request)
            reply = server.replies.pop(0) if server.replies else reply
        events = (anthropic_events if is_anthropic else openai_events)(reply, len(server.requests), request["model"])
        return self.send("text/event-stream", "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events))

    def send(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def main():
    script = json.load(sys.stdin)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with ThreadingHTTPServer(("127.0.0.1", PORT), Model) as server:
        server.replies, server.requests = script["replies"], []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        agent = subprocess.run(script["command"], text=True, timeout=SECONDS, **streams)
        json.dump({"status": agent.returncode, "output": agent.stdout, "requests": server.requests}, sys.stdout)


if __name__ == "__main__":
    main()
