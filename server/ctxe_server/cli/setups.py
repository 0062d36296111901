"""The configuration with which each agent or editor starts ctxe."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ctxe_server.tools import COMMANDS

# Most clients run one server for an extension, so ctxe is offered only where it resolves names as a compiler does.
LANGUAGE_IDS = {
    **dict.fromkeys((".py", ".pyi"), "python"),
    **dict.fromkeys((".ts", ".mts", ".cts"), "typescript"),
    ".tsx": "typescriptreact",
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    ".jsx": "javascriptreact",
}
HELIX_LANGUAGES = ("python", "typescript", "tsx", "javascript", "jsx")
# Neovim runs several servers on one buffer.
NEOVIM_FILETYPES = (
    *dict.fromkeys(LANGUAGE_IDS.values()),
    *("c", "cpp", "cs", "go", "java", "kotlin", "php", "ruby", "rust", "sh", "swift"),
)

GUIDANCE = """\
## Reading code
Prefer ctxe to grep and to reading whole files. Its answers are current, and say what they leave out.
- Where to start on a task or bug report: `{project_map}`.
- The source of a function or class, by name, or a file's outline: `{project_read}`.
- Where a name is declared: `{project_symbols_find}`. Who uses it: `{project_references}`.
- A message, route, key or any other text, in every file that git does not ignore: `{project_search}`.
- Which files import a file, or what it imports: `{project_imports}`.
- After editing, or to review a commit: changed symbols, untouched callers, broken uses, tests to run: `{project_diff}`.
- A large log or bundle: `{project_slice_read}`. A large JSON file: `{project_json_read}`."""


class Snippet(NamedTuple):
    where: str
    text: str


class Setup(NamedTuple):
    snippets: Callable[[Sequence[str]], list[Snippet]]
    """From the words that run `ctxe`. The first is all that the client needs."""
    speaks_mcp: bool = True


def guidance(*, shell: bool) -> str:
    return GUIDANCE.format_map({tool: f"ctxe {command}" if shell else tool for tool, command in COMMANDS.items()})


def _claude_code(ctxe: Sequence[str]) -> list[Snippet]:
    language_server = {**_program(ctxe, "lsp"), "extensionToLanguage": LANGUAGE_IDS}
    return [
        Snippet(
            "Merge into .mcp.json in the project, or for every project into ~/.claude.json",
            _json({"mcpServers": {"ctxe": {"type": "stdio", **_program(ctxe, "mcp")}}}),
        ),
        Snippet(
            "Optional, to serve its LSP tool too: .lsp.json at the root of a plugin", _json({"ctxe": language_server})
        ),
    ]


def _codex(ctxe: Sequence[str]) -> list[Snippet]:
    where = "Add to ~/.codex/config.toml, or to .codex/config.toml in a trusted project"
    return [Snippet(where, _toml("[mcp_servers.ctxe]", _program(ctxe, "mcp")))]


def _cursor(ctxe: Sequence[str]) -> list[Snippet]:
    server = {"type": "stdio", **_program(ctxe, "mcp", "--root", "${workspaceFolder}")}
    return [Snippet("Merge into .cursor/mcp.json in the project", _json({"mcpServers": {"ctxe": server}}))]


def _opencode(ctxe: Sequence[str]) -> list[Snippet]:
    return [
        Snippet(
            "Merge into opencode.json in the project, or into ~/.config/opencode/opencode.json",
            _json({"mcp": {"ctxe": {"type": "local", "command": [*ctxe, "mcp"]}}}),
        ),
        Snippet(
            "Optional, to serve its LSP tool too: the same file",
            _json({"lsp": {"ctxe": {"command": [*ctxe, "lsp"], "extensions": list(LANGUAGE_IDS)}}}),
        ),
    ]


def _deepseek_harness(ctxe: Sequence[str]) -> list[Snippet]:
    tools = {"serverName": "ctxe", "transport": "stdio", **_program(ctxe, "mcp")}
    navigation = {"servers": {"ctxe": {**_program(ctxe, "lsp"), "extensionToLanguage": LANGUAGE_IDS}}}
    return [
        Snippet("Add to ~/.dsh/cordis.patch.yml", _cordis_patch("mcp-ctxe", "dsh-mcp-client", tools)),
        Snippet(
            "Optional, where dsh-lsp and dsh-tool-lsp are mounted, to serve its LSP tool too: the same file",
            _cordis_patch("lsp-ctxe", "dsh-lsp-stdio", navigation),
        ),
    ]


def _neovim(ctxe: Sequence[str]) -> list[Snippet]:
    def table(words: Sequence[str]) -> str:
        return f"{{ {', '.join(map(_inline, words))} }}"

    lines = [
        'vim.lsp.config("ctxe", {',
        f"  cmd = {table([*ctxe, 'lsp'])},",
        f"  filetypes = {table(NEOVIM_FILETYPES)},",
        f"  root_markers = {table(['.ctxe.toml', '.git', 'pyproject.toml', 'package.json'])},",
        "})",
        'vim.lsp.enable("ctxe")',
    ]
    return [Snippet("Add to init.lua (Neovim 0.11 or later)", "\n".join(lines))]


def _helix(ctxe: Sequence[str]) -> list[Snippet]:
    languages = [_toml("[[language]]", {"name": name, "language-servers": ["ctxe"]}) for name in HELIX_LANGUAGES]
    where = "Add to ~/.config/helix/languages.toml. Each list replaces the default, so add the servers that you keep"
    return [Snippet(where, "\n\n".join([_toml("[language-server.ctxe]", _program(ctxe, "lsp")), *languages]))]


def _program(ctxe: Sequence[str], *words: str) -> dict[str, object]:
    return {"command": ctxe[0], "args": [*ctxe[1:], *words]}


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _inline(value: object) -> str:
    """JSON's strings are also those of TOML, YAML and Lua, so a path with a quote or backslash stays one string."""
    return json.dumps(value, ensure_ascii=False)


def _toml(header: str, values: dict[str, object]) -> str:
    return "\n".join([header, *(f"{key} = {_inline(value)}" for key, value in values.items())])


def _cordis_patch(row_id: str, package: str, config: Mapping[str, object]) -> str:
    head = ["- insert:", f"    - id: {row_id}", f"      name: '@deepseek-ai/{package}'", "      config:"]
    return "\n".join([*head, *(f"        {key}: {_inline(value)}" for key, value in config.items())])


SETUPS = {
    "claude-code": Setup(_claude_code),
    "codex": Setup(_codex),
    "cursor": Setup(_cursor),
    "opencode": Setup(_opencode),
    "deepseek-harness": Setup(_deepseek_harness),
    "neovim": Setup(_neovim, speaks_mcp=False),
    "helix": Setup(_helix, speaks_mcp=False),
}
