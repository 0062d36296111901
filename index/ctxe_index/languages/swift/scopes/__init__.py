"""Navigation in Swift."""

from ctxe_index.languages.swift.scopes.rules import SwiftRules

RULES = SwiftRules()
