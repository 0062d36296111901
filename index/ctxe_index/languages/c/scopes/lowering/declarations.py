"""Lowers variables, functions and typedefs."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from tree_sitter import Node

from ctxe_index.languages.c import grammar
from ctxe_index.languages.c.grammar import Declarator
from ctxe_index.languages.c.scopes.lowering import expressions, types
from ctxe_index.languages.c.scopes.lowering.builder import CBuilder
from ctxe_index.languages.c.scopes.vocabulary import FIELD, TAG, UNSEEN
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import TYPE, VALUE, Term


@contextmanager
def qualified(builder: CBuilder, qualifiers: list[Node], whole: Node) -> Iterator[Scope]:
    """Inside the class or namespace that a definition names. Yields the scope for its name."""
    home, outer = builder.home(), None
    with ExitStack() as opened:
        for position, qualifier in enumerate(qualifiers):
            outer = types.named(builder, qualifier, TYPE | TAG, outer, of=position > 0)
            opened.enter_context(builder.open("block", whole))
            builder.wildcard(outer)
        if qualifiers:
            home = opened.enter_context(builder.open("type", whole))
            home.extends = outer
        yield home


def on_declaration(builder: CBuilder, node: Node) -> None:
    base = types.type_in(builder, node)
    for part in node.children_by_field_name("declarator"):
        found = grammar.declarator(part)
        if found.function and _is_construction(builder, node, found.function):
            _variable(builder, node, found._replace(layers=found.layers[:-1]), base)
            listed = found.function.child_by_field_name("parameters")
            builder.call(node, base, [None] * (listed.named_child_count if listed else 0), new=True)
        elif found.function:
            _function(builder, node, found, base)
        else:
            _variable(builder, node, found, base)
            if builder.is_cpp and part.type == "identifier" and builder.home().kind in ("function", "block"):
                builder.call(node, base, new=True)


on_field_declaration = on_declaration


def on_function_definition(builder: CBuilder, node: Node) -> None:
    found = grammar.declarator(node.child_by_field_name("declarator"))
    made = grammar.macro_made_name(node, found) if builder.home().kind != "type" else None
    if found.function and not made:
        _function(builder, node, found, types.type_in(builder, node))
    else:
        binding = made and builder.declare(made, "function", node, space=UNSEEN, flags=Flag.PRIVATE)
        with builder.open("function", node, binding) as scope:
            listed = found.function.child_by_field_name("parameters") if found.function else None
            if listed and listed.named_child_count > 1:
                builder.notes.hosts[scope.index] = types.type_in(builder, listed.named_children[0])
            builder.visit_field(node, "body")


def on_type_definition(builder: CBuilder, node: Node) -> None:
    base = types.type_in(builder, node)
    for found in map(grammar.declarator, node.children_by_field_name("declarator")):
        written = types.layered(builder, base, found.layers)
        if not found.name:
            continue
        binding = builder.declare(found.name, "type", node, space=TYPE, type=written)
        if isinstance(written, terms.Object) and not (named := builder.record.scopes[written.scope]).owner:
            kind = grammar.CLASS_KINDS[(node.child_by_field_name("type") or node).type]
            named.owner, binding.inner, binding.kind, binding.type = binding, named.index, kind, None


def on_for_range_loop(builder: CBuilder, node: Node) -> Term | None:
    with builder.open("block", node):
        builder.visit_field(node, "initializer")
        element = terms.element(builder.visit_field(node, "right"))
        found = grammar.declarator(node.child_by_field_name("declarator"))
        base = types.type_in(builder, node)
        body = node.child_by_field_name("body")
        for binding in _bind_variable(
            builder, node, found, types.layered(builder, base, found.layers) if base else None, element
        ):
            binding.since = binding.end = body.start_byte if body else binding.end
        return builder.visit(body)


def _is_construction(builder: CBuilder, node: Node, function: Node) -> bool:
    """In a function, `Lock lock(mutex);` makes a variable. The arguments are left to the pass for loose names."""
    if not builder.is_cpp or builder.home().kind not in ("function", "block") or grammar.has_word(node, b"extern"):
        return False
    listed = function.child_by_field_name("parameters")
    types = [part.child_by_field_name("type") for part in listed.named_children] if listed else []
    return bool(types) and not any(written and written.type == "primitive_type" for written in types)


def _variable(builder: CBuilder, node: Node, found: Declarator, base: Term | None) -> None:
    qualifiers = grammar.split(found.name)[0] if found.name else []
    with qualified(builder, qualifiers, node):
        written = types.layered(builder, base, found.layers) if base else None
        given = found.value or node.child_by_field_name("default_value") or node.child_by_field_name("value")
        is_direct = given and builder.source[max(0, given.start_byte - 80) : given.start_byte].rstrip()[-1:] != b"="
        if given and written and is_direct and given.type in ("argument_list", "initializer_list"):
            expressions.construct(builder, node, written, given)
            value = None
        else:
            value = expressions.initial(builder, given, terms.typed(written))
        _bind_variable(builder, node, found, written, value)


def _bind_variable(
    builder: CBuilder, node: Node, found: Declarator, written: Term | None, value: Term | None
) -> list[Binding]:
    if not found.name:
        return []
    if found.name.type == "structured_binding_declarator":
        return [
            builder.declare(name, "variable", space=VALUE, flags=Flag.ORDERED, value=terms.element(value, position))
            for position, name in enumerate(found.name.named_children)
        ]
    home, name = builder.home(), grammar.split(found.name)[1]
    kind: BindingKind = "field" if home.kind == "type" else "variable"
    space, flags = VALUE, Flag.NONE
    if home.extends:
        space = UNSEEN
    elif home.kind == "type":
        space = VALUE if builder.is_cpp else FIELD
        flags = (Flag.STATIC | Flag.INCOMPLETE).when(grammar.has_word(node, b"static"))
    elif grammar.has_word(node, b"extern") and not found.value:
        home, flags = builder.namespace(), Flag.INCOMPLETE
    elif home.kind in ("function", "block"):
        flags = Flag.ORDERED
    else:
        flags = _linkage(builder, node, name, home)
    binding = builder.declare(name, kind, node, space=space, flags=flags, type=written, scope=home)
    binding.value, binding.since = None if written else value, name.end_byte
    return [binding]


def _linkage(builder: CBuilder, node: Node, name: Node, home: Scope) -> Flag:
    """A definition is `static` if its prototype was."""
    earlier = home.names.get(builder.text(name), ()) if not builder.is_cpp else ()
    is_private = builder.is_private or any(Flag.PRIVATE in binding.flags for binding in earlier)
    return Flag.PRIVATE.when(is_private or grammar.has_word(node, b"static"))


def _function(builder: CBuilder, node: Node, found: Declarator, base: Term | None) -> None:
    if not found.name or not found.function:
        return
    qualifiers, name = grammar.split(found.name)
    whole, generics = grammar.with_template(node), builder.template_parameters()
    returned = types.layered(builder, base, found.layers[:-1]) if base else None
    is_friend = bool(node.parent and node.parent.type == "friend_declaration")
    if is_friend and node.type != "function_definition":
        types.named(builder, found.name, VALUE)
        types.layered(builder, returned, found.layers[-1:])
        return
    with qualified(builder, qualifiers, whole) as home:
        binding = _bind_function(builder, node, whole, name, builder.namespace() if is_friend else home)
        with builder.open("function", whole, binding) as scope:
            scope.type_parameters = generics
            builder.notes.signatures[binding.at] = types.parameters(builder, found.function)
            scope.returns = types.result(builder, found.function, returned)
            _old_style_parameters(builder, found.function)
            for part in node.named_children if node.type == "function_definition" else ():
                if part.start_byte >= found.function.end_byte:
                    _in_definition(builder, part)


def _bind_function(builder: CBuilder, node: Node, whole: Node, name: Node, home: Scope) -> Binding:
    kind: BindingKind = "function"
    flags = Flag.INCOMPLETE.when(node.type != "function_definition" or _is_pure(node))
    if home.kind == "type":
        owner = home.owner.name if home.owner else terms.last_name(home.extends)
        kind = "constructor" if builder.text(name) == owner else "method"
        flags |= Flag.STATIC.when(grammar.has_word(node, b"static"))
    else:
        home = home if home.key else builder.namespace()
        flags |= _linkage(builder, node, name, home)
    space = UNSEEN if home.extends or kind == "constructor" else VALUE
    return builder.declare(name, kind, whole, space=space, flags=flags, scope=home)


def _old_style_parameters(builder: CBuilder, function: Node) -> None:
    """They are declared again below the list, as the function's first variables."""
    listed = function.child_by_field_name("parameters")
    for name in listed.named_children if listed else ():
        if name.type == "identifier":
            builder.parameter(name, space=VALUE)


def _in_definition(builder: CBuilder, part: Node) -> None:
    if part.type == "compound_statement":
        builder.visit_children(part)
    else:
        builder.visit(part)


def on_field_initializer(builder: CBuilder, node: Node) -> Term | None:
    """It names a member or a base, which no parameter hides."""
    name, arguments = node.named_children[0], node.named_children[-1]
    function = builder.enclosing("function") or builder.scope
    with builder.inside(builder.record.scopes[max(function.parent, 0)]):
        target, owner = types.named(builder, name, builder.names_space), builder.enclosing("type")
    given = builder.visit_children(arguments) if arguments is not name else []
    if name.type != "field_identifier" or _names_class(owner, builder.text(name)):
        return builder.call(node, target, given, new=True)
    return builder.mark(target, "write")


def _names_class(owner: Scope | None, name: str) -> bool:
    """External the class its bases are unknown, and a capital has to tell."""
    if not owner or not owner.owner:
        return name[:1].isupper() or bool(owner and name == terms.last_name(owner.extends))
    return name == owner.owner.name or name in map(terms.last_name, owner.bases)


def _is_pure(definition: Node) -> bool:
    return definition.children[-1].type == "pure_virtual_clause"
