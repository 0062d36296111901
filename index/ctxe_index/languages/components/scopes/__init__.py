"""The scopes of components, for navigation."""

from ctxe_index.languages.components.scopes.rules import ComponentRules

RULES = ComponentRules()
