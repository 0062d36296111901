"""Lowers statements, imports and exports."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.nodes import bound_names
from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.assignments import Assignments, is_required
from ctxe_index.languages.typescript.specifiers import statement_form
from ctxe_index.model import terms
from ctxe_index.model.record import NEVER, BindingKind, Record, Scope
from ctxe_index.model.terms import ANY, NOWHERE, VALUE, Call, Term
from ctxe_index.syntax.conditions import Finding, Test, on_every

if TYPE_CHECKING:
    from tree_sitter import Node

_STAYS_IN_BLOCK = ("_declaration", "internal_module")
_ASSERTIONS = ("assert", "assert.ok", "invariant")
_GUARD_PREFIXES = ("assert", "ensure", "check", "validate", "verify")
"""Of the calls that may assert a type. To suspect every call would cost each use of each argument."""


class Statements(Assignments):
    def build(self, root: Node, *broken: Node) -> Record:
        for doc in self.comments.values():
            self.docs.declare(doc)
        top = self.scope
        self.notes.is_javascript = self.is_javascript
        documented = [name for name, bindings in top.names.items() if bindings[0].kind == "type"]
        for tree in (root, *broken):
            self.visit(tree)
        self.additions.apply()
        is_module = self.exports.names or any(
            child.type in ("import_statement", "export_statement") for child in root.children
        )
        if not is_module and b"require(" not in self.source:
            top.key = vocabulary.GLOBAL
        for name in documented:
            self._export_name(name, name, root)
        return self.record

    def on_statement_block(self, node: Node) -> Term | None:
        statements = node.named_children
        has_names = any(statement.type.endswith(_STAYS_IN_BLOCK) for statement in statements)
        with self.inside(self.add_scope("block", node) if has_names else self.scope):
            for statement in statements:
                self.visit(statement)
        return None

    def on_expression_statement(self, node: Node) -> Term | None:
        call = node.children[0]
        callee = call.child_by_field_name("function") if call.type == "call_expression" else None
        if callee and self.text(callee) in _ASSERTIONS and call.children[-1].type == "arguments":
            function, tests = self.visit(callee), [self.test(one) for one in call.children[-1].named_children]
            self.assume_all(tests[0].if_true if tests else (), node.end_byte)
            term: Term | None = self.call(call, function, [test.term for test in tests])
        else:
            term = self.visit_last(node)
        if isinstance(term, Call) and not term.is_new and terms.last_name(term.callee).startswith(_GUARD_PREFIXES):
            self.assume_all(Test.of_call(term).if_true, node.end_byte)
        return term

    def on_lexical_declaration(self, node: Node) -> Term | None:
        scope = self._home(is_hoisted=node.type == "variable_declaration")
        is_constant = scope.kind == "module" and self.source.startswith(b"const", node.start_byte)
        declarators = [child for child in node.named_children if child.type == "variable_declarator"]
        for declarator in declarators:
            described = node if declarator == declarators[0] else declarator
            whole = node if len(declarators) == 1 else declarator
            self._declarator(declarator, "constant" if is_constant else "variable", described, whole, scope)
        return None

    on_variable_declaration = on_using_declaration = on_lexical_declaration

    def _home(self, *, is_hoisted: bool) -> Scope:
        return (self.enclosing("function", "namespace", "module") if is_hoisted else None) or self.scope

    def _declarator(self, node: Node, kind: BindingKind, described: Node, whole: Node, scope: Scope) -> None:
        pattern = node.children[0]
        declared = self.visit_field(node, "type") or self.docs.type_of(self.doc(described), "type")
        initial = node.child_by_field_name("value")
        if initial and initial.type == "binary_expression" and self.source.startswith(b"const", whole.start_byte):
            self.named_tests[self.text(pattern)] = scope, (test := self.test(initial))
            value = test.term
        else:
            value = self.initial_value(initial, described)
        awaited = value.whole if isinstance(value, terms.Part) else None
        module = awaited.module if isinstance(awaited, vocabulary.Imported) else None
        if value and (is_required(value) or module) and not declared:
            self.mark(value, "import")
            self.destructure(pattern, module or value, "import", whole, scope)
        elif pattern.type == "identifier":
            binding = self.declare(pattern, kind, whole, space=VALUE, type=declared, value=value, scope=scope)
            may_change = not self.is_javascript and not self.source.startswith(b"const", whole.start_byte)
            if self.adopt(binding).inner == NOWHERE and may_change and not declared:
                # Later assignments must fit the first value's type.
                binding.type, binding.value = terms.type_of(value), None
        else:
            self.destructure(pattern, terms.typed(declared) or value, kind, whole, scope)

    # Flow

    def on_if_statement(self, node: Node) -> Term | None:
        arms: list[tuple[Node | None, Node | None]] = []
        arm: Node | None = node
        while arm and arm.type == "if_statement":
            arms.append((arm.child_by_field_name("condition"), arm.child_by_field_name("consequence")))
            alternative = arm.child_by_field_name("alternative")
            arm = alternative.named_children[-1] if alternative and alternative.named_child_count else None
        self.arms(node, [*arms, (None, arm)])
        return None

    def on_do_statement(self, node: Node) -> Term | None:
        self.record.repeated.append(node.byte_range)
        self.visit_children(node)
        return None

    def on_while_statement(self, node: Node) -> Term | None:
        self.record.repeated.append(node.byte_range)
        self.arms(node, [(node.child_by_field_name("condition"), node.child_by_field_name("body"))])
        return None

    def on_for_statement(self, node: Node) -> Term | None:
        condition = node.child_by_field_name("condition")
        self.record.repeated.append((condition.start_byte if condition else node.start_byte, node.end_byte))
        with self.open("block", node), self.branching(node.end_byte, node.end_byte):
            for child in node.named_children:
                if child == condition:
                    self.assume_all(self.test(child).if_true, child.end_byte)
                else:
                    self.visit(child)
        return None

    def on_for_in_statement(self, node: Node) -> Term | None:
        field = node.child_by_field_name
        left, word, operator, items = field("left"), field("kind"), field("operator"), self.visit(field("right"))
        value = terms.element(items) if operator and operator.type == "of" else vocabulary.STRING
        self.record.repeated.append(node.byte_range)
        with self.open("block", node), self.branching(node.end_byte, node.end_byte):
            if left:
                home = self._home(is_hoisted=word is not None and word.type == "var")
                self.destructure(left, value, "variable" if word else None, left, home)
            self.visit(field("body"))
        return None

    def on_catch_clause(self, node: Node) -> Term | None:
        with self.open("block", node) as scope, self.branching(node.end_byte, node.end_byte):
            if parameter := node.child_by_field_name("parameter"):
                self.destructure(parameter, terms.typed(self.visit_field(node, "type")), "variable", parameter, scope)
            self.visit_field(node, "body")
        return None

    def on_switch_statement(self, node: Node) -> Term | None:
        subject, body = self.operand(node.child_by_field_name("value")), node.child_by_field_name("body")
        cases = [case for case in body.named_children if not case.is_extra] if body else []
        with self.open("block", node):
            entries, unmatched = self._entries(subject, cases)
            ways_out: list[tuple[Finding, ...]] = []
            ways_in: list[tuple[Finding, ...]] = []
            for case, entry in zip(cases, entries, strict=True):
                ways_in.append(entry)
                statements = case.children_by_field_name("body") if case.type != "ERROR" else [case]
                if not statements:
                    continue
                with self.branching(case.end_byte, NEVER if self.returns(case) else node.end_byte):
                    self.assume_all(on_every(ways_in), statements[0].start_byte)
                    for statement in statements:
                        self.visit(statement)
                # A `break` may stand anywhere in a case, even in one that ends by returning.
                may_break = self.source.find(b"break", *case.byte_range) >= 0
                ways_out += ways_in if may_break else []
                ways_in = [] if self.exits(case) else ways_in
        if any(map(self.returns, cases)):
            has_default = any(case.type == "switch_default" for case in cases)
            self.join(node, [*ways_out, *ways_in, *([] if has_default else [unmatched])])
        return None

    def _entries(
        self, subject: Term | None, cases: list[Node]
    ) -> tuple[list[tuple[Finding, ...]], tuple[Finding, ...]]:
        """What it shows that each case is the one chosen, and that none is."""
        labels = [case.child_by_field_name("value") for case in cases]
        tests: list[Test] = []
        unmatched: tuple[Finding, ...] = ()
        if subject == terms.External("true"):
            for label in labels:
                tests.append(self.test_given(unmatched, label))
                unmatched += tests[-1].if_false
        else:
            values = [self.operand(label) for label in labels]
            tests = [self.equals(subject, [value]) for value in values]
            unmatched = self.equals(subject, [v for v, label in zip(values, labels, strict=True) if label]).if_false
        return [test.if_true if label else unmatched for test, label in zip(tests, labels, strict=True)], unmatched

    # Namespaces

    def on_internal_module(self, node: Node) -> Term | None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        names: list[Node] = []
        while name and name.type != "string":
            names.insert(0, name.children[-1] if name.child_count else name)
            name = name.children[0] if name.child_count else None
        scope = self.scope if names else self.add_scope("namespace", node)
        for part in names:
            with self.inside(scope):
                binding = self.declare(part, "namespace", node)
                scope = self.add_scope("namespace", node, binding)
            # Blocks of one name see each other's members.
            self.wildcard(terms.Name(binding.name, NOWHERE, binding.scope, ANY), scope)
        if body:
            with self.inside(scope):
                self.visit_children(body)
        return None

    on_module = on_internal_module

    def on_ambient_declaration(self, node: Node) -> Term | None:
        body = node.children[-1]
        if body.type != "statement_block":
            return self.visit_last(node)
        with self.open("namespace", node) as scope:
            scope.key = vocabulary.GLOBAL
            self.visit_children(body)
        return None

    # Modules

    def on_import_statement(self, node: Node) -> Term | None:
        source = node.child_by_field_name("source")
        module = (
            vocabulary.imported(self.unquoted(source), statement_form(self.source, source.end_byte)) if source else None
        )
        for clause in node.named_children:
            if clause.type == "import_require_clause":
                self.declare(
                    clause.children[0],
                    "import",
                    node,
                    value=vocabulary.required(self.unquoted(clause.named_children[-1])),
                )
            for part in clause.named_children if clause.type == "import_clause" else ():
                if part.type == "identifier":
                    self.declare(part, "import", node, value=terms.attribute(module, vocabulary.DEFAULT))
                elif part.type == "namespace_import":
                    self.declare(part.children[-1], "import", node, value=module)
                else:
                    self._specifiers(part, module, node, self.scope)
        return None

    def on_import_alias(self, node: Node) -> Term | None:
        children = node.named_children
        self.declare(children[0], "import", node, value=self.in_any_space(self.visit(children[-1])))
        return None

    def _specifiers(self, listing: Node, module: Term | None, whole: Node, scope: Scope) -> None:
        for specifier in listing.named_children:
            if name := specifier.child_by_field_name("name"):
                use = self.mark(self.member(module, name) if module else self.name(name), "import")
                self.declare(specifier.child_by_field_name("alias") or name, "import", whole, value=use, scope=scope)

    def on_export_statement(self, node: Node) -> Term | None:
        source, declaration = node.child_by_field_name("source"), node.child_by_field_name("declaration")
        module = (
            vocabulary.imported(self.unquoted(source), statement_form(self.source, source.end_byte)) if source else None
        )
        exports = self.scope if self.scope.index else self.exports
        words = {child.type for child in node.children}
        if "*" in words:
            self.wildcard(module, exports)
        for child in node.named_children:
            if child.type == "export_clause":
                self._specifiers(child, module, node, exports)
            elif child.type == "namespace_export":
                self.declare(child.children[-1], "import", node, value=module, scope=exports)
            elif child == declaration:
                self.visit(child)
                for name in _declared_names(child) if exports is self.exports else ():
                    self._export_name(
                        vocabulary.DEFAULT if "default" in words else self.text(name), self.text(name), node
                    )
            elif child.type == "decorator":
                self.visit(child)
            elif child != source and not child.is_extra and words & {"default", "="}:
                self.export_value(
                    vocabulary.DEFAULT if "default" in words else vocabulary.WHOLE_EXPORT, self.visit(child), node
                )
        return None

    def _export_name(self, exported: str, name: str, whole: Node) -> None:
        # Overloads and merged declarations export one name several times.
        if exported not in self.exports.names:
            self.declare_hidden(exported, "import", whole, value=terms.Name(name, NOWHERE, 0, ANY), scope=self.exports)


def _declared_names(node: Node) -> list[Node]:
    if node.type == "ambient_declaration" and node.named_child_count:
        return _declared_names(node.named_children[-1])
    if node.type in ("lexical_declaration", "variable_declaration"):
        declarators = [child for child in node.named_children if child.type == "variable_declarator"]
        return [name for declarator in declarators for name in bound_names(declarator.children[0])]
    name = node.named_child(0) if node.type == "import_alias" else node.child_by_field_name("name")
    while name and name.child_count:
        name = name.children[0]
    return [name] if name else []
