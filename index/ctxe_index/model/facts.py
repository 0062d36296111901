"""What a language reads from one file's bytes, and from nothing else."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Kind = Literal[
    "class",
    "interface",
    "struct",
    "trait",
    "enum",
    "type",
    "namespace",
    "function",
    "method",
    "constructor",
    "property",
    "field",
    "variable",
    "constant",
    "macro",
    "heading",
    "table",
    "message",
    "service",
    "key",
]
TYPE_KINDS = ("class", "interface", "struct", "trait", "enum", "namespace", "table", "message", "service")
CALLABLE_KINDS = ("function", "method", "constructor")
NAMED_BY_FILE = ""
"""Stands for the name of a first symbol that is the whole file, as a component is. The file's own name fills it in."""


class Symbol(NamedTuple):
    """A declaration. Lines are 1-based and inclusive."""

    name: str
    kind: Kind
    container: str
    """The dotted names of what it belongs to, or "". A Go method belongs to its receiver."""
    depth: int
    """How many other symbols enclose it in the text."""
    start_line: int
    """The first line of its doc comment or decorators."""
    line: int
    """The line that holds the name."""
    column: int
    """Where the name starts, in UTF-8 bytes."""
    end_line: int
    signature: str
    """The header on one line, without decorators or body."""
    uncertain: bool = False
    """Whether a syntax error leaves `end_line` in doubt."""


class Import(NamedTuple):
    specifier: str
    line: int
    names: tuple[str, ...] = ()
    """The names taken, in languages where they decide which files are reached."""
    form: str = ""
    """The language's own tag, where forms resolve differently."""


class Facts(NamedTuple):
    symbols: Sequence[Symbol]
    """In the order of the text: a symbol comes before those that it encloses."""
    imports: Sequence[Import] = ()
    provides: Sequence[str] = ()
    """Keys under which `Tree.providers` finds this file, such as "jvm:com.example"."""
