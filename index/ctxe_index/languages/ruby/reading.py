"""A Ruby file's symbols and imports."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.languages.ruby import grammar, paths
from ctxe_index.languages.ruby.grammar import Name
from ctxe_index.languages.ruby.imports import constant_key, function_key, members_key, prefix_key
from ctxe_index.model.facts import Facts, Import, Kind
from ctxe_index.resolve.rules import extension_key
from ctxe_index.syntax.parsing import TOP, Collector, Owner, doc_start, header, last_row, parts, short_head, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_LOADERS = ("require", "require_relative", "load", "autoload")
_LOAD_PATHS = ("$LOAD_PATH", "$:")


class _Nesting(NamedTuple):
    owner: Owner = TOP
    nesting: tuple[str, ...] = ()
    """The full names of the classes and modules around it."""
    singleton: bool = False


def extract(source: bytes, extension: str) -> Facts:
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._symbols = Collector()
        self._imports: list[Import] = []
        self._provides: set[str] = set()
        self._paths: dict[str, str] = {}
        self._load_path: tuple[str, ...] = ()
        self._waiting = [(grammar.parse_ruby(source), _Nesting())]

    def read(self) -> Facts:
        while self._waiting:
            self._read(*self._waiting.pop())
        return Facts(self._symbols.in_order(), self._imports, sorted(self._provides))

    def _enter(self, node: Node | None, place: _Nesting) -> None:
        if node:
            self._waiting += [(child, place) for child in reversed(node.named_children) if child.named_child_count]

    def _read(self, node: Node, place: _Nesting) -> None:
        match node.type:
            case "class" | "module":
                self._type(node, place)
            case "singleton_class":
                self._enter(node, self._on(node.child_by_field_name("value"), place)._replace(singleton=True))
            case "method" | "singleton_method":
                self._method(node, place)
            case "alias" if name := grammar.name_in(node.child_by_field_name("name")):
                self._add(node, name, place.owner, "method", self._head(node, node))
            case "assignment" | "operator_assignment":
                self._assignment(node, place)
            case "call":
                self._call(node, place)
            case "binary" if (sides := parts(node))[0].type == "global_variable":
                self._extend_load_path(text_of(sides[0]), sides[1:])
            case _:
                self._enter(node, place)

    def _type(self, node: Node, place: _Nesting) -> None:
        name, base = node.child_by_field_name("name"), node.child_by_field_name("superclass")
        kind: Kind = "class" if node.type == "class" else "namespace"
        inside = self._constant(node, name, place, kind, self._head(node, base or name or node))
        if not grammar.is_wrapper(node):
            self._provides.update(map(members_key, inside.nesting[-1:]))
        self._enter(node.child_by_field_name("body"), inside)
        for value in parts(base):
            self._record_fields(value, inside.owner)
            self._enter(value, inside)

    def _constant(self, node: Node, written: Node | None, place: _Nesting, kind: Kind, signature: str) -> _Nesting:
        """Returns the nesting inside it."""
        path = written and grammar.declared_path(written, place.nesting)
        name = written and grammar.name_in(written.child_by_field_name("name") or written)
        if not name:
            return place
        path = path or grammar.qualified(*place.nesting[-1:], name.text)
        self._provides.add(constant_key(path))
        prefix = path
        while (prefix := prefix.rpartition("::")[0]) and prefix not in place.nesting:
            self._provides.add(prefix_key(prefix))
        owner = Owner(path.rpartition("::")[0].replace("::", "."), place.owner.depth)
        return _Nesting(self._add(node, name, owner, kind, signature), (*place.nesting, path))

    def _method(self, node: Node, place: _Nesting) -> None:
        written = node.child_by_field_name("name")
        if not written or not (name := grammar.name_in(written)):
            return
        owner = self._on(node.child_by_field_name("object"), place).owner
        signature = self._head(node, node.child_by_field_name("parameters") or written)
        kind: Kind = "method" if owner.container else "function"
        if node.type == "method" and place.singleton:
            signature = signature.replace("def ", "def self.", 1)
        elif node.type == "method" and name.text == grammar.CONSTRUCTOR:
            kind = "constructor"
        elif kind == "function":
            self._provides.add(function_key(name.text))
        self._add(node, name, owner, kind, signature)
        # A method that a method defines belongs to the class all the same.
        inside = place.owner._replace(depth=owner.depth + 1, kind=kind)
        self._enter(node, place._replace(owner=inside, singleton=False))

    def _assignment(self, node: Node, place: _Nesting) -> None:
        left, value = node.child_by_field_name("left"), node.child_by_field_name("right")
        if not left or not value:
            return
        self._paths.pop(text_of(left), None)
        if (path := paths.spelled(value, self._paths)) and paths.from_here(path):
            self._paths[text_of(left)] = path
        signature = short_head(self._source, node.start_byte, value.start_byte, node.end_byte)
        if grammar.constant_path(left) and (maker := grammar.type_maker(value)):
            last = value.child_by_field_name("arguments") or value.child_by_field_name("method") or value
            kind: Kind = "namespace" if maker == "Module.new" else "class"
            inside = self._constant(node, left, place, kind, self._head(node, last))
            self._provides.update(map(members_key, inside.nesting[-1:]))
            self._record_fields(value, inside.owner)
            # A block does not nest constants.
            place = inside._replace(nesting=place.nesting)
        else:
            for target in parts(left) if left.type == "left_assignment_list" else [left]:
                if grammar.constant_path(target):
                    self._constant(node, target, place, "constant", signature)
                elif target.type == "global_variable":
                    self._provides.add(constant_key(text_of(target)))
        self._waiting.append((value, place))

    def _record_fields(self, value: Node, owner: Owner) -> None:
        for name in grammar.record_fields(value):
            self._symbols.add(owner, name.text, "property", name.point, name.point[0], name.point[0], f":{name.text}")

    def _call(self, node: Node, place: _Nesting) -> None:
        called = grammar.called(node)
        receiver, _, method = called.rpartition(".")
        if called in grammar.READERS or called in grammar.WRITERS:
            for name in grammar.quoted_names(node):
                signature = f"{'self.' * place.singleton}{called} :{name.text}"
                self._add(node, name, place.owner, "property", signature)
        elif called in grammar.METHOD_MAKERS and (arguments := grammar.arguments_of(node)):
            if made := grammar.quoted_name(arguments[0]):
                signature = self._head(node, node.child_by_field_name("arguments") or node)
                self._add(node, made, place.owner, "method", signature)
        elif method in _LOADERS and (called == method or receiver == "Kernel" or (receiver and method == "autoload")):
            self._import(node, method)
        elif receiver[:1].isupper() and (method in (*grammar.MIXERS, *grammar.REOPENERS) or _sends_mixer(node, method)):
            place = self._on(node.child_by_field_name("receiver"), place)
        elif method in ("unshift", "push", "prepend", "append"):
            self._extend_load_path(receiver, grammar.arguments_of(node))
        self._enter(node, place)

    def _import(self, call: Node, method: str) -> None:
        for argument in grammar.arguments_of(call)[method == "autoload" :][:1]:
            path, line = paths.spelled(argument, self._paths), call.start_point[0] + 1
            exact = "load" if method == "load" else ""
            if relative := paths.from_here(path) or (method == "require_relative" and path):
                self._imports.append(Import(relative, line, form=f"relative {exact}".strip()))
            elif path and path.isprintable():
                self._imports.append(Import(path, line, self._load_path, exact))

    def _extend_load_path(self, variable: str, folders: list[Node]) -> None:
        for folder in folders if variable in _LOAD_PATHS else ():
            if relative := paths.from_here(paths.spelled(folder, self._paths)):
                self._load_path = (relative, *self._load_path)

    def _on(self, receiver: Node | None, place: _Nesting) -> _Nesting:
        """The nesting of what `def Receiver.name`, `class << Receiver` and their like add to a class."""
        if not (names := list(map(text_of, grammar.constant_path(receiver) or ()))):
            return place
        self._provides.add(extension_key(names[-1]))
        path = ".".join(names)
        is_around = f".{place.owner.container}".endswith(f".{path}")
        return place if is_around else place._replace(owner=place.owner._replace(container=path))

    def _head(self, node: Node, last: Node) -> str:
        return header(self._source, node, node.start_byte, last.end_byte, b"#")

    def _add(self, node: Node, name: Name, owner: Owner, kind: Kind, signature: str) -> Owner:
        first = doc_start(_documented(node))
        return self._symbols.add(owner, name.text, kind, name.point, first, last_row(node), signature)


def _sends_mixer(call: Node, method: str) -> bool:
    return method in ("send", "__send__") and any(name.text in grammar.MIXERS for name in grammar.quoted_names(call))


def _documented(node: Node) -> Node:
    """The node that follows the comments: `private def` starts earlier, and a body starts after its first comments."""
    if (arguments := node.parent) and arguments.type == "argument_list" and arguments.parent:
        node = arguments.parent
    while not node.prev_sibling and node.parent and node.parent.type in ("body_statement", "block_body"):
        node = node.parent
    return node
