"""The context report on 200 MB logs, against a loop of `json.loads`; then on logs past each limit, with capped memory.

python -m tests.bench.conversations    (Linux)
"""

import itertools
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import zstandard

from ctxe_index.base.errors import Cancellation
from ctxe_server.conversations.log import Log
from tests.server.conversations import logs
from tests.support import CTXE

LOG_BYTES = 200_000_000
MEMORY_CAP = 150 * 2**20
ROUNDS = 3
LOOP = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def dsh_step(number, body):
    usage = {"inputTokens": 10**9, "outputTokens": 90, "cacheReadTokens": 0}
    call = {"type": "tool-call", "id": name(number), "name": "read", "arguments": '{"path":"a.py"}'}
    events = [
        logs.event("step/start", turn=1, step=number),
        logs.message("assistant/message", logs.text(body[:200]), call, usage=usage, turn=1, step=number),
        logs.event("tool/call", turn=1, step=number, callId=name(number), name="read", arguments=call["arguments"]),
        logs.message("tool/result", logs.text(body), call=name(number), turn=1, step=number),
        logs.event("step/end", turn=1, step=number),
    ]
    return [event | {"seq": 5 * number + i, "time": 1786259114417} for i, event in enumerate(events)]


def claude_step(number, body):
    before, first, second, result = (name(3 * number + i) for i in range(4))
    common = {"cwd": "/work/app", "sessionId": name(0), "version": "2.1.39", "timestamp": "2026-02-11T10:00:00.000Z"}
    call = logs.tool_use(f"toolu_{number:024}", "Read") | {"input": {"file_path": "/work/app/a.py"}}
    return [
        logs.reply(first, before, logs.text(body[:200]), id=f"msg_{number:024}", usage=9000, **common),
        logs.reply(second, first, call, id=f"msg_{number:024}", usage=9000, **common),
        logs.prompt(result, second, [logs.tool_result(call["id"], body)], **common),
    ]


def codex_step(number, body):
    records = [
        logs.said("assistant", body[:200]),
        logs.item("function_call", name="shell", arguments='{"cmd":"cat a.py"}', call_id=name(number)),
        logs.item("function_call_output", call_id=name(number), output=body),
        logs.token_count(9000),
    ]
    return [{"timestamp": "2026-04-23T20:21:10.000Z"} | record for record in records]


FORMATS = {"dsh": (logs.dsh(), dsh_step), "claude-code": ([], claude_step), "codex": (logs.codex(), codex_step)}


def name(number):
    return str(uuid.UUID(int=number))


def write_large_log(path, start, step, result_characters):
    """Nothing is ever compacted: the worst case, with every message on the surface. Returns one more step."""
    chance = random.Random(0)
    source = Path(logs.__file__).read_text("utf-8") * 8
    with path.open("wb") as file:
        file.write(logs.encoded(start))
        for number in itertools.count():
            first = chance.randrange(len(source) // 2)
            lines = logs.encoded(step(number, source[first : first + chance.randrange(2 * result_characters)]))
            if file.tell() >= LOG_BYTES:
                break
            file.write(lines)
    return lines


def measure(command, **options):
    """CPU seconds, peak MiB, exit status and stderr of a new process."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status), errors.strip()


def poll_seconds(path, addition):
    """In a child, since a process inherits its parent's peak memory."""
    receiver, sender = os.pipe()
    if (child := os.fork()) == 0:
        log = Log(path)
        log.read(Cancellation())
        with path.open("ab") as file:
            file.write(addition)
        start = time.process_time()
        log.read(Cancellation())
        os.write(sender, str(time.process_time() - start).encode())
        os._exit(0)
    os.close(sender)
    os.waitpid(child, 0)
    with open(receiver) as answer:
        return float(answer.read())


def speed(folder):
    print("| log | mean tool result | json.loads s | report s | ratio | MiB | after growth s |\n" + "| --- " * 7 + "|")
    path = folder / "log.jsonl"
    for (format, (start, step)), characters in itertools.product(FORMATS.items(), (4000, 1000)):
        addition = write_large_log(path, start, step, characters)
        runs = [(measure([sys.executable, "-c", LOOP, path]), measure([*CTXE, "context", path])) for _ in range(ROUNDS)]
        loop, (seconds, memory, status, errors) = min(run[0][0] for run in runs), min(run[1] for run in runs)
        assert (status, errors) == (0, ""), errors
        figures = (
            f"{loop:.2f} | {seconds:.2f} | {seconds / loop:.2f} | {memory:.0f} | {poll_seconds(path, addition):.2f}"
        )
        print(f"| {format} | {characters} | {figures} |", flush=True)


def limits(folder):
    start = logs.encoded(logs.dsh())
    with (folder / "long-line.jsonl").open("wb") as file:
        file.write(start)
        file.truncate(2**30)
    (folder / "long-line.zstd").write_bytes(zstandard.compress(start) + zstandard.compress(b"a" * 2**20) * 300)
    with zstandard.open(folder / "bomb.zstd", "wb") as file:
        file.write(start)
        for _ in range(4200):
            file.write(b'{"type":"noise"}\n' * (2**20 // 17))

    def cap_memory():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    print(f"\n| log, with {MEMORY_CAP >> 20} MiB of address space | s | MiB | answer |\n" + "| --- " * 4 + "|")
    for log in ("long-line.jsonl", "long-line.zstd", "bomb.zstd"):
        seconds, memory, status, errors = measure([*CTXE, "context", log], cwd=folder, preexec_fn=cap_memory)
        assert status == 2, errors
        print(f"| {log} | {seconds:.2f} | {memory:.0f} | {errors} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        speed(Path(scratch))
        limits(Path(scratch))
