"""The template of a Vue component."""

import re

from ctxe_index.languages.components.names import camel_case, pascal_case
from ctxe_index.languages.components.scopes.markup import Attribute, Code, Name, Property, Region, Scanner, Span

_LOOP = re.compile(rb"\s*+(?:\((.*?)\)|(.*?))\s+(?:in|of)\s+(.*)", re.DOTALL)
_DIRECTIVE = re.compile(rb"(?:v-([\w-]+):?|([:@#.]))(?:\[([^\]]*)\]|([^.]*))")
_SHORTHANDS = {b":": b"bind", b".": b"bind", b"@": b"on", b"#": b"slot"}
_BUILT_IN = frozenset(b"bind cloak else else-if for html if is memo model on once pre show slot text".split())
_FUNCTION = re.compile(rb"\s*(?:async\s+)?function\b|\s*\{")
_IN_STYLE = re.compile(rb"""v-bind\(\s*(?:'([^'\n]*)'|"([^"\n]*)"|([\w$.]+))""")


class VueScanner(Scanner):
    opener = b"{{"

    def code_in_text(self, start: int) -> int:
        end = self.source.find(b"}}", start)
        if end < 0 or not self.depth:
            return len(self.source) if end < 0 else start + 2
        self.add(Code(Span(start + 2, end)))
        return end + 2

    def component(self, name: Span) -> str:
        text = self.text(name)
        return pascal_case(text) if "-" in text and ":" not in text else super().component(name)

    def element(self, name: Span, attributes: list[Attribute], end: int) -> bool:
        values = {self.text(attribute.name): attribute.value for attribute in attributes}
        if self.depth == 1:
            return self._block(self.text(name), values, end)
        if "v-pre" in values:
            return False
        if values.keys() & {"v-if", "v-else-if", "v-else"}:
            condition = values.get("v-if") or values.get("v-else-if")
            self.begin(Region(name.start, condition=condition, is_alternative="v-if" not in values))
        if (value := values.get("v-for")) and (loop := _LOOP.match(self.source, *value)):
            pattern = Span(*loop.span(1 if loop[1] is not None else 2))
            self.begin(Region(name.start, pattern=pattern, source=Span(*loop.span(3))))
        self.add_tag(name, [found for attribute in attributes if (found := self._attribute(attribute))])
        for text, value in values.items():
            if value and text.startswith(("#", "v-slot", "slot-scope")):
                self.begin(Region(name.start, pattern=value))
        return True

    def _block(self, name: str, values: dict[str, Span | None], end: int) -> bool:
        """An element at the top of the file."""
        if name == "script" and (parameters := values.get("generic")):
            self.add(Code(parameters, "type parameters"))
        if name == "style":
            for found in _IN_STYLE.finditer(self.source, end, self.after(b"</style", end)):
                self.add(Code(Span(*found.span(found.lastindex or 0))))
        if name == "template":
            self.begin(Region(end))
        language = values.get("lang")
        return name == "template" and (not language or self.text(language) == "html")

    def _attribute(self, attribute: Attribute) -> Property | None:
        """The property that it sets, if any. Other code in it is added at once."""
        name, value = attribute
        directive = _DIRECTIVE.match(self.source, *name)
        if not directive:
            return Property(Name(name, camel_case(self.text(name))), None)
        kind = directive[1] or _SHORTHANDS[directive[2]]
        if directive[3]:
            self.add(Code(Span(*directive.span(3))))
        if kind not in _BUILT_IN:
            spelled = Span(name.start, directive.end(1))
            self.add(Name(spelled, camel_case(self.text(spelled))))
        if kind in (b"bind", b"model") and directive[4]:
            key = Name(Span(*directive.span(4)), camel_case(directive[4].decode(errors="replace")))
            return Property(key, value or key.span)
        if value and kind not in (b"if", b"else-if", b"for", b"slot"):
            is_handler = kind == b"on" and not _FUNCTION.match(self.source, *value)
            self.add(Code(value, "statements" if is_handler else "expression"))
        return None
