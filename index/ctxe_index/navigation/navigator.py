"""The questions that navigation answers."""

from typing import Any

from ctxe_index.navigation.answers import Calls, Declaration, Hover, Occurrence, References


class Navigator:
    """Answers on one view, for one thread. It is cheap to make: its caches live with the index.

    A position is a path, a 1-based line and a 0-based UTF-8 byte column, anywhere in a name or just after it.
    An unknown file, a language with no navigation, or a position on no name gives an empty answer.
    """

    def __init__(self, view: Any) -> None:
        self._view = view

    def definition(self, path: str, line: int, column: int) -> list[Declaration]:
        """What the name means, through imports and aliases; the best first.

        Several come back for overloads, names that are bound more than once, and receivers of several types.
        """
        raise NotImplementedError

    def hover(self, path: str, line: int, column: int) -> Hover | None:
        raise NotImplementedError

    def references(self, path: str, line: int, column: int, *, possible: bool = True) -> References:
        """The uses of what the name means. Without `possible`, only files that can see it are read."""
        raise NotImplementedError

    def highlights(self, path: str, line: int, column: int) -> list[Occurrence]:
        """The declarations and certain uses in the same file."""
        raise NotImplementedError

    def implementations(self, path: str, line: int, column: int) -> list[Declaration]:
        """All subtypes of a type, direct or not; all overrides of a member."""
        raise NotImplementedError

    def incoming_calls(self, path: str, line: int, column: int) -> list[Calls]:
        raise NotImplementedError

    def outgoing_calls(self, path: str, line: int, column: int) -> list[Calls]:
        raise NotImplementedError

    def supertypes(self, path: str, line: int, column: int) -> list[Declaration]:
        """The direct ones that the project declares."""
        raise NotImplementedError

    def subtypes(self, path: str, line: int, column: int) -> list[Declaration]:
        """The direct ones."""
        raise NotImplementedError

    def names_on(self, path: str, line: int) -> list[Occurrence]:
        """The declarations and uses on a line, from left to right."""
        raise NotImplementedError

    def member(self, path: str, line: int, column: int, name: str) -> list[Declaration]:
        """The member of the type at the position, its own or inherited."""
        raise NotImplementedError
