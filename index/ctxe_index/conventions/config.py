"""In a config, a value such as `shop.cli:main` names a symbol of Python's, as a dotted string there does."""

import re

from ctxe_index.conventions.python.dotted_strings import DOTTED, DottedStrings, add_uses
from ctxe_index.model.record import Record
from ctxe_index.resolve.values import Entity
from ctxe_index.syntax.builder import Builder

_VALUE = re.compile(rf"""#.*|(?<=[=:\-\[,\n])[ \t]*+(["']?)({DOTTED})\1(?=[ \t]*+(?:[,\]}}#]|$))""", re.MULTILINE)


class DottedValues(DottedStrings):
    only_uses = True

    def lower(self, source: bytes, extension: str) -> Record:
        record, text = Builder(source).record, source.decode()
        at = counted = 0
        for value in _VALUE.finditer(text):
            if value[2]:
                at, counted = at + len(text[counted : value.start(2)].encode()), value.start(2)
                add_uses(record, value[2], at, 0)
        return record

    def may_use(self, text: str, name: str, *, member: bool) -> bool:
        return any(name in (value[2] or "") for value in _VALUE.finditer(text))

    def may_use_unimported(self, path: str, text: str, declared: Entity, name: str) -> bool:
        return True


RULES = DottedValues()
