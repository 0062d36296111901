"""Fuzzes JSON cursors: any place survives a round trip, and no other word opens.

python -m tests.fuzz.json_cursors -max_total_time=60
"""

import sys
from typing import get_args

import atheris

with atheris.instrument_imports(include=["ctxe_index"]):
    from ctxe_index.base.errors import InputError
    from ctxe_index.readers.file import FileBytes
    from ctxe_index.readers.json.cursors import Cursors
    from ctxe_index.readers.json.dialects import Dialect
    from ctxe_index.readers.json.page import Bookmark, Phase
    from ctxe_index.readers.json.scanner import MAX_DEPTH, Expect, Kind, ScanState, Skipping


def check(cursors, data):
    draw = atheris.FuzzedDataProvider(data)
    position, count, key_start, key_length, value_start = (draw.ConsumeIntInRange(0, 2**53) for _ in range(5))
    stack = bytes(draw.PickValueInList(list(b"[{")) for _ in range(draw.ConsumeIntInRange(0, MAX_DEPTH)))
    place = Bookmark(
        ScanState(position, stack, draw.PickValueInList(list(Expect)), draw.PickValueInList(list(Skipping))),
        draw.PickValueInList(list(Phase)),
        draw.PickValueInList([None, *get_args(Kind)]),
        draw.ConsumeIntInRange(0, len(stack)),
        count,
        key_start,
        key_start + key_length,
        draw.PickValueInList([None, value_start]),
        draw.PickValueInList([None, position]),
    )
    cursor = cursors.seal(place)
    assert cursors.open(cursor) == place
    start, end = sorted(draw.ConsumeIntInRange(0, len(cursor)) for _ in range(2))
    forged = cursor[:start] + draw.ConsumeUnicode(200) + cursor[end:]
    try:
        cursors.open(forged)
    except InputError:
        return
    assert forged == cursor


if __name__ == "__main__":
    with FileBytes(__file__) as file:
        cursors = Cursors(b"key", file, Dialect.STRICT, "")
    atheris.Setup(sys.argv, lambda data: check(cursors, data))
    atheris.Fuzz()
