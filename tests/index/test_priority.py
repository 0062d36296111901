from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from ctxe_index.base.errors import Cancellation, Cancelled
from ctxe_index.indexing import priority
from ctxe_index.indexing.priority import Priority


def test_heavy_work_pauses_until_the_cheap_query_ends(monkeypatch):
    monkeypatch.setattr(priority, "HEAD_START_SECONDS", 60)
    order, cancellation = Priority(), Cancellation()
    with ThreadPoolExecutor() as threads, order.heavy(cancellation):
        with order.cheap():
            step = threads.submit(cancellation.check)
            assert not wait([step], 0.05).done
        step.result(30)


def test_a_cheap_query_that_is_stuck_holds_nothing_up(monkeypatch):
    monkeypatch.setattr(priority, "HEAD_START_SECONDS", 0.01)
    order, cancellation = Priority(), Cancellation()
    with ThreadPoolExecutor() as threads, order.heavy(cancellation), order.cheap():
        assert threads.submit(cancellation.check).result(30) is None


def test_a_heavy_query_can_be_cancelled_in_the_queue_and_does_not_wait_for_ever(monkeypatch):
    order, cancelled = Priority(), Cancellation()
    cancelled.set()
    with order.heavy(Cancellation()), order.heavy(Cancellation()):
        with pytest.raises(Cancelled), order.heavy(cancelled):
            pass
        monkeypatch.setattr(priority, "QUEUE_SECONDS", 0)
        with order.heavy(third := Cancellation()):
            assert third.give_way
