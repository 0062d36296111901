"""Lowers Kotlin's imports, classes, functions and properties."""

from msgspec.structs import replace
from tree_sitter import Node

from ctxe_index.languages.jvm.vocabulary import ARRAY, CALL_MEMBER, CONSTRUCTOR, METHOD, NAMED, jdk
from ctxe_index.languages.kotlin import nodes
from ctxe_index.languages.kotlin.scopes.lowering import expressions, statements
from ctxe_index.languages.kotlin.scopes.lowering.builder import KotlinBuilder
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.parsing import child, children, parts


def on_package_header(builder: KotlinBuilder, node: Node) -> None:
    builder.enter_package(nodes.path_of(node))


def on_import(builder: KotlinBuilder, node: Node) -> None:
    if not (path := nodes.path_of(node)):
        return
    if child(node, "*"):
        builder.wildcard(builder.imported(path, TYPE))
    elif alias := child(node, "identifier"):
        builder.declare(alias, "import", node, value=builder.imported(path, NAMED))
    else:
        builder.bind_import(path[-1], builder.imported(path, NAMED))


def on_type_parameters(builder: KotlinBuilder, node: Node) -> None:
    constraints = children(child(node.parent, "type_constraints"), "type_constraint")
    for parameter in children(node, "type_parameter"):
        if name := child(parameter, "identifier"):
            own = [other for other in constraints if builder.text(parts(other)[0]) == builder.text(name)]
            builder.type_parameter(
                name, terms.union([builder.visit(nodes.after(one, ":")) for one in (parameter, *own)])
            )


def on_type_alias(builder: KotlinBuilder, node: Node) -> None:
    if name := child(node, "identifier"):
        binding = builder.declare(name, "type", node, space=TYPE, flags=_flags(node))
        with builder.open("block", node, binding):
            builder.visit(child(node, "type_parameters"))
            binding.type = builder.visit(nodes.after(node, "="))


# Classes


def on_class_declaration(builder: KotlinBuilder, node: Node) -> None:
    flags = _flags(node) | Flag.SINGLETON.when(node.type != "class_declaration")
    name = node.child_by_field_name("name") or child(node, "companion")
    if not name:
        return
    binding = builder.declare(name, nodes.class_kind(node), node, space=TYPE, flags=flags)
    if name.type == "companion":
        builder.scope.names["Companion"] = builder.scope.names.pop(binding.name)
        binding.name = "Companion"
    outer = builder.scope
    with builder.open("block", node) as header:
        builder.visit(child(node, "type_parameters"))
        scope = builder.add_scope("type", node, binding)
        scope.type_parameters = header.type_parameters
        scope.bases = _bases(builder, node)
    if Flag.PER_PLATFORM in flags or (outer.kind == "type" and outer.key):
        around = outer.key if outer.kind == "type" else builder.notes.package
        scope.key = f"{around}.{binding.name}"
    if binding.kind == "enum":
        scope.bases = (jdk("Enum", terms.Object(scope.index)), *scope.bases)
    if node.type == "companion_object":
        outer.companion = scope.index
    with builder.inside(scope):
        _members(builder, node, _primary_constructor(builder, node, binding))
        if child(node, "fun"):
            _functional_interface(builder, node, binding)


on_object_declaration = on_companion_object = on_class_declaration


def on_object_literal(builder: KotlinBuilder, node: Node) -> Term | None:
    bases = _bases(builder, node)
    _base_calls(builder, node, bases)
    with builder.inside(builder.anonymous_class(node, bases)) as scope:
        _members(builder, node, scope)
    return terms.Object(scope.index)


def _bases(builder: KotlinBuilder, node: Node) -> tuple[Term, ...]:
    bases = (builder.visit(child(specifier, *nodes.TYPES)) for specifier in _specifiers(node))
    return tuple(base or terms.External("") for base in bases)


def _base_calls(builder: KotlinBuilder, node: Node, bases: tuple[Term, ...]) -> None:
    for specifier, base in zip(_specifiers(node), bases[-len(_specifiers(node)) :], strict=False):
        if specifier.type == "constructor_invocation":
            values, labels = expressions.arguments(builder, child(specifier, "value_arguments"))
            builder.construct(specifier, base, values, expressions.label_names(builder, base, labels))
        elif specifier.type == "explicit_delegation":
            builder.visit(nodes.after(specifier, "by"))


def _primary_constructor(builder: KotlinBuilder, node: Node, owner: Binding) -> Scope:
    """The scope of initializers, which see its parameters."""
    members, initializers = builder.scope, builder.add_scope("block", node)
    initializers.end = initializers.start
    parameters, fields = [], []
    with builder.inside(initializers):
        for written in nodes.class_parameters(node):
            if not (name := child(written, "identifier")):
                continue
            declared, flags = _parameter_type(builder, written, "vararg" in nodes.modifiers(written))
            if nodes.is_property(written):
                flag = _flags(written)
                binding = builder.declare(
                    name, "property", written, space=VALUE, flags=flag, type=declared, scope=members
                )
                fields.append(binding.name)
            else:
                binding = builder.declare(name, "parameter", written, space=VALUE, type=declared)
            builder.expect(builder.visit(nodes.after(written, "=")), terms.typed(declared))
            parameters.append(replace(binding, flags=flags | Flag.OPTIONAL.when(child(written, "="))))
        _base_calls(builder, node, members.bases)
    has_others = child(child(node, *nodes.BODIES), "secondary_constructor")
    if child(node, "primary_constructor") or (child(node, "class") and not has_others):
        builder.implied_function(owner, "constructor", CONSTRUCTOR, node).parameters = tuple(parameters)
    if "data" in nodes.modifiers(node):
        builder.notes.components[members.index] = fields
        copy = builder.implied_function(replace(owner, name="copy"), "method", METHOD, node)
        copy.parameters = tuple(replace(parameter, flags=Flag.OPTIONAL) for parameter in parameters)
        copy.returns = builder.this()
    return initializers


def _members(builder: KotlinBuilder, node: Node, initializers: Scope) -> None:
    for member in parts(child(node, *nodes.BODIES)):
        if member.type == "property_declaration":
            _property(builder, member, initializers)
        elif member.type == "anonymous_initializer":
            with builder.inside(initializers):
                builder.visit(member)
        else:
            builder.visit(member)


def _functional_interface(builder: KotlinBuilder, node: Node, owner: Binding) -> None:
    """It can be constructed from a lambda."""
    functions = children(child(node, *nodes.BODIES), "function_declaration")
    abstract = {function.start_byte for function in functions if not child(function, "function_body")}
    for binding in [found for named in builder.scope.names.values() for found in named if found.start in abstract][:1]:
        builder.alias(binding, CALL_MEMBER)
        parameter = Binding("", "parameter", owner.at, builder.scope.index, 0, 0, VALUE, Flag.HIDDEN, builder.this())
        builder.implied_function(owner, "constructor", CONSTRUCTOR, node).parameters = (parameter,)


def on_enum_entry(builder: KotlinBuilder, node: Node) -> None:
    if name := child(node, "identifier"):
        enum = terms.Object(builder.scope.index)
        binding = builder.declare(name, "constant", node, space=VALUE, type=enum)
        values, labels = expressions.arguments(builder, child(node, "value_arguments"))
        builder.call(
            node, terms.static(enum), values, expressions.label_names(builder, terms.static(enum), labels), new=True
        )
        if body := child(node, "class_body"):
            with builder.inside(builder.anonymous_class(body, [enum])) as scope:
                scope.owner = binding
                _members(builder, node, scope)


# Functions


def on_function_declaration(builder: KotlinBuilder, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        kind: BindingKind = "method" if builder.scope.kind == "type" else "function"
        binding = builder.declare(name, kind, node, space=METHOD, flags=_flags(node))
        _function(builder, node, binding)
        if binding.name == "invoke" and kind == "method" and Flag.EXTENSION not in binding.flags:
            builder.alias(binding, CALL_MEMBER)


def on_anonymous_function(builder: KotlinBuilder, node: Node) -> Term | None:
    return terms.Function(_function(builder, node, None).index)


def on_secondary_constructor(builder: KotlinBuilder, node: Node) -> None:
    keyword, members = child(node, "constructor"), builder.scope
    if not keyword or not members.owner:
        return
    binding = builder.declare(keyword, "constructor", node, space=CONSTRUCTOR, flags=_flags(node))
    with builder.inside(_function(builder, node, binding)):
        call = child(node, "constructor_delegation_call")
        values, labels = expressions.arguments(builder, child(call, "value_arguments"))
        if target := child(call, "this", "super"):
            made = builder.this() if target.type == "this" else next(iter(members.bases), None)
            name = members.owner.name if target.type == "this" else terms.last_name(made)
            builder.delegate(
                target, made, name, values, expressions.label_names(builder, terms.static(terms.typed(made)), labels)
            )
        builder.visit(child(node, "block"))
    builder.alias(binding, members.owner.name)


def _function(builder: KotlinBuilder, node: Node, binding: Binding | None) -> Scope:
    with builder.open("function", node, binding) as scope:
        builder.visit(child(node, "type_parameters"))
        expressions.bind_receiver(builder, node)
        builder.visit(child(node, "function_value_parameters"))
        if node.type != "secondary_constructor":
            scope.returns = builder.visit(nodes.after(node, ":"))
        _body(builder, node, scope)
    return scope


def _body(builder: KotlinBuilder, node: Node, function: Scope) -> None:
    body = child(node, "function_body")
    value = builder.visit_last(body) if body else None
    if child(body, "="):
        builder.expect(value, terms.typed(function.returns))
        function.returns = function.returns or terms.type_of(value)


def on_function_value_parameters(builder: KotlinBuilder, node: Node) -> None:
    is_vararg = False
    for part in parts(node):
        if part.type == "parameter_modifiers":
            is_vararg = "vararg" in builder.text(part)
        elif part.type == "parameter" and (name := child(part, "identifier")):
            declared, flags = _parameter_type(builder, part, is_vararg)
            builder.parameter(name, part, type=declared, flags=flags, space=VALUE)
            is_vararg = False
        elif builder.scope.parameters:
            builder.scope.parameters[-1].flags |= Flag.OPTIONAL
            builder.expect(builder.visit(part), terms.typed(builder.scope.parameters[-1].type))


def context_parameters(builder: KotlinBuilder, listed: Node | None, end: int) -> None:
    """They belong to the first function or property that is named after `end`, but no call passes them."""
    following = (s for s in builder.record.scopes if s.kind == "function" and s.owner and s.owner.at >= end)
    if function := min(following, key=lambda scope: scope.start, default=None):
        passed = function.parameters
        with builder.inside(function):
            builder.visit(listed)
        function.parameters = passed


def _parameter_type(builder: KotlinBuilder, node: Node, is_vararg: bool) -> tuple[Term | None, Flag]:
    declared = builder.visit(nodes.after(node, ":"))
    return (jdk(ARRAY, declared), Flag.REST) if is_vararg else (declared, Flag.NONE)


# Properties


def on_property_declaration(builder: KotlinBuilder, node: Node) -> None:
    if not builder.scope.index:
        _property(builder, node, builder.scope)
    elif written := child(node, "variable_declaration", "multi_variable_declaration"):
        statements.local(builder, written, _initial_value(builder, node), node)


def _initial_value(builder: KotlinBuilder, node: Node) -> Term | None:
    if delegate := child(node, "property_delegate"):
        return terms.part(builder.visit_last(delegate), "delegate")
    return builder.visit(nodes.after(node, "="))


def _property(builder: KotlinBuilder, node: Node, initializers: Scope) -> None:
    variable = child(node, "variable_declaration")
    if not (name := child(variable, "identifier")):
        builder.visit(nodes.after(node, "="))
        return
    kind: BindingKind = "property" if builder.scope.index else "variable"
    kind = "constant" if "const" in nodes.modifiers(node) else kind
    binding = builder.declare(name, kind, node, space=VALUE, flags=_flags(node))
    with builder.inside(initializers):
        value = _initial_value(builder, node)
    if isinstance(value, terms.Object) and Flag.PRIVATE not in binding.flags:
        # Only private code sees an object literal's own type.
        value = terms.typed(next(iter(builder.record.scopes[value.scope].bases), None))
    if not (Flag.EXTENSION in binding.flags or child(node, "getter", "setter")):
        binding.type = builder.visit(nodes.after(variable, ":"))
        binding.value = None if binding.type else value
        builder.expect(value, terms.typed(binding.type))
        return
    binding.flags |= Flag.GETTER
    with builder.open("function", node, binding) as scope:
        builder.visit(child(node, "type_parameters"))
        expressions.bind_receiver(builder, node)
        scope.returns = builder.visit(nodes.after(variable, ":")) or terms.type_of(value)
        for accessor in children(node, "getter", "setter"):
            _accessor(builder, accessor, scope)


def _accessor(builder: KotlinBuilder, node: Node, function: Scope) -> None:
    with builder.open("block", node):
        builder.declare_hidden("field", "variable", node).type = function.returns
        if name := child(node, "identifier"):
            builder.declare(
                name, "variable", space=VALUE, type=builder.visit(child(node, *nodes.TYPES)) or function.returns
            )
        _body(builder, node, function)


def _flags(node: Node) -> Flag:
    words = nodes.modifiers(node)
    flags = Flag.PRIVATE.when("private" in words) | Flag.PER_PLATFORM.when("expect" in words or "actual" in words)
    return flags | Flag.EXTENSION.when(nodes.receiver_of(node))


def _specifiers(node: Node) -> list[Node]:
    """For each base, the node that holds its type."""
    listed = parts(child(node, "delegation_specifiers"))
    return [child(specifier, "constructor_invocation", "explicit_delegation") or specifier for specifier in listed]
