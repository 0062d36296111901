"""The syntax trees of C and C++, as both the symbols and navigation read them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.languages.c.heads import macro_likeness
from ctxe_index.languages.c.preprocessor import Preprocessed, preprocess
from ctxe_index.languages.c.recovery import repair
from ctxe_index.languages.c.tokens import COMMENT, LITERAL
from ctxe_index.model.facts import Kind
from ctxe_index.syntax.parsing import first_part, parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

CLASS_KINDS: dict[str, Kind] = {
    "class_specifier": "class",
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "enum_specifier": "enum",
}
TEMPLATES = ("template_type", "template_function", "template_method")

_ONLY_CPP = re.compile(
    COMMENT + b"|" + LITERAL + rb"|(?P<cpp>\w::[\w~]|\btemplate\s*<|\bnamespace\s*(?:\w+\s*)?\{|\busing\s+\w+\s*[\w=]"
    rb"|\bclass\s+\w+\s*[\w{:;]|\b(?:public|private|protected)\s*:(?!\s*\d)|\b(?:virtual|constexpr|explicit)\s+[\w~]"
    rb"|\boperator\s*[-+=<(\[]\S?\s*\(|\)\s*(?:const|override|noexcept)\s*[{;]|\bstruct\s+[\w ]+:\s*[A-Za-z]"
    rb"|[(,]\s*const\s+\w+\s*&|\bstruct\s+\w+\s*\{[^{}()]*\([^(){}]*\)\s*[{:]|\bextern\s*\"C\+\+\")",
    re.DOTALL,
)
# CUDA's `kernel<<<blocks, threads>>>(data)` is read as two calls.
_LAUNCH = re.compile(rb"<<<([^;{}]{1,400}?)>>>(?=\s*\()")
_NAMES = frozenset(
    {"identifier", "field_identifier", "type_identifier", "primitive_type", "qualified_identifier"}
    | {"destructor_name", "operator_name", "operator_cast", "structured_binding_declarator", *TEMPLATES}
)


class Parsed(NamedTuple):
    root: Node
    is_cpp: bool
    directives: Preprocessed
    lone_macros: list[int]


class Declarator(NamedTuple):
    name: Node | None
    """With its qualifiers."""
    layers: list[Node]
    """The pointers, arrays and parameter lists, from the type inwards to the name."""
    value: Node | None

    @property
    def function(self) -> Node | None:
        """The part with the parameters, where it declares a function and no pointer to one."""
        return self.layers[-1] if self.layers and self.layers[-1].type.endswith("function_declarator") else None


def parse_file(source: bytes, extension: str, *, skip_bodies: bool = False) -> Parsed:
    directives = preprocess(_LAUNCH.sub(rb"  (\1)  ", source) if b"<<<" in source else source)
    is_cpp = _looks_like_cpp(directives.code) if extension == ".h" else extension != ".c"
    parsed = _parse_as(directives, is_cpp, skip_bodies)
    if extension == ".h" and not is_cpp and parsed.root.has_error:
        # Both readers must come to the same verdict, so bodies have no say in it.
        as_c, as_cpp = (_error_count(_parse_as(directives, guess, True).root) for guess in (False, True))
        return _parse_as(directives, True, skip_bodies) if as_cpp < as_c else parsed
    return parsed


def _error_count(root: Node) -> int:
    count, waiting = 0, [root]
    while waiting:
        node = waiting.pop()
        count += node.is_error or node.is_missing
        waiting += [child for child in node.children if child.has_error]
    return count


def _parse_as(directives: Preprocessed, is_cpp: bool, skip_bodies: bool) -> Parsed:
    code, lone_macros = repair(directives.code, is_cpp=is_cpp, skip_bodies=skip_bodies)
    return Parsed(parse(code, "cpp" if is_cpp else "c"), is_cpp, directives, lone_macros)


def _looks_like_cpp(code: bytes) -> bool:
    return any(match.lastgroup == "cpp" for match in _ONLY_CPP.finditer(code))


def declarator(node: Node | None) -> Declarator:
    layers, value = [], None
    while node and node.type not in _NAMES:
        if node.type == "init_declarator":
            value = node.child_by_field_name("value")
        elif node.type.endswith(("pointer_declarator", "array_declarator", "function_declarator")):
            layers.append(node)
        inner = node.child_by_field_name("declarator")
        if not inner and node.type.endswith(
            ("reference_declarator", "parenthesized_declarator", "variadic_declarator")
        ):
            inner = node.named_children[-1] if node.named_child_count else None
        node = inner or (first_part(node) if node.type == "attributed_declarator" else None)
    last = split(node)[1] if node else None
    if last and last.type == "operator_cast":
        layers += declarator(last.child_by_field_name("declarator")).layers
    elif last and last.type == "pointer_type_declarator":
        return Declarator(last.child_by_field_name("declarator"), [*layers, last], value)
    return Declarator(node if node and not node.is_missing else None, layers, value)


def split(name: Node) -> tuple[list[Node], Node]:
    """The qualifiers of `a::b<T>::c<U>`, and the `c`."""
    qualifiers: list[Node] = []
    while name.type == "qualified_identifier" and (inner := name.child_by_field_name("name")):
        qualifiers += filter(None, [name.child_by_field_name("scope")])
        name = inner
    return qualifiers, bare(name)


def bare(name: Node) -> Node:
    """Without template arguments."""
    if name.type in ("dependent_name", "dependent_type"):
        name = first_part(name) or name
    return name.child_by_field_name("name") or name if name.type in TEMPLATES else name


def spelling(source: bytes, name: Node) -> str:
    """The same for each way to space an operator."""
    text = source[name.start_byte : name.end_byte].decode(errors="replace")
    if name.type not in ("operator_name", "operator_cast", "destructor_name"):
        return text
    text = text.partition("(")[0] if name.type == "operator_cast" else text
    return re.sub(r" (?!\w)|(?<!\w) ", "", " ".join(text.split()))


def macro_made_name(definition: Node, found: Declarator) -> Node | None:
    """In `CASE(group, name) { ... }` a macro makes the function, which goes by the last argument."""
    if definition.type != "function_definition" or not found.name:
        return None
    written, parameters = definition.child_by_field_name("type"), None
    if found.function and (not written or written.is_missing) and macro_likeness(found.name.text or b""):
        parameters = found.function.child_by_field_name("parameters")
    elif not found.function:
        return found.name
    names = [node for node in parameters.named_children if text_of(node).isidentifier()] if parameters else []
    return names[-1] if names else None


def has_word(node: Node, word: bytes) -> bool:
    """Whether a declaration is `static`, `extern` or `const`, say."""
    return any(child.child_count < 2 and child.type != "comment" and child.text == word for child in node.children[:6])


def with_template(node: Node) -> Node:
    while (parent := node.parent) and parent.type in ("template_declaration", "friend_declaration"):
        node = parent
    return node
