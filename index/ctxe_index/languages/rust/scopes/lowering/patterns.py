"""Lowers Rust's patterns."""

from tree_sitter import Node

from ctxe_index.languages.rust.scopes.lowering import types
from ctxe_index.languages.rust.scopes.lowering.builder import RustBuilder
from ctxe_index.languages.rust.scopes.vocabulary import FIELD, Unpacked
from ctxe_index.model import terms
from ctxe_index.model.record import BindingKind, Flag
from ctxe_index.model.terms import TYPE, VALUE, Term

_Names = dict[str, list[tuple[Node, Term | None]]]

_WRAPPERS = ("mut_pattern", "ref_pattern", "reference_pattern", "or_pattern", "captured_pattern")


def pattern(
    builder: RustBuilder, node: Node | None, value: Term | None, whole: Node, kind: BindingKind = "variable"
) -> None:
    """Bind the names in a pattern, which are seen from the end of `whole` on."""
    names: _Names = {}
    _match(builder, node, value, names)
    for text, ((name, part), *alternatives) in names.items():
        builder.declare(name, kind, whole, space=VALUE, flags=Flag.ORDERED, value=part)
        # In `A(x) | B(x)` the second `x` is the first.
        for repeated, _ in alternatives:
            builder.spelled(terms.Name(text, whole.end_byte, builder.scope.index, VALUE), repeated)


def _match(builder: RustBuilder, node: Node | None, value: Term | None, names: _Names) -> None:
    if node is None:
        return
    match node.type:
        # Only convention tells a variable from a constant or a variant without resolving it.
        case "identifier" | "shorthand_field_identifier" | "self" if not builder.text(node)[:1].isupper():
            names.setdefault(builder.text(node), []).append((node, value))
        case wrapper if wrapper in _WRAPPERS:
            for child in node.named_children:
                _match(builder, child, value, names)
        case "tuple_pattern" if len(node.children) == 3:
            _match(builder, node.children[1], value, names)
        case "tuple_pattern":
            for position, child in _positions(node):
                _match(builder, child, terms.item(value, position), names)
        case "slice_pattern":
            for child in node.named_children:
                is_rest = builder.source.endswith(b"..", 0, child.end_byte)
                _match(builder, child, value if is_rest else terms.element(value), names)
        case "tuple_struct_pattern":
            path = types.path(builder, node.child_by_field_name("type"), VALUE | TYPE)
            for position, child in _positions(node):
                _match(builder, child, path and Unpacked(path, value, position), names)
        case "struct_pattern":
            path = types.path(builder, node.child_by_field_name("type"), TYPE)
            for field in node.named_children[1:]:
                if name := field.child_by_field_name("name"):
                    use = builder.member(terms.typed(path), name, FIELD)
                    part = terms.first(path and Unpacked(path, value, use.name), use)
                    _match(builder, field.child_by_field_name("pattern") or name, part, names)
        case _:
            builder.visit(node)


def _positions(pattern: Node) -> list[tuple[int, Node]]:
    """The parts between the parentheses. Those after a `..` count from the end."""
    children = [child for child in pattern.children if not child.is_extra]
    first = next((index for index, child in enumerate(children) if child.type == "("), 0) + 1
    parts = [child for child in children[first:-1] if child.type != ","]
    rest = next((index for index, child in enumerate(parts) if child.type == "remaining_field_pattern"), len(parts))
    return [(index if index < rest else index - len(parts), child) for index, child in enumerate(parts)]
