"""project_references: every occurrence of a name, resolved as a compiler would; or the tree of its calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, NotRequired, TypedDict

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.model.answers import Declaration, Occurrence, qualified
from ctxe_index.queries.text.mentions import word_pattern
from ctxe_index.queries.text.search import Wanted
from ctxe_index.text.scanning import FileHits
from ctxe_server.calls import naming
from ctxe_server.calls.baselines import grep_tokens, overlong_tokens
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import (
    DEFAULT_BUDGET,
    Result,
    Tool,
    argument,
    budget_argument,
    limit_argument,
    root_argument,
)
from ctxe_server.calls.filters import path_filter, tests_argument, within_argument
from ctxe_server.calls.paging import Counts, page
from ctxe_server.calls.subject import Asked, Subject, Unsettled, asked_by, subject_of
from ctxe_server.inputs.paths import PLACE
from ctxe_server.render.account_text import AccountText, Listed, counts_of
from ctxe_server.render.budget import shares
from ctxe_server.render.call_tree import CallTreeText
from ctxe_server.render.coverage import unsearched_for_name
from ctxe_server.render.places import LineEntry, Place, line_entry, place_of
from ctxe_server.render.shortfalls import shortfall_lines
from ctxe_server.render.text import UNSAVED, shown
from ctxe_server.render.use_list import Quoter, Row, Section

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View
    from ctxe_index.queries.navigation.navigator import Navigator

MAX_SYMBOLS = 20
MAX_DEPTH = 10


@attrs.frozen
class Arguments:
    symbol: tuple[str, ...] = argument("names, or Class.method", (), positional=True, everyday=True)
    file: str | None = argument("narrows symbol", None, everyday=True)
    line: int | None = argument("in file: a declaration, or a use to resolve", None, minimum=1, everyday=True)
    within: tuple[str, ...] = within_argument(everyday=False)
    tests: bool = tests_argument()
    direction: Literal["in", "out"] = argument("out: callees", "in", everyday=True)
    depth: int = argument("levels of calls", 1, minimum=1, maximum=MAX_DEPTH, everyday=True)
    budget: int = budget_argument(everyday=False)
    limit: int | None = limit_argument()
    root: str | None = root_argument()


class UseEntry(LineEntry):
    column: int
    certain: bool
    via: NotRequired[str]
    depth: NotRequired[int]
    callee: NotRequired[Place]


class Uses(Result, Counts):
    definition: Place | None
    uses: list[UseEntry]
    mentions: list[LineEntry]
    implementations: list[Place]
    candidates: NotRequired[list[Place]]
    symbols: NotRequired[list[SymbolEntry]]


class SymbolEntry(TypedDict):
    """Where several were asked for: how many entries of each list are this one's."""

    definition: Place | None
    uses: int
    mentions: int
    implementations: int


class _Use(NamedTuple):
    name: Occurrence
    certain: bool
    via: Declaration | None = None


class _Answer(NamedTuple):
    fields: Uses
    text: Callable[[int], str]
    """For a budget."""


def run(arguments: Arguments, call: Call) -> Uses:
    places = [symbol for symbol in arguments.symbol[:1] if PLACE.fullmatch(symbol)]
    call.enter(arguments.root, arguments.file, *places, *arguments.within[:10])
    if len(arguments.symbol) > MAX_SYMBOLS:
        raise InputError(f"symbol takes at most {MAX_SYMBOLS} names; split the call")
    asked = [asked_by(call, symbol, arguments.file, arguments.line) for symbol in arguments.symbol or [None]]
    return call.query(lambda view: _answer(view, list(dict.fromkeys(asked)), arguments, call))


def _answer(view: View, asked: Sequence[Asked], arguments: Arguments, call: Call) -> Uses:
    call.instead_of(0)  # A query may be run again.
    wanted = path_filter(view, call, arguments.within, tests=arguments.tests)
    answers = [_Question(view, call, arguments, each, wanted).answer() for each in asked]
    room = call.room_in(arguments.budget)
    if len(answers) == 1:
        return answers[0].fields | {"text": answers[0].text(room)}
    budgets = shares([estimate_tokens(answer.text(room)) + 1 for answer in answers], room - len(answers))
    result = _empty(answers[0].fields["definition"])
    result["text"] = "\n\n".join(answer.text(budget) for answer, budget in zip(answers, budgets, strict=True))
    result["symbols"] = []
    for fields, _ in answers:
        result["uses"] += fields["uses"]
        result["mentions"] += fields["mentions"]
        result["implementations"] += fields["implementations"]
        result["total"] += fields["total"]
        result["returned"] += fields["returned"]
        if "candidates" in fields:
            result["candidates"] = [*result.get("candidates", ()), *fields["candidates"]]
        entry = SymbolEntry(
            definition=fields["definition"],
            uses=len(fields["uses"]),
            mentions=len(fields["mentions"]),
            implementations=len(fields["implementations"]),
        )
        result["symbols"].append(entry)
    return result


class _Question:
    """About one symbol."""

    def __init__(self, view: View, call: Call, arguments: Arguments, asked: Asked, wanted: Wanted) -> None:
        from ctxe_index.queries.navigation.navigator import Navigator  # Every bridge loads this module to list it.

        self._view, self._call, self._arguments, self._asked, self._wanted = view, call, arguments, asked, wanted
        self._navigator: Navigator = Navigator(view)
        self._quoter = Quoter(view, call.settings.max_context_len)
        self._limit = arguments.limit or call.settings.max_hits

    def answer(self) -> _Answer:
        subject = subject_of(self._view, self._navigator, self._call, self._asked)
        if isinstance(subject, Unsettled) and not subject.undeclared:
            return self._candidates(subject)
        if isinstance(subject, Subject) and (self._arguments.direction == "out" or self._arguments.depth > 1):
            return self._call_tree(subject) or self._account(subject)
        return self._account(subject)

    def _candidates(self, subject: Unsettled) -> _Answer:
        message = "\n".join([subject.message, *shortfall_lines(self._navigator.shortfall)])
        fields = _empty(None)
        if subject.places:
            fields["candidates"] = list(subject.places[: self._limit])
        name = self._asked.name
        return _Answer(fields, lambda room: naming.candidate_list(self._call, name, message, subject.places, room))

    def _account(self, subject: Subject | Unsettled) -> _Answer:
        from ctxe_index.queries.navigation.accounting import account_for

        view, call, quoter = self._view, self._call, self._quoter
        place = subject.place if isinstance(subject, Subject) else None
        name = subject.place["name"] if isinstance(subject, Subject) else subject.undeclared
        positions = subject.positions if isinstance(subject, Subject) else ()
        account = account_for(view, self._navigator, name, positions, self._wanted, self._limit)
        uses = [
            *(_Use(each, True) for each in account.certain),
            *(_Use(each, False, base) for each, base in account.via),
            *(_Use(each, False) for each in account.possible),
        ]
        first = page(call, uses, self._limit, lambda use: use.name.path, self._spill_line)
        rows = [(use, quoter.use(use.name)) for use in first.items]
        mentions = [(each.kind, quoter.mention(each)) for each in account.mentions.listed[: self._limit]]
        sections: dict[str, list[Row]] = {}
        for use, row in rows:
            title = "" if use.certain else f"Through {qualified(use.via)}" if use.via else "Possible"
            sections.setdefault(shown(title), []).append(row)
        listed = Listed(
            [Section(*item) for item in sections.items()],
            [row for kind, row in mentions if kind == "code"],
            [row for kind, row in mentions if kind != "code"],
        )
        if isinstance(subject, Subject):
            heading, notes = f"{self._title(subject)}: {counts_of(account)}", list(subject.notes)
        else:
            opening, *notes = subject.message.split("\n")
            heading = f"{opening}\n{shown(name)}: {counts_of(account)}" if account.mentions.total else opening
        # A file that the resolver could not read was still searched as text.
        self._navigator.shortfall.unread.clear()
        is_empty = not uses and not mentions
        missing = unsearched_for_name(view, account.mentions.matches, word_pattern(name), is_empty=is_empty)
        footer = [*first.footer, *notes, *shortfall_lines(self._navigator.shortfall), *missing]
        call.stands_for(view, {row.path for _, row in (*rows, *mentions)})
        self._count_baseline([row for _, row in (*rows, *mentions)], account.lines, account.mentions.matches.files)
        call.lossy_files.update(file.path for file in account.mentions.matches.files if file.lossy)
        fields = _empty(place)
        fields["uses"] = [_use_entry(use, row) for use, row in rows]
        fields["mentions"] = [line_entry(row.path, row.line, row.text, row.container) for _, row in mentions]
        fields["implementations"] = [place_of(each.path, each) for each in account.implementations[: self._limit]]
        fields.update(first.counts)  # type: ignore[typeddict-item]
        text = AccountText(view, account, listed, place["file"] if place else None)
        is_raised = self._arguments.budget > DEFAULT_BUDGET
        return _Answer(fields, lambda room: text.within(heading, footer, room, self._again, is_raised=is_raised))

    def _call_tree(self, subject: Subject) -> _Answer | None:
        from ctxe_index.queries.navigation.flow import call_tree

        inward, depth = self._arguments.direction == "in", self._arguments.depth
        root = call_tree(self._view, self._navigator, subject.positions, depth, self._wanted, inward=inward)
        if root is None or (inward and not root.children):  # The account says what else may lead to it.
            return None
        sites = [(node, site) for node in root.walk() for site in node.sites]
        fields = _empty(subject.place)
        for node, site in sorted(sites, key=lambda pair: pair[0].depth)[: self._limit]:
            entry = _use_entry(_Use(site, node.is_certain and not node.via, node.via), self._quoter.use(site))
            entry["depth"] = node.depth
            if not inward and node.function:
                entry["callee"] = place_of(node.function.path, node.function)
            fields["uses"].append(entry)
        fields["total"], fields["returned"] = len(sites), len(fields["uses"])
        self._count_baseline([self._quoter.use(site) for _, site in sites[: self._limit]], len(sites))
        self._call.stands_for(self._view, {site.path for _, site in sites})
        footer = [*subject.notes, *shortfall_lines(self._navigator.shortfall)]
        text = CallTreeText(self._quoter, root, inward=inward)
        return _Answer(fields, lambda room: text.within(self._title(subject), footer, room, self._again))

    def _count_baseline(self, rows: Sequence[Row], total: int, files: Sequence[FileHits] = ()) -> None:
        tokens = grep_tokens(((row.path, row.line, row.text) for row in rows), total) + overlong_tokens(files)
        self._call.instead_of((self._call.grep_tokens or 0) + tokens)

    def _title(self, subject: Subject) -> str:
        file = subject.place["file"]
        return shown(f"{file}:{subject.place['line']}{UNSAVED * self._view.is_unsaved(file)} {subject.label}")

    def _again(self, room: int) -> str:
        name, file, line = self._asked
        notes = self._arguments.budget - self._call.room_in(self._arguments.budget)
        budget = max(room + notes, DEFAULT_BUDGET + 100)  # Only a raised budget shows every mention.
        changed = {"symbol": (name,) if name else (), "file": file, "line": line, "root": self._call.root_to_name}
        given = attrs.asdict(self._arguments, recurse=False) | changed | {"budget": budget}
        return self._call.continuation(TOOL.name, **given)

    def _spill_line(self, use: _Use) -> str:
        doubt = "" if use.certain else f"(through {qualified(use.via)}) " if use.via else "(possible) "
        return f"{use.name.path}:{use.name.line} {doubt}{self._quoter.quote(use.name)}"


def _empty(definition: Place | None) -> Uses:
    return Uses(text="", definition=definition, uses=[], mentions=[], implementations=[], total=0, returned=0)


def _use_entry(use: _Use, row: Row) -> UseEntry:
    entry = UseEntry(file=row.path, line=row.line, column=row.column + 1, context=row.text, certain=use.certain)
    if row.container:
        entry["container"] = row.container
    if use.via:
        entry["via"] = qualified(use.via)
    return entry


TOOL = Tool("project_references", "Every use, override and mention of a symbol; or its call tree.", Arguments, run)
