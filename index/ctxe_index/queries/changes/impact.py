"""The callers and implementations of changed symbols that the change has not touched."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.answers import Declaration, Occurrence, qualified
from ctxe_index.model.facts import Symbol
from ctxe_index.model.roles import role_of
from ctxe_index.queries.changes.deadline import Deadline
from ctxe_index.queries.changes.files import Untouched
from ctxe_index.queries.changes.symbols import SymbolChange
from ctxe_index.queries.names import namesakes
from ctxe_index.queries.navigation.accounting import account_for
from ctxe_index.queries.navigation.navigator import Navigator
from ctxe_index.queries.text.mentions import Mention

MAX_SUBJECTS = 60
COMMON_FILES = 40
"""For a changed body whose name more files hold, only the certain uses are worth finding."""


class Caller(NamedTuple):
    use: Occurrence
    certain: bool
    via: Declaration | None = None


class Impact(NamedTuple):
    """Of one symbol."""

    name: str
    is_signature: bool
    callers: list[Caller]
    implementations: list[Declaration]
    mentions: list[Mention]
    """Of a changed signature's name in strings, templates and configs, through which it may be called."""
    uses: list[Occurrence]
    """All certain ones, touched or not."""
    unresolved: Sequence[str] = ()
    only_certain: bool = False


class Impacts(NamedTuple):
    found: list[Impact]
    """Those of changed signatures first."""
    skipped: list[str]
    """The symbols for which there was no time."""


def impacts_of(
    view: View, navigator: Navigator, changes: Sequence[SymbolChange], untouched: Untouched, deadline: Deadline
) -> Impacts:
    found: list[Impact] = []
    skipped = []
    for (path, name), (change, symbols) in _subjects(view, changes).items():
        if len(found) >= MAX_SUBJECTS or deadline.has_passed:
            skipped.append(name)
        elif change.how == "added":
            # A new member of an interface concerns only those that must implement it.
            own = {each.container.rpartition(".")[2] for _, each in view.symbols_named(change.latest.symbol.name)}
            heirs = navigator.implementations(path, symbols[0].line, symbols[0].column)
            found.append(Impact(name, True, [], [heir for heir in heirs if heir.name not in own], [], []))
        else:
            found.append(_impact(view, navigator, path, symbols, change.how != "body", untouched))
    return Impacts(found, skipped)


def _subjects(view: View, changes: Sequence[SymbolChange]) -> dict[tuple[str, str], tuple[SymbolChange, list[Symbol]]]:
    """Each with its declarations in the view, which may be of a later tree than the change's."""
    subjects: dict[tuple[str, str], tuple[SymbolChange, list[Symbol]]] = {}
    added = {(each.latest.path, qualified(each.latest.symbol)) for each in changes if each.how == "added"}
    for change in sorted(changes, key=lambda each: (each.how == "body", role_of(each.latest.path) != "source")):
        path, symbol = change.latest[:2]
        if change.how == "moved" or not view.is_file(path) or not (rules := view.rules_for(path)) or rules.only_uses:
            continue
        if change.how == "added":
            holders = [each for each in view.symbols_in(path) if qualified(each) == symbol.container]
            is_required = symbol.kind == "method" and (path, symbol.container) not in added
            symbols = [each for each in holders if each.kind in ("interface", "trait") and is_required]
        else:
            # Where a removed symbol has a namesake left, an overload is gone.
            symbols = namesakes(view.symbols_in(path), symbol)
            symbols = [each for each in symbols if each.signature == symbol.signature] or symbols
        if symbols:
            subjects.setdefault((path, qualified(symbol)), (change, []))[1].extend(symbols)
    return subjects


def _impact(
    view: View, navigator: Navigator, path: str, symbols: list[Symbol], is_signature: bool, untouched: Untouched
) -> Impact:
    name, positions = qualified(symbols[0]), [(path, each.line, each.column) for each in symbols]
    if not is_signature and len(view.words.holding(symbols[0].name)) > COMMON_FILES:
        uses = navigator.references_to(positions, possible=False).certain
        waiting = [Caller(use, True) for use in uses if use.role != "import" and untouched.statement(*use[:2])]
        return Impact(name, False, waiting, [], [], uses, only_certain=True)
    account = account_for(view, navigator, symbols[0].name, positions)
    callers = [
        *(Caller(use, True) for use in account.certain),
        *(Caller(use, False, base) for use, base in account.via),
        *(Caller(use, False) for use in account.possible),
    ]
    implementations = account.implementations
    if is_signature and symbols[0].kind in ("class", "interface", "trait"):
        implementations = navigator.implementations(path, symbols[0].line, symbols[0].column)
    mentions = [each for each in account.mentions.listed if each.kind == "code"] if is_signature else []
    return Impact(
        name,
        is_signature,
        [each for each in callers if each.use.role != "import" and untouched.statement(*each.use[:2])],
        [each for each in implementations if untouched.statement(each.path, each.line)],
        [each for each in mentions if untouched.statement(each.path, each.hit.line)],
        account.certain,
        account.unresolved,
    )
