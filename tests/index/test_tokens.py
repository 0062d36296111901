import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxe_index.base.tokens import CLASSES, COSTS, class_pairs, estimate_tokens

TEXTS = {
    "code": Path(json.decoder.__file__).read_text("utf-8"),
    "prose": "An agent that opens a whole file to read one function pays for every other line of it, on each turn.\n",
    "JSON": json.dumps([{"id": n * 37, "name": f"user {n}", "active": n % 2 == 0} for n in range(40)], indent=2),
    "Chinese": "这个函数读取文件的一部分，并且返回下一次读取的位置。如果文件不存在，就会抛出一个错误。\n",
    "pointers": "".join(
        f"src/models/query_{n}.py:{n * 41} def get_or_create(self, defaults=None)\n" for n in range(30)
    ),
}


@pytest.mark.parametrize("kind", TEXTS)
def test_it_is_near_o200k(kind):
    encoding = pytest.importorskip("bpe_openai").get_encoding("o200k_base")
    # One sentence of very common Chinese words merges further than a page does.
    most = 1.4 if kind == "Chinese" else 1.15
    assert 0.9 <= estimate_tokens(TEXTS[kind]) / len(encoding.encode(TEXTS[kind])) <= most


def test_only_no_text_is_free():
    assert estimate_tokens("") == 0
    assert estimate_tokens("\n") == 1
    assert estimate_tokens("\ud800") == 1
    assert len(COSTS) == len(CLASSES) ** 2


def test_each_byte_is_paired_with_the_one_before():
    names = list(CLASSES)
    pairs = [(names[pair >> 4], names[pair & 15]) for pair in class_pairs("aB!")]
    assert pairs == [("newline", "lower"), ("lower", "upper"), ("upper", "other")]


@given(st.text(), st.text())
def test_more_text_never_counts_less(text, more):
    assert estimate_tokens(text + more) >= estimate_tokens(text)


@given(st.lists(st.text().map(lambda line: line + "\n")))
def test_lines_add_up_but_for_rounding(lines):
    assert 0 <= sum(map(estimate_tokens, lines)) - estimate_tokens("".join(lines)) <= len(lines)
