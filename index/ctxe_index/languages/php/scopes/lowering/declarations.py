"""Lowers classes, their members, and functions."""

from tree_sitter import Node

from ctxe_index.languages.php import grammar
from ctxe_index.languages.php.scopes.doc_comments import DocComment, Typed
from ctxe_index.languages.php.scopes.lowering import naming
from ctxe_index.languages.php.scopes.lowering.builder import Frame, PhpBuilder
from ctxe_index.languages.php.scopes.vocabulary import (
    CONSTANT,
    FUNCTION,
    METHOD,
    PROPERTY,
    STATIC_PROPERTY,
    VARIABLE,
    Documented,
)
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import TYPE, Term, Use
from ctxe_index.syntax.parsing import child, parts

_VAGUE = (None, terms.standard("array"))


# Classes


def on_class_declaration(builder: PhpBuilder, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        kind = grammar.TYPE_KINDS[node.type]
        _class(builder, node, builder.declare(name, kind, node, space=TYPE, scope=builder.namespace_scope))


on_interface_declaration = on_trait_declaration = on_enum_declaration = on_class_declaration


def on_anonymous_class(builder: PhpBuilder, node: Node) -> Term:
    builder.visit(child(node, "arguments"))
    return terms.Object(_class(builder, node, None).index)


def _class(builder: PhpBuilder, node: Node, binding: Binding | None) -> Scope:
    doc, outer = naming.doc_of(builder, node), builder.properties_set
    builder.properties_set = []
    with builder.open("type", node, binding) as scope:
        builder.visit_field(node, "attributes")
        _templates(builder, doc)
        extended = _bases(builder, child(node, "base_clause"), doc)
        builder.parents[scope.index] = extended[0] if extended else None
        implemented = _bases(builder, child(node, "class_interface_clause"), doc)
        builder.visit_field(node, "body")
        scope.bases += (*extended, *implemented)
        _documented_members(builder, doc)
        _assigned_properties(builder)
    builder.properties_set = outer
    return scope


def _bases(builder: PhpBuilder, clause: Node | None, doc: DocComment) -> list[Term]:
    """With the type arguments that the comment gives them."""
    tags = doc.typed("extends", "implements", "use", "template-extends", "template-implements")
    written = [tag.type.type if isinstance(tag.type, Documented) else tag.type for tag in tags if tag.type]
    given = {
        terms.last_name(term): term.arguments for term in written if isinstance(term, terms.Apply | terms.Standard)
    }
    named = [naming.global_name(builder, name, TYPE) for name in parts(clause) if name.type in grammar.NAMES]
    return [terms.Apply(base, given[base.name]) if base.name in given else base for base in named]


def _templates(builder: PhpBuilder, doc: DocComment) -> None:
    for tag in doc.templates():
        if tag.name not in builder.scope.type_parameters:
            _declare_documented(builder, tag, "type parameter", TYPE)
            builder.scope.type_parameters += (tag.name,)


def _documented_members(builder: PhpBuilder, doc: DocComment) -> None:
    for tag in doc.typed("property", "property-read", "property-write"):
        if tag.name and not _own(builder, tag.name, PROPERTY):
            _declare_documented(builder, tag, "property", PROPERTY)
    for tag in doc.methods():
        if not _own(builder, tag.name, METHOD):
            method = _declare_documented(builder, tag._replace(type=None), "method", METHOD)
            method.inner = len(builder.record.scopes)
            inside = Scope("function", method.inner, builder.scope.index, method.start, method.end, returns=tag.type)
            builder.record.scopes.append(inside)


def _declare_documented(builder: PhpBuilder, tag: Typed, kind: BindingKind, space: int) -> Binding:
    start, end = builder.source.rfind(b"@", 0, tag.at), tag.at + len(tag.name.encode())
    end = max(end, builder.source.find(b"\n", end))
    return builder.bind(Binding(tag.name, kind, tag.at, 0, start, end, space, type=tag.type))


def _assigned_properties(builder: PhpBuilder) -> None:
    """A property with no type holds what its class assigns to it."""
    for name, whole, value in builder.properties_set:
        held = _own(builder, builder.text(name), PROPERTY)
        held = held or builder.declare(name, "field", whole, space=PROPERTY, flags=Flag.FALLBACK)
        held.value = terms.union([held.value, value])


def _own(builder: PhpBuilder, name: str, space: int) -> Binding | None:
    return next((binding for binding in builder.scope.names.get(name, ()) if binding.space == space), None)


def on_use_declaration(builder: PhpBuilder, node: Node) -> None:
    traits = _bases(builder, node, naming.doc_of(builder, node))
    builder.scope.bases += tuple(traits)
    for clause in parts(child(node, "use_list")):
        first, *rest = parts(clause) or [clause]
        method = builder.member(terms.typed(terms.union(traits)), first, METHOD) if first.type == "name" else None
        if len(inner := parts(first)) == 2:
            method = builder.member(naming.instance_of(builder, inner[0]), inner[1], METHOD)
        for name in (part for part in rest if method and part.type in grammar.NAMES):
            if clause.type == "use_as_clause":
                builder.declare(name, "import", clause, space=METHOD, value=method)
            elif method:
                naming.type_named(builder, name)
                alias(builder, method.name, clause, method)


def alias(builder: PhpBuilder, name: str, whole: Node, method: Term | None) -> None:
    start, end = whole.byte_range
    builder.bind(Binding(name, "import", start, 0, start, end, METHOD, Flag.HIDDEN, value=method))


# Constants and properties


def on_const_declaration(builder: PhpBuilder, node: Node) -> None:
    _elements(builder, node, "constant", CONSTANT)


def on_property_declaration(builder: PhpBuilder, node: Node) -> None:
    is_static = any(child.type == "static_modifier" for child in node.children)
    _elements(builder, node, "field", STATIC_PROPERTY if is_static else PROPERTY)


def _elements(builder: PhpBuilder, node: Node, kind: BindingKind, space: int) -> None:
    documented = list(naming.doc_of(builder, node).types("var").values())
    written = terms.first(*documented[-1:], builder.visit_field(node, "type"))
    home = builder.scope if builder.scope.kind == "type" else builder.namespace_scope
    for part in parts(node):
        if part.type in ("attribute_list", "property_hook_list"):
            builder.visit(part)
        elif part.type.endswith("_element") and (name := grammar.bare_name((inner := parts(part))[0])):
            value = terms.union(map(builder.visit, inner[1:]))
            builder.declare(name, kind, node, space=space, type=written, value=value, scope=home)


def on_enum_case(builder: PhpBuilder, node: Node) -> None:
    builder.visit_field(node, "attributes")
    builder.visit_field(node, "value")
    if name := node.child_by_field_name("name"):
        builder.declare(name, "constant", node, space=CONSTANT, value=builder.this())


# Functions


def on_function_definition(builder: PhpBuilder, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        _function(builder, node, builder.declare(name, "function", node, space=FUNCTION, scope=builder.namespace_scope))


def on_method_declaration(builder: PhpBuilder, node: Node) -> None:
    if not (name := node.child_by_field_name("name")):
        return
    # A trait's abstract method only asks for one, which the class may inherit.
    asks = builder.scope.owner and builder.scope.owner.kind == "trait" and not node.child_by_field_name("body")
    kind: BindingKind = "constructor" if builder.text(name).lower() == grammar.CONSTRUCTOR else "method"
    method = builder.declare(name, kind, node, space=METHOD, flags=Flag.FALLBACK.when(asks))
    scope = _function(builder, node, method)
    if kind == "constructor":
        return
    # What its own types leave open, the overridden method's comment may say.
    overridden = terms.attribute(terms.super_of(builder.this()), method.name, METHOD)
    call = terms.invoke(overridden, *[None] * len(scope.parameters))
    if scope.returns in _VAGUE:
        scope.returns = terms.first(terms.type_of(call), scope.returns)
    for position, parameter in enumerate(scope.parameters):
        if call and parameter.type in _VAGUE:
            parameter.type = terms.first(terms.Parameter(call, position), parameter.type)


def on_anonymous_function(builder: PhpBuilder, node: Node) -> Term:
    captured = parts(child(node, "anonymous_function_use_clause"))
    names = {use.name for variable in captured if isinstance(use := builder.visit(variable), Use)}
    return terms.Function(_function(builder, node, None, Frame(names)).index)


def on_arrow_function(builder: PhpBuilder, node: Node) -> Term:
    return terms.Function(_function(builder, node, None, Frame(set(builder.frame.variables))).index)


def on_property_hook(builder: PhpBuilder, node: Node) -> None:
    _function(builder, node, None)


def _function(builder: PhpBuilder, node: Node, binding: Binding | None, frame: Frame | None = None) -> Scope:
    doc, outer = naming.doc_of(builder, node), builder.frame
    builder.frame = frame = frame or Frame()
    with builder.open("function", node, binding) as scope:
        builder.visit_field(node, "attributes")
        _templates(builder, doc)
        documented = doc.types("param")
        for parameter in parts(node.child_by_field_name("parameters")):
            _parameter(builder, parameter, documented)
        written = terms.first(doc.types("return").get(""), builder.visit_field(node, "return_type"))
        frame.results.append(builder.visit_field(node, "body"))
        if frame.yielded:
            frame.results = [terms.standard("array", terms.type_of(terms.union(frame.yielded)))]
        scope.returns = written or terms.type_of(terms.union(frame.results))
    builder.frame = outer
    return scope


def _parameter(builder: PhpBuilder, node: Node, documented: dict[str, Term]) -> None:
    if not (name := grammar.bare_name(node.child_by_field_name("name"))):
        return
    builder.visit_field(node, "attributes")
    own = naming.doc_of(builder, node).types("var").values()
    written = terms.first(*own, documented.get(builder.text(name)), builder.visit_field(node, "type"))
    flags = Flag.OPTIONAL.when(builder.visit_field(node, "default_value"))
    if node.type == "variadic_parameter":
        written, flags = terms.standard("array", written), Flag.REST
    builder.frame.variables.add(builder.parameter(name, node, type=written, flags=flags, space=VARIABLE).name)
    if node.type == "property_promotion_parameter" and (home := builder.enclosing("type")):
        builder.declare(name, "field", node, space=PROPERTY, type=written, scope=home)
        builder.visit(child(node, "property_hook_list"))


def on_return_statement(builder: PhpBuilder, node: Node) -> None:
    builder.frame.results += builder.visit_children(node)


def on_yield_expression(builder: PhpBuilder, node: Node) -> None:
    for part in parts(node):
        is_one = part.type == "array_element_initializer"
        builder.frame.yielded.append(builder.visit_last(part) if is_one else terms.element(builder.visit(part)))
