"""Lowers classes, modules and methods."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ctxe_index.languages.ruby import grammar
from ctxe_index.languages.ruby.grammar import Name
from ctxe_index.languages.ruby.scopes.vocabulary import (
    CALLED,
    CONSTANT,
    LOCAL,
    LOOKED_UP,
    METHOD,
    SET,
    SETTER,
    SINGLETON,
    TOP_LEVEL,
    RubyNotes,
    Yielded,
    either,
)
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Record, Scope
from ctxe_index.model.terms import Term
from ctxe_index.syntax.conditions import ConditionBuilder

if TYPE_CHECKING:
    from tree_sitter import Node

_PATTERNS = ("destructured_parameter", "splat_parameter", "hash_splat_parameter", "block_parameter")


@dataclass
class Frame:
    """What `self` is, where `def` puts a method, and which names are variables."""

    home: Scope
    on_class: bool = False
    """Whether `self` is the class and not an instance."""
    defines: int = 1
    """A method's space is multiplied by this: 1, `SINGLETON`, or their sum for a module's functions."""
    nesting: tuple[str, ...] = ()
    method: Binding | None = None
    is_lost: bool = False
    """Whether `self` is some object that the text does not tell."""
    variables: set[str] = field(default_factory=set)
    results: list[Term | None] = field(default_factory=list)


class Definitions(ConditionBuilder):
    frame: Frame

    def build(self, root: Node) -> Record:
        self.notes = self.record.notes = RubyNotes()
        with self.framed(root, Frame(self.add_scope("type", root))):
            return super().build(root)

    @contextmanager
    def framed(self, node: Node, frame: Frame) -> Iterator[None]:
        """A type's own scope shows no names, so its body gets one for variables."""
        outer, self.frame = getattr(self, "frame", frame), frame
        with self.inside(frame.home), self.open("block", node):
            yield
        self.frame = outer

    def receiver(self) -> Term | None:
        instance = None if self.frame.is_lost else terms.This(self.frame.home.index)
        return terms.static(instance) if self.frame.on_class else instance

    def on_self(self, node: Node) -> Term | None:
        return self.receiver()

    def method_use(self, receiver: Term | None, name: Name, space: int = CALLED) -> Term:
        return self.use(terms.Member(name.text, name.at, self.scope.index, space, receiver))

    def also_called(self, name: str, node: Node, method: Term | None) -> None:
        """Lead a search for a method's uses to a word of this file that stands for it: `new`, or `super`."""
        start, end = node.byte_range
        self.bind(Binding(name, "import", start, 0, start, end, METHOD, Flag.HIDDEN, value=method))

    # Constants

    def on_constant(self, node: Node) -> Term:
        return self.name(node, LOOKED_UP)

    on_global_variable = on_constant

    def on_scope_resolution(self, node: Node) -> Term | None:
        scope, name = node.child_by_field_name("scope"), node.child_by_field_name("name")
        receiver = self.visit(scope) if scope else TOP_LEVEL
        return self.member(receiver, name, LOOKED_UP) if name else None

    def declare_constant(self, written: Node, kind: BindingKind, whole: Node) -> tuple[Binding, str]:
        """Returns its full name too. Each opening of a class is also a use of it."""
        name, nesting = written.child_by_field_name("name") or written, self.frame.nesting
        self.visit_field(written, "scope")
        path = grammar.declared_path(written, nesting) or grammar.qualified(*nesting[-1:], self.text(name))
        home = self.frame.home if self.frame.home.key else self.record.scopes[0]
        binding = self.declare(name, kind, whole, space=CONSTANT, scope=home)
        binding.since = binding.at
        self.notes.constants.setdefault(path, []).append(binding)
        if kind != "constant":
            self.member(terms.Namespace(path.rpartition("::")[0]), name, LOOKED_UP)
        return binding, path

    # Classes and modules

    def on_class(self, node: Node) -> None:
        if not (name := node.child_by_field_name("name")):
            return
        binding, path = self.declare_constant(name, "class" if node.type == "class" else "namespace", node)
        binding.flags |= Flag.WRAPPER.when(grammar.is_wrapper(node))
        scope = self.add_scope("type", node, binding)
        scope.key = path
        for base in grammar.parts_of(node.child_by_field_name("superclass")):
            binding.since = base.end_byte
            self.add_ancestor(scope, "superclass", self.visit(base))
            self.record_fields(base, scope)
        nesting = self.notes.nesting[scope.index] = (*self.frame.nesting, path)
        with self.framed(node, Frame(scope, on_class=True, nesting=nesting)):
            self.visit_members(node, name, node.child_by_field_name("superclass"))

    on_module = on_class

    def visit_members(self, node: Node, *header: Node | None) -> None:
        for child in node.named_children:
            if child not in header:
                self.visit(child)

    def add_ancestor(self, scope: Scope, how: str, ancestor: Term | None) -> None:
        if ancestor:
            self.notes.ancestors.setdefault((scope.index, how), []).insert(0, ancestor)
            if how in ("superclass", "include", "prepend"):
                scope.bases = (ancestor, *scope.bases)

    def record_fields(self, value: Node, scope: Scope) -> None:
        for name in grammar.record_fields(value):
            self.declare_method(name, "property", value, METHOD | SETTER, scope)

    def scope_of(self, receiver: Node | None, node: Node) -> Scope:
        """Where the members go that are added to an object from outside its definition."""
        if not receiver or receiver.type == "self":
            return self.frame.home
        named, scope = self.visit(receiver), self.add_scope("type", node)
        scope.extends = named if grammar.constant_path(receiver) else None
        return scope

    def on_singleton_class(self, node: Node) -> None:
        value = node.child_by_field_name("value")
        scope = self.scope_of(value, node)
        is_class = scope is not self.frame.home or self.frame.on_class
        home = scope if is_class else self.add_scope("type", node)
        with self.framed(node, Frame(home, on_class=True, defines=SINGLETON, nesting=self.frame.nesting)):
            self.visit_members(node, value)

    # Methods

    def declare_method(self, name: Name, kind: BindingKind, whole: Node, space: int, scope: Scope) -> Binding:
        return self.bind(Binding(name.text, kind, name.at, 0, whole.start_byte, whole.end_byte, space), scope)

    def define(self, name: Name, whole: Node, defines: int, scope: Scope) -> Binding:
        name, is_setter = grammar.without_equals(name)
        is_constructor = name.text == grammar.CONSTRUCTOR and defines == 1
        is_loose = not (scope.key or scope.extends)
        kind: BindingKind = "constructor" if is_constructor else "function" if is_loose else "method"
        return self.declare_method(name, kind, whole, (SETTER if is_setter else METHOD) * defines, scope)

    def on_method(self, node: Node) -> None:
        written, receiver = node.child_by_field_name("name"), node.child_by_field_name("object")
        if not (name := grammar.name_in(written)):
            return
        home, defines = self.scope_of(receiver, node), SINGLETON if receiver else self.frame.defines
        if receiver and home is self.frame.home and not self.frame.on_class:
            defines = 1  # `self` is an instance, such as the main object.
        method = self.define(name, node, defines, home)
        outer = self.frame
        self.frame = Frame(home, defines == SINGLETON, nesting=outer.nesting, method=method)
        with self.open("function", node, method) as scope:
            self.parameters(node.child_by_field_name("parameters"))
            self.frame.results.append(self.visit_field(node, "body"))
            scope.returns = terms.type_of(either(self.frame.results))
        self.frame = outer

    on_singleton_method = on_method

    def on_alias(self, node: Node) -> None:
        self.alias(node, *map(grammar.name_in, map(node.child_by_field_name, ("name", "alias"))))

    def alias(self, whole: Node, new: Name | None, old: Name | None) -> None:
        method = self.defined_here(old) if old else None
        if new:
            self.define(new, whole, self.frame.defines, self.frame.home).value = method

    def defined_here(self, name: Name, *, on_class: bool = False) -> Term:
        """A use of a method by a class's body, which means what a `def` there would define."""
        instance = terms.This(self.frame.home.index)
        return self.named_method(
            terms.static(instance) if on_class or self.frame.defines == SINGLETON else instance, name
        )

    def named_method(self, receiver: Term | None, name: Name) -> Term:
        name, is_setter = grammar.without_equals(name)
        return self.method_use(receiver, name, SET if is_setter else CALLED)

    def on_undef(self, node: Node) -> None:
        for name in filter(None, map(grammar.name_in, grammar.parts_of(node))):
            self.defined_here(name)

    # Parameters and blocks

    def parameters(self, node: Node | None, given: terms.Member | None = None) -> None:
        """`given` is the method that yields to a block."""
        for position, parameter in enumerate(grammar.parts_of(node)):
            name = parameter if parameter.type == "identifier" else parameter.child_by_field_name("name")
            if not name:
                self.parameters(parameter)
                continue
            self.visit_field(parameter, "value")
            self.frame.variables.add(self.text(name))
            if parameter.type == "keyword_parameter":
                # Only these can be named by a call.
                self.parameter(name, parameter, space=LOCAL)
            else:
                value = Yielded(given, position) if given and parameter.type not in _PATTERNS else None
                self.declare(name, "parameter", parameter, space=LOCAL, value=value)

    def block(self, node: Node, frame: Frame | None = None, method: terms.Member | None = None) -> Term | None:
        """A block sees the variables around it, whatever its `self` is."""
        outer = self.frame
        body = node.child_by_field_name("body")
        if not frame and any(statement.type == "method" for statement in grammar.parts_of(body)):
            # Its methods go to some class that the callee makes, which as a rule has the methods around it too.
            frame = Frame(self.add_scope("type", node))
            self.add_ancestor(frame.home, "superclass", None if outer.is_lost else terms.This(outer.home.index))
        frame = frame or outer
        self.frame = replace(frame, nesting=outer.nesting, variables=set(outer.variables))
        with self.open("block", node), self.branching(node.end_byte, node.end_byte):
            self.parameters(node.child_by_field_name("parameters"), method)
            result = self.visit(body)
        self.frame = outer
        return result

    def on_lambda(self, node: Node) -> Term:
        outer = self.frame
        self.frame = replace(outer, variables=set(outer.variables), results=[])
        with self.open("block", node):
            self.parameters(node.child_by_field_name("parameters"))
            if body := node.child_by_field_name("body"):
                self.block(body)
        self.frame = outer
        return terms.External("::Proc")
