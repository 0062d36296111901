import json
import os
from codecs import BOM_UTF8

import pytest
import zstandard

from ctxe_index.base.errors import Cancellation, Cancelled, InputError
from ctxe_server.conversations import stream
from ctxe_server.conversations.dsh import DshReader
from ctxe_server.conversations.log import Log
from ctxe_server.conversations.records import UnusableLog
from tests.server.conversations.logs import (
    EXAMPLES,
    codex,
    dsh,
    encoded,
    frames,
    item,
    message,
    read,
    report,
    text,
    token_count,
    write_log,
)

START = encoded(dsh())
TEN_TOKENS = encoded([message("user/message", text(2))])


def raw(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


def outcome(log):
    try:
        return log.read(Cancellation())
    except UnusableLog as error:
        return str(error)


@pytest.mark.parametrize("format", EXAMPLES)
@pytest.mark.parametrize(
    "saved",
    [
        raw,
        frames,
        lambda records: BOM_UTF8 + raw(records).replace(b"\n", b"\r\n"),
        lambda records: raw(records).replace(b"\n", b" \n\n\t"),
        lambda records: raw(records).rstrip(),
        lambda records: raw([*records, {"type": "unknown", "data": 1}]) + '{"cut": "😀'.encode()[:-1],
        lambda records: raw(records) + b'{"cut\n',
    ],
)
def test_however_it_is_saved_a_log_gives_the_same_report(tools, format, saved):
    clean = report(tools, EXAMPLES[format])
    assert clean["format"] == format
    assert report(tools, saved(EXAMPLES[format])) == clean


@pytest.mark.parametrize("bad", [b"{oops", b"[]", b'{"a":"\xff"}', b"{} {}", b'{"a":' + b"[" * 100_000])
def test_a_bad_line_is_skipped_with_a_warning(tools, bad):
    result = report(tools, START + bad + b"\n" + TEN_TOKENS)
    assert (result["total"], result["warnings"]) == (10, ["skipped line 2: not a readable JSON object in UTF-8"])


def test_warnings_are_few(tools):
    warnings = report(tools, START + b"oops\n" * 50 + TEN_TOKENS)["warnings"]
    assert (len(warnings), warnings[-1]) == (11, "skipped 40 more like these")


@pytest.mark.parametrize("depth", [700, 5000])
def test_nesting_too_deep_to_price_does_not_stop_the_report(tools, depth):
    log = encoded(codex(item("web_search_call", action="deep"), token_count(9000)))
    assert report(tools, log.replace(b'"deep"', b"[" * depth + b"]" * depth))["total"] == 9000


@pytest.mark.parametrize("content", [b"", b"plain text\n", b'{"uuid":"a"}\n' + START, START.decode().encode("utf-16")])
def test_a_file_that_is_no_conversation_is_named(tools, content):
    with pytest.raises(InputError, match=r"log\.jsonl is not a conversation log"):
        report(tools, content)


def test_a_cut_frame_keeps_its_whole_lines(tools):
    compressor = zstandard.ZstdCompressor().compressobj()
    flushed = compressor.compress(TEN_TOKENS * 9000 + b'{"cut') + compressor.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)
    result = report(tools, zstandard.compress(START) + flushed)
    assert (result["total"], result.get("warnings")) == (90_000, None)


def test_damage_keeps_the_frames_before_it(tools):
    result = report(tools, zstandard.compress(START + TEN_TOKENS) + bytes(40))
    assert (result["total"], result["warnings"][0]) == (
        10,
        "the zstd data is damaged; line 3 and the rest are left out",
    )


@pytest.mark.parametrize("pack", [bytes, zstandard.compress])
def test_a_line_may_reach_the_limit_but_not_pass_it(tools, monkeypatch, pack):
    monkeypatch.setattr(stream, "MAX_LINE_BYTES", 2**24)
    assert report(tools, pack(START + b"{}".ljust(2**24) + b"\n" + TEN_TOKENS))["total"] == 10
    with pytest.raises(InputError, match="has a line over the limit of 16 MiB"):
        report(tools, pack(START + b"{}".ljust(2**24 + 1) + b"\n"))


@pytest.fixture
def parsed(monkeypatch):
    """The records that have reached a reader."""
    records, add = [], DshReader.add
    monkeypatch.setattr(DshReader, "add", lambda self, record: (records.append(record), add(self, record)))
    return records


def test_too_much_expansion_is_refused_before_any_parsing(tools, monkeypatch, parsed):
    monkeypatch.setattr(stream, "MAX_EXPANDED_BYTES", 2**20)
    with pytest.raises(InputError, match="expands past the limit"):
        report(tools, zstandard.compress(START) + zstandard.compress(TEN_TOKENS * 100) * 200)
    assert parsed == []


@pytest.mark.parametrize("format", EXAMPLES)
@pytest.mark.parametrize("saved", [frames, lambda records: raw(records).replace(b"\n", b"\r\n{}oops\n")])
def test_a_growing_log_always_equals_a_fresh_reading(root, format, saved):
    path, content = write_log(root / "log", b""), saved(EXAMPLES[format])
    followed = Log(path)
    for start in range(0, len(content), 3):
        append(path, content[start : start + 3])
        assert outcome(followed) == outcome(Log(path))


@pytest.mark.parametrize("pack", [bytes, zstandard.compress])
def test_a_server_parses_only_what_was_added(tools, root, parsed, pack):
    report(tools, pack(START + TEN_TOKENS * 50))
    parsed.clear()
    append(root / "log.jsonl", pack(TEN_TOKENS))
    assert tools("context_report", log="log.jsonl")["total"] == 510
    assert len(parsed) == 1


def test_a_log_that_is_cut_rewritten_or_replaced_is_read_again(tools, root):
    def log(middle, tail=100):
        return START + TEN_TOKENS * 100 + TEN_TOKENS.replace(b"wordword", middle) + TEN_TOKENS * tail

    assert report(tools, log(b"wordword", 101))["total"] == 2020
    assert report(tools, log(b"wordword"))["total"] == 2010
    os.utime(write_log(root / "log.jsonl", log(rb"\n\n\n\n")), (1, 1))
    assert tools("context_report", log="log.jsonl")["total"] == 2009
    write_log(root / "new", log(b"wordword", 101)).replace(root / "log.jsonl")
    assert tools("context_report", log="log.jsonl")["total"] == 2020
    assert report(tools, log(b"word" * 4, 101))["total"] == 2022


def test_a_cancelled_reading_goes_on_where_it_stopped(root, parsed):
    class OnceParsing(Cancellation):
        def is_set(self):
            return bool(parsed)

    path = write_log(root / "log", START + TEN_TOKENS * 2000)
    log = Log(path)
    with pytest.raises(Cancelled):
        log.read(OnceParsing())
    reading = log.read(Cancellation())
    assert len(parsed) == 2000
    assert reading == read(path)
