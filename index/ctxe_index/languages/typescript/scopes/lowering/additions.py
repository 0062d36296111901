"""What assignments add to the functions, classes, objects and arrays of their file."""

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import NOWHERE, Term, Use


def apply(builder: ScriptBuilder) -> None:
    _Adder(builder).apply()


class _Adder:
    def __init__(self, builder: ScriptBuilder) -> None:
        self._builder, self._exports, self._scopes = builder, builder.exports, builder.record.scopes

    def apply(self) -> None:
        additions = self._builder.additions
        for holder, binding in additions.properties:
            self._add_property(holder, binding)
        for scope in self._scopes:
            if scope.bases:
                _yield_to_bases(scope)
        for holder, source in additions.mixins:
            self._mix_in(holder, source)
        items: dict[Binding, list[Term]] = {}
        for array, item in additions.pushed:
            if (declared := self._binding_of(array)) and declared.value == vocabulary.array(None):
                items.setdefault(declared, []).append(item)
        for declared, pushed in items.items():
            declared.value = vocabulary.array(terms.type_of(terms.union(pushed)))

    def _add_property(self, holder: Term, binding: Binding) -> None:
        scope, is_static = self._members_of(holder)
        if not scope:
            return
        is_of_function = self._scopes[scope.parent].companion == scope.index
        if self._builder.is_javascript or (is_static and is_of_function):
            binding.flags |= Flag.STATIC.when(is_static)
            self._builder.adopt(self._builder.bind(binding, scope))
            return
        # In TypeScript a field with no type has that of what it is given.
        for field in scope.names.get(binding.name, ()):
            if field.kind == "field" and not field.type and not field.value:
                field.value = binding.value

    def _mix_in(self, holder: Term, source: Term) -> None:
        if holder is vocabulary.OWN_EXPORTS:
            self._builder.wildcard(source, self._exports)
        elif not (scope := self._members_of(holder)[0]):
            return
        elif isinstance(source, terms.Object) and isinstance(holder, terms.Typed):
            # The literal is a prototype, so its members are the type's own.
            literal = self._scopes[source.scope]
            for namesakes in literal.names.values():
                for binding in namesakes:
                    self._builder.bind(binding, scope)
            literal.names, literal.extends = {}, holder
        else:
            scope.bases += (terms.TypeOf(source),)

    def _members_of(self, holder: Term | None, seen: tuple[Binding, ...] = ()) -> tuple[Scope | None, bool]:
        """The scope of this file that holds a value's members, and whether the value is the static side."""
        if not holder:
            return None, False
        if isinstance(holder, terms.This | terms.Object):
            return self._scopes[holder.scope], False
        if isinstance(holder, terms.Typed):
            return self._members_of(holder.type, seen)[0], False
        if isinstance(holder, terms.Static):
            return self._members_of(holder.instance, seen)[0], True
        if isinstance(holder, terms.First | terms.Union):
            return self._members_of(holder.alternatives[-1], seen)  # As in `var app = app || {}`.
        binding = self._binding_of(holder, seen)
        if not binding or binding in seen or binding.kind in ("parameter", "property"):
            return None, False
        if binding.inner == NOWHERE:
            return self._members_of(None if binding.type else binding.value, (*seen, binding))
        inner = self._scopes[binding.inner]
        if inner.kind == "function":
            return self._builder.companion_of(inner), True
        return (inner, True) if inner.kind == "type" else (None, False)

    def _binding_of(self, reference: Term, seen: tuple[Binding, ...] = ()) -> Binding | None:
        if not isinstance(reference, Use):
            return None
        scope: Scope | None = None
        if isinstance(reference, terms.Member):
            scope = (
                self._exports
                if reference.receiver is vocabulary.OWN_EXPORTS
                else self._members_of(reference.receiver, seen)[0]
            )
        elif isinstance(reference, terms.Name):
            scope = self._scopes[reference.scope]
            while (scope.kind == "type" or reference.name not in scope.names) and scope.parent != NOWHERE:
                scope = self._scopes[scope.parent]
        return scope.names[reference.name][0] if scope and reference.name in scope.names else None


def _yield_to_bases(scope: Scope) -> None:
    """As the compiler has it, assigning to an inherited property declares it anew only in a constructor, untyped."""
    constructors = scope.names.get("constructor", ())
    for namesakes in scope.names.values():
        is_new = any(c.start < binding.at < c.end for c in constructors for binding in namesakes)
        if not is_new or any(binding.type for binding in namesakes):
            for binding in namesakes:
                binding.flags |= Flag.FALLBACK.when(Flag.ASSIGNED in binding.flags)
