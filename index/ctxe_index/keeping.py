"""Objects that outlive one call."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Keeper:
    """`kept(factory)` gives the one object that `factory()` made for this owner. Threads share it."""

    def __init__(self) -> None:
        self._objects: dict[Callable[[], Any], Any] = {}
        self._lock = threading.RLock()

    def __call__(self, factory: Callable[[], T]) -> T:
        with self._lock:
            if factory not in self._objects:
                self._objects[factory] = factory()
            kept: T = self._objects[factory]
            return kept

    def close(self) -> None:
        """Drop everything, closing what can be closed."""
        with self._lock:
            objects, self._objects = self._objects, {}
        for kept in objects.values():
            if close := getattr(kept, "close", None):
                close()
