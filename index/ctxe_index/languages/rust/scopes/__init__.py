"""Navigation in Rust."""

from ctxe_index.languages.rust.scopes.rules import RustRules

RULES = RustRules()
