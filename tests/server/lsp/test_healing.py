"""The index follows buffers, saves, other processes and the clock, on a real server."""

import sqlite3
from contextlib import closing

import pytest
from lsprotocol import types as lsp

from tests.server.lsp.session import eventually
from tests.support import ctxe, write_tree


@pytest.fixture(autouse=True)
def tree(root):
    write_tree(root, {"main.py": "def run(): ...\n", "util.py": "def helper(): ...\n"})


async def found(server, name):
    return [(hit["file"], hit["name"]) for hit in (await server.tool("project_symbols_find", name=name))["hits"]]


async def importers(server, file):
    return [edge["from"] for edge in (await server.tool("project_imports", file=file))["edges"]]


def stored_triggers(home):
    """Read from the file, since asking the server would itself heal."""
    [file] = home.rglob("index/*.sqlite")
    with closing(sqlite3.connect(file)) as connection:
        return [trigger for (trigger,) in connection.execute("SELECT trigger FROM history ORDER BY id")]


async def test_unsaved_symbol_and_import_are_found_and_gone_after_close(start, root):
    server = await start(root)
    server.open("main.py")
    server.change("main.py", "import util\n\ndef fresh(): ...\n")

    assert await found(server, "fresh") == [("main.py", "fresh")]
    assert await found(server, "run") == []
    assert await importers(server, "util.py") == ["main.py"]
    assert "(unsaved)" in (await server.tool("project_symbols_find", name="fresh"))["text"]
    assert "No match" in ctxe("find", "fresh", cwd=root).stdout

    server.close("main.py")
    assert await found(server, "fresh") == []
    assert await found(server, "run") == [("main.py", "run")]
    assert await importers(server, "util.py") == []


async def test_a_new_unsaved_file_joins_the_project(start, root):
    server = await start(root)
    server.open("draft.py", "from util import helper\n\nclass Draft: ...\n")

    assert await found(server, "Draft") == [("draft.py", "Draft")]
    assert await importers(server, "util.py") == ["draft.py"]


async def test_a_buffer_with_no_unsaved_change_yields_to_the_disk(start, root):
    server = await start(root)
    server.open("main.py")
    assert await found(server, "run") == [("main.py", "run")]

    (root / "main.py").write_text("def rewritten(): ...\n")
    assert await found(server, "r") == [("main.py", "rewritten"), ("util.py", "helper")]

    server.change("main.py", "def typed(): ...\n")
    (root / "main.py").write_text("def again(): ...\n")
    assert await found(server, "typed") == [("main.py", "typed")]
    assert await found(server, "again") == []


async def test_save_and_watched_file_events_leave_their_trigger(start, root):
    server = await start(root)
    server.open("main.py")
    await server.tool("project_index_status")

    (root / "main.py").write_text("def saved(): ...\n")
    server.save("main.py")
    saved = (await server.tool("project_index_status"))["history"][0]
    (root / "new.py").write_text("NEW = 1\n")
    event = lsp.FileEvent(server.uri("new.py"), lsp.FileChangeType.Created)
    server.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([event]))
    watched = (await server.tool("project_index_status"))["history"][0]

    assert (saved["trigger"], saved["rescannedFiles"], saved["scannedBytes"]) == ("didSave", 1, 17)
    assert (watched["trigger"], watched["addedFiles"]) == ("watchedFiles", 1)


async def test_the_timer_heals_with_no_query(start, root, home):
    server = await start(root, settings={"intervalMs": 5000})
    await server.tool("project_index_status")
    (root / "util.py").unlink()

    await eventually(lambda: "timer" in stored_triggers(home))
    heal = (await server.tool("project_index_status"))["history"][0]
    assert (heal["trigger"], heal["droppedFiles"]) == ("timer", 1)


async def test_a_server_answers_with_what_a_shell_healed(start, root, home):
    server = await start(root)
    await server.tool("project_index_status")
    write_tree(root, {"pkg/deep.py": "def by_shell(): ...\n"})

    assert "pkg/deep.py:1" in ctxe("find", "by_shell", cwd=root).stdout
    assert await found(server, "by_shell") == [("pkg/deep.py", "by_shell")]
    assert stored_triggers(home) == ["start", "query"]

    # The server never listed this folder itself, yet must watch it from now on.
    write_tree(root, {"pkg/deep.py": "def later(): ...\n"})
    assert await found(server, "later") == [("pkg/deep.py", "later")]
