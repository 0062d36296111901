"""Lowers variables, functions and typedefs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from ctxe_index.languages.c import grammar
from ctxe_index.languages.c.grammar import Declarator, Parsed
from ctxe_index.languages.c.scopes.expressions import ExpressionLowering
from ctxe_index.languages.c.scopes.vocabulary import FIELD, TAG, UNSEEN
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import TYPE, VALUE, Term

if TYPE_CHECKING:
    from tree_sitter import Node


class DeclarationLowering(ExpressionLowering):
    def __init__(self, source: bytes, parsed: Parsed) -> None:
        super().__init__(source, parsed)
        self.templates: set[int] = set()
        """The scopes that hold only the parameters of a template."""
        self.is_private = False

    def home(self) -> Scope:
        """Where a declaration's name goes."""
        scope = self.scope
        while scope.index in self.templates:
            scope = self.record.scopes[scope.parent]
        return scope

    def namespace(self) -> Scope:
        return self.enclosing("namespace", "module") or self.scope

    def template_parameters(self) -> tuple[str, ...]:
        return self.scope.type_parameters if self.scope.index in self.templates else ()

    @contextmanager
    def qualified(self, qualifiers: list[Node], whole: Node) -> Iterator[Scope]:
        """Inside the class or namespace that a definition names. Yields the scope for its name."""
        home, outer = self.home(), None
        with ExitStack() as opened:
            for position, qualifier in enumerate(qualifiers):
                outer = self.named(qualifier, TYPE | TAG, outer, of=position > 0)
                opened.enter_context(self.open("block", whole))
                self.wildcard(outer)
            if qualifiers:
                home = opened.enter_context(self.open("type", whole))
                home.extends = outer
            yield home

    def on_declaration(self, node: Node) -> Term | None:
        base = self.type_in(node)
        for part in node.children_by_field_name("declarator"):
            found = grammar.declarator(part)
            if found.function and self._is_construction(node, found.function):
                self._variable(node, found._replace(layers=found.layers[:-1]), base)
                listed = found.function.child_by_field_name("parameters")
                self.call(node, base, [None] * (listed.named_child_count if listed else 0), new=True)
            elif found.function:
                self._function(node, found, base)
            else:
                self._variable(node, found, base)
                if self.is_cpp and part.type == "identifier" and self.home().kind in ("function", "block"):
                    self.call(node, base, new=True)
        return None

    on_field_declaration = on_declaration

    def on_function_definition(self, node: Node) -> Term | None:
        found = grammar.declarator(node.child_by_field_name("declarator"))
        made = grammar.macro_made_name(node, found) if self.home().kind != "type" else None
        if found.function and not made:
            self._function(node, found, self.type_in(node))
        else:
            binding = made and self.declare(made, "function", node, space=UNSEEN, flags=Flag.PRIVATE)
            with self.open("function", node, binding) as scope:
                listed = found.function.child_by_field_name("parameters") if found.function else None
                if listed and listed.named_child_count > 1:
                    self.notes.hosts[scope.index] = self.type_in(listed.named_children[0])
                self.visit_field(node, "body")
        return None

    def on_type_definition(self, node: Node) -> Term | None:
        base = self.type_in(node)
        for found in map(grammar.declarator, node.children_by_field_name("declarator")):
            written = self.layered(base, found.layers)
            if not found.name:
                continue
            binding = self.declare(found.name, "type", node, space=TYPE, type=written)
            if isinstance(written, terms.Object) and not (named := self.record.scopes[written.scope]).owner:
                kind = grammar.CLASS_KINDS[(node.child_by_field_name("type") or node).type]
                named.owner, binding.inner, binding.kind, binding.type = binding, named.index, kind, None
        return None

    def on_for_range_loop(self, node: Node) -> Term | None:
        with self.open("block", node):
            self.visit_field(node, "initializer")
            element = terms.element(self.visit_field(node, "right"))
            found = grammar.declarator(node.child_by_field_name("declarator"))
            base = self.type_in(node)
            body = node.child_by_field_name("body")
            for binding in self._bind_variable(
                node, found, self.layered(base, found.layers) if base else None, element
            ):
                binding.since = binding.end = body.start_byte if body else binding.end
            return self.visit(body)

    def _is_construction(self, node: Node, function: Node) -> bool:
        """In a function, `Lock lock(mutex);` makes a variable. The arguments are left to the pass for loose names."""
        if not self.is_cpp or self.home().kind not in ("function", "block") or grammar.has_word(node, b"extern"):
            return False
        listed = function.child_by_field_name("parameters")
        types = [part.child_by_field_name("type") for part in listed.named_children] if listed else []
        return bool(types) and not any(written and written.type == "primitive_type" for written in types)

    def _variable(self, node: Node, found: Declarator, base: Term | None) -> None:
        qualifiers = grammar.split(found.name)[0] if found.name else []
        with self.qualified(qualifiers, node):
            written = self.layered(base, found.layers) if base else None
            given = found.value or node.child_by_field_name("default_value") or node.child_by_field_name("value")
            is_direct = given and self.source[max(0, given.start_byte - 80) : given.start_byte].rstrip()[-1:] != b"="
            if given and written and is_direct and given.type in ("argument_list", "initializer_list"):
                self.construct(node, written, given)
                value = None
            else:
                value = self.initial(given, terms.typed(written))
            self._bind_variable(node, found, written, value)

    def _bind_variable(self, node: Node, found: Declarator, written: Term | None, value: Term | None) -> list[Binding]:
        if not found.name:
            return []
        if found.name.type == "structured_binding_declarator":
            return [
                self.declare(name, "variable", space=VALUE, flags=Flag.ORDERED, value=terms.element(value, position))
                for position, name in enumerate(found.name.named_children)
            ]
        home, name = self.home(), grammar.split(found.name)[1]
        kind: BindingKind = "field" if home.kind == "type" else "variable"
        space, flags = VALUE, Flag.NONE
        if home.extends:
            space = UNSEEN
        elif home.kind == "type":
            space = VALUE if self.is_cpp else FIELD
            flags = (Flag.STATIC | Flag.INCOMPLETE).when(grammar.has_word(node, b"static"))
        elif grammar.has_word(node, b"extern") and not found.value:
            home, flags = self.namespace(), Flag.INCOMPLETE
        elif home.kind in ("function", "block"):
            flags = Flag.ORDERED
        else:
            flags = self._linkage(node, name, home)
        binding = self.declare(name, kind, node, space=space, flags=flags, type=written, scope=home)
        binding.value, binding.since = None if written else value, name.end_byte
        return [binding]

    def _linkage(self, node: Node, name: Node, home: Scope) -> Flag:
        """A definition is `static` if its prototype was."""
        earlier = home.names.get(self.text(name), ()) if not self.is_cpp else ()
        is_private = self.is_private or any(Flag.PRIVATE in binding.flags for binding in earlier)
        return Flag.PRIVATE.when(is_private or grammar.has_word(node, b"static"))

    def _function(self, node: Node, found: Declarator, base: Term | None) -> None:
        if not found.name or not found.function:
            return
        qualifiers, name = grammar.split(found.name)
        whole, generics = grammar.with_template(node), self.template_parameters()
        returned = self.layered(base, found.layers[:-1]) if base else None
        is_friend = bool(node.parent and node.parent.type == "friend_declaration")
        if is_friend and node.type != "function_definition":
            self.named(found.name, VALUE)
            self.layered(returned, found.layers[-1:])
            return
        with self.qualified(qualifiers, whole) as home:
            binding = self._bind_function(node, whole, name, self.namespace() if is_friend else home)
            with self.open("function", whole, binding) as scope:
                scope.type_parameters = generics
                self.notes.signatures[binding.at] = self.parameters(found.function)
                scope.returns = self.result(found.function, returned)
                self._old_style_parameters(found.function)
                for part in node.named_children if node.type == "function_definition" else ():
                    if part.start_byte >= found.function.end_byte:
                        self._in_definition(part)

    def _bind_function(self, node: Node, whole: Node, name: Node, home: Scope) -> Binding:
        kind: BindingKind = "function"
        flags = Flag.INCOMPLETE.when(node.type != "function_definition" or _is_pure(node))
        if home.kind == "type":
            owner = home.owner.name if home.owner else terms.last_name(home.extends)
            kind = "constructor" if self.text(name) == owner else "method"
            flags |= Flag.STATIC.when(grammar.has_word(node, b"static"))
        else:
            home = home if home.key else self.namespace()
            flags |= self._linkage(node, name, home)
        space = UNSEEN if home.extends or kind == "constructor" else VALUE
        return self.declare(name, kind, whole, space=space, flags=flags, scope=home)

    def _old_style_parameters(self, function: Node) -> None:
        """They are declared again below the list, as the function's first variables."""
        listed = function.child_by_field_name("parameters")
        for name in listed.named_children if listed else ():
            if name.type == "identifier":
                self.parameter(name, space=VALUE)

    def _in_definition(self, part: Node) -> None:
        if part.type == "compound_statement":
            self.visit_children(part)
        else:
            self.visit(part)

    def on_field_initializer(self, node: Node) -> Term | None:
        """It names a member or a base, which no parameter hides."""
        name, arguments = node.named_children[0], node.named_children[-1]
        function = self.enclosing("function") or self.scope
        with self.inside(self.record.scopes[max(function.parent, 0)]):
            target, owner = self.named(name, self.names_space), self.enclosing("type")
        given = self.visit_children(arguments) if arguments is not name else []
        if name.type != "field_identifier" or _names_class(owner, self.text(name)):
            return self.call(node, target, given, new=True)
        return self.mark(target, "write")


def _names_class(owner: Scope | None, name: str) -> bool:
    """External the class its bases are unknown, and a capital has to tell."""
    if not owner or not owner.owner:
        return name[:1].isupper() or bool(owner and name == terms.last_name(owner.extends))
    return name == owner.owner.name or name in map(terms.last_name, owner.bases)


def _is_pure(definition: Node) -> bool:
    return definition.children[-1].type == "pure_virtual_clause"
