"""Components, with the conventions of their frameworks."""

from ctxe_index.conventions.typescript.nuxt import NuxtRules
from ctxe_index.languages.components.scopes.rules import ComponentRules


class Conventions(NuxtRules, ComponentRules):
    pass


RULES = Conventions()
