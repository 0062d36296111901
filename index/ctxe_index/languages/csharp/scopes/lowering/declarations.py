"""Lowers C#'s namespaces, usings, types and members."""

from msgspec.structs import replace
from tree_sitter import Node

from ctxe_index.languages.csharp import grammar, keys
from ctxe_index.languages.csharp.grammar import modifiers
from ctxe_index.languages.csharp.scopes.lowering import expressions, statements, types
from ctxe_index.languages.csharp.scopes.lowering.builder import CSharpBuilder
from ctxe_index.languages.csharp.scopes.vocabulary import CONSTRUCTOR, GENERIC_METHOD, Extension, Usings, type_space
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term, Use
from ctxe_index.syntax.parsing import child, children, parts

_ACCESS = {"public", "internal", "protected"}


# Namespaces


def on_compilation_unit(builder: CSharpBuilder, node: Node) -> None:
    # Top-level statements are a method's body, which the types of the file do not see.
    main = builder.add_scope("block", node)
    for part in node.named_children:
        with builder.inside(main if part.type == "global_statement" else builder.scope):
            builder.visit(part)


def on_namespace_declaration(builder: CSharpBuilder, node: Node) -> None:
    outer, name = builder.scope, node.child_by_field_name("name")
    for word in grammar.dotted(name).split(".") if name else ():
        full = keys.joined(_namespace(builder), word)
        builder.scope = builder.add_scope(
            "namespace", node, Binding(word, "namespace", NOWHERE, builder.scope.index, 0, 0)
        )
        builder.notes.namespaces[builder.scope.index] = full
    for part in node.named_children:
        builder.visit(None if part == name else part)
    builder.scope = outer


on_file_scoped_namespace_declaration = on_namespace_declaration


def _namespace(builder: CSharpBuilder) -> str:
    return builder.notes.namespaces.get((builder.enclosing("namespace") or builder.record.scopes[0]).index, "")


def on_using_directive(builder: CSharpBuilder, node: Node) -> None:
    if not parts(node):
        return
    target, alias = parts(node)[-1], node.child_by_field_name("name")
    is_global = child(node, "global")
    usings = (
        builder.notes.global_usings if is_global else builder.notes.usings.setdefault(builder.scope.index, Usings())
    )
    if not alias and not child(node, "static"):
        usings.namespaces.append(grammar.dotted(target))
        return
    # A directive does not see those beside it, so its names stand in a twin of the namespace that has none.
    twin = builder.add_scope("block", node)
    twin.parent, builder.notes.namespaces[twin.index] = builder.scope.parent, _namespace(builder)
    with builder.inside(twin):
        meant = types.visit_type(builder, target)
    builder.mark(terms.unapplied(meant), "import")
    if alias:
        usings.aliases.append(
            builder.declare(alias, "import", node, space=TYPE, value=meant, scope=_apart(builder, node))
        )
    elif meant:
        usings.types.append(meant)


def _apart(builder: CSharpBuilder, node: Node) -> Scope:
    """A scope that no lookup passes through. The rules find what it holds."""
    return builder.add_scope("namespace", node)


def on_attribute(builder: CSharpBuilder, node: Node) -> Term | None:
    written = types.visit_type(builder, node.child_by_field_name("name"))
    if isinstance(name := terms.unapplied(written), Use):
        builder.notes.attributes.add(name.at)
    listed, given = child(node, "attribute_argument_list"), []
    for argument in parts(listed) if listed else ():
        if child(argument, "=") and (member := argument.child_by_field_name("name")):
            builder.mark(builder.member(terms.typed(written), member, VALUE), "write")
            builder.last(argument)
        else:
            given.append(argument)
    return expressions.called(builder, node, written, given, new=True)


def _attributes(builder: CSharpBuilder, node: Node) -> None:
    for listed in children(node, "attribute_list"):
        builder.visit(listed)


# Types


def _declare_type(builder: CSharpBuilder, node: Node, name: Node, kind: BindingKind) -> Binding:
    listed = child(node, "type_parameter_list")
    space = type_space(len(parts(listed)) if listed else 0)
    return builder.declare(name, kind, node, space=space, flags=_flags(builder, node))


def on_class_declaration(builder: CSharpBuilder, node: Node) -> Term | None:
    if not (name := node.child_by_field_name("name")):
        return builder.visit_field(node, "body")
    binding = _declare_type(builder, node, name, grammar.type_kind(node))
    outer = builder.enclosing("type")
    # The header holds what the list of bases sees: type parameters, and those of a primary constructor.
    with builder.open("block", node) as head, builder.open("type", node, binding) as scope:
        if Flag.PARTIAL in binding.flags:
            scope.key = f"{outer.key if outer else _namespace(builder)}.{binding.name}`{binding.space}"
        head.names = {parameter.name: [parameter] for parameter in types.type_parameters(builder, node)}
        _attributes(builder, node)
        if listed := child(node, "parameter_list"):
            _primary_constructor(builder, node, name, listed, head)
        with builder.inside(head):
            scope.bases = _bases(builder, node)
        builder.visit_field(node, "body")
    return None


on_struct_declaration = on_interface_declaration = on_class_declaration
on_record_declaration = on_enum_declaration = on_class_declaration


def _bases(builder: CSharpBuilder, node: Node) -> tuple[Term, ...]:
    bases: list[Term | None] = []
    listed = child(node, "base_list")
    for part in parts(listed) if listed else ():
        is_call = part.type == "primary_constructor_base_type"
        arguments = child(part, "argument_list") if is_call else part if part.type == "argument_list" else None
        if part != arguments:
            bases.append(types.visit_type(builder, part.named_children[0] if is_call else part))
        if arguments and bases:
            expressions.called(builder, part, bases[-1], parts(arguments), new=True)
    return (terms.standard("Enum"),) if node.type == "enum_declaration" else tuple(filter(None, bases))


def _primary_constructor(builder: CSharpBuilder, node: Node, name: Node, listed: Node, head: Scope) -> None:
    holder = builder.scope
    constructor = builder.declare_hidden(builder.text(name), "constructor", name)
    constructor.space = CONSTRUCTOR
    with builder.open("function", listed, constructor) as scope:
        statements.parameters(builder, listed)
    head.names |= scope.names
    if node.type == "record_declaration":
        holder.parameters, scope.names = scope.parameters, {}
        for parameter in scope.parameters:
            parameter.kind = "property"
            builder.bind(parameter)


def on_delegate_declaration(builder: CSharpBuilder, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        _attributes(builder, node)
        binding = _declare_type(builder, node, name, "type")
        with builder.open("block", node, binding):
            types.type_parameters(builder, node)
            with builder.open("function", node) as signature:
                signature.returns = types.type_field(builder, node)
                statements.parameters(builder, node.child_by_field_name("parameters"))
        binding.type = terms.Function(signature.index)


def on_enum_member_declaration(builder: CSharpBuilder, node: Node) -> None:
    _attributes(builder, node)
    builder.visit_field(node, "value")
    if name := node.child_by_field_name("name"):
        builder.declare(name, "constant", node, space=VALUE, flags=Flag.STATIC, type=builder.this())


# Members


def _flags(builder: CSharpBuilder, node: Node) -> Flag:
    words, owner = modifiers(node), builder.scope.owner
    flags = Flag.STATIC.when(words & {"static", "const"}) | Flag.PARTIAL.when("partial" in words)
    if explicit := child(node, "explicit_interface_specifier"):
        types.visit_type(builder, explicit.named_children[0])
        return flags | Flag.EXPLICIT
    is_private = builder.scope.kind == "type" and owner and owner.kind != "interface" and not words & _ACCESS
    return flags | Flag.PRIVATE.when(is_private or "file" in words)


def on_field_declaration(builder: CSharpBuilder, node: Node) -> None:
    _attributes(builder, node)
    if declaration := child(node, "variable_declaration"):
        statements.variables(
            builder, declaration, "constant" if "const" in modifiers(node) else "field", node, _flags(builder, node)
        )


on_event_field_declaration = on_field_declaration


def on_property_declaration(builder: CSharpBuilder, node: Node) -> None:
    if not (name := node.child_by_field_name("name")):
        return
    binding = builder.declare(
        name, "property", node, space=VALUE, flags=_flags(builder, node), type=types.type_field(builder, node)
    )
    if child(node, "=") and node.children[-1].type == ";":
        with builder.open("block", node) as initial:
            initial.names = dict(builder.record.scopes[builder.record.scopes[initial.parent].parent].names)
            expressions.store(builder, terms.typed(binding.type), node.child_by_field_name("value"))
    with builder.open("function", node) as scope:
        scope.owner, scope.returns = binding, binding.type
        _body(builder, node)
    _note_extension(builder, binding, scope, None)


on_event_declaration = on_property_declaration


def on_accessor_declaration(builder: CSharpBuilder, node: Node) -> None:
    function = builder.enclosing("function")
    with builder.open("block", node):
        for name in ("field",) if child(node, "get") else ("field", "value"):
            if name.encode() in (node.text or b"") and (name == "value" or not _declares_field(builder)):
                builder.declare_hidden(name, "import", node).type = function.returns if function else None
        _body(builder, node)


def _declares_field(builder: CSharpBuilder) -> bool:
    holder = builder.enclosing("type")
    return bool(holder and "field" in holder.names)


def on_method_declaration(builder: CSharpBuilder, node: Node) -> None:
    name = node.child_by_field_name("name")
    space = VALUE | (GENERIC_METHOD if child(node, "type_parameter_list") else 0)
    kind: BindingKind = "function" if node.type == "local_function_statement" else "method"
    if node.type in ("constructor_declaration", "destructor_declaration"):
        is_called = node.type == "constructor_declaration" and "static" not in modifiers(node)
        kind, space = ("constructor", CONSTRUCTOR) if is_called else ("method", 0)
    named = None if name else grammar.operator_name(node)
    if not (name := name or (named and named[1])):
        return
    binding = builder.declare(name, kind, node, space=space, flags=_flags(builder, node))
    if child(node, "implicit") and builder.scope.owner:
        builder.scope.owner.flags |= Flag.CONVERTS
    listed = node.child_by_field_name("parameters")
    with builder.open("function", node, binding) as scope:
        types.type_parameters(builder, node)
        scope.returns = types.visit_type(
            builder, node.child_by_field_name("returns") or node.child_by_field_name("type")
        )
        statements.parameters(builder, listed)
        _body(builder, node)
    first = listed and child(listed, "parameter")
    _note_extension(builder, binding, scope, node if first and "this" in modifiers(first) else None)


on_local_function_statement = on_constructor_declaration = on_destructor_declaration = on_method_declaration
on_operator_declaration = on_conversion_operator_declaration = on_indexer_declaration = on_method_declaration


def _body(builder: CSharpBuilder, node: Node) -> None:
    _attributes(builder, node)
    for part in children(node, "constructor_initializer", "block", "accessor_list", "ERROR"):
        builder.visit(part)
    statements.give(builder, builder.visit(child(node, "arrow_expression_clause")))


def on_constructor_initializer(builder: CSharpBuilder, node: Node) -> Term | None:
    holder, listed = builder.enclosing("type"), child(node, "argument_list")
    base = holder.bases[0] if holder and holder.bases else None
    callee = base if child(node, "base") else terms.static(builder.this())
    # The call is of no name, so the base's own name must not be taken for it.
    return expressions.called(
        builder, node, callee and terms.First((callee,)), parts(listed) if listed else [], new=True
    )


# Extensions


def on_extension_declaration(builder: CSharpBuilder, node: Node) -> None:
    receiver = child(node, "receiver_parameter")
    with builder.open("block", node):
        types.type_parameters(builder, node)
        written = receiver and types.type_field(builder, receiver)
        if name := receiver and receiver.child_by_field_name("name"):
            builder.extended = builder.declare(name, "parameter", receiver, space=VALUE, type=written)
        else:
            builder.extended = Binding("", "parameter", NOWHERE, builder.scope.index, 0, 0, type=written)
        with builder.open("type", node):
            builder.visit(child(node, "extension_body"))
    builder.extended = None


def _note_extension(builder: CSharpBuilder, member: Binding, scope: Scope, with_this: Node | None) -> None:
    holder = builder.scope
    if with_this and scope.parameters:
        reduced = builder.add_scope("function", with_this)
        reduced.parameters, reduced.returns = scope.parameters[1:], scope.returns
        reduced.type_parameters = scope.type_parameters
        found = Extension(
            replace(member, inner=reduced.index), scope.parameters[0], scope.type_parameters, holder.index
        )
    elif builder.extended and holder.kind == "type":
        block = builder.record.scopes[holder.parent]
        found = Extension(member, builder.extended, block.type_parameters, block.parent)
    else:
        return
    builder.notes.extensions.setdefault(member.name, []).append(found)
