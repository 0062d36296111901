"""Lowers Java's imports, types and members."""

from msgspec.structs import replace
from tree_sitter import Node

from ctxe_index.languages.java import grammar
from ctxe_index.languages.java.scopes.lowering import expressions, statements
from ctxe_index.languages.java.scopes.lowering.builder import JavaBuilder
from ctxe_index.languages.jvm.vocabulary import CALL_MEMBER, CONSTRUCTOR, METHOD, NAMED, jdk
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.parsing import child, parts

_OF_OBJECT = ("equals", "hashCode", "toString")


def on_package_declaration(builder: JavaBuilder, node: Node) -> None:
    builder.enter_package(grammar.path_of(node))
    for annotation in parts(node)[:-1]:
        builder.visit(annotation)


def on_import_declaration(builder: JavaBuilder, node: Node) -> None:
    if not (path := grammar.path_of(node)):
        return
    if child(node, "asterisk"):
        builder.wildcard(builder.imported(path, TYPE))
    else:
        space = NAMED if child(node, "static") else TYPE
        builder.bind_import(path[-1], builder.imported(path, space), space)


def on_uses_module_directive(builder: JavaBuilder, node: Node) -> None:
    for name in parts(node):
        expressions.qualified(builder, name)


on_provides_module_directive = on_uses_module_directive


def on_module_declaration(builder: JavaBuilder, node: Node) -> None:
    builder.visit_field(node, "body")


on_requires_module_directive = on_exports_module_directive = on_opens_module_directive = JavaBuilder.skip

# Types


def on_class_declaration(builder: JavaBuilder, node: Node) -> None:
    builder.visit(child(node, "modifiers"))
    if not (name := node.child_by_field_name("name")):
        return
    binding = builder.declare(name, grammar.TYPE_KINDS[node.type], node, space=TYPE, flags=_flags(node))
    # The header sees the type parameters, but not the members.
    with builder.open("block", node) as header:
        builder.visit_field(node, "type_parameters")
        scope = builder.add_scope("type", node, binding)
        scope.type_parameters = header.type_parameters
        scope.bases = _bases(builder, node, scope)
    with builder.inside(scope):
        builder.visit(child(node, "permits"))
        builder.visit_field(node, "body")
        if node.type == "record_declaration":
            _components(builder, node, binding)
        elif node.type == "interface_declaration":
            _functional_method(builder, node)


on_interface_declaration = on_enum_declaration = on_record_declaration = on_class_declaration
on_annotation_type_declaration = on_class_declaration


def _bases(builder: JavaBuilder, node: Node, scope: Scope) -> tuple[Term, ...]:
    listed = child(child(node, "super_interfaces", "extends_interfaces"), "type_list")
    bases = [builder.visit(base) for base in parts(child(node, "superclass")) + parts(listed)]
    if node.type == "enum_declaration":
        bases.insert(0, jdk("Enum", terms.Object(scope.index)))
    elif node.type == "annotation_type_declaration":
        bases.append(jdk("Annotation"))
    return tuple(base for base in bases if base)


def on_type_parameter(builder: JavaBuilder, node: Node) -> None:
    if name := child(node, "type_identifier"):
        builder.type_parameter(name, terms.union([builder.visit(bound) for bound in parts(child(node, "type_bound"))]))


def _components(builder: JavaBuilder, node: Node, record: Binding) -> None:
    """Each is a field, an accessor and a parameter of the canonical constructor."""
    parameters = []
    for component in parts(node.child_by_field_name("parameters")):
        if name := grammar.parameter_name(component):
            field = builder.declare(
                name, "field", component, space=VALUE, type=statements.parameter_type(builder, component)
            )
            parameters.append(replace(field, flags=Flag.REST.when(component.type == "spread_parameter")))
            if not any(not function.parameters for function in _functions_named(builder, field.name, METHOD)):
                builder.implied_function(field, "method", METHOD, component).returns = field.type
    builder.notes.components[builder.scope.index] = [parameter.name for parameter in parameters]
    spelled = [terms.last_name(parameter.type) for parameter in parameters]
    compact = child(node.child_by_field_name("body"), "compact_constructor_declaration")
    for constructor in _functions_named(builder, record.name, CONSTRUCTOR):
        if compact and constructor.start == compact.start_byte:
            constructor.parameters = tuple(parameters)
        if [terms.last_name(parameter.type) for parameter in constructor.parameters] == spelled:
            return
    builder.implied_function(record, "constructor", CONSTRUCTOR, node).parameters = tuple(parameters)


def _functions_named(builder: JavaBuilder, name: str, space: int) -> list[Scope]:
    return [builder.record.scopes[found.inner] for found in builder.scope.names.get(name, ()) if found.space == space]


def _functional_method(builder: JavaBuilder, interface: Node) -> None:
    abstract = {
        member.start_byte
        for member in parts(interface.child_by_field_name("body"))
        if member.type == "method_declaration" and not member.child_by_field_name("body")
    }
    methods = [
        binding
        for name, namesakes in builder.scope.names.items()
        for binding in namesakes
        if binding.start in abstract and name not in _OF_OBJECT and Flag.STATIC not in binding.flags
    ]
    if len(methods) == 1:
        builder.alias(methods[0], CALL_MEMBER)


# Members


def on_method_declaration(builder: JavaBuilder, node: Node) -> None:
    builder.visit(child(node, "modifiers"))
    if not (name := node.child_by_field_name("name")):
        return
    if node.type.endswith("constructor_declaration"):
        binding = builder.declare(name, "constructor", node, space=CONSTRUCTOR, flags=_flags(node))
    else:
        binding = builder.declare(
            name, "method" if builder.scope.index else "function", node, space=METHOD, flags=_flags(node)
        )
    with builder.open("function", node, binding) as scope:
        builder.visit_field(node, "type_parameters")
        scope.returns = expressions.with_dimensions(builder, builder.visit_field(node, "type"), node)
        for part in parts(node):
            if part.type in ("formal_parameters", "throws", "annotation", "marker_annotation"):
                builder.visit(part)
        builder.visit(node.child_by_field_name("body") or node.child_by_field_name("value"))


on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration
on_annotation_type_element_declaration = on_method_declaration


def on_field_declaration(builder: JavaBuilder, node: Node) -> None:
    written, kind = statements.declared_type(builder, node), grammar.field_kind(node)
    for declarator in node.children_by_field_name("declarator"):
        if name := declarator.child_by_field_name("name"):
            declared = expressions.with_dimensions(builder, written, declarator)
            builder.declare(name, kind, node, space=VALUE, flags=_flags(node), type=declared)
            builder.expect(builder.visit_field(declarator, "value"), terms.typed(declared))


on_constant_declaration = on_field_declaration


def on_enum_constant(builder: JavaBuilder, node: Node) -> None:
    builder.visit(child(node, "modifiers"))
    if not (name := node.child_by_field_name("name")):
        return
    enum = terms.Object(builder.scope.index)
    binding = builder.declare(name, "constant", node, space=VALUE, flags=Flag.STATIC, type=enum)
    builder.call(node, terms.static(enum), expressions.visit_arguments(builder, node), new=True)
    if body := node.child_by_field_name("body"):
        with builder.inside(builder.anonymous_class(body, [enum])) as scope:
            scope.owner = binding
            builder.visit(body)


def _flags(node: Node) -> Flag:
    written = grammar.modifiers(node)
    return Flag.PRIVATE.when("private" in written) | Flag.STATIC.when("static" in written)
