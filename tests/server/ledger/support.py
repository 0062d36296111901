"""What the tests of the ledger share."""

import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support import write_tree

FILLER = "".join(f"LIMIT_{number} = {number}\n" for number in range(200))


def write_shop(root):
    return write_tree(root, {"cart.py": f"def total(): ...\ndef empty(): ...\n{FILLER}", "tiny.py": "def tax(): ..."})


def ledger_in(home):
    return home / "data" / "ledger.sqlite"


def run_sql(file, script):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(script)


def write_format_1(home):
    return write_ledger(home, 1)


def write_ledger(home, version):
    ledger_in(home).parent.mkdir()
    for number in range(1, version + 1):
        run_sql(ledger_in(home), Path(__file__).with_name(f"format_{number}.sql").read_text())
    return ledger_in(home)
