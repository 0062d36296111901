import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.scan import scan_text
from ctxe_index.model.facts import Symbol
from ctxe_index.queries.names import matches_in_file
from ctxe_server.render.outline import bare_parameters, outline
from tests.server.tools.pasting import paste
from tests.support import write_tree

CLASSES = "".join(
    f"class Kind{kind}(Base):\n"
    + "".join(
        f"    def {name}(self, first: Mapping[str, int], second: bool = False) -> Result:\n        ...\n"
        for name in ("prepare", "validate", "render", f"own_{kind}")
    )
    for kind in range(20)
)
SYMBOLS = scan_text(CLASSES, ".py").symbols


def outlined(budget, symbols=SYMBOLS):
    return outline("title", symbols, budget, 240, lambda enough: f"again {enough}")


def test_an_outline_has_signatures_nesting_and_ranges_from_the_name(root, tools):
    source = "LIMIT = 3\n\nclass A(B):\n    @cached\n    def f(self, a: int) -> str:\n        def inner(): ...\n"
    write_tree(root, {"a.py": source})
    assert tools("project_read", path="a.py")["text"].split("\n") == [
        "a.py: 6 lines",
        "1 LIMIT = 3",
        "3-6 class A(B)",
        " 5-6 def f(self, a: int) -> str",
        "  6 def inner()",
    ]


def test_detail_is_shed_in_order_and_named():
    steps, text = [], outlined(10**6)
    while "more symbols" not in text:
        text = outlined(estimate_tokens(text) - 1)
        rows = text.split("\n")
        steps.append((re.search(r"([\w ]+)[.;]", rows[-1])[1].strip(), rows[-3:-1]))
    assert list(dict(steps).items())[:6] == [
        ("Shed annotations", [" 177-178 render(self, first, second)", " 179-180 own_19(self, first, second)"]),
        ("parameters", [" 177-178 render", " 179-180 own_19"]),
        ("end lines", dict(steps)["end lines"]),
        ("member lines", ["163 Kind18: prepare validate render own_18", "172 Kind19: prepare validate render own_19"]),
        ("repeated member names", ["163 Kind18: own_18 +3", "172 Kind19: own_19 +3"]),
        ("Shed all but the outermost names", dict(steps)["Shed all but the outermost names"]),
    ]
    assert steps[2] == ("end lines", [" 177 render", " 179 own_19"])


@given(st.integers(40, 3000))
def test_an_outline_keeps_its_budget_and_loses_no_name_unsaid(budget):
    text = outlined(budget)
    assert estimate_tokens(text) <= budget
    assert {symbol.name for symbol in SYMBOLS} <= set(re.findall(r"\w+", text)) or "outermost" in text


def test_the_continuation_sheds_nothing(root, tools):
    write_tree(root, {"a.py": CLASSES})
    text = paste(tools, tools("project_read", path="a.py", budget=300)["text"])["text"]
    assert text.count("-> Result") == 80 and "Shed" not in text


def test_later_overloads_lose_their_annotations():
    symbols = scan_text("function f(a: A): R;\nfunction f(a: B): R;\nfunction f(a: C, b?: D) {}\n", ".ts").symbols
    assert outlined(2000, symbols).split("\n")[2:] == ["2 function f(a: B): R", "3 f(a, b?)"]


@pytest.mark.parametrize(
    ("signature", "bare"),
    [
        ("def f(a: dict[str, int] = {1: 2}, *b, c=',)', **d) -> tuple[int, int]", "(a, *b, c, **d)"),
        ("function f<T extends () => void>(a: (x: T, y: T) => void, ...b: T[]): T", "(a, ...b)"),
        ("const f = async (a: Map<K, V>, { b, c }: Props) =>", "(a, { b, c })"),
        ("func (r *Reader) f(p []byte) (int, error)", "(p []byte)"),
        ("std::string f(std::map<int, int> a, int b = 0) const", "(std::map<int, int> a, int b)"),
        ("fn f<'a>(&'a self, b: &'a str) -> &'a str", "(&'a self, b)"),
        ("def f(a=lambda x: x > 1, b=1 < 2, c=3)", "(a, b, c)"),
        ("def f(a: Long[…", "(…)"),
        ("def f", ""),
    ],
)
def test_bare_parameters(signature, bare):
    assert bare_parameters(signature, "f") == bare


def test_a_member_outside_its_type_keeps_its_container():
    methods = [
        Symbol(f"Read{n}", "method", "File", 0, n, n, 0, n, f"func (f *File) Read{n}(p []byte)") for n in range(30)
    ]
    assert "\n7 File.Read7\n" in outlined(220, methods)


def test_a_name_may_hold_spaces_and_dots():
    headings = [Symbol("Using Node.js", "heading", "Guide v1.2", 1, 3, 3, 3, 9, "## Using Node.js")]
    found = [
        bool(matches_in_file("a.md", headings, name)) for name in ("Using Node.js", "Guide v1.2.Using Node.js", "js")
    ]
    assert found == [True, True, False]


def test_a_name_that_a_class_shares_with_its_constructor_means_the_class():
    declared = [("class", "App"), ("constructor", "App.Car")]
    symbols = [Symbol("Car", kind, container, 1, 1, 1, 0, 9, "") for kind, container in declared]
    assert [match.name for match in matches_in_file("a.cs", symbols, "Car")] == ["App.Car"]
    assert [match.name for match in matches_in_file("a.cs", symbols, "Car.Car")] == ["App.Car.Car"]
