"""Objects that outlive one call."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

K = TypeVar("K")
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


class SharedCache(Generic[K, T]):
    """A least-recently-used cache that threads share. Without `size_of`, each value counts as 1."""

    def __init__(self, capacity: int, size_of: Callable[[T], int] | None = None) -> None:
        from cachetools import LRUCache  # The shell's quickest calls keep nothing.

        # A value larger than the whole cache is still worth keeping, alone.
        self._cache: LRUCache[K, T] = LRUCache(capacity, size_of and (lambda value: min(size_of(value), capacity)))
        self._lock = threading.Lock()

    def get(self, key: K) -> T | None:
        with self._lock:
            return self._cache.get(key)

    def put(self, key: K, value: T) -> None:
        with self._lock:
            self._cache[key] = value
