"""What a Vue component's script gives its template and its users: by the macros of `<script setup>`, or by options."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.components.scopes.lowering import ComponentLowering
from ctxe_index.languages.components.scopes.markup import Region
from ctxe_index.languages.components.scopes.vocabulary import REF_BRAND, Unwrapped
from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering import assignments, expressions
from ctxe_index.languages.typescript.scopes.lowering.program import PARTS
from ctxe_index.model import terms
from ctxe_index.model.naming import Shorthand
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import ANY, NOWHERE, VALUE, Call, Term
from ctxe_index.syntax.parsing import parts

if TYPE_CHECKING:
    from tree_sitter import Node

_ANY = terms.External("any")


class VueLowering(ComponentLowering, parts=PARTS):
    shorthand = Shorthand('="', '"')

    def visit(self, node: Node | None) -> Term | None:
        return self._call(node) if node and node.type == "call_expression" else super().visit(node)

    def after_script(self, exported: Term | None) -> None:
        if isinstance(exported, Call) and exported.arguments:
            exported = exported.arguments[0]  # As in `defineComponent({})`.
        if options := self._literal(exported):
            self._read_options(options)

    def after_region(self, region: Region) -> None:
        """In the template, each of the script's names stands for what its ref holds."""
        if self.scope.index != self.own_notes.markup:
            return
        for name, uses in list(self.record.uses.items()):
            if any(isinstance(use, terms.Name) and region.start <= use.at < region.end for use in uses):
                outside = terms.Name(name, len(self.source) + 1, self.scope.index, VALUE)
                self.assume(outside, Unwrapped(outside), region.start)

    def _call(self, node: Node) -> Term | None:
        call = assignments.on_call_expression(self, node)
        if not isinstance(call, Call) or not isinstance(macro := terms.unapplied(call.callee), terms.Name):
            return call
        declared = (
            terms.typed(call.callee.arguments[0])
            if isinstance(call.callee, terms.Apply) and call.callee.arguments
            else None
        )
        first = call.arguments[0] if call.arguments else None
        if macro.name == "defineProps":
            props = declared or self._props(first, node.byte_range)
            self._add_props(props)
            return props
        if macro.name == "withDefaults":
            self.expect(call.arguments[-1] if call.arguments else None, first)
            return first
        if macro.name == "defineModel":
            self._add_props(self._model(node, declared))
            return self.object_with({"value": declared, REF_BRAND: None})
        return call

    def _add_props(self, props: Term | None) -> None:
        if props:
            self.own_notes.props.append(props)
            self.own_notes.in_markup.append(props)

    def _model(self, call: Node, declared: Term | None) -> Term | None:
        """`defineModel("name")` declares a property."""
        name = next((one for one in parts(call.children[-1])[:1] if one.type == "string"), None)
        return self._listed([vocabulary.literal(self.unquoted(name))], name.byte_range, declared) if name else None

    def _props(self, declared: Term | None, within: tuple[int, int]) -> Term | None:
        """Properties that are declared at run time: by a list of names, or by an object that describes each."""
        match declared:
            case terms.Standard(arguments=[vocabulary.Elements(names)]):
                return self._listed(list(names), within, None)
        if literal := self._literal(declared):
            for namesakes in literal.names.values():
                for binding in namesakes:
                    binding.type, binding.value = self._prop_type(binding.value), None
        return declared

    def _prop_type(self, described: Term | None) -> Term:
        match described:
            case terms.Typed(terms.Apply(arguments=[argument])) if argument:  # `Object as PropType<T>`
                return argument
            case terms.Name() | terms.Member():
                return expressions.constructed(described) or _ANY
        literal = self._literal(described)
        return self._prop_type(literal.names["type"][0].value) if literal and "type" in literal.names else _ANY

    def _listed(self, names: list[Term | None], within: tuple[int, int], declared: Term | None) -> Term:
        scope = self.scope_at("type")
        for name in (terms.last_name(one)[1:] for one in names if terms.last_name(one).startswith('"')):
            found = (self.source.find(f"{quote}{name}{quote}".encode(), *within) for quote in "'\"`")
            if (at := max(found) + 1) > 0:
                self.bind(Binding(name, "field", at, 0, at, at + len(name.encode()), VALUE, value=declared), scope)
        return terms.Object(scope.index)

    def _read_options(self, options: Scope) -> None:
        """The instance has the members of `props`, `data`, `computed`, `methods` and `setup`."""
        given = {name: namesakes[0] for name, namesakes in options.names.items()}
        literals = {name: self._literal(binding.value) for name, binding in given.items()}
        props = (
            self._props(given["props"].value, (given["props"].start, given["props"].end)) if "props" in given else None
        )
        own = terms.Object(options.index)
        results = [terms.invoke(terms.attribute(own, name)) for name in ("setup", "data") if name in given]
        holders = [given[name].value for name in ("computed", "methods") if name in given]
        instance = self.scope_at("type")
        instance.bases = tuple(filter(None, map(terms.type_of, [*results, props, *holders])))
        for scope in filter(None, [options, *map(literals.get, ("computed", "methods", "watch"))]):
            scope.extends = terms.Object(instance.index)
        for binding in _bindings(literals.get("computed")):
            binding.flags |= Flag.GETTER.when(binding.inner != NOWHERE)
        for binding in _bindings(literals.get("components")):
            if isinstance(binding.value, terms.Name):
                binding.kind, binding.space = "import", ANY
        if "setup" in given and given["setup"].inner != NOWHERE:
            for parameter in self.record.scopes[given["setup"].inner].parameters[:1]:
                parameter.type = parameter.type or terms.type_of(props)
        self.own_notes.props += filter(None, [props])
        registered = given["components"].value if "components" in given else None
        self.own_notes.in_markup += filter(None, [terms.Object(instance.index), registered])

    def _literal(self, term: Term | None) -> Scope | None:
        return self.record.scopes[term.scope] if isinstance(term, terms.Object) else None


def _bindings(scope: Scope | None) -> list[Binding]:
    return [binding for namesakes in scope.names.values() for binding in namesakes] if scope else []
