import shutil
from contextlib import closing

import pytest

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from ctxe_server.ledger import tables
from tests.server.ledger.support import FILLER, ledger_in, run_sql, write_shop
from tests.support import Tools, ctxe, git, write_tree


@pytest.fixture(autouse=True)
def shop(root):
    write_shop(root)


def totals(tools):
    return tools("project_savings")["aggregate"]


def earned(tools):
    """The baseline of each call, the oldest first."""
    return [call["naiveTokens"] for call in reversed(tools("project_savings")["recent"])]


def tokens_of(file):
    return estimate_tokens(file.read_text())


def test_a_search_is_set_against_the_file_that_it_hit(tools, root):
    output, naive = estimate_tokens(tools("project_symbols_find", name="total")["text"]), tokens_of(root / "cart.py")
    grep = estimate_tokens("cart.py:1:def total()\n")
    assert totals(tools) == {
        "grepCalls": 1,
        "grepTokens": grep,
        "savedVsGrep": grep - output,
        "calls": 1,
        "failures": 0,
        "dupCalls": 0,
        "outputTokens": output,
        "naiveTokens": naive,
        "savedTokens": naive - output,
        "savedPct": round(100 * (naive - output) / naive, 1),
    }


def test_an_answer_longer_than_its_baseline_is_a_loss(tools):
    tools("project_slice_read", path="tiny.py")
    assert totals(tools)["naiveTokens"] > 0 > totals(tools)["savedTokens"]
    assert tools("project_savings")["text"].startswith("Lost ")


@pytest.mark.parametrize("tool", ["project_files", "project_index_status"])
def test_a_call_with_no_baseline_costs_its_output(tools, tool):
    output = estimate_tokens(tools(tool)["text"])
    assert totals(tools)["savedTokens"] == -output


@pytest.mark.parametrize(
    ("tool", "arguments", "read_instead"),
    [
        (
            "project_search",
            {"pattern": r"def \w+\("},
            "cart.py:1:def total(): ...\ncart.py:2:def empty(): ...\ntiny.py:1:def tax(): ...\n",
        ),
        ("project_search", {"pattern": "LIMIT", "limit": 1}, "cart.py:3:LIMIT_0 = 0\n"),
        ("project_search", {"pattern": "absent"}, ""),
        ("project_imports", {"file": "tiny.py"}, "till.py:1:import tiny\n"),
        ("project_slice_read", {"path": "cart.py", "lengthBytes": 9}, "def total"),
    ],
)
def test_an_answer_is_set_against_what_grep_would_print(tools, root, tool, arguments, read_instead):
    write_tree(root, {"till.py": "import tiny\n"})
    output, grep = estimate_tokens(tools(tool, **arguments)["text"]), estimate_tokens(read_instead)
    assert [totals(tools)[key] for key in ("grepCalls", "grepTokens", "savedVsGrep")] == [1, grep, grep - output]


@pytest.mark.parametrize("bundle", ["", "var a=b.total(c,1)||{d:e};" * 2000], ids=["plain", "minified"])
def test_references_are_set_against_every_line_that_holds_the_name(tools, root, bundle):
    files = {
        "till.py": "from cart import total\ntotal()\n",
        "notes.md": "The total.\nA subtotal.\n",
        "a.min.js": bundle,
    }
    write_tree(root, files)
    tools("project_references", symbol="total", file="cart.py")
    lines = [
        "cart.py:1:def total(): ...",
        "till.py:1:from cart import total",
        "till.py:2:total()",
        "notes.md:1:The total.",
    ]
    assert totals(tools)["grepTokens"] == pytest.approx(
        estimate_tokens("\n".join([*lines, bundle])), rel=0.4 if bundle else 0.15
    )


def test_a_read_is_set_against_its_range_with_a_margin(tools):
    tools("project_read", symbol=["LIMIT_50", "LIMIT_51"])
    margin = estimate_tokens("".join(f"LIMIT_{n} = {n}\n" for n in (*range(40, 50), *range(52, 62))))
    assert totals(tools)["savedVsGrep"] == pytest.approx(margin, abs=3)


def test_a_repeat_costs_its_output_and_other_calls_are_not_compared(tools):
    output = estimate_tokens(tools("project_search", pattern="LIMIT")["text"])
    first = totals(tools)["savedVsGrep"]
    tools("project_search", pattern="LIMIT")
    tools("project_files")
    with pytest.raises(InputError):
        tools("project_search", pattern="(")
    assert (totals(tools)["grepCalls"], totals(tools)["savedVsGrep"]) == (2, first - output)


def test_a_page_for_people_is_not_charged(tools, root, tmp_path):
    assert ctxe("map", "--html", tmp_path / "graph.html", cwd=root).returncode == 0
    assert totals(tools)["calls"] == 0


def test_a_subfolder_and_a_worktree_count_for_their_project(root, tmp_path):
    git(write_tree(root, {"sub/a.py": ""}), "init", "-q")
    git(root, "commit", "--allow-empty", "-m", "first")
    git(root, "worktree", "add", tmp_path / "branch")
    for calls, folder in enumerate([root / "sub", tmp_path / "branch"], 1):
        with closing(Tools(folder)) as tools:
            tools("project_files")
            savings = tools("project_savings", root=str(folder))
        assert (list(savings["byRoot"]), savings["aggregate"]["calls"], savings["aggregate"]["dupCalls"]) == (
            [str(root)],
            calls,
            0,
        )


def test_a_file_is_credited_once_until_it_changes(tools, root):
    before = tokens_of(root / "cart.py")
    tools("project_symbols_find", name="total")
    tools("project_symbols_find", name="empty")
    tools("project_slice_read", path="cart.py", lengthBytes=10)
    write_tree(root, {"cart.py": f"def count(): ...\n{FILLER}"})
    tools("project_symbols_find", name="count")
    assert earned(tools) == [before, 0, 0, tokens_of(root / "cart.py")]


def test_a_new_server_credits_a_file_again(tools, root):
    tools("project_symbols_find", name="total")
    with closing(Tools(root)) as second:
        second("project_symbols_find", name="total")
    assert earned(tools) == [tokens_of(root / "cart.py")] * 2


def test_the_shell_credits_a_file_once_an_hour(root, home, tools):
    def find(name):
        with closing(Tools(root, shell=True)) as shell:
            shell("project_symbols_find", name=name)

    for name in ("total", "total", "empty"):
        find(name)
    run_sql(ledger_in(home), f"UPDATE seen_in_shell SET at = at - {tables.SHELL_MEMORY_MS}")
    find("total")
    assert earned(tools) == [tokens_of(root / "cart.py"), 0, 0, tokens_of(root / "cart.py")]
    assert totals(tools)["dupCalls"] == 1


def test_a_repeat_has_the_same_effective_arguments(tools, root):
    tools("project_symbols_find", name="total", file="cart.py")
    tools("project_symbols_find", file="cart.py", exact=False, limit="120", kind=None, name="total")
    tools("project_symbols_find", name="total", file=str(root / "cart.py"), root=f"{root}/../project/")
    assert totals(tools)["dupCalls"] == 2
    tools("project_symbols_find", name="total", boostFiles=["cart.py", "tiny.py"])
    tools("project_symbols_find", name="total", boostFiles=["tiny.py", "cart.py"])
    assert totals(tools)["dupCalls"] == 2
    assert list(tools("project_savings")["byRoot"]) == [str(root)]


@pytest.mark.parametrize("arguments", [{"limit": "many"}, {"nmae": "x"}, {"file": "gone.py"}, {"root": "/nowhere"}])
def test_a_failure_is_recorded_under_its_root_and_costs_its_message(tools, root, arguments):
    with pytest.raises(InputError) as raised:
        tools("project_symbols_find", name="total", **arguments)
    [(under, counted)] = tools("project_savings")["byRoot"].items()
    assert (under, counted["calls"], counted["failures"]) == (str(root), 1, 1)
    assert counted["savedTokens"] == -estimate_tokens(str(raised.value))


def test_a_call_that_failed_earns_when_it_succeeds(tools, root):
    with pytest.raises(InputError):
        tools("project_slice_read", path="late.log")
    write_tree(root, {"late.log": FILLER})
    tools("project_slice_read", path="late.log")
    assert earned(tools) == [0, tokens_of(root / "late.log")]


def test_reading_a_spill_file_earns_nothing(tools):
    tools("project_slice_read", path=tools("project_symbols_find", name="LIMIT")["spillPath"])
    assert earned(tools)[1] == 0


def test_the_accounting_tools_are_not_counted(tools):
    tools("project_cost_probe", symbol="total")
    tools("project_savings")
    assert totals(tools)["calls"] == 0


def test_totals_outlive_the_rows_and_the_cache(root, home):
    with closing(Tools(root, savingsMaxRows=3)) as tools:
        for limit in range(1, 9):
            tools("project_files", limit=limit)
    shutil.rmtree(home / "cache")
    with closing(Tools(root)) as tools:
        assert (totals(tools)["calls"], len(earned(tools))) == (8, 3)


def test_a_repository_trims_only_its_own_rows(root, tmp_path):
    other = write_tree(tmp_path / "other", {".ctxe.toml": "savingsMaxRows = 0"})
    with closing(Tools(root, other)) as tools:
        tools("project_files")
        tools("project_files", root=str(other))
        assert [call["root"] for call in tools("project_savings")["recent"]] == [str(root)]


def test_nothing_is_written_when_savings_are_off(root, home):
    with closing(Tools(root, savingsEnabled=False)) as tools:
        tools("project_symbols_find", name="total")
        with pytest.raises(InputError):
            tools("project_symbols_find")
        savings = tools("project_savings")
    assert savings["aggregate"]["calls"] == 0
    assert "savingsEnabled is false" in savings["text"]
    assert not (home / "data").exists()


def test_the_ledger_holds_no_source_and_no_argument(root, home):
    write_tree(root, {"vault.py": "def hidden_name(): return 'hidden value'"})
    for shell in (False, True):
        with closing(Tools(root, shell=shell)) as tools:
            tools("project_symbols_find", name="hidden_name")
            tools("project_slice_read", path="vault.py", find="hidden value")
            with pytest.raises(InputError):
                tools("project_slice_read", path="hidden.py")
    written = b"".join(file.read_bytes() for file in (home / "data").iterdir())
    assert b"project_slice_read" in written
    assert b"hidden" not in written
    assert b"vault" not in written
