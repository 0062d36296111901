import re
import threading
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.base.errors import Cancellation, Cancelled, InputError
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.queries.text import search
from ctxe_server.calls.runner import run_tool
from ctxe_server.tools import CATALOG
from tests.server.tools.pasting import paste
from tests.support import Tools, ctxe, write_tree

SHOP = {
    "README.md": "# Shop\n\nCall refund first.\n",
    "api/routes.yml": "refund: /orders/refund\n",
    "shop/cart.py": "from shop.till import refund\n\nclass Cart:\n    def undo(self):\n"
    "        x = 1\n        refund(x)\n",
    "shop/till.py": "def refund(amount):\n    return -amount\n",
    "tests/test_till.py": "def test_it():\n    assert refund(1)\n",
    "web/app.js": "socket.on('close', () => {\n  if (open) {\n    refund(2);\n  }\n});\n",
    "logo.png": b"\x89PNG\0\0refund",
    ".gitignore": ".env\n",
    ".env": "refund=secret\n",
}


@pytest.fixture
def grep(tools):
    return lambda pattern, **more: tools("project_search", pattern=pattern, **more)


def places(result):
    return [f"{hit['file']}:{hit['line']}" for hit in result["hits"]]


def test_hits_stand_under_their_symbols_with_the_declaration_first(grep, root):
    write_tree(root, SHOP)
    assert grep("refund")["text"].splitlines() == [
        "7 hits in 6 files",
        "shop/till.py:1-2: def refund(amount):",
        "shop/cart.py",
        "1:from shop.till import refund",
        "6 in Cart.undo 4-6: refund(x)",
        "web/app.js:3 in on('close'): refund(2);",
        "api/routes.yml:1:refund: /orders/refund",
        "tests/test_till.py:2 in test_it 1-2: assert refund(1)",
        "README.md:3 in Shop 1-3: Call refund first.",
    ]
    assert grep("refund")["hits"][2] == {
        "file": "shop/cart.py",
        "line": 6,
        "container": "Cart.undo",
        "context": "refund(x)",
    }


def test_few_hits_come_with_their_code(grep, root):
    write_tree(root, SHOP)
    assert grep(r"refund\(x")["text"].splitlines()[1:] == [
        "shop/cart.py in Cart.undo 4-6",
        "4-    def undo(self):",
        "5-        x = 1",
        "6:        refund(x)",
    ]
    assert "x = 1" not in grep(r"refund\(x", show="lines")["text"]
    assert "2-    return -amount" in grep("refund", show="code")["text"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"within": "shop/till.py"}, ["shop/till.py:1"]),
        ({"within": ["web", "*.yml"]}, ["web/app.js:3", "api/routes.yml:1"]),
        ({"glob": ["*.py", "!shop"]}, ["tests/test_till.py:2"]),
        ({"within": "*.py", "glob": "!cart.py", "tests": False}, ["shop/till.py:1"]),
    ],
)
def test_filters(grep, root, arguments, expected):
    write_tree(root, SHOP)
    assert places(grep("refund", **arguments)) == expected


def test_no_hit_says_what_was_not_searched(grep, root):
    write_tree(root, {**SHOP, "dist/a.js": "secret", "old.txt": "café".encode("latin-1")})
    assert grep("secret")["text"].splitlines()[:-1] == [
        "No hit in 8 text files.",
        "Not searched: logo.png (binary); dist/ (taken for build output)",
    ]
    assert "old.txt (not UTF-8)" in grep("café")["text"]


def test_files_as_users_save_them(grep, root):
    text = "one\r\nzwei größe\r\n"
    write_tree(root, {"a.txt": text.encode("utf-8-sig"), "b.txt": text.encode("utf-16"), "é.txt": text.encode()})
    assert places(grep(["^one$", "GRÖßE$"], ignoreCase=True)) == [f"{f}.txt:{n}" for f in "abé" for n in (1, 2)]


def test_unsaved_text_of_any_kind_is_searched(grep, tools, root):
    write_tree(root, SHOP)
    for path in ("api/routes.yml", "new.html", ".env"):
        tools.workspace.buffers.change(str(root / path), "\nrebate\n")
    assert places(grep("rebate")) == ["api/routes.yml:2", "new.html:2"]
    assert "routes.yml (unsaved)" in grep("rebate")["text"]
    assert places(grep("orders")) == []


def test_repeats_are_folded_and_a_flood_is_summed_up(grep, root):
    write_tree(root, {f"locale/{n}/a.po": 'msgid "Try again"\n' for n in range(40)})
    assert grep("Try again")["text"].splitlines()[1] == '40 times: msgid "Try again"'

    write_tree(root, {"logs/big.log": "".join(f"error {n}\n" for n in range(1_000_000))})
    flood = grep("error")
    assert (flood["total"], flood["returned"]) == (1_000_000, 120)
    assert re.search(r"9998\d\d more hits: logs/ 9998\d\d\nNarrow with within, or: project_search \{", flood["text"])
    assert estimate_tokens(flood["text"]) <= 1000


def test_a_huge_line_is_cut_around_its_hit(grep, root):
    write_tree(root, {"dump.json": b"[" + b"0," * 25_000_000 + b'"needle", 1]'})
    [hit] = grep("needle")["hits"]
    assert re.fullmatch(r'…[0,]{70,90}"needle", 1\]', hit["context"])


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("", "must have 1 to"), ([], "must have 1 to"), ("a(", "not a valid regular"), ("a\nb", "never spans lines")],
)
def test_a_bad_pattern_is_refused(grep, pattern, message):
    with pytest.raises(InputError, match=message):
        grep(pattern)


EXPLOSIVE = r"^(a|aa)+\1\1$"


def test_an_explosive_pattern_is_stopped_and_says_so(grep, root, monkeypatch):
    monkeypatch.setattr(search, "BATCH_SECONDS", 0.3)
    write_tree(root, {"a.txt": "a" * 80 + "b\n"})
    assert "Not searched: 1 file (./ 1): the pattern is too costly" in grep(EXPLOSIVE)["text"]


def test_cancelling_stops_the_work(tools, root, monkeypatch):
    monkeypatch.setattr(search, "BATCH_SECONDS", 600)
    write_tree(root, {"a.txt": "a" * 80 + "b\n"})
    cancellation = Cancellation()
    threading.Timer(0.5, cancellation.set).start()
    with pytest.raises(Cancelled):
        run_tool(CATALOG, tools.workspace, "project_search", {"pattern": EXPLOSIVE}, cancellation)


def test_the_shell_takes_ripgreps_flags(root):
    write_tree(root, {**SHOP, "notes.txt": "a -x flag\n"})

    def lines(*words, status=0):
        done = ctxe("search", *words, cwd=root)
        assert done.returncode == status, done.stderr
        return done.stdout.splitlines()[1:]

    assert lines("-nilw", "REFUND", "shop", "web") == ["shop/ cart.py till.py", "web/app.js"]
    assert lines("-c", "-t", "py", "-g", "!tests", "-e", "refund", "-e", "amount") == ["shop/ till.py:2 cart.py:2"]
    assert lines("-F", "x = 1", "-A1", "-B", "0")[1:] == ["5:        x = 1", "6-        refund(x)"]
    assert lines("-C1", "--", "-x") == ["notes.txt", "1:a -x flag"]
    assert lines("-lS", r"shop\S", "-t", "md", "-g", "cart.*", "--color=never") == ["shop/cart.py"]
    assert lines("-lS", r"call\Wrefund") == ["README.md"]
    lines("refun", "-w", status=1)
    lines("(", status=2)


WORDS = ["refund", "Refunded", "re_fund", "$refund", "x" * 90 + "refund", "fünd", "ſum", "sum", "\n", "\n", " ", "-"]
PATHS = st.sampled_from(["a.py", "b/c.txt", "b/d.ts", "e.bin"])
EDITS = st.lists(st.tuples(PATHS, st.none() | st.lists(st.sampled_from(WORDS), max_size=8).map("".join)), max_size=4)


@settings(max_examples=25)
@given(st.lists(st.tuples(EDITS, st.booleans()), min_size=1, max_size=4))
def test_search_agrees_with_a_naive_scan_after_any_edits(tmp_path_factory, steps):
    root, files = tmp_path_factory.mktemp("tree").resolve(), {}
    with closing(Tools(root)) as server, closing(Tools(root, shell=True)) as shell:
        for edits, by_server in steps:
            for path, text in edits:
                files[path] = text or ""
                (root / path).unlink(missing_ok=True) if text is None else write_tree(root, {path: text.encode()})
                shell("project_symbols_find", name="a")
            for pattern in ("refund", "(?i)efunde|SUM", r"\bfünd", "re_f.nd$"):
                lines = ((path, *pair) for path, text in files.items() for pair in enumerate(text.split("\n"), 1))
                expected = [f"{path}:{number}" for path, number, line in lines if re.search(pattern, line)]
                found = (server if by_server else shell)("project_search", pattern=pattern)
                assert sorted(places(found)) == sorted(expected)


def test_context_is_labelled_where_its_symbol_starts_and_a_snapshot_is_a_test(tools, root):
    write_tree(root, {"two.py": "def one():\n    pass\ndef two():\n    zebra()\n", "tests/a.snap": "zebra\n"})
    text = tools("project_search", pattern="zebra", before=2, tests=False)["text"]
    assert text.split("\n")[1:] == ["two.py", "2-    pass", "in two 3-4", "3-def two():", "4:    zebra()"]


@pytest.mark.parametrize(
    ("pattern", "lines"),
    [
        ("/users/{id}", [1]),
        ("sum{e}", [2]),
        (r"\<sum\>", [2, 4]),
        (r"Vec\<sum\>", [4]),
        (r"[\<{]s", [4]),
        (r"m{2}[^\n]", [3]),
        (r"\p{Lu}\x{65}", [4]),
        (r"\\n", [3]),
    ],
)
def test_patterns_mean_what_they_do_in_grep(grep, root, pattern, lines):
    write_tree(root, {"a.txt": "/users/{id}\nsum{e}\nsummer\\n\nVec<sum>\n"})
    assert [hit["line"] for hit in grep(pattern)["hits"]] == lines


def test_an_escaped_line_break_is_refused_too(grep):
    with pytest.raises(InputError, match="never spans lines"):
        grep(r"a\nb")


def test_filters_that_no_file_passes_are_told_from_no_hit(grep, root):
    write_tree(root, SHOP)
    assert grep("refund", glob="*.rs")["text"].startswith("No text file passes the filters.")


@pytest.mark.parametrize("arguments", [{"pattern": "line 7$", "after": 500}, {"pattern": r"line \d+7$"}])
def test_the_text_stays_within_the_budget_and_one_more_call_gives_all(grep, tools, root, arguments):
    write_tree(root, {"a.txt": "".join(f"this is the line {n}\n" for n in range(500))})
    text = grep(**arguments, budget=120)["text"]
    assert estimate_tokens(text) <= 120 and "8:this is the line" in text
    assert "the line 497" in paste(tools, text)["text"]


def test_a_huge_file_buys_an_explosive_pattern_no_time_on_the_others(grep, root, monkeypatch):
    monkeypatch.setattr(search, "BATCH_SECONDS", 1)
    monkeypatch.setattr(search, "WHOLE_BYTES", 1000)
    write_tree(root, {"a.txt": "a" * 80 + "b\n", "huge.txt": "a b\n" * 2000})
    assert "took over 1 s" in grep(EXPLOSIVE)["text"]
