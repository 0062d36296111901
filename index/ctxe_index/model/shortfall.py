"""What keeps a request's answer from being complete."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Shortfall:
    """All resolvers of one request write to one, which is false while the answer is complete."""

    gave_up: bool = False
    """Whether inference ran into a limit."""
    uses: set[tuple[str, int, int]] = field(default_factory=set)
    """The path, line and column of each use on which it did."""
    unread: set[str] = field(default_factory=set)
    """Files that were needed, and could not be parsed."""
    crowded: dict[str, int] = field(default_factory=dict)
    """Names that too many types share for the ancestors of each to be searched, with their number."""
    refused: dict[str, str] = field(default_factory=dict)
    """Places of installed packages that could not be read, with the reasons. The answer may not depend on them."""
    lacks_augmentations: bool = False
    """During a first index. A name that means nothing without them has to wait for it."""

    def __bool__(self) -> bool:
        return self.gave_up or bool(self.unread or self.crowded)
