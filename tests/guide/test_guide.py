"""The guide's commands give the answers that it shows."""

import os
import re
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


def test_the_guide_runs(tmp_path):
    blocks = re.findall(r"```console\n(.*?)```", (PROJECT / "docs/guide.md").read_text(), re.DOTALL)
    steps = [step.partition("\n") for block in blocks for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]]
    assert len(steps) > 5
    script = "".join(f"{command}\necho '<end>'\n" for command, _, _ in steps)
    identity = {f"GIT_{role}_{part}": "guide" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = os.environ | identity | {"PATH": path, "TMPDIR": str(tmp_path)}
    run = subprocess.run(["bash", "-ec", script], cwd=PROJECT, env=environment, capture_output=True, text=True)
    assert run.stdout.split("<end>\n")[:-1] == [answer for _, _, answer in steps], run.stderr
