"""Fuzzes the log readers: any log gives a sound report or a refusal, and the same when it is read as it grows.

pip install atheris; python -m tests.fuzz.conversations -max_total_time=180
"""

import json
import sys
import tempfile
from pathlib import Path

import atheris
import zstandard

with atheris.instrument_imports(include=["ctxe_server.conversations"]):
    from ctxe_index.base.errors import Cancellation
    from ctxe_server.conversations.layout import full_text
    from ctxe_server.conversations.log import Log
    from ctxe_server.conversations.records import UnusableLog
    from ctxe_server.conversations.report import Overrides, make_report
    from tests.server.conversations.logs import EXAMPLES, encoded, slots

SEEDS = [json.dumps(records) for records in EXAMPLES.values()]
ODD_VALUES = [None, True, 0, -1, 0.5, 2**53, 10**400, float("nan"), float("inf"), "", "\ud800\n", [], {}, [[]], [None]]
KNOWN_VALUES = [json.dumps(holder[key]) for seed in EXAMPLES.values() for holder, key in slots(seed)]


def mutated_log(choices):
    records = json.loads(choices.PickValueInList(SEEDS))
    for _ in range(choices.ConsumeIntInRange(0, 6)):
        holder, key = choices.PickValueInList(list(slots(records)))
        match choices.ConsumeIntInRange(0, 3):
            case 0:
                holder[key] = json.loads(json.dumps(choices.PickValueInList(ODD_VALUES)))
            case 1:
                holder[key] = json.loads(choices.PickValueInList(KNOWN_VALUES))
            case 2:
                holder[key] = choices.ConsumeUnicode(12)
            case _:
                del holder[key]
    data = encoded(records)
    if choices.ConsumeBool():
        split = choices.ConsumeIntInRange(0, len(data))
        data = zstandard.compress(data[:split]) + zstandard.compress(data[split:])
    at = choices.ConsumeIntInRange(0, len(data))
    return data[:at] + choices.ConsumeBytes(choices.ConsumeIntInRange(0, 1) * 3) + data[at:]


def outcome(log):
    try:
        return log.read(Cancellation())
    except UnusableLog as error:
        return str(error)


def check(path, data):
    choices = atheris.FuzzedDataProvider(data)
    content = mutated_log(choices)
    cut = choices.ConsumeIntInRange(0, len(content))
    followed = Log(path)
    path.write_bytes(content[:cut])
    outcome(followed)
    with path.open("ab") as file:
        file.write(content[cut:])
    reading = outcome(Log(path))
    # How much of a damaged frame comes out depends on where the reads fell.
    assert outcome(followed) == reading or "zstd" in str(reading)
    if not isinstance(reading, str):
        report = make_report(reading.conversation, Overrides(), 20)
        text = full_text(report, with_largest=True)
        assert sum(report.rows.values()) >= report.total >= 0
        assert text.isascii() and all(line.isprintable() and not line.endswith(" ") for line in text.split("\n"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup(sys.argv, lambda data: check(Path(scratch) / "log", data))
        atheris.Fuzz()
