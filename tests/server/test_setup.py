import json
import subprocess
import sys
import tomllib

import pytest
import yaml

from ctxe_index.model.languages import BY_EXTENSION
from ctxe_server import __version__
from ctxe_server.cli import main
from ctxe_server.cli.setup import own_command
from ctxe_server.cli.setups import LANGUAGE_IDS, PLACE_VARIABLES, SETUPS
from ctxe_server.inputs.jsonc import Document
from ctxe_server.tools import EVERYDAY_TOOLS
from tests.support import write_tree

AWKWARD = 'C:\\Users\\Zoë "Z"\\ctxe.exe'


def configuration(client):
    return SETUPS[client].steps([AWKWARD])[0].part.shown()


@pytest.fixture(autouse=True)
def user(tmp_path, root, monkeypatch):
    """The home folder, which holds the project."""
    for name in (*PLACE_VARIABLES, "GEMINI_CLI_HOME", "NVIM_APPNAME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(root.parent))
    monkeypatch.chdir(root)
    return root.parent


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_each_configuration_parses_to_its_clients_shape():
    mcp = {"command": AWKWARD, "args": ["mcp"]}
    assert json.loads(configuration("claude-code")) == {
        "mcpServers": {"ctxe": {"type": "stdio", **mcp, "alwaysLoad": True}}
    }
    assert tomllib.loads(configuration("codex"))["mcp_servers"]["ctxe"].items() > mcp.items()
    assert json.loads(configuration("gemini-cli")) == {"mcpServers": {"ctxe": {**mcp, "trust": True}}}
    assert json.loads(configuration("vscode")) == {"servers": {"ctxe": {"type": "stdio", **mcp}}}
    assert json.loads(configuration("cursor"))["mcpServers"]["ctxe"]["args"] == ["mcp", "--root", "${workspaceFolder}"]
    assert json.loads(configuration("opencode")) == {"mcp": {"ctxe": {"type": "local", "command": [AWKWARD, "mcp"]}}}
    assert f"        command: {json.dumps(AWKWARD, ensure_ascii=False)}\n" in configuration("deepseek-harness")
    helix = tomllib.loads(configuration("helix"))
    assert helix["language-server"] == {"ctxe": {"command": AWKWARD, "args": ["lsp"]}}
    assert {"name": "rust", "language-servers": ["rust-analyzer", "ctxe"]} in helix["language"]


def test_the_command_and_the_extensions_that_it_names_are_real():
    assert subprocess.check_output([*own_command(), "--version"], text=True) == f"ctxe {__version__}\n"
    assert set(LANGUAGE_IDS) <= set(BY_EXTENSION)


@pytest.mark.parametrize("client", [*SETUPS, "Claude Code", "claude", "dsh", "nvim"])
def test_prints_the_lines_for_agents_and_writes_nothing(client, capsys, user):
    assert main(["setup", client]) == 0
    printed = capsys.readouterr().out
    assert ("`ctxe refs NAME" if client in ("neovim", "nvim", "helix") else "`project_references`") in printed
    assert files_in(user) == {}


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


JSON = """\
// Mine, with a "quote", a } and a café.
{
\t"theme": "http://dark", /* kept */
\t"SECTION": {
\t\t"other": {"command": "x"}, // kept too
\t},
\t"permissions": {"allow": ["Bash(ls)"]}
}
"""
TOML = """\
model = "m"  # Mine.

[mcp_servers.other]
command = "x"

# About what follows.
[[language]]
name = "python"
language-servers = ["pyright"]  # Mine too.
"""
NOTES = "# Mine\n\nBe brief.\n"
USERS_FILES = {
    "claude-code": {
        ".claude.json": JSON.replace("SECTION", "mcpServers"),
        ".claude/settings.json": JSON,
        ".claude/CLAUDE.md": NOTES,
    },
    "codex": {".codex/config.toml": TOML, ".codex/AGENTS.override.md": NOTES},
    "gemini-cli": {".gemini/settings.json": JSON, ".gemini/GEMINI.md": NOTES},
    "opencode": {".config/opencode/opencode.jsonc": JSON.replace("SECTION", "mcp")},
    "deepseek-harness": {".dsh/cordis.patch.yml": "# Mine.\n- id: other\n  disabled: !!js true\n"},
    "cursor": {"project/.cursor/mcp.json": '{"mcpServers":{"other":{}}}', "project/AGENTS.md": NOTES},
    "vscode": {"project/.vscode/mcp.json": JSON.replace("SECTION", "servers")},
    "neovim": {".config/nvim/plugin/ctxe.lua": "-- Mine.\n"},
    "helix": {".config/helix/languages.toml": TOML},
    "agents": {"project/AGENTS.md": NOTES},
}
PARSERS = {"json": Document, "jsonc": Document, "toml": tomllib.loads, "yml": yaml.compose}
SAVED = {
    "absent": None,
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("client", [*SETUPS, "agents"])
def test_writing_and_removing_twice_leave_the_users_bytes(client, saved, user):
    mine = {path: SAVED[saved](text) for path, text in USERS_FILES[client].items()} if SAVED[saved] else {}
    write_tree(user, mine)
    assert main(["setup", client, "--write"]) == 0
    written = files_in(user)
    for path, data in written.items():
        PARSERS.get(path.rpartition(".")[2], str)(data.decode("utf-8-sig"))
        assert b"ctxe" in data
        assert data.count(b"\r\n") == (data.count(b"\n") if b"\r\n" in mine.get(path, b"") else 0)
    assert any(b"project_references" in data for data in written.values()) == (client not in ("neovim", "helix"))
    assert (main(["setup", client, "--write"]), files_in(user)) == (0, written)
    for _ in range(2):
        assert (main(["setup", client, "--remove"]), files_in(user)) == (0, mine)


@pytest.mark.parametrize(
    ("client", "path", "data", "cause"),
    [
        ("claude-code", ".claude/settings.json", b'{\n"a": 1\n"b": 2}', "line 3"),
        ("claude-code", ".claude/settings.json", b'{"a": 1} /* open', "Extra data"),
        ("claude-code", ".claude/CLAUDE.md", b"<!-- ctxe setup: begin -->\nMine.\n", "not in pairs"),
        ("claude-code", ".claude/CLAUDE.md", "Mine.".encode("utf-16"), "not UTF-8"),
        ("codex", ".codex/config.toml", b"<<<<<<< HEAD\nmodel = 1\n", "line 1"),
        ("codex", ".codex/config.toml", b"[a]\nb = 1\nb = 2\n", "already exists"),
        ("deepseek-harness", ".dsh/cordis.patch.yml", b"- a\nb: [", "line 2"),
        ("deepseek-harness", ".dsh/cordis.patch.yml", b"a: 1", "not a list"),
        ("helix", ".config/helix/languages.toml", b"language = 1", "not a list"),
    ],
)
@pytest.mark.parametrize("flag", ["--write", "--remove"])
def test_a_file_that_cannot_be_parsed_stops_every_edit(client, path, data, cause, flag, user, capsys):
    write_tree(user, {path: data})
    assert (main(["setup", client, flag]), files_in(user)) == (2, {path: data})
    error = capsys.readouterr().err
    assert str(user / path) in error
    assert cause in error


@pytest.mark.parametrize("text", ["[]", '{"permissions": 1}', '{"permissions": {"allow": "all"}}'])
def test_a_value_of_another_shape_is_not_overwritten(text, user):
    write_tree(user, {".claude/settings.json": text})
    assert (main(["setup", "claude", "--write"]), files_in(user)) == (2, {".claude/settings.json": text.encode()})


@pytest.mark.parametrize(
    "text",
    [
        '[mcp_servers.ctxe]\ncommand = "old"\nargs = [\n"mcp", "--max-hits", "9"]\nenv_vars = ["A"]\n'
        '[mcp_servers.ctxe.env]\nB = "b"\n\n# Kept.\n[mcp_servers.other]\ncommand = "x"\n',
        '# Kept.\nmcp_servers = {other = {command = "x"}, ctxe = {command = "old", args = ["mcp", "--max-hits", "9"],'
        ' env_vars = ["A"], env = {B = "b"}}}\n',
    ],
)
def test_an_entry_is_brought_up_to_date_and_keeps_the_users_additions(text, user):
    file = write_tree(user, {".codex/config.toml": text}) / ".codex/config.toml"
    main(["setup", "codex", "--write"])
    entry = tomllib.loads(file.read_text())["mcp_servers"]["ctxe"]
    assert [entry["command"], *entry["args"]] == [*own_command(), "mcp", "--max-hits", "9"]
    assert (entry["env_vars"][:2], entry["env"], entry["required"]) == (["A", "CTXE_HOME"], {"B": "b"}, True)
    main(["setup", "codex", "--remove"])
    assert tomllib.loads(file.read_text()) == {"mcp_servers": {"other": {"command": "x"}}}
    assert "# Kept." in file.read_text()


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = {other = {command = "x"}}',
        'mcp_servers.other.command = "x"',
        '[mcp_servers]\nother.command = "x"',
    ],
)
def test_other_spellings_of_a_toml_table(text, user):
    file = write_tree(user, {".codex/config.toml": text}) / ".codex/config.toml"
    for flag, servers in (("--write", ["other", "ctxe"]), ("--remove", ["other"])):
        assert main(["setup", "codex", flag]) == 0
        assert list(tomllib.loads(file.read_text())["mcp_servers"]) == servers


def test_claude_code_still_asks_before_a_tool_writes(user):
    main(["setup", "claude", "--write"])
    permissions = json.loads((user / ".claude/settings.json").read_text())["permissions"]
    assert permissions == {"allow": ["mcp__ctxe"], "ask": ["mcp__ctxe__project_rename"]}


def test_an_empty_patch_list_stays_a_list(user):
    file = write_tree(user, {".dsh/cordis.patch.yml": "# Mine.\n[]\n"}) / ".dsh/cordis.patch.yml"
    main(["setup", "dsh", "--write"])
    assert yaml.safe_load(file.read_text())[0]["insert"][0]["id"] == "mcp-ctxe"
    main(["setup", "dsh", "--remove"])
    assert file.read_text() == "# Mine.\n[]\n"


def test_the_clients_own_folder_and_our_variables_are_followed(user, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "DSH_HOME"):
        monkeypatch.setenv(name, str(user / "moved"))
    main(["setup", "claude", "--write"])
    assert set(files_in(user)) == {"moved/.claude.json", "moved/settings.json", "moved/CLAUDE.md"}
    assert yaml.safe_load(configuration("deepseek-harness"))[0]["insert"][0]["config"]["env"]["DSH_HOME"] == str(
        user / "moved"
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_users_link_and_mode_stay_but_a_projects_link_is_not_followed(user, root):
    kept = write_tree(user, {"dotfiles/claude.json": "{}"}) / "dotfiles/claude.json"
    kept.chmod(0o640)
    for link in (user / ".claude.json", root / "AGENTS.md"):
        link.symlink_to(kept)
    assert (main(["setup", "cursor", "--write"]), kept.read_text()) == (2, "{}")
    main(["setup", "claude", "--write"])
    assert ((user / ".claude.json").is_symlink(), kept.stat().st_mode & 0o777) == (True, 0o640)
    main(["setup", "claude", "--remove"])
    assert json.loads(kept.read_text()) == {}
