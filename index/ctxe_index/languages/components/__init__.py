"""Vue, Svelte and Astro components: markup around TypeScript or JavaScript."""

from ctxe_index.languages import typescript
from ctxe_index.languages.components.blocks import script_of
from ctxe_index.languages.typescript import ambient, link, link_installed
from ctxe_index.model.facts import NAMED_BY_FILE, Facts, Symbol

__all__ = ["extract", "link", "link_installed"]


def extract(source: bytes, extension: str) -> Facts:
    script = script_of(source, extension)
    facts = typescript.extract(script.source, script.extension)
    whole = Symbol(NAMED_BY_FILE, "class", "", 0, 1, 1, 0, source.rstrip().count(b"\n") + 1, "component")
    return Facts(
        [whole, *(symbol._replace(depth=symbol.depth + 1) for symbol in facts.symbols)],
        sorted([*script.imports, *facts.imports], key=lambda statement: statement.line),
        [key for key in facts.provides if key != ambient.DECLARES or b"declare " in source],
    )
