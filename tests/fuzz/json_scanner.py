"""Fuzzes the JSON pager against the standard parser.

python -m tests.fuzz.json_scanner -max_total_time=120 [CORPUS_FOLDER]
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ctxe_index"]):
    from ctxe_index.readers.json.page import Limits
    from ctxe_index.readers.json.scanner import LOOKAHEAD
    from tests.index.readers.json_oracle import check_against_parser

POINTERS = ([], [], ["0"], ["1"], ["a"], [""], ["a", "0"], ["1", "a"])


def check(folder, data):
    choice = sum(data)
    limits = Limits(1 + choice % 3, scan_bytes=LOOKAHEAD + choice % 31 if choice % 5 < 2 else 1 << 20)
    # Leaps are taken only inside a nested value, or on the way to a pointer.
    for document in (data, b'{"b":[0,%b,0],"a":[0,%b]}' % (data, data)):
        for name in ("d.json", "d.jsonc", "d.jsonl"):
            check_against_parser(folder / name, document, POINTERS[choice % len(POINTERS)], limits)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(sys.argv, lambda data: check(Path(folder), data))
        atheris.Fuzz()
