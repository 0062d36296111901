"""The ways in which a call ends early."""

import threading
from collections.abc import Callable


class InputError(Exception):
    """The call was wrong. The message is one line that names the argument and the cure."""

    def __init__(self, message: str) -> None:
        # It quotes the caller, whose text may hold a line break or a terminal escape.
        super().__init__("".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in message))


class Interruption(Exception):
    """No fault. Whatever catches errors lets these pass."""


class Cancelled(Interruption):
    """The caller no longer wants the answer."""


class Cancellation(threading.Event):
    """Set by the caller; long work calls `check` between steps."""

    give_way: Callable[[], None] | None = None
    """Pauses the work for more urgent work."""

    def check(self) -> None:
        if give_way := self.give_way:
            give_way()
        if self.is_set():
            raise Cancelled


class NotReady(Interruption):
    """An early view was asked for what only the whole index knows."""


class Closed(Exception):
    """The index was closed under a call: its folder was removed, or its settings changed."""
