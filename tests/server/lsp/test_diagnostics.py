import pytest
from lsprotocol import types as lsp

from ctxe_index.queries.dead_imports import dead_imports
from tests.server.lsp.session import eventually
from tests.support import indexed, write_tree

TREE = {
    ".gitignore": "_version.py\ngenerated/\n*.so\n",
    "pkg/__init__.py": "",
    "pkg/real.py": "",
    "pkg/_version.py": "",
    "pkg/_fast.cpython-311-x86_64-linux-gnu.so": "",
    "pkg/_unbuilt.c": "",
    "pkg/generated/api.py": "",
    "pkg/generated/index.ts": "",
    "pkg/real.ts": "",
    "pkg/button.css": "",
    "pkg/addon.node": "",
}


@pytest.mark.parametrize(
    ("path", "alive", "dead"),
    [
        (
            "pkg/a.py",
            [".real", "._version", "._fast", "._unbuilt", ".generated.api", ".", "....above", "absent", "pkg.absent"],
            [".absent", ".Real", ".generated.absent"],
        ),
        (
            "pkg/a.ts",
            ["./real.js", "./generated", "./button.css?raw", "./addon", "../../above", "absent", "@/absent"],
            ["./absent", "./button", "./Real", "../absent/real"],
        ),
    ],
)
def test_only_a_relative_import_that_certainly_leads_nowhere_is_dead(root, path, alive, dead):
    form = "from {} import name\n" if path.endswith(".py") else "import '{}';\n"
    write_tree(root, TREE | {path: "".join(map(form.format, alive + dead))})
    with indexed(root) as view:
        assert [statement.specifier for statement in dead_imports(view, path).dead] == dead


async def published(session, uri):
    await eventually(lambda: uri in session.client.diagnostics)
    return [(str(each.range), each.message) for each in session.client.diagnostics.pop(uri)]


async def test_diagnostics_follow_edits_and_the_disk(start, root):
    session = await start(write_tree(root, {"a.ts": "import {\n  b,\n} from './é';\n"}))
    uri, missing = session.uri("a.ts"), [("2:8-2:11", 'Cannot import "./é": no such file.')]
    session.open("a.ts")
    assert await published(session, uri) == missing
    write_tree(root, {"é.ts": ""})
    assert await published(session, uri) == []
    (root / "é.ts").unlink()
    assert await published(session, uri) == missing
    session.change("a.ts", "let a;\n")
    assert await published(session, uri) == []
    session.change("a.ts", "import './c';\n")
    assert await published(session, uri) == [("0:8-0:11", 'Cannot import "./c": no such file.')]
    session.close("a.ts")
    assert await published(session, uri) == []


async def test_every_opened_document_gets_an_answer(start, root):
    session = await start(write_tree(root, {"clean.py": "import os\n", "notes.txt": "from .x import y\n"}))
    outside = (root.parent / "outside.py").as_uri()
    session.open("clean.py")
    session.open("notes.txt")
    for uri in ("untitled:Untitled-1", outside):
        item = lsp.TextDocumentItem(uri, "python", 1, "from .x import y\n")
        session.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
    for uri in (session.uri("clean.py"), session.uri("notes.txt"), "untitled:Untitled-1", outside):
        assert await published(session, uri) == []
