"""`ctxe mcp` as the SDK's own client sees it."""

import json
import os
import subprocess
import sys
import threading
from contextlib import asynccontextmanager

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters, types

from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.refresh import Refresh
from ctxe_server.client import AsyncClient
from ctxe_server.mcp import server
from ctxe_server.mcp.listing import listing
from ctxe_server.mcp.roots import Roots
from ctxe_server.tools import COMMANDS
from tests.clients.support import left_after_killing, write_shop
from tests.server.conversations.logs import write_log
from tests.support import CTXE, ctxe, write_tree

BOTH_ERAS = pytest.mark.parametrize("mode", ["legacy", "auto"])
USAGE = {"input_tokens": 1200, "output_tokens": 30}
REPLY = {"id": "m1", "role": "assistant", "model": "claude-sonnet-4-5", "content": [], "usage": USAGE}
LOG = [
    {"type": "user", "uuid": "a", "parentUuid": None, "sessionId": "s", "message": {"role": "user", "content": "Hi"}},
    {"type": "assistant", "uuid": "b", "parentUuid": "a", "sessionId": "s", "message": REPLY},
]
# For each tool, its arguments, and the same in the shell.
CALLS = {
    "project_files": ({"pattern": "*.py"}, ["*.py"]),
    "project_symbols_find": ({"name": "total"}, ["total"]),
    "project_imports": ({"file": "cart.py"}, ["cart.py"]),
    "project_read": ({"symbol": "Cart.total"}, ["Cart.total"]),
    "project_slice_read": ({"path": "prices.json"}, ["prices.json"]),
    "project_json_read": ({"path": "prices.json"}, ["prices.json"]),
    "project_references": ({"symbol": "Cart"}, ["Cart"]),
    "project_search": ({"pattern": "total"}, ["total"]),
    "project_map": ({"query": "pay the total"}, ["pay the total"]),
    "project_cost_probe": ({"symbol": "pay"}, ["pay"]),
    "project_index_status": ({}, []),
    "project_savings": ({}, []),
    "context_report": ({"log": "log.jsonl"}, ["log.jsonl"]),
}


@pytest.fixture(autouse=True)
def shop(root):
    write_log(write_shop(root) / "log.jsonl", LOG)


def started(cwd, *flags, **options):
    command = StdioServerParameters(command=CTXE[0], args=[*CTXE[1:], "mcp", *flags], cwd=cwd, env=dict(os.environ))
    return Client(command, **options)


@asynccontextmanager
async def in_process(tools, *chosen, flagged=True, **options):
    roots = Roots(tools.workspace, tools.workspace.folders if flagged else [])
    async with Client(server.Bridge(tools.workspace, roots, listing(chosen)).server, **options) as client:
        yield client


async def text_of(client, tool, /, *, failed=False, **arguments):
    result = await client.call_tool(tool, arguments)
    [content] = result.content
    assert (result.is_error, result.structured_content) == (failed, None), content.text
    return content.text


def offering(folders):
    async def list_roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=folder.as_uri()) for folder in folders])

    return list_roots


async def test_every_tool_gives_the_same_text_through_each_bridge(root):
    assert set(CALLS) == set(COMMANDS)
    async with started(root, "--tools", "all") as mcp, AsyncClient(root) as lsp:
        assert [tool.name for tool in (await mcp.list_tools()).tools] == list(COMMANDS)
        for tool, (arguments, words) in CALLS.items():
            text = await text_of(mcp, tool, **arguments)
            assert (await lsp.call(tool, arguments))["text"] == text
            assert ctxe(COMMANDS[tool], *words, cwd=root).stdout == text + "\n"


async def test_the_default_list_is_short_and_read_only(tools):
    async with in_process(tools) as client:
        listed = (await client.list_tools()).tools
        assert " ".join(COMMANDS[tool.name] for tool in listed) == "find read refs search imports map slice json"
        assert all(tool.annotations.read_only_hint for tool in listed)
        assert "ranking" not in listed[0].input_schema["properties"]
        assert "till.py" in await text_of(client, "project_symbols_find", name="pay", ranking=False)
        assert "till.py" in await text_of(client, "project_files")


def test_the_default_list_and_instructions_fit_their_budget():
    tokenizer = pytest.importorskip("bpe_openai", reason="needs the extra `bench`").get_encoding("o200k_base")
    assert len(tokenizer.encode_ordinary(listing().text)) <= 1100


async def test_a_chosen_list_is_all_that_is_served(tools):
    async with in_process(tools, "find", "project_savings", "find") as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["project_symbols_find", "project_savings"]
        assert "not among this server's --tools" in await text_of(client, "project_files", failed=True)


@pytest.mark.parametrize(
    ("flags", "message"), [(["--tools", "find,raed"], "unknown tool 'raed'"), (["--root", "gone"], "not a folder")]
)
def test_a_wrong_flag_ends_the_server_with_its_cure(root, flags, message):
    ended = ctxe("mcp", *flags, cwd=root, input="")
    assert (ended.returncode, ended.stdout, message in ended.stderr) == (2, "", True)


async def test_what_models_send_is_accepted(tools, root):
    async with in_process(tools) as client:
        loose = {"limit": "5", "kind": None, "exact": "true", "boostFiles": "till.py", "file": str(root / "cart.py")}
        strict = {"limit": 5, "exact": True, "boostFiles": ["till.py"], "file": "cart.py"}
        texts = [await text_of(client, "project_symbols_find", name="total", **given) for given in (loose, strict)]
        assert texts[0] == texts[1]


@pytest.mark.parametrize(
    ("tool", "arguments", "cure"),
    [
        ("project_symbols_find", {}, "name is required"),
        ("project_symbols_find", {"nmae": "x"}, "did you mean name?"),
        ("project_imports", {"file": "cart.py", "depth": "deep"}, "depth must be an integer"),
        ("project_slice_read", {"path": "two\nlines"}, "does not exist"),
        ("project_raed", {}, "did you mean project_read"),
    ],
)
async def test_a_wrong_call_gets_one_line_with_the_cure(tools, tool, arguments, cure):
    async with in_process(tools) as client:
        [line] = (await text_of(client, tool, failed=True, **arguments)).splitlines()
        assert cure in line


@BOTH_ERAS
async def test_roots_come_from_the_client_and_it_is_charged_once_there(root, tmp_path, tools, mode):
    elsewhere = write_tree(tmp_path / "elsewhere", {"other.py": ""})
    async with started(elsewhere, mode=mode, list_roots_callback=offering([root])) as client:
        await client.list_tools()
        assert "cart.py" in await text_of(client, "project_files")
        await client.list_tools()
    savings = tools("project_savings")
    assert (list(savings["byRoot"]), savings["aggregate"]["calls"]) == ([str(root)], 1)
    assert savings["byTool"]["mcp_schemas"]["savedTokens"] == -estimate_tokens(listing().text)


@BOTH_ERAS
async def test_flags_outrank_the_client(tools, tmp_path, mode):
    async with in_process(tools, mode=mode, list_roots_callback=offering([tmp_path])) as client:
        assert "project/" not in await text_of(client, "project_files", pattern="cart")


@pytest.mark.filterwarnings("ignore:The roots capability is deprecated")
async def test_changed_roots_are_followed(tools, root, tmp_path):
    folders = [root]
    async with in_process(tools, flagged=False, mode="legacy", list_roots_callback=offering(folders)) as client:
        assert "cart.py" in await text_of(client, "project_files")
        folders[0] = write_tree(tmp_path / "café au lait", {"other.py": ""})
        await client.send_roots_list_changed()
        assert "other.py" in await text_of(client, "project_files")


async def test_a_client_that_never_gives_its_roots_gets_the_current_folder(tools, root, monkeypatch):
    monkeypatch.chdir(root)
    monkeypatch.setattr("ctxe_server.mcp.roots.ANSWER_SECONDS", 0.1)
    silent = {"list_roots_callback": lambda _: anyio.sleep_forever()}
    async with in_process(tools, flagged=False, mode="legacy", **silent) as client:
        assert "cart.py" in await text_of(client, "project_files")


async def test_a_slow_first_index_says_ask_again(tools, monkeypatch):
    gate, run = threading.Event(), Refresh.run
    monkeypatch.setattr(Refresh, "run", lambda *arguments: gate.wait() and run(*arguments))
    async with in_process(tools) as client:
        with monkeypatch.context() as impatient:
            impatient.setattr(server, "PATIENCE_SECONDS", 0.1)
            try:
                assert "ask again" in await text_of(client, "project_symbols_find", name="pay")
                assert "tea" in await text_of(client, "project_json_read", path="prices.json")
            finally:
                gate.set()
        assert "till.py" in await text_of(client, "project_symbols_find", name="pay")
    assert tools("project_savings")["aggregate"]["dupCalls"] == 0


async def test_the_prompt_returns_the_window_report(tools):
    async with in_process(tools) as client:
        assert [prompt.name for prompt in (await client.list_prompts()).prompts] == ["context"]
        [message] = (await client.get_prompt("context", {"log": "log.jsonl"})).messages
        assert message.content.text == tools("context_report", log="log.jsonl")["text"]
        with pytest.raises(MCPError, match="does not exist"):
            await client.get_prompt("context", {"log": "gone.jsonl"})


def test_only_protocol_reaches_stdout_and_the_end_of_input_ends_the_server(root):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}}
    requests = [("initialize", hello), ("tools/call", {"name": "project_symbols_find", "arguments": {"name": "pay"}})]
    with subprocess.Popen([*CTXE, "mcp"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as mcp:
        for number, (method, params) in enumerate(requests):
            message = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(message), file=mcp.stdin, flush=True)
            assert "result" in json.loads(mcp.stdout.readline())
        assert (mcp.communicate()[0], mcp.returncode) == ("", 0)


def test_nothing_is_left_after_the_client_is_killed(root):
    script = f"""
import anyio, os
from mcp import Client, StdioServerParameters

async def main():
    async with Client(StdioServerParameters(command={CTXE[0]!r}, args={[*CTXE[1:], "mcp"]}, env=dict(os.environ))) as c:
        await c.call_tool("project_references", dict(symbol="Cart"))
        print(flush=True)
        await anyio.sleep_forever()

anyio.run(main)
"""
    with subprocess.Popen([sys.executable, "-P", "-c", script], cwd=root, stdout=subprocess.PIPE) as client:
        client.stdout.readline()
        assert left_after_killing(client) == []
