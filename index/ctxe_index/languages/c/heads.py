"""Tells the macros in the head of a declaration from its type and its name.

A declaration has one type and one name. Where more words stand, those that look most like macros are.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxe_index.languages.c import tokens as lexicon
from ctxe_index.languages.c.tokens import BUILTIN_TYPES, TYPE_OPERATORS, Tokens, is_word, words
from ctxe_index.syntax.masking import erase

Setting = Literal["declarations", "parameters", "code"]

ATTRIBUTES = words("__attribute__ __attribute __declspec alignas _Alignas _Pragma __pragma")
_CLASS_KEYS = words("struct union enum class")
_TRAILERS = words("const volatile noexcept throw override final & mutable")
_DECORATION = re.compile(rb"API|EXPORT|IMPORT|EXTERN|INLINE|ATTR|CALL|DECL|DEPRECATED|UNUSED|PUBLIC|CONSTEXPR|STATIC")
_RESERVED = re.compile(rb"__(?![us]\d|[lb]e\d)\w+(?<!_t)$|_[A-Z][a-z]\w*_$|_N(?:ullable|onnull)$")


class Word(NamedTuple):
    """A name, with its qualifiers, template arguments and parentheses: the tokens from `first` up to `end`."""

    first: int
    end: int
    group: int
    """The opening parenthesis, or 0."""
    likeness: int
    """How much it looks like a macro."""


class Head(NamedTuple):
    end: int
    class_name: bytes | None = None
    """Where the members of a class follow. It is empty for one that has no name."""


def macro_likeness(word: bytes) -> int:
    if word.isupper() and len(word) > 1:
        return 3 if _DECORATION.search(word) else 2 if b"_" in word else 1
    return 2 if word[:1] == b"_" and _RESERVED.match(word) else 0


class Heads:
    def __init__(self, tokens: Tokens, is_cpp: bool) -> None:
        self.tokens, self.texts = tokens, tokens.texts
        self.code = bytearray(tokens.source)
        self.keywords = lexicon.CPP_KEYWORDS if is_cpp else lexicon.C_KEYWORDS
        self.lone_macros: list[int] = []
        """Where the macros stand that may be whole declarations."""
        self._qualifiers = lexicon.QUALIFIERS | lexicon.CPP_QUALIFIERS if is_cpp else lexicon.QUALIFIERS
        self.is_cpp = is_cpp

    def drop(self, first: int, end: int) -> int:
        if first < end:
            erase(self.code, self.tokens.starts[first], self.tokens.end(end - 1))
        return end

    def is_name(self, index: int) -> bool:
        return is_word(self.texts[index]) and self.texts[index] not in self.keywords

    def after_attributes(self, at: int) -> int:
        """Drops them, since the grammars take them only in some places."""
        texts, tokens = self.texts, self.tokens
        while True:
            if texts[at] in ATTRIBUTES and texts[at + 1] == b"(":
                at = self.drop(at, tokens.after(at + 1))
            elif texts[at] == b"[" == texts[at + 1]:
                at = self.drop(at, tokens.after(at))
            else:
                return at

    def repair(self, at: int, setting: Setting, class_name: bytes = b"") -> Head:
        """Drop the macros from the head that starts at a token."""
        texts = self.texts
        before: list[Word] = []
        after: list[Word] = []
        run, has_type = before, False
        while True:
            at = self.after_attributes(at)
            text = texts[at]
            if text in self._qualifiers:
                at += 1 + (texts[at + 1][:1] == b'"')
            elif text in BUILTIN_TYPES or text in TYPE_OPERATORS:
                at, has_type = self.tokens.after(at + 1) if text in TYPE_OPERATORS else at + 1, True
            elif text in _CLASS_KEYS and text in self.keywords:
                self._keep(before + after, 0)
                head = self._class_head(at)
                if head.class_name is not None:
                    return head
                before, after = [], []
                at, run, has_type = head.end, before, True
            elif text in (b"*", b"&") and (has_type or before):
                at, run = at + 1, after
            elif word := self._word(at, setting, may_be_name=has_type or self._may_be_typed(before, at)):
                run.append(word)
                at = word.end
                if word.group and not word.likeness:
                    break
            else:
                break
        return Head(self._settle(before, after if run is after else None, at, has_type, setting, class_name))

    def _may_be_typed(self, before: list[Word], at: int) -> bool:
        return any(word.likeness < 2 or not self.tokens.starts_line(at) for word in before)

    def _settle(
        self, before: list[Word], after: list[Word] | None, at: int, has_type: bool, setting: Setting, class_name: bytes
    ) -> int:
        text, found = self.texts[at], before + (after or [])
        if not found:
            return at
        last = found[-1]
        is_named = bool(last.group and not last.likeness)
        if not is_named and (text in (b"}", b"") or text in self.keywords) and text not in (b"operator", b"noexcept"):
            if not has_type and text not in (b"and", b"or", b"xor", b"asm", b"__asm__", b"__asm"):
                self._keep(found, 0)
            return at
        if setting == "declarations" and text == b";" and not has_type and len(found) == 1:
            if (last.end - last.first == 1 or last.likeness) and not self._is_typeless(last, class_name):
                self._keep(found, 0)
                self.drop(at, at + 1)
            return at
        types = 0 if has_type or self._is_typeless(last, class_name) else 1
        if after is not None:
            kept = self._keep(before, types, setting) + self._keep(after, 1, setting)
        elif text == b"(" and (self.texts[at + 1] in (b"*", b"&", b"^") or self.wraps_name(at)):
            kept = self._keep(before, types, setting)
        else:
            kept = self._keep(before, types + 1, setting)
        if types and kept and kept[0].group and (len(kept) > 1 or after is not None or text == b"("):
            self._unwrap(kept[0])
        if kept and kept[-1].group and setting == "declarations":
            self._parameters(kept[-1].group)
        return self.trailer(at) if is_named and setting == "declarations" else at

    def trailer(self, at: int) -> int:
        """Drop the macros between a declarator and the end of its declaration."""
        texts, macros, end = self.texts, [], at
        while True:
            end = self.after_attributes(end)
            text = texts[end]
            if text not in _TRAILERS and not macro_likeness(text):
                break
            stop = self.tokens.after(end + 1) if texts[end + 1] == b"(" else end + 1
            macros += [] if text in _TRAILERS else [(end, stop)]
            end = stop
        if text not in (b";", b"{", b"=", b":", b",", b"->", b"try", b"requires"):
            return at
        for first, stop in macros:
            self.drop(first, stop)
        return end

    def _parameters(self, opener: int) -> None:
        for first, _ in self.tokens.items(opener):
            self.repair(first, "parameters")

    def _word(self, at: int, setting: Setting, *, may_be_name: bool) -> Word | None:
        texts, tokens, end = self.texts, self.tokens, at
        end += texts[end] == b"::"
        while True:
            end += texts[end] == b"~" or (texts[end] == b"template" and end > at)
            if texts[end] == b"operator" and self.is_cpp:
                end += 3 if texts[end + 1] == b"(" else 1
                while texts[end] not in (b"(", b";", b"{", b""):
                    end += 1
                break
            if not self.is_name(end):
                return None
            end = tokens.after_angles(end + 1) if self.is_cpp else end + 1
            # In `API ::std::string`, the space shows where the macro ends.
            if texts[end] != b"::" or (macro_likeness(texts[end - 1]) and tokens.end(end - 1) < tokens.starts[end]):
                break
            end += 1
        likeness = macro_likeness(texts[at]) if end == at + 1 else 0
        if texts[end] != b"(" or self._opens_declarator(end) or (setting == "declarations" and self.wraps_name(end)):
            return Word(at, end, 0, likeness)
        stop = tokens.after(end)
        if may_be_name and self._holds_parameters(end):
            if likeness and texts[end + 1] == b"(" and tokens.after(end + 1) == stop - 1:
                # `f ARGS((int a))` hides the parameters from compilers that know no prototypes.
                self.drop(at, end + 1)
                self.drop(stop - 1, stop)
                return None
            likeness = 0
        elif not may_be_name and not likeness and end == at + 1 and setting != "parameters":
            likeness = int(self._starts_declaration(stop))
        return Word(at, stop, end, likeness)

    def _starts_declaration(self, at: int) -> bool:
        text = self.texts[at]
        return text in BUILTIN_TYPES or text in (b"static", b"struct", b"typedef", b"extern")

    def _opens_declarator(self, opener: int) -> bool:
        """As in `T (*f)(int)`."""
        return self.texts[opener + 1] in (b"*", b"&") and self.texts[self.tokens.after(opener)] in (b"(", b"[")

    def wraps_name(self, opener: int) -> bool:
        """As in `int (f)(void)`."""
        return self.is_name(opener + 1) and self.texts[opener + 2 : opener + 4] == [b")", b"("]

    def _holds_parameters(self, opener: int) -> bool:
        inside = self.texts[opener + 1 : min(self.tokens.after(opener), opener + 6)]
        if inside[:1] == [b"("]:
            inside = inside[1:]
        if len(inside) < 2 or inside[0] == b")":
            return inside[:1] == [b")"]
        is_typed = is_word(inside[0]) and (is_word(inside[1]) or inside[1] in (b"*", b"&"))
        return is_typed or inside[0] in BUILTIN_TYPES

    def _is_typeless(self, name: Word, class_name: bytes) -> bool:
        """Constructors, destructors and conversions."""
        if not name.group or not self.is_cpp:
            return False
        parts = self.texts[name.first : name.group]
        if b"operator" in parts:
            following = self.texts[name.first + parts.index(b"operator") + 1]
            return is_word(following) and following not in (b"new", b"delete")
        return b"~" in parts or parts == [class_name] or (parts[-2:-1] == [b"::"] and parts[-1] in parts[:-2])

    def _keep(self, found: list[Word], count: int, setting: Setting = "declarations") -> list[Word]:
        if len(found) <= count:
            return found
        ranked = sorted(found, key=lambda word: (-word.likeness, not (word.likeness and word.group)))
        dropped = [word for word in ranked[: len(found) - count] if word.likeness or setting != "parameters"]
        for word in dropped:
            self.drop(word.first, word.end)
            self.lone_macros.append(self.tokens.starts[word.first])
        return [word for word in found if word not in dropped]

    def _unwrap(self, macro: Word) -> None:
        """`API(int) f()` has the type `int`. With other arguments, the macro itself is the type."""
        inside = self.texts[macro.group + 1 : macro.end - 1]
        if inside and is_word(inside[0]) and all(is_word(text) or text in (b"*", b"::") for text in inside):
            self.drop(macro.first, macro.group + 1)
            self.drop(macro.end - 1, macro.end)
        else:
            self.drop(macro.group, macro.end)

    def _class_head(self, key: int) -> Head:
        texts = self.texts
        start = key + 1 + (texts[key] == b"enum" and texts[key + 1] in (b"class", b"struct"))
        names = list(self._class_names(start))
        end = self.after_attributes(names[-1].end if names else start)
        if len(names) > 1 and texts[names[-1].first] == b"final":
            names.pop()
        opens = texts[end] == b"{" or (texts[end] == b":" and not texts[end + 1][:1].isdigit())
        if opens and not (len(names) > 1 and not any(name.likeness for name in names) and self.is_cpp):
            kept = self._keep(names, 0 if all(name.group for name in names) else 1)
            parts = texts[kept[0].first : kept[0].end] if kept else [b""]
            return Head(end, parts[parts.index(b"<") - 1] if b"<" in parts else parts[-1])
        if len(names) > 1 and names[0].likeness > (1 if texts[key] == b"class" else 2):
            self.drop(names[0].first, names[0].end)
            return Head(names[1].end)
        return Head(names[0].end if names else end)

    def _class_names(self, at: int) -> Iterator[Word]:
        while word := self._word(self.after_attributes(at), "parameters", may_be_name=False):
            if word.group and not word.likeness:
                return
            yield word
            at = word.end
