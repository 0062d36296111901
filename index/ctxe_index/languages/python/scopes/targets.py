"""Lowers what binds names in Python, short of definitions: assignments, loops, patterns and imports."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.python.scopes.expressions import Expressions, any_of
from ctxe_index.languages.python.scopes.record_classes import declare_record_class
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.record import NEVER, Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import ANY, Call, Term
from ctxe_index.syntax.conditions import Finding, Test

if TYPE_CHECKING:
    from tree_sitter import Node

_SEQUENCES = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"})
_TYPE_FACTORIES: dict[str, BindingKind] = {
    **dict.fromkeys(("TypeVar", "ParamSpec", "TypeVarTuple"), "type parameter"),
    **dict.fromkeys(("NewType", "TypeAliasType"), "type"),
}
_CAPTURE = re.compile(r"(?:\w+\s*=\s*)?(?!True|False|None)[^\W\d]\w*")
_COMPREHENSIONS = {"list_comprehension": "list", "set_comprehension": "set", "dictionary_comprehension": "dict"}


class Targets(Expressions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.receiver: tuple[str, Scope] | None = None
        """The first parameter of the method that is being read, and its class."""
        self.at_run_time_only = False
        """Whether type checkers skip the code that is being read."""
        self._declared_outside: dict[tuple[int, str], str] = {}

    def bind(self, binding: Binding, scope: Scope | None = None) -> Binding:
        if self.at_run_time_only and binding.kind != "parameter":
            binding.flags |= Flag.FALLBACK
        return super().bind(binding, scope)

    def target(self, node: Node, value: Term | None, whole: Node, declared: Term | None = None) -> None:
        """Bind what stands left of `=`, or after `for` or `as`. It has its value where `whole` ends."""
        kind = node.type
        if kind == "identifier":
            self._variable(node, value, whole, declared, self.scope)
        elif kind == "attribute":
            use = self.visit(node)
            self.assign(use, value, whole.end_byte)
            if (
                use
                and isinstance(use, terms.Member)
                and self.receiver
                and use.receiver
                and terms.is_name(use.receiver, self.receiver[0])
            ):
                name, holder = node.children[-1], self.receiver[1]
                self.declare(
                    name, "field", whole, flags=Flag.ASSIGNED, type=declared, value=value, scope=holder
                ).since = NEVER
        elif kind in _SEQUENCES:
            position: int | None = 0
            for child in node.named_children:
                if child.type in ("list_splat_pattern", "list_splat") and child.named_child_count:
                    rest = terms.standard("list", terms.type_of(terms.element(value)))
                    self.target(child.named_children[0], rest, whole)
                    position = None
                elif not child.is_extra:
                    self.target(child, terms.element(value, position), whole)
                    position = None if position is None else position + 1
        elif kind in ("as_pattern_target", "parenthesized_expression") and node.named_child_count:
            self.target(node.named_children[0], value, whole)
        else:
            self.visit(node)

    def _variable(self, node: Node, value: Term | None, whole: Node, declared: Term | None, scope: Scope) -> None:
        name = self.text(node)
        outside = self._declared_outside.get((scope.index, name))
        if outside == "nonlocal_statement":
            self.assign(self.name(node), value, whole.end_byte)
            return
        scope = self.record.scopes[0] if outside else scope
        kind: BindingKind = "field" if scope.kind == "type" else "variable"
        if isinstance(value, Call) and (made := _TYPE_FACTORIES.get(terms.last_name(value.callee))):
            labels = value.labels or ("",) * len(value.arguments)
            named = dict(zip(labels, value.arguments, strict=True))
            bound = named.get("bound") or terms.union(value.arguments[1 : labels.count("")])
            self.declare(node, made, whole, type=bound, value=named.get("default"))
            return
        if terms.last_name(declared) in ("TypeAlias", "Final", "ClassVar"):
            declared = None
        if kind == "field" and not declared and any(terms.last_name(base).endswith("Enum") for base in scope.bases):
            value = terms.Object(scope.index)
        elif scope.kind == "module" and name.isupper():
            kind = "constant"
        self.declare(node, kind, whole, flags=Flag.ASSIGNED, type=declared, value=value, scope=scope)

    def on_assignment(self, node: Node) -> Term | None:
        left, right = node.children[0], node.child_by_field_name("right")
        declared = self.annotation(node.child_by_field_name("type"))
        if right and left.type == "identifier" and declare_record_class(self, left, right, node):
            return None
        value = self.annotation(right) if terms.last_name(declared) == "TypeAlias" else self.visit(right)
        self._note_exports(left, right, extends=False)
        self.target(left, value, node, declared)
        return value

    def on_augmented_assignment(self, node: Node) -> Term | None:
        left, right = node.children[0], node.child_by_field_name("right")
        self.visit(right)
        self._note_exports(left, right, extends=True)
        self.mark(self.visit(left), "write")
        return None

    def on_call(self, node: Node) -> Term | None:
        if self.source.startswith((b"__all__.append", b"__all__.extend"), node.start_byte):
            method, listing = node.children[0], node.children[-1]
            names = (
                listing.named_child(0) if self.text(method).endswith("extend") and listing.named_children else listing
            )
            self._note_exports(method.children[0], names, extends=True)
        return super().on_call(node)

    def _note_exports(self, left: Node, right: Node | None, *, extends: bool) -> None:
        """`__all__`, where it is spelled out. One that is computed may hold any public name."""
        if self.scope.index or right is None or self.text(left) != "__all__":
            return
        items = [child for child in right.named_children if not child.is_extra]
        is_known = right.type in (*_SEQUENCES, "argument_list") and all(item.type == "string" for item in items)
        earlier = self.notes.exported if extends else set()
        self.notes.exported = (
            earlier | {self.text(i).strip("\"'") for i in items} if is_known and earlier is not None else None
        )

    def on_named_expression(self, node: Node) -> Term | None:
        value = self.visit_field(node, "value")
        name = node.children[0]
        self._variable(name, value, node, None, self.enclosing("function", "type", "module") or self.scope)
        return terms.Name(self.text(name), node.end_byte, self.scope.index, ANY)

    def on_global_statement(self, node: Node) -> Term | None:
        for name in node.named_children:
            self._declared_outside[self.scope.index, self.name(name).name] = node.type
        return None

    on_nonlocal_statement = on_global_statement

    def on_for_statement(self, node: Node) -> Term | None:
        body = node.child_by_field_name("body")
        with self.branching(body.end_byte if body else node.end_byte, node.end_byte):
            self._loop(node, self.visit_field(node, "right"))
            self.visit(body)
        return self.visit_field(node, "alternative")

    def _loop(self, node: Node, items: Term | None) -> None:
        if left := node.child_by_field_name("left"):
            self.target(left, terms.element(items), left)

    def on_list_comprehension(self, node: Node) -> Term | None:
        body = node.child_by_field_name("body")
        clauses = [child for child in node.named_children if child != body]
        loops = [clause for clause in clauses if clause.type == "for_in_clause"]
        # The first iterable is evaluated outside, where the names of a class body can be seen.
        outermost = self.visit_field(loops[0], "right") if loops else None
        with self.open("block", node), self.branching(node.end_byte):
            for clause in clauses:
                if clause.type == "for_in_clause":
                    self._loop(clause, outermost if clause == loops[0] else self.visit_field(clause, "right"))
                elif clause.type == "if_clause" and body:
                    findings = self.test(clause.children[-1]).if_true
                    self.assume_all(findings, clause.end_byte)
                    with self.branching(body.end_byte):
                        self.assume_all(findings, body.start_byte)
            results = self.visit_children(body) if body and body.type == "pair" else [self.visit(body)]
        return terms.standard(_COMPREHENSIONS.get(node.type, "Generator"), *map(terms.type_of, results))

    on_set_comprehension = on_dictionary_comprehension = on_generator_expression = on_list_comprehension

    def on_as_pattern(self, node: Node) -> Term | None:
        children, parent = node.named_children, node.parent
        subject = self.visit(children[0])
        if parent and parent.type == "except_clause":
            value = terms.typed(any_of(subject))
        else:
            entered = terms.invoke(terms.attribute(subject, "__enter__"))
            value = terms.first(entered, terms.unwrap(terms.invoke(terms.attribute(subject, "__aenter__"))))
        self.target(children[-1], value, node)
        return None

    # Patterns

    def on_match_statement(self, node: Node) -> Term | None:
        subjects = [self.visit(subject) for subject in node.children_by_field_name("subject")]
        subject = subjects[0] if len(subjects) == 1 else terms.tuple_of(subjects)
        body = node.child_by_field_name("body")
        ways: list[tuple[Finding, ...]] = []
        classes: list[Term | None] = []
        values: list[Node] = []
        takes_all = False
        cases = [case for case in body.named_children if not case.is_extra] if body else []

        def unmatched() -> tuple[Finding, ...]:
            by_class = Test.of_type(subject, terms.union(classes)).if_false if classes else ()
            return by_class + self.equals(subject, values).if_false

        for case in cases:
            patterns = [child for child in case.named_children if child.type == "case_pattern"]
            options = _options(patterns[0]) if len(patterns) == 1 else []
            suite, findings = case.children[-1], unmatched()
            with self.branching(case.end_byte, NEVER if self.returns(suite) else node.end_byte):
                self.assume_all(findings, case.start_byte)
                for child in case.named_children:
                    if child.type == "case_pattern":
                        matched = self._pattern(child, subject)
                        shown = self.equals(subject, options).if_true + ((subject, matched),) * (matched is not subject)
                    elif child.type == "if_clause":
                        shown = self.test(child.children[-1]).if_true
                    else:
                        self.visit(child)
                        continue
                    self.assume_all(shown, child.end_byte)
                    findings += shown
            ways += [] if self.exits(suite) else [findings]
            if not case.child_by_field_name("guard"):
                takes_all |= any(_CAPTURE.fullmatch(self.text(option)) for option in options)
                values += [option for option in options if self.constants([option])]
                classes += [self._whole_class(option) for option in options if option.type == "class_pattern"]
        if len(ways) < len(cases):
            self.join(node, ways if takes_all else [*ways, unmatched()])
        return None

    def _whole_class(self, pattern: Node) -> Term | None:
        """The class of a pattern that matches all its instances, once the pattern has been visited."""
        name, *parts = pattern.named_children
        is_plain = all(_CAPTURE.fullmatch(self.text(part)) for part in parts)
        last = name.named_children[-1]
        uses = self.record.uses.get(self.text(last), ()) if is_plain else ()
        return next((use for use in reversed(uses) if use.at == last.start_byte), None)

    def _pattern(self, node: Node, subject: Term | None) -> Term | None:
        """Bind a pattern's names, and return what the subject is once it has matched."""
        kind, children = node.type, node.named_children
        if kind == "identifier" or (kind == "dotted_name" and len(children) == 1):
            self.target(children[0] if children else node, subject, node)
        elif kind == "dotted_name":
            self._dotted(children)
        elif kind == "class_pattern":
            subject = terms.Narrow(subject, self._dotted(children[0].named_children))
            for child in children[1:]:
                keyword = child.named_child(0) if child.named_child_count else None
                if keyword and keyword.type == "keyword_pattern":
                    label, *patterns = keyword.named_children
                    field = self.member(subject, label)
                    for pattern in patterns:
                        self._pattern(pattern, field)
                else:
                    self._pattern(child, None)
        elif kind == "as_pattern":
            subject = self._pattern(children[0], subject)
            self.target(children[-1], subject, node)
        elif kind in ("case_pattern", "union_pattern") and children:
            return terms.union([self._pattern(child, subject) for child in children])
        else:
            for child in children:
                self._pattern(child, terms.element(subject) if kind in _SEQUENCES else None)
        return subject

    def _dotted(self, names: list[Node]) -> Term | None:
        term: Term | None = None
        for name in names:
            term = self.member(term, name) if term else self.name(name)
        return term

    # Imports

    def on_import_statement(self, node: Node) -> Term | None:
        for imported in node.children_by_field_name("name"):
            alias = imported.child_by_field_name("alias")
            names = (imported.named_children[0] if alias else imported).named_children
            modules = self._modules("", names)
            self.declare(alias or names[0], "import", node, value=modules[-1 if alias else 0])
        return None

    def on_import_from_statement(self, node: Node) -> Term | None:
        origin = node.child_by_field_name("module_name")
        if origin is None:
            return None
        dots, names = "", origin.named_children
        if origin.type == "relative_import":
            dots = "." * self.text(names[0]).count(".")
            names = names[-1].named_children
        module = self._modules(dots, names)[-1]
        for imported in node.children_by_field_name("name"):
            name = imported.named_children[0]
            use = self.mark(self.member(module, name), "import")
            self.declare(imported.child_by_field_name("alias") or name, "import", node, value=use)
        if node.named_children[-1].type == "wildcard_import":
            # A later one overrides an earlier one.
            self.scope.wildcards = (module, *self.scope.wildcards)
        return None

    def _modules(self, dots: str, names: list[Node]) -> list[Term]:
        """The module that each part of a dotted name leads to."""
        modules: list[Term] = []
        specifier = dots
        for name in names:
            specifier += self.text(name)
            modules.append(terms.Module(Import(specifier, 0)))
            self.mark(self.spelled(modules[-1], name), "import")
            specifier += "."
        return modules or [terms.Module(Import(dots, 0))]

    on_future_import_statement = Expressions.skip


def _options(pattern: Node) -> list[Node]:
    """The alternatives of `a | b`."""
    while pattern.type in ("case_pattern", "as_pattern") and pattern.named_child_count:
        pattern = pattern.named_children[0]
    return pattern.named_children if pattern.type == "union_pattern" else [pattern]
