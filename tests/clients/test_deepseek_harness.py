"""DeepSeek Harness's own LSP client, with the configuration that `ctxe setup` prints."""

import json
import subprocess
from pathlib import Path

import pytest

from ctxe_server.cli.setups import SETUPS
from tests.clients.support import left_after_killing, missing, program, write_shop
from tests.support import CTXE

DRIVER = Path(__file__).with_name("dsh") / "ask.js"
TOTAL_IN_UTF_16 = 24


@pytest.fixture
def harness(root):
    node = program("node", r"v(2[2-9]|[3-9]\d)\.", "Node 22")
    if not DRIVER.with_name("node_modules").is_dir():
        missing("@deepseek-ai/dsh-lsp-stdio")
    servers = SETUPS["deepseek-harness"].steps(CTXE)[-1].part.shown().partition("servers: ")[2]
    command = [node, DRIVER, servers, write_shop(root)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process


def ask(harness, operation, file, line, character):
    query = {"operation": operation, "filePath": file, "position": {"line": line, "character": character}}
    print(json.dumps(query), file=harness.stdin, flush=True)
    answer = json.loads(harness.stdout.readline())
    if answer["kind"] == "hover":
        return answer["hover"]["contents"]
    starts = [(Path(each["uri"]).name, each["range"]["start"]) for each in answer["locations"]]
    return [(name, start["line"], start["character"]) for name, start in starts]


def test_its_four_operations_follow_the_disk(harness, root):
    use = "till.py", 4, TOTAL_IN_UTF_16
    assert ask(harness, "goToDefinition", *use) == [("cart.py", 1, 8)]
    assert use in ask(harness, "findReferences", "cart.py", 1, 8)
    assert ask(harness, "goToImplementation", "cart.py", 1, 8) == [("cart.py", 7, 8)]
    assert "The sum to pay." in ask(harness, "hover", *use)
    (root / "cart.py").write_text("\n\n" + (root / "cart.py").read_text())
    assert ask(harness, "goToDefinition", *use) == [("cart.py", 3, 8)]
    harness.stdin.close()
    assert harness.wait() == 0


def test_nothing_is_left_after_it_is_killed(harness):
    ask(harness, "findReferences", "cart.py", 1, 8)
    assert left_after_killing(harness) == []
