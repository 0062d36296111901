"""Lowers members, calls and literals."""

from tree_sitter import Node

from ctxe_index.languages.php import grammar
from ctxe_index.languages.php.scopes.lowering import declarations, naming
from ctxe_index.languages.php.scopes.lowering.builder import PhpBuilder
from ctxe_index.languages.php.scopes.vocabulary import CONSTANT, FUNCTION, METHOD, PROPERTY, STATIC_PROPERTY, CaseOf
from ctxe_index.model import terms
from ctxe_index.model.terms import Call, Term
from ctxe_index.syntax.parsing import child, parts

_GIVE_AN_ITEM = {"array_pop", "array_shift", "array_first", "array_last", "array_find", "current", "end", "reset"}
_GIVE_THE_ITEMS = {"array_filter", "array_reverse", "array_slice", "array_unique", "array_values", "iterator_to_array"}


on_parenthesized_expression = on_clone_expression = on_error_suppression_expression = PhpBuilder.visit_last
on_by_ref = PhpBuilder.visit_last
on_goto_statement = on_named_label_statement = PhpBuilder.skip


def on_string(builder: PhpBuilder, node: Node) -> Term:
    builder.visit_children(node)
    return terms.External("string")


on_encapsed_string = on_heredoc = on_string


def on_array_creation_expression(builder: PhpBuilder, node: Node) -> Term:
    items = [builder.visit_last(item) for item in parts(node)]
    _callable(builder, parts(node), items)
    # Items that differ are a record, where the key decides which one a subscript gets.
    alike = all(items) and b"=>" not in builder.source[node.start_byte : node.end_byte]
    return terms.tuple_of(items) if items and alike else terms.standard("array")


def _callable(builder: PhpBuilder, items: list[Node], values: list[Term | None]) -> None:
    """`[$this, 'method']` and `[Name::class, 'method']`."""
    if len(items) == 2 and isinstance(values[0], terms.This | terms.Static):
        string = parts(items[1])
        content = parts(string[0]) if len(string) == 1 else []
        if len(content) == 1 and content[0].type == "string_content" and builder.text(content[0]).isidentifier():
            builder.member(values[0], content[0], METHOD)


def on_subscript_expression(builder: PhpBuilder, node: Node) -> Term | None:
    whole, *key = parts(node)
    collection, position = builder.visit(whole), builder.text(key[0]) if key and key[0].type == "integer" else ""
    for part in key:
        builder.visit(part)
    return terms.item(collection, int(position) if position.isdecimal() and len(position) < 3 else None)


# Members


def _member_of(builder: PhpBuilder, receiver: Term | None, name: Node | None, space: int) -> terms.Member | None:
    if name and name.type == "name" and not name.is_missing:
        return builder.member(receiver, name, space)
    builder.visit(name)
    return None


def on_member_access_expression(builder: PhpBuilder, node: Node) -> Term | None:
    return _member_of(builder, builder.visit_field(node, "object"), node.child_by_field_name("name"), PROPERTY)


on_nullsafe_member_access_expression = on_member_access_expression


def on_scoped_property_access_expression(builder: PhpBuilder, node: Node) -> Term | None:
    name = node.child_by_field_name("name")
    return _member_of(
        builder,
        naming.instance_of(builder, node.child_by_field_name("scope")),
        grammar.bare_name(name) or name,
        STATIC_PROPERTY,
    )


def on_class_constant_access_expression(builder: PhpBuilder, node: Node) -> Term | None:
    scope, *rest = parts(node)
    instance, name = naming.instance_of(builder, scope), rest[0] if rest else None
    if name and builder.text(name).lower() == "class":
        return terms.static(instance)
    return _member_of(builder, instance, name, CONSTANT)


# Calls


def on_member_call_expression(builder: PhpBuilder, node: Node) -> Term | None:
    receiver = builder.visit_field(node, "object")
    return _call(builder, node, _member_of(builder, receiver, node.child_by_field_name("name"), METHOD))


on_nullsafe_member_call_expression = on_member_call_expression


def on_scoped_call_expression(builder: PhpBuilder, node: Node) -> Term | None:
    instance = naming.instance_of(builder, node.child_by_field_name("scope"))
    method = _member_of(builder, instance, node.child_by_field_name("name"), METHOD)
    result, case = _call(builder, node, method), CaseOf(instance)
    if method and method.name == "cases":
        return terms.first(result, terms.standard("array", case))
    return terms.first(result, case) if method and method.name in ("from", "tryFrom") else result


def on_function_call_expression(builder: PhpBuilder, node: Node) -> Term | None:
    function = node.child_by_field_name("function")
    is_named = function and function.type in grammar.NAMES
    call = _call(
        builder,
        node,
        naming.global_name(builder, function, FUNCTION) if function and is_named else builder.visit(function),
    )
    if not isinstance(call, Call) or not call.arguments:
        return call
    if defined := grammar.defined_by(node):
        builder.declare(
            defined[0], "constant", node, space=CONSTANT, value=call.arguments[1], scope=builder.global_scope
        )
    name = grammar.called_name(node)
    if name == "array_merge":
        return terms.union(call.arguments)
    return (
        terms.element(call.arguments[0])
        if name in _GIVE_AN_ITEM
        else call.arguments[0]
        if name in _GIVE_THE_ITEMS
        else call
    )


def on_object_creation_expression(builder: PhpBuilder, node: Node) -> Term | None:
    written = next(iter(parts(node)), None)
    if not written or written.type == "anonymous_class":
        return builder.visit(written)
    if written.type not in grammar.NAMES:
        return _call(builder, node, builder.visit(written), new=True)
    named = naming.type_named(builder, written)
    call = _call(builder, node, terms.static(terms.typed(named)), new=True)
    if call and builder.text(written) in ("self", "static") and builder.scope.kind == "function":
        # The alias leads a search for the constructor's uses here.
        constructor = terms.attribute(named, grammar.CONSTRUCTOR, METHOD)
        declarations.alias(builder, builder.spelled(constructor, written).name, written, constructor)
    if isinstance(call, Call):
        builder.record.calls[grammar.split_name(written)[1].start_byte] = call
    return call


on_attribute = on_object_creation_expression


def _call(builder: PhpBuilder, node: Node, callee: Term | None, *, new: bool = False) -> Term | None:
    values, labels = [], []
    for argument in parts(child(node, "arguments")):
        if argument.type == "variadic_placeholder":
            return callee
        label = argument.child_by_field_name("name")
        labels.append(builder.label(callee, label).name if label else "")
        values.append(terms.union(builder.visit(part) for part in parts(argument) if part != label))
    return builder.call(node, callee, values, labels if any(labels) else (), new=new)
