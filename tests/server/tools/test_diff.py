"""What a change consists of, what it affects and broke, and its tests."""

import pytest

from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.queries.changes import deadline
from tests.support import commit, git, write_tree

SHOP = {
    "shop/__init__.py": "",
    "shop/cart.py": """
        RATE = 5


        def tax(amount):
            return amount * RATE


        def round_up(amount):
            return int(amount) + 1


        class Cart:
            def total(self):
                return 1

            def is_empty(self):
                return True
    """,
    "shop/gift.py": """
        from shop.cart import Cart


        class Gift(Cart):
            def total(self):
                return 0
    """,
    "shop/till.py": """
        from shop.cart import Cart, round_up, tax


        def pay(cart: Cart):
            return tax(
                cart.total(),
            )


        def tip(cart: Cart, other):
            return round_up(tax(1)) + cart.is_empty() + other.is_empty()
    """,
    "page.html": "{{ cart.is_empty }}\n",
    "tests/test_money.py": "from shop.cart import tax\n\n\ndef test_it():\n    assert tax(1)\n",
    **{f"tests/test_{name}.py": "def test_it(): ...\n" for name in ("till", "a", "b", "c", "d")},
    "tests/conftest.py": "",
}


@pytest.fixture(autouse=True)
def shop(root):
    git(root, "init", "-q", "-b", "main")
    commit(root, "Start", SHOP)


def edit(root, path, old, new):
    text = (root / path).read_text()
    assert old in text
    (root / path).write_text(text.replace(old, new))


def changed(result):
    return {".".join(filter(None, [e.get("container"), e["name"]])): e["change"] for e in result["changed"]}


def places(entries):
    return [f"{entry['file']}:{entry['line']}{'' if entry['certain'] else '?'}" for entry in entries]


def test_a_clean_tree_has_no_change(tools, root):
    (root / "shop/cart.py").touch()
    result = tools("project_diff")
    assert result["text"] == "Working tree against HEAD: no change"
    assert result["changed"] == result["tests"] == []


def test_signatures_bodies_and_values_are_told_apart(tools, root):
    edit(root, "shop/cart.py", "tax(amount)", "tax(amount, rate)")
    edit(root, "shop/cart.py", "RATE = 5", "RATE = 6")
    edit(root, "shop/cart.py", "return True", "return False")
    edit(root, "shop/cart.py", "round_up(amount)", "round_up(\n    amount,\n)")
    write_tree(root, {"shop/new.py": "def fresh(): ...\n"})
    result = tools("project_diff")
    assert changed(result) == {
        "RATE": "body",
        "tax": "signature",
        "round_up": "body",
        "Cart.is_empty": "body",
        "fresh": "added",
    }
    assert "signature 4 tax: def tax(amount, rate) (was def tax(amount))" in result["text"]
    assert [entry["symbol"] for entry in result["callers"]][:3] == ["tax"] * 3


def test_a_change_far_into_a_long_signature_is_seen(tools, root):
    header = "def long(\n" + "".join(f"    parameter_{n}: int,\n" for n in range(40)) + "):\n    pass\n"
    commit(root, "Long", {"long.py": header})
    edit(root, "long.py", "39: int", "39: str")
    assert changed(tools("project_diff")) == {"long": "signature"}


def test_a_call_is_touched_if_any_of_its_lines_is(tools, root):
    edit(root, "shop/cart.py", "tax(amount)", "tax(amount, rate)")
    assert places(tools("project_diff")["callers"]) == ["shop/till.py:5", "shop/till.py:11", "tests/test_money.py:5"]
    edit(root, "shop/till.py", "cart.total(),\n", "cart.total(),\n        2,\n")
    expected = ["shop/till.py:12", "tests/test_money.py:5"]
    assert places(tools("project_diff")["callers"]) == expected
    narrowed = tools("project_diff", within="shop/cart.py")
    assert (changed(narrowed), places(narrowed["callers"])) == ({"tax": "signature"}, expected)


def test_overrides_of_a_changed_signature_are_listed(tools, root):
    edit(root, "shop/cart.py", "total(self)", "total(self, net)")
    result = tools("project_diff")
    assert places(result["callers"]) == ["shop/till.py:6", "shop/gift.py:5"]
    assert result["callers"][1]["implements"] and "Untouched implementations of Cart.total" in result["text"]


def test_a_new_method_of_an_interface_concerns_the_types_that_lack_it(tools, root):
    types = "export interface Shape {\n  area(): number;\n}\n"
    users = (
        "import { Shape } from './shape';\nclass Dot implements Shape {}\nclass Box implements Shape { grow() {} }\n"
    )
    commit(root, "Shapes", {"shape.ts": types, "all.ts": users})
    edit(root, "shape.ts", "}", "  grow(): void;\n}")
    assert places(tools("project_diff")["callers"]) == ["all.ts:2"]


def test_remaining_uses_of_a_removed_name_are_broken(tools, root):
    edit(root, "shop/cart.py", "round_up", "ceiling")
    edit(root, "shop/cart.py", "    def is_empty(self):\n        return True\n", "")
    result = tools("project_diff")
    assert changed(result) == {"round_up": "removed", "ceiling": "added", "Cart.is_empty": "removed"}
    assert places(result["broken"]) == ["shop/till.py:1", "shop/till.py:11", "page.html:1?"]
    assert "round_up (now 8 ceiling)" in result["text"]


def test_what_still_resolves_is_not_broken(tools, root):
    write_tree(root, {"other.py": "def round_up(): ...\n\n\nround_up()\n"})
    commit(root, "Other", {})
    edit(root, "shop/gift.py", "    def total(self):\n        return 0\n", "    ...\n")
    edit(
        root,
        "shop/cart.py",
        "def round_up(amount):\n    return int(amount) + 1\n",
        "from math import ceil as round_up\n",
    )
    result = tools("project_diff")
    assert changed(result) == {"Gift": "body", "Gift.total": "removed", "round_up": "removed"}
    assert result["broken"] == []


def test_a_new_use_of_a_removed_name_is_broken(tools, root):
    edit(root, "shop/cart.py", "RATE = 5\n", "")
    edit(root, "shop/cart.py", "amount * RATE", "RATE * amount")
    assert places(tools("project_diff")["broken"]) == ["shop/cart.py:4"]


def test_a_moved_symbol_breaks_the_imports_of_its_old_home(tools, root):
    source = "def round_up(amount):\n    return int(amount) + 1\n"
    edit(root, "shop/cart.py", source, "")
    edit(root, "shop/gift.py", "class Gift", source + "\n\nclass Gift")
    result = tools("project_diff")
    assert changed(result) == {"round_up": "moved"} and result["changed"][0]["oldFile"] == "shop/cart.py"
    assert places(result["broken"]) == ["shop/till.py:1", "shop/till.py:11"]


def test_a_removed_import_or_reexport_breaks_its_users(tools, root):
    files = {"a.ts": "export const a = 1;\n", "index.ts": "export { a } from './a';\n"}
    commit(root, "More", files | {"use.ts": "import { a } from './index';\n", "p.py": "import os\n\nos.getcwd()\n"})
    write_tree(root, {"index.ts": "export {};\n", "p.py": "\n\nos.getcwd()\n"})
    assert places(tools("project_diff")["broken"]) == ["p.py:2", "use.ts:1"]


def test_imports_of_a_file_that_is_gone_are_broken(tools, root):
    web = {"web/a.ts": "import './b';\nimport 'react';\n", "web/b.ts": "import './c';\nlet b;\n", "web/c.ts": ""}
    commit(root, "Web", web | {"top.py": "", "run.py": "import top\nfrom shop import gift\n"})
    (root / "web/deep").mkdir()
    git(root, "mv", "web/b.ts", "web/deep/b.ts")
    git(root, "rm", "-q", "top.py", "shop/gift.py")
    result = tools("project_diff")
    assert places(result["broken"]) == ["run.py:1", "run.py:2", "web/a.ts:1", "web/deep/b.ts:1"]
    assert {"file": "web/deep/b.ts", "change": "moved", "oldFile": "web/b.ts"} in result["files"]
    assert places(tools("project_diff", within="top.py")["broken"]) == ["run.py:1"]


def test_a_changed_config_breaks_the_imports_that_it_resolved(tools, root):
    config = '{"compilerOptions": {"paths": {"@/*": ["./web/*"]}}}'
    commit(root, "Web", {"tsconfig.json": config, "web/a.ts": "import 'react';\nimport '@/b';\n", "web/b.ts": ""})
    edit(root, "tsconfig.json", "@/", "~/")
    assert places(tools("project_diff")["broken"]) == ["web/a.ts:2"]
    (root / "tsconfig.json").unlink()
    assert places(tools("project_diff")["broken"]) == ["web/a.ts:2"]


def test_a_class_of_the_same_package_is_missed_without_an_import(tools, root):
    commit(root, "Java", {"p/A.java": "package p;\nclass A {}\n", "p/B.java": "package p;\nclass B { A a; }\n"})
    (root / "p/A.java").unlink()
    assert places(tools("project_diff")["broken"]) == ["p/B.java:2"]


def test_a_reordered_symbol_has_moved(tools, root):
    edit(root, "shop/cart.py", "RATE = 5\n", "")
    edit(root, "shop/cart.py", "return True\n", "return True\n\n\nRATE = 5\n")
    assert changed(tools("project_diff")) == {"RATE": "moved"}


def test_unsaved_buffers_count(tools, root):
    buffers = tools.workspace.buffers
    buffers.change(str(root / "shop/gift.py"), (root / "shop/gift.py").read_text().replace("0", "2"))
    buffers.change(str(root / "shop/draft.py"), "def draft(): ...\n")
    result = tools("project_diff")
    assert changed(result) == {"draft": "added", "Gift.total": "body"} and "shop/gift.py (unsaved)" in result["text"]


def test_tests_are_ranked_by_uses_names_and_history(tools, root):
    for round in range(2):
        commit(root, "Both", {"shop/gift.py": f"x = {round}\n", "tests/test_c.py": f"def test_{round}(): ...\n"})
    expected = {
        "shop/cart.py": ("amount * RATE", "tests/test_money.py", "uses tax"),
        "shop/till.py": ("cart.total()", "tests/test_till.py", "named after till.py"),
        "shop/gift.py": ("1", "tests/test_c.py", "changed with gift.py 2×"),
        "tests/test_d.py": ("...", "tests/test_d.py", "changed itself"),
    }
    for path, (old, test, reason) in expected.items():
        edit(root, path, old, "7")
        tests = tools("project_diff")["tests"]
        assert tests[0]["file"] == test and reason in tests[0]["reason"]
        assert len(tests) == 5 and "tests/conftest.py" not in [each["file"] for each in tests]
        git(root, "checkout", "-q", ".")


def test_revisions_ranges_and_merge_bases(tools, root):
    git(root, "checkout", "-qb", "work")
    commit(root, "One", {"one.py": "def one(): ...\n"})
    commit(root, "Two", {"two.py": "def two(): ...\n"})
    git(root, "checkout", "-q", "main")
    commit(root, "Aside", {"aside.py": "def aside(): ...\n"})
    git(root, "checkout", "-q", "work")
    write_tree(root, {"draft.py": "def draft(): ...\n"})
    expected = {
        "HEAD~1": "draft two",
        "main": "aside draft one two",
        "main...": "draft one two",
        "main...work": "one two",
        "HEAD~2..HEAD~1": "one",
        "HEAD^!": "two",
        "main^!": "aside",
    }
    for revision, names in expected.items():
        result = tools("project_diff", revision=revision)
        assert " ".join(sorted(changed(result))) == names
        assert ("the working tree's" in result["text"]) == (revision == "main^!")
    assert changed(tools("project_diff", revision="HEAD~2^!"))["tax"] == "added"


def test_the_callers_of_an_older_commit_are_the_working_trees(tools, root):
    edit(root, "shop/cart.py", "tax(amount)", "tax(amount, rate)")
    commit(root, "Rate", {})
    edit(root, "shop/cart.py", "RATE = 5", "\n\nRATE = 5")
    commit(root, "Later", {"later.py": "from shop.cart import tax\n\ntax(1, 2)\n"})
    result = tools("project_diff", revision="HEAD~^!")
    assert result["changed"][0]["line"] == 4 and "later.py:3" in places(result["callers"])
    assert "Callers, broken uses and tests are the working tree's" in result["text"]
    assert result["caveats"] == result["text"].splitlines()[1:2]


def test_a_root_below_the_top_sees_its_own_files(tools, root):
    edit(root, "shop/cart.py", "return True", "return False")
    edit(root, "page.html", "cart", "basket")
    assert tools("project_diff", root=str(root / "shop"))["files"] == [{"file": "cart.py", "change": "modified"}]


def test_lock_files_and_generated_code_fold_to_a_line(tools, root):
    generated = "# Code generated by a tool. DO NOT EDIT.\ndef made(): ...\n"
    write_tree(root, {"package-lock.json": "{}\n" * 5000, "made.py": generated})
    result = tools("project_diff")
    assert result["changed"] == [] and "Generated: made.py (added) package-lock.json (added)" in result["text"]


@pytest.mark.parametrize("budget", [120, 300, 2000])
def test_the_text_fits_its_budget_and_says_how_to_get_all(tools, root, budget):
    library = "".join(f"def function_{n}(a):\n    return {n}\n" for n in range(12))
    calls = "".join(f"lib.function_{n % 12}('a rather long argument, number {n}')\n" for n in range(240))
    commit(root, "Many", {"lib.py": library, "user.py": "import lib\n" + calls})
    edit(root, "lib.py", "(a)", "(a, b)")
    result = tools("project_diff", budget=budget)
    assert estimate_tokens(result["text"]) <= budget and "240 untouched uses" in result["text"]
    assert result["totals"]["callers"] == 240
    wider = int(result["text"].rpartition('"budget":')[2].strip(" }"))
    assert "left out" not in tools("project_diff", budget=wider)["text"]


def test_what_there_was_no_time_for_is_named(tools, root, monkeypatch):
    monkeypatch.setattr(deadline, "WAIT_SECONDS", -1)
    edit(root, "shop/cart.py", "tax(amount)", "tax(amount, rate)")
    edit(root, "shop/cart.py", "RATE = 5", "")
    text = tools("project_diff")["text"]
    assert "Callers not searched (narrow with within): tax" in text and "broken uses (narrow with within): RATE" in text
