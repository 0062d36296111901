"""How a tool is defined, once, for every bridge."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypedDict, TypeVar

import attrs

from ctxe_server.inputs.fields import Spec

if TYPE_CHECKING:
    from ctxe_server.calls.call import Call

DEFAULT_BUDGET = 2000


class Result(TypedDict):
    """The base of every result. Keys are spelled as on the wire."""

    text: str


A = TypeVar("A")
R = TypeVar("R", bound=Result)


@attrs.frozen
class Tool(Generic[A, R]):
    name: str
    summary: str
    """What a model reads when it chooses a tool. Every token is paid on every turn."""
    arguments: type[A]
    """A frozen attrs class of `argument` fields; snake case here, camel case on the wire."""
    run: Callable[[A, Call], R]
    recorded: bool = True
    """Whether the savings ledger counts its calls."""


def argument(
    help: str,
    default: Any = attrs.NOTHING,
    *,
    positional: bool = False,
    everyday: bool = False,
    minimum: float | None = None,
    maximum: float | None = None,
    convert: Callable[[object], Any] | None = None,
) -> Any:
    """A field of type str, int, float, bool, a Literal or tuple[str, ...], or one of those or None.

    `positional` needs no flag in the shell. `everyday` is in the short schema that agents see by default.
    """
    return attrs.field(default=default, metadata={Spec: Spec(help, positional, everyday, minimum, maximum, convert)})


def root_argument() -> Any:
    return argument("project folder, where there are several", None)


def limit_argument(*, everyday: bool = False) -> Any:
    return argument("most items to return (default: maxHits)", None, minimum=1, everyday=everyday)


def budget_argument(*, everyday: bool = True) -> Any:
    return argument("most tokens", DEFAULT_BUDGET, minimum=1, everyday=everyday)
