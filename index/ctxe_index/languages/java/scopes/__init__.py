"""Navigation for Java."""

from ctxe_index.languages.java.scopes.rules import JavaRules

RULES = JavaRules()
