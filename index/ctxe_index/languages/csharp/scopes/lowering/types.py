"""Lowers C#'s names and types."""

from functools import partial

from tree_sitter import Node

from ctxe_index.languages.csharp.scopes.lowering.builder import CSharpBuilder
from ctxe_index.languages.csharp.scopes.vocabulary import GENERIC_METHOD, KEYWORD_TYPES, Nullable, type_space
from ctxe_index.model import terms
from ctxe_index.model.record import Binding
from ctxe_index.model.terms import TYPE, VALUE, Term, Use
from ctxe_index.syntax.parsing import child, children, parts

_GLOBAL = terms.Namespace("")


def simple_name(builder: CSharpBuilder, node: Node | None, space: int, *receiver: Term | None) -> Term | None:
    """`A` or `A<T>`, alone or as a member of the receiver."""
    if node is None:
        return None
    listed = child(node, "type_argument_list")
    name = child(node, "identifier") if listed else node
    if name is None or name.is_missing:
        return None
    if not listed:
        return builder.member(receiver[0], name, space) if receiver else builder.name(name, space)
    arguments = [visit_type(builder, argument) for argument in parts(listed)]
    arity = builder.notes.arities[name.start_byte] = 1 + len(children(listed, ","))
    space = (type_space(arity) if space & TYPE else 0) | (GENERIC_METHOD if space & VALUE else 0)
    generic = builder.member(receiver[0], name, space) if receiver else builder.name(name, space)
    # An expression tree takes a lambda just as its delegate does.
    if generic.name == "Expression" and arguments and terms.last_name(arguments[0]) in ("Func", "Action"):
        return arguments[0]
    return terms.apply(generic, arguments)


def visit_type(builder: CSharpBuilder, node: Node | None) -> Term | None:
    if node is None or node.text == b"dynamic":
        return None
    match node.type:
        case "identifier" | "generic_name":
            return simple_name(builder, node, TYPE)
        case "qualified_name":
            qualifier = visit_type(builder, node.child_by_field_name("qualifier"))
            return simple_name(builder, node.child_by_field_name("name"), TYPE, qualifier)
        case "ref_type" | "scoped_type" | "pointer_type":
            return type_field(builder, node)
    return builder.visit(node)


def type_field(builder: CSharpBuilder, node: Node) -> Term | None:
    return visit_type(builder, node.child_by_field_name("type"))


def on_qualified_name(builder: CSharpBuilder, node: Node) -> Term | None:
    return visit_type(builder, node)


def on_alias_qualified_name(builder: CSharpBuilder, node: Node) -> Term | None:
    alias = node.child_by_field_name("alias")
    root = _GLOBAL if not alias or alias.text == b"global" else builder.name(alias, TYPE)
    return simple_name(builder, node.child_by_field_name("name"), TYPE, root)


def on_predefined_type(builder: CSharpBuilder, node: Node) -> Term | None:
    name = KEYWORD_TYPES.get(builder.text(node))
    return terms.standard(name) if name else None


def on_nullable_type(builder: CSharpBuilder, node: Node) -> Term | None:
    inner = type_field(builder, node)
    return inner and Nullable(inner)


def on_array_type(builder: CSharpBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "rank")
    return array_of(type_field(builder, node))


def on_tuple_type(builder: CSharpBuilder, node: Node) -> Term | None:
    elements = children(node, "tuple_element")
    return tuple_of(builder, node, [(item.child_by_field_name("name"), type_field(builder, item)) for item in elements])


def tuple_of(builder: CSharpBuilder, node: Node, items: list[tuple[Node | None, Term | None]]) -> Term:
    """A nameless type, whose `parameters` are its fields in order."""
    scope = builder.add_scope("type", node)
    for position, (name, written) in enumerate(items, 1):
        if name:
            builder.declare(name, "field", space=VALUE, type=written, scope=scope)
        # An import is never an answer, and nothing spells `Item1`.
        item = builder.declare_hidden(f"Item{position}", "import", node, scope=scope)
        item.type = written
        scope.parameters += (item,)
    return terms.Object(scope.index)


def type_parameters(builder: CSharpBuilder, declaration: Node) -> list[Binding]:
    listed = child(declaration, "type_parameter_list")
    declared = {}
    for parameter in children(listed, "type_parameter"):
        if name := parameter.child_by_field_name("name"):
            declared[builder.text(name)] = builder.type_parameter(name)
    for clause in children(declaration, "type_parameter_constraints_clause"):
        subject = simple_name(builder, child(clause, "identifier"), TYPE)
        bounds = terms.union(map(partial(type_field, builder), children(clause, "type_parameter_constraint")))
        if isinstance(subject, Use) and subject.name in declared:
            declared[subject.name].type = bounds
    return list(declared.values())


def array_of(item_type: Term | None) -> Term:
    return terms.standard("ArrayOf", item_type)
