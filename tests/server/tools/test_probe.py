import pytest

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from tests.support import write_tree

CART = "class Cart:\n    def total(self): ...\n" + "# Nothing to see.\n" * 200
TILL = "from cart import Cart\nsubtotals = Cart().total()  # total\n"


def test_sets_a_search_against_its_files_and_grep(tools, root):
    write_tree(root, {"cart.py": CART.replace("\n", "\r\n").encode(), "till.py": TILL})
    found = tools("project_symbols_find", name="Cart.total")["text"]
    output, naive = estimate_tokens(found), estimate_tokens(CART)
    grep = "cart.py:2:    def total(self): ...\ntill.py:2:subtotals = Cart().total()  # total\n"
    probe = tools("project_cost_probe", symbol="Cart.total")
    assert "not of a bill" in probe.pop("text")
    assert probe == {
        "hits": 1,
        "outputChars": len(found),
        "outputTokens": output,
        "naiveBytes": (root / "cart.py").stat().st_size,
        "naiveTokens": naive,
        "savedTokens": naive - output,
        "savedPct": round(100 * (naive - output) / naive, 1),
        "grepTokens": estimate_tokens(grep),
        "savedVsGrep": estimate_tokens(grep) - output,
    }


def test_no_match_is_a_loss_and_no_error(tools, root):
    write_tree(root, {"cart.py": CART})
    probe = tools("project_cost_probe", symbol="(absent*")
    assert (probe["hits"], probe["naiveTokens"], probe["savedPct"], probe["grepTokens"]) == (0, 0, 0, 0)
    assert probe["savedTokens"] == -probe["outputTokens"] < 0


@pytest.mark.parametrize("symbol", [" ", "x" * 1001])
def test_a_bad_symbol_is_named_in_the_error(tools, symbol):
    with pytest.raises(InputError, match=r"^symbol must have"):
        tools("project_cost_probe", symbol=symbol)
