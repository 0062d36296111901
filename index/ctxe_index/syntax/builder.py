"""Walks a syntax tree and writes a record. Each language subclasses `Builder`; it runs in a worker."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import accumulate
from sys import intern
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

from ctxe_index.model import terms
from ctxe_index.model.record import NEVER, WHOLE_FILE, Binding, BindingKind, Fact, Flag, Mark, Record, Scope, ScopeKind
from ctxe_index.model.terms import ANY, NOWHERE, TYPE, AnyUse, Call, Term, Use

if TYPE_CHECKING:
    from tree_sitter import Node

Handler = Callable[[Any, "Node"], Term | None]


def giving(term: Term) -> Handler:
    """A handler for nodes that all stand for one term, such as literals."""
    return lambda builder, node: term


class Builder:
    """A function `on_<node type>` handles that node and returns its term. Other nodes have their children visited.

    Handlers are methods, or functions in the modules of `class Lowering(Builder, parts=(types, expressions))`.
    Visit each node once: every visit of a name records a use.
    """

    handlers: ClassVar[dict[str, Handler]]

    def __init_subclass__(cls, parts: Iterable[ModuleType] = ()) -> None:
        found = ((name, getattr(holder, name)) for holder in (cls, *parts) for name in dir(holder) if name[:3] == "on_")
        cls.handlers = {name[3:]: handler for name, handler in found}

    def __init__(self, source: bytes) -> None:
        self.source = source
        starts = array("I", accumulate((len(line) + 1 for line in source.split(b"\n")), initial=0))
        self.record = Record(
            Binding("", "module", NOWHERE, NOWHERE, 0, len(source), flags=Flag.HIDDEN, inner=0), starts
        )
        self.scope = Scope("module", 0, NOWHERE, 0, len(source))
        self.record.scopes.append(self.scope)
        self.branch = WHOLE_FILE

    def build(self, root: Node) -> Record:
        self.visit(root)
        return self.record

    # Walking

    def visit(self, node: Node | None) -> Term | None:
        if node is None:
            return None
        if handler := self.handlers.get(node.type):
            return handler(self, node)
        for child in node.named_children:
            self.visit(child)
        return None

    def visit_field(self, node: Node, name: str) -> Term | None:
        return self.visit(node.child_by_field_name(name))

    def visit_children(self, node: Node) -> list[Term | None]:
        """The term of each named child, comments left out."""
        return [self.visit(child) for child in node.named_children if not child.is_extra or child.is_error]

    def visit_last(self, node: Node) -> Term | None:
        """A handler for nodes that stand for their last child, such as parentheses."""
        children = self.visit_children(node)
        return children[-1] if children else None

    def skip(self, node: Node) -> Term | None:
        """A handler for nodes that hold no names."""
        return None

    def text(self, node: Node) -> str:
        return intern(self.source[node.start_byte : node.end_byte].decode(errors="replace"))

    # Scopes

    def add_scope(self, kind: ScopeKind, node: Node, owner: Binding | None = None) -> Scope:
        """A scope inside the current one, which stays current."""
        scope = Scope(kind, len(self.record.scopes), self.scope.index, node.start_byte, node.end_byte, {}, owner)
        self.record.scopes.append(scope)
        if owner:
            owner.inner = scope.index
        return scope

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[Scope]:
        outer, branch = self.scope, self.branch
        self.scope = scope
        if scope.kind == "function":
            self.branch = (scope.end, NEVER)
        yield scope
        self.scope, self.branch = outer, branch

    def open(self, kind: ScopeKind, node: Node, owner: Binding | None = None) -> AbstractContextManager[Scope]:
        """`with self.open("function", node, binding) as scope:`"""
        return self.inside(self.add_scope(kind, node, owner))

    def enclosing(self, *kinds: ScopeKind) -> Scope | None:
        return next((scope for scope in self.record.scopes_around(self.scope.index) if scope.kind in kinds), None)

    def this(self) -> Term | None:
        scope = self.enclosing("type")
        return terms.This(scope.index) if scope else None

    # Declarations

    def declare(
        self,
        name: Node,
        kind: BindingKind,
        whole: Node | None = None,
        *,
        space: int = ANY,
        flags: Flag = Flag.NONE,
        type: Term | None = None,
        value: Term | None = None,
        scope: Scope | None = None,
    ) -> Binding:
        """Bind a name in the current scope, or in `scope`. It takes its value where `whole` ends."""
        whole = whole or name
        end = whole.end_byte
        binding = Binding(
            self.text(name), kind, name.start_byte, 0, whole.start_byte, end, space, flags, type, value, NOWHERE, end
        )
        return self.bind(binding, scope)

    def declare_hidden(
        self, name: str, kind: BindingKind, whole: Node, *, value: Term | None = None, scope: Scope | None = None
    ) -> Binding:
        """Bind a name that the text implies, such as `it`, or that of an import with no alias."""
        start = whole.start_byte
        return self.bind(Binding(name, kind, start, 0, start, whole.end_byte, ANY, Flag.HIDDEN, None, value), scope)

    def bind(self, binding: Binding, scope: Scope | None = None) -> Binding:
        scope = scope or self.scope
        binding.scope, binding.branch = scope.index, self.branch
        scope.names.setdefault(binding.name, []).append(binding)
        if value := binding.value:
            if isinstance(value, terms.Function | terms.Object) and not self.record.scopes[value.scope].owner:
                self.record.scopes[value.scope].owner = binding
            self.expect(value, terms.typed(binding.type))
        return binding

    def parameter(
        self,
        name: Node,
        whole: Node | None = None,
        *,
        type: Term | None = None,
        flags: Flag = Flag.NONE,
        space: int = ANY,
    ) -> Binding:
        """The next parameter of the current function. With no type, it gets one from the function's context."""
        binding = self.declare(name, "parameter", whole, type=type, flags=flags, space=space)
        self.scope.parameters += (binding,)
        return binding

    def type_parameter(self, name: Node, bound: Term | None = None) -> Binding:
        binding = self.declare(name, "type parameter", space=TYPE, type=bound)
        self.scope.type_parameters += (binding.name,)
        return binding

    def wildcard(self, source: Term | None, scope: Scope | None = None) -> None:
        if source:
            (scope or self.scope).wildcards += (source,)

    # Uses

    def name(self, node: Node, space: int = ANY) -> terms.Name:
        return self.use(terms.Name(self.text(node), node.start_byte, self.scope.index, space))

    def member(self, receiver: Term | None, node: Node, space: int = ANY) -> terms.Member:
        return self.use(terms.Member(self.text(node), node.start_byte, self.scope.index, space, receiver))

    def label(self, callee: Term | None, node: Node) -> Use:
        """The name of a named argument."""
        return self.use(terms.Label(self.text(node), node.start_byte, self.scope.index, ANY, callee))

    def spelled(self, meaning: Term | None, node: Node) -> Use:
        """A name that needs no looking up, since it means what a term does: a part of a module's path, say."""
        return self.use(terms.Spelled(self.text(node), node.start_byte, self.scope.index, ANY, meaning))

    def use(self, use: AnyUse) -> AnyUse:
        self.record.uses.setdefault(use.name, []).append(use)
        return use

    def mark(self, use: Term | None, role: Mark) -> Term | None:
        if isinstance(use, Use):
            self.record.roles[use.at] = role
        return use

    def call(
        self,
        node: Node,
        callee: Term | None,
        arguments: Iterable[Term | None] = (),
        labels: Sequence[str] = (),
        *,
        new: bool = False,
    ) -> Call | None:
        """Calling a class constructs it. `labels` is empty, or has a name or "" for each argument."""
        if not callee:
            return None
        call = Call(callee, tuple(arguments), tuple(labels), node.end_byte, new)
        named = terms.unapplied(callee)
        if isinstance(named, Use) and named.at != NOWHERE:
            self.record.calls[named.at] = call
        for position, argument in enumerate(call.arguments):
            if argument and not isinstance(argument, Use):
                self.expect(argument, terms.Parameter(call, position))
        return call

    def expect(self, term: Term | None, expected: Term | None) -> None:
        """Record the value that a term's context expects, which gives lambdas in it the types of their parameters."""
        if not term or not expected:
            return
        match term:
            case Call(arguments=arguments) if any(isinstance(argument, terms.Function) for argument in arguments):
                self.record.expected[term.end] = expected
            case terms.Function(scope) | terms.Object(scope):
                self.record.scopes[scope].expected = expected
            case terms.Union(alternatives) | terms.First(alternatives):
                for alternative in alternatives:
                    self.expect(alternative, expected)
            case terms.Standard(arguments=[terms.TypeOf(items)]):
                self.expect(items, terms.element(expected))

    # Flow

    @contextmanager
    def branching(self, end: int, rejoins: int = NEVER) -> Iterator[None]:
        """Code that may not run. What it assigns is certain up to `end`, and possible from `rejoins` on."""
        outer, self.branch = self.branch, (end, rejoins)
        yield
        self.branch = outer

    def assign(self, subject: Term | None, value: Term | None, since: int) -> None:
        """A write to a name or member that is declared elsewhere."""
        self.mark(subject, "write")
        self._note(subject, value, since, assigned=True)

    def assume(self, subject: Term | None, value: Term | None, since: int) -> None:
        """For the rest of the current branch a test has shown the subject to be `value`; see `terms.Narrow`."""
        self._note(subject, value, since, assigned=False)

    def _note(self, subject: Term | None, value: Term | None, since: int, *, assigned: bool) -> None:
        if isinstance(subject, Use):
            self.record.facts.setdefault(subject.name, []).append(Fact(subject, value, since, self.branch, assigned))
