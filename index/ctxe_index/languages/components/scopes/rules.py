"""Where components differ from TypeScript. A component is its module: importers get that as the default export."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ctxe_index.base.paths import stem_of
from ctxe_index.languages.components.blocks import ASTRO, Script, frontmatter_of, script_of
from ctxe_index.languages.components.names import kebab_case, pascal_case
from ctxe_index.languages.components.scopes.astro import AstroLowering
from ctxe_index.languages.components.scopes.astro_markup import AstroScanner
from ctxe_index.languages.components.scopes.svelte import SvelteLowering
from ctxe_index.languages.components.scopes.svelte_markup import SvelteScanner
from ctxe_index.languages.components.scopes.vocabulary import REF_BRAND, ComponentNotes, PropsOf, Unwrapped
from ctxe_index.languages.components.scopes.vue import VueLowering
from ctxe_index.languages.components.scopes.vue_markup import VueScanner
from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.rules import TypeScriptRules
from ctxe_index.model import terms
from ctxe_index.model.naming import Shorthand
from ctxe_index.model.record import Record
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term, Use
from ctxe_index.resolve.values import Context, Entity, File, Module, Value, Values, merged
from ctxe_index.syntax.masking import blank

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

# Where Vue's types list what every template sees.
_GLOBAL_COMPONENTS, _GLOBAL_PROPERTIES = (
    terms.typed(terms.attribute(vocabulary.imported("vue"), name, TYPE))
    for name in ("GlobalComponents", "ComponentCustomProperties")
)


class ComponentRules(TypeScriptRules):
    def lower(self, source: bytes, extension: str) -> Record:
        if extension == self.prelude_extension:
            return super().lower(source, extension)
        if extension == ASTRO:
            start, end = frontmatter_of(source)
            script = Script(blank(source[:start]) + source[start:end], ".ts", [])
            return AstroLowering(source, script).lower_component(AstroScanner(source).scan(end))
        script = script_of(source, extension)
        if extension == ".svelte":
            return SvelteLowering(source, script).lower_component(SvelteScanner(source).scan())
        return VueLowering(source, script).lower_component(VueScanner(source).scan())

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        found = _in_markup(resolver, use, context) if is_in_markup(use, context.file) else []
        return found or super().unbound(resolver, use, context)

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        match term:
            case Unwrapped(value):
                return merged(_unwrapped(resolver, one, context) for one in resolver.values(value, context))
            case PropsOf(component):
                return merged(_props_of(resolver, one, context) for one in resolver.values(component, context))
        return super().evaluate(resolver, term, context, as_type)

    def other_names(self, declared: Entity) -> Iterable[str]:
        if declared.binding is declared.file.record.module:
            name = pascal_case(stem_of(declared.file.path))
            return dict.fromkeys([vocabulary.DEFAULT, name, kebab_case(name)])
        return super().other_names(declared)

    def may_mean(self, use: Use, found: Sequence[Entity], declared: Entity) -> bool:
        """A component may be registered for the whole application."""
        return _is_vue_component(declared) and not found and not isinstance(use, terms.Member)

    def needs_import(self, resolver: Resolver, declared: Entity) -> bool:
        return not _is_vue_component(declared) and super().needs_import(resolver, declared)

    def shorthand_at(self, record: Record, offset: int) -> Shorthand | None:
        return ComponentNotes.of(record).shorthands.get(offset)


def is_in_markup(use: Use, file: File) -> bool:
    markup, index = ComponentNotes.of(file.record).markup, use.scope
    while index > markup:
        index = file.scopes[index].parent
    return index == markup != NOWHERE


def _is_vue_component(declared: Entity) -> bool:
    return declared.binding is declared.file.record.module and declared.file.path.endswith(".vue")


def _in_markup(resolver: Resolver, use: Use, context: Context) -> list[Entity]:
    file = context.file
    for holder in ComponentNotes.of(file.record).in_markup:
        members = (resolver.members.find(value, use, context) for value in resolver.values(holder, file.context))
        if found := [entity for each in members for entity in each]:
            return found
    if not file.path.endswith(".vue"):
        return []
    if use.name[:1].isupper():
        lowered = file.scopes[0].names.get(use.name[0].lower() + use.name[1:], ())
        if imported := [Entity(binding, file.context) for binding in lowered if binding.kind == "import"]:
            return imported
        if use.name == pascal_case(stem_of(file.path)):
            return [Entity(file.record.module, file.context)]
    elif not use.name.startswith("$"):
        return []
    registry = _GLOBAL_PROPERTIES if use.name.startswith("$") else _GLOBAL_COMPONENTS
    listed = resolver.meanings(terms.Member(use.name, use.at, 0, VALUE, registry), file.context)
    listed = [entity for entity in listed if entity.has_source]
    modules = [value for value in resolver.evaluation.values_of(listed) if isinstance(value, Module)]
    return list(map(resolver.names.declaration_of, modules)) or listed


def _unwrapped(resolver: Resolver, value: Value, context: Context) -> Values:
    is_ref = resolver.members.find(value, terms.implied(REF_BRAND), context)
    return resolver.members.get(value, "value", context) if is_ref else (value,)


def _props_of(resolver: Resolver, component: Value, context: Context) -> Values:
    """Those of a component's file; else the `$props` of what it constructs; else what it takes as a function."""
    if isinstance(component, Module):
        home = component.context
        return merged(resolver.values(props, home) for props in ComponentNotes.of(home.file.record).props)
    instances = resolver.calls.results((component,), context, terms.Call(terms.UNKNOWN, is_new=True))
    if props := merged(resolver.members.get(instance, "$props", context) for instance in instances):
        return props
    position = 1 if context.file.path.endswith(".svelte") else 0
    return merged(resolver.calls.type_at(one, position) for one in resolver.calls.functions(component, context)[:1])
