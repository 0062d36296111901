"""Lowers namespaces, imports, and the names of classes, functions and constants."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.php import grammar
from ctxe_index.languages.php.imports import namespace_key
from ctxe_index.languages.php.scopes.doc_comments import DocComment
from ctxe_index.languages.php.scopes.vocabulary import CONSTANT, FUNCTION, Documented
from ctxe_index.model import terms
from ctxe_index.model.record import Record, Scope
from ctxe_index.model.terms import NOWHERE, TYPE, Call, Term, Use
from ctxe_index.syntax.conditions import ConditionBuilder

if TYPE_CHECKING:
    from tree_sitter import Node

_SPACES = {"class": TYPE, "function": FUNCTION, "const": CONSTANT}
_ARRAYS = {"array", "list", "iterable", "non-empty-array", "non-empty-list"}
_SCALARS = {"string", "int", "integer", "float", "bool", "boolean", "resource", "callable"}
_SAYS_NOTHING = {"mixed", "object", "null", "void", "never", "false", "true"}
_ITERATORS = {"Traversable", "Iterator", "IteratorAggregate", "Generator", "ArrayAccess", "ArrayIterator"}


class Naming(ConditionBuilder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.namespace = ""
        self.namespace_scope = self.global_scope = self.scope
        self.parents: dict[int, Term | None] = {}
        """What each class extends, by its scope."""
        self._aliases: dict[str, str] = {}

    def build(self, root: Node) -> Record:
        # No namespace lies inside the global one, whose classes are not seen from the others.
        self.global_scope = self._start_namespace("", root)
        return super().build(root)

    def on_namespace_definition(self, node: Node) -> None:
        self._start_namespace(grammar.namespace_name(node), node).end = len(self.source)
        self.visit_field(node, "body")

    def _start_namespace(self, name: str, node: Node) -> Scope:
        self.scope = self.record.scopes[0]
        self.scope = self.namespace_scope = self.add_scope("namespace", node)
        self.scope.key = namespace_key(name)
        self.namespace, self._aliases = name, {}
        return self.scope

    def on_namespace_use_declaration(self, node: Node) -> None:
        for use in grammar.uses_in(node):
            space = _SPACES.get(use.form, TYPE)
            imported = self.mark(self.member(terms.Namespace(namespace_key(use.namespace)), use.name, space), "import")
            binding = self.declare(use.alias or use.name, "import", node, space=space, value=imported)
            if space == TYPE:
                self._aliases[binding.name.lower()] = use.path

    # Names

    def global_name(self, node: Node, space: int) -> Use:
        prefix, last = grammar.split_name(node)
        return self.use(self._reference(prefix, self.text(last), last.start_byte, space))

    def _reference(self, prefix: str, name: str, at: int, space: int) -> Use:
        if not prefix:
            return terms.Name(name, at, self.scope.index, space)
        head, _, rest = prefix.rstrip("\\").partition("\\")
        if head.lower() == "namespace":
            head = self.namespace
        elif head:
            head = self._aliases.get(head.lower()) or grammar.qualified(self.namespace, head)
        key = namespace_key(grammar.qualified(head, rest))
        return terms.Member(name, at, self.scope.index, space, terms.Namespace(key))

    def on_name(self, node: Node) -> Term:
        return self.global_name(node, CONSTANT)

    on_qualified_name = on_relative_name = on_name

    # Types

    def type_named(self, node: Node) -> Term | None:
        word = self.text(node).lower()
        if word in ("self", "static", "parent"):
            return self._relative(word)
        return None if word in _SAYS_NOTHING else self.global_name(node, TYPE)

    def instance_of(self, node: Node | None) -> Term | None:
        """An instance of the class that stands before `::`, or after `new` or `instanceof`."""
        if node and node.type in (*grammar.NAMES, "relative_scope"):
            return terms.typed(self.type_named(node))
        value = self.visit(node)
        return terms.first(value and Call(value, is_new=True), value)

    def _relative(self, word: str) -> Term | None:
        if not (scope := self.enclosing("type")):
            return None
        if word == "parent":
            return self.parents.get(scope.index)
        is_fixed = word == "self" and not (scope.owner and scope.owner.kind == "trait")
        return terms.Object(scope.index) if is_fixed else terms.This(scope.index)

    def on_named_type(self, node: Node) -> Term | None:
        return terms.union(map(self.type_named, grammar.parts_of(node)))

    def on_primitive_type(self, node: Node) -> Term | None:
        return self._documented(self.text(node).lower(), [])

    def on_union_type(self, node: Node) -> Term | None:
        return terms.union(self.visit_children(node))

    on_optional_type = on_intersection_type = on_disjunctive_normal_form_type = on_type_list = on_union_type

    # Doc comments

    def doc_in(self, comment: Node | None) -> DocComment:
        start, end = comment.byte_range if comment else (0, 0)
        return DocComment(self.source, start, end, self._documented)

    def doc_of(self, declaration: Node) -> DocComment:
        above = declaration.prev_sibling
        while above and above.type == "comment" and not self.source.startswith(b"/**", above.start_byte):
            above = above.prev_sibling
        return self.doc_in(above if above and above.type == "comment" else None)

    def _documented(self, word: str, arguments: list[Term | None]) -> Term | None:
        """A comment holds no uses, so these names stand nowhere."""
        if word in ("self", "static", "parent", "$this"):
            return self._relative(word)
        if word in _ARRAYS or (arguments and word.lstrip("\\") in _ITERATORS):
            return terms.standard("array", *arguments[:2])
        if word in _SCALARS:
            return terms.External(word)
        if word == "class-string":
            return terms.static(arguments[0]) if arguments else None
        prefix, mark, name = word.rpartition("\\")
        if word in _SAYS_NOTHING or not name.isidentifier():
            return None
        named = self._reference(prefix + mark, name, NOWHERE, TYPE)
        found = terms.Apply(named, tuple(arguments)) if arguments else named
        return found if mark or word.lower() in self._aliases else Documented(found)
