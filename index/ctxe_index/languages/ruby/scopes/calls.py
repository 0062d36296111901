"""Lowers calls, with those that define methods and mix modules in."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ctxe_index.languages.ruby import grammar
from ctxe_index.languages.ruby.grammar import Name
from ctxe_index.languages.ruby.scopes.definitions import Definitions, Frame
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

if TYPE_CHECKING:
    from tree_sitter import Node

_GIVE_THE_RECEIVER = {"dup", "clone", "freeze", "tap", "itself"}
_TAKE_A_METHOD = {"send", "public_send", "__send__", "method", "respond_to?"}
_LIST_METHODS = {"private", "public", "protected", "module_function", "remove_method", "undef_method"}
_LIST_CLASS_METHODS = {"private_class_method", "public_class_method"}
_CHANGE_SELF = {"instance_eval", "instance_exec", *grammar.REOPENERS}
_NEVER_RETURN = {"raise", "fail", "throw", "exit", "abort"}


class Calls(Definitions):
    def on_identifier(self, node: Node) -> Term | None:
        name = self.text(node)
        if name in self.frame.variables:
            return self.name(node, LOCAL)
        if name == "module_function":
            self.frame.defines = 1 + SINGLETON
        elif name in ("public", "private", "protected") and self.frame.defines != SINGLETON:
            self.frame.defines = 1
        return self._result(node, self.receiver(), self.member(self.receiver(), node, CALLED))

    def on_super(self, node: Node) -> Term | None:
        if not self.frame.method:
            return None
        own = self.frame.method
        space = SET if own.space & SETTER * (1 + SINGLETON) else CALLED
        above = terms.attribute(terms.super_of(self.receiver()), own.name, space)
        self.also_called("super", node, above)
        self.call(node, self.spelled(above, node))
        return terms.invoke(above)

    def on_yield(self, node: Node) -> None:
        given = [self.visit(part) for arguments in grammar.parts_of(node) for part in grammar.parts_of(arguments)]
        if self.frame.method:
            self.notes.yields.setdefault(self.frame.method.inner, []).append(given)

    def on_call(self, node: Node) -> Term | None:
        written, name = node.child_by_field_name("receiver"), node.child_by_field_name("method")
        if grammar.type_maker(node):
            return self.made_type(node, None)
        if name and self._changes_class(node, written, self.text(name)):
            return None
        receiver = self.visit(written) if written else self.receiver()
        if name and name.type == "super":
            method, result = None, self.visit(name)
        else:
            method = self.member(receiver, name, CALLED) if name else None
            result = self._result(node, receiver, method)
        word = method.name if method else ""
        self._arguments(node, receiver if word == "new" else method)
        self._named_methods(node, word, receiver)
        if block := node.child_by_field_name("block"):
            frame = replace(self.frame, is_lost=True) if written and word in _CHANGE_SELF else None
            self.block(block, frame, method)
        return result

    def _result(self, node: Node, receiver: Term | None, method: terms.Member | None) -> Term | None:
        call = self.call(node, method)
        match method.name if method else "":
            case "new" if receiver:
                if isinstance(receiver, terms.Static) and self.scope.kind != "type":
                    self.also_called("new", node, terms.attribute(receiver.instance, grammar.CONSTRUCTOR, CALLED))
                return (
                    call if isinstance(receiver, Call) and not receiver.is_new else self.call(node, receiver, new=True)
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

    def _arguments(self, call: Node, callee: Term | None) -> None:
        arguments = call.child_by_field_name("arguments")
        for argument in arguments.named_children if arguments else ():
            key = argument.child_by_field_name("key")
            if callee and key and key.type == "hash_key_symbol" and argument.child_by_field_name("value"):
                self.label(callee, key)
            self.visit(argument)

    def on_pair(self, node: Node) -> None:
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        if key and not value:
            self.on_constant(key) if self.text(key)[:1].isupper() else self.on_identifier(key)
        else:
            self.visit_children(node)

    def on_block_argument(self, node: Node) -> None:
        for part in grammar.parts_of(node):
            if name := grammar.quoted_name(part):
                self.named_method(None, name)
            self.visit(part)

    def on_element_reference(self, node: Node) -> Term | None:
        return self.call(node, self.subscript(node, CALLED))

    def subscript(self, node: Node, space: int) -> Term | None:
        receiver, *_ = self.visit_children(node)
        bracket = next((child for child in node.children if child.type == "["), node)
        return self.method_use(receiver, Name("[]", bracket.start_byte, bracket.start_point), space)

    def _named_methods(self, call: Node, word: str, receiver: Term | None) -> None:
        """Symbols that name methods. Those that a class's body passes to any other method may do so."""
        arguments = grammar.arguments_of(call)
        if word in _TAKE_A_METHOD:
            for name in filter(None, map(grammar.quoted_name, arguments[:1])):
                self.named_method(receiver, name)
        elif self.frame.on_class and not self.frame.method and not call.child_by_field_name("receiver"):
            values = [argument.child_by_field_name("value") or argument for argument in arguments]
            for name in filter(None, (grammar.name_in(value) for value in values if value.type == "simple_symbol")):
                self.named_method(None, name)

    # Calls that shape a class

    def made_type(self, call: Node, binding: Binding | None, path: str = "") -> Term | None:
        """`Class.new`, `Module.new`, `Struct.new` and `Data.define`."""
        scope = self.add_scope("type", call, binding)
        scope.key = path
        self.record_fields(call, scope)
        for argument in map(self.visit, grammar.arguments_of(call)):
            self.add_ancestor(scope, "superclass", argument if grammar.type_maker(call) == "Class.new" else None)
        if block := call.child_by_field_name("block"):
            self.block(block, Frame(scope, on_class=True))
        return terms.static(terms.Object(scope.index))

    def _changes_class(self, call: Node, receiver: Node | None, word: str) -> bool:
        """Lower a call to one of `Module`'s methods that define things. False for any other call."""
        arguments, block = grammar.arguments_of(call), call.child_by_field_name("block")
        if word in ("send", "__send__") and arguments and (sent := grammar.quoted_name(arguments[0])):
            word, arguments = (sent.text, arguments[1:]) if sent.text in grammar.MIXERS else (word, arguments)
        is_own = not receiver or receiver.type == "self"
        if word in grammar.MIXERS and all(a.type == "self" or grammar.constant_path(a) for a in arguments):
            return self._mix_in(call, receiver, word, arguments)
        if word in grammar.REOPENERS and block and grammar.constant_path(receiver):
            self.block(block, Frame(self.scope_of(receiver, call), on_class=True))
            return True
        return is_own and (self._defines_methods(call, word) or self._lists_names(call, word))

    def _mix_in(self, call: Node, receiver: Node | None, how: str, modules: list[Node]) -> bool:
        frame = self.frame
        if not receiver or receiver.type == "self":
            if frame.is_lost or (frame.method and not frame.on_class):
                return False
            scope, how = frame.home, "extend" if frame.defines == SINGLETON else how
        elif grammar.constant_path(receiver):
            scope = self.scope_of(receiver, call)
        elif how == "extend" and frame.method and frame.method.name == "included" and frame.on_class:
            self.visit(receiver)
            scope, how = frame.home, "included"
        else:
            return False
        for module in reversed(modules):
            self.add_ancestor(scope, how, terms.This(scope.index) if module.type == "self" else self.visit(module))
        return True

    def _defines_methods(self, call: Node, word: str) -> bool:
        frame, names = self.frame, grammar.quoted_names(call)
        arguments = grammar.arguments_of(call)
        if word in grammar.READERS or word in grammar.WRITERS:
            space = METHOD * (word in grammar.READERS) | SETTER * (word in grammar.WRITERS)
            for name in names:
                self._attribute(name, call, space * frame.defines, frame.home)
        elif word == "alias_method" and len(arguments) == 2:
            self.alias(call, *map(grammar.quoted_name, arguments))
        elif word in grammar.METHOD_MAKERS and arguments:
            defines = frame.defines if word == "define_method" else SINGLETON
            made = grammar.quoted_name(arguments[0])
            method = self.define(made, call, defines, frame.home) if made else None
            scope = self.add_scope("function", call, method)
            if block := call.child_by_field_name("block"):
                inner = Frame(frame.home, defines == SINGLETON, method=method, is_lost=frame.is_lost)
                with self.inside(scope):
                    scope.returns = terms.type_of(either([self.block(block, inner), *inner.results]))
        else:
            return False
        self._arguments(call, None)
        return True

    def _attribute(self, name: Name, call: Node, space: int, home: Scope) -> None:
        reader = self.add_scope("function", call)
        self.declare_method(name, "property", call, space, home).inner = reader.index
        holder = terms.This(home.index) if self.frame.defines != SINGLETON else self.receiver()
        reader.returns = terms.type_of(terms.attribute(holder, f"@{name.text}", CALLED))

    def _lists_names(self, call: Node, word: str) -> bool:
        if word not in (*_LIST_METHODS, *_LIST_CLASS_METHODS, "private_constant", "autoload"):
            return False
        self._arguments(call, None)
        names = grammar.quoted_names(call)
        if word in ("private_constant", "autoload"):
            for name in names[:1] if word == "autoload" else names:
                use = self.use(terms.Name(name.text, name.at, self.scope.index, LOOKED_UP))
                self.mark(use, "import") if word == "autoload" else None
            return True
        for name in names:
            self.defined_here(name, on_class=word in _LIST_CLASS_METHODS)
        if word == "module_function":
            defined = [grammar.name_in(part.child_by_field_name("name")) for part in grammar.arguments_of(call)]
            for name in filter(None, [*names, *defined]):
                for method in self.frame.home.names.get(name.text, ()):
                    method.space |= METHOD * SINGLETON if method.space & METHOD else 0
        return True
