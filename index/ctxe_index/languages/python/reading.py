"""The symbols and imports of a Python file. Most nodes lie in function bodies, which are seldom entered."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.base.notebooks import NOTEBOOK
from ctxe_index.languages.python.grammar import parse_python
from ctxe_index.languages.python.layout import SCRIPT
from ctxe_index.languages.python.magics import without_magics
from ctxe_index.languages.python.skeleton import may_declare, skeleton_of
from ctxe_index.languages.python.statements import Statement, split_statements, without_comments_before_outdented
from ctxe_index.model.facts import Facts, Import, Kind
from ctxe_index.syntax.parsing import TOP, Collector, Owner, first_part, header, one_line, parse, short_head

if TYPE_CHECKING:
    from tree_sitter import Node

_COMPOUND = frozenset(
    {
        "ERROR",
        "block",
        "case_clause",
        "elif_clause",
        "else_clause",
        "except_clause",
        "finally_clause",
        "for_statement",
        "if_statement",
        "match_statement",
        "try_statement",
        "while_statement",
        "with_statement",
    }
)
_PATTERNS = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"})
_HOLDS_VARIABLES = (None, "class")

_PROPERTY = re.compile(rb"@[\w.]*(?:[pP]roperty|\.setter|\.getter|\.deleter)\b")
_MAIN_GUARD = re.compile(rb"\nif\W+__name__\W+__main__")
_FILE_PRAGMA = re.compile(rb"#!|#.*coding[:=]")
_DOCSTRING_BELOW = re.compile(rb"\n[ \t]*r?[\"']")
_NAME = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*"
_BROKEN_DEFINITION = re.compile(rb"(?:async[ \t]+)?(def|class)[ \t]+(%s)" % _NAME)
_BROKEN_ASSIGNMENT = re.compile(rb"(%s)[ \t]*(?::[^=\n]+)?=(?!=)[ \t]*" % _NAME)
_LISTED_NAME = re.compile(r",(?>[\s(\\]|#.*)*+([^\s,)#\\]+)|#.*")
_BROKEN_IMPORT = re.compile(rb"from[ \t]+([\w.\x80-\xff]+)[ \t]+import\b")


def extract(source: bytes, extension: str) -> Facts:
    source = without_magics(source) if extension == NOTEBOOK else source
    reader = _Reader(skeleton_of(source))
    root = parse(reader.source, "python")
    if root.has_error:
        reader = _Reader(without_comments_before_outdented(source))
        root = parse_python(reader.source)
    if root.has_error:
        reader.recover()
    else:
        reader.walk(root, TOP)
    imports = sorted(reader.imports, key=lambda statement: statement.line)
    runs = extension == NOTEBOOK or source.startswith(b"#!") or _MAIN_GUARD.search(source)
    is_script = runs and not any(statement.specifier.startswith(".") for statement in imports)
    return Facts(reader.symbols.in_order(), imports, (SCRIPT,) if is_script else ())


class _Reader:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.symbols = Collector()
        self.imports: list[Import] = []

    def walk(self, root: Node, outermost: Owner) -> None:
        pending = [(root, outermost)]
        while pending:
            parent, owner = pending.pop()
            holds_variables = owner.kind in _HOLDS_VARIABLES
            for node in parent.named_children:
                form = node.type
                if form == "expression_statement":
                    if holds_variables:
                        self._assignment(node, owner)
                elif form in ("function_definition", "decorated_definition", "class_definition"):
                    self._definition(node, owner, pending)
                elif form in ("import_from_statement", "future_import_statement"):
                    self._from_import(node)
                elif form == "import_statement":
                    line = node.start_point[0] + 1
                    self.imports += [Import(name, line) for name in self._imported_names(node)]
                elif form in _COMPOUND:
                    if holds_variables or form == "block" or may_declare(self.source, *node.byte_range):
                        pending.append((node, owner))
                elif form == "type_alias_statement" and holds_variables:
                    self._type_alias(node, owner)

    def recover(self) -> None:
        """Parse each statement alone, since one open bracket can make the parser give up on all that follow it."""
        pending = [(statement, TOP) for statement in split_statements(self.source)]
        while pending:
            statement, owner = pending.pop()
            root = parse_python(self.source, statement.start, statement.end, statement.first_row)
            if root.has_error:
                inner = self._broken(statement, root, owner)
                pending += [(member, inner) for member in statement.body]
            else:
                self.walk(root, owner)

    def _broken(self, statement: Statement, root: Node, owner: Owner) -> Owner:
        """Read what the first words of a statement declare. Returns the owner of its body."""
        source, head, head_end = self.source, statement.head, statement.head_end
        kind: Kind
        if found := _BROKEN_DEFINITION.match(source, head):
            name, name_start = found[2].decode(), found.start(2)
            kind = "class" if found[1] == b"class" else self._function_kind(name, owner, statement.start, head)
            signature = one_line(source, head, head_end).removesuffix(":")
        elif owner.kind in _HOLDS_VARIABLES and (found := _BROKEN_ASSIGNMENT.match(source, head)):
            name, name_start = found[1].decode(), head
            kind = _variable_kind(name, b"", owner)
            signature = short_head(source, head, found.end(), head_end)
        else:
            if found := _BROKEN_IMPORT.match(source, head):
                names = re.findall(rb"[(,]\s*(%s)" % _NAME, b"," + source[found.end() : head_end])
                self.imports.append(Import(found[1].decode(), statement.row + 1, tuple(map(bytes.decode, names))))
            elif not statement.body:
                self.walk(root, owner)
            return owner
        line_start = source.rfind(b"\n", 0, head) + 1
        first = self._comment_start(statement.start + head - line_start, statement.first_row, head - line_start)
        point = (statement.row, name_start - line_start)
        return self.symbols.add(owner, name, kind, point, first, statement.last_row, signature)

    def _definition(self, whole: Node, owner: Owner, pending: list[tuple[Node, Owner]]) -> None:
        node = whole.child_by_field_name("definition") or whole
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name_node is None or body is None:
            return
        name, start, head = self._text(name_node), whole.start_byte, node.start_byte
        is_class = node.type == "class_definition"
        kind = "class" if is_class else self._function_kind(name, owner, start, head)
        first = self._comment_start(start, *whole.start_point)
        signature = header(self.source, node, head, body.start_byte, b"#").removesuffix(":")
        inner = self.symbols.add(owner, name, kind, name_node.start_point, first, whole.end_point[0], signature)
        if is_class or may_declare(self.source, *node.byte_range):
            pending.append((body, inner))

    def _function_kind(self, name: str, owner: Owner, decorators: int, head: int) -> Kind:
        if owner.kind != "class":
            return "function"
        if decorators < head and _PROPERTY.search(self.source, decorators, head):
            return "property"
        return "constructor" if name == "__init__" else "method"

    def _assignment(self, statement: Node, owner: Owner) -> None:
        node = first_part(statement)
        targets = []
        value, annotation = None, None
        while node is not None and node.type == "assignment":
            targets.append(node.child_by_field_name("left"))
            annotation = node.child_by_field_name("type")
            node = value = node.child_by_field_name("right")
        if not targets:
            return
        source = self.source
        start, end = statement.byte_range
        signature = short_head(source, start, value.start_byte if value else end, end)
        first, last = self._comment_start(start, *statement.start_point), self._docstring_end(statement)
        declared = source[annotation.start_byte : annotation.end_byte] if annotation else b""
        for target in targets:  # The list grows by the parts of each pattern.
            if target is None:
                continue
            if target.type == "identifier":
                name = self._text(target)
                kind = _variable_kind(name, declared, owner)
                self.symbols.add(owner, name, kind, target.start_point, first, last, signature)
            elif target.type in _PATTERNS:
                targets += target.named_children

    def _type_alias(self, node: Node, owner: Owner) -> None:
        name, value = node.child_by_field_name("left"), node.child_by_field_name("right")
        while name is not None and name.type in ("type", "generic_type"):
            name = first_part(name)
        # The grammar also takes `type(x).y = z` for an alias.
        if name is not None and name.type == "identifier" and value is not None:
            first = self._comment_start(node.start_byte, *node.start_point)
            signature = short_head(self.source, node.start_byte, value.start_byte, node.end_byte)
            last = self._docstring_end(node)
            self.symbols.add(owner, self._text(name), "type", name.start_point, first, last, signature)

    def _from_import(self, node: Node) -> None:
        module = node.child_by_field_name("module_name")
        specifier = self._dotted(module) if module else "__future__"
        # A third of a file's names stand in these lists, and the text gives them faster than the nodes.
        listed = self.source[module.end_byte if module else node.start_byte : node.end_byte].partition(b"import")[2]
        names = [name for name in _LISTED_NAME.findall("," + listed.decode(errors="replace")) if name]
        self.imports.append(Import(specifier, node.start_point[0] + 1, tuple(names) or ("*",)))

    def _imported_names(self, node: Node) -> list[str]:
        return [self._dotted(name.child_by_field_name("name") or name) for name in node.children_by_field_name("name")]

    def _dotted(self, node: Node) -> str:
        text = self._text(node)
        return "".join(text.replace("\\", "").split()) if " " in text or "\n" in text else text

    def _text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def _comment_start(self, start: int, row: int, column: int) -> int:
        """The first row of the comment directly above a statement, at its indentation."""
        source = self.source
        below = start - column
        while row:
            above = source.rfind(b"\n", 0, below - 1) + 1
            if not source.startswith(b"#", above + column, below) or source[above : above + column].strip():
                break
            if row <= 2 and _FILE_PRAGMA.match(source, above):
                break
            below, row = above, row - 1
        return row

    def _docstring_end(self, statement: Node) -> int:
        """A variable's last row: that of the string directly under it, where there is one."""
        row = statement.end_point[0]
        if _DOCSTRING_BELOW.match(self.source, statement.end_byte):
            below = statement.next_named_sibling
            if below is not None and (string := first_part(below)) is not None and string.type == "string":
                return below.end_point[0]
        return row


def _variable_kind(name: str, annotation: bytes, owner: Owner) -> Kind:
    if annotation.endswith(b"TypeAlias"):
        return "type"
    if owner.kind == "class":
        return "field"
    return "constant" if name.isupper() or annotation.partition(b"[")[0].endswith(b"Final") else "variable"
