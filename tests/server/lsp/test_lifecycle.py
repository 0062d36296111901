"""Folders, settings, progress, cancellation and the two ways to call a tool."""

import asyncio
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams, JsonRpcRequestCancelled

from ctxe_index.base.errors import Cancellation
from ctxe_index.store.lock import file_lock
from ctxe_server.tools import COMMANDS
from tests.server.lsp.session import eventually
from tests.support import EVERY_TOOL, ctxe, steady, write_sample, write_tree


def folder(path):
    return lsp.WorkspaceFolder(path.as_uri(), path.name)


async def test_every_tool_gives_the_same_as_a_command_and_as_a_request(start, root):
    server = await start(write_sample(root), settings={"savingsEnabled": False})

    assert sorted(server.capabilities.execute_command_provider.commands) == sorted(f"ctxe.{n}" for n in COMMANDS)
    assert EVERY_TOOL.keys() == COMMANDS.keys()
    for tool, arguments in EVERY_TOOL.items():
        request, command = await server.tool(tool, **arguments), await server.command(tool, **arguments)
        assert request["text"]
        assert steady(request) == steady(command)


async def test_a_wrong_call_names_the_argument(start, root):
    server = await start(root)

    with pytest.raises(JsonRpcInvalidParams, match='unknown argument "nmae"; did you mean name'):
        await server.tool("project_symbols_find", nmae="x")
    with pytest.raises(JsonRpcInvalidParams, match="limit must be an integer of at least 1"):
        await server.command("project_files", limit=0)
    with pytest.raises(JsonRpcInvalidParams, match=r"did you mean ctxe\.project_files"):
        await server.command("project_file")
    assert server.client.messages == []


async def test_an_answer_for_display_is_neither_recorded_nor_spilled(start, root):
    server = await start(write_sample(root))
    shown = await server.tool("project_files", limit=1, _meta={"display": True})
    assert (shown["total"], "spillPath" in shown) == (4, False)
    assert (await server.tool("project_savings"))["aggregate"]["calls"] == 0


async def test_folders_come_and_go(start, tmp_path):
    first = write_tree(tmp_path.resolve() / "first", {"a.py": "def one(): ...\n"})
    second = write_tree(tmp_path.resolve() / "second", {"b.py": "def two(): ...\n"})
    server = await start(first)

    def change(added, removed):
        event = lsp.WorkspaceFoldersChangeEvent(list(map(folder, added)), list(map(folder, removed)))
        server.client.workspace_did_change_workspace_folders(lsp.DidChangeWorkspaceFoldersParams(event))

    async def files(**arguments):
        return [entry["file"] for entry in (await server.tool("project_files", **arguments))["files"]]

    with pytest.raises(JsonRpcInvalidParams, match="outside the workspace"):
        await files(root=str(second))
    change([second], [])
    assert (await files(), await files(root=str(second))) == (["a.py"], ["b.py"])
    assert (await server.tool("project_symbols_find", name="two", file="b.py"))["total"] == 1
    change([], [first])
    assert await files() == ["b.py"]
    with pytest.raises(JsonRpcInvalidParams, match="outside the workspace"):
        await files(root=str(first))


async def test_settings_change_while_running(start, root):
    write_tree(root, {"a.py": "", "b.py": "", "gen/c.py": "", ".ctxe.toml": "maxHits = 1\n"})
    server = await start(root, settings={"maxHits": 2})

    async def counts(settings):
        server.client.workspace_did_change_configuration(lsp.DidChangeConfigurationParams(settings))
        result = await server.tool("project_files", pattern="*.py")
        return result["returned"], result["total"]

    assert await counts({"python": {"maxHits": 9}}) == (2, 3)
    assert await counts({"ctxe": {"exclude": ["gen/"], "maxHits": 1}}) == (1, 2)
    assert await counts({"ctxe": {"maxHits": "many"}}) == (2, 3)
    assert "maxHits must be an integer" in server.client.messages[0].message


async def test_the_first_index_reports_progress(start, root):
    capabilities = lsp.ClientCapabilities(window=lsp.WindowClientCapabilities(work_done_progress=True))
    server = await start(write_tree(root, {"a.py": "A = 1\n"}), capabilities=capabilities)

    def kinds():
        return [report.kind for reports in server.client.progress_reports.values() for report in reports]

    await eventually(lambda: "end" in kinds())
    assert (kinds()[0], kinds()[-1]) == ("begin", "end")


async def test_a_wait_for_the_index_can_be_cancelled(start, root, home):
    write_tree(root, {"a.py": "def one(): ...\n"})
    ctxe("status", cwd=root)
    [lock] = home.rglob("index/*.lock")

    with file_lock(str(lock), Cancellation()):
        server = await start(root)
        protocol = server.client.protocol
        waiting = asyncio.ensure_future(protocol.send_request_async("ctxe/project_files", {}, msg_id="waiting"))
        assert (await server.tool("project_slice_read", path="a.py"))["snippet"] == "def one(): ...\n"
        protocol.notify("$/cancelRequest", lsp.CancelParams("waiting"))
        with pytest.raises(JsonRpcRequestCancelled):
            await waiting
    assert (await server.tool("project_files"))["total"] == 1


async def test_a_server_in_the_home_folder_runs_and_says_how_to_name_a_root(start, root, monkeypatch):
    monkeypatch.setenv("HOME", str(root))
    write_tree(root, {"secret.txt": "x", "app/a.py": "A = 1\n"})
    server = await start(root, Path("/"))

    with pytest.raises(JsonRpcInvalidParams, match=r"never indexed.*`root`"):
        await server.tool("project_files")
    with pytest.raises(JsonRpcInvalidParams, match="never indexed"):
        await server.tool("project_files", root="/")
    with pytest.raises(JsonRpcInvalidParams, match="outside the workspace"):
        await server.tool("project_slice_read", path="secret.txt")
    assert (await server.tool("project_files", root=str(root / "app")))["total"] == 1
