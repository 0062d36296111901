"""The entries of a config that does not parse, by its layout: a broken file, a template, or YAML of over 32,767
lines, which the grammar cannot count."""

import re

from ctxe_index.languages.config.entries import Entry, toml_key, unquoted

_QUOTED = rb""""(?:[^"\\]|\\.)*"|'[^']*'"""
_ITEM = re.compile(rb"-(?: +|$)|[\[{]\s*$")
_KEY = re.compile(rb"""(?:(%s) *:|([^\s"'\[\]{}](?:(?! #).)*?) *:(?= |$)) *(.*)""" % _QUOTED)
_OPENS_TEXT = re.compile(rb"""[|>].*|"(?:[^"\\]|\\.)*\\?|'(?:[^']|'')*""")
_NO_VALUE = re.compile(rb"(?:[&!]\S* *)*[\[{]?")
_COMMENT_OR_COMMA = re.compile(rb"(%s)|(?:^| +)#.*|,\s*$" % _QUOTED)
_TOML_KEY = rb"(?:[\w-]+|%s)(?: *\. *(?:[\w-]+|%s))*" % (_QUOTED, _QUOTED)
_HEADER = re.compile(rb"(\[\[?) *(%s) *\]{0,2}\s*(?:#.*)?" % _TOML_KEY)
_ASSIGNMENT = re.compile(rb"(%s) *= *(.*)" % _TOML_KEY)


def by_indentation(lines: list[bytes]) -> list[Entry]:
    """The documents of YAML, or of JSON that has a key a line."""
    documents = [Entry((), 0, -1, 0)]
    open_entries = documents[:]
    for row, line in enumerate(lines):
        text = line.strip()
        column, inner = len(line) - len(line.lstrip()), open_entries[-1]
        if line.startswith(b"---"):
            documents.append(Entry((), row, -1, row))
            open_entries = documents[-1:]
            continue
        if column <= inner.column or not _OPENS_TEXT.fullmatch(inner.value):
            is_template = text.startswith((b"{{", b"{%"))
            if not text or text.startswith((b"#", b"//", b"/*", b"* ", b"*/")) or line.rstrip() in (b"{", b"["):
                continue
            if not is_template:
                _read_line(open_entries, row, column, text)
            elif column <= inner.column:
                continue
        for entry in open_entries:
            entry.last = row
        if text[:1] in b"]}" and open_entries[-1].column == column:
            open_entries.pop()
    return documents


def _read_line(open_entries: list[Entry], row: int, column: int, text: bytes) -> None:
    # A dash, or a closing bracket, may stand in the column of the key that it belongs to.
    is_closer, is_dash = text[:1] in b"]}", text[:2] in (b"-", b"- ")
    while (inner := open_entries[-1]).column > column or (
        inner.column == column and not is_closer and not (is_dash and inner.key)
    ):
        open_entries.pop()
    if open_entries[-1].value and _KEY.match(text):  # It is indented too far.
        open_entries.pop()
    while item := _ITEM.match(text):
        siblings = open_entries[-1].children
        siblings.append(Entry((), row, column, row, index=len(siblings)))
        open_entries.append(siblings[-1])
        column, text = column + item.end(), text[item.end() :]
    if pair := _KEY.match(text):
        value = _COMMENT_OR_COMMA.sub(rb"\1", pair[3])
        entry = Entry((unquoted(pair[1] or pair[2]),), row, column, row, b"" if _NO_VALUE.fullmatch(value) else value)
        open_entries[-1].children.append(entry)
        open_entries.append(entry)


def by_headers(lines: list[bytes]) -> Entry:
    """A TOML document."""
    table = document = Entry((), 0, 0, 0)
    quotes = 0
    for row, line in enumerate(lines):
        text = line.strip() if quotes % 2 == 0 else b""
        column = len(line) - len(line.lstrip())
        quotes += line.count(b'"""') + line.count(b"'''")
        is_outer = not table.children or column <= table.children[-1].column
        if is_outer and (header := _HEADER.fullmatch(text)):
            table = Entry(toml_key(header[2]), row, column, row, index=0 if header[1] == b"[[" else None)
            document.children.append(table)
        elif is_outer and (pair := _ASSIGNMENT.match(text)):
            table.children.append(Entry(toml_key(pair[1]), row, column, row, _COMMENT_OR_COMMA.sub(rb"\1", pair[2])))
        for entry in (table, *table.children[-1:]) if line.strip()[:1] not in (b"", b"#") else ():
            entry.last = row
    return document
