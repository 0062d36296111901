"""Lowers assignments, loops and whatever else binds a variable."""

from tree_sitter import Node

from ctxe_index.languages.python.scopes.lowering.builder import PythonBuilder
from ctxe_index.languages.python.scopes.lowering.record_classes import declare_record_class
from ctxe_index.languages.python.scopes.lowering.types import any_of
from ctxe_index.model import terms
from ctxe_index.model.record import NEVER, BindingKind, Flag, Scope
from ctxe_index.model.terms import ANY, Call, Term

SEQUENCES = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"})
_TYPE_FACTORIES: dict[str, BindingKind] = {
    **dict.fromkeys(("TypeVar", "ParamSpec", "TypeVarTuple"), "type parameter"),
    **dict.fromkeys(("NewType", "TypeAliasType"), "type"),
}
_COMPREHENSIONS = {"list_comprehension": "list", "set_comprehension": "set", "dictionary_comprehension": "dict"}


def target(builder: PythonBuilder, node: Node, value: Term | None, whole: Node, declared: Term | None = None) -> None:
    """Bind what stands left of `=`, or after `for` or `as`. It has its value where `whole` ends."""
    kind = node.type
    if kind == "identifier":
        _variable(builder, node, value, whole, declared, builder.scope)
    elif kind == "attribute":
        use = builder.visit(node)
        builder.assign(use, value, whole.end_byte)
        if (
            use
            and isinstance(use, terms.Member)
            and builder.receiver
            and use.receiver
            and terms.is_name(use.receiver, builder.receiver[0])
        ):
            name, holder = node.children[-1], builder.receiver[1]
            builder.declare(
                name, "field", whole, flags=Flag.ASSIGNED, type=declared, value=value, scope=holder
            ).since = NEVER
    elif kind in SEQUENCES:
        position: int | None = 0
        for child in node.named_children:
            if child.type in ("list_splat_pattern", "list_splat") and child.named_child_count:
                rest = terms.standard("list", terms.type_of(terms.element(value)))
                target(builder, child.named_children[0], rest, whole)
                position = None
            elif not child.is_extra:
                target(builder, child, terms.element(value, position), whole)
                position = None if position is None else position + 1
    elif kind in ("as_pattern_target", "parenthesized_expression") and node.named_child_count:
        target(builder, node.named_children[0], value, whole)
    else:
        builder.visit(node)


def _variable(
    builder: PythonBuilder, node: Node, value: Term | None, whole: Node, declared: Term | None, scope: Scope
) -> None:
    name = builder.text(node)
    outside = builder.declared_outside.get((scope.index, name))
    if outside == "nonlocal_statement":
        builder.assign(builder.name(node), value, whole.end_byte)
        return
    scope = builder.record.scopes[0] if outside else scope
    kind: BindingKind = "field" if scope.kind == "type" else "variable"
    if isinstance(value, Call) and (made := _TYPE_FACTORIES.get(terms.last_name(value.callee))):
        labels = value.labels or ("",) * len(value.arguments)
        named = dict(zip(labels, value.arguments, strict=True))
        bound = named.get("bound") or terms.union(value.arguments[1 : labels.count("")])
        builder.declare(node, made, whole, type=bound, value=named.get("default"))
        return
    if terms.last_name(declared) in ("TypeAlias", "Final", "ClassVar"):
        declared = None
    if kind == "field" and not declared and any(terms.last_name(base).endswith("Enum") for base in scope.bases):
        value = terms.Object(scope.index)
    elif scope.kind == "module" and name.isupper():
        kind = "constant"
    builder.declare(node, kind, whole, flags=Flag.ASSIGNED, type=declared, value=value, scope=scope)


def on_assignment(builder: PythonBuilder, node: Node) -> Term | None:
    left, right = node.children[0], node.child_by_field_name("right")
    declared = builder.annotation(node.child_by_field_name("type"))
    if right and left.type == "identifier" and declare_record_class(builder, left, right, node):
        return None
    value = builder.annotation(right) if terms.last_name(declared) == "TypeAlias" else builder.visit(right)
    note_exports(builder, left, right, extends=False)
    target(builder, left, value, node, declared)
    return value


def on_augmented_assignment(builder: PythonBuilder, node: Node) -> Term | None:
    left, right = node.children[0], node.child_by_field_name("right")
    builder.visit(right)
    note_exports(builder, left, right, extends=True)
    builder.mark(builder.visit(left), "write")
    return None


def note_exports(builder: PythonBuilder, left: Node, right: Node | None, *, extends: bool) -> None:
    """`__all__`, where it is spelled out. One that is computed may hold any public name."""
    if builder.scope.index or right is None or builder.text(left) != "__all__":
        return
    items = [child for child in right.named_children if not child.is_extra]
    is_known = right.type in (*SEQUENCES, "argument_list") and all(item.type == "string" for item in items)
    earlier = builder.notes.exported if extends else set()
    builder.notes.exported = (
        earlier | {builder.text(i).strip("\"'") for i in items} if is_known and earlier is not None else None
    )


def on_named_expression(builder: PythonBuilder, node: Node) -> Term | None:
    value = builder.visit_field(node, "value")
    name = node.children[0]
    _variable(builder, name, value, node, None, builder.enclosing("function", "type", "module") or builder.scope)
    return terms.Name(builder.text(name), node.end_byte, builder.scope.index, ANY)


def on_global_statement(builder: PythonBuilder, node: Node) -> Term | None:
    for name in node.named_children:
        builder.declared_outside[builder.scope.index, builder.name(name).name] = node.type
    return None


on_nonlocal_statement = on_global_statement


def on_for_statement(builder: PythonBuilder, node: Node) -> Term | None:
    body = node.child_by_field_name("body")
    with builder.branching(body.end_byte if body else node.end_byte, node.end_byte):
        _loop(builder, node, builder.visit_field(node, "right"))
        builder.visit(body)
    return builder.visit_field(node, "alternative")


def _loop(builder: PythonBuilder, node: Node, items: Term | None) -> None:
    if left := node.child_by_field_name("left"):
        target(builder, left, terms.element(items), left)


def on_list_comprehension(builder: PythonBuilder, node: Node) -> Term | None:
    body = node.child_by_field_name("body")
    clauses = [child for child in node.named_children if child != body]
    loops = [clause for clause in clauses if clause.type == "for_in_clause"]
    # The first iterable is evaluated outside, where the names of a class body can be seen.
    outermost = builder.visit_field(loops[0], "right") if loops else None
    with builder.open("block", node), builder.branching(node.end_byte):
        for clause in clauses:
            if clause.type == "for_in_clause":
                _loop(builder, clause, outermost if clause == loops[0] else builder.visit_field(clause, "right"))
            elif clause.type == "if_clause" and body:
                findings = builder.test(clause.children[-1]).if_true
                builder.assume_all(findings, clause.end_byte)
                with builder.branching(body.end_byte):
                    builder.assume_all(findings, body.start_byte)
        results = builder.visit_children(body) if body and body.type == "pair" else [builder.visit(body)]
    return terms.standard(_COMPREHENSIONS.get(node.type, "Generator"), *map(terms.type_of, results))


on_set_comprehension = on_dictionary_comprehension = on_generator_expression = on_list_comprehension


def on_as_pattern(builder: PythonBuilder, node: Node) -> Term | None:
    children, parent = node.named_children, node.parent
    subject = builder.visit(children[0])
    if parent and parent.type == "except_clause":
        value = terms.typed(any_of(subject))
    else:
        entered = terms.invoke(terms.attribute(subject, "__enter__"))
        value = terms.first(entered, terms.unwrap(terms.invoke(terms.attribute(subject, "__aenter__"))))
    target(builder, children[-1], value, node)
    return None
