"""Lowers Python's definitions and its flow of control."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ctxe_index.languages.python.scopes.expressions import any_of
from ctxe_index.languages.python.scopes.record_classes import declare_record_class
from ctxe_index.languages.python.scopes.targets import Targets
from ctxe_index.languages.python.scopes.vocabulary import AnnotatedSelf, Decorated, Subscript
from ctxe_index.model import terms
from ctxe_index.model.record import NEVER, Binding, BindingKind, Flag, Scope, TypeGuard
from ctxe_index.model.terms import Call, Term

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_KEEPING_FUNCTIONS = ("staticmethod", "classmethod", "abstractmethod", "override", "final", "wraps", "contextmanager")
_TYPE_CHECKING = re.compile(r"(not )?(?:\w+\.)?(?:TYPE_CHECKING|MYPY)")


class Statements(Targets):
    def __init__(self, source: bytes, fragments: dict[int, Node]) -> None:
        super().__init__(source)
        self._fragments = fragments
        self._unchecked: set[int] = set()
        """Where the blocks start that type checkers skip."""
        self._returned: list[Term | None] = []
        self._yielded: list[Term | None] = []

    def on_integer(self, node: Node) -> Term | None:
        if self._fragments and node.start_byte in self._fragments:
            return self.visit(self._fragments.pop(node.start_byte))
        return super().on_integer(node)

    def on_decorated_definition(self, node: Node) -> Term | None:
        *decorators, definition = node.named_children
        applied = tuple(filter(None, [self.visit_last(decorator) for decorator in decorators]))
        if definition.type == "function_definition":
            scope = self._function(definition, node, list(map(decorator_name, applied)))
        elif definition.type == "class_definition":
            scope = self._class(definition, node)
        else:
            return self.visit(definition)
        if scope and applied:
            self.notes.decorators[scope.index] = applied
        return None

    def on_class_definition(self, node: Node) -> None:
        self._class(node, node)

    def on_function_definition(self, node: Node) -> None:
        self._function(node, node, ())

    def _class(self, node: Node, whole: Node) -> Scope:
        name = node.child_by_field_name("name")
        binding = name and self.declare(name, "class", whole)
        listing = node.child_by_field_name("superclasses")
        with self.inside(self._generics(node.child_by_field_name("type_parameters"), node)) as around:
            scope = self.add_scope("type", node, binding)
            scope.type_parameters = around.type_parameters if around.kind == "block" else ()
            for base in listing.named_children if listing else ():
                if made := declare_record_class(self, None, base, base):
                    scope.bases += (terms.Object(made.index),)
                elif base.type != "keyword_argument":
                    scope.bases += tuple(filter(None, [self.annotation(base)]))
                elif (value := self.visit_field(base, "value")) and self.text(base.children[0]) == "metaclass":
                    self.notes.metaclasses[scope.index] = value
            with self.inside(scope):
                self.visit_field(node, "body")
        return scope

    def _generics(self, listing: Node | None, whole: Node) -> Scope:
        """The scope of `[T: Bound]`, or the current one if there are no brackets."""
        if listing is None:
            return self.scope
        with self.open("block", whole) as scope:
            for parameter in listing.named_children:
                name, *types = _colon_separated(parameter)
                while name.named_child_count:
                    name = name.named_children[0]
                if name.type == "identifier":
                    binding = self.type_parameter(name)
                    for node in types:
                        # The parser was shown a colon in place of the `=` before a default.
                        if self.source[name.end_byte : node.start_byte].rstrip().endswith(b"="):
                            binding.value = self.annotation(node)
                        else:
                            binding.type = any_of(self.annotation(node))
        return scope

    def on_type_alias_statement(self, node: Node) -> Term | None:
        name, listing = node.named_children[0].named_children[0], None
        if name.type == "generic_type":
            name, listing = name.named_children[0], name.named_children[-1]
        if name.type != "identifier":
            # The grammar takes `type(x).y = z` for an alias.
            self.visit_children(node)
            return None
        binding = self.declare(name, "type", node)
        with self.inside(self._generics(listing, node)) as scope:
            binding.type = self.annotation(node.child_by_field_name("right"))
            binding.inner = scope.index if listing else binding.inner
        return None

    def _function(self, node: Node, whole: Node, decorators: Sequence[str]) -> Scope | None:
        name, holder = node.child_by_field_name("name"), self.scope if self.scope.kind == "type" else None
        if name is None:
            return None
        is_property = any(word.lower().endswith("property") or word in ("setter", "deleter") for word in decorators)
        kind: BindingKind = "method" if holder else "function"
        if holder and (is_property or self.text(name) == "__init__"):
            kind = "property" if is_property else "constructor"
        flags = Flag.GETTER.when(kind == "property") | Flag.INCOMPLETE.when("overload" in decorators)
        binding = self.declare(name, kind, whole, flags=flags)
        receiver: Term | None = terms.This(holder.index) if holder and "staticmethod" not in decorators else None
        if "classmethod" in decorators or "classproperty" in decorators or binding.name in _IMPLICIT_CLASS_METHODS:
            receiver = terms.static(receiver)

        outer = self.receiver, self._returned, self._yielded
        self._returned, self._yielded = [], []
        with self.inside(self._generics(node.child_by_field_name("type_parameters"), node)):
            scope = self.add_scope("function", node, binding)
            first = self._parameters(node.child_by_field_name("parameters"), scope, receiver)
            is_overloaded = any(
                Flag.INCOMPLETE in other.flags for other in self.record.scopes[binding.scope].names[binding.name]
            )
            if not is_overloaded and not is_property and not all(w.endswith(_KEEPING_FUNCTIONS) for w in decorators):
                binding.type = Decorated(scope.index)
            if holder:
                self.receiver = (first.name, holder) if first else None
            returns = node.child_by_field_name("return_type")
            declared = self.annotation(returns)
            if isinstance(declared, Subscript) and terms.last_name(declared.subject) in ("TypeGuard", "TypeIs"):
                scope.guard = TypeGuard(0, terms.union(declared.indices))
                if terms.last_name(declared.subject) == "TypeGuard":
                    self.notes.one_way_guards.add(scope.index)
            if declared and first and isinstance(first.value, AnnotatedSelf):
                declared = AnnotatedSelf(first.value.receiver, first.value.type, declared)
            with self.inside(scope):
                self.visit_field(node, "body")
        scope.returns = self._result(
            declared, returns is not None, self.source[node.start_byte] == ord("a"), decorators
        )
        self.receiver, self._returned, self._yielded = outer
        return scope

    def _result(
        self, declared: Term | None, is_declared: bool, is_async: bool, decorators: Sequence[str]
    ) -> Term | None:
        is_manager = any(word.endswith("contextmanager") for word in decorators)
        if self._yielded or is_manager:
            name = "AsyncGenerator" if is_async else "Generator"
            generator = declared or terms.standard(name, terms.type_of(terms.union(self._yielded)))
            return terms.standard("ContextManager", terms.element(generator)) if is_manager else generator
        result = declared if is_declared else terms.type_of(terms.union(self._returned))
        return terms.standard("Coroutine", None, None, result) if is_async else result

    def _parameters(self, listing: Node | None, scope: Scope, receiver: Term | None) -> Binding | None:
        """Annotations and defaults belong to the scope around. Returns the parameter that takes the receiver."""
        first, following = None, Flag.NONE
        for node in listing.named_children if listing else ():
            name, declared, default, flags = node, None, None, following
            following |= Flag.KEYWORD.when(self.source.startswith(b"*", node.start_byte))
            if node.type != "identifier":
                declared = self.parameter_type(node.child_by_field_name("type"))
                if value := node.child_by_field_name("value"):
                    default, flags = self.visit(value), flags | Flag.OPTIONAL
                while name.named_child_count:
                    if name.type == "list_splat_pattern":
                        declared, flags = terms.standard("tuple", declared), Flag.REST
                    elif name.type == "dictionary_splat_pattern":
                        declared, flags = terms.standard("dict", None, declared), Flag.REST | Flag.KEYWORD
                    name = name.named_children[0]
                if name.type != "identifier":
                    continue
            binding = self.declare(name, "parameter", node, flags=flags, type=declared, value=default, scope=scope)
            if receiver and not first and not scope.parameters and not flags:
                is_annotated = declared and not isinstance(declared, terms.This)
                first, binding.type = binding, None
                binding.value = AnnotatedSelf(receiver, declared) if declared and is_annotated else receiver
            else:
                scope.parameters += (binding,)
        return first

    def on_lambda(self, node: Node) -> Term | None:
        scope = self.add_scope("function", node)
        self._parameters(node.child_by_field_name("parameters"), scope, None)
        with self.inside(scope):
            scope.returns = terms.type_of(self.visit_field(node, "body"))
        return terms.Function(scope.index)

    def on_return_statement(self, node: Node) -> Term | None:
        self._returned.append(self.visit_last(node))
        return None

    def on_yield(self, node: Node) -> Term | None:
        value = self.visit_last(node)
        self._yielded.append(terms.element(value) if node.child_count > 2 else value)
        return None

    def on_if_statement(self, node: Node) -> Term | None:
        arms = [
            (
                arm.child_by_field_name("condition"),
                arm.child_by_field_name("consequence") or arm.child_by_field_name("body"),
            )
            for arm in [node, *node.children_by_field_name("alternative")]
        ]
        condition, body = arms[0]
        if checking := condition and body and _TYPE_CHECKING.fullmatch(self.text(condition)):
            self._unchecked.update(one.start_byte for _, one in (arms[:1] if checking[1] else arms[1:]) if one)
        return self.arms(node, arms)

    def on_block(self, node: Node) -> Term | None:
        outer = self.at_run_time_only
        # The names inside a definition have no rivals in the other branch.
        is_body = node.parent is not None and node.parent.type.endswith("_definition") if outer else False
        self.at_run_time_only = node.start_byte in self._unchecked or (outer and not is_body)
        for child in node.named_children:
            self.visit(child)
        self.at_run_time_only = outer
        return None

    on_while_statement = on_if_statement

    def on_except_clause(self, node: Node) -> Term | None:
        with self.branching(node.end_byte, NEVER if self.returns(node.children[-1]) else node.end_byte):
            self.visit_children(node)
        return None

    def on_assert_statement(self, node: Node) -> Term | None:
        for position, child in enumerate(node.named_children):
            findings = self.test(child).if_true
            self.assume_all(() if position else findings, node.end_byte)
        return None


def decorator_name(decorator: Term) -> str:
    return terms.last_name(decorator.callee if isinstance(decorator, Call) else decorator)


def _colon_separated(node: Node) -> list[Node]:
    if node.type == "constrained_type" or (node.type == "type" and node.named_child_count == 1):
        return [part for child in node.named_children if not child.is_extra for part in _colon_separated(child)]
    return [node]
