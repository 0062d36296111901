"""Lowers classes, functions and type aliases."""

from collections.abc import Sequence

from tree_sitter import Node

from ctxe_index.languages.python.scopes.lowering.builder import PythonBuilder
from ctxe_index.languages.python.scopes.lowering.record_classes import declare_record_class
from ctxe_index.languages.python.scopes.lowering.types import any_of, parameter_type
from ctxe_index.languages.python.scopes.vocabulary import AnnotatedSelf, Decorated, Subscript, decorator_name
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope, TypeGuard
from ctxe_index.model.terms import Term

_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_KEEPING_FUNCTIONS = ("staticmethod", "classmethod", "abstractmethod", "override", "final", "wraps", "contextmanager")


def on_decorated_definition(builder: PythonBuilder, node: Node) -> Term | None:
    *decorators, definition = node.named_children
    applied = tuple(filter(None, [builder.visit_last(decorator) for decorator in decorators]))
    if definition.type == "function_definition":
        scope = _function(builder, definition, node, list(map(decorator_name, applied)))
    elif definition.type == "class_definition":
        scope = _class(builder, definition, node)
    else:
        return builder.visit(definition)
    if scope and applied:
        builder.notes.decorators[scope.index] = applied
    return None


def on_class_definition(builder: PythonBuilder, node: Node) -> None:
    _class(builder, node, node)


def on_function_definition(builder: PythonBuilder, node: Node) -> None:
    _function(builder, node, node, ())


def _class(builder: PythonBuilder, node: Node, whole: Node) -> Scope:
    name = node.child_by_field_name("name")
    binding = name and builder.declare(name, "class", whole)
    listing = node.child_by_field_name("superclasses")
    with builder.inside(_generics(builder, node.child_by_field_name("type_parameters"), node)) as around:
        scope = builder.add_scope("type", node, binding)
        scope.type_parameters = around.type_parameters if around.kind == "block" else ()
        for base in listing.named_children if listing else ():
            if made := declare_record_class(builder, None, base, base):
                scope.bases += (terms.Object(made.index),)
            elif base.type != "keyword_argument":
                scope.bases += tuple(filter(None, [builder.annotation(base)]))
            elif (value := builder.visit_field(base, "value")) and builder.text(base.children[0]) == "metaclass":
                builder.notes.metaclasses[scope.index] = value
        with builder.inside(scope):
            builder.visit_field(node, "body")
    return scope


def _generics(builder: PythonBuilder, listing: Node | None, whole: Node) -> Scope:
    """The scope of `[T: Bound]`, or the current one if there are no brackets."""
    if listing is None:
        return builder.scope
    with builder.open("block", whole) as scope:
        for parameter in listing.named_children:
            name, *types = _colon_separated(parameter)
            while name.named_child_count:
                name = name.named_children[0]
            if name.type == "identifier":
                binding = builder.type_parameter(name)
                for node in types:
                    # The parser was shown a colon in place of the `=` before a default.
                    if builder.source[name.end_byte : node.start_byte].rstrip().endswith(b"="):
                        binding.value = builder.annotation(node)
                    else:
                        binding.type = any_of(builder.annotation(node))
    return scope


def on_type_alias_statement(builder: PythonBuilder, node: Node) -> Term | None:
    name, listing = node.named_children[0].named_children[0], None
    if name.type == "generic_type":
        name, listing = name.named_children[0], name.named_children[-1]
    if name.type != "identifier":
        # The grammar takes `type(x).y = z` for an alias.
        builder.visit_children(node)
        return None
    binding = builder.declare(name, "type", node)
    with builder.inside(_generics(builder, listing, node)) as scope:
        binding.type = builder.annotation(node.child_by_field_name("right"))
        binding.inner = scope.index if listing else binding.inner
    return None


def _function(builder: PythonBuilder, node: Node, whole: Node, decorators: Sequence[str]) -> Scope | None:
    name, holder = node.child_by_field_name("name"), builder.scope if builder.scope.kind == "type" else None
    if name is None:
        return None
    is_property = any(word.lower().endswith("property") or word in ("setter", "deleter") for word in decorators)
    kind: BindingKind = "method" if holder else "function"
    if holder and (is_property or builder.text(name) == "__init__"):
        kind = "property" if is_property else "constructor"
    flags = Flag.GETTER.when(kind == "property") | Flag.INCOMPLETE.when("overload" in decorators)
    binding = builder.declare(name, kind, whole, flags=flags)
    receiver: Term | None = terms.This(holder.index) if holder and "staticmethod" not in decorators else None
    if "classmethod" in decorators or "classproperty" in decorators or binding.name in _IMPLICIT_CLASS_METHODS:
        receiver = terms.static(receiver)

    outer = builder.receiver, builder.returned, builder.yielded
    builder.returned, builder.yielded = [], []
    with builder.inside(_generics(builder, node.child_by_field_name("type_parameters"), node)):
        scope = builder.add_scope("function", node, binding)
        first = _parameters(builder, node.child_by_field_name("parameters"), scope, receiver)
        is_overloaded = any(
            Flag.INCOMPLETE in other.flags for other in builder.record.scopes[binding.scope].names[binding.name]
        )
        if not is_overloaded and not is_property and not all(w.endswith(_KEEPING_FUNCTIONS) for w in decorators):
            binding.type = Decorated(scope.index)
        if holder:
            builder.receiver = (first.name, holder) if first else None
        returns = node.child_by_field_name("return_type")
        declared = builder.annotation(returns)
        if isinstance(declared, Subscript) and terms.last_name(declared.subject) in ("TypeGuard", "TypeIs"):
            scope.guard = TypeGuard(0, terms.union(declared.indices))
            if terms.last_name(declared.subject) == "TypeGuard":
                builder.notes.one_way_guards.add(scope.index)
        if declared and first and isinstance(first.value, AnnotatedSelf):
            declared = AnnotatedSelf(first.value.receiver, first.value.type, declared)
        with builder.inside(scope):
            builder.visit_field(node, "body")
    scope.returns = _result(
        builder, declared, returns is not None, builder.source[node.start_byte] == ord("a"), decorators
    )
    builder.receiver, builder.returned, builder.yielded = outer
    return scope


def _result(
    builder: PythonBuilder, declared: Term | None, is_declared: bool, is_async: bool, decorators: Sequence[str]
) -> Term | None:
    is_manager = any(word.endswith("contextmanager") for word in decorators)
    if builder.yielded or is_manager:
        name = "AsyncGenerator" if is_async else "Generator"
        generator = declared or terms.standard(name, terms.type_of(terms.union(builder.yielded)))
        return terms.standard("ContextManager", terms.element(generator)) if is_manager else generator
    result = declared if is_declared else terms.type_of(terms.union(builder.returned))
    return terms.standard("Coroutine", None, None, result) if is_async else result


def _parameters(builder: PythonBuilder, listing: Node | None, scope: Scope, receiver: Term | None) -> Binding | None:
    """Annotations and defaults belong to the scope around. Returns the parameter that takes the receiver."""
    first, following = None, Flag.NONE
    for node in listing.named_children if listing else ():
        name, declared, default, flags = node, None, None, following
        following |= Flag.KEYWORD.when(builder.source.startswith(b"*", node.start_byte))
        if node.type != "identifier":
            declared = parameter_type(builder, node.child_by_field_name("type"))
            if value := node.child_by_field_name("value"):
                default, flags = builder.visit(value), flags | Flag.OPTIONAL
            while name.named_child_count:
                if name.type == "list_splat_pattern":
                    declared, flags = terms.standard("tuple", declared), Flag.REST
                elif name.type == "dictionary_splat_pattern":
                    declared, flags = terms.standard("dict", None, declared), Flag.REST | Flag.KEYWORD
                name = name.named_children[0]
            if name.type != "identifier":
                continue
        binding = builder.declare(name, "parameter", node, flags=flags, type=declared, value=default, scope=scope)
        if receiver and not first and not scope.parameters and not flags:
            is_annotated = declared and not isinstance(declared, terms.This)
            first, binding.type = binding, None
            binding.value = AnnotatedSelf(receiver, declared) if declared and is_annotated else receiver
        else:
            scope.parameters += (binding,)
    return first


def on_lambda(builder: PythonBuilder, node: Node) -> Term | None:
    scope = builder.add_scope("function", node)
    _parameters(builder, node.child_by_field_name("parameters"), scope, None)
    with builder.inside(scope):
        scope.returns = terms.type_of(builder.visit_field(node, "body"))
    return terms.Function(scope.index)


def on_return_statement(builder: PythonBuilder, node: Node) -> Term | None:
    builder.returned.append(builder.visit_last(node))
    return None


def on_yield(builder: PythonBuilder, node: Node) -> Term | None:
    value = builder.visit_last(node)
    builder.yielded.append(terms.element(value) if node.child_count > 2 else value)
    return None


def _colon_separated(node: Node) -> list[Node]:
    if node.type == "constrained_type" or (node.type == "type" and node.named_child_count == 1):
        return [part for child in node.named_children if not child.is_extra for part in _colon_separated(child)]
    return [node]
