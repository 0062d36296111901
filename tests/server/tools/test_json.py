import json
import sys
from contextlib import closing
from functools import partial

import pytest

from ctxe_index.base.errors import InputError
from ctxe_index.readers.json.page import Limits
from tests.server.tools.pasting import paste, paste_in_shell
from tests.support import Tools, ctxe

TOOL = "project_json_read"


@pytest.fixture
def read(root, tools):
    def read(document, path="d.json", **arguments):
        (root / path).write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
        return tools(TOOL, path=path, **arguments)

    return read


def test_a_whole_small_object(read, tools):
    assert read(b'\xef\xbb\xbf{"a": 1, "a": [\r\n  "x  y"\r\n]}\r\n') == {
        "text": 'd.json: object, 2 keys\na: 1\na: ["x  y"]',
        "topLevel": "object",
        "entries": [
            {"key": "a", "byteStart": 9, "byteEnd": 10, "preview": "1"},
            {"key": "a", "byteStart": 17, "byteEnd": 31, "preview": '["x  y"]'},
        ],
        "hasMore": False,
        "totalKeys": 2,
        "totalKeysKnown": True,
        "validation": "complete",
        "scannedBytes": 34,
        "readBytes": 34,
    }
    assert tools.workspace.loaded_roots == []


def test_pages_go_on_where_the_last_ended(read, tools):
    first = read({"a/b": {"~": [10, 11, 12, 13]}}, pointer="/a~1b/~0", limit=2)
    assert (first["validation"], first["hasMore"], first["totalKeysKnown"]) == ("incomplete", True, False)
    assert "totalKeys" not in first
    assert len(first["nextCursor"]) < 40
    last = paste(tools, first["text"])
    assert [(entry["key"], entry["preview"]) for entry in last["entries"]] == [("2", "12"), ("3", "13")]
    assert (last["topLevel"], last["validation"], last["totalKeys"]) == ("array", "complete", 4)
    assert first["resumeByteOffset"] == first["scannedBytes"] == 34 - last["scannedBytes"] - 2


@pytest.mark.parametrize(("value", "kind"), [("x", "string"), (-1.5, "number"), (True, "boolean"), (None, "null")])
def test_a_scalar_has_no_entries_and_shows_its_value(read, value, kind):
    result = read({"a": value}, pointer="/a")
    assert (result["topLevel"], result["entries"], result["validation"]) == (kind, [], "complete")
    assert result["text"] == f"d.json /a: {kind} {json.dumps(value)}"


def test_a_long_value_gives_its_range_for_a_slice(read, tools):
    result = read({"a": "x" * 300})
    assert len(result["entries"][0]["preview"]) == 240
    assert result["text"].endswith("… (bytes 6-308)")
    assert paste(tools, read({"a": "x" * 300}, pointer="/a")["text"])["snippet"] == json.dumps("x" * 300)


def test_odd_keys_cannot_pass_for_other_lines(read):
    text = read({"a\nb: 1": 1, "": 2, "\ud800\x9b": 3, "中 文": 4})["text"]
    assert text.splitlines()[1:] == ['"a\\nb: 1": 1', '"": 2', '"\\ud800\\x9b": 3', "中 文: 4"]


def test_escaped_letters_are_shown_as_letters(read):
    text = read(["中é😀", "\\u4e2d", "\x1b\u202e\ud800"])["text"]
    assert text.splitlines()[1:] == ['0: "中é😀"', r'1: "\\u4e2d"', r'2: "\u001b\u202e\ud800"']


def test_an_invalid_file_is_a_result_that_keeps_its_entries(read, tools):
    result = read(b'{"a": {"b": 1}, // why\n}', pointer="/a")
    assert (result["validation"], result["errorByte"], result["hasMore"]) == ("invalid", 16, False)
    assert ([entry["key"] for entry in result["entries"]], result["totalKeysKnown"]) == (["b"], False)
    assert "invalid JSON at byte 16: a comment" in result["text"]
    assert paste(tools, result["text"])["snippet"] == "// why\n}"


def test_a_repeated_key_on_the_path_is_reported(read):
    text = read(b'{"a": 1, "b": 2, "a": 3, "c": 4}', pointer="/a")["text"]
    assert text.startswith("d.json /a: number 1\na key of the pointer comes again at byte 17")


@pytest.mark.parametrize("document", [{f"{n}{'😀' * 300}": "中" * 999 for n in range(40)}, list(range(3000))])
def test_a_page_is_at_most_64_kib_and_loses_no_entry(read, tools, document):
    pages = [read(document, limit=1000)]
    while pages[-1]["hasMore"]:
        pages.append(paste(tools, pages[-1]["text"]))
    assert 50_000 < max(len(json.dumps(page)) for page in pages) <= 65_536
    assert [entry["key"] for page in pages for entry in page["entries"]] == list(map(str, document))


def test_a_large_file_has_no_empty_page_and_no_cursor_to_nothing(read, tools):
    first = read(b'{"head": {"v": 1}, "data": ["%b"], "z": 1}' % (b"x" * (50 << 20)))
    assert [entry["key"] for entry in first["entries"]] == ["head", "data", "z"]
    assert (first["validation"], first["hasMore"]) == ("complete", False)
    assert tools(TOOL, path="d.json", pointer="/z")["text"] == "d.json /z: number 1"

    head = tools(TOOL, path="d.json", pointer="/head")
    assert head["text"] == "d.json /head: object, 1 key\nv: 1\nthe rest of the file is not checked"
    assert (head["validation"], head["hasMore"], head["totalKeys"]) == ("incomplete", False, 1)
    assert "nextCursor" not in head


def test_a_page_that_ends_inside_a_value_names_it(read, tools, monkeypatch):
    monkeypatch.setattr("ctxe_server.tools.json.Limits", partial(Limits, spare_bytes=0, patient_bytes=0))
    first = read({"data": [1, 2]})
    assert (first["entries"], first["unfinished"]) == ([], {"key": "data", "byteStart": 9, "preview": "[…"})
    assert first["text"].startswith("d.json: object\ndata: [… (from byte 9)\nthe last value goes on")
    assert paste(tools, first["text"])["text"] == "d.json: object, 1 key\ndata: [1, 2]"
    assert read({"a": "x" * 5000}, pointer="/a")["text"].startswith(f'd.json /a: string "{"x" * 98}… (from byte 6)\n')


def test_a_tsconfig_is_read_with_its_comments_and_trailing_commas(read):
    config = b'// top\r\n{"a": {\r\n  // "old": 1,\r\n  "url": "//x/*", /* why */\r\n}, "b": [1,],}'
    assert read(config, "tsconfig.json")["text"].splitlines() == [
        "tsconfig.json (comments left out): object, 2 keys",
        'a: {"url": "//x/*"}',
        "b: [1]",
    ]
    assert read(config, "tsconfig.json", pointer="/b")["text"] == "tsconfig.json /b: array, 1 item\n0: 1"
    assert read(config, "package.json")["validation"] == "invalid"


def test_json_lines_are_paged_as_an_array_past_a_bad_line(read, tools):
    log = b'{"a": 1}\n\nnot JSON\n{"a": [2]}\r\n3\n'
    first = read(log, "d.jsonl", limit=3)
    assert first["text"].splitlines()[:-1] == [
        "d.jsonl (invalid JSON): JSON Lines",
        '0: {"a": 1}',
        "1: invalid JSON at byte 10: expected a value",
        '2: {"a": [2]}',
    ]
    assert (first["topLevel"], first["validation"], first["errorByte"]) == ("array", "invalid", 10)
    assert first["badLines"] == [{"key": "1", "error": "expected a value", "errorByte": 10}]
    last = paste(tools, first["text"])
    assert ([entry["key"] for entry in last["entries"]], last["validation"], last["errorByte"]) == (
        ["3"],
        "invalid",
        10,
    )
    assert read(log, "d.jsonl", pointer="/2/a/0")["text"] == "d.jsonl /2/a/0: number 2"
    assert read(b"1\n2\n", "d.ndjson")["text"] == "d.ndjson: JSON Lines, 2 records\n0: 1\n1: 2"
    assert read(b"", "d.jsonl")["text"] == "d.jsonl: JSON Lines, 0 records"
    for pointer, message in {"/4": "the root is an array of 4 items", "/2/b": "/2 has no key b"}.items():
        with pytest.raises(InputError, match=message):
            read(log, "d.jsonl", pointer=pointer)


def test_a_page_of_bad_lines_is_at_most_64_kib(read):
    page = read(b"\xff\n" * 1000, "d.jsonl", limit=1000)
    assert page["hasMore"]
    assert len(json.dumps(page)) <= 65_536


@pytest.mark.skipif(sys.platform == "win32", reason="needs symlinks")
def test_a_link_is_read_by_its_own_name_and_a_cursor_fits_one_dialect(read, root, tools):
    cursor = read(b"[1, 2, /**/]", limit=1)["nextCursor"]
    (root / "tsconfig.json").symlink_to("d.json")
    assert tools(TOOL, path="tsconfig.json")["validation"] == "complete"
    with pytest.raises(InputError, match="cursor does not fit"):
        tools(TOOL, path="tsconfig.json", cursor=cursor)


def test_a_limit_of_the_scanner_ends_the_paging(read):
    result = read(b"[" * 129 + b"]" * 129)
    assert (result["validation"], result["errorByte"], result["hasMore"]) == ("budget_exhausted", 128, False)
    assert "nextCursor" not in result


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pointer": "items"}, "pointer must be empty or start with /"),
        ({"pointer": "/~2"}, "pointer has a bare ~"),
        ({"pointer": "/a" * 5000}, "pointer is over 8192 bytes"),
        ({"pointer": "/item"}, "the root has no key item; did you mean items"),
        ({"pointer": "/zzz"}, 'list its keys: project_json_read {"path":"d.json"}'),
        ({"pointer": "/items/2"}, "/items is an array of 2 items; give an index from 0 to 1"),
        ({"pointer": "/items/01"}, "give an index"),
        ({"pointer": "/items/-"}, "give an index"),
        ({"pointer": "/items/0/x"}, "/items/0 is of type number"),
        ({"limit": 1001}, "limit must be"),
        ({"cursor": "é"}, "cursor does not fit"),
        ({"cursor": "A" * 100_000}, "cursor does not fit"),
    ],
)
def test_a_wrong_call_names_its_argument(read, arguments, message):
    with pytest.raises(InputError, match=message):
        read({"first": 0, "items": [1, 2], "last": 0}, **arguments)


def test_a_cursor_fits_only_its_file_pointer_and_server(read, root, tools):
    cursor = read([[1, 2], [3, 4]], limit=1)["nextCursor"]
    (root / "twin.json").write_bytes((root / "d.json").read_bytes())
    forged = [cursor[:at] + "AB"[cursor[at] == "A"] + cursor[at + 1 :] for at in range(len(cursor))]
    changes = [{"path": "twin.json"}, {"pointer": "/0"}, *({"cursor": word} for word in [*forged, cursor + "="])]
    for change in changes:
        with pytest.raises(InputError, match="cursor does not fit"):
            tools(TOOL, **{"path": "d.json", "cursor": cursor, **change})
    with closing(Tools(root)) as other, pytest.raises(InputError, match="cursor does not fit"):
        other(TOOL, path="d.json", cursor=cursor)
    assert tools(TOOL, path="d.json", cursor=cursor)["validation"] == "complete"
    with pytest.raises(InputError, match="the file has changed"):
        read([[1, 2], [3, 5]], cursor=cursor)


def test_a_server_writes_no_key(read, home):
    read([1, 2], limit=1)
    assert not list(home.rglob("*.key"))


@pytest.mark.parametrize("writable", [True, False])
def test_the_shell_pages_across_processes(root, home, writable):
    if not writable:
        (home / "data").write_text("a file, where the folder should be")
    (root / "my d.json").write_text('{"a b": [1, 2]}')
    first = ctxe("json", "my d.json", "/a b", "--limit", 1, cwd=root)
    assert paste_in_shell(first.stdout, root).splitlines()[:2] == ["my d.json /a b: array, 2 items", "1: 2"]
    if writable and sys.platform != "win32":
        assert (home / "data/cursor.key").stat().st_mode & 0o077 == 0


def test_a_cursor_outlives_the_growth_of_a_log_but_no_other_change(read, root, tools):
    records = b"".join(b'{"n": %d}\n' % number for number in range(3))
    text, log = read(records, "log.jsonl", limit=2)["text"], root / "log.jsonl"
    with log.open("ab") as stream:
        stream.write(b'{"n": 3}\n')
    page = paste(tools, text)
    assert [entry["preview"] for entry in page["entries"]] == ['{"n": 2}', '{"n": 3}'] and not page["hasMore"]
    for rewritten in (records.replace(b"1", b"7") * 2, records.replace(b"2", b"7"), records[:-9]):
        log.write_bytes(rewritten)
        with pytest.raises(InputError, match="the file has changed"):
            paste(tools, text)


@pytest.mark.parametrize(
    ("path", "pointer", "reached"), [("d.json", "/data/2999", " of /data,"), ("d.jsonl", "/2999", "at record ")]
)
def test_a_page_that_ends_before_the_pointer_says_how_far_it_came(read, monkeypatch, path, pointer, reached):
    monkeypatch.setattr("ctxe_server.tools.json.Limits", partial(Limits, scan_bytes=2000))
    document = {"data": [1] * 3000} if path == "d.json" else b"1\n" * 3000
    assert reached in read(document, path, pointer=pointer)["text"]
