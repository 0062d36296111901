import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.languages import markdown
from tests.index.languages.checks import facts_of, outline, signatures


def names(source):
    return [symbol.name for symbol in facts_of("a.md", source).symbols]


def test_a_heading_spans_its_section_without_trailing_blank_lines():
    source = "# Guide\nintro\n\n### Deep\ntext\n\n\nUsage\n-----\nmore\n\nTwo\nlines\n===\n\n"
    assert outline("a.md", source) == [
        "heading Guide 1-10",
        "  heading Guide.Deep 4-5",
        "  heading Guide.Usage 8-10",
        "heading Two lines 12-14",
    ]
    assert signatures("a.md", source) == ["# Guide", "### Deep", "## Usage", "# Two lines"]


@pytest.mark.parametrize(
    "block",
    [
        "```\n# no\n```",
        "````\n```\n# no\n```\n````",
        "1. item\n\n   ```sh\n   # no\n   ```",
        "    # no",
        "<!--\n# no\nends here -->",
        "<pre>\n\n# no\nends here </pre>",
        "> # no",
        "#no",
        "#",
        "a | b\n--- | ---\nc | d\n---",
        "---\ntitle: no\n# no\n---",
    ],
)
def test_what_only_looks_like_a_heading(block):
    assert names(f"{block}\n\n# Yes") == ["Yes"]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Limits ##", "Limits"),
        ("C#", "C#"),
        ("The `Vec<T>` type {#vec}", "The Vec<T> type"),
        ("**Bold** and [a `link`](http://x)", "Bold and a link"),
        ("tool [![build](a.svg)](http://x) ![logo](b.png)", "tool"),
        ('<a name="x"></a>Box<T>', "Box<T>"),
        ("__init__(*args, **kwargs)", "__init__(*args, **kwargs)"),
        (r"snake\_case", "snake_case"),
        ("[1.2.0] - 2024", "[1.2.0] - 2024"),
        ("Größe", "Größe"),
    ],
)
def test_a_name_is_the_text_that_a_reader_sees(written, name):
    assert names(f"## {written}\n") == [name]


def test_the_column_is_that_of_the_name():
    assert [symbol.column for symbol in facts_of("a.md", "##  `run`\n\nSet\n===\n").symbols] == [5, 0]


def test_links_are_not_imports():
    assert not facts_of("a.md", "# A\n[b](b.md)\n").imports


LINES = ["# A", "## B", " # C", "#D", "", "", "text", "- item", "  more", "> quote", "    code", "a | b", "-|-", "---"]
LINES += ["```", "```", "```sh", "````", " ```", "~~~", "<div>", "<pre>", "<!-- note -->", "===", "1. item"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(LINES), max_size=8))
def test_a_document_that_is_read_without_the_parser_has_the_same_headings(lines):
    source = "\n".join(lines).encode()
    assert markdown._plain_headings(source) in (None, list(markdown._parsed_headings(source)))
