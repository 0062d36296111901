"""Navigation in C and C++."""

from ctxe_index.languages.c.scopes.rules import CRules

RULES = CRules()
