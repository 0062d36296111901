"""Where else a passage's symbol is named. It asks only the text, so it adds little to a map's time."""

from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.facts import Symbol
from ctxe_index.queries.map.corpus import corpus_of
from ctxe_index.queries.map.passages import IMPORT
from ctxe_index.queries.map.users import COMPOUND
from ctxe_index.queries.text.enclosing import Enclosures
from ctxe_index.queries.text.mentions import word_pattern
from ctxe_index.queries.text.search import is_document, search

MAX_FILES = 30
MAX_LINES = 200


class Naming(NamedTuple):
    path: str
    line: int
    container: str


def namings(view: View, path: str, symbol: Symbol) -> list[Naming] | None:
    """Outside imports, documents and data, source first. None where the name is too common for its text to mean it."""
    if not COMPOUND.search(symbol.name) or len(view.symbols_named(symbol.name)) > 1:
        return None
    if len(holding := view.words.holding(symbol.name)) > MAX_FILES:
        return None
    matches = search(
        view, word_pattern(symbol.name), lambda at: not is_document(view, at), MAX_LINES, holding - corpus_of(view).data
    )
    if matches.total > MAX_LINES or matches.stopped:
        return None
    found = []
    for file in matches.files:
        enclosures = Enclosures(view, file.path)
        for hit in file.hits:
            container = enclosures.at(hit.line).container
            is_own = file.path == path and symbol.start_line <= hit.line <= symbol.end_line
            is_import = IMPORT.match(hit.text) or (not container and hit.text.strip(" \t,") == symbol.name)
            found += [] if is_own or is_import else [Naming(file.path, hit.line, container)]
    return found
