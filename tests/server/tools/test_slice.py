import os
import sys

import pytest

from ctxe_index.base.errors import InputError
from tests.server.tools.pasting import paste, paste_in_shell
from tests.support import ctxe


@pytest.fixture
def read(root, tools):
    def read(content, **arguments):
        (root / "f.log").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tools("project_slice_read", path="f.log", **arguments)

    return read


def fields(result, *names):
    return tuple(result.get(name) for name in names)


def test_a_window_and_its_continuation(read, tools):
    first = read("one\r\ntwo\r\n", lengthBytes=6)
    assert first == {
        "text": "f.log bytes 0-6 of 10\none\r\nt\n"
        '4 bytes left: project_slice_read {"path":"f.log","startBytes":6,"lengthBytes":6}',
        "snippet": "one\r\nt",
        "byteOffset": 0,
        "lengthBytes": 6,
        "totalBytes": 10,
        "nextByteOffset": 6,
        "rangeAdjusted": False,
        "requestedStartBytes": 0,
        "requestedLengthBytes": 6,
        "searchStatus": "not_requested",
        "searchComplete": False,
        "searchScope": "none",
        "searchByteStart": 0,
        "searchByteEnd": 0,
        "scannedBytes": 0,
    }
    assert paste(tools, first["text"])["text"] == "f.log bytes 6-10 of 10\nwo\r\n"
    assert tools.workspace.loaded_roots == []


def test_the_default_length_is_a_setting(read, root):
    assert read("x" * 5000)["lengthBytes"] == 4096
    (root / ".ctxe.toml").write_text("sliceBytes = 7")
    assert read("x" * 5000)["lengthBytes"] == 7


@pytest.mark.parametrize(
    ("start", "length", "snippet", "offset"), [(0, 1, "中", 0), (1, 1, "😀", 3), (1, 6, "😀", 3), (3, 5, "😀文", 3)]
)
def test_both_ends_move_forward_and_say_so(read, start, length, snippet, offset):
    result = read("中😀文", startBytes=start, lengthBytes=length)
    assert fields(result, "snippet", "byteOffset", "rangeAdjusted") == (snippet, offset, True)
    assert "moved forward" in result["text"]


def test_a_window_that_is_not_utf8_says_where(read):
    result = read(b"le caf\xe9 noir", startBytes=3)
    assert fields(result, "snippet", "invalidByteOffset", "nextByteOffset") == ("caf\ufffd noir", 6, 12)
    assert "the file is not UTF-8 at byte 6" in result["text"]


@pytest.mark.parametrize("find", ["caf\xe9", "cafe\u0301"])
def test_an_accent_is_found_whether_it_is_composed_or_not(read, tools, find):
    first = read("cafe CAFE\u0301 caf\xe9", find=find)
    assert (first["hitByteOffset"], paste(tools, first["text"])["hitByteOffset"]) == (5, 12)


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_with_another_encodings_mark_is_named_for_it(read, codec):
    content, name = "\ufeffERROR disk full\n".encode(codec), codec[:6].upper()
    for arguments in ({}, {"re": True}, {"searchMaxBytes": 8}):
        miss = read(content, find="error", **arguments)
        assert miss["text"] == f"f.log: the file is {name}, and find matches only UTF-8; convert a copy to search it"
        assert miss["encoding"] == name
    for arguments in ({"startBytes": 8}, {"mode": "tail"}, {"find": "k"}):
        assert f"the file is {name}, not UTF-8" in read(content, **arguments)["text"].splitlines()[0]


@pytest.mark.parametrize(
    ("content", "arguments", "caution"),
    [
        ("ERROR".encode("utf-16-le"), {"find": "error"}, "the file has NUL bytes"),
        (b" " * 300_000 + b"caf\xe9", {"find": "café"}, "the file is not UTF-8 at byte 300003"),
        (b"caf\xe9", {"find": r"caf\w", "re": True}, "the file is not UTF-8 at byte 3"),
        (b"caf\xe9", {"find": "tea"}, None),
        ("中".encode() * 100_000, {"find": "café"}, None),
    ],
    ids=["unmarked", "literal", "regex", "ascii", "utf-8"],
)
def test_a_miss_says_where_the_encoding_may_be_its_cause(read, content, arguments, caution):
    verdict, *rest = read(content, **arguments)["text"].splitlines()
    assert "no hit" in verdict
    assert [line.partition(",")[0] for line in rest] == ([caution] if caution else [])


def test_an_empty_file_and_the_very_end_are_empty_windows(read):
    assert read("")["text"] == "f.log bytes 0-0 of 0"
    assert fields(read("abc", startBytes=3), "snippet", "nextByteOffset") == ("", 3)


@pytest.mark.parametrize("mode", ["window", "tail"])
def test_a_tail_is_followed_by_what_was_appended(read, mode):
    tail = read("one two", mode="tail", lengthBytes=3)
    assert fields(tail, "snippet", "byteOffset", "tailOffset") == ("two", 4, 7)
    assert read("one two three", startBytes=7, mode=mode)["snippet"] == " three"


def test_a_tail_loses_no_character_that_was_half_written(read):
    offset = read("ab中".encode()[:-1], mode="tail")["tailOffset"]
    assert read("ab中文", startBytes=offset)["snippet"] == "中文"


@pytest.mark.parametrize("re", [False, True])
def test_hits_have_their_original_bytes(read, tools, re):
    first = read(b"Needle " + "İİİ".encode() + b"\xff nEEDLE", find="needle", re=re, contextBefore=1)
    assert fields(first, "hitByteOffset", "searchStatus", "searchComplete") == (0, "matched", True)
    assert first["searchScope"] == ("bounded_regex_window" if re else "remaining_file")
    assert fields(paste(tools, first["text"]), "hitByteOffset", "snippet") == (15, " nEEDLE")


def test_the_window_starts_ahead_of_the_hit_and_holds_it(read):
    result = read("." * 1000 + "needle" + "." * 1000, find="needle", lengthBytes=10)
    assert fields(result, "byteOffset", "snippet") == (744, "." * 256 + "needle")


def test_a_huge_match_is_cut_with_a_continuation(read, tools):
    result = read("a" * 100_000, find="a+", re=True)
    assert result["lengthBytes"] == 65_536
    assert paste(tools, result["text"])["byteOffset"] == 65_536


def test_a_miss_is_an_empty_result(read):
    result = read("hay", find="needle")
    assert fields(result, "searchStatus", "searchComplete", "scannedBytes", "snippet") == ("not_found", True, 3, "")
    assert not {"hitByteOffset", "nextFindFrom"} & result.keys()


def test_a_search_starts_at_find_from_else_at_the_window(read):
    assert read("x.x.x", find="x", startBytes=1)["hitByteOffset"] == 2
    assert read("x.x.x", find="x", startBytes=1, findFrom=0)["hitByteOffset"] == 0
    assert read("x.x.x", find="x", mode="tail", lengthBytes=2)["hitByteOffset"] == 4
    assert read("x.x.x", findFrom=3)["snippet"] == "x.x.x"


def test_a_stopped_literal_search_skips_no_hit(read, tools):
    stopped = read("." * 97 + "needle...", find="needle", searchMaxBytes=100)
    assert fields(stopped, "searchStatus", "searchComplete", "scannedBytes") == ("byte_budget", False, 100)
    assert paste(tools, stopped["text"])["hitByteOffset"] == 97


def test_a_stopped_regex_says_to_raise_the_budget(read):
    stopped = read("." * 97 + "needle", find="needle", re=True, searchMaxBytes=100)
    assert fields(stopped, "searchStatus", "nextFindFrom", "searchByteEnd") == ("byte_budget", None, 100)
    assert "raise the budget searchMaxBytes" in stopped["text"]


def test_anchors_see_the_edges_of_the_window(read):
    result = read("abcdef", find="^cd$", re=True, findFrom=2, searchMaxBytes=2)
    assert result["hitByteOffset"] == 2
    assert "searched window" in result["searchDiagnostic"]
    assert "(?m)" in read("a\nb", find="^b", re=True)["text"]
    assert read("a\nb", find="(?m)^b", re=True)["hitByteOffset"] == 2


@pytest.mark.parametrize("pattern", ["(a+)+$", "(a|aa)+$", "((a{999}){999}){999}"])
def test_an_explosive_pattern_is_stopped_and_the_next_call_works(read, pattern):
    stopped = read("a" * 100_000 + "!", find=pattern, re=True, searchBudgetMs=50)
    assert fields(stopped, "searchStatus", "nextFindFrom") == ("time_budget", None)
    assert read("a!", find="!", re=True)["hitByteOffset"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"startBytes": 4}, "startBytes 4 is past the end of the file, which has 3 bytes"),
        ({"find": "a", "findFrom": 4}, "findFrom 4 is past the end"),
        ({"lengthBytes": 0}, "lengthBytes must be"),
        ({"lengthBytes": (16 << 20) + 1}, "lengthBytes must be"),
        ({"searchBudgetMs": 10_001}, "searchBudgetMs must be"),
        ({"searchMaxBytes": (64 << 20) + 1}, "searchMaxBytes must be"),
        ({"find": ""}, "find must have 1 to 65536"),
        ({"find": "a" * 65_537}, "find must have 1 to 65536"),
        ({"find": "a" * 257, "re": True}, "find must have 1 to 256"),
        ({"find": "(", "re": True}, "find is not a valid regex"),
        ({"find": "a{100000000}", "re": True}, "find repeats"),
    ],
)
def test_a_wrong_call_names_its_argument(read, arguments, message):
    with pytest.raises(InputError, match=message):
        read("abc", **arguments)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a FIFO and a symlink")
@pytest.mark.parametrize("tool", ["project_slice_read", "project_json_read"])
@pytest.mark.parametrize(
    ("path", "message"),
    [("gone", "does not exist"), (".", "folder"), ("fifo", "pipe"), ("../secret", "outside"), ("link", "outside")],
)
def test_only_regular_files_in_a_root_are_read(root, tools, tool, path, message):
    (root.parent / "secret").write_text("1")
    (root / "link").symlink_to(root.parent / "secret")
    os.mkfifo(root / "fifo")
    with pytest.raises(InputError, match=message):
        tools(tool, path=path)


def test_a_shell_continuation_runs_as_it_is(root, tmp_path):
    (tmp_path / "it's é.log").write_text("-a $b 1 -A $B 2")
    first = ctxe("slice", tmp_path / "it's é.log", "--find=-a $b", "--context-before", 0, cwd=root)
    assert paste_in_shell(first.stdout, root).splitlines()[1] == "-A $B 2"
