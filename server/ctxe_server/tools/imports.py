"""project_imports: who imports a file, what it imports, and which files are central or alone."""

import os
from collections.abc import Sequence
from itertools import groupby
from typing import Literal, NotRequired, TypedDict, final

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.indexing.barrier import FACTS, PLAIN
from ctxe_index.indexing.view import View
from ctxe_index.model.rows import Edge
from ctxe_index.queries.graph.reach import Centrality, hotspots, reach
from ctxe_index.queries.health import input_problems
from ctxe_index.queries.orphans import loners
from ctxe_server.calls.baselines import grep_tokens
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument, limit_argument, root_argument
from ctxe_server.calls.paging import Counts, page
from ctxe_server.render.coverage import gaps
from ctxe_server.render.text import UNSAVED, clipped, counted, folder_lines, shown

Step = tuple[int, Edge]
NAMED_PROBLEMS = 3


@attrs.frozen
class Arguments:
    file: str | None = argument("for in and out", None, positional=True, everyday=True)
    direction: Literal["in", "out", "hotspots", "orphans"] = argument("in: its importers", "in", everyday=True)
    depth: int = argument("steps to follow", 1, minimum=1, everyday=True)
    limit: int | None = limit_argument()
    root: str | None = root_argument()


EdgeEntry = TypedDict(
    "EdgeEntry",
    {
        "from": str,
        "to": str,
        "specifier": str,
        "status": str,
        "target": NotRequired[str],
        "line": int,
        "context": str,
        "depth": int,
    },
)


class FileEntry(TypedDict):
    file: str
    indegree: int
    rank: float


@final
class Edges(Result, Counts):
    edges: list[EdgeEntry]


@final
class Items(Result, Counts):
    items: list[FileEntry]
    caveats: list[str]


Imports = Edges | Items


def run(arguments: Arguments, call: Call) -> Imports:
    call.enter(arguments.root, arguments.file)
    if arguments.direction in ("in", "out") and not arguments.file:
        raise InputError(f"file is required for direction {arguments.direction}; or use hotspots or orphans")
    if arguments.file in ("hotspots", "orphans") and not os.path.lexists(call.absolute(arguments.file, "file")):
        cure = call.continuation(TOOL.name, direction=arguments.file, root=arguments.root)
        raise InputError(f"file {arguments.file} does not exist; did you mean {cure}")
    return call.query(lambda view: _answer(view, arguments, call), PLAIN if arguments.direction == "orphans" else FACTS)


def _answer(view: View, arguments: Arguments, call: Call) -> Imports:
    answers = {"in": _edges, "out": _edges, "hotspots": _hotspots, "orphans": _orphans}
    result = answers[arguments.direction](view, arguments, call)
    warnings = [shown(f"warning: {problem}") for problem in input_problems(view)[:NAMED_PROBLEMS]]
    missing = gaps(view, unread=arguments.direction == "orphans" or not result["total"])
    caveats = [*(missing if arguments.direction != "out" else []), *warnings]
    if "caveats" in result:
        caveats = result["caveats"] = [*result["caveats"], *caveats]
    result["text"] = "\n".join([result["text"], *caveats])
    return result


def _edges(view: View, arguments: Arguments, call: Call) -> Imports:
    path, inward = call.listed_file(view, arguments.file or "", "file"), arguments.direction == "in"
    steps = reach(view, path, arguments.depth, inward=inward)
    length = call.settings.max_context_len
    first = page(
        call,
        steps,
        arguments.limit,
        lambda step: step[1].source if inward else step[1].target or step[1].source,
        lambda step: f"{step[1].source}:{step[1].line} -> {step[1].target or step[1].specifier}",
    )
    ends = {edge.source if inward else edge.target for _, edge in steps} - {None, path}
    farthest = max((depth for depth, _ in steps), default=1)
    lines = [_heading(view, path, len(ends), inward) + (f" within {farthest} steps" if farthest > 1 else "")]
    seen = {path}
    for depth, group in groupby(first.items, key=lambda step: step[0]):
        edges = [edge for _, edge in group]
        news = _importer_lines(view, edges, seen) if inward else _imported_lines(edges, seen, direct=depth == 1)
        lines += [f"Step {depth}:", *news] if depth > 1 and news else news
    call.stands_for(view, {edge.source for _, edge in first.items})
    call.instead_of(grep_tokens((edge.source, edge.line, edge.context) for _, edge in first.items))
    entries = [_edge_entry(depth, edge, length) for depth, edge in first.items]
    return Edges(text="\n".join(lines + first.footer), edges=entries, **first.counts)


def _heading(view: View, path: str, count: int, inward: bool) -> str:
    name = shown(path) + (UNSAVED if view.is_unsaved(path) else "")
    if inward:
        return f"{name}: {counted(count, 'importer')}"
    if reason := view.unparsed(path) if view.parses(path) else "unsupported language":
        return f"{name} is not parsed ({reason}), so its imports are unknown"
    return f"{name} imports {counted(count, 'project file')}"


def _importer_lines(view: View, edges: Sequence[Edge], seen: set[str]) -> list[str]:
    places: dict[str, set[int]] = {}
    for edge in edges:
        if edge.source not in seen:
            places.setdefault(edge.source, set()).add(edge.line)
    seen.update(places)
    return folder_lines(
        (file, f":{','.join(map(str, sorted(lines)))}{UNSAVED if view.is_unsaved(file) else ''}")
        for file, lines in places.items()
    )


def _imported_lines(edges: Sequence[Edge], seen: set[str], *, direct: bool) -> list[str]:
    """The project's files by folder, then the rest by status."""
    targets = {edge.target for edge in edges if edge.target} - seen
    seen.update(targets)
    lines = folder_lines((file, "") for file in sorted(targets))
    for status in ("external", "outside", "unresolved"):
        chosen = [edge for edge in edges if edge.status == status]
        names = [
            edge.specifier if direct or status == "external" else f"{edge.specifier} in {edge.source}"
            for edge in chosen
        ]
        lines += [shown(f"{status}: {', '.join(dict.fromkeys(names))}")] if names else []
    return lines


def _hotspots(view: View, arguments: Arguments, call: Call) -> Imports:
    first = page(call, hotspots(view), arguments.limit, lambda item: item.file, _hotspot_row)
    heading = "By PageRank: file, imports of it" if first.items else "No file imports another."
    lines = [heading, *(shown(_hotspot_row(item)) for item in first.items), *first.footer]
    return Items(text="\n".join(lines), items=list(map(_file_entry, first.items)), caveats=[], **first.counts)


def _hotspot_row(item: Centrality) -> str:
    return f"{item.file} {item.indegree}"


def _orphans(view: View, arguments: Arguments, call: Call) -> Imports:
    found = loners(view)
    first = page(call, found.orphans, arguments.limit, lambda item: item.file, lambda item: item.file)
    lines = [
        f"{counted(len(found.orphans), 'orphan')} (no import in or out)",
        *folder_lines((item.file, "") for item in first.items),
        *first.footer,
    ]
    caveat = f"Nothing imports {counted(found.unimported, 'file')} in all."
    if found.unconfirmed:
        count = len(found.unconfirmed)
        causes = "entry points, named in some text, unparsed, or with imports that leave the project"
        caveat += f" Not confirmed as orphans: {count} ({causes})."
    return Items(text="\n".join(lines), items=list(map(_file_entry, first.items)), caveats=[caveat], **first.counts)


def _file_entry(item: Centrality) -> FileEntry:
    return FileEntry(file=item.file, indegree=item.indegree, rank=item.rank)


def _edge_entry(depth: int, edge: Edge, length: int) -> EdgeEntry:
    entry: EdgeEntry = {
        "from": edge.source,
        "to": edge.target or edge.specifier,
        "specifier": edge.specifier,
        "status": edge.status,
        "line": edge.line,
        "context": clipped(edge.context, length),
        "depth": depth,
    }
    if edge.target:
        entry["target"] = edge.target
    return entry


TOOL = Tool(
    "project_imports", "A file's importers or imports; or the most central or unconnected files.", Arguments, run
)
