"""project_cost_probe: what one symbol search costs, beside the other ways to its answer."""

import os
import re
from contextlib import suppress

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.view import View
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument, root_argument
from ctxe_server.render.text import counted
from ctxe_server.tools import find
from ctxe_server.tools.savings import ESTIMATES, saved_percent


@attrs.frozen
class Arguments:
    symbol: str = argument("part of a name, or Class.method", positional=True, everyday=True)
    root: str | None = root_argument()


class Probe(Result):
    hits: int
    outputChars: int
    outputTokens: int
    naiveBytes: int
    naiveTokens: int
    savedTokens: int
    savedPct: float
    grepTokens: int
    savedVsGrep: int


def run(arguments: Arguments, call: Call) -> Probe:
    call.enter(arguments.root)
    if not 0 < len(arguments.symbol.strip()) <= find.MAX_NAME_LENGTH:
        raise InputError(f"symbol must have 1 to {find.MAX_NAME_LENGTH} characters; give a name or part of one")
    return call.query(lambda view: _probe(view, arguments, call))


def _probe(view: View, arguments: Arguments, call: Call) -> Probe:
    symbol = arguments.symbol.strip()
    found = find.answer(view, find.Arguments(symbol, root=arguments.root), call)
    sources = {file: source for file in {hit["file"] for hit in found["hits"]} if (source := view.source(file))}
    output = estimate_tokens(found["text"])
    naive = sum(estimate_tokens(source.text) for source in sources.values())
    saved, percent = naive - output, saved_percent(naive - output, naive)
    grep = estimate_tokens(_grep(view, re.split(r"\.|::|#|->", symbol)[-1] or symbol))
    hits = counted(found["returned"], "hit") + (f" of {found['total']}" if found["total"] > found["returned"] else "")
    whole = f"{counted(len(sources), 'whole file')} {naive:,} (saved at most {saved:,})"
    return Probe(
        text=f"{hits}. Tokens: the search {output:,}; grep -nw {grep:,} ({grep - output:+,}); {whole}. {ESTIMATES}",
        hits=found["returned"],
        outputChars=len(found["text"]),
        outputTokens=output,
        naiveBytes=sum(_size(view, file, source.text) for file, source in sources.items()),
        naiveTokens=naive,
        savedTokens=saved,
        savedPct=percent,
        grepTokens=grep,
        savedVsGrep=grep - output,
    )


def _size(view: View, file: str, text: str) -> int:
    if not view.is_unsaved(file):
        with suppress(OSError):
            return os.path.getsize(os.path.join(view.root, file))
    return len(text.encode(errors="replace"))


def _grep(view: View, word: str) -> str:
    """What `grep -nw` prints for the project's source files."""
    whole_word = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
    rows = []
    for file in view.mentioning(word):
        view.cancellation.check()
        if source := view.source(file):
            lines = enumerate(source.text.split("\n"), 1)
            rows += [f"{file}:{number}:{line}\n" for number, line in lines if word in line and whole_word.search(line)]
    return "".join(rows)


TOOL = Tool(
    "project_cost_probe",
    "Compare a symbol search's tokens with reading its files, and with grep.",
    Arguments,
    run,
    recorded=False,
)
