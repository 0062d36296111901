import json
import subprocess
import tomllib

import pytest

from ctxe_index.model.languages import BY_EXTENSION
from ctxe_server import __version__
from ctxe_server.cli import main
from ctxe_server.cli.setup import own_command
from ctxe_server.cli.setups import LANGUAGE_IDS, SETUPS
from ctxe_server.tools import EVERYDAY_TOOLS

AWKWARD = 'C:\\Users\\Zoë "Z"\\ctxe.exe'


def configuration(client):
    return SETUPS[client].snippets([AWKWARD])[0].text


def test_each_configuration_parses_to_its_clients_shape():
    mcp = {"command": AWKWARD, "args": ["mcp"]}
    assert json.loads(configuration("claude-code")) == {"mcpServers": {"ctxe": {"type": "stdio", **mcp}}}
    assert tomllib.loads(configuration("codex")) == {"mcp_servers": {"ctxe": mcp}}
    assert json.loads(configuration("cursor"))["mcpServers"]["ctxe"]["args"] == ["mcp", "--root", "${workspaceFolder}"]
    assert json.loads(configuration("opencode")) == {"mcp": {"ctxe": {"type": "local", "command": [AWKWARD, "mcp"]}}}
    assert f"        command: {json.dumps(AWKWARD, ensure_ascii=False)}\n" in configuration("deepseek-harness")
    helix = tomllib.loads(configuration("helix"))
    assert helix["language-server"] == {"ctxe": {"command": AWKWARD, "args": ["lsp"]}}
    assert {"name": "python", "language-servers": ["ctxe"]} in helix["language"]


def test_the_command_and_the_extensions_that_it_names_are_real():
    assert subprocess.check_output([*own_command(), "--version"], text=True) == f"ctxe {__version__}\n"
    assert set(LANGUAGE_IDS) <= set(BY_EXTENSION)


@pytest.mark.parametrize("client", [*SETUPS, "Claude Code", "claude", "dsh", "nvim"])
def test_prints_the_lines_for_agents_and_writes_nothing(client, capsys, root, home, monkeypatch):
    monkeypatch.chdir(root)
    assert main(["setup", client]) == 0
    printed = capsys.readouterr().out
    assert "AGENTS.md" in printed
    assert ("`ctxe refs`" if client in ("neovim", "nvim", "helix") else "`project_references`") in printed
    assert [*root.iterdir(), *home.iterdir()] == []


def test_bare_output_is_ready_for_a_file(capsys):
    main(["setup", "cursor", "--bare"])
    assert "ctxe" in json.loads(capsys.readouterr().out)["mcpServers"]
    main(["setup", "agents"])
    lines = capsys.readouterr().out
    assert lines.startswith("## ")
    assert all(tool in lines for tool in EVERYDAY_TOOLS)


@pytest.mark.parametrize("words", [[], ["emacs"]])
def test_an_unknown_client_gets_the_list(words, capsys):
    assert main(["setup", *words]) == 2
    assert "claude-code, codex" in capsys.readouterr().err
