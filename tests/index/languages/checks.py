"""What the tests of symbols and imports share."""

from textwrap import dedent

from ctxe_index.languages import load_language
from ctxe_index.model.languages import language_of
from tests.support import indexed, write_tree


def facts_of(name, source):
    return load_language(language_of(name)).extract(dedent(source).removeprefix("\n").encode(), name[name.rfind(".") :])


def outline(name, source):
    """Each symbol as "kind container.name first-last", indented by its depth."""
    return [
        f"{'  ' * symbol.depth}{symbol.kind} {'.'.join(filter(None, (symbol.container, symbol.name)))} "
        f"{symbol.start_line}-{symbol.end_line}"
        for symbol in facts_of(name, source).symbols
    ]


def signatures(name, source):
    return [symbol.signature for symbol in facts_of(name, source).symbols]


def targets(root, path, files):
    """For each import of one file in a new tree: the files that it reaches, or its status."""
    write_tree(root, files)
    with indexed(root) as view:
        statements = facts_of(path, files[path]).imports
        return [" ".join(link.target or link.status for link in view.link(path, found)) for found in statements]


def empty(paths):
    return dict.fromkeys(paths.split(), "")
