"""Navigation for Kotlin."""

from ctxe_index.languages.kotlin.scopes.rules import KotlinRules

RULES = KotlinRules()
