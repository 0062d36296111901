"""The two ways in which a call ends early."""

import threading


class InputError(Exception):
    """The call was wrong. The message is one line that names the argument and the cure."""


class Cancelled(Exception):
    """The caller no longer wants the answer."""


class Cancellation(threading.Event):
    """Set by the caller; long work calls `check` between steps."""

    def check(self) -> None:
        if self.is_set():
            raise Cancelled
