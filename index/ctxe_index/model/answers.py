"""What navigation answers. Lines are 1-based; columns are 0-based UTF-8 bytes into `Source.text`."""

from typing import Literal, NamedTuple

from ctxe_index.model.facts import Kind, Symbol

DeclarationKind = Kind | Literal["module", "parameter", "type parameter"]
Role = Literal["declaration", "import", "read", "write", "call"]


class Declaration(NamedTuple):
    """`path, line, column` is a position for further questions, except that a module has an empty span on line 1."""

    path: str
    line: int
    column: int
    end_column: int
    name: str
    kind: DeclarationKind
    container: str
    """The dotted names of what it belongs to, or ""."""
    start_line: int
    """The first line of the whole declaration, decorators included."""
    end_line: int


class Occurrence(NamedTuple):
    """One name in the code."""

    path: str
    line: int
    column: int
    end_column: int
    name: str
    """As it is spelled here, which may be an alias."""
    role: Role
    enclosing: Declaration | None
    """The innermost named function or type around it."""


class Hover(NamedTuple):
    subject: Occurrence
    declaration: Declaration
    signature: str
    doc: str
    """Without quotes, comment marks or indentation; "" where there is none."""


class References(NamedTuple):
    """Uses are sorted by position, and hold no declarations."""

    declarations: list[Declaration]
    certain: list[Occurrence]
    possible: list[Occurrence]
    """The same member name, on a receiver that cannot be resolved; or a use on which inference gave up."""


class Calls(NamedTuple):
    """The calls between two declarations."""

    other: Declaration
    """The caller of incoming calls (a module, for calls outside any function); the callee of outgoing ones."""
    sites: list[Occurrence]


def qualified(symbol: Symbol | Declaration) -> str:
    return f"{symbol.container}.{symbol.name}" if symbol.container else symbol.name
