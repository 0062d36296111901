"""Where Rust differs from the resolver's defaults."""

from collections.abc import Iterator, Sequence

from ctxe_index.languages.rust.scopes import crates
from ctxe_index.languages.rust.scopes.renaming import NAMING
from ctxe_index.languages.rust.scopes.vocabulary import (
    CALLED,
    FIELD,
    MACRO,
    Built,
    CrateRoot,
    Glob,
    OwnModule,
    ParentModule,
    Unpacked,
)
from ctxe_index.model import terms
from ctxe_index.model.record import Record
from ctxe_index.model.terms import NOWHERE, TYPE, Term, Use
from ctxe_index.resolve.members import same_type
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import Rules, read_prelude
from ctxe_index.resolve.values import (
    Context,
    Entity,
    Instance,
    Module,
    Static,
    TypeVariable,
    Value,
    Values,
    instance_of,
    merged,
    type_argument,
)

_MAX_DEREFS = 32
_OPERATORS = {"element": "IntoIterator", "index": "Index", "output": "Future", "unwrap": "Try"}


class RustRules(Rules):
    prelude, prelude_extension = read_prelude(__file__, ".rs")
    naming = NAMING
    open_types = True
    call_member = CALLED

    def lower(self, source: bytes, extension: str) -> Record:
        from ctxe_index.languages.rust.scopes.lowering import lower

        return lower(source)

    # Names

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        if context.file.is_prelude:
            return []
        found = crates.crates_named(resolver, use, context.file) if use.space & TYPE else []
        return found or (crates.macros_in_reach(resolver, use, context) if use.space & MACRO else [])

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        if isinstance(receiver, Module):
            is_root = use.space & MACRO and not receiver.scope.owner
            return crates.exported_macros(resolver, receiver.context.file.path, use.name) if is_root else []
        this = instance_of(receiver)
        for derived in resolver.evaluation.standard("Derived", (), context):
            if isinstance(derived, Instance) and use.space != FIELD and use.name in derived.scope.names:
                return [Entity(derived.scope.names[use.name][0], resolver.members.context_in(derived, this))]
        for target in _dereferenced(resolver, receiver, context):
            if found := resolver.members.find(target, use, context):
                return found
        return []

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        declared = [entity for entity in found if entity.binding.kind != "import"]
        fitting = [entity for entity in declared if _space(entity) & use.space]
        if not fitting:
            # `use name::name` imports something that is no module, so the first `name` is still the crate.
            is_hidden = isinstance(use, terms.Name) and (
                declared or any(terms.is_name(terms.path_root(e.binding.value), use.name) for e in found)
            )
            crate = resolver.names.follow(self.unbound(resolver, use, context)) if is_hidden else []
            return crate or [entity for entity in found if entity.binding.kind == "import"]
        fitting = [entity for entity in fitting if not _has_external_impls(resolver, entity)]
        return [entity for entity in fitting if not _implemented_trait(entity)] or fitting

    def may_mean(self, use: Use, found: Sequence[Entity], declared: Entity) -> bool:
        """A name or path in a macro's definition may mean any item of that name."""
        is_open = (isinstance(use, terms.Spelled) and not use.meaning) or (
            isinstance(use, terms.Member) and not use.receiver
        )
        return bool(is_open and use.space & TYPE) and (
            declared.binding.scope == NOWHERE or declared.scope.kind in ("module", "namespace")
        )

    # Values

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        file = context.file
        match term:
            case OwnModule(scope):
                return (Module(file.context, file.scopes[scope]),)
            case CrateRoot():
                return (root,) if (root := crates.root_of(resolver, file)) else ()
            case ParentModule(module):
                inner = [value for value in resolver.values(module, context) if isinstance(value, Module)]
                return tuple(filter(None, (crates.module_above(resolver, value) for value in inner)))
            case Glob(path):
                return tuple(
                    crates.seen_by_glob(resolver, value, file) if isinstance(value, Module) else _variants(value)
                    for value in resolver.values(path, context)
                )
            case Built(path):
                return tuple(map(instance_of, resolver.values(path, context)))
            case Unpacked():
                return merged(_unpacked(resolver, term, context))
        return ()

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        whole = instance_of(whole)  # A unit struct is its own value.
        if not isinstance(whole, Instance | TypeVariable):
            return (whole,) if operation in ("target", "output") else ()
        context = whole.context if isinstance(whole, Instance) else whole.parameter.context
        standard = whole.name if isinstance(whole, Instance) and context.file.is_prelude else ""
        if operation == "target":
            # References are not kept, so only on the standard pointers is a star sure to mean `Deref`.
            is_pointer = standard not in ("", "Vec", "String")
            return (is_pointer and _argument_of(resolver, whole, "Deref", context)) or (whole,)
        if trait := _OPERATORS.get(operation):
            for value in (whole, *_dereferenced(resolver, whole, context)):
                if found := _argument_of(resolver, value, trait, context):
                    return found
        # An `async fn` is taken to return its output.
        return (whole,) if operation == "output" else ()


def _variants(enum: Value) -> Value:
    """A glob takes an enum's variants, and nothing from its impls."""
    inner = enum.instance if isinstance(enum, Static) else None
    return Module(inner.context, inner.scope) if isinstance(inner, Instance) else enum


def _space(entity: Entity) -> int:
    return TYPE if entity.binding.kind == "module" else entity.binding.space


def _implemented_trait(entity: Entity) -> Term | None:
    scope = entity.scope if entity.binding.scope != NOWHERE else None
    return scope.bases[0] if scope and scope.extends and scope.bases else None


def _has_external_impls(resolver: Resolver, entity: Entity) -> bool:
    """An external trait on an external type, as in `impl From<Id> for String`, has further impls that are not seen."""
    if entity.file.is_prelude or not (trait := _implemented_trait(entity)):
        return False
    named = merged(resolver.types(term, entity.file.context) for term in (trait, entity.scope.extends))
    return not any(isinstance(value, Instance) and not value.context.file.is_prelude for value in named)


def _argument_of(resolver: Resolver, value: Value, trait: str, context: Context) -> Values:
    """The associated type that a value gives a trait of the prelude."""
    for wanted in resolver.evaluation.standard(trait, (), context):
        if isinstance(wanted, Instance) and (found := resolver.members.as_ancestor(value, wanted, context)):
            return type_argument(found, -1)
    return ()


def _dereferenced(resolver: Resolver, value: Value, context: Context) -> Iterator[Value]:
    for _ in range(_MAX_DEREFS):
        if not (targets := _argument_of(resolver, value, "Deref", context)):
            return
        yield from targets
        value = targets[0]
    resolver.cut_short()


def _unpacked(resolver: Resolver, term: Unpacked, context: Context) -> Iterator[Values]:
    """A field of what a pattern matches, with the type arguments of the matched value where those are known."""
    path, subject, key = term.path, term.subject, term.key
    matched = resolver.values(subject, context)
    for named in resolver.meanings(terms.unapplied(path), context):
        if named.binding.kind == "constant" and named.binding.inner != NOWHERE:
            use = terms.implied(named.binding.name)
            seen = (entity for value in matched for entity in resolver.members.find(value, use, context))
            binding, inside = next((entity for entity in seen if entity.binding is named.binding), named)
            variant = inside.file.scopes[binding.inner]
            fields = variant.parameters[key:][:1] if isinstance(key, int) else variant.names.get(key, ())
            yield from (resolver.types(field.type, inside) for field in fields)
        elif named.binding.kind != "import":
            holders = resolver.evaluation.type_named_by(named)
            holders = tuple(value for value in matched if any(same_type(value, h) for h in holders)) or holders
            for holder in holders:
                if isinstance(holder, Instance):
                    positions = [name for name in holder.scope.names if name.isdigit()]
                    names = positions[key:][:1] if isinstance(key, int) else [key]
                    yield from (resolver.members.get(holder, name, context) for name in names)
