"""The projects for which the yardstick has compilers' answers, and the count of o200k tokens."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import bpe_openai

from ctxe_server.client import Client
from tests.support import SHARED

PROJECTS = ("django", "scrapy", "rxjs", "three")
YARDSTICK = SHARED / "yardstick"
ENCODING = bpe_openai.get_encoding("o200k_base")
# The tokenizer refuses very long input.
LINES_A_PIECE = 500


def o200k(text):
    lines = text.splitlines(keepends=True)
    pieces = ("".join(lines[at : at + LINES_A_PIECE]) for at in range(0, len(lines), LINES_A_PIECE))
    return sum(len(ENCODING.encode_ordinary(piece)) for piece in pieces)


@contextmanager
def keyed_project(name):
    """The project's folder, its key, and a client whose cache and ledger are thrown away."""
    if not YARDSTICK.is_dir():
        sys.exit(f"This benchmark needs the answer keys in {YARDSTICK}.")
    root = Path(subprocess.check_output([sys.executable, YARDSTICK / "corpora.py", name], text=True).strip())
    key = json.loads((YARDSTICK / "keys" / f"{name}.json").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, CTXE_HOME=home), Client(root) as client:
        yield root, key, client
