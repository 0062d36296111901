"""TypeScript and JavaScript, with the conventions of their frameworks."""

from ctxe_index.conventions.typescript.nuxt import NuxtRules

RULES = NuxtRules()
