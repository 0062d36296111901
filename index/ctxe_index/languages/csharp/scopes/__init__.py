"""Navigation in C#."""

from ctxe_index.languages.csharp.scopes.rules import CSharpRules

RULES = CSharpRules()
