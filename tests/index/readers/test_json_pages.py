import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.base.errors import Cancellation
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.json import read_page
from ctxe_index.readers.json.dialects import Dialect
from ctxe_index.readers.json.leaps import leap_items, leap_string
from ctxe_index.readers.json.page import Bookmark, Limits, NoSuchValue
from ctxe_index.readers.json.scanner import Scanner
from tests.index.readers.json_documents import DOCUMENTS, KEYS, LIMITS, SPLICES
from tests.index.readers.json_oracle import all_pages, check_against_parser
from tests.support import SHARED


@pytest.fixture
def path(tmp_path):
    return tmp_path / "document.json"


def pages_of(path, data, *keys, **limits):
    path.write_bytes(data)
    return all_pages(path, keys, Limits(1000)._replace(**limits))


@settings(max_examples=250)
@given(data=DOCUMENTS, keys=st.lists(KEYS, max_size=2), limits=LIMITS)
def test_pages_agree_with_the_standard_parser(path, data, keys, limits):
    check_against_parser(path, data, keys, limits)


@settings(max_examples=500)
@given(data=DOCUMENTS, at=st.integers(0, 999), cut=st.integers(0, 2), splice=SPLICES, limits=LIMITS)
def test_pages_agree_on_mutated_documents(path, data, at, cut, splice, limits):
    at %= len(data)
    check_against_parser(path, data[:at] + splice + data[at + cut :], [], limits)


@pytest.mark.skipif(not (SHARED / "samples/json").is_dir(), reason="needs the JSON conformance files")
def test_conformance_files(path):
    files = sorted((SHARED / "samples/json").glob("[yn]_*.json"))
    assert len(files) > 200
    for file in files:
        data = file.read_bytes()
        assert (all_pages(file)[-1].validation == "complete") == file.name.startswith("y_"), file.name
        # Nested, the same text is met by leaps as well as by steps.
        check_against_parser(path, b"[[0," + data + b",0],0]", [], Limits(1))


@pytest.mark.parametrize(
    ("data", "byte", "cause"),
    [
        (b'{"a": 1, // why\n"b": 2}', 9, "comment"),
        (b"/* top */ {}", 0, "comment"),
        (b"[1, 2, ]", 7, "trailing comma"),
        (b'{"a": [1, 2], }', 14, "trailing comma"),
        (b'{"a": 1}\n{"a": 2}\n', 9, "JSON Lines"),
        (b"{} x", 3, "text follows"),
        (b"{'a': 1}", 1, "single quote"),
        (b"{a: 1}", 1, "double quotes"),
        (b"[[1, NaN, 2]]", 5, "NaN"),
        (b"[[1, [, 2]]]", 6, "expected a value"),
        (b"[01]", 1, "number"),
        (b"[1.]", 2, "number"),
        (b'["a\\x, or so"]', 3, "escape"),
        (b'["a\nb, or so"]', 3, "line break"),
        (b'["caf\xe9 au lait"]', 5, "not UTF-8"),
        (b'{"a": "cut', 10, "ends before"),
        (b"[12", 3, "ends before"),
        (b" \n", 2, "no value"),
        ("{}".encode("utf-16"), 0, "is UTF-16"),
        ("{}".encode("utf-32"), 0, "is UTF-32"),
        ("{}".encode("utf-16-le"), 1, "NUL byte"),
        (b"[1,\xa02]", 3, "not UTF-8"),
        (b"[1,\n<<<<<<< HEAD\n2]", 4, "merge conflict"),
    ],
)
def test_a_fault_has_its_byte_and_cause(path, data, byte, cause):
    [page] = pages_of(path, data)
    assert (page.validation, page.fault.position) == ("invalid", byte)
    assert cause in page.fault.cause


@pytest.mark.parametrize(
    "value",
    [
        b'"' + 'é\\\\\\"\\u4e2d, '.encode() * 30_000 + b'"',
        b"-" + b"1" * 100_000 + b"." + b"2" * 100_000 + b"e+" + b"3" * 100_000,
        b"[" + b" " * 300_000 + b"]",
        json.dumps([{"a": [n, "x,]"], "b": {}} for n in range(10_000)]).encode(),
    ],
    ids=["string", "number", "space", "records"],
)
def test_a_value_larger_than_the_scan_limit_takes_several_pages(path, value):
    data = b'{"big":' + value + b',"next":[7]}'
    pages = pages_of(path, data, scan_bytes=70_001)
    assert [page.validation for page in pages[:3]] == ["budget_exhausted"] * 3
    assert [entry[:3] for page in pages for entry in page.entries] == [
        ("big", 7, 7 + len(value)),
        ("next", len(data) - 4, len(data) - 1),
    ]
    assert [(page.unfinished.key, page.unfinished.start) for page in pages[:3]] == [("big", 7)] * 3
    assert pages_of(path, data, "next", "0", scan_bytes=70_001)[-1].scalar.preview == "7"


LARGE = [{"id": n, "text": "word " * 10} for n in range(2000)]
NARROW = {"spare_bytes": 1000, "patient_bytes": 10_000}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ({"data": LARGE}, [([], "data"), (["data"], None)]),
        ({"a": 1, "b": LARGE, "c": [2], "d": LARGE, "e": 3}, [(["a"], "b"), (["b", "c"], "d"), (["d", "e"], None)]),
    ],
)
def test_in_a_huge_file_a_long_value_is_named_before_it_is_skipped(path, document, expected):
    pages = pages_of(path, json.dumps(document).encode(), **NARROW)
    assert [([e.key for e in page.entries], page.unfinished and page.unfinished.key) for page in pages] == expected
    assert pages[0].bookmark.scan.position < 5000
    assert pages[0].unfinished.preview.startswith('[{"id": 0, ')
    assert pages[-1].validation == "complete"


def test_in_a_huge_file_a_small_value_takes_one_page(path):
    data = json.dumps({"head": {"a": 1}, "data": LARGE, "tail": {"z": 2}}).encode()
    [head], [tail] = pages_of(path, data, "head", **NARROW), pages_of(path, data, "tail", **NARROW)
    assert (head.entries[0].key, head.validation, head.bookmark.scan.position) == ("a", "incomplete", 17)
    assert (tail.entries[0].key, tail.validation) == ("z", "complete")


def test_a_value_that_a_fault_cuts_is_named(path):
    [page] = pages_of(path, b'{"a": 1, "data": [1, 2')
    assert (page.validation, page.unfinished.key, page.unfinished.preview) == ("invalid", "data", "[1, 2…")


@pytest.mark.parametrize("number", [0, 1, 777, 19_999])
def test_a_pointer_is_found_among_many_entries(path, number):
    items = [n if n % 3 else {"x": [n, n]} for n in range(20_000)]
    for document, key in ((items, str(number)), ({f"k{n}": item for n, item in enumerate(items)}, f"k{number}")):
        check_against_parser(path, json.dumps(document).encode(), [key], Limits(9, scan_bytes=100_000))


def test_a_missed_index_counts_the_array(path):
    with pytest.raises(NoSuchValue) as miss:
        pages_of(path, json.dumps([[n, [n]] for n in range(5000)]).encode(), "5000")
    assert (miss.value.kind, miss.value.count) == ("array", 5000)


def test_large_values_are_not_walked_token_by_token(path, monkeypatch):
    steps, step = [], Scanner.step
    monkeypatch.setattr(Scanner, "step", lambda scanner: steps.append(1) or step(scanner))
    document = {"records": [{"a": [n, 'x,"]']} for n in range(20_000)], "text": "é,\n" * 200_000}
    assert pages_of(path, json.dumps(document).encode())[-1].validation == "complete"
    assert len(steps) < 200


def test_the_time_limit_ends_a_page_but_every_page_advances(path):
    pages = pages_of(path, b'{"a": [1, 2], "b": "c"}', seconds=0)
    assert {page.validation for page in pages[:-1]} == {"budget_exhausted"}
    assert [entry.preview for page in pages for entry in page.entries] == ["[1, 2]", '"c"']


@pytest.mark.parametrize("lead", [b"", b"0,"])
def test_the_depth_limit(path, lead):
    def nested(depth):
        return (b"[" + lead) * depth + b"0" + b"]" * (depth - 1) + b",0]"

    assert pages_of(path, nested(128))[-1].validation == "complete"
    [page] = pages_of(path, nested(129))
    assert (page.validation, page.has_more) == ("budget_exhausted", False)
    assert page.fault.position == 128 * (1 + len(lead))


def test_the_key_limit_holds_only_for_listed_keys(path):
    assert pages_of(path, json.dumps({"k" * 4096: 1}).encode())[-1].validation == "complete"
    data = json.dumps({"a": 1, "k" * 4097: 2, "z": {"k" * 9: {"k" * 50_000: 3}}}).encode()
    [page] = pages_of(path, data)
    assert ([entry.key for entry in page.entries], page.fault.position, page.has_more) == (["a"], 9, False)
    assert pages_of(path, data, "z")[-1].validation == "complete"


def test_a_cancelled_page_says_so(path):
    path.write_bytes(b"[1]")
    cancellation = Cancellation()
    cancellation.set()
    with FileBytes(str(path)) as file:
        assert read_page(file, Dialect.STRICT, [], Bookmark(), Limits(1), cancellation).validation == "cancelled"


@pytest.mark.parametrize("data", [b",[,1", b",],1", b',"a" "b",1', b",Infinity,1", b',"\xff",1', b",{1],1"])
def test_a_leap_refuses_what_is_not_json(data):
    assert leap_items(data, b"[", 128) is None


@pytest.mark.parametrize(
    ("data", "length"), [(b'ab"cd', 2), (b"ab\\", 2), (b"a\\\\\\u00", 3), ("a中".encode()[:-1], 1), (b"a\nb", 0)]
)
def test_a_leap_in_a_string_stops_before_what_is_cut(data, length):
    assert leap_string(data) == length


@settings(max_examples=100)
@given(item=DOCUMENTS, at=st.integers(0, 19_999), splice=SPLICES, keys=st.sampled_from([[], ["0"], ["0", "70"]]))
def test_pages_agree_where_leaps_end_in_the_middle_of_a_document(path, item, at, splice, keys):
    data = b"[[" + b",".join([item] * (5000 // len(item) + 1)) + b"],0]"
    at %= len(data)
    check_against_parser(path, data[:at] + splice + data[at:], keys, Limits(1000, scan_bytes=3000))
