"""Which symbol, or which anonymous function, encloses a line."""

import re
from functools import cached_property
from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.answers import qualified
from ctxe_index.model.facts import CALLABLE_KINDS, Symbol

MAX_LINES_UP = 600
MAX_LINE_LENGTH = 500
MAX_LITERAL = 48

_STRING = re.compile(r"""(["'`])(?>\\.|(?!\1).)*+\1""")
_OPENS_FUNCTION = re.compile(r"=>|->\s*\{|\b(?:function|func|fn)\b[\s*\w]*\(|\|\s*\{\s*$")
_RUBY_BLOCK = re.compile(r"""\s*(?:[\w:]+\.)*(\w+)[ (]*((["']).*?\3|:\w+)?.*\bdo\s*(?:\|.*\|\s*)?$""")
_CALLEE = re.compile(r"([\w$]+)(?:<[^(]*>)?$")


class Enclosure(NamedTuple):
    symbol: Symbol | None
    callback: str
    """The call that takes the anonymous function around the line, such as `on('close')`; or ""."""

    @property
    def container(self) -> str:
        return qualified(self.symbol) if self.symbol else self.callback

    def label(self, container: str | None = None) -> str:
        """`container` is a better name for the symbol, where the resolver knows a local function."""
        named = container or (qualified(self.symbol) if self.symbol else "")
        return " > ".join(filter(None, [named, self.callback]))


class Enclosures:
    """Of one file. Anonymous functions are found by indentation, which needs no rule of any language."""

    def __init__(self, view: View, path: str) -> None:
        self._view, self._path = view, path
        language = view.types.language(path)
        self._symbols = view.symbols_in(path) if view.parses(path) else []
        self._has_callbacks = bool(language and not language.prose and language.name not in ("python", "shell"))

    def at(self, line: int) -> Enclosure:
        holders = [symbol for symbol in self._symbols if symbol.start_line <= line <= symbol.end_line]
        # Of the symbols that start on one line, the first is the one that the line declares.
        symbol = max(holders, key=lambda symbol: symbol.start_line, default=None)
        calls = self._calls_around(line, symbol.line if symbol else 0) if self._has_callbacks else []
        named = next((call for call in calls if not call.endswith("()")), "")
        # Within a named function, `map()` or `then()` says too little to be worth its tokens.
        is_in_function = symbol is not None and symbol.kind in CALLABLE_KINDS
        return Enclosure(symbol, named or ("" if is_in_function or not calls else calls[-1]))

    @cached_property
    def lines(self) -> list[str]:
        source = self._view.source(self._path)
        return source.lines if source else []

    def _calls_around(self, line: int, top: int) -> list[str]:
        """The innermost first. The line's own call counts only outside any symbol."""
        lines, calls = self.lines, list[str]()
        indent, is_argument = MAX_LINE_LENGTH, False
        for number in range(min(line, len(lines)), max(top, line - MAX_LINES_UP), -1):
            text = lines[number - 1][:MAX_LINE_LENGTH]
            if not (code := text.lstrip()) or (own := len(text) - len(code)) >= indent or code[0] in ")]}*":
                continue
            indent = own
            if is_argument and code.rstrip().endswith("("):
                call = _call(text.rstrip(), len(text.rstrip()) - 1, lines[number])
            else:
                call = _callback_on(text)
            is_argument = call == ""
            calls += [call] if call and (number < line or not top) else []
            if not indent:
                break
        return calls


def _callback_on(text: str) -> str | None:
    """None where the line opens no anonymous function; "" where the call that takes it starts further up."""
    code = _STRING.sub(lambda found: "_" * len(found[0]), text)
    if function := _OPENS_FUNCTION.search(code):
        open_brackets: list[int] = []
        for at, character in enumerate(code[: function.start()]):
            if character == "(":
                open_brackets.append(at)
            elif character == ")":
                del open_brackets[-1:]
        return _call(text, open_brackets[-1], text[open_brackets[-1] + 1 :]) if open_brackets else ""
    block = _RUBY_BLOCK.match(text) if " do" in code else None
    return f"{block[1]}({_short(block[2] or '')})" if block else None


def _call(text: str, bracket: int, arguments: str) -> str | None:
    callee, literal = _CALLEE.search(text[:bracket]), _STRING.match(arguments.lstrip()[:MAX_LINE_LENGTH])
    return f"{callee[1]}({_short(literal[0]) if literal else ''})" if callee else None


def _short(literal: str) -> str:
    return literal if len(literal) <= MAX_LITERAL else f"{literal[: MAX_LITERAL - 2]}…{literal[-1]}"
