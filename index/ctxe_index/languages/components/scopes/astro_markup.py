"""The markup of an Astro component. Its expressions may hold further markup, and are read as JSX."""

from ctxe_index.languages.components.scopes.markup import Attribute, Code, Name, Property, Region, Scanner, Span


class AstroScanner(Scanner):
    def code_in_text(self, start: int) -> int:
        end = self.closing_brace(start)
        self.add(Code(Span(start + 1, end)))
        return end + 1

    def element(self, name: Span, attributes: list[Attribute], end: int) -> bool:
        properties = []
        for key, value in attributes:
            code = self._code_in(value) if value else None
            is_spread = code and self.source.endswith(b"...", 0, code.start)
            key = code if code and key.start == key.end and not is_spread else key
            if self.text(key).isidentifier():
                properties.append(Property(Name(key, self.text(key)), code))
            elif code:
                self.add(Code(code))
        self.add_tag(name, properties)
        names = [self.text(attribute.name) for attribute in attributes]
        if self.text(name) == "script" and "type" not in names and not self.source.endswith(b"/>", 0, end):
            # It runs in the browser, and shares no names with the frontmatter.
            script = Span(end, max(end, self.after(b"</script", end) - len(b"</script")))
            self.add(Region(*script, contents=[Code(script, "statements")]))
        return "is:raw" not in names

    def _code_in(self, value: Span) -> Span | None:
        if self.source.startswith(b"{", value.start) and self.source[value.start - 1] not in b"\"'":
            return Span(value.start + 1 + 3 * self.source.startswith(b"...", value.start + 1), value.end - 1)
        return value if self.source.startswith(b"`", value.start) else None
