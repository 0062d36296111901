import asyncio
import inspect
import subprocess
import sys
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from lsprotocol import types as lsp

from ctxe_server.client import AsyncClient, Client, RequestError, ServerExited
from ctxe_server.inputs.fields import fields_of
from ctxe_server.tools import CATALOG, COMMANDS, EVERYDAY_TOOLS
from tests.clients.support import left_after_killing, write_shop

# The real server, with a request that ends only when it is cancelled, and one that lists what has befallen it.
STALLING = [
    *(sys.executable, "-P", "-c"),
    """
import asyncio
from ctxe_index.workers.pool import WorkerPool
from ctxe_server.lsp.setup import create_server
from ctxe_server.inputs.settings import Layer

server, events = create_server(Layer(), WorkerPool()), []

@server.feature("stall")
async def stall(_):
    events.append("begun")
    try:
        await asyncio.Event().wait()
    finally:
        events.append("cancelled")

@server.feature("events")
async def listed(_):
    return events

server.start_io()
""",
]


@pytest.fixture(autouse=True)
def shop(root):
    write_shop(root)


@pytest.fixture
def client(root):
    with Client(root) as client:
        yield client


def servers():
    return [child for child in psutil.Process().children() if child.is_running() and child.cmdline()[-1:] == ["lsp"]]


def places(locations):
    return sorted((Path(each.uri).name, each.range.start.line, each.range.start.character) for each in locations)


def wait_for_events(client, expected):
    deadline = time.monotonic() + 10
    while (events := client.request("events")) != expected and time.monotonic() < deadline:
        time.sleep(0.01)
    assert events == expected


@pytest.mark.parametrize("tool", COMMANDS)
def test_each_tool_is_a_method_with_its_arguments(tool):
    _, *parameters = inspect.signature(getattr(Client, tool)).parameters.values()
    required = {parameter.name: parameter.default is parameter.empty for parameter in parameters}
    assert required == {field.wire_name: field.required for field in fields_of(CATALOG.load(tool).arguments)}


def test_both_forms_have_the_same_methods():
    blocking, asynchronous = ({name for name in dir(form) if name[0] != "_"} for form in (Client, AsyncClient))
    assert blocking - {"cancel", "timeout"} == asynchronous


def test_tools_return_plain_results_and_are_dispatched_by_name(client, root):
    [edge] = client.project_imports(root / "cart.py")["edges"]
    assert (edge["from"], edge["to"]) == ("till.py", "cart.py")
    found = client.project_symbols_find(name="pay")
    assert client.call("project_symbols_find", {"name": "pay"}) == found
    assert client.call("project_symbols_find", '{"name": "pay"}') == found
    for tool, arguments, cure in [
        ("project_raed", {}, "did you mean project_read"),
        ("project_files", '{"limit": ', "must be one JSON object"),
        ("project_files", {"limit": 0}, "limit must be an integer of at least 1"),
    ]:
        with pytest.raises(RequestError, match=cure):
            client.call(tool, arguments)


def test_schemas_need_no_server():
    assert [schema["name"] for schema in Client.tool_schemas()] == list(COMMANDS)
    assert len(Client.tool_schemas(everyday=True)) == len(EVERYDAY_TOOLS)
    [schema] = Client.tool_schemas(["project_symbols_find"])
    assert schema["inputSchema"]["required"] == ["name"]
    assert schema["inputSchema"]["properties"]["boostFiles"]["items"] == {"type": "string"}
    assert schema["inputSchema"]["properties"]["limit"]["minimum"] == 1


def test_navigation_counts_characters_as_python_does(client):
    column = '    return "🛒", Cart().total()'.index("total")
    assert places(client.definition("till.py", 4, column)) == [("cart.py", 1, 8)]
    assert ("till.py", 4, column) in places(client.references("cart.py", 1, 8))
    assert places(client.implementation("cart.py", 1, 8)) == [("cart.py", 7, 8)]
    assert "The sum to pay." in client.hover("till.py", 4, column).contents.value
    assert [symbol.name for symbol in client.document_symbols("cart.py")] == ["Cart", "GiftCart"]
    assert [symbol.name for symbol in client.workspace_symbols("pay")] == ["pay"]
    assert [call.from_.name for call in client.incoming_calls("cart.py", 1, 8)] == ["pay"]
    assert "total" in [call.to.name for call in client.outgoing_calls("till.py", 3, 4)]
    assert [item.name for item in client.subtypes("cart.py", 0, 6)] == ["GiftCart"]
    assert [item.name for item in client.supertypes("cart.py", 6, 6)] == ["Cart"]
    assert client.definition("till.py", 1, 0) == []


def test_edits_are_seen_and_never_written(client, root):
    def names():
        return [hit["name"] for hit in client.project_symbols_find("pay")["hits"]]

    before = (root / "till.py").read_bytes()
    client.edit("till.py", "repay", lsp.Range(lsp.Position(3, 4), lsp.Position(3, 7)))
    assert names() == ["repay"]
    client.edit(root / "till.py", "def prepay(): ...")
    assert names() == ["prepay"]
    client.discard("till.py")
    assert (names(), (root / "till.py").read_bytes()) == (["pay"], before)


async def test_asyncio_requests_run_side_by_side(root):
    async with Client(root, settings={"maxHits": 1}) as client:
        files, read = await asyncio.gather(client.project_files(), client.project_read("pay"))
    assert (files["returned"], "def pay" in read["text"]) == (1, True)


def test_a_standard_request_takes_its_params_as_a_dict(root):
    with Client(root, timeout=20) as client:
        assert "pay" in [symbol.name for symbol in client.request("workspace/symbol", {"query": "pay"})]
        with pytest.raises(RequestError, match=r"missing @ params\.query"):
            client.request("workspace/symbol", {})


def test_a_timeout_and_a_cancel_reach_the_server_and_spare_it(root):
    with Client(root, command=STALLING, timeout=0.2) as client, ThreadPoolExecutor() as threads:
        with pytest.raises(TimeoutError, match=r"stall got no answer in 0\.2 s"):
            client.request("stall")
        client.timeout = None
        wait_for_events(client, ["begun", "cancelled"])
        stalled = threads.submit(client.request, "stall")
        wait_for_events(client, ["begun", "cancelled", "begun"])
        client.cancel()
        with pytest.raises(CancelledError):
            stalled.result()
        wait_for_events(client, ["begun", "cancelled"] * 2)


def test_a_dead_server_is_reported_now_and_later(client):
    [server] = servers()
    server.kill()
    for _ in range(2):
        with pytest.raises(ServerExited, match="exited with status"):
            client.project_files()


@pytest.mark.parametrize(
    ("command", "message"),
    [(["no-such-server"], "cannot be started"), ([sys.executable, "-c", "exit('no luck')"], "status 1: no luck")],
)
def test_a_server_that_cannot_start_says_why(root, command, message):
    with pytest.raises(ServerExited, match=message), Client(root, command=command):
        pass


@pytest.mark.parametrize(("folder", "settings"), [("gone", {}), (".", {"maxHitz": 1})])
def test_a_wrong_root_or_setting_is_refused_at_once(root, folder, settings):
    with pytest.raises(ValueError, match=r"not a folder|did you mean maxHits"):
        Client(root / folder, settings=settings)


@pytest.mark.parametrize("hung", [False, True])
def test_closing_ends_the_server(root, hung):
    client = Client(root)
    client.project_files()
    [server] = servers()
    if hung:
        server.suspend()
    client.close()
    client.close()
    assert not server.is_running()
    with pytest.raises(ServerExited, match="closed"):
        client.project_files()


def test_nothing_is_left_after_the_client_is_killed(root):
    script = "from ctxe_server.client import Client; c = Client(); c.project_references('Cart'); input('ready\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-P", "-c", script], cwd=root, **pipes) as client:
        client.stdout.readline()
        assert left_after_killing(client) == []
