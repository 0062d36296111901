"""The scopes of TypeScript and JavaScript, for navigation."""

from ctxe_index.languages.typescript.scopes.rules import TypeScriptRules

RULES = TypeScriptRules()
