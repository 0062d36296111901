"""How far a long refresh has come."""

from typing import NamedTuple


class Progress(NamedTuple):
    root: str
    done: int
    total: int
    finished: bool = False


class StillIndexing(Exception):
    """The caller's patience ended before the refresh did. The refresh goes on."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(f"indexed {progress.done} of {progress.total} files")
        self.progress = progress
