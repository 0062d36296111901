"""Literals and pieces are only short cuts: the lines found are those of a plain scan."""

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.text import scanning
from ctxe_index.text.patterns import pattern_of

ATOMS = ["ab", "Ab", "c", "ſ", "s", "_", " ", r"\.", ".", r"\w", r"\b", "^", "$", "[ab]", "[^]a]", "(?=c)", "(?!ab)"]
ATOMS += [r"\s", r"\b", "[a-c_]", "$"]
EXPRESSIONS = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        st.lists(inner, min_size=2, max_size=4).map("".join)
        | st.lists(inner, min_size=2, max_size=3).map("|".join)
        | st.tuples(
            st.sampled_from(["(", "(?:", "(?i:"]), inner, st.sampled_from([")", ")?", ")+", "){0,2}", "){2}"])
        ).map("".join)
        | st.sampled_from(["abc?", "abc*", "ab+c", "abc{0}", "ab{,1}"])
    ),
    max_leaves=6,
)
TEXTS = st.lists(st.sampled_from(["ab", "AB", "c", "ſ", "S", "_", " ", ".", "\n", "é"]), max_size=25).map("".join)


@settings(max_examples=600)
@given(EXPRESSIONS, TEXTS, st.booleans(), st.booleans())
def test_the_lines_are_those_that_the_pattern_matches(expression, text, ignore_case, word):
    plain = regex.compile(rf"(?<!\w)(?:{expression})(?!\w)" if word else expression, regex.I if ignore_case else 0)
    lines = text.removesuffix("\n").split("\n") if text else []
    found = scanning.scan_text("a", text, pattern_of([expression], ignore_case=ignore_case, word=word), 100)
    assert [hit.line for hit in found.hits] == [number for number, line in enumerate(lines, 1) if plain.search(line)]


@pytest.mark.parametrize(
    ("expression", "branches"),
    [
        (r"^\s*(raise|throw) .*[Ii]nvalid", [("raise", " ", "nvalid"), ("throw", " ", "nvalid")]),
        (r"colou?r\(", [("colo", "r(")]),
        (r"a|\d+", [("a",), ()]),
        (r"(?x) a b", [()]),
        (r"\x41bc", [()]),
    ],
)
def test_the_literals_that_a_match_needs(expression, branches):
    assert pattern_of([expression]).branches == branches


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(["needle", "hay", "x" * 30, "é", "\n", "\r\n"]), max_size=30).map("".join),
    st.sampled_from(["needle", "^needle", "needle$", "^$"]),
)
def test_a_large_file_is_read_in_pieces_with_the_same_result(tmp_path_factory, text, expression):
    folder, pattern = tmp_path_factory.getbasetemp(), pattern_of([expression])
    (folder / "large.log").write_bytes(text.encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scanning, "WHOLE_BYTES", 24)
        patch.setattr(scanning, "OVERLAP", 8)
        found = scanning.scan_files(str(folder), [("large.log", None)], pattern, 100)
    whole = scanning.scan_text("large.log", text.replace("\r", ""), pattern, 100)
    places = [(hit.line, hit.cut + hit.column) for file in found for hit in file.hits]
    assert places == [(hit.line, hit.cut + hit.column) for hit in whole.hits]
