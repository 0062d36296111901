"""The tree of a function's callers or callees."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ctxe_index.model.answers import Declaration, Occurrence
from ctxe_index.model.facts import TYPE_KINDS
from ctxe_index.model.roles import role_of
from ctxe_index.queries.navigation.accounting import account_for
from ctxe_index.queries.navigation.navigator import Navigator, Position
from ctxe_index.queries.text.search import Wanted, rank

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View

MAX_EXPANDED = 60
MAX_FOLLOWED_OVERRIDES = 8
"""A method with more is an extension point, and its overrides are no part of one flow."""


@dataclass(slots=True)
class Node:
    function: Declaration | None
    """None for code outside any function."""
    sites: list[Occurrence] = field(default_factory=list)
    """The calls between it and its parent. An override has none."""
    depth: int = 0
    via: Declaration | None = None
    """The base's member that the calls name."""
    is_certain: bool = True
    children: list[Node] = field(default_factory=list)
    is_repeat: bool = False
    """Its children stand elsewhere in the tree."""
    is_cut: bool = False
    """It lies within the depth, but the tree grew too large to follow it."""
    possible: int = 0
    """Its possible uses. Only the root's are children."""
    mentions: int = 0
    """Of its name, in code, among which more callers may be."""
    unresolved: list[Occurrence] = field(default_factory=list)
    """Its calls that lead to nothing known, by a name that the project declares."""
    overrides_left: int = 0
    filtered: int = 0
    """How many of its callees, or of the lines with its name, the filters left out."""

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()


def call_tree(
    view: View, navigator: Navigator, positions: Sequence[Position], depth: int, wanted: Wanted, *, inward: bool
) -> Node | None:
    """Breadth first, so that a function is followed where it is nearest. None where nothing is declared."""
    if not (found := [each for position in positions for each in navigator.namesakes(*position)]):
        return None
    root = Node(found[0])
    waiting, seen = deque([root]), {each[:3] for each in found}
    expanded = 0
    while waiting:
        node, expanded = waiting.popleft(), expanded + 1
        if expanded > MAX_EXPANDED or not node.function:
            node.is_cut = True
            continue
        own = positions if node is root else [node.function[:3]]
        (_add_callers if inward else _add_callees)(view, Navigator(view, navigator.shortfall), node, own, wanted)
        for child in node.children:
            if child.function and child.is_certain and (inward or child.function.kind not in TYPE_KINDS):
                child.is_repeat = child.function[:3] in seen
                if not child.is_repeat and child.depth < depth:
                    seen.add(child.function[:3])
                    waiting.append(child)
    return root


def _add_callers(view: View, navigator: Navigator, node: Node, own: Sequence[Position], wanted: Wanted) -> None:
    """Any use counts, since a function that is passed on is called later."""
    assert node.function
    account = account_for(view, navigator, node.function.name, own, wanted)
    uses = [
        *((use, None, True) for use in account.certain),
        *((use, base, True) for use, base in account.via),
        *((use, None, False) for use in account.possible if not node.depth),
    ]
    callers: dict[tuple[str, Declaration | None, bool], Node] = {}
    for use, base, is_certain in sorted(uses, key=lambda each: (not each[2], rank(view, each[0].path))):
        if use.role != "import":
            function = use.enclosing or _variable_around(view, use)
            caller = Node(function, [], node.depth + 1, base, is_certain)
            callers.setdefault((use.path, function, is_certain), caller).sites.append(use)
    node.children = list(callers.values())
    node.possible = len(account.possible) if node.depth else 0
    node.mentions = sum(mention.kind == "code" for mention in account.mentions.listed)
    node.is_cut = bool(account.unresolved)
    node.filtered = 0 if node.depth and node.children else account.filtered


def _variable_around(view: View, use: Occurrence) -> Declaration | None:
    """As in `const Row = memo(() => ...)`, or a table of handlers: whoever uses the variable may make the call."""
    for each in view.symbols_in(use.path):
        if each.kind in ("variable", "constant") and (each.line, each.column) < use[1:3] and use.line <= each.end_line:
            end = each.column + len(each.name.encode())
            lines = each.start_line, each.end_line
            return Declaration(use.path, each.line, each.column, end, each.name, each.kind, each.container, *lines)
    return None


def _constructor(view: View, navigator: Navigator, callee: Declaration) -> Declaration:
    """What a call of a class runs, where the project has just one such function; else the class."""
    rules = view.rules_for(callee.path) if callee.kind in TYPE_KINDS else None
    found = navigator.member(*callee[:3], rules.constructor) if rules and rules.constructor else []
    return found[0] if len(found) == 1 and found[0].path in view.words.rows else callee


def _add_callees(view: View, navigator: Navigator, node: Node, own: Sequence[Position], wanted: Wanted) -> None:
    callees: dict[Declaration, Node] = {}
    unwanted: set[Declaration] = set()
    for position in own:
        for site, callee in navigator.calls_in(*position):
            if callee is None:
                node.unresolved += [site] if view.symbols_named(site.name) else []
            elif wanted and not wanted(callee.path):
                unwanted.add(callee)
            elif callee.kind != "parameter":
                function = _constructor(view, navigator, callee)
                sites = callees.setdefault(function, Node(function, [], node.depth + 1)).sites
                sites += [site] * (site not in sites)
    node.filtered = len(unwanted)
    for callee, child in callees.items():
        node.children.append(child)
        overrides = _overrides(view, navigator, callee, wanted)
        if len(overrides) > MAX_FOLLOWED_OVERRIDES:
            child.overrides_left = len(overrides)
        else:
            node.children += [Node(each, [], child.depth, callee) for each in overrides if each not in callees]
    if node.function and not node.depth:
        overrides = _overrides(view, navigator, node.function, wanted)
        node.children += [Node(each, [], 0, node.function) for each in overrides[:MAX_FOLLOWED_OVERRIDES]]
        node.overrides_left = len(overrides[MAX_FOLLOWED_OVERRIDES:])


def _overrides(view: View, navigator: Navigator, callee: Declaration, wanted: Wanted) -> list[Declaration]:
    if callee.kind not in ("method", "property", "field"):
        return []
    roles = ("source", role_of(callee.path))  # A test's double is no part of the product's flow.
    places = [
        (path, symbol.line, symbol.column)
        for path, symbol in view.symbols_named(callee.name)
        if symbol.container and role_of(path) in roles and (not wanted or wanted(path))
    ]
    return sorted(navigator.overrides_among(callee[:3], places), key=lambda each: rank(view, each.path))
