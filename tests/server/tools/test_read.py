import json
import os
import re
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxe_index.base.errors import Cancellation, InputError
from ctxe_index.base.tokens import estimate_tokens
from ctxe_server.calls.call import Call
from ctxe_server.inputs.fields import structure
from ctxe_server.tools import CATALOG
from ctxe_server.tools.read import TOOL
from tests.server.tools.pasting import paste, paste_in_shell
from tests.support import Tools, ctxe, write_tree

SHAPES = '''\
import functools

UNIT = 1


class Shape:
    """Has an area."""

    def describe(self):
        return "a shape"


class Square(Shape):
    def __init__(self, side: int = 1):
        self.side = side

    @property
    def size(self) -> int:
        return self.side

    @size.setter
    def size(self, value):
        self.side = value

    # Cached, as it is asked often.
    @functools.cache
    def area(self):
        return self.side\t* self.side


def area(shape):
    return shape.area()
'''
LONG = "def long():\n" + "".join(f"    step_{number} = compute({number})\n" for number in range(300))


@pytest.fixture
def read(root, tools):
    write_tree(root, {"pkg/shapes.py": SHAPES, "long.py": LONG})
    return lambda **arguments: tools("project_read", **arguments)


def lines(first, last, source=SHAPES):
    return "\n".join(source.split("\n")[first - 1 : last])


def test_a_symbol_comes_verbatim_with_its_comment_and_decorator(read):
    result = read(symbol="Square.area")
    assert result["text"] == "pkg/shapes.py:25-28 Square.area\n" + lines(25, 28)
    assert result["parts"] == [{"file": "pkg/shapes.py", "line": 25, "endLine": 28, "name": "Square.area"}]
    assert result["tokens"] == estimate_tokens(result["text"])


@pytest.mark.parametrize("path", [None, "pkg/shapes.py", "pkg", "**/sha*.py"])
@pytest.mark.parametrize("name", ["Square.area", "Square::area", "square.AREA", "shapes.Square.area"])
def test_spellings_of_a_name_and_of_its_place(read, name, path):
    assert read(symbol=name, path=path)["parts"][0]["line"] == 25


def test_a_property_comes_with_its_setter(read):
    assert read(symbol="size")["text"] == "pkg/shapes.py:17-23 Square.size\n" + lines(17, 23)


def test_overloads_come_together_but_not_what_lies_between_them(read, root):
    source = "function f(a: string): void;\nfunction f(a: any) {}\nfunction other() {}\nnamespace f { let x; }\n"
    write_tree(root, {"a.ts": source})
    assert [(part["line"], part["endLine"]) for part in read(symbol="f")["parts"]] == [(1, 2), (4, 4)]


@pytest.mark.parametrize("names", [["UNIT", "describe"], "UNIT, describe", ["UNIT", "describe", "Shape.describe"]])
def test_several_names(read, names):
    assert [part["name"] for part in read(symbol=names)["parts"]] == ["UNIT", "Shape.describe"]


def test_exact_case_wins(read, root):
    write_tree(root, {"other.py": "def shape(): ...\n"})
    assert read(symbol="shape")["parts"][0]["file"] == "other.py"
    assert read(symbol="Shape")["parts"][0]["file"] == "pkg/shapes.py"


@pytest.mark.parametrize("path", [None, "cube.py"])
def test_an_inherited_method_says_whose_it_is(read, root, path):
    write_tree(root, {"cube.py": "from pkg.shapes import Square\nclass Cube(Square): ...\n"})
    text = read(symbol="Cube.describe", path=path)["text"]
    assert text == "pkg/shapes.py:9-10 Shape.describe (inherited by Cube)\n" + lines(9, 10)


def test_a_heading_gives_its_section(read, root):
    write_tree(root, {"guide.md": "# Guide\n\n## Node.js, quickly\n\nRun it.\n\n## Next\n"})
    assert read(symbol="Node.js, quickly")["text"].partition("\n")[2] == "## Node.js, quickly\n\nRun it."


def test_an_attribute_that_a_constructor_sets(read):
    assert read(symbol="Square.side")["text"].endswith("Square.side\n        self.side = side")


def test_an_ambiguous_name_lists_candidates_that_can_each_be_read(read, root):
    write_tree(root, {"land.py": "def area(): return 'acres'\n"})
    result = read(symbol="area")
    assert result["parts"] == [] and "acres" not in result["text"]
    assert {(each["file"], each["line"]) for each in result["candidates"]} == {
        ("land.py", 1),
        ("pkg/shapes.py", 27),
        ("pkg/shapes.py", 31),
    }
    for each in result["candidates"]:
        assert read(path=f"{each['file']}:{each['line']}")["parts"][0]["endLine"] == each["endLine"]


def test_in_one_file_a_bare_name_means_the_outermost_unless_a_line_says_otherwise(read):
    assert len(read(symbol="area")["candidates"]) == 2
    assert read(symbol="area", path="pkg/shapes.py")["parts"][0]["name"] == "area"
    assert read(symbol="area", path="pkg/shapes.py:27")["parts"][0]["name"] == "Square.area"


def test_many_candidates_are_counted_and_continued(read, root, tools):
    write_tree(root, {f"many/m{number}.py": "def run(): ...\n" for number in range(30)})
    text = read(symbol="run")["text"]
    assert "10 more (many/ 10)" in text
    assert paste(tools, text)["returned"] == 30


def test_an_unknown_name_suggests_the_nearest(root, read):
    assert read(symbol="Sqare") | {"tokens": 0} == {
        "text": f"No symbol Sqare. Nearest: Square\nSearched {root}",
        "parts": [],
        "tokens": 0,
    }
    assert "Shape.describe" in read(symbol="Circle.describe")["text"]
    assert read(symbol="UNIT", path="long.py")["candidates"][0]["file"] == "pkg/shapes.py"


@pytest.mark.parametrize(
    ("place", "first", "last"), [("28", 25, 28), ("26:5", 25, 28), ("16", 13, 28), ("1", 1, 11), ("9-10", 9, 10)]
)
def test_a_line_reads_what_encloses_it(read, place, first, last):
    assert read(path=f"pkg/shapes.py:{place}")["text"].partition("\n")[2] == lines(first, last)


@pytest.mark.parametrize(("given", "first", "last"), [("3", 3, 3), ("9-10", 9, 10), ("31-", 31, 32), ("31-99", 31, 32)])
def test_lines(read, given, first, last):
    assert read(path="pkg/shapes.py", lines=given)["text"].partition("\n")[2] == lines(first, last)


def test_continuations_give_every_line_once_within_the_budget(read, tools):
    @given(st.integers(1, 4000))
    def check(budget):
        result, seen = read(symbol="long", path="long.py", budget=budget), []
        for _ in range(4):
            [part] = result["parts"]
            seen += result["text"].split("\n")[1 : part["endLine"] - part["line"] + 2]
            assert result["tokens"] <= budget or part["line"] == part["endLine"]
            if part["endLine"] == 301:
                break
            assert f"{301 - part['endLine']} more lines" in result["text"]
            result = paste(tools, result["text"])
        assert seen == LONG.split("\n")[: part["endLine"]]

    check()


def test_several_names_share_the_budget(read):
    result = read(symbol=["long", "Square.area"], budget=300)
    assert lines(25, 28) in result["text"] and "more lines" in result["text"]
    assert 250 < result["tokens"] <= 300


def test_a_class_over_budget_folds_to_its_members(read, root):
    methods = "".join(f"    def m{n}(self, a: int):\n" + "        secret = compute(a)\n" * 30 for n in range(5))
    write_tree(root, {"big.py": "class Big:\n" + methods})
    text = read(symbol="Big", budget=200)["text"]
    assert "folded" in text and " 33-63 def m1(self, a: int)" in text and "secret" not in text


def test_a_line_over_budget_is_cut_and_goes_on_as_a_slice(read, root, tools):
    line = "".join(f"é{number};" for number in range(5000))
    write_tree(root, {"data.txt": f"a\r\nb\r\n{line}".encode()})
    text = read(path="data.txt", lines="3", budget=200)["text"]
    assert estimate_tokens(text) <= 200
    assert line.startswith(text.split("\n")[1] + paste(tools, text)["snippet"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_the_way_a_file_is_saved_changes_nothing(read, root, encoding, newline):
    calls = [{"symbol": "Square"}, {"path": "pkg/shapes.py"}, {"path": "pkg/shapes.py", "lines": "1-9"}]
    clean = [read(**call) for call in calls]
    write_tree(root, {"pkg/shapes.py": SHAPES.replace("\n", newline).encode(encoding)})
    assert [read(**call) for call in calls] == clean


def test_unsaved_text_is_read_and_says_so(read, root, tools):
    tools.workspace.buffers.change(str(root / "long.py"), "def short(): ...\n")
    tools.workspace.buffers.change(str(root / "new.py"), "def fresh(): ...\n")
    assert read(symbol="short")["text"] == "long.py:1 short (unsaved)\ndef short(): ..."
    assert read(path="new.py")["text"] == "new.py (unsaved): 1 line\n1 def fresh()"


def test_files_that_the_index_leaves_out(read, root):
    files = {".gitignore": "gen.py\n", "gen.py": "def made(): ...\n", "a.ini": "x = 1\n", "e.py": "", "a:1": "colon\n"}
    write_tree(root, files)
    assert read(path="gen.py", symbol="made")["parts"][0]["line"] == 1
    assert read(path="a.ini")["text"] == "a.ini:1 (not outlined: unsupported language)\nx = 1"
    assert read(path="e.py")["text"] == "e.py is empty"
    assert read(path="a:1")["text"].endswith("colon")


def test_only_a_file_that_is_shown_counts_as_spared(read, root, tools):
    def spared(**arguments):
        call = Call(CATALOG, tools.workspace, tools.caller, Cancellation())
        TOOL.run(structure(TOOL.arguments, arguments), call)
        return {baseline.file: baseline.tokens for baseline in call.baselines.values()}

    whole = {str(root / "long.py"): estimate_tokens(LONG)}
    assert spared(path="long.py") == spared(symbol=("long",)) == spared(path="long.py", lines="1") == whole
    assert spared(path="long.py", symbol=("absent",)) == {}


def test_a_continuation_stays_in_its_folder(root, tmp_path):
    second = write_tree(tmp_path.resolve() / "second", {"long.py": LONG})
    write_tree(root, {"long.py": "\n" * 400})
    with closing(Tools(root, second)) as tools:
        text = tools("project_read", path=str(second / "long.py"), symbol="long", budget=1500)["text"]
        assert "step_299" in paste(tools, text)["text"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "symbol or path is required"),
        ({"lines": "1-2"}, "path is required"),
        ({"symbol": " "}, "symbol must have"),
        ({"symbol": [f"n{n}" for n in range(51)]}, "at most 50"),
        ({"symbol": "long", "path": "long.py", "lines": "1"}, "give one of them"),
        ({"path": "long.py:1", "lines": "1"}, "given twice"),
        ({"path": "long.py", "lines": "9-3"}, "lines must be a range"),
        ({"path": "long.py", "lines": "0"}, "lines must be a range"),
        ({"path": "long.py", "lines": "ten"}, "lines must be a range"),
        ({"path": "long.py", "lines": "302-"}, "has 301 lines"),
        ({"path": "long.py:999"}, "has 301 lines"),
        ({"path": "shapes.py"}, "did you mean pkg/shapes.py"),
        ({"path": "shapes.py", "symbol": "area"}, "did you mean pkg/shapes.py"),
        ({"path": "pkg"}, "is a folder"),
        ({"path": "image.png"}, "is binary"),
        ({"path": "../secret.py"}, "outside the workspace"),
        ({"path": "long.py", "budget": 0}, "budget must be"),
    ],
)
def test_a_wrong_call_names_its_cure(read, root, arguments, message):
    write_tree(root, {"image.png": bytes(100), "../secret.py": "x = 1\n"})
    with pytest.raises(InputError, match=re.escape(message)):
        read(**arguments)


@pytest.mark.skipif(os.name == "nt", reason="needs FIFOs and symlinks")
def test_a_fifo_a_link_out_and_a_huge_file_are_refused(read, root):
    os.mkfifo(root / "pipe.py")
    (root / "link.py").symlink_to(write_tree(root.parent, {"secret.py": "x = 1\n"}) / "secret.py")
    with (root / "huge.log").open("wb") as stream:
        stream.truncate(17 << 20)
    for path, message in [("pipe.py", "pipe"), ("link.py", "outside"), ("huge.log", "over 16 MiB")]:
        with pytest.raises(InputError, match=message):
            read(path=path)


@pytest.mark.parametrize(
    ("words", "arguments"),
    [
        (["Square.area", "UNIT"], {"symbol": ["Square.area", "UNIT"]}),
        (["pkg/shapes.py:28"], {"path": "pkg/shapes.py:28"}),
        (["pkg/shapes.py", "area"], {"path": "pkg/shapes.py", "symbol": "area"}),
        (["long.py", "--lines", "2-3"], {"path": "long.py", "lines": "2-3"}),
        (["pkg/", "UNIT"], {"path": "pkg", "symbol": "UNIT"}),
        (["Input/Output"], {"symbol": "Input/Output"}),
        (["--path", "pkg/shapes.py"], {"path": "pkg/shapes.py"}),
    ],
)
def test_the_shell_tells_paths_from_names(read, root, words, arguments):
    assert json.loads(ctxe("read", *words, "--json", cwd=root).stdout) == read(**arguments)


def test_the_shell_takes_a_mistyped_file_for_a_file(read, root):
    done = ctxe("read", "lonk.py", cwd=root)
    assert (done.returncode, done.stderr) == (2, "ctxe read: path lonk.py does not exist; did you mean long.py?\n")


def test_the_shell_reads_a_file_elsewhere_without_indexing(root, tmp_path, home):
    file = write_tree(tmp_path / "else where", {"long.py": LONG}) / "long.py"
    text = ctxe("read", file, "long", cwd=root).stdout
    assert "step_299" in paste_in_shell(text, root)
    assert "Nearest: long" in ctxe("read", file, "lung", cwd=root).stdout
    assert not [path for path in home.rglob("*") if "index" in path.as_posix().removeprefix(home.as_posix())]


def spans(result):
    return [(part["file"], part["line"], part["endLine"]) for part in result["parts"]]


def test_line_numbers_come_on_request_and_go_on_in_a_continuation(read, root, tools):
    numbered = "pkg/shapes.py:1-3\n1: import functools\n2:\n3: UNIT = 1"
    assert read(path="pkg/shapes.py:1-3", numbered=True)["text"] == numbered
    assert ctxe("read", "-n", "pkg/shapes.py", "1-3", cwd=root).stdout == numbered + "\n"
    first = read(symbol="long", numbered=True, budget=100)
    assert (
        paste(tools, first["text"])["text"].split("\n")[1].startswith(f"{first['parts'][0]['endLine'] + 1}:     step")
    )


@pytest.mark.parametrize(
    "arguments",
    [
        {"path": "long.py:2-3,7-9"},
        {"path": ["long.py:2-3", "long.py#L7-L9", "long.py:2-3"]},
        {"path": "long.py", "lines": "2 - 3, 7..9"},
        {"path": "long.py", "lines": ["2-3", "7-9"]},
    ],
)
def test_several_ranges(read, arguments):
    assert spans(read(**arguments)) == [("long.py", 2, 3), ("long.py", 7, 9)]


def test_two_numbers_are_a_range_in_lines_and_two_places_in_a_path(read):
    assert spans(read(path="pkg/shapes.py", lines="10,32")) == [("pkg/shapes.py", 10, 32)]
    assert spans(read(path="pkg/shapes.py:10,32")) == [("pkg/shapes.py", 9, 10), ("pkg/shapes.py", 31, 32)]


def test_outlines_names_and_ranges_come_in_one_call_and_a_wrong_path_costs_only_itself(read, root):
    paths = ["long.py", "lonk.py", "pkg/shapes.py::Square::area", "long.py:5-6"]
    result = read(path=paths)
    assert spans(result) == [("long.py", 1, 301), ("pkg/shapes.py", 25, 28), ("long.py", 5, 6)]
    assert "lonk.py does not exist; did you mean long.py" in result["text"]
    assert json.loads(ctxe("read", *paths, "--json", cwd=root).stdout)["parts"] == result["parts"]


def test_names_come_from_each_path_that_has_them(read, root):
    write_tree(root, {"land.py": "UNIT = 2\n", "third.py": "UNIT = 3\n"})
    result = read(path=["land.py", "pkg", "long.py"], symbol=["UNIT", "describe"])
    assert spans(result) == [("land.py", 1, 1), ("pkg/shapes.py", 3, 3), ("pkg/shapes.py", 9, 10)]
    assert result["text"].endswith("None of these names is in long.py.")


def test_a_range_is_cut_only_by_a_budget_that_was_given_or_at_its_own_limit(read, root, tools):
    assert read(path="long.py:1-301")["text"] == "long.py:1-301\n" + LONG.rstrip()
    assert "more lines" in read(path="long.py:1-301", budget=2000)["text"]
    assert "more lines" in read(symbol="long")["text"]
    write_tree(root, {"longer.py": LONG * 5})
    result = read(path="longer.py", lines="1-")
    assert 9900 < result["tokens"] <= 10_000
    assert paste(tools, result["text"])["parts"][0]["endLine"] == 1505


def test_a_line_in_something_long_gives_the_lines_around_it(read, root):
    write_tree(root, {"words.py": "WORDS = [\n" + "".join(f"    {n},\n" for n in range(2, 300)) + "]\n"})
    assert read(path="words.py:151")["text"].startswith("words.py:141-161 in WORDS 1-300\n    141,")
    assert spans(read(path="words.py:1")) == [("words.py", 1, 300)]
    assert spans(read(path="long.py:250,100")) == [("long.py", 230, 270), ("long.py", 80, 120)]
    assert spans(read(path="long.py:250", budget=4000)) == [("long.py", 1, 301)]
    small = read(path="long.py:250", budget=60)
    assert "step_248 =" in small["text"] and small["tokens"] <= 60


@pytest.mark.parametrize(
    ("name", "source", "kept"),
    [
        ("a.py", 'def f():\n    """Doc.\n\n    More."""\n\n    return "#"  # é\n', 'def f():\n\n    return "#"'),
        ("b.py", '# Why.\ndef f():\n    """All there is."""\n', 'def f():\n    """All there is."""'),
        ("a.tsx", "/** Doc. */\nlet a = <a>http://x</a>, b = /[/*]/; // c\n", "let a = <a>http://x</a>, b = /[/*]/;"),
        ("a.c", "int/**/a; /* one\ntwo */ int b;\n", "int a;\n int b;"),
        ("a.rs", "/// Doc.\nfn f() {}\n", "fn f() {}"),
        ("a.vue", "<script>\n// c\nlet a\n</script>\n", "<script>\nlet a\n</script>"),
        ("a.sh", "#!/bin/sh\n# c\necho $# a#b\n", "#!/bin/sh\necho $# a#b"),
        ("a.yml", "# c\nrun: |\n  # kept\n  ls\n", "run: |\n  # kept\n  ls"),
        ("a.sql", "-- c\nSELECT '--' /* d */;\n", "SELECT '--' ;"),
    ],
)
def test_without_comments(read, root, name, source, kept):
    write_tree(root, {name: source.encode()})
    title, _, text = read(path=name, lines="1-", comments=False)["text"].partition("\n")
    assert (text, title.endswith("(no comments)")) == (kept, True)


def test_comments_that_cannot_be_told_stay_and_numbers_stay_true(read, root):
    write_tree(root, {"a.lua": "-- c\n"})
    assert read(path="a.lua:1-1", comments=False)["text"] == "a.lua:1 (comments kept: not parsed)\n-- c"
    assert (
        read(symbol="Square.area", comments=False, numbered=True)["text"].split("\n")[1] == "26:     @functools.cache"
    )


def test_names_of_one_statement_share_a_row_of_the_outline(read, root):
    write_tree(root, {"a.vue": "<script setup>\nconst { a, b } = use()\nconst {\n  c,\n  d,\n} = other()\n</script>\n"})
    rows = read(path="a.vue")["text"].split("\n")
    assert [row.strip() for row in rows[-2:]] == ["2 const { a, b } = use()", "4-6 const { c, d, } = other()"]
    assert sum("use()" in row for row in rows) == 1


def test_the_end_of_a_path_is_enough_where_one_file_has_the_lines(tools, root):
    write_tree(root, {"web/app.ts": "// one\n", "core/app.ts": "// one\n// two\n"})
    assert tools("project_read", path="app.ts:2-2")["text"] == "core/app.ts:2\n// two"
    with pytest.raises(InputError, match="did you mean"):
        tools("project_read", path="app.ts:1-1")
