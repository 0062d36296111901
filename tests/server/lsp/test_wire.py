"""Raw bytes to a real server: malformed messages, and the ways in which a client may vanish."""

import subprocess
import sys

import psutil
import pytest

from tests.support import write_tree
from tests.wire import Wire


@pytest.fixture
def wire(root):
    with Wire(write_tree(root, {"a.py": "def one(): ...\n"})) as wire:
        yield wire


def family(wire):
    """The server and its workers, once it has some."""
    assert wire.ask("ctxe/project_files")["result"]["total"] == 1
    server = psutil.Process(wire.process.pid)
    assert server.children()
    return [server, *server.children()]


def survivors(processes):
    _, alive = psutil.wait_procs(processes, timeout=10)
    return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


def test_every_malformed_request_is_answered(wire):
    assert wire.ask("ctxe/project_files")["error"]["code"] == -32002
    wire.initialize()
    request = {"jsonrpc": "2.0", "id": 7}
    for message, code in [
        (b"{nonsense", -32700),
        (b"\xff\xfe\xfd", -32700),
        (b"[" * 100_000, -32700),
        ([request], -32600),
        (5, -32600),
        (request, -32600),
        ({"id": 7, "method": "ctxe/project_files"}, -32600),
        ({**request, "id": {}, "method": "ctxe/project_files"}, -32600),
        ({**request, "method": 5}, -32600),
        ({**request, "method": "initialize", "params": {"capabilities": {}}}, -32600),
        ({**request, "method": "no/such"}, -32601),
        ({**request, "method": "textDocument/didOpen", "params": {}}, -32601),
        ({**request, "method": "ctxe/project_files", "params": [1]}, -32602),
        ({**request, "method": "ctxe/project_files", "params": {"jsonrpc": "2.0", "from": 1}}, -32602),
        ({**request, "method": "ctxe/project_files", "params": {"pattern": "\ud800"}}, -32602),
        ({**request, "method": "workspace/executeCommand", "params": 5}, -32602),
        ({**request, "method": "textDocument/definition"}, -32602),
    ]:
        wire.send(message)
        assert wire.reply()["error"]["code"] == code, message
    for ignored in ({"method": "textDocument/didChange", "params": 5}, {"method": "$/cancelRequest"}, {"result": 1}):
        wire.send({"jsonrpc": "2.0", **ignored})
    assert wire.ask("ctxe/project_files")["result"]["total"] == 1


def test_shutdown_then_exit(wire):
    wire.initialize()
    assert wire.ask("shutdown", params={})["result"] is None
    assert wire.ask("ctxe/project_files")["error"]["code"] == -32600
    wire.send({"jsonrpc": "2.0", "method": "exit"})
    assert wire.process.wait(10) == 0


def test_all_exit_when_input_closes(wire):
    wire.initialize()
    processes = family(wire)
    wire.process.stdin.close()
    assert survivors(processes) == []


def test_workers_exit_when_the_server_is_killed(wire):
    wire.initialize()
    processes = family(wire)
    wire.process.kill()
    assert survivors(processes) == []


def test_all_exit_when_the_client_dies_though_input_stays_open(wire):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as client:
        wire.initialize(client.pid)
        processes = family(wire)
        client.kill()
    assert survivors(processes) == []
