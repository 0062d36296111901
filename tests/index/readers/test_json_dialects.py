import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.readers.json.dialects import Dialect, dialect_of
from ctxe_index.readers.json.page import Limits
from ctxe_index.readers.json.scanner import Scanner
from tests.index.readers.json_documents import DOCUMENTS, KEYS, LIMITS, SPLICES, VALUES
from tests.index.readers.json_oracle import TOKEN, all_pages, check_against_parser, parse

COMMENTS = [b"/**/", b'/* ", ] \n// **/', b'//, "a": 1} /*\n', b"//\r", b"/*/,1,*/", b"// caf\xe9\r\n"]
DAMAGE = SPLICES | st.sampled_from([b"/", b"/*", b"*/", b"//", b",/**/", b"\r"])


@st.composite
def commented(draw):
    """The same value as a strict document, with comments and trailing commas."""
    strict, chance = draw(DOCUMENTS), draw(st.randoms(use_true_random=True))

    def gap():
        return chance.choice(COMMENTS) if chance.random() < 0.3 else b""

    parts, last = [gap()], b""
    for token in TOKEN.findall(strict):
        if token in (b"]", b"}") and last not in (b"[", b"{"):
            parts += [gap(), chance.choice([b"", b","])]
        parts += [gap(), token, gap()] if token in (b"[", b"]", b"{", b"}", b",", b":") else [token]
        last = token.strip() or last
    data = b"".join(parts) + chance.choice([b"", b"//", b"// end"])
    assert parse(data, Dialect.COMMENTS) == parse(strict)
    return data


LINES = st.builds(
    lambda mark, values, gap, end: mark + gap.join(json.dumps(v, ensure_ascii=False).encode() for v in values) + end,
    st.sampled_from([b"", b"\xef\xbb\xbf", b"\n "]),
    st.lists(VALUES, max_size=5),
    st.sampled_from([b"\n", b"\r\n", b" \n\r\n\t\n "]),
    st.sampled_from([b"", b"\n", b"\r\n\r\n"]),
)
FILES = st.tuples(st.just("d.jsonc"), commented()) | st.tuples(st.just("d.jsonl"), LINES)


@pytest.mark.parametrize(
    ("dialect", "paths"),
    [
        (
            Dialect.COMMENTS,
            "tsconfig.json a/tsconfig.app.json tsconfig-base.json base.tsconfig.json jsconfig.json a.jsonc A.JSONC"
            r" .vscode/launch.json C:\a\.vscode\settings.json .devcontainer.json .devcontainer/go/devcontainer.json"
            " .eslintrc .eslintrc.json .babelrc a.code-workspace bun.lock deno.json appsettings.Development.json",
        ),
        (Dialect.LINES, "a.jsonl a.ndjson A.JSONL a.jsonl.1 .vscode/a.jsonl"),
        (Dialect.STRICT, "package.json settings.json a.jsonc/b.json .vscode/a/b.json lynx.json a.jsonl.json jsonl"),
    ],
)
def test_a_name_gives_the_dialect(dialect, paths):
    assert [path for path in paths.split() if dialect_of(path) is not dialect] == []


@settings(max_examples=250)
@given(file=FILES, keys=st.lists(KEYS, max_size=2), limits=LIMITS)
def test_pages_agree_with_the_standard_parser(tmp_path, file, keys, limits):
    check_against_parser(tmp_path / file[0], file[1], keys, limits)


@settings(max_examples=400)
@given(file=FILES, at=st.integers(0, 999), cut=st.integers(0, 2), splice=DAMAGE, limits=LIMITS)
def test_pages_agree_on_mutated_files(tmp_path, file, at, cut, splice, limits):
    name, data = file
    at %= len(data) + 1
    for keys in ([], ["1"]):
        check_against_parser(tmp_path / name, data[:at] + splice + data[at + cut :], keys, limits)


@settings(max_examples=60)
@given(item=commented(), at=st.integers(0, 19_999), splice=DAMAGE, keys=st.sampled_from([[], ["0"], ["0", "70"]]))
def test_pages_agree_where_leaps_end_among_comments(tmp_path, item, at, splice, keys):
    data = b"[[" + (item + b"\n,") * (5000 // len(item) + 1) + b"],0]"
    at %= len(data)
    check_against_parser(tmp_path / "d.jsonc", data[:at] + splice + data[at:], keys, Limits(1000, scan_bytes=3000))


@pytest.mark.parametrize("value", [b"[,]", b"{/**/,}", b"[1,,]", b'{"a":,}', b"[1/**/2]", b"[1 /]", b"[/*]", b"[#\n]"])
def test_comments_and_trailing_commas_are_all_that_is_allowed(tmp_path, value):
    for data in (value, b"[[0,%b,0],0]" % value):
        (tmp_path / "d.jsonc").write_bytes(data)
        assert all_pages(tmp_path / "d.jsonc")[-1].validation == "invalid"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("d.jsonc", b"[1, /*%b*/ 2]" % (b"*,1" * 100_000)),
        ("d.jsonc", b"[1, //%b\n 2]" % (b",1" * 100_000)),
        ("d.jsonl", b"[%b0]\n2" % (b"0," * 100_000)),
        ("d.jsonl", b"x%b\n2" % (b" 1" * 100_000)),
        ("d.jsonl", b"1%b2" % (b" \r\n" * 100_000)),
    ],
    ids=["block comment", "line comment", "record", "bad record", "blank lines"],
)
def test_a_cursor_goes_on_inside_anything_long(tmp_path, name, data):
    for keys in ([], ["1"]):
        check_against_parser(tmp_path / name, data, keys, Limits(9, scan_bytes=70_001))
        assert len(all_pages(tmp_path / name, keys, Limits(9, scan_bytes=70_001))) > 2


@pytest.mark.parametrize(
    ("name", "data", "keys"),
    [
        ("d.jsonc", b'{"big": [%b], "z": 7,}' % (b'{"a": ["//", 1,], /* " */}, // ,]\n' * 20_000), ["z"]),
        ("d.jsonl", b'{"a": [1, 2]}\n' * 50_000 + b'{"big": [%b0], "z": 7}' % (b"1," * 50_000), ["50000", "z"]),
    ],
    ids=["comments", "lines"],
)
def test_the_way_to_a_pointer_is_not_walked_token_by_token(tmp_path, monkeypatch, name, data, keys):
    steps, step = [], Scanner.step
    monkeypatch.setattr(Scanner, "step", lambda scanner: steps.append(1) or step(scanner))
    (tmp_path / name).write_bytes(data)
    [page] = all_pages(tmp_path / name, keys)
    assert (page.scalar.preview, page.validation) == ("7", "complete")
    assert len(steps) < 200
