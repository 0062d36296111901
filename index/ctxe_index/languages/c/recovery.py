"""Blanks the macros that the grammars cannot read, so that each costs only itself."""

from typing import Literal, NamedTuple

from ctxe_index.languages.c.heads import ATTRIBUTES, Heads, macro_likeness
from ctxe_index.languages.c.simplifying import simplify
from ctxe_index.languages.c.tokens import BUILTIN_TYPES, COMMENT, LITERAL, Tokens, is_word, words
from ctxe_index.syntax.brackets import without_strays

Content = Literal["declarations", "code", "values"]

_SKIPPED = COMMENT + b"|" + LITERAL
_ACCESS = words("public private protected")
_OPERATORS = words("+ - * / % & | ^ < > << <= >= == !=")
_TYPE_WORDS = BUILTIN_TYPES | words("const volatile struct union enum")


class Repaired(NamedTuple):
    code: bytes
    lone_macros: list[int]


class _Block(NamedTuple):
    content: Content
    end: int
    class_name: bytes | None = None
    is_typedef: bool = False


def repair(code: bytes, *, is_cpp: bool, skip_bodies: bool = False, content: Content = "declarations") -> Repaired:
    """`skip_bodies` also blanks the bodies that declare no type, which spares parsing them."""
    tokens = Tokens(code)
    if not tokens.is_balanced:
        tokens = Tokens(without_strays(code, _SKIPPED))
    recovery = _Recovery(tokens, is_cpp)
    simplify(recovery)
    recovery.run(content, skip_bodies)
    return Repaired(bytes(recovery.code), recovery.lone_macros)


class _Recovery(Heads):
    def run(self, content: Content, skip_bodies: bool) -> None:
        texts, blocks = self.texts, [_Block(content, self.tokens.count)]
        at, is_start = 0, content != "values"
        opens: _Block | None = None
        while at < self.tokens.count:
            block = blocks[-1]
            if is_start:
                at, opens = self._statement(at, block)
                is_start = False
                continue
            text = texts[at]
            if text == b"{" and at in self.tokens.partners:
                inner = (opens or _Block(self._content(at, block), 0))._replace(end=self.tokens.partners[at])
                if skip_bodies and inner.content == "code" and not self._declares_type(at, inner.end):
                    at = self.drop(at + 1, inner.end) - 1
                blocks.append(inner)
                is_start, opens = inner.content != "values", None
            elif at == block.end:
                blocks.pop()
                is_start = blocks[-1].content != "values" and self._may_follow_block(at + 1, block)
                if block.class_name is not None:
                    self._after_class(at + 1, block)
            elif text == b";":
                is_start = block.content != "values"
            elif text in ATTRIBUTES:
                at = max(at, self.after_attributes(at) - 1)
            elif block.content == "declarations":
                self._in_declaration(at)
            elif text == b"(" and self.is_name(at - 1):
                self._arguments(at)
            elif text == b":" and block.content == "code":
                is_start = texts[at - 2] in (b"case", b";", b"}") or texts[at - 1] == b"default"
            elif block.content == "values" and texts[at - 1] not in (b"=", b",", b"{") and macro_likeness(text) > 1:
                self._after_enumerator(at)
            at += 1

    def _statement(self, at: int, block: _Block) -> tuple[int, _Block | None]:
        """Repair its start. Returns where that ends, and what its braces hold if the start tells."""
        texts = self.texts
        setting: Literal["code", "declarations"] = "code" if block.content == "code" else "declarations"
        while True:
            start = at
            at = self._after_statement_macro(at) if setting == "code" else self._after_label(at)
            if at > start:
                continue
            head = self.repair(at, setting, block.class_name or b"")
            if setting == "code" and head.class_name is None:
                return at, None
            at = head.end
            if setting == "declarations" and texts[at] == b"{" and texts[start + 1] == b"(" and self.is_name(start):
                self._made_function(start, at, block)
            if head.class_name is not None:
                content: Content = "values" if b"enum" in texts[start:at] else "declarations"
                return at, _Block(content, 0, head.class_name, b"typedef" in texts[start:at])
            if texts[at] == b"(" and self.wraps_name(at):
                self.drop(at, at + 1)
                self.drop(at + 2, at + 3)
            if texts[at] == b"template" and self.is_cpp:
                at = self._template(at + 1) if texts[at + 1] == b"<" else self._after_instantiation(start)
            elif texts[at] == b"namespace" and self.is_cpp:
                return self._namespace(at + 1), _Block("declarations", 0)
            elif texts[at] not in _ACCESS or at == start:
                return at, _Block("declarations", 0) if texts[at - 2] == b"extern" and texts[at] == b"{" else None

    def _made_function(self, macro: int, body: int, block: _Block) -> None:
        """Of `CASE(group, name, "text") { ... }` only the names stay, as if they were the types of parameters."""
        if (
            self.tokens.after(macro + 1) != body
            or block.class_name is not None
            or not macro_likeness(self.texts[macro])
        ):
            return
        items = self.tokens.items(macro + 1)
        if any(is_word(self.texts[first]) and is_word(self.texts[first + 1]) for first, _ in items):
            return
        for position, (first, end) in enumerate(items):
            if end > first + 1 or not is_word(self.texts[first]):
                self.drop(first - bool(position), end)
            elif not self.is_name(first) and self.texts[first] != b"void":
                self.code[self.tokens.starts[first]] = ord("_")

    def _after_label(self, at: int) -> int:
        """Macros also stand in access labels, and for them."""
        texts = self.texts
        if texts[at] in _ACCESS and self.is_cpp:
            end = self.drop(at + 1, at + 2) if self.is_name(at + 1) else at + 1
            return end + (texts[end] == b":")
        if self.is_name(at) and texts[at + 1] == b":" and self.tokens.starts_line(at + 2):
            return self.drop(at, at + 2)
        if texts[at] == b"export" and self.is_cpp:
            return self.drop(at, at + 1)
        if texts[at] in (b"module", b"import") and self.is_cpp and b";" in texts[at : at + 12]:
            return self.drop(at, texts.index(b";", at) + 1)
        return at

    def _after_statement_macro(self, at: int) -> int:
        """One that is a loop's head, or a statement with no semicolon."""
        texts, tokens = self.texts, self.tokens
        if texts[at] in (b"else", b"do"):
            return at + 1
        if not self.is_name(at):
            return at
        is_call = texts[at + 1] == b"("
        end = tokens.after(at + 1) if is_call else at + 1
        if not is_call and macro_likeness(texts[at]) < 2:
            return at
        if texts[end] == b"{" or (is_word(texts[end]) and tokens.starts_line(end)):
            return self.drop(at, end)
        is_statement = is_call and self.is_name(end) and texts[end + 1] in (b"(", b".", b"->")
        return self.drop(at, end) if is_statement else at

    def _template(self, opener: int) -> int:
        texts, end = self.texts, self.tokens.after_angles(opener)
        for at in range(opener + 1, end):
            is_item = texts[at - 1] == b"," or at == opener + 1
            if is_item and texts[at + 1] == b"(" and macro_likeness(texts[at]):
                stop = self.tokens.after(at + 1)
                if stop == end - 1:
                    self.drop(at - (texts[at - 1] == b","), stop)
        return end

    def _after_instantiation(self, first: int) -> int:
        """`template class List<int>;` declares nothing."""
        end = first
        while self.texts[end] not in (b";", b"}", b""):
            end = self.tokens.after(end)
        return self.drop(first, end)

    def _namespace(self, at: int) -> int:
        at = self.after_attributes(at)
        while self.is_name(at) and self.texts[at + 1] == b"::":
            at += 2
        return self.trailer(at + 1) if self.is_name(at) else at

    def _content(self, opener: int, around: _Block) -> Content:
        before = self.texts[opener - 1]
        is_value = before in (b"=", b",", b"return") or (around.content == "values" and before in (b"{", b"("))
        return "values" if is_value else "code"

    def _declares_type(self, opener: int, closer: int) -> bool:
        texts = self.texts
        return any(
            texts[at] in (b"typedef", b"extern") or texts[at + 2] in (b"{", b":", b"final") or texts[at + 1] == b"{"
            for at in range(opener, closer)
            if texts[at] in (b"struct", b"class", b"union", b"enum", b"typedef", b"extern")
        )

    def _may_follow_block(self, at: int, block: _Block) -> bool:
        return block.class_name is None and block.content != "values" and self.texts[at] not in (b",", b")", b"{")

    def _after_class(self, at: int, block: _Block) -> None:
        """`} PACKED name;` and `} name PACKED;`"""
        at, found = self.after_attributes(at), []
        while word := self._word(at, "parameters", may_be_name=False):
            found.append(word)
            at = self.after_attributes(word.end)
        if self.texts[at] in (b";", b",", b"="):
            needs_name = block.is_typedef or not block.class_name or self.texts[at] != b";"
            self._keep(found, int(needs_name or not all(word.likeness for word in found)))

    def _in_declaration(self, at: int) -> None:
        text, texts = self.texts[at], self.texts
        if text in (b")", b"]") and macro_likeness(texts[at + 1]):
            if texts[self.tokens.partners.get(at, 0) - 1] != b"=":
                self.trailer(at + 1)
        elif text == b"(" and macro_likeness(texts[at + 1]) and texts[at + 2] == b"*" and self._is_declarator(at):
            self.drop(at + 1, at + 2)

    def _is_declarator(self, opener: int) -> bool:
        """As in `int (CALLBACK *f)(void)`."""
        return self.tokens.after(opener) == opener + 5 and self.texts[opener + 5] == b"("

    def _after_enumerator(self, at: int) -> None:
        if self.is_name(at - 1) and self.texts[at - 2] in (b",", b"{"):
            self.trailer(at)

    def _arguments(self, opener: int) -> None:
        """A macro may take a type, of which only the name stays."""
        texts = self.texts
        for first, end in self.tokens.items(opener):
            if end == first + 1 and texts[first] in _OPERATORS:
                self.code[self.tokens.starts[first] : self.tokens.end(first)] = b"0" * len(texts[first])
            elif texts[first] in (b"throw", b"return") and self.is_name(first + 1):
                self.drop(first, first + 1)
            if texts[first] not in _TYPE_WORDS and texts[end - 1] != b"*":
                continue
            named = [at for at in range(first, end) if texts[at] != b"*"]
            if named and all(texts[at] in _TYPE_WORDS for at in named[:-1]) and is_word(texts[named[-1]]):
                self.drop(first, named[-1])
                self.drop(named[-1] + 1, end)
