"""Headless Neovim, with the configuration that `ctxe setup` prints."""

import json
import os
import subprocess
from pathlib import Path

from tests.clients.support import left_after_killing, program, write_shop
from tests.support import ctxe


def test_neovim_navigates_edits_and_leaves_nothing_when_killed(root, tmp_path):
    nvim = program("nvim", r"NVIM v(0\.(1[1-9]|[2-9]\d)|[1-9])", "Neovim 0.11")
    configuration = tmp_path / "init.lua"
    configuration.write_text(ctxe("setup", "neovim", "--bare", cwd=root).stdout, "utf-8")
    command = [nvim, "--clean", "--headless", "-n", "-l", Path(__file__).with_name("neovim.lua"), configuration]
    options = {"cwd": write_shop(root), "env": os.environ | {"XDG_STATE_HOME": str(tmp_path)}}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as editor:
        seen = json.loads(editor.stdout.readline())
        assert left_after_killing(editor) == []
    assert "The sum to pay." in seen.pop("hover")
    assert seen.pop("tool").startswith("cart.py:7")
    assert seen == {
        "encoding": "utf-8",
        "definition": [["cart.py", 2, "total(self):"]],
        "references": [["till.py", 5, "total()"]],
        "edited": [["cart.py", 8, "total(self):"]],
        "diagnosed_lines": [2],
    }
