"""Lowers imports."""

from tree_sitter import Node

from ctxe_index.languages.python.scopes.lowering.builder import PythonBuilder
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.terms import Term


def on_import_statement(builder: PythonBuilder, node: Node) -> Term | None:
    for imported in node.children_by_field_name("name"):
        alias = imported.child_by_field_name("alias")
        names = (imported.named_children[0] if alias else imported).named_children
        modules = _modules(builder, "", names)
        builder.declare(alias or names[0], "import", node, value=modules[-1 if alias else 0])
    return None


def on_import_from_statement(builder: PythonBuilder, node: Node) -> Term | None:
    origin = node.child_by_field_name("module_name")
    if origin is None:
        return None
    dots, names = "", origin.named_children
    if origin.type == "relative_import":
        dots = "." * builder.text(names[0]).count(".")
        names = names[-1].named_children
    module = _modules(builder, dots, names)[-1]
    for imported in node.children_by_field_name("name"):
        name = imported.named_children[0]
        use = builder.mark(builder.member(module, name), "import")
        builder.declare(imported.child_by_field_name("alias") or name, "import", node, value=use)
    if node.named_children[-1].type == "wildcard_import":
        # A later one overrides an earlier one.
        builder.scope.wildcards = (module, *builder.scope.wildcards)
    return None


def _modules(builder: PythonBuilder, dots: str, names: list[Node]) -> list[Term]:
    """The module that each part of a dotted name leads to."""
    modules: list[Term] = []
    specifier = dots
    for name in names:
        specifier += builder.text(name)
        modules.append(terms.Module(Import(specifier, 0)))
        builder.mark(builder.spelled(modules[-1], name), "import")
        specifier += "."
    return modules or [terms.Module(Import(dots, 0))]


on_future_import_statement = PythonBuilder.skip
