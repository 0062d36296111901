"""Runs a real agent with a cleared environment, a home of its own, a made-up key, and only the loopback."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from tests.clients.agents.scripted_model import PORT
from tests.clients.support import missing
from tests.support import ctxe

HERE = Path(__file__).parent
URL = f"http://127.0.0.1:{PORT}"
ISOLATED = ["unshare", "--net", *(["--map-root-user"] if hasattr(os, "geteuid") and os.geteuid() else [])]
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


class Turn(NamedTuple):
    output: str
    requests: list


class Agent:
    def __init__(self, home):
        self.program = HERE / "node_modules" / ".bin" / self.name
        if not self.program.exists() or not shutil.which("node"):
            missing(self.name)
        if not shutil.which("ip", path=SYSTEM_PATH) or not shutil.which("unshare", path=SYSTEM_PATH):
            missing("iproute2 or unshare")
        home.mkdir(exist_ok=True)
        self.home = home
        path = f"{SYSTEM_PATH}:{Path(shutil.which('node')).parent}"
        self.environment = {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8", **self.variables}
        # By default, agents on one machine meet in the temporary folder.
        (scratch := home.with_name("tmp")).mkdir(exist_ok=True)
        self.environment |= dict.fromkeys(("TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"), str(scratch))

    def ctxe(self, *words, cwd, **options):
        """What the command prints for the agent's user."""
        done = ctxe(*words, cwd=cwd, env=self.environment, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def run(self, cwd, words, replies=()):
        script = json.dumps({"command": [str(self.program), *words], "replies": replies})
        command = [*ISOLATED, sys.executable, "-P", HERE / "scripted_model.py"]
        done = subprocess.run(command, input=script, cwd=cwd, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        ended = json.loads(done.stdout)
        assert ended["status"] == 0, ended["output"]
        return Turn(ended["output"], ended["requests"])


class ClaudeCode(Agent):
    name = "claude"
    variables = MappingProxyType(
        {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
    )

    def turn(self, cwd, *replies, flags=()):
        return self.run(cwd, ["-p", "go", *flags], replies)

    @staticmethod
    def call(tool, **arguments):
        return {"tool": f"mcp__ctxe__{tool}", "input": arguments}

    @staticmethod
    def answers(turn):
        """The text of each tool's result, as the model last saw it."""
        contents = [message["content"] for message in turn.requests[-1]["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        return [_text(block["content"]) for block in blocks if block["type"] == "tool_result"]


class Codex(Agent):
    name = "codex"
    variables = MappingProxyType({"SCRIPTED_KEY": "made-up"})
    settings = f"""# The user's own.
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "{URL}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
"""

    def __init__(self, home):
        super().__init__(home)
        (home / ".codex").mkdir(exist_ok=True)
        (home / ".codex" / "config.toml").write_text(self.settings)

    def turn(self, cwd, *replies, flags=()):
        return self.run(cwd, ["exec", *flags, "go"], replies)

    @staticmethod
    def call(tool, **arguments):
        return {"tool": "exec", "input": f"text(await tools.mcp__ctxe__{tool}({json.dumps(arguments)}))"}

    @staticmethod
    def shell(command):
        return {"tool": "exec", "input": f"text((await tools.exec_command({json.dumps({'cmd': command})})).output)"}

    @staticmethod
    def answers(turn):
        return [
            _text(item["output"]) for item in turn.requests[-1]["input"] if item.get("type", "").endswith("_output")
        ]


def _text(content):
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


def continuation_of(text):
    """The arguments of the call in an answer's last line."""
    last = text.splitlines()[-1]
    return json.loads(last[last.index("{") :])
