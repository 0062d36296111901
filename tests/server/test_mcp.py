"""`ctxe mcp` as the SDK's own client sees it."""

import io
import json
import os
import subprocess
import sys
import threading
from contextlib import asynccontextmanager, closing

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.shared.message import SessionMessage

from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.refresh import Refresh
from ctxe_server.client import AsyncClient
from ctxe_server.mcp import server
from ctxe_server.mcp.handshake import HANDSHAKE_VERSIONS, PREFIX, STATELESS_VERSION, Wire
from ctxe_server.mcp.listing import listing
from ctxe_server.mcp.roots import CODEX_TURN, Roots
from ctxe_server.tools import COMMANDS
from tests.clients.support import left_after_killing, write_shop
from tests.server.conversations.logs import write_log
from tests.support import CTXE, Tools, ctxe, git, write_tree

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
    "project_diff": ({}, []),
    "project_rename": ({"symbol": "pay", "to": "settle"}, ["pay", "settle"]),
    "project_cost_probe": ({"symbol": "pay"}, ["pay"]),
    "project_index_status": ({}, []),
    "project_savings": ({}, []),
    "context_report": ({"log": "log.jsonl"}, ["log.jsonl"]),
}


@pytest.fixture(autouse=True)
def shop(root):
    write_log(write_shop(root) / "log.jsonl", LOG)
    git(root, "init", "-q")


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
        assert " ".join(COMMANDS[tool.name] for tool in listed) == "find read refs search imports map diff slice json"
        assert all(tool.annotations.read_only_hint for tool in listed)
        assert "ranking" not in listed[0].input_schema["properties"]
        assert "till.py" in await text_of(client, "project_symbols_find", name="pay", ranking=False)
        assert "till.py" in await text_of(client, "project_files")


async def test_rename_is_served_only_if_chosen_and_is_not_read_only(tools):
    async with in_process(tools) as client:
        assert "--tools" in await text_of(client, "project_rename", symbol="pay", to="settle", write=True, failed=True)
    async with in_process(tools, "default", "rename") as client:
        writing = [tool.name for tool in (await client.list_tools()).tools if not tool.annotations.read_only_hint]
        assert writing == ["project_rename"]


def test_the_default_list_and_instructions_fit_their_budget():
    tokenizer = pytest.importorskip("bpe_openai", reason="needs the extra `bench`").get_encoding("o200k_base")
    assert len(tokenizer.encode_ordinary(listing().text)) <= 1000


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


@pytest.fixture
def worktree(root):
    """In it, `pay` is renamed."""
    git(write_tree(root, {"sub/notes.py": "def note(): ..."}), "init", "-q")
    git(root, "add", ".")
    git(root, "commit", "-m", "first")
    git(root, "worktree", "add", ".claude/worktrees/w")
    return write_tree(root / ".claude/worktrees/w", {"till.py": "def settle(): ..."})


@BOTH_ERAS
async def test_roots_are_asked_for_each_call(tools, root, worktree, mode):
    folders = [root]
    async with in_process(tools, flagged=False, mode=mode, list_roots_callback=offering(folders)) as client:
        for folders[0], answer in [(root, f"Searched {root}"), (worktree, "def settle()"), (root, f"Searched {root}")]:
            assert (await text_of(client, "project_symbols_find", name="settle")).endswith(answer)
        assert set(tools.workspace.loaded_roots) == {root, worktree}


async def test_a_folder_that_the_client_has_left_cannot_be_read(tools, root, tmp_path):
    folders = [root]
    async with in_process(tools, flagged=False, list_roots_callback=offering(folders)) as client:
        await text_of(client, "project_files")
        folders[0] = write_tree(tmp_path / "other", {"other.py": ""})
        assert "outside the workspace" in await text_of(client, "project_read", path=str(root / "cart.py"), failed=True)


@pytest.mark.parametrize("metadata", [None, "text", {"workspaces": [1]}, {"workspaces": {"relative": {}, "/gone": {}}}])
async def test_codex_names_its_workspace_with_each_call(tools, root, worktree, monkeypatch, metadata):
    monkeypatch.chdir(root / "sub")
    async with in_process(tools, flagged=False) as client:
        for turn, answer in [({"workspaces": {str(worktree): {}}}, "def settle()"), (metadata, f"Searched {root}")]:
            result = await client.call_tool("project_symbols_find", {"name": "settle"}, meta={CODEX_TURN: turn})
            assert result.content[0].text.endswith(answer)


@pytest.mark.parametrize("has_roots", [False, True])
async def test_a_subfolder_stands_for_its_repository(tools, root, worktree, monkeypatch, has_roots):
    monkeypatch.chdir(root if has_roots else root / "sub")
    roots = {"list_roots_callback": offering([root / "sub"])} if has_roots else {}
    async with in_process(tools, flagged=False, **roots) as client:
        assert (await text_of(client, "project_symbols_find", name="pay")).startswith("till.py:4")
        for path in ("notes.py", "./notes.py", "sub/notes.py"):
            assert (await text_of(client, "project_read", path=path)).startswith("sub/notes.py")


@pytest.mark.parametrize("shell", [False, True])
@pytest.mark.parametrize("start", ["", "ROOT/"])
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("project_symbols_find", {"name": "settle", "file": "W/*.py"}),
        ("project_search", {"pattern": "settle", "within": "W"}),
        ("project_references", {"symbol": "settle", "file": "W/till.py"}),
        ("project_read", {"path": "W/till.py:1"}),
    ],
)
def test_a_path_in_a_nested_worktree_selects_it(root, worktree, monkeypatch, shell, start, tool, arguments):
    monkeypatch.chdir(root)
    spelled = start.replace("ROOT", str(root)) + ".claude/worktrees/w"
    with closing(Tools(root, shell=shell)) as tools:
        text = tools(tool, **{name: value.replace("W", spelled) for name, value in arguments.items()})["text"]
    assert all(part in text for part in ("till.py", "settle", f"Paths are in the worktree {worktree}"))
    assert "No " not in text


@pytest.mark.parametrize("line", ['"quoted"\t{}\n', "\x01é😀{}"])
@pytest.mark.parametrize("mode", ["window", "tail"])
async def test_a_slice_over_the_output_limit_goes_on_where_it_stops(tools, root, line, mode):
    whole = "".join(map(line.format, range(6000)))
    write_tree(root, {"big.txt": whole.encode()})
    arguments, read = {"path": "big.txt", "lengthBytes": 100_000, "mode": mode}, ""
    async with in_process(tools) as client:
        while len(read) < len(whole):
            text = await text_of(client, "project_slice_read", **arguments)
            assert len(json.dumps(text, ensure_ascii=False).encode()) <= server.MAX_ANSWER_BYTES
            body = text.partition("\n")[2]
            part, _, onward = body.rpartition("\n") if " left: " in body else (body, "", "")
            read, arguments = read + part, json.loads(onward.partition("project_slice_read ")[2] or "{}")
    assert read == whole


async def test_another_answer_over_the_output_limit_keeps_its_rest(tools, root):
    write_tree(root, {"big.txt": "".join(f"line {number}\n" for number in range(20_000))})
    arguments = {"path": "big.txt", "lines": "1-20000", "budget": 22_000}
    async with in_process(tools) as client:
        head, _, cut = (await text_of(client, "project_read", **arguments)).rpartition("\n")
        rest = await text_of(client, "project_slice_read", **json.loads(cut.partition("project_slice_read ")[2]))
    assert len(head) < server.MAX_ANSWER_BYTES
    assert head + "\n" + rest.partition("\n")[2] == tools("project_read", **arguments)["text"]


def opening(version):
    client = {"name": "raw", "version": "1"}
    if version in HANDSHAKE_VERSIONS:
        hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": client}
        requests = [("initialize", hello), ("prompts/list", {}), ("tools/list", {})]
    else:
        meta = {f"{PREFIX}protocolVersion": version, f"{PREFIX}clientCapabilities": {}, f"{PREFIX}clientInfo": client}
        requests = [(method, {"_meta": meta}) for method in ("server/discover", "prompts/list", "tools/list")]
    return [
        json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}) + "\n"
        for number, (method, params) in enumerate(requests)
    ]


@pytest.mark.parametrize("chosen", [(), ("find",)])
@pytest.mark.parametrize("version", [*HANDSHAKE_VERSIONS, STATELESS_VERSION])
async def test_the_early_handshake_says_what_the_sdk_would(tools, version, chosen):
    early = io.StringIO()
    Wire(io.StringIO("".join(opening(version))), early).greet(listing(chosen))
    sdk = server.Bridge(tools.workspace, Roots(tools.workspace, tools.workspace.folders), listing(chosen)).server
    (asking, incoming), (outgoing, answers) = (anyio.create_memory_object_stream(9) for _ in range(2))
    async with anyio.create_task_group() as group, asking, answers:
        group.start_soon(sdk.run, incoming, outgoing, sdk.create_initialization_options())
        for request, answer in zip(opening(version), early.getvalue().splitlines(), strict=True):
            await asking.send(SessionMessage(types.jsonrpc_message_adapter.validate_json(request)))
            said = (await answers.receive()).message.model_dump_json(by_alias=True, exclude_unset=True)
            assert json.loads(answer) == json.loads(said)


@pytest.mark.parametrize("line", ["", "[]\n", "{oops\n", opening("2099-01-01")[0], opening("2025-06-18")[2]])
def test_any_other_opening_is_left_to_the_sdk(line):
    wire = Wire(io.StringIO(line), early := io.StringIO())
    wire.greet(listing())
    assert (early.getvalue(), wire.readline()) == ("", line)


def test_the_handshake_needs_no_sdk(root):
    script = "import sys; sys.modules['mcp'] = None; from ctxe_server.cli import main; main(['mcp'])"
    ended = subprocess.run(
        [sys.executable, "-P", "-c", script],
        cwd=root,
        input="".join(opening(STATELESS_VERSION)),
        capture_output=True,
        text=True,
    )
    assert json.loads(ended.stdout.splitlines()[2])["result"]["tools"] == listing().tools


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
