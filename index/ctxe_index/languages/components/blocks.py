"""The script of a component, with everything else blanked so that no line or column moves."""

import re
from typing import NamedTuple

from ctxe_index.model.facts import Import
from ctxe_index.syntax.masking import blank

ASTRO = ".astro"

# What never closes runs to the end, so that a component is still read while it is being typed.
_BLOCK = re.compile(
    rb"<!--.*?(?:-->|\Z)|<svelte:head\b.*?(?:</svelte:head>|\Z)"
    rb"|^<template\b(?:[^\n]*</template>|.*?^</template>)"
    rb"""|<script(?=[\s>])(?P<attributes>(?>[^>"'/]|/(?!>)|"[^"]*+"|'[^']*+')*+)"""
    rb"(?:/>|>(?P<code>.*?)(?:</script\s*>|\Z))",
    re.DOTALL | re.MULTILINE,
)
_FRONTMATTER = re.compile(rb"(?>\s|<!--.*?-->)*+---(.*?)(?:\n---|\Z)", re.DOTALL)
_ATTRIBUTE = re.compile(rb"""([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_SCRIPT_TYPE = re.compile(rb"module|(?:text|application)/(?:java|type|ecma)script")
_EXTENSIONS = {b"js": ".js", b"javascript": ".js", b"jsx": ".js", b"ts": ".ts", b"typescript": ".ts", b"tsx": ".tsx"}


class Script(NamedTuple):
    source: bytes
    extension: str
    """Of the language that can read all the blocks."""
    imports: list[Import]
    """The files that `src` attributes name."""


def frontmatter_of(component: bytes) -> tuple[int, int]:
    """Where the code at the top of an Astro component lies."""
    found = _FRONTMATTER.match(component)
    return found.span(1) if found else (0, 0)


def script_of(component: bytes, extension: str) -> Script:
    source = bytearray(blank(component))
    start, end = frontmatter_of(component) if extension == ASTRO else (0, 0)
    source[start:end] = component[start:end]
    extensions = {".ts"} if extension == ASTRO else set()
    imports = []
    for block in _BLOCK.finditer(component, end):
        if block["attributes"] is None:
            continue
        attributes = {name: b"".join(values) for name, *values in _ATTRIBUTE.findall(block["attributes"])}
        media_type = attributes.get(b"type", b"module")
        language = _EXTENSIONS.get(attributes.get(b"lang", b"ts" if media_type.endswith(b"typescript") else b"js"))
        if language is None or not _SCRIPT_TYPE.fullmatch(media_type):
            continue
        extensions.add(language)
        if specifier := attributes.get(b"src"):
            imports.append(Import(specifier.decode(errors="replace"), component.count(b"\n", 0, block.start()) + 1))
        if block["code"]:
            source[block.start("code") : block.end("code")] = block["code"]
    return Script(bytes(source), next((known for known in (".tsx", ".ts") if known in extensions), ".js"), imports)
