import igraph
import pytest

from ctxe_index.base.errors import InputError
from tests.support import write_tree


@pytest.fixture(autouse=True)
def tree(root):
    files = {
        "app.py": "import os\nfrom lib import a, b\nfrom lib.a import x\n",
        "lib/__init__.py": "",
        "lib/a.py": "from . import b\nfrom .gone.deep import y\n",
        "lib/b.py": "from lib import a\n",
        "run.py": "import app\n",
        "script.py": "import sys\n",
        "web/far.ts": 'import "../../beyond";\n',
    }
    write_tree(root, files)


def edges(result):
    return [(edge["from"], edge["line"], edge["to"], edge["status"]) for edge in result["edges"]]


def test_out_gives_an_edge_for_each_file_reached(tools):
    result = tools("project_imports", file="app.py", direction="out")
    assert edges(result) == [
        ("app.py", 1, "os", "external"),
        ("app.py", 2, "lib/a.py", "resolved"),
        ("app.py", 2, "lib/b.py", "resolved"),
        ("app.py", 3, "lib/a.py", "resolved"),
    ]
    assert "target" not in result["edges"][0]
    assert [result["edges"][1][key] for key in ("specifier", "target", "context")] == [
        *("lib", "lib/a.py", "from lib import a, b")
    ]
    assert result["text"] == "app.py imports 2 project files\nlib/ a.py b.py\nexternal: os"


def test_imports_that_lead_nowhere_say_so(tools):
    assert edges(tools("project_imports", file="lib/a.py", direction="out"))[1][2:] == (".gone.deep", "unresolved")
    assert edges(tools("project_imports", file="web/far.ts", direction="out"))[0][3] == "outside"


def test_in_follows_edges_to_a_depth_and_ends_on_a_cycle(tools):
    assert tools("project_imports", file="lib/a.py")["text"] == "lib/a.py: 2 importers\napp.py:2,3\nlib/b.py:1"
    deep = tools("project_imports", file="lib/a.py", depth=99)
    assert deep["text"].endswith("Step 2:\nrun.py:1")
    assert deep["total"] == 6


def test_hotspots_are_pagerank_on_the_resolved_edges(tools):
    graph = igraph.Graph.TupleList(
        [("app.py", "lib/a.py")] * 2
        + [("app.py", "lib/b.py"), ("lib/a.py", "lib/b.py"), ("lib/b.py", "lib/a.py"), ("run.py", "app.py")],
        directed=True,
    )
    graph.add_vertices(["lib/__init__.py", "script.py", "web/far.ts"])
    expected = dict(zip(graph.vs["name"], graph.pagerank(damping=0.85), strict=True))

    items = tools("project_imports", direction="hotspots")["items"]
    assert [(item["file"], item["indegree"]) for item in items] == [("lib/a.py", 3), ("lib/b.py", 2), ("app.py", 1)]
    assert [item["rank"] for item in items] == pytest.approx([expected[item["file"]] for item in items])


def test_a_file_with_only_outside_imports_is_no_confirmed_orphan(tools):
    result = tools("project_imports", direction="orphans")
    assert result["items"] == []
    assert "Nothing imports 4 files in all. Not confirmed as orphans: 3" in result["text"]
    assert result["text"].splitlines()[1:] == result["caveats"]


def test_an_entry_point_or_a_file_that_a_text_names_is_no_confirmed_orphan(tools, root):
    files = {"jobs/nightly.py": "", "cron.yml": "run: jobs.nightly\n", "tool.py": "#!/usr/bin/python\n"}
    files |= {"js/date-picker.js": "", "page.html": '<script src="js/date-picker.js">', "js/picker-date.js": ""}
    write_tree(root, files | {"vite.config.ts": "", "forgotten.py": "# forgotten\n"})
    orphans = tools("project_imports", direction="orphans")["items"]
    assert [item["file"] for item in orphans] == ["forgotten.py", "js/picker-date.js"]


def test_a_file_that_a_runtime_or_a_framework_finds_is_no_confirmed_orphan(tools, root):
    files = {"App.java": "class App { public static void main(String[] a) {} }", "deploy.sh": "ls\n"}
    files |= {"drivers/pg.go": "package drivers\nfunc init() {}\n", "app/cart/page.tsx": "", "shop/apps.py": ""}
    files |= {"MyCard.vue": "<template><p/></template>", "home.html": "<my-card/>", "OldCard.vue": "<template/>"}
    write_tree(root, files)
    assert [item["file"] for item in tools("project_imports", direction="orphans")["items"]] == ["OldCard.vue"]


def test_a_broken_config_is_named_with_its_cause(tools, root):
    write_tree(root, {"tsconfig.json": '{"compilerOptions": {', "web/near.ts": 'import "@/far";\n'})
    assert "warning: tsconfig.json: " in tools("project_imports", file="web/near.ts", direction="out")["text"]
    assert tools("project_index_status")["scanErrors"][0].startswith("tsconfig.json: ")
    write_tree(root, {"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./web/*"]}}}'})
    assert tools("project_imports", file="web/far.ts")["total"] == 1
    assert tools("project_index_status")["scanErrors"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "file is required"),
        ({"file": "lib"}, "is a folder"),
        ({"file": "a.py"}, r"did you mean lib/a\.py"),
        ({"file": "../x.py"}, "outside the root"),
        ({"direction": "up"}, "direction must be one of in, out, hotspots, orphans"),
    ],
)
def test_wrong_calls(tools, arguments, message):
    with pytest.raises(InputError, match=message):
        tools("project_imports", **arguments)


def test_a_deeper_count_says_so_and_a_step_with_no_news_is_left_out(root, tools):
    write_tree(root, {"one.py": "import two\n", "two.py": "import three\n", "three.py": "import one\n"})
    text = tools("project_imports", file="one.py", direction="out", depth=5)["text"]
    assert text == "one.py imports 2 project files within 3 steps\ntwo.py\nStep 2:\nthree.py"
