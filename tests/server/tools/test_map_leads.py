"""What leads from a task to its code: quoted text, tests and past commits."""

import subprocess

import pytest

from tests.support import write_tree

FILLER = "".join(f"def step_{n}():\n    return {n}\n" for n in range(30))
APP = {
    "locales/de.json": '{\n  "cart": {\n    "empty": "Der Korb ist leer geworden"\n  }\n}\n',
    "locales/en.json": '{\n  "cart": {\n    "empty": "Nothing is left to buy",\n    "full": "Full"\n  }\n}\n',
    "web/basket.ts": 'export function notice() {\n  return t("cart.empty");\n}\n',
    "web/cart.ts": "// Nothing to buy is left in an empty cart.\nexport function emptyCart() {}\n",
    "po/fr.po": 'msgid "Pay at the till"\nmsgstr "Payez donc en caisse"\n',
    "templates/till.html": "<h1>{% trans 'Pay at the till' %}</h1>\n",
    "api/urls.py": FILLER + 'def routes():\n    add("orders/<int:id>/refund/", undo)\n',
    "api/orders.py": "# Orders and the refund of orders, for the api.\ndef refund_orders(): ...\n",
    "api/stock.py": FILLER + 'def take(name):\n    raise Short(f"Only {count} of {name} are in the warehouse today")\n',
    "styles/page.scss": ".sticky-banner {\n  position: fixed;\n}\n",
}


@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ('shows "Nothing is left to buy" too soon', ['"empty": "Nothing is left to buy",', 'return t("cart.empty");']),
        ("Der Korb ist leer geworden", ["Der Korb ist leer", 'return t("cart.empty");']),
        ("reword cart.empty", ['"empty": "Nothing is left to buy",', 'return t("cart.empty");']),
        ("typo in 'Payez donc en caisse'", ["msgstr", "{% trans 'Pay at the till' %}"]),
        ("GET /api/orders/12/refund/ fails", ['add("orders/<int:id>/refund/", undo)']),
        ('we get "Only 3 of nails are in the warehouse today"', ["raise Short("]),
        ("the sticky banner overlaps", ["position: fixed;"]),
        ("crash at api/stock.py:30", ["return 14"]),
    ],
)
def test_text_leads_to_its_line_and_on_to_the_code(root, tools, query, lines):
    write_tree(root, APP)
    text = tools("project_map", query=query)["text"]
    assert [line for line in lines if line not in text] == []


def test_a_function_that_stands_out_is_shown_whole(root, tools):
    body = "".join(f"    total += {n}\n" for n in range(40))
    write_tree(root, {"a.py": f"{FILLER}def settle_invoice():\n{body}{FILLER}", "b.py": "# invoice\n"})
    assert tools("project_map", query="settle_invoice")["passages"][0] == {"file": "a.py", "line": 61, "endLine": 101}


def test_a_matching_test_leads_to_the_source_that_it_tests(root, tools):
    test = "import money\ndef test_halves_go_to_even():\n    assert money.fix(2.5) == 2\n"
    write_tree(root, {"money.py": "def fix(x): ...\n", "other.py": "def f(): ...\n", "tests/test_money.py": test})
    files = tools("project_map", query="halves go to even")["files"]
    assert [entry["file"] for entry in files if entry["score"]] == ["money.py", "tests/test_money.py"]


def test_past_commits_lead_to_the_files_that_they_changed(root, tools):
    def commit(subject, files):
        write_tree(root, files)
        for words in (["add", "-A"], ["-c", "user.name=a", "-c", "user.email=a@a", "commit", "-qm", subject]):
            subprocess.run(["git", *words], cwd=root, check=True)

    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    commit("Start", {"a.py": "def draw(): ...\n", "z.py": "def draw(): ...\n"})
    assert tools("project_map", query="flicker on draw")["files"][0]["file"] == "a.py"
    commit("Tidy", {"a.py": "def draw(): 1\n"})
    commit("Stop the flicker", {"z.py": "def draw(): 1\n"})
    assert tools("project_map", query="flicker on draw")["files"][0]["file"] == "z.py"


def test_a_passage_says_where_its_function_is_named(root, tools):
    files = {"tax.py": "def add_levy(net):\n    return net  # rounding\n", "tests/test_tax.py": "add_levy(1)\n"}
    write_tree(root, files | {"till.py": "from tax import add_levy\ndef pay():\n    add_levy(2)\n"})
    assert "add_levy is named at: till.py:3 pay; 1 in tests" in tools("project_map", query="rounding")["text"]
