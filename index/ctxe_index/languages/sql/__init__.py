"""SQL: what `CREATE` makes, the columns of tables, and queries with a `-- name:` line.

Dialects share the heads of these statements and little else, so no grammar is used: the one for tree-sitter fails on
stored procedures, PL/pgSQL, T-SQL and SQLite's own clauses.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from ctxe_index.languages.sql.statements import NAME, Statement, code_of, statements_in, without_data
from ctxe_index.model.facts import Facts, Import, Kind
from ctxe_index.model.links import UNRESOLVED, Link, Tree
from ctxe_index.syntax.parsing import TOP, Collector, Owner, one_line

_KINDS: dict[bytes, Kind] = {
    b"table": "table",
    b"view": "table",
    b"type": "type",
    b"domain": "type",
    b"schema": "namespace",
    b"package": "namespace",
    b"index": "variable",
    b"sequence": "variable",
    b"policy": "variable",
}
_NAME = re.compile(NAME)
_PUNCTUATION = re.compile(rb"[(),]")
_NO_COLUMN = re.compile(
    rb"(?i)(?:constraint|primary|foreign|unique|check|like|exclude|fulltext|spatial|period\s+for|partition)\b"
    rb"|(?:key|index)\b\s*(?!\w*char\b|decimal|numeric)(?:%s)?\s*\(|\w+\s*=" % NAME
)
_COLUMN_LIST = re.compile(rb"(?i)\s*(?:as\s*|using\s+\w+\s*|on\s+cluster\s+\S+\s*)?\((?!\s*(?:select|with)\b)")
_ADDED = re.compile(rb"(?i)\badd\s+(?:column\s+)?(?:if\s+not\s+exists\s+)?(?=%s)" % NAME)
_BODY = re.compile(rb"(?i)\s(?:as|is|begin|language)\b|;")
_ENUM = re.compile(rb"(?i)\s+as\s+enum\b")
_QUERY = re.compile(rb"(?m)^--[ \t]*name:[ \t]*([\w-]+).*")


def extract(source: bytes, extension: str) -> Facts:
    reader = _Reader(without_data(source))
    for statement in statements_in(reader.code):
        reader.statement(statement)
    reader.named_queries()
    return Facts(reader.symbols.in_order())


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    return UNRESOLVED


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source, self.code = source, code_of(source)
        self._breaks = [found.start() for found in re.finditer(b"\n", source)]
        self._lines = source.split(b"\n")
        self.symbols = Collector()

    def statement(self, statement: Statement) -> None:
        verb, noun, start, (name_start, name_end), end = statement
        code = self.code
        *qualifiers, name = _NAME.finditer(code, name_start, name_end)
        schema = [self._text(qualifier) for qualifier in qualifiers]
        if verb == b"alter":
            table = Owner(".".join([*schema, self._text(name)]))
            for first, last in self._items(name_end, end):
                if added := _ADDED.search(code, first, last):
                    self._column(table, added.end(), last, (start, end))
            return
        kind = "enum" if _ENUM.match(code, name_end) else _KINDS.get(noun, "function")
        columns = _COLUMN_LIST.match(code, name_end, end) if noun in (b"table", b"type") else None
        body = _BODY.search(code, name_end, end) if kind != "enum" else None
        stop = name_end if columns or noun == b"view" else body.start() if body else end
        signature = one_line(self._source if kind == "enum" else code, start, stop).rstrip(";")
        owner = self._add(TOP._replace(container=".".join(schema)), name, kind, start, end, signature)
        for first, last in self._items(columns.end(), end) if columns else ():
            self._column(owner, first, last)

    def named_queries(self) -> None:
        queries = list(_QUERY.finditer(self._source))
        for query, limit in zip(queries, [*(query.start() for query in queries[1:]), len(self.code)], strict=False):
            end = query.end() + len(self.code[query.end() : limit].rstrip())
            if end > query.end() and (name := re.compile(rb"[\w-]+").match(self._source, query.start(1))):
                self._add(TOP, name, "function", query.start(), end, one_line(query[0], 2, len(query[0])).strip())

    def _column(self, table: Owner, start: int, end: int, extent: tuple[int, int] | None = None) -> None:
        if (name := _NAME.match(self.code, start, end)) and not _NO_COLUMN.match(self.code, start, end):
            self._add(table, name, "field", *(extent or (start, end)), one_line(self._source, start, end).rstrip(";"))

    def _items(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The stretches between commas, up to the bracket that closes the list, without the space around them."""
        depth = 0
        for at in [*(mark.start() for mark in _PUNCTUATION.finditer(self.code, start, end)), end]:
            mark = self.code[at : at + 1] if at < end else b""
            depth += (mark == b"(") - (mark == b")")
            if depth < 0 or not mark or (mark == b"," and not depth):
                text = self.code[start:at]
                yield at - len(text.lstrip()), start + len(text.rstrip())
                start = at + 1
            if depth < 0:
                return

    def _add(self, owner: Owner, name: re.Match[bytes], kind: Kind, start: int, end: int, signature: str) -> Owner:
        at = name.start() + (name[0][:1] in b'"`[')
        row, first, last = (bisect_left(self._breaks, offset) for offset in (at, start, end - 1))
        if not self._source[self._source.rfind(b"\n", 0, start) + 1 : start].strip():
            while first and self._lines[first - 1].lstrip().startswith(b"--"):
                first -= 1
        column = at - self._source.rfind(b"\n", 0, at) - 1
        return self.symbols.add(owner, self._text(name), kind, (row, column), first, last, signature)

    def _text(self, name: re.Match[bytes]) -> str:
        return name[0].strip(b'"`[]').decode(errors="replace")
