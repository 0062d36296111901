"""Reads the literal values in a config that is written in JavaScript. Nothing is run.

Import rules have no parser, since trees stay in workers. Tokens and brackets are enough for what configs hold.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxe_index.base.paths import child_of, folder_of, join
from ctxe_index.model.links import Tree

MAX_STEPS = 100
"""For one value. Variables and helpers may lead to each other without end."""
_EXTENSIONS = (".ts", ".js", ".mts", ".mjs", ".cts", ".cjs")
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|("(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'|`(?>[^`\\]|\\.)*+`"""
    r"|(?:(?<=[:(,=\[])|(?<=[:(,=\[] ))/(?>[^/\\\n\[]|\\.|\[[^\]\n]*\])++/\w*"
    r"|\.\.\.|=>|[\w$]+(?:\.[\w$]+)*|\S)",
    re.DOTALL,
)
_SUBSTITUTION = re.compile(r"\$\{([^{}]*)\}")
_OWN_FOLDER = ("__dirname", "import.meta.dirname", "import.meta.url", "process.cwd")
_ENDS_A_VALUE = (";", ",", "const", "let", "var", "export", "import", "function", "return", "module.exports", "if")


class Group(NamedTuple):
    """What a pair of brackets holds."""

    opener: str
    tokens: Expression


Expression = list["str | Group"]


class ConfigScript:
    """A value that only running the code would give reads as absent."""

    def __init__(self, path: str, text: str) -> None:
        self.folder = folder_of(path)
        self._top = _grouped(text)
        self._levels = [self._top]
        self._variables: dict[str, Expression] = {}
        self._steps = 0
        for tokens in self._levels:
            self._levels += [token.tokens for token in tokens if isinstance(token, Group)]
            for at, word in enumerate(tokens[:-2]):
                if word in ("const", "let", "var") and isinstance(name := tokens[at + 1], str):
                    self._variables.setdefault(name, _value_after(tokens, at + 2, "="))
                elif word == "function" and isinstance(name := tokens[at + 1], str):
                    body = next((t for t in tokens[at + 3 : at + 6] if isinstance(t, Group)), Group("{", []))
                    self._variables.setdefault(name, [tokens[at + 2], "=>", body])

    def settings(self, key: str) -> Iterator[Expression]:
        """Each value that any object gives this key, or that is assigned to a property of this name."""
        for tokens in self._levels:
            if tokens is not self._top and (value := self._entries(tokens, spreads=False).get(key)):
                yield value
            for at, word in enumerate(tokens[:-1]):
                if isinstance(word, str) and word.endswith(f".{key}"):
                    following = tokens[at + 1]
                    if following == "=":
                        yield _value_after(tokens, at + 1, "=")
                    elif isinstance(following, Group) and following.opener == "[" and "=" in tokens[at + 2 : at + 3]:
                        yield [Group("{", [following, ":", *_value_after(tokens, at + 2, "=")])]

    def entries(self, value: Expression) -> dict[str, Expression]:
        return self._entries(self._contents(value, "{"), spreads=True)

    def items(self, value: Expression) -> list[Expression]:
        return _split(self._contents(value, "["), ",")

    def text(self, value: Expression) -> str | None:
        """A string. A path that is built from the config's own folder starts with `./`."""
        self._steps = 0
        return self._text(value, {})

    def path(self, value: Expression) -> str | None:
        """A string as a path from the config's folder, relative to the root."""
        text = self.text(value)
        return None if text is None else join(self.folder, text.lstrip("/"))

    def _contents(self, value: Expression, opener: str) -> Expression:
        for _ in range(MAX_STEPS):
            if not value or not isinstance(value[0], str):
                break
            value = self._variables.get(value[0], [])
        return value[0].tokens if value and isinstance(value[0], Group) and value[0].opener == opener else []

    def _entries(self, tokens: Expression, *, spreads: bool) -> dict[str, Expression]:
        entries: dict[str, Expression] = {}
        for key, *rest in _split(tokens, ","):
            if key == "...":
                entries |= self._entries(self._contents(rest, "{"), spreads=False) if spreads else {}
            elif rest[:1] in ([":"], []):
                name = self.text(key.tokens) if isinstance(key, Group) else key.strip("\"'")
                entries[name or ""] = rest[1:] or [key]
        return entries

    def _text(self, value: Expression, arguments: dict[str, str | None]) -> str | None:
        self._steps += 1
        operands = [self._operand(one, arguments) for one in _split(value, "+") if self._steps < MAX_STEPS]
        return "".join(filter(None, operands)) if operands and None not in operands else None

    def _operand(self, value: Expression, arguments: dict[str, str | None]) -> str | None:
        first, *rest = value[1:] if value[0] == "new" and value[1:] else value
        if isinstance(first, Group):
            return self._text(first.tokens, arguments) if first.opener == "(" else None
        if first[0] in "\"'":
            return first[1:-1]
        if first[0] == "`":
            pieces: list[str | None] = list(_SUBSTITUTION.split(first[1:-1]))
            pieces[1::2] = [self._text(_grouped(code or ""), arguments) for code in pieces[1::2]]
            return None if None in pieces else "".join(filter(None, pieces))
        if first in _OWN_FOLDER:
            return "./."
        if rest and isinstance(rest[0], Group) and rest[0].opener == "(":
            return self._called(first, [self._text(argument, arguments) for argument in _split(rest[0].tokens, ",")])
        return arguments[first] if first in arguments else self._text(self._variables.get(first, []), {})

    def _called(self, name: str, given: list[str | None]) -> str | None:
        helper = self._variables.get(name, [])
        if "=>" in helper[1:]:
            listed, body = helper[0], helper[helper.index("=>") + 1 :]
            parameters = [str(one[0]) for one in _split(listed.tokens if isinstance(listed, Group) else [listed], ",")]
            if body and isinstance(body[0], Group) and body[0].opener == "{":
                body = _value_after(body[0].tokens, 0, "return")
            return self._text(body, dict(zip(parameters, given, strict=False)))
        known = [text for text in given if text is not None]
        if not known or len(known) < len(given):
            return None
        if name in ("require.resolve", "fileURLToPath", "normalizePath"):
            return known[0]
        if name == "URL":
            return f"./{known[0]}"
        # The config's own URL already stands for its folder, so `dirname` has nothing left to do.
        return "/".join([".", *known]) if name.endswith(("resolve", "join", "dirname")) else None


def config_script(tree: Tree, folder: str, stem: str) -> ConfigScript | None:
    path = next(filter(tree.is_file, (child_of(folder, stem + extension) for extension in _EXTENSIONS)), None)
    text = path and tree.read(path)
    return ConfigScript(path, text) if path and text is not None else None


def _grouped(text: str) -> Expression:
    open_groups: list[Expression] = [[]]
    for token in filter(None, _TOKEN.findall(text)):
        if token in ("(", "[", "{"):
            group = Group(token, [])
            open_groups[-1].append(group)
            open_groups.append(group.tokens)
        elif token not in (")", "]", "}"):
            open_groups[-1].append(token)
        elif len(open_groups) > 1:
            open_groups.pop()
    return open_groups[0]


def _split(tokens: Expression, separator: str) -> list[Expression]:
    pieces: list[Expression] = [[]]
    for token in tokens:
        if token == separator:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return [piece for piece in pieces if piece]


def _value_after(tokens: Expression, start: int, mark: str) -> Expression:
    """From the next mark to the end of its statement."""
    value: Expression | None = None
    for token in tokens[start : start + 200]:
        if value is None and token == mark:
            value = []
        elif token in _ENDS_A_VALUE and (value is not None or mark == "="):
            break
        elif value is not None:
            value.append(token)
    return value or []
