"""project_map: a repository's overview, or where to look for a task."""

from typing import NotRequired, TypedDict

import attrs

from ctxe_index.graph.ranks import page_ranks
from ctxe_index.tokens import estimate_tokens
from ctxe_server.tools.call import Call
from ctxe_server.tools.definition import Result, Tool, argument, root_argument


@attrs.frozen
class Arguments:
    query: str = argument("task or bug report", "", positional=True, everyday=True)
    focus: tuple[str, ...] = argument("files or symbols", (), everyday=True)
    budget: int = argument("tokens", 1000, minimum=1, everyday=True)
    html: bool = argument("also return the import graph as a web page", False)
    root: str | None = root_argument()


class MapSymbol(TypedDict):
    name: str
    container: NotRequired[str]
    kind: str
    line: int
    endLine: int


class MapFile(TypedDict):
    file: str
    score: float
    symbols: list[MapSymbol]


class Map(Result):
    files: list[MapFile]
    tokens: int
    html: NotRequired[str]


def run(arguments: Arguments, call: Call) -> Map:
    call.enter(arguments.root)
    ranks = sorted(call.query(page_ranks).items(), key=lambda item: (-item[1], item[0]))[:10]
    text = "\n".join(path for path, _ in ranks)
    files = [MapFile(file=path, score=rank, symbols=[]) for path, rank in ranks]
    return Map(text=text, files=files, tokens=estimate_tokens(text))


TOOL = Tool("project_map", "Rank the files and symbols for a task. With no query, an overview.", Arguments, run)
