"""The scopes of a component are those of its script."""

from ctxe_index.languages.components.blocks import script_of
from ctxe_index.languages.typescript.scopes.rules import TypeScriptRules
from ctxe_index.model.record import Record


class ComponentRules(TypeScriptRules):
    def lower(self, source: bytes, extension: str) -> Record:
        if extension == self.prelude_extension:
            return super().lower(source, extension)
        script = script_of(source)
        return super().lower(script.source, script.extension)


RULES = ComponentRules()
