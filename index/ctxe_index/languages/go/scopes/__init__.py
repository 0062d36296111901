"""Navigation in Go."""

from ctxe_index.languages.go.scopes.rules import GoRules

RULES = GoRules()
