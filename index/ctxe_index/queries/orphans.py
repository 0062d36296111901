"""The source files that nothing seems to need."""

import re
from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.facts import CALLABLE_KINDS
from ctxe_index.model.roles import role_of
from ctxe_index.queries.graph.ranks import page_ranks
from ctxe_index.queries.graph.reach import Centrality
from ctxe_index.queries.text.mentions import word_pattern
from ctxe_index.queries.text.search import search

MAX_NAMES_TRIED = 200
# A tool or a runtime finds these by their name or place.
_ENTRY_POINT = re.compile(
    r"""/(__init__|__main__|setup|manage|[aw]sgi|conf|noxfile|index|[mM]ain|mod|lib|build|doc|Package|Program
          |apps|admin|[gG]ulpfile|Gruntfile|page|layout|route|loading|error|not-found|middleware|sw|service-worker
          |(package|module)-info|[^/]*[.-]config|\.[^/]*|\+[^/]*)\.\w+$
      | \.(d\.[cm]?ts|pyi|ipynb|rake|gemspec|kts|sh|bash|zsh)$ | /[^/.]*$
      | /(bin|scripts|migrations?|commands|initializers|pages|routes|layouts|middleware|plugins|public
          |templatetags|examples?|benches)/""",
    re.VERBOSE,
)


class Loners(NamedTuple):
    orphans: list[Centrality]
    """Source files with no import of any kind, in or out, which no text names."""
    unconfirmed: list[str]
    """No edge either, but an entry point, named in some text, unparsed, or with an import that leads elsewhere."""
    unimported: int
    """How many source files nothing imports."""


def loners(view: View) -> Loners:
    bundles, ranks = view.bundles(), page_ranks(view)
    sources = view.overlay.union(path for path, _ in view.store.source_stamps())
    code = {path for path in sources if (own := view.types.language(path)) and not own.prose and not own.schema}
    unimported = code - {target for bundle in bundles for target in bundle.targets}
    orphans, unconfirmed = [], []
    for path in sorted(unimported - {source for bundle in bundles for source, _ in bundle.sources}):
        view.cancellation.check()
        if _is_used_without_import(view, path):
            continue
        if (
            view.unparsed(path)
            or any(link.target is None for _, links in view.imports_of(path) for link in links)
            or _is_entry_point(view, path)
            or _is_named_elsewhere(view, path)
        ):
            unconfirmed.append(path)
        else:
            orphans.append(Centrality(path, 0, ranks.get(path, 0)))
    return Loners(orphans, unconfirmed, len(unimported))


def _is_entry_point(view: View, path: str) -> bool:
    if _ENTRY_POINT.search("/" + path) or role_of(path) == "test":
        return True
    starters = ("main", "Main", "init") if path.endswith(".go") else ("main", "Main")
    if any(symbol.name in starters and symbol.kind in CALLABLE_KINDS for symbol in view.symbols_in(path)):
        return True
    source = view.source(path)
    return bool(source and (source.text.startswith("#!") or "__main__" in source.text or "@main" in source.text))


def _is_named_elsewhere(view: View, path: str) -> bool:
    """By its stem, as in a config's `app.tasks` or a page's `<script src="js/cart.js">`."""
    stem = path.rpartition("/")[2].partition(".")[0]
    tag = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", stem).lower()  # A template may spell `MyCard` as `<my-card>`.
    is_component = path.endswith(".vue") and tag != stem
    return _is_held_elsewhere(view, path, stem) or (is_component and _is_held_elsewhere(view, path, tag))


def _is_held_elsewhere(view: View, path: str, stem: str) -> bool:
    others = view.words.holding(stem) - {path}
    # The index has only the words of a stem such as `date-picker`, and none of a very large file.
    if stem.isidentifier() and stem.isascii() and any(view.words.rows[other].state == "indexed" for other in others):
        return True
    return bool(others and search(view, word_pattern(stem), None, 0, others).files)


def _is_used_without_import(view: View, path: str) -> bool:
    """Where a package shares its names, a file is in use as soon as another file mentions one of them."""
    language = view.types.language(path)
    if language is None or language.needs_imports:
        return False
    symbols = [symbol for symbol in view.symbols_in(path) if symbol.kind != "namespace"]
    outermost = min((symbol.depth for symbol in symbols), default=0)
    names = [symbol.name for symbol in symbols if symbol.depth == outermost]
    return any(
        other != path and (kin := view.types.language(other)) and not kin.needs_imports and not kin.prose
        for name in list(dict.fromkeys(names))[:MAX_NAMES_TRIED]
        for other in view.mentioning(name)
    )
