"""Lowers `match` statements."""

import re

from tree_sitter import Node

from ctxe_index.languages.python.scopes.lowering.builder import PythonBuilder
from ctxe_index.languages.python.scopes.lowering.conditions import equals
from ctxe_index.languages.python.scopes.lowering.targets import SEQUENCES, target
from ctxe_index.languages.python.scopes.lowering.types import constants_in
from ctxe_index.model import terms
from ctxe_index.model.record import NEVER
from ctxe_index.model.terms import Term
from ctxe_index.syntax.conditions import Finding, Test

_CAPTURE = re.compile(r"(?:\w+\s*=\s*)?(?!True|False|None)[^\W\d]\w*")


def on_match_statement(builder: PythonBuilder, node: Node) -> Term | None:
    subjects = [builder.visit(subject) for subject in node.children_by_field_name("subject")]
    subject = subjects[0] if len(subjects) == 1 else terms.tuple_of(subjects)
    body = node.child_by_field_name("body")
    ways: list[tuple[Finding, ...]] = []
    classes: list[Term | None] = []
    values: list[Node] = []
    takes_all = False
    cases = [case for case in body.named_children if not case.is_extra] if body else []

    def unmatched() -> tuple[Finding, ...]:
        by_class = Test.of_type(subject, terms.union(classes)).if_false if classes else ()
        return by_class + equals(builder, subject, values).if_false

    for case in cases:
        patterns = [child for child in case.named_children if child.type == "case_pattern"]
        options = _options(patterns[0]) if len(patterns) == 1 else []
        suite, findings = case.children[-1], unmatched()
        with builder.branching(case.end_byte, NEVER if builder.returns(suite) else node.end_byte):
            builder.assume_all(findings, case.start_byte)
            for child in case.named_children:
                if child.type == "case_pattern":
                    matched = _pattern(builder, child, subject)
                    shown = equals(builder, subject, options).if_true + ((subject, matched),) * (matched is not subject)
                elif child.type == "if_clause":
                    shown = builder.test(child.children[-1]).if_true
                else:
                    builder.visit(child)
                    continue
                builder.assume_all(shown, child.end_byte)
                findings += shown
        ways += [] if builder.exits(suite) else [findings]
        if not case.child_by_field_name("guard"):
            takes_all |= any(_CAPTURE.fullmatch(builder.text(option)) for option in options)
            values += [option for option in options if constants_in(builder, [option])]
            classes += [_whole_class(builder, option) for option in options if option.type == "class_pattern"]
    if len(ways) < len(cases):
        builder.join(node, ways if takes_all else [*ways, unmatched()])
    return None


def _whole_class(builder: PythonBuilder, pattern: Node) -> Term | None:
    """The class of a pattern that matches all its instances, once the pattern has been visited."""
    name, *parts = pattern.named_children
    is_plain = all(_CAPTURE.fullmatch(builder.text(part)) for part in parts)
    last = name.named_children[-1]
    uses = builder.record.uses.get(builder.text(last), ()) if is_plain else ()
    return next((use for use in reversed(uses) if use.at == last.start_byte), None)


def _pattern(builder: PythonBuilder, node: Node, subject: Term | None) -> Term | None:
    """Bind a pattern's names, and return what the subject is once it has matched."""
    kind, children = node.type, node.named_children
    if kind == "identifier" or (kind == "dotted_name" and len(children) == 1):
        target(builder, children[0] if children else node, subject, node)
    elif kind == "dotted_name":
        _dotted(builder, children)
    elif kind == "class_pattern":
        subject = terms.Narrow(subject, _dotted(builder, children[0].named_children))
        for child in children[1:]:
            keyword = child.named_child(0) if child.named_child_count else None
            if keyword and keyword.type == "keyword_pattern":
                label, *patterns = keyword.named_children
                field = builder.member(subject, label)
                for pattern in patterns:
                    _pattern(builder, pattern, field)
            else:
                _pattern(builder, child, None)
    elif kind == "as_pattern":
        subject = _pattern(builder, children[0], subject)
        target(builder, children[-1], subject, node)
    elif kind in ("case_pattern", "union_pattern") and children:
        return terms.union([_pattern(builder, child, subject) for child in children])
    else:
        for child in children:
            _pattern(builder, child, terms.element(subject) if kind in SEQUENCES else None)
    return subject


def _dotted(builder: PythonBuilder, names: list[Node]) -> Term | None:
    term: Term | None = None
    for name in names:
        term = builder.member(term, name) if term else builder.name(name)
    return term


def _options(pattern: Node) -> list[Node]:
    """The alternatives of `a | b`."""
    while pattern.type in ("case_pattern", "as_pattern") and pattern.named_child_count:
        pattern = pattern.named_children[0]
    return pattern.named_children if pattern.type == "union_pattern" else [pattern]
