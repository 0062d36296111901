"""Python's scopes, for navigation."""

from ctxe_index.languages.python.scopes.rules import PythonRules

RULES = PythonRules()
