"""ctxe setup"""

import shutil
import sys
import sysconfig
from collections.abc import Sequence

from ctxe_index.base.errors import InputError
from ctxe_server.cli import OTHER_COMMANDS
from ctxe_server.cli.flags import Parser
from ctxe_server.cli.setups import SETUPS, Snippet, guidance
from ctxe_server.cli.terminal import say

GUIDANCE_ONLY = "agents"
ALIASES = {
    "claude": "claude-code",
    "deepseek": "deepseek-harness",
    "dsh": "deepseek-harness",
    "nvim": "neovim",
    "hx": "helix",
    "agents.md": GUIDANCE_ONLY,
}
CHOICES = f"{', '.join(SETUPS)}; or {GUIDANCE_ONLY}, for the AGENTS.md lines alone"


def main(argv: Sequence[str]) -> int:
    parser = Parser("setup", f"{OTHER_COMMANDS['setup']} No file is edited.")
    parser.epilog = None
    parser.add_argument("client", nargs="?", default="", metavar="CLIENT", help=CHOICES)
    parser.add_argument("--bare", action="store_true", help="print only the configuration, ready for a file")
    options = parser.parse_args(argv)
    name = "-".join(options.client.lower().replace("_", " ").split())
    name = ALIASES.get(name, name)
    if name == GUIDANCE_ONLY:
        say(guidance(shell=False))
        return 0
    if name not in SETUPS:
        raise InputError(f"{f'unknown client {name}' if name else 'name a client'}; use one of {CHOICES}")
    setup = SETUPS[name]
    lines = Snippet("Add to AGENTS.md, or to CLAUDE.md", guidance(shell=not setup.speaks_mcp))
    snippets = [*setup.snippets(own_command()), lines]
    say(snippets[0].text if options.bare else "\n\n".join(f"# {where}:\n\n{text}" for where, text in snippets))
    return 0


def own_command() -> list[str]:
    """By its full path, since an editor that starts from the desktop has neither the shell's PATH nor its venv."""
    script = shutil.which("ctxe", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-P", "-m", "ctxe_server"]
