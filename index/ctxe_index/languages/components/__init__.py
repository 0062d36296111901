"""Vue and Svelte components, whose script blocks are TypeScript or JavaScript."""

from ctxe_index.languages import typescript
from ctxe_index.languages.components.blocks import script_of
from ctxe_index.languages.typescript import link, link_installed
from ctxe_index.model.facts import Facts

__all__ = ["extract", "link", "link_installed"]


def extract(source: bytes, extension: str) -> Facts:
    script = script_of(source)
    facts = typescript.extract(script.source, script.extension)
    return facts._replace(imports=sorted([*script.imports, *facts.imports], key=lambda statement: statement.line))
