"""Works out the path that a word spells, from the usual ways in which a script finds its own folder."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from ctxe_index.languages.shell.imports import BESIDE, ROOT, SYSTEM, WORKING_FOLDER
from ctxe_index.model.facts import Import
from ctxe_index.syntax.parsing import one_line, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

# Stand-ins, which no script can spell.
_FOLDER, _ROOT = "\0folder", "\0root"
_SCRIPT = f"{_FOLDER}/\0script"
_KNOWN = {"0": _SCRIPT, "BASH_SOURCE": _SCRIPT, "HOME": "~", "PWD": "."}

_MAX_WORD = 400
_EXPANSION = re.compile(r"\$\{?(\w+)(?:\[0\])?(?:(%/\*)|(:?[-=?]).*)?\}?", re.DOTALL)
_DIRECTIVE = re.compile(r"#\s*shellcheck\s.*\bsource(-path)?=([^\s/]\S*)")
_DEFAULT = re.compile(r'"?\$\{(\w+):?=')
_SAME_PATH = ("realpath", "readlink", "grealpath", "greadlink", "echo")


class Paths:
    """Give it a file's assignments and commands in the order of the text."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._assigned: dict[str, str | None] = dict(_KNOWN)
        self._folder: str | None = "."

    def assign(self, assignment: Node) -> None:
        if name := assignment.child_by_field_name("name"):
            appends = self._source.startswith(b"+", name.end_byte)
            self._assigned[text_of(name)] = None if appends else self._value(assignment.child_by_field_name("value"))

    def forget(self, variable: Node) -> None:
        self._assigned[text_of(variable)] = None

    def sourced(self, command: Node) -> Import | None:
        """The import that a command makes, if it is one."""
        name, words = _words(command)
        if name == "cd" and _runs_in_main_shell(command):
            self._folder = self._from(self._folder, self._value(words[0]) if words else "~")
        if name == ":" and words and (default := _DEFAULT.match(text_of(words[0]))):
            self._assigned[default[1]] = self._value(words[0])
        if name not in ("source", ".") or not words:
            return None
        specifier = one_line(self._source, words[0].start_byte, words[0].end_byte).replace('"', "").replace("'", "")
        line = command.start_point[0] + 1
        value = self._value(words[0])
        path = self._from(self._folder, value) or self._directed(command, specifier)
        if not path:
            return Import(specifier, line)
        start, _, rest = path.partition("/")
        form = {_FOLDER: BESIDE, _ROOT: ROOT, "": SYSTEM, "~": SYSTEM}.get(start, WORKING_FOLDER)
        path = path if form == WORKING_FOLDER else rest.lstrip("/")
        return Import(specifier, line) if "\0" in path else Import(specifier, line, (path,), form)

    def _directed(self, command: Node, specifier: str) -> str | None:
        """What a `# shellcheck source=` or `source-path=` comment on the line above says."""
        end = self._source.rfind(b"\n", 0, command.start_byte)
        above = self._source[self._source.rfind(b"\n", 0, max(end, 0)) + 1 : max(end, 0)]
        if not (found := _DIRECTIVE.search(above.decode())):
            return None
        path = f"{found[2]}/{specifier.rpartition('/')[2]}" if found[1] else found[2]
        return re.sub("^SCRIPTDIR", _FOLDER, path)

    def _from(self, folder: str | None, path: str | None) -> str | None:
        if path is None or path.startswith(("/", "~", "\0")) or folder == ".":
            return path
        return folder and f"{folder}/{path}"

    def _value(self, word: Node | None) -> str | None:
        if word is None or word.end_byte - word.start_byte > _MAX_WORD:
            return None
        match word.type:
            case "word" | "string_content" | "number":
                return None if "*" in text_of(word) else text_of(word).replace("\\ ", " ")
            case "raw_string":
                return text_of(word)[1:-1]
            case "string" | "concatenation":
                parts = [self._value(part) for part in word.named_children]
                joined = "".join(filter(None, parts))
                return None if None in parts or len(joined) > _MAX_WORD else joined
            case "simple_expansion" | "expansion" if found := _EXPANSION.fullmatch(text_of(word).strip()):
                value = self._assigned.get(found[1])
                if found[2]:
                    return value and _dirname(value)
                has_default = found[3] and not found[3].endswith("?") and word.named_child_count == 2
                return value or (self._value(word.named_children[1]) if has_default else None)
            case "command_substitution":
                return self._output(word)
        return None

    def _output(self, substitution: Node) -> str | None:
        folder, output = self._folder, None
        waiting = substitution.named_children[::-1]
        while waiting:
            node = waiting.pop()
            if node.type in ("list", "redirected_statement", "subshell"):
                waiting += node.named_children[::-1]
            elif node.type == "command":
                name, words = _words(node)
                argument = self._value(words[0]) if len(words) == 1 else None
                if name in ("cd", "pushd"):
                    folder = self._from(folder, argument)
                elif name == "pwd":
                    output = folder
                elif name == "dirname":
                    output = argument and _dirname(argument)
                elif name == "git" and text_of(node).endswith("rev-parse --show-toplevel"):
                    output = _ROOT
                elif name not in ("exit", "return", "true", "unset"):
                    output = argument if name in _SAME_PATH else None
            elif node.type not in ("file_redirect", "variable_assignment", "unset_command", "comment"):
                return None
        return output


def _words(command: Node) -> tuple[str, list[Node]]:
    """A command's name, and its arguments without the options."""
    name = command.child_by_field_name("name")
    words = [word for word in command.children_by_field_name("argument") if not text_of(word).startswith("-")]
    called = text_of(name).removeprefix("\\") if name else ""
    return (text_of(words[0]), words[1:]) if called in ("builtin", "command") and words else (called, words)


def _dirname(path: str) -> str:
    return _FOLDER if path == _SCRIPT else posixpath.join(path, "..")


def _runs_in_main_shell(command: Node) -> bool:
    around = command.parent
    while around and around.type in ("list", "redirected_statement"):
        around = around.parent
    return bool(around and around.type == "program")
