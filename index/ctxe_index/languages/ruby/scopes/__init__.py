"""Navigation in Ruby."""

from ctxe_index.languages.ruby.scopes.rules import RubyRules

RULES = RubyRules()
