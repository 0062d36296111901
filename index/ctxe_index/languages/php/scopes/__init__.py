"""Navigation in PHP."""

from ctxe_index.languages.php.scopes.rules import PhpRules

RULES = PhpRules()
