"""Reads the types in JSDoc comments. The names in them are not uses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from sys import intern
from typing import NamedTuple

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope, ScopeKind
from ctxe_index.model.terms import ANY, NOWHERE, TYPE, Term
from ctxe_index.syntax.builder import Builder

_AFTER_COMMENT = re.compile(rb"\s*(?:export\s+(?:default\s+)?)?")
_TAG = re.compile(
    rb"@(param|arg|argument|type|returns?|typedef|callback|prop|property|template|extends|augments|implements|this|import)"
    rb"\b[ \t]*"
)
_BRACE = re.compile(rb"[{}]")
_NAME = re.compile(rb"[\s*]*(\[?)\s*([\w$.\x80-\xff]+(?:\s*,\s*[A-Z]\w*)*)")
_TOKEN = re.compile(rb"""[\w$\x80-\xff]+|"[^"]*"|'[^']*'|=>|\.\.\.|\[\]|[^\s*]|(?<![\s*])\*|\*(?=[ \t]*[,>|)\]]|\Z)""")
_IMPORT = re.compile(rb"""([^'"@]*?)from\s*['"]([^'"\n]*)['"]""")
_IMPORTED_NAME = re.compile(rb"(?:([\w$]+|\*)\s+as\s+)?([\w$]+)|([{}])")
_SYNONYMS = {"arg": "param", "argument": "param", "return": "returns", "prop": "property", "augments": "extends"}
_UNKNOWN = frozenset({"any", "unknown", "null", "undefined", "void", "never", "Object", "object", "Function"})
_PRIMITIVES = frozenset({"string", "number", "boolean", "symbol", "bigint", "String", "Number", "Boolean"})
_CLOSERS = {b"(": b")", b"<": b">", b"[": b"]", b"{": b"}"}


class Tag(NamedTuple):
    word: str
    type: tuple[int, int] | None
    """Where the text between its braces lies."""
    name: str
    at: int
    is_optional: bool


def comments_in(source: bytes) -> Iterator[tuple[int, list[Tag]]]:
    """Each doc comment's tags, with the offset of the code that follows it."""
    position = 0
    while (start := source.find(b"/**", position)) >= 0 and (end := source.find(b"*/", start + 2)) >= 0:
        position = end + 2
        # An earlier opening may lie in a string, such as a glob.
        start = source.rfind(b"/**", start, end + 1)
        if found := [_tag(source, word, end) for word in _TAG.finditer(source, start, end)]:
            following = _AFTER_COMMENT.match(source, position)
            yield following.end() if following else position, found


def _tag(source: bytes, word: re.Match[bytes], end: int) -> Tag:
    position, span, depth = word.end(), None, 0
    kind = word[1].decode()
    if kind == "import":
        return Tag(kind, (position, end), "", position, False)
    if source.startswith(b"{", position):
        for brace in _BRACE.finditer(source, position, end):
            depth += 1 if brace[0] == b"{" else -1
            if not depth:
                span, position = (position + 1, brace.start()), brace.end()
                break
    kind = _SYNONYMS.get(kind, kind)
    if name := _NAME.match(source, position, end):
        return Tag(kind, span, intern(name[2].decode(errors="replace")), name.start(2), bool(name[1]))
    return Tag(kind, span, "", position, False)


class Docs:
    """Turns tags into terms and bindings, in the builder's current scope."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._tokens: list[re.Match[bytes]] = []

    def type_of(self, doc: list[Tag], word: str, name: str | None = None) -> Term | None:
        for tag in doc:
            if tag.word == word and name in (None, tag.name):
                return self._tag_type(tag, doc)
        return None

    def templates(self, doc: list[Tag]) -> None:
        for tag in doc:
            for name in tag.name.split(",") if tag.word == "template" else ():
                binding = self._bind(name.strip(), "type parameter", tag.at, self._tag_type(tag, []), Flag.HIDDEN)
                self._builder.scope.type_parameters += (binding.name,)

    def declare(self, doc: list[Tag]) -> None:
        """The types that a comment defines or imports."""
        for position, tag in enumerate(doc):
            if tag.word == "import" and tag.type:
                self._import(*tag.type)
            elif tag.word in ("typedef", "callback") and tag.name:
                rest = doc[position + 1 :]
                rest = rest[: next((at for at, t in enumerate(rest) if t.word in ("typedef", "callback")), len(rest))]
                binding = self._bind(tag.name, "type", tag.at)
                with self._builder.inside(self._scope("block", tag.at)) as scope:
                    binding.inner, scope.owner = scope.index, binding
                    self.templates(doc)
                    binding.type = self._typedef(tag, rest) if tag.word == "typedef" else self._callback(tag, rest)

    def _typedef(self, tag: Tag, rest: list[Tag]) -> Term | None:
        fields = [field for field in rest if field.word == "property"]
        return self._object(tag.at, fields, "") if fields else self._tag_type(tag, [])

    def _callback(self, tag: Tag, rest: list[Tag]) -> Term:
        with self._builder.inside(self._scope("function", tag.at)) as scope:
            for parameter in rest:
                if parameter.word == "param" and "." not in parameter.name:
                    declared = self._tag_type(parameter, rest)
                    scope.parameters += (
                        self._bind(parameter.name, "parameter", parameter.at, declared, Flag.OPTIONAL),
                    )
            scope.returns = self.type_of(rest, "returns")
        return terms.Function(scope.index)

    def _import(self, start: int, end: int) -> None:
        if not (statement := _IMPORT.match(self._builder.source, start, end)):
            return
        module, in_braces = vocabulary.imported(statement[2].decode(errors="replace")), False
        for found in _IMPORTED_NAME.finditer(statement[1]):
            if found[3]:
                in_braces = found[3] == b"{"
                continue
            name = (found[1] or found[2]).decode() if in_braces else vocabulary.DEFAULT
            binding = self._bind(found[2].decode(), "import", start + found.start(2), flags=Flag.HIDDEN)
            binding.value = module if found[1] == b"*" else terms.attribute(module, name)

    def _tag_type(self, tag: Tag, doc: list[Tag]) -> Term | None:
        """`@param options.depth` tags describe the members of `@param options`."""
        if tag.word in ("param", "property") and any(other.name.startswith(f"{tag.name}.") for other in doc):
            return self._object(tag.at, doc, f"{tag.name}.")
        if not tag.type:
            return None
        self._tokens = list(_TOKEN.finditer(self._builder.source, *tag.type))[::-1]
        return self._union()

    def _object(self, at: int, doc: list[Tag], prefix: str) -> Term:
        scope = self._scope("type", at)
        for tag in doc:
            name = tag.name.removeprefix(prefix)
            if tag.name.startswith(prefix) and "." not in name:
                self._bind(name, "field", tag.at + len(prefix.encode()), self._tag_type(tag, doc), scope=scope)
        return terms.Object(scope.index)

    # Type expressions

    def _take(self, *texts: bytes) -> bool:
        taken = bool(self._tokens) and self._tokens[-1][0] in texts
        del self._tokens[len(self._tokens) - taken :]
        return taken

    def _union(self) -> Term | None:
        alternatives = [self._postfix()]
        while self._take(b"|", b"&"):
            alternatives.append(self._postfix())
        return terms.union(alternatives)

    def _postfix(self) -> Term | None:
        if self._take(b"..."):
            return vocabulary.array(self._postfix())
        while self._take(b"?", b"!", b"readonly", b"|"):
            pass
        term = self._primary()
        while True:
            if self._take(b"[]"):
                term = vocabulary.array(term)
            elif not self._take(b"=", b"?", b"!"):
                return term

    def _primary(self) -> Term | None:
        if not self._tokens or self._tokens[-1][0] in (b",", *_CLOSERS.values()):
            return None
        token = self._tokens.pop()
        text = token[0]
        if text == b"function" and self._take(b"("):
            return self._function(token.start(), self._items(b")"), b":")
        if text in (b"(", b"[", b"{"):
            items = self._items(_CLOSERS[text])
            if text == b"{":
                return self._literal_object(token.start(), items)
            if text == b"[":
                return terms.tuple_of(term for _, term in items)
            is_arrow = bool(self._tokens) and self._tokens[-1][0] == b"=>"
            return self._function(token.start(), items, b"=>") if is_arrow else terms.union(t for _, t in items)
        if text[:1] in b"\"'":
            return vocabulary.literal(text[1:-1].decode(errors="replace"))
        if text == b"typeof":
            return terms.type_of(self._path(self._tokens.pop(), ANY)) if self._tokens else None
        return self._builder.this() if text == b"this" else self._named(token)

    def _named(self, token: re.Match[bytes]) -> Term | None:
        name, path = token[0].decode(errors="replace"), self._path(token, TYPE)
        arguments = [term for _, term in self._items(b">")] if self._take(b"<") else []
        if name == "Object" and arguments:
            return terms.standard("Record", None, arguments[-1])
        if name in _PRIMITIVES:
            return terms.External(name.lower())
        if name in _UNKNOWN or not (name[0].isalpha() or name[0] in "_$"):
            return None
        return vocabulary.Documented(terms.apply(path, arguments) if arguments else path)

    def _path(self, token: re.Match[bytes], space: int) -> Term | None:
        name = intern(token[0].decode(errors="replace"))
        term: Term | None = terms.Name(name, NOWHERE, self._builder.scope.index, space)
        if name == "import" and self._take(b"(") and self._tokens:
            term = vocabulary.required(self._tokens.pop()[0][1:-1].decode(errors="replace"), form="")
            self._take(b")")
        while self._take(b".", b"~") and self._tokens and self._tokens[-1][0] != b"<":
            receiver = terms.in_space(term, ANY) if isinstance(term, terms.Name) else term
            term = terms.attribute(receiver, self._tokens.pop()[0].decode(errors="replace"))
        return term

    def _items(self, closer: bytes) -> list[tuple[re.Match[bytes] | None, Term | None]]:
        """Types up to a closing bracket, each with the `name:` before it, if any."""
        items = []
        while self._tokens and not self._take(closer):
            count, label = len(self._tokens), None
            ahead = [token[0] for token in self._tokens[:-4:-1]]
            if ahead[1:2] == [b":"] or ahead[1:] == [b"?", b":"]:
                label = self._tokens.pop()
                self._take(b"?")
                self._take(b":")
            items.append((label, self._union()))
            if not self._take(b",", b";") and len(self._tokens) == count:
                self._tokens.pop()
        return items

    def _function(self, at: int, items: list[tuple[re.Match[bytes] | None, Term | None]], arrow: bytes) -> Term:
        scope = self._scope("function", at)
        for label, declared in items:
            if not label or label[0] not in (b"this", b"new"):
                scope.parameters += (self._bind("", "parameter", at, declared, Flag.OPTIONAL | Flag.HIDDEN, scope),)
        scope.returns = self._union() if self._take(arrow) else None
        return terms.Function(scope.index)

    def _literal_object(self, at: int, items: list[tuple[re.Match[bytes] | None, Term | None]]) -> Term:
        scope = self._scope("type", at)
        for label, declared in items:
            if label:
                self._bind(label[0].decode(errors="replace"), "field", label.start(), declared, scope=scope)
        return terms.Object(scope.index)

    def _scope(self, kind: ScopeKind, at: int) -> Scope:
        scopes = self._builder.record.scopes
        scopes.append(Scope(kind, len(scopes), self._builder.scope.index, at, at))
        return scopes[-1]

    def _bind(
        self,
        name: str,
        kind: BindingKind,
        at: int,
        type: Term | None = None,
        flags: Flag = Flag.NONE,
        scope: Scope | None = None,
    ) -> Binding:
        space = TYPE if kind in ("type", "type parameter", "import") else ANY
        return self._builder.bind(Binding(name, kind, at, 0, at, at + len(name.encode()), space, flags, type), scope)
