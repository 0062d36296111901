"""One self-contained web page of the import graph."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from string import Template

from ctxe_index.indexing.view import View
from ctxe_index.queries.graph.pagerank import DAMPING, ImportGraph
from ctxe_index.queries.graph.ranks import page_ranks
from ctxe_server.render.text import shown

SCRIPTS = ("model.js", "drawing.js", "host.js", "page.js")


def render_page(view: View, title: str) -> str:
    style, script = _asset("page.css"), "".join(map(_asset, SCRIPTS))
    return Template(_asset("page.html")).substitute(
        title=html.escape(shown(title)),
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        # With no "<" in it, no name can end the element that holds it.
        graph=json.dumps(_graph(view), separators=(",", ":")).replace("<", "\\u003c"),
    )


def _graph(view: View) -> dict[str, object]:
    """Files are named once, and by their position after that."""
    ranks, edges = page_ranks(view), sorted(view.edge_counts())
    paths = sorted({*ranks, *view.overlay, *(target for _, target, _ in edges)})
    position = {path: number for number, path in enumerate(paths)}
    imports: list[list[tuple[int, int]]] = [[] for _ in paths]
    for source, target, count in edges:
        imports[position[source]].append((position[target], count))
    least = min(ranks.values(), default=1.0)
    return {
        "paths": list(map(shown, paths)),
        "unescaped": {position[path]: path for path in paths if shown(path) != path},
        "damping": DAMPING,
        "ranks": [float(f"{ranks.get(path, least):.3g}") for path in paths],
        "imports": imports,
        "cycles": [[position[path] for path in cycle] for cycle in ImportGraph(view.bundles()).cycles()],
        "unsaved": [position[path] for path in sorted(filter(view.is_unsaved, view.overlay))],
    }


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
