"""project_symbols_find: where a name is declared."""

from collections.abc import Callable, Sequence
from typing import NotRequired, TypedDict

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.indexing.barrier import FACTS
from ctxe_index.indexing.view import View
from ctxe_index.model.facts import Kind
from ctxe_index.model.shortfall import Shortfall
from ctxe_index.queries.keys import KeyMatches, is_config, keys_called, keys_in, keys_in_project
from ctxe_index.queries.names import Match
from ctxe_index.queries.symbols import EXACT, SUBSTRING, Hit, file_filter, find_symbols, names_near, ranked
from ctxe_server.calls import naming
from ctxe_server.calls.baselines import grep_tokens
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument, limit_argument, root_argument
from ctxe_server.calls.paging import Counts, page
from ctxe_server.render.coverage import gaps, unread_configs
from ctxe_server.render.shortfalls import shortfall_lines
from ctxe_server.render.text import UNCERTAIN_END, UNSAVED, clipped, counted, shown

MAX_NAME_LENGTH = 1000
NEAR_HITS_SHOWN = 3
PACKAGE_HITS = 15
PATTERN_MARKS = frozenset("*|^")
# Languages name these differently, and callers cannot know which one a language module chose.
WIDER_KINDS = {"variable": ("constant",), "method": ("constructor",), "property": ("field",)}


@attrs.frozen
class Arguments:
    name: str = argument("part of a name, or Class.method", positional=True, everyday=True)
    kind: Kind | None = argument("only this kind", None)
    file: str | None = argument("path or glob", None, everyday=True)
    exact: bool = argument("whole name", False, everyday=True)
    package: str | None = argument("search this installed package instead", None, everyday=True)
    ranking: bool = argument("the likeliest first; else by file and line", True)
    boost_files: tuple[str, ...] = argument("prefer what these files import", ())
    limit: int | None = limit_argument()
    root: str | None = root_argument()


class SymbolHit(TypedDict):
    name: str
    container: NotRequired[str]
    kind: str
    file: str
    line: int
    endLine: int
    context: str


class Found(Result, Counts):
    hits: list[SymbolHit]


def run(arguments: Arguments, call: Call) -> Found:
    call.enter(arguments.root, arguments.file, *arguments.boost_files)
    return call.query(lambda view: answer(view, arguments, call), FACTS)


def answer(view: View, arguments: Arguments, call: Call) -> Found:
    length = call.settings.max_context_len
    shortfall = Shortfall()
    hits = matching_hits(view, arguments, call, shortfall)
    limit = arguments.limit or (PACKAGE_HITS if arguments.package else None)
    first = page(call, hits, limit, lambda hit: hit.file, lambda hit: f"{hit.file}:{_row(hit, length)}")
    exact = [hit for hit in first.items if hit.closeness == EXACT]
    near = [hit for hit in first.items if hit.closeness != EXACT]
    visible = [*exact, *near[:NEAR_HITS_SHOWN]] if exact and arguments.ranking else first.items
    lines = _by_file(view, visible, length) if hits else [_no_match(view, arguments), *call.other_roots()]
    lines += [_rest(hits, visible, arguments, call)] if len(visible) < len(first.items) else first.footer
    lines += _key_lines(view, arguments, call) if not hits or arguments.kind == "key" else []
    call.stands_for(view, {hit.file for hit in visible})
    call.instead_of(grep_tokens((hit.file, hit.symbol.line, hit.symbol.signature) for hit in visible))
    return Found(
        text="\n".join(lines + (shortfall_lines(shortfall) if arguments.package else gaps(view, unread=not exact))),
        hits=[_entry(hit, length) for hit in first.items],
        **first.counts,
    )


def matching_hits(view: View, arguments: Arguments, call: Call, shortfall: Shortfall | None = None) -> list[Hit]:
    name = arguments.name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"name must have 1 to {MAX_NAME_LENGTH} characters; give a name or part of one")
    config = call.project_path(arguments.file, "file") if arguments.file else ""
    if package := arguments.package:
        hits = naming.in_package(view, package, name, Shortfall() if shortfall is None else shortfall, arguments.exact)
    elif config and view.is_file(config) and is_config(view, config) and arguments.kind in (None, "key"):
        return _keys_of_file(view, config, name, exact=arguments.exact)
    elif arguments.kind == "key":
        return _as_hits(_keys(view, arguments, call).matches)
    else:
        hits = find_symbols(view, name, exact=arguments.exact)
    if arguments.kind:
        kinds = arguments.kind, *WIDER_KINDS.get(arguments.kind, ())
        hits = [hit for hit in hits if hit.symbol.kind in kinds]
    if arguments.file:
        wanted = _file_filter(view, arguments.file, call)
        files = set(filter(wanted, {hit.file for hit in hits}))
        hits = [hit for hit in hits if hit.file in files]
    boosted = [call.listed_file(view, file, "boostFiles") for file in arguments.boost_files]
    return ranked(view, hits, boosted) if arguments.ranking and not package else hits


def _keys_of_file(view: View, file: str, name: str, *, exact: bool) -> list[Hit]:
    keys = keys_in(view, file)
    hits = _as_hits(keys_called(file, keys, name, any_case=True))
    found = {hit.symbol for hit in hits}
    near = [key for key in keys if not exact and name.casefold() in key.name.casefold() and key not in found]
    return hits + [Hit(file, key, SUBSTRING, name in key.name) for key in near]


def _keys(view: View, arguments: Arguments, call: Call) -> KeyMatches:
    wanted = _file_filter(view, arguments.file, call) if arguments.file else None
    return keys_in_project(view, arguments.name.strip(), wanted)


def _as_hits(matches: Sequence[Match]) -> list[Hit]:
    return [Hit(match.file, match.symbols[0], EXACT, True) for match in matches]


def _key_lines(view: View, arguments: Arguments, call: Call) -> list[str]:
    """Keys are hits only on request. Where no symbol matches, a few are pointed to."""
    is_one_file = arguments.file and view.is_file(call.project_path(arguments.file, "file"))
    if arguments.package or is_one_file or arguments.kind not in (None, "key"):
        return []
    matches, unread = _keys(view, arguments, call)
    if arguments.kind or not matches:
        return unread_configs(unread)
    named = ", ".join(f"{match.file}:{match.symbols[0].line} {match.name}" for match in matches[:NEAR_HITS_SHOWN])
    every = call.continuation(TOOL.name, name=arguments.name, kind="key", file=arguments.file, root=arguments.root)
    is_all = len(matches) <= NEAR_HITS_SHOWN and not unread
    return [shown(f"Config keys: {named}") + ("" if is_all else f". More: {every}")]


def _file_filter(view: View, text: str, call: Call) -> Callable[[str], bool]:
    return file_filter(view, call.project_path(text, "file")) or call.listed_file(view, text, "file").__eq__


def _by_file(view: View, hits: Sequence[Hit], length: int) -> list[str]:
    rows: dict[str, list[str]] = {}
    for hit in hits:
        rows.setdefault(hit.file, []).append(shown(_row(hit, length)))
    lines = []
    for file, every in rows.items():
        own = list(dict.fromkeys(every))  # One statement may declare several of the names.
        unsaved = UNSAVED if view.is_unsaved(file) else ""
        lines += [f"{shown(file)}:{own[0]}{unsaved}"] if len(own) == 1 else [shown(file) + unsaved, *own]
    return lines


def _row(hit: Hit, length: int) -> str:
    symbol = hit.symbol
    lines = f"{symbol.line}-{symbol.end_line}" if symbol.end_line > symbol.line else symbol.line
    signature = clipped(symbol.signature, length)
    named = signature if symbol.name in signature else f"{symbol.name} {signature}"
    named += UNCERTAIN_END if symbol.uncertain else ""
    return f"{lines} {symbol.container}: {named}" if symbol.container else f"{lines} {named}"


def _rest(hits: Sequence[Hit], visible: Sequence[Hit], arguments: Arguments, call: Call) -> str:
    """Without ranking the text shows every match, so that is the call which continues it."""
    rest = attrs.asdict(arguments, recurse=False) | {"ranking": False, "boost_files": (), "limit": None}
    if len(hits) > call.settings.max_hits or arguments.package:
        rest["limit"] = len(hits)
    more = counted(len(hits) - len(visible), "more match", "more matches")
    return f"{more}: {call.continuation(TOOL.name, **rest)}"


def _no_match(view: View, arguments: Arguments) -> str:
    if arguments.package:
        return shown(f"No match in {arguments.package}.")
    narrowed = arguments.kind or arguments.file or arguments.exact
    if narrowed and (wider := len(find_symbols(view, arguments.name.strip(), exact=False))):
        return f"No match; {wider} without kind, file and exact."
    nearest = names_near(view, arguments.name.strip())
    verdict = "No match; name is plain text, not a pattern." if PATTERN_MARKS & set(arguments.name) else "No match."
    return shown(f"{verdict} Nearest: {', '.join(nearest)}") if nearest else verdict


def _entry(hit: Hit, length: int) -> SymbolHit:
    symbol = hit.symbol
    entry = SymbolHit(
        name=symbol.name,
        kind=symbol.kind,
        file=hit.file,
        line=symbol.line,
        endLine=symbol.end_line,
        context=clipped(symbol.signature, length),
    )
    if symbol.container:
        entry["container"] = symbol.container
    return entry


TOOL = Tool(
    "project_symbols_find", "Find where symbols are declared, with signatures. Use instead of grep.", Arguments, run
)
