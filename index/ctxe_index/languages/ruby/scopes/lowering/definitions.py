"""Lowers classes, modules and methods."""

from dataclasses import replace

from tree_sitter import Node

from ctxe_index.languages.ruby import grammar
from ctxe_index.languages.ruby.grammar import Name
from ctxe_index.languages.ruby.scopes.lowering.builder import Frame, RubyBuilder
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
    Yielded,
    either,
)
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import Term
from ctxe_index.syntax.parsing import parts

_PATTERNS = ("destructured_parameter", "splat_parameter", "hash_splat_parameter", "block_parameter")


def on_self(builder: RubyBuilder, node: Node) -> Term | None:
    return builder.receiver()


def method_use(builder: RubyBuilder, receiver: Term | None, name: Name, space: int = CALLED) -> Term:
    return builder.use(terms.Member(name.text, name.at, builder.scope.index, space, receiver))


def also_called(builder: RubyBuilder, name: str, node: Node, method: Term | None) -> None:
    """Lead a search for a method's uses to a word of this file that stands for it: `new`, or `super`."""
    start, end = node.byte_range
    builder.bind(Binding(name, "import", start, 0, start, end, METHOD, Flag.HIDDEN, value=method))


# Constants


def on_constant(builder: RubyBuilder, node: Node) -> Term:
    return builder.name(node, LOOKED_UP)


on_global_variable = on_constant


def on_scope_resolution(builder: RubyBuilder, node: Node) -> Term | None:
    scope, name = node.child_by_field_name("scope"), node.child_by_field_name("name")
    receiver = builder.visit(scope) if scope else TOP_LEVEL
    return builder.member(receiver, name, LOOKED_UP) if name else None


def declare_constant(builder: RubyBuilder, written: Node, kind: BindingKind, whole: Node) -> tuple[Binding, str]:
    """Returns its full name too. Each opening of a class is also a use of it."""
    name, nesting = written.child_by_field_name("name") or written, builder.frame.nesting
    builder.visit_field(written, "scope")
    path = grammar.declared_path(written, nesting) or grammar.qualified(*nesting[-1:], builder.text(name))
    home = builder.frame.home if builder.frame.home.key else builder.record.scopes[0]
    binding = builder.declare(name, kind, whole, space=CONSTANT, scope=home)
    binding.since = binding.at
    builder.notes.constants.setdefault(path, []).append(binding)
    if kind != "constant":
        builder.member(terms.Namespace(path.rpartition("::")[0]), name, LOOKED_UP)
    return binding, path


# Classes and modules


def on_class(builder: RubyBuilder, node: Node) -> None:
    if not (name := node.child_by_field_name("name")):
        return
    binding, path = declare_constant(builder, name, "class" if node.type == "class" else "namespace", node)
    binding.flags |= Flag.WRAPPER.when(grammar.is_wrapper(node))
    scope = builder.add_scope("type", node, binding)
    scope.key = path
    for base in parts(node.child_by_field_name("superclass")):
        binding.since = base.end_byte
        add_ancestor(builder, scope, "superclass", builder.visit(base))
        record_fields(builder, base, scope)
    nesting = builder.notes.nesting[scope.index] = (*builder.frame.nesting, path)
    with builder.framed(node, Frame(scope, on_class=True, nesting=nesting)):
        visit_members(builder, node, name, node.child_by_field_name("superclass"))


on_module = on_class


def visit_members(builder: RubyBuilder, node: Node, *header: Node | None) -> None:
    for child in node.named_children:
        if child not in header:
            builder.visit(child)


def add_ancestor(builder: RubyBuilder, scope: Scope, how: str, ancestor: Term | None) -> None:
    if ancestor:
        builder.notes.ancestors.setdefault((scope.index, how), []).insert(0, ancestor)
        if how in ("superclass", "include", "prepend"):
            scope.bases = (ancestor, *scope.bases)


def record_fields(builder: RubyBuilder, value: Node, scope: Scope) -> None:
    for name in grammar.record_fields(value):
        declare_method(builder, name, "property", value, METHOD | SETTER, scope)


def scope_of(builder: RubyBuilder, receiver: Node | None, node: Node) -> Scope:
    """Where the members go that are added to an object from outside its definition."""
    if not receiver or receiver.type == "self":
        return builder.frame.home
    named, scope = builder.visit(receiver), builder.add_scope("type", node)
    scope.extends = named if grammar.constant_path(receiver) else None
    return scope


def on_singleton_class(builder: RubyBuilder, node: Node) -> None:
    value = node.child_by_field_name("value")
    scope = scope_of(builder, value, node)
    is_class = scope is not builder.frame.home or builder.frame.on_class
    home = scope if is_class else builder.add_scope("type", node)
    with builder.framed(node, Frame(home, on_class=True, defines=SINGLETON, nesting=builder.frame.nesting)):
        visit_members(builder, node, value)


# Methods


def declare_method(
    builder: RubyBuilder, name: Name, kind: BindingKind, whole: Node, space: int, scope: Scope
) -> Binding:
    return builder.bind(Binding(name.text, kind, name.at, 0, whole.start_byte, whole.end_byte, space), scope)


def define(builder: RubyBuilder, name: Name, whole: Node, defines: int, scope: Scope) -> Binding:
    name, is_setter = grammar.without_equals(name)
    is_constructor = name.text == grammar.CONSTRUCTOR and defines == 1
    is_loose = not (scope.key or scope.extends)
    kind: BindingKind = "constructor" if is_constructor else "function" if is_loose else "method"
    return declare_method(builder, name, kind, whole, (SETTER if is_setter else METHOD) * defines, scope)


def on_method(builder: RubyBuilder, node: Node) -> None:
    written, receiver = node.child_by_field_name("name"), node.child_by_field_name("object")
    if not (name := grammar.name_in(written)):
        return
    home, defines = scope_of(builder, receiver, node), SINGLETON if receiver else builder.frame.defines
    if receiver and home is builder.frame.home and not builder.frame.on_class:
        defines = 1  # `self` is an instance, such as the main object.
    method = define(builder, name, node, defines, home)
    outer = builder.frame
    builder.frame = Frame(home, defines == SINGLETON, nesting=outer.nesting, method=method)
    with builder.open("function", node, method) as scope:
        parameters(builder, node.child_by_field_name("parameters"))
        builder.frame.results.append(builder.visit_field(node, "body"))
        scope.returns = terms.type_of(either(builder.frame.results))
    builder.frame = outer


on_singleton_method = on_method


def on_alias(builder: RubyBuilder, node: Node) -> None:
    alias(builder, node, *map(grammar.name_in, map(node.child_by_field_name, ("name", "alias"))))


def alias(builder: RubyBuilder, whole: Node, new: Name | None, old: Name | None) -> None:
    method = defined_here(builder, old) if old else None
    if new:
        define(builder, new, whole, builder.frame.defines, builder.frame.home).value = method


def defined_here(builder: RubyBuilder, name: Name, *, on_class: bool = False) -> Term:
    """A use of a method by a class's body, which means what a `def` there would define."""
    instance = terms.This(builder.frame.home.index)
    return named_method(
        builder, terms.static(instance) if on_class or builder.frame.defines == SINGLETON else instance, name
    )


def named_method(builder: RubyBuilder, receiver: Term | None, name: Name) -> Term:
    name, is_setter = grammar.without_equals(name)
    return method_use(builder, receiver, name, SET if is_setter else CALLED)


def on_undef(builder: RubyBuilder, node: Node) -> None:
    for name in filter(None, map(grammar.name_in, parts(node))):
        defined_here(builder, name)


# Parameters and blocks


def parameters(builder: RubyBuilder, node: Node | None, given: terms.Member | None = None) -> None:
    """`given` is the method that yields to a block."""
    for position, parameter in enumerate(parts(node)):
        name = parameter if parameter.type == "identifier" else parameter.child_by_field_name("name")
        if not name:
            parameters(builder, parameter)
            continue
        builder.visit_field(parameter, "value")
        builder.frame.variables.add(builder.text(name))
        if parameter.type == "keyword_parameter":
            # Only these can be named by a call.
            builder.parameter(name, parameter, space=LOCAL)
        else:
            value = Yielded(given, position) if given and parameter.type not in _PATTERNS else None
            builder.declare(name, "parameter", parameter, space=LOCAL, value=value)


def block(
    builder: RubyBuilder, node: Node, frame: Frame | None = None, method: terms.Member | None = None
) -> Term | None:
    """A block sees the variables around it, whatever its `self` is."""
    outer = builder.frame
    body = node.child_by_field_name("body")
    if not frame and any(statement.type == "method" for statement in parts(body)):
        # Its methods go to some class that the callee makes, which as a rule has the methods around it too.
        frame = Frame(builder.add_scope("type", node))
        add_ancestor(builder, frame.home, "superclass", None if outer.is_lost else terms.This(outer.home.index))
    frame = frame or outer
    builder.frame = replace(frame, nesting=outer.nesting, variables=set(outer.variables))
    with builder.open("block", node), builder.branching(node.end_byte, node.end_byte):
        parameters(builder, node.child_by_field_name("parameters"), method)
        result = builder.visit(body)
    builder.frame = outer
    return result


def on_lambda(builder: RubyBuilder, node: Node) -> Term:
    outer = builder.frame
    builder.frame = replace(outer, variables=set(outer.variables), results=[])
    with builder.open("block", node):
        parameters(builder, node.child_by_field_name("parameters"))
        if body := node.child_by_field_name("body"):
            block(builder, body)
    builder.frame = outer
    return terms.External("::Proc")
