"""The configuration with which each agent or editor starts ctxe."""

import os
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ctxe_server.calls.roots import project_around
from ctxe_server.cli.setup_parts import Block, CordisRow, HelixServer, JsonItems, JsonServer, Part, TomlServer, inline
from ctxe_server.tools import COMMANDS, WRITING_TOOLS

# Most clients run one server for an extension, so ctxe is offered only where it has been scored against a compiler.
LANGUAGE_IDS = {
    **dict.fromkeys((".py", ".pyi"), "python"),
    **dict.fromkeys((".ts", ".mts", ".cts"), "typescript"),
    ".tsx": "typescriptreact",
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    ".jsx": "javascriptreact",
    ".go": "go",
    ".rs": "rust",
    ".java": "java",
    **dict.fromkeys((".kt", ".kts"), "kotlin"),
    **dict.fromkeys((".c", ".h"), "c"),
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"), "cpp"),
    ".cs": "csharp",
}
HELIX_DEFAULTS = {
    "python": ("ty", "ruff", "jedi", "pylsp"),
    **dict.fromkeys(("typescript", "tsx", "javascript", "jsx"), ("typescript-language-server",)),
    "go": ("gopls", "golangci-lint-lsp"),
    "rust": ("rust-analyzer",),
    "java": ("jdtls",),
    "kotlin": ("kotlin-language-server",),
    **dict.fromkeys(("c", "cpp"), ("clangd",)),
    "c-sharp": ("omnisharp",),
}
# Neovim runs several servers on one buffer.
NEOVIM_FILETYPES = (*dict.fromkeys(filter("csharp".__ne__, LANGUAGE_IDS.values())), "cs", "php", "ruby", "sh", "swift")
# Without these, a server would keep another index and ledger than the shell's, or miss the agents' logs.
PLACE_VARIABLES = (
    "CTXE_HOME",
    "XDG_CACHE_HOME",
    "XDG_DATA_HOME",
    "XDG_CONFIG_HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "DSH_HOME",
)
SESSION_VARIABLES = ("VIRTUAL_ENV", "CONDA_PREFIX", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
SERVE_LSP = "Optional, to serve its LSP tool too"

GUIDANCE = """\
## Reading code
Prefer ctxe to grep and to reading whole files. Its answers are current, and say what they leave out.
Each call costs a turn, so make several at once, but ask for nothing twice.
- Text that you can guess, in every file that git does not ignore, with its enclosing code: `{project_search}`.
- With nothing to guess, the likeliest code for a task or bug report: `{project_map}`.
- Source by name or by lines, several at once, or a file's outline: `{project_read}`.
- Every use of some names, with overrides and mentions; callers' callers; callees: `{project_references}`.
- Where a name is declared: `{project_symbols_find}`.
- Which files import a file, or what it imports: `{project_imports}`.
- After editing, or to review a commit: changed symbols, untouched callers, broken uses, tests to run: `{project_diff}`.
- A large log or bundle: `{project_slice_read}`. A large JSON file: `{project_json_read}`."""
# Without these, an agent spends its first calls on --help.
USAGES = {
    "search": "[ripgrep's flags] [--show code] [--no-tests] PATTERN [PATH…]",
    "map": '"the report"',
    "read": "Class.method function file.py:10-40 other.py:name",
    "refs": "NAME… [--no-tests] [--depth 2] [--direction out]",
}


class Step(NamedTuple):
    where: Path | str
    """The file that `--write` edits; or, for what is only printed, where it would go."""
    part: Part


class Setup(NamedTuple):
    steps: Callable[[Sequence[str]], list[Step]]
    """From the words that run `ctxe`. The first starts the server."""
    in_project: bool = False
    """Whether its files lie in the current project, and not among the user's own."""


def guidance(*, shell: bool) -> str:
    usages = {tool: f"ctxe {command} {USAGES.get(command, '')}".strip() for tool, command in COMMANDS.items()}
    return GUIDANCE.format_map(usages if shell else {tool: tool for tool in COMMANDS})


def _claude_code(ctxe: Sequence[str]) -> list[Step]:
    home = _folder("CLAUDE_CONFIG_DIR", "~/.claude")
    # Without these, the schemas are hidden and each call is denied. A tool that writes is still asked about.
    server = {"type": "stdio", **_program(ctxe, "mcp"), "alwaysLoad": True}
    permissions = [("permissions.allow", "mcp__ctxe"), *(("permissions.ask", f"mcp__ctxe__{t}") for t in WRITING_TOOLS)]
    status_line = {"type": "command", "command": shlex.join([*ctxe, "context", "--line"])}
    language_server = {**_program(ctxe, "lsp"), "extensionToLanguage": LANGUAGE_IDS}
    return [
        Step(_folder("CLAUDE_CONFIG_DIR", "~") / ".claude.json", JsonServer("mcpServers", server)),
        Step(home / "settings.json", JsonItems(permissions)),
        _guidance(home / "CLAUDE.md"),
        Step("Optional, for a status line: settings.json", Block(inline({"statusLine": status_line}))),
        Step(f"{SERVE_LSP}: .lsp.json at the root of a plugin", Block(inline({"ctxe": language_server}))),
    ]


def _codex(ctxe: Sequence[str]) -> list[Step]:
    home = _folder("CODEX_HOME", "~/.codex")
    # Without these, a turn may start before the server, its schemas are hidden, and it gets few variables.
    options = {"required": True, "omit_tools_from": ["deferred"], "env_vars": [*PLACE_VARIABLES, *SESSION_VARIABLES]}
    return [
        Step(home / "config.toml", TomlServer("mcp_servers", _program(ctxe, "mcp") | options)),
        _guidance(_first_present(home / "AGENTS.override.md", home / "AGENTS.md")),
    ]


def _gemini_cli(ctxe: Sequence[str]) -> list[Step]:
    home = _folder("GEMINI_CLI_HOME", "~") / ".gemini"
    server = _program(ctxe, "mcp") | {"trust": True}
    return [Step(home / "settings.json", JsonServer("mcpServers", server)), _guidance(home / "GEMINI.md")]


def _cursor(ctxe: Sequence[str]) -> list[Step]:
    project = project_around(Path.cwd())
    server = {"type": "stdio", **_program(ctxe, "mcp", "--root", "${workspaceFolder}"), **_places()}
    return [Step(project / ".cursor/mcp.json", JsonServer("mcpServers", server)), _guidance(project / "AGENTS.md")]


def _vscode(ctxe: Sequence[str]) -> list[Step]:
    project = project_around(Path.cwd())
    return [
        Step(
            project / ".vscode/mcp.json", JsonServer("servers", {"type": "stdio", **_program(ctxe, "mcp"), **_places()})
        ),
        _guidance(project / ".github/copilot-instructions.md"),
    ]


def _opencode(ctxe: Sequence[str]) -> list[Step]:
    home = _folder("XDG_CONFIG_HOME", "~/.config") / "opencode"
    settings = _first_present(home / "opencode.jsonc", home / "opencode.json")
    language_server = {"command": [*ctxe, "lsp"], "extensions": list(LANGUAGE_IDS)}
    return [
        Step(settings, JsonServer("mcp", {"type": "local", "command": [*ctxe, "mcp"]})),
        # A new AGENTS.md would hide the CLAUDE.md that OpenCode reads in its absence.
        Step(settings, JsonItems([("instructions", str(home / "ctxe.md"))])),
        _guidance(home / "ctxe.md"),
        Step(f"{SERVE_LSP}: {settings.name}", Block(inline({"lsp": {"ctxe": language_server}}))),
    ]


def _deepseek_harness(ctxe: Sequence[str]) -> list[Step]:
    home = _folder("DSH_HOME", "~/.dsh")
    tools = {"serverName": "ctxe", "transport": "stdio", **_program(ctxe, "mcp"), **_places()}
    navigation = {"servers": {"ctxe": {**_program(ctxe, "lsp"), "extensionToLanguage": LANGUAGE_IDS}}}
    return [
        Step(home / "cordis.patch.yml", CordisRow("mcp-ctxe", "dsh-mcp-client", tools)),
        _guidance(home / "AGENTS.md"),
        Step(
            f"{SERVE_LSP}, where dsh-lsp and dsh-tool-lsp are mounted: cordis.patch.yml",
            CordisRow("lsp-ctxe", "dsh-lsp-stdio", navigation),
        ),
    ]


def _neovim(ctxe: Sequence[str]) -> list[Step]:
    def table(words: Sequence[str]) -> str:
        return f"{{ {', '.join(map(inline, words))} }}"

    lines = [
        'vim.lsp.config("ctxe", {',
        f"  cmd = {table([*ctxe, 'lsp'])},",
        f"  filetypes = {table(NEOVIM_FILETYPES)},",
        f"  root_markers = {table(['.ctxe.toml', '.git', 'pyproject.toml', 'package.json'])},",
        "})",
        'vim.lsp.enable("ctxe")',
    ]
    home = _folder("XDG_CONFIG_HOME", os.environ.get("LOCALAPPDATA", "~/.config"))
    file = home / os.environ.get("NVIM_APPNAME", "nvim") / "plugin/ctxe.lua"
    return [Step(file, Block("\n".join(lines), "-- {}")), _shell_guidance()]


def _helix(ctxe: Sequence[str]) -> list[Step]:
    file = _folder("XDG_CONFIG_HOME", os.environ.get("APPDATA", "~/.config")) / "helix/languages.toml"
    return [
        Step(file, HelixServer(TomlServer("language-server", _program(ctxe, "lsp")), HELIX_DEFAULTS)),
        _shell_guidance(),
    ]


def _guidance(file: Path) -> Step:
    return Step(file, Block(guidance(shell=False)))


def _shell_guidance() -> Step:
    return Step("Optional, for an agent with a shell: AGENTS.md", Block(guidance(shell=True)))


def _program(ctxe: Sequence[str], *words: str) -> dict[str, object]:
    return {"command": ctxe[0], "args": [*ctxe[1:], *words]}


def _places() -> dict[str, object]:
    """For a client that drops variables, or that starts from the desktop and never had them."""
    given = {name: os.environ[name] for name in PLACE_VARIABLES if os.environ.get(name)}
    return {"env": given} if given else {}


def _folder(variable: str, default: str) -> Path:
    return Path(os.path.expanduser(os.environ.get(variable) or default)).absolute()


def _first_present(*files: Path) -> Path:
    """The one that the client reads, or else the last."""
    return next((file for file in files if os.path.isfile(file) and os.path.getsize(file)), files[-1])


SETUPS = {
    "claude-code": Setup(_claude_code),
    "codex": Setup(_codex),
    "gemini-cli": Setup(_gemini_cli),
    "opencode": Setup(_opencode),
    "deepseek-harness": Setup(_deepseek_harness),
    "cursor": Setup(_cursor, in_project=True),
    "vscode": Setup(_vscode, in_project=True),
    "neovim": Setup(_neovim),
    "helix": Setup(_helix),
}
