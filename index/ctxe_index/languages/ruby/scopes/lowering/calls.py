"""Lowers calls, with those that define methods and mix modules in."""

from dataclasses import replace

from tree_sitter import Node

from ctxe_index.languages.ruby import grammar
from ctxe_index.languages.ruby.grammar import Name
from ctxe_index.languages.ruby.scopes.lowering import definitions
from ctxe_index.languages.ruby.scopes.lowering.builder import Frame, RubyBuilder
from ctxe_index.languages.ruby.scopes.vocabulary import (
    CALLED,
    LOCAL,
    LOOKED_UP,
    METHOD,
    NOTHING,
    SET,
    SETTER,
    SINGLETON,
    either,
)
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Scope
from ctxe_index.model.terms import Call, Term
from ctxe_index.syntax.parsing import parts

_GIVE_THE_RECEIVER = {"dup", "clone", "freeze", "tap", "itself"}
_TAKE_A_METHOD = {"send", "public_send", "__send__", "method", "respond_to?"}
_LIST_METHODS = {"private", "public", "protected", "module_function", "remove_method", "undef_method"}
_LIST_CLASS_METHODS = {"private_class_method", "public_class_method"}
_CHANGE_SELF = {"instance_eval", "instance_exec", *grammar.REOPENERS}
_NEVER_RETURN = {"raise", "fail", "throw", "exit", "abort"}


def on_identifier(builder: RubyBuilder, node: Node) -> Term | None:
    name = builder.text(node)
    if name in builder.frame.variables:
        return builder.name(node, LOCAL)
    if name == "module_function":
        builder.frame.defines = 1 + SINGLETON
    elif name in ("public", "private", "protected") and builder.frame.defines != SINGLETON:
        builder.frame.defines = 1
    return _result(builder, node, builder.receiver(), builder.member(builder.receiver(), node, CALLED))


def on_super(builder: RubyBuilder, node: Node) -> Term | None:
    if not builder.frame.method:
        return None
    own = builder.frame.method
    space = SET if own.space & SETTER * (1 + SINGLETON) else CALLED
    above = terms.attribute(terms.super_of(builder.receiver()), own.name, space)
    definitions.also_called(builder, "super", node, above)
    builder.call(node, builder.spelled(above, node))
    return terms.invoke(above)


def on_yield(builder: RubyBuilder, node: Node) -> None:
    given = [builder.visit(part) for arguments in parts(node) for part in parts(arguments)]
    if builder.frame.method:
        builder.notes.yields.setdefault(builder.frame.method.inner, []).append(given)


def on_call(builder: RubyBuilder, node: Node) -> Term | None:
    written, name = node.child_by_field_name("receiver"), node.child_by_field_name("method")
    if grammar.type_maker(node):
        return made_type(builder, node, None)
    if name and _changes_class(builder, node, written, builder.text(name)):
        return None
    receiver = builder.visit(written) if written else builder.receiver()
    if name and name.type == "super":
        method, result = None, builder.visit(name)
    else:
        method = builder.member(receiver, name, CALLED) if name else None
        result = _result(builder, node, receiver, method)
    word = method.name if method else ""
    _arguments(builder, node, receiver if word == "new" else method)
    _named_methods(builder, node, word, receiver)
    if block := node.child_by_field_name("block"):
        frame = replace(builder.frame, is_lost=True) if written and word in _CHANGE_SELF else None
        definitions.block(builder, block, frame, method)
    return result


def _result(builder: RubyBuilder, node: Node, receiver: Term | None, method: terms.Member | None) -> Term | None:
    call = builder.call(node, method)
    match method.name if method else "":
        case "new" if receiver:
            if isinstance(receiver, terms.Static) and builder.scope.kind != "type":
                definitions.also_called(
                    builder, "new", node, terms.attribute(receiver.instance, grammar.CONSTRUCTOR, CALLED)
                )
            return (
                call if isinstance(receiver, Call) and not receiver.is_new else builder.call(node, receiver, new=True)
            )
        case "allocate":
            return receiver and Call(receiver, is_new=True)
        case "class":
            return terms.static(receiver)
        case word if word in _GIVE_THE_RECEIVER:
            return receiver
        case word if word in _NEVER_RETURN and not node.child_by_field_name("receiver"):
            return NOTHING
    return call


def _arguments(builder: RubyBuilder, call: Node, callee: Term | None) -> None:
    arguments = call.child_by_field_name("arguments")
    for argument in arguments.named_children if arguments else ():
        key = argument.child_by_field_name("key")
        if callee and key and key.type == "hash_key_symbol" and argument.child_by_field_name("value"):
            builder.label(callee, key)
        builder.visit(argument)


def on_pair(builder: RubyBuilder, node: Node) -> None:
    key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    if key and not value:
        definitions.on_constant(builder, key) if builder.text(key)[:1].isupper() else on_identifier(builder, key)
    else:
        builder.visit_children(node)


def on_block_argument(builder: RubyBuilder, node: Node) -> None:
    for part in parts(node):
        if name := grammar.quoted_name(part):
            definitions.named_method(builder, None, name)
        builder.visit(part)


def on_element_reference(builder: RubyBuilder, node: Node) -> Term | None:
    return builder.call(node, subscript(builder, node, CALLED))


def subscript(builder: RubyBuilder, node: Node, space: int) -> Term | None:
    receiver, *_ = builder.visit_children(node)
    bracket = next((child for child in node.children if child.type == "["), node)
    return definitions.method_use(builder, receiver, Name("[]", bracket.start_byte, bracket.start_point), space)


def _named_methods(builder: RubyBuilder, call: Node, word: str, receiver: Term | None) -> None:
    """Symbols that name methods. Those that a class's body passes to any other method may do so."""
    arguments = grammar.arguments_of(call)
    if word in _TAKE_A_METHOD:
        for name in filter(None, map(grammar.quoted_name, arguments[:1])):
            definitions.named_method(builder, receiver, name)
    elif builder.frame.on_class and not builder.frame.method and not call.child_by_field_name("receiver"):
        values = [argument.child_by_field_name("value") or argument for argument in arguments]
        for name in filter(None, (grammar.name_in(value) for value in values if value.type == "simple_symbol")):
            definitions.named_method(builder, None, name)


# Calls that shape a class


def made_type(builder: RubyBuilder, call: Node, binding: Binding | None, path: str = "") -> Term | None:
    """`Class.new`, `Module.new`, `Struct.new` and `Data.define`."""
    scope = builder.add_scope("type", call, binding)
    scope.key = path
    definitions.record_fields(builder, call, scope)
    for argument in map(builder.visit, grammar.arguments_of(call)):
        definitions.add_ancestor(
            builder, scope, "superclass", argument if grammar.type_maker(call) == "Class.new" else None
        )
    if block := call.child_by_field_name("block"):
        definitions.block(builder, block, Frame(scope, on_class=True))
    return terms.static(terms.Object(scope.index))


def _changes_class(builder: RubyBuilder, call: Node, receiver: Node | None, word: str) -> bool:
    """Lower a call to one of `Module`'s methods that define things. False for any other call."""
    arguments, block = grammar.arguments_of(call), call.child_by_field_name("block")
    if word in ("send", "__send__") and arguments and (sent := grammar.quoted_name(arguments[0])):
        word, arguments = (sent.text, arguments[1:]) if sent.text in grammar.MIXERS else (word, arguments)
    is_own = not receiver or receiver.type == "self"
    if word in grammar.MIXERS and all(a.type == "self" or grammar.constant_path(a) for a in arguments):
        return _mix_in(builder, call, receiver, word, arguments)
    if word in grammar.REOPENERS and block and grammar.constant_path(receiver):
        definitions.block(builder, block, Frame(definitions.scope_of(builder, receiver, call), on_class=True))
        return True
    return is_own and (_defines_methods(builder, call, word) or _lists_names(builder, call, word))


def _mix_in(builder: RubyBuilder, call: Node, receiver: Node | None, how: str, modules: list[Node]) -> bool:
    frame = builder.frame
    if not receiver or receiver.type == "self":
        if frame.is_lost or (frame.method and not frame.on_class):
            return False
        scope, how = frame.home, "extend" if frame.defines == SINGLETON else how
    elif grammar.constant_path(receiver):
        scope = definitions.scope_of(builder, receiver, call)
    elif how == "extend" and frame.method and frame.method.name == "included" and frame.on_class:
        builder.visit(receiver)
        scope, how = frame.home, "included"
    else:
        return False
    for module in reversed(modules):
        definitions.add_ancestor(
            builder, scope, how, terms.This(scope.index) if module.type == "self" else builder.visit(module)
        )
    return True


def _defines_methods(builder: RubyBuilder, call: Node, word: str) -> bool:
    frame, names = builder.frame, grammar.quoted_names(call)
    arguments = grammar.arguments_of(call)
    if word in grammar.READERS or word in grammar.WRITERS:
        space = METHOD * (word in grammar.READERS) | SETTER * (word in grammar.WRITERS)
        for name in names:
            _attribute(builder, name, call, space * frame.defines, frame.home)
    elif word == "alias_method" and len(arguments) == 2:
        definitions.alias(builder, call, *map(grammar.quoted_name, arguments))
    elif word in grammar.METHOD_MAKERS and arguments:
        defines = frame.defines if word == "define_method" else SINGLETON
        made = grammar.quoted_name(arguments[0])
        method = definitions.define(builder, made, call, defines, frame.home) if made else None
        scope = builder.add_scope("function", call, method)
        if block := call.child_by_field_name("block"):
            inner = Frame(frame.home, defines == SINGLETON, method=method, is_lost=frame.is_lost)
            with builder.inside(scope):
                scope.returns = terms.type_of(either([definitions.block(builder, block, inner), *inner.results]))
    else:
        return False
    _arguments(builder, call, None)
    return True


def _attribute(builder: RubyBuilder, name: Name, call: Node, space: int, home: Scope) -> None:
    reader = builder.add_scope("function", call)
    definitions.declare_method(builder, name, "property", call, space, home).inner = reader.index
    holder = terms.This(home.index) if builder.frame.defines != SINGLETON else builder.receiver()
    reader.returns = terms.type_of(terms.attribute(holder, f"@{name.text}", CALLED))


def _lists_names(builder: RubyBuilder, call: Node, word: str) -> bool:
    if word not in (*_LIST_METHODS, *_LIST_CLASS_METHODS, "private_constant", "autoload"):
        return False
    _arguments(builder, call, None)
    names = grammar.quoted_names(call)
    if word in ("private_constant", "autoload"):
        for name in names[:1] if word == "autoload" else names:
            use = builder.use(terms.Name(name.text, name.at, builder.scope.index, LOOKED_UP))
            builder.mark(use, "import") if word == "autoload" else None
        return True
    for name in names:
        definitions.defined_here(builder, name, on_class=word in _LIST_CLASS_METHODS)
    if word == "module_function":
        defined = [grammar.name_in(part.child_by_field_name("name")) for part in grammar.arguments_of(call)]
        for name in filter(None, [*names, *defined]):
            for method in builder.frame.home.names.get(name.text, ()):
                method.space |= METHOD * SINGLETON if method.space & METHOD else 0
    return True
