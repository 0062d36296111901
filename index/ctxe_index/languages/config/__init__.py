"""YAML, TOML and JSON. Their symbols are their keys, which are read on demand and never stored."""

from collections.abc import Sequence

from ctxe_index.languages.config import grammars, recovery
from ctxe_index.languages.config.entries import nested_tables, symbols_of
from ctxe_index.model.facts import Facts, Import
from ctxe_index.model.languages import CONFIG_FORMATS
from ctxe_index.model.links import UNRESOLVED, Link, Tree


def extract(source: bytes, extension: str) -> Facts:
    form, lines = CONFIG_FORMATS[extension].name, source.split(b"\n")
    documents = grammars.documents_in(source, form)
    if documents is None:
        documents = [recovery.by_headers(lines)] if form == "toml" else recovery.by_indentation(lines)
    if form == "toml":
        documents[0].children = nested_tables(documents[0].children)
    return Facts(symbols_of(documents, lines))


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    return UNRESOLVED
