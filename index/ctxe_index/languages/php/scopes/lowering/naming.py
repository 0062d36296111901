"""Lowers namespaces, imports, and the names of classes, functions and constants."""

from functools import partial

from tree_sitter import Node

from ctxe_index.languages.php import grammar
from ctxe_index.languages.php.imports import namespace_key
from ctxe_index.languages.php.scopes.doc_comments import DocComment
from ctxe_index.languages.php.scopes.lowering.builder import PhpBuilder
from ctxe_index.languages.php.scopes.vocabulary import CONSTANT, FUNCTION, Documented
from ctxe_index.model import terms
from ctxe_index.model.terms import NOWHERE, TYPE, Call, Term, Use
from ctxe_index.syntax.parsing import parts

_SPACES = {"class": TYPE, "function": FUNCTION, "const": CONSTANT}
_ARRAYS = {"array", "list", "iterable", "non-empty-array", "non-empty-list"}
_SCALARS = {"string", "int", "integer", "float", "bool", "boolean", "resource", "callable"}
_SAYS_NOTHING = {"mixed", "object", "null", "void", "never", "false", "true"}
_ITERATORS = {"Traversable", "Iterator", "IteratorAggregate", "Generator", "ArrayAccess", "ArrayIterator"}


def on_namespace_definition(builder: PhpBuilder, node: Node) -> None:
    builder.start_namespace(grammar.namespace_name(node), node).end = len(builder.source)
    builder.visit_field(node, "body")


def on_namespace_use_declaration(builder: PhpBuilder, node: Node) -> None:
    for use in grammar.uses_in(node):
        space = _SPACES.get(use.form, TYPE)
        imported = builder.mark(
            builder.member(terms.Namespace(namespace_key(use.namespace)), use.name, space), "import"
        )
        binding = builder.declare(use.alias or use.name, "import", node, space=space, value=imported)
        if space == TYPE:
            builder.aliases[binding.name.lower()] = use.path


# Names


def global_name(builder: PhpBuilder, node: Node, space: int) -> Use:
    prefix, last = grammar.split_name(node)
    return builder.use(_reference(builder, prefix, builder.text(last), last.start_byte, space))


def _reference(builder: PhpBuilder, prefix: str, name: str, at: int, space: int) -> Use:
    if not prefix:
        return terms.Name(name, at, builder.scope.index, space)
    head, _, rest = prefix.rstrip("\\").partition("\\")
    if head.lower() == "namespace":
        head = builder.namespace
    elif head:
        head = builder.aliases.get(head.lower()) or grammar.qualified(builder.namespace, head)
    key = namespace_key(grammar.qualified(head, rest))
    return terms.Member(name, at, builder.scope.index, space, terms.Namespace(key))


def on_name(builder: PhpBuilder, node: Node) -> Term:
    return global_name(builder, node, CONSTANT)


on_qualified_name = on_relative_name = on_name

# Types


def type_named(builder: PhpBuilder, node: Node) -> Term | None:
    word = builder.text(node).lower()
    if word in ("self", "static", "parent"):
        return _relative(builder, word)
    return None if word in _SAYS_NOTHING else global_name(builder, node, TYPE)


def instance_of(builder: PhpBuilder, node: Node | None) -> Term | None:
    """An instance of the class that stands before `::`, or after `new` or `instanceof`."""
    if node and node.type in (*grammar.NAMES, "relative_scope"):
        return terms.typed(type_named(builder, node))
    value = builder.visit(node)
    return terms.first(value and Call(value, is_new=True), value)


def _relative(builder: PhpBuilder, word: str) -> Term | None:
    if not (scope := builder.enclosing("type")):
        return None
    if word == "parent":
        return builder.parents.get(scope.index)
    is_fixed = word == "self" and not (scope.owner and scope.owner.kind == "trait")
    return terms.Object(scope.index) if is_fixed else terms.This(scope.index)


def on_named_type(builder: PhpBuilder, node: Node) -> Term | None:
    return terms.union(map(partial(type_named, builder), parts(node)))


def on_primitive_type(builder: PhpBuilder, node: Node) -> Term | None:
    return _documented(builder, builder.text(node).lower(), [])


def on_union_type(builder: PhpBuilder, node: Node) -> Term | None:
    return terms.union(builder.visit_children(node))


on_optional_type = on_intersection_type = on_disjunctive_normal_form_type = on_type_list = on_union_type

# Doc comments


def doc_in(builder: PhpBuilder, comment: Node | None) -> DocComment:
    start, end = comment.byte_range if comment else (0, 0)
    return DocComment(builder.source, start, end, partial(_documented, builder))


def doc_of(builder: PhpBuilder, declaration: Node) -> DocComment:
    above = declaration.prev_sibling
    while above and above.type == "comment" and not builder.source.startswith(b"/**", above.start_byte):
        above = above.prev_sibling
    return doc_in(builder, above if above and above.type == "comment" else None)


def _documented(builder: PhpBuilder, word: str, arguments: list[Term | None]) -> Term | None:
    """A comment holds no uses, so these names stand nowhere."""
    if word in ("self", "static", "parent", "$this"):
        return _relative(builder, word)
    if word in _ARRAYS or (arguments and word.lstrip("\\") in _ITERATORS):
        return terms.standard("array", *arguments[:2])
    if word in _SCALARS:
        return terms.External(word)
    if word == "class-string":
        return terms.static(arguments[0]) if arguments else None
    prefix, mark, name = word.rpartition("\\")
    if word in _SAYS_NOTHING or not name.isidentifier():
        return None
    named = _reference(builder, prefix + mark, name, NOWHERE, TYPE)
    found = terms.Apply(named, tuple(arguments)) if arguments else named
    return found if mark or word.lower() in builder.aliases else Documented(found)
