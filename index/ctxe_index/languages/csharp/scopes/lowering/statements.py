"""Lowers C#'s statements, patterns, lambdas and queries: all that declares local names."""

from tree_sitter import Node

from ctxe_index.languages.csharp.grammar import modifiers
from ctxe_index.languages.csharp.scopes.lowering import expressions, types
from ctxe_index.languages.csharp.scopes.lowering.builder import CSharpBuilder
from ctxe_index.languages.csharp.scopes.lowering.expressions import BOOLEAN, either
from ctxe_index.languages.csharp.scopes.vocabulary import NonNull
from ctxe_index.model import terms
from ctxe_index.model.record import BindingKind, Flag
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.syntax.parsing import child, children, parts

_DESTRUCTURED = ("declaration_expression", "tuple_expression", "parenthesized_variable_designation", "tuple_pattern")


def on_block(builder: CSharpBuilder, node: Node) -> None:
    with builder.open("block", node):
        builder.visit_children(node)


on_for_statement = on_while_statement = on_using_statement = on_fixed_statement = on_catch_clause = on_block


def on_labeled_statement(builder: CSharpBuilder, node: Node) -> Term | None:
    return builder.last(node)


def on_goto_statement(builder: CSharpBuilder, node: Node) -> Term | None:
    return builder.visit_last(node) if child(node, "case") else None


# Variables


def on_variable_declaration(builder: CSharpBuilder, node: Node) -> None:
    variables(builder, node, "variable", node)


def variables(
    builder: CSharpBuilder, declaration: Node, kind: BindingKind, whole: Node, flags: Flag = Flag.NONE
) -> None:
    written = types.type_field(builder, declaration)
    for declarator in children(declaration, "variable_declarator"):
        value = _initial_value(builder, declarator) if child(declarator, "=") else None
        name = declarator.child_by_field_name("name")
        if name and not name.is_missing:
            binding = builder.declare(name, kind, whole, space=VALUE, flags=flags, type=written, value=value)
            binding.since = declarator.end_byte
        elif pattern := child(declarator, *_DESTRUCTURED):
            _destructure(builder, pattern, value, declares=True)


def _initial_value(builder: CSharpBuilder, declarator: Node) -> Term | None:
    """In a member's initial value, a primary constructor's parameter comes before a member of its name."""
    if builder.scope.kind != "type" or not (seen := builder.record.scopes[builder.scope.parent].names):
        return builder.last(declarator)
    with builder.open("block", declarator) as scope:
        scope.names = dict(seen)
        return builder.last(declarator)


def local(builder: CSharpBuilder, name: Node | None, written: Term | None, value: Term | None) -> None:
    if name and name.type == "identifier" and name.text not in (b"", b"_"):
        builder.declare(name, "variable", space=VALUE, type=written, value=value)


def on_catch_declaration(builder: CSharpBuilder, node: Node) -> None:
    local(builder, node.child_by_field_name("name"), types.type_field(builder, node), None)


def on_declaration_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    written = types.type_field(builder, node)
    value = terms.typed(written) or expressions.target_typed(builder, node)
    local(builder, node.child_by_field_name("name"), None, value)
    return value


def on_assignment_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    left = node.child_by_field_name("left")
    if left and left.type in _DESTRUCTURED:
        _destructure(builder, left, builder.visit_field(node, "right"), declares=False)
        return None
    target = builder.mark(builder.visit(left), "write")
    expressions.store(builder, target, node.child_by_field_name("right"))
    return target


def on_foreach_statement(builder: CSharpBuilder, node: Node) -> Term | None:
    item = terms.element(builder.visit_field(node, "right"))
    with builder.open("block", node):
        if (left := node.child_by_field_name("left")) and left.type in _DESTRUCTURED:
            _destructure(builder, left, item, declares=True)
        else:
            local(builder, left, types.type_field(builder, node), item)
        return builder.visit_field(node, "body")


def _destructure(builder: CSharpBuilder, target: Node, value: Term | None, *, declares: bool) -> None:
    if target.type == "declaration_expression":
        _designate(builder, target, types.type_field(builder, target), value)
    elif target.type == "argument":
        _destructure(builder, target.children[-1], value, declares=declares)
    elif target.type in _DESTRUCTURED:
        for position, part in enumerate(parts(target)):
            _destructure(builder, part, terms.part(value, "field", position), declares=declares)
    elif declares:
        local(builder, target, None, value)
    else:
        builder.mark(builder.visit(target), "write")


def _designate(builder: CSharpBuilder, node: Node, written: Term | None, value: Term | None) -> None:
    local(builder, node.child_by_field_name("name"), written, value)
    if several := child(node, "parenthesized_variable_designation"):
        _destructure(builder, several, value, declares=True)


# Patterns


def on_is_pattern_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    _match(builder, node.child_by_field_name("pattern"), builder.visit_field(node, "expression"))
    return BOOLEAN


def on_switch_statement(builder: CSharpBuilder, node: Node) -> None:
    subject = builder.visit_field(node, "value")
    if body := node.child_by_field_name("body"):
        with builder.open("block", body):
            for section in parts(body):
                _section(builder, section, subject)


def _section(builder: CSharpBuilder, section: Node, subject: Term | None) -> None:
    """A label's variables are the section's own, and a statement's belong to the whole switch."""
    whole = builder.scope
    with builder.open("block", section) as own:
        for part in parts(section):
            _match(builder, part, subject)
    for statement in children(section, "local_declaration_statement"):
        for name, bindings in list(own.names.items()):
            if statement.start_byte <= bindings[0].at < statement.end_byte:
                for binding in own.names.pop(name):
                    builder.bind(binding, whole)


def on_switch_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    subject, results = builder.visit(node.children[0]), []
    for arm in children(node, "switch_expression_arm"):
        with builder.open("block", arm):
            _match(builder, arm.children[0], subject)
            builder.visit(child(arm, "when_clause"))
            results.append(builder.last(arm))
    return either(results)


def _match(builder: CSharpBuilder, pattern: Node | None, subject: Term | None) -> None:
    if pattern is None:
        return
    match pattern.type:
        case "declaration_pattern" | "var_pattern":
            _designate(builder, pattern, types.type_field(builder, pattern), subject)
        case "recursive_pattern":
            matched = terms.typed(types.type_field(builder, pattern)) or (subject and NonNull(subject))
            for clause in children(pattern, "property_pattern_clause", "positional_pattern_clause"):
                for position, part in enumerate(children(clause, "subpattern")):
                    named = _path(builder, part.children[0], matched) if child(part, ":") else None
                    _match(builder, part.children[-1], named or terms.part(matched, "field", position))
            _designate(builder, pattern, None, matched)
        case "list_pattern":
            name = pattern.child_by_field_name("name")
            local(builder, name, None, subject)
            for part in parts(pattern):
                _match(builder, None if part == name else part, terms.element(subject))
        case "and_pattern" | "or_pattern" | "negated_pattern" | "parenthesized_pattern":
            for part in parts(pattern):
                _match(builder, part, subject)
        case _:
            builder.visit(pattern)


def _path(builder: CSharpBuilder, node: Node | None, subject: Term | None) -> Term | None:
    """The `A.B` of `{ A.B: 1 }`."""
    if node and node.type == "member_access_expression":
        subject = _path(builder, node.child_by_field_name("expression"), subject)
        node = node.child_by_field_name("name")
    return types.simple_name(builder, node, VALUE, subject)


# Functions


def parameters(builder: CSharpBuilder, listed: Node | None) -> None:
    if listed is None:
        return
    for part in listed.children:
        if part.type == "parameter" and (name := part.child_by_field_name("name")):
            for attributes in children(part, "attribute_list"):
                builder.visit(attributes)
            flags = Flag.BY_REFERENCE.when(modifiers(part) & {"ref", "out"})
            if child(part, "="):
                builder.last(part)
                flags |= Flag.OPTIONAL
            builder.parameter(name, part, type=types.type_field(builder, part), flags=flags, space=VALUE)
    # The grammar has no node for a `params` parameter.
    if name := listed.child_by_field_name("name"):
        builder.parameter(name, type=types.type_field(builder, listed), flags=Flag.REST, space=VALUE)


def on_lambda_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    listed = node.child_by_field_name("parameters")
    with builder.open("function", node) as scope:
        scope.returns = types.type_field(builder, node)
        if listed and listed.type == "implicit_parameter":
            builder.parameter(listed, space=VALUE)
        else:
            parameters(builder, listed)
        give(builder, builder.last(node))
    is_open = listed is None or bool(child(node, "modifier") and "async" in modifiers(node))
    if is_open:
        scope.returns = None
    return terms.Function(scope.index)


on_anonymous_method_expression = on_lambda_expression


def on_return_statement(builder: CSharpBuilder, node: Node) -> None:
    give(builder, expressions.on_parenthesized_expression(builder, node))


def on_yield_statement(builder: CSharpBuilder, node: Node) -> None:
    function = builder.enclosing("function")
    builder.expect(
        expressions.on_parenthesized_expression(builder, node),
        terms.element(terms.typed(function.returns if function else None)),
    )


def give(builder: CSharpBuilder, result: Term | None) -> None:
    """A result of the current function."""
    if not (function := builder.enclosing("function")):
        return
    if function.owner:
        declared = terms.typed(function.returns)
        builder.expect(result, terms.first(terms.unwrap(declared), declared))
    else:
        builder.expect(result, terms.Returned(function.index))
        function.returns = function.returns or terms.type_of(either([result]))


# Queries


def on_query_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    outer, result = builder.scope, None
    builder.scope = builder.add_scope("block", node)
    for clause in parts(node):
        if clause.type == "identifier":  # After `into`, the earlier names are gone.
            builder.scope = outer
            builder.scope = builder.add_scope("block", node)
            local(builder, clause, None, result)
        else:
            result = _clause(builder, clause)
    builder.scope = outer
    return terms.standard("IEnumerable", terms.type_of(result))


def _clause(builder: CSharpBuilder, clause: Node) -> Term | None:
    name, written = clause.child_by_field_name("name"), clause.child_by_field_name("type")
    into = child(clause, "join_into_clause")
    values = [builder.visit(part) for part in parts(clause) if part not in (name, written, into)] or [None]
    local(
        builder,
        name,
        types.visit_type(builder, written),
        values[0] if clause.type == "let_clause" else terms.element(values[0]),
    )
    if into:
        local(builder, into.child_by_field_name("name"), None, values[0])
    if clause.type == "group_clause":
        return terms.standard("IGrouping", terms.type_of(values[-1]), terms.type_of(values[0]))
    return values[0]
