"""ctxe setup"""

import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from ctxe_index.base.errors import InputError
from ctxe_server.calls.roots import project_around
from ctxe_server.cli import OTHER_COMMANDS
from ctxe_server.cli.flags import Parser
from ctxe_server.cli.setup_files import apply
from ctxe_server.cli.setup_parts import Block
from ctxe_server.cli.setups import SETUPS, Setup, Step, guidance
from ctxe_server.cli.terminal import say

GUIDANCE_ONLY = "agents"
ALIASES = {
    "claude": "claude-code",
    "deepseek": "deepseek-harness",
    "dsh": "deepseek-harness",
    "gemini": "gemini-cli",
    "vs-code": "vscode",
    "code": "vscode",
    "nvim": "neovim",
    "hx": "helix",
    "agents.md": GUIDANCE_ONLY,
}
CHOICES = f"{', '.join(SETUPS)}; or {GUIDANCE_ONLY}, for the AGENTS.md lines alone"


def main(argv: Sequence[str]) -> int:
    parser = Parser("setup", OTHER_COMMANDS["setup"])
    parser.epilog = None
    parser.add_argument("client", nargs="?", default="", metavar="CLIENT", help=CHOICES)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true", help="install it in the client's files, with the guidance")
    mode.add_argument("--remove", action="store_true", help="take it out of them again")
    mode.add_argument("--bare", action="store_true", help="print only the server's entry, ready for a file")
    options = parser.parse_args(argv)
    name = "-".join(options.client.lower().replace("_", " ").split())
    name = ALIASES.get(name, name)
    project = project_around(Path.cwd())
    if name == GUIDANCE_ONLY:
        setup = Setup(lambda _: [Step(project / "AGENTS.md", Block(guidance(shell=False)))], in_project=True)
    elif name in SETUPS:
        setup = SETUPS[name]
    else:
        raise InputError(f"{f'unknown client {name}' if name else 'name a client'}; use one of {CHOICES}")
    steps = setup.steps(own_command())
    if options.write or options.remove:
        for line in apply(steps, remove=options.remove, project=project if setup.in_project else None):
            say(line)
    elif options.bare or name == GUIDANCE_ONLY:
        say(steps[0].part.shown())
    else:
        blocks = [f"# {'Add to ' * isinstance(where, Path)}{where}:\n\n{part.shown()}" for where, part in steps]
        say("\n\n".join([*blocks, f"# `ctxe setup {name} --write` adds all that is not optional."]))
    return 0


def own_command() -> list[str]:
    """By its full path, since an editor that starts from the desktop has neither the shell's PATH nor its venv."""
    script = shutil.which("ctxe", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-P", "-m", "ctxe_server"]
