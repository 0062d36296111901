"""What is answered while the first index still parses."""

import threading

import pytest

from ctxe_index.base.errors import Cancellation, NotReady
from ctxe_index.indexing.barrier import EARLY
from ctxe_index.indexing.refresh import Refresh
from ctxe_index.queries.navigation.navigator import Navigator
from tests.support import open_index, write_tree

FILES = {
    "cart.ts": "export class Cart { total() {} }\n",
    "more.ts": "import './cart';\ndeclare module './cart' { interface Cart { tax(): void } }\n",
    "till.ts": "import { Cart } from './cart';\nnew Cart().total();\nnew Cart().tax();\n",
}


def test_only_a_member_that_an_augmentation_may_add_waits(root, home, monkeypatch):
    go_on, parse = threading.Event(), Refresh._parse
    monkeypatch.setattr(Refresh, "_parse", lambda *given: (go_on.wait(), parse(*given)))
    with open_index(write_tree(root, FILES), home / "index") as index:
        try:
            with index.view(Cancellation(), EARLY) as view:
                assert [found.path for found in Navigator(view).definition("till.ts", 2, 12)] == ["cart.ts"]
                with pytest.raises(NotReady):
                    Navigator(view).definition("till.ts", 3, 12)
        finally:
            go_on.set()
        with index.view(Cancellation()) as view:
            assert [found.path for found in Navigator(view).definition("till.ts", 3, 12)] == ["more.ts"]
