"""The kinds of thing that ctxe adds to a settings file. Each can be shown, added to a text, and taken out of it.

Adding or removing twice does the same as once. A text that cannot be parsed raises ValueError.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

import tomlkit
import yaml

from ctxe_server.inputs.jsonc import Document

NAME = "ctxe"


class Part(Protocol):
    def shown(self) -> str: ...
    def added_to(self, text: str) -> str: ...
    def removed_from(self, text: str) -> str: ...


class JsonServer(NamedTuple):
    """Our entry in an object of servers. Keys that the user added to it stay."""

    section: str
    entry: Mapping[str, Any]

    def shown(self) -> str:
        return _json({self.section: {NAME: self.entry}})

    def added_to(self, text: str) -> str:
        document, keys = _document(text), (self.section, NAME)
        if not isinstance(known := document.get(keys), dict):
            return document.with_value(keys, self.entry).text
        for key, value in _changes(known, self.entry):
            document = document.with_value((*keys, key), value)
        return document.text

    def removed_from(self, text: str) -> str:
        return _pruned(text, _document(text).without((self.section, NAME)), [self.section])


class JsonItems(NamedTuple):
    """Items of lists. Each follows the name of its list: the keys that lead to it, with dots between them."""

    items: Sequence[tuple[str, str]]

    def shown(self) -> str:
        return self.added_to("").rstrip()

    def added_to(self, text: str) -> str:
        document = _document(text)
        for name, item in self.items:
            listed = document.get(keys := name.split("."))
            if item not in (listed := listed if isinstance(listed, list) else []):
                document = document.with_value([*keys, len(listed)], item)
        return document.text

    def removed_from(self, text: str) -> str:
        for name, item in self.items:
            document, keys = _document(text), name.split(".")
            while isinstance(listed := document.get(keys), list) and item in listed:
                document = document.without([*keys, listed.index(item)])
            text = _pruned(text, document, keys)
        return text


class TomlServer(NamedTuple):
    section: str
    entry: Mapping[str, Any]

    def shown(self) -> str:
        return self.added_to("").rstrip()

    def added_to(self, text: str) -> str:
        document: Any = tomlkit.parse(text)
        servers = document.get(self.section, {})
        if not isinstance(servers, Mapping) or not isinstance(servers.get(NAME, {}), Mapping):
            raise ValueError(f"{self.section} is not a table of tables")
        if NAME in servers:
            if not (changes := dict(_changes(document.unwrap()[self.section][NAME], self.entry))):
                return text
            servers[NAME].update(changes)
        elif isinstance(servers, tomlkit.items.InlineTable):
            servers[NAME] = self.entry
        else:
            return _toml_appended(text, {self.section: {NAME: self.entry}})
        return str(document.as_string())

    def removed_from(self, text: str) -> str:
        document: Any = tomlkit.parse(text)
        servers = document.get(self.section)
        if not isinstance(servers, dict) or NAME not in servers:
            return text
        del servers[NAME]
        # The library would also drop the comments below the table, so it only vouches for a cut by lines.
        cut = _toml_without(text, rf"\[{self.section}\.{NAME}(\.[\w.]+)?\]")
        with suppress(ValueError):
            if {self.section: {}} | tomlkit.parse(cut).unwrap() == {self.section: {}} | document.unwrap():
                return cut
        return str(document.as_string())


class HelixServer(NamedTuple):
    """Helix's list of servers for a language replaces its default, so ours follows the user's or the default."""

    server: TomlServer
    defaults: Mapping[str, Sequence[str]]

    def shown(self) -> str:
        return self.added_to("").rstrip()

    def added_to(self, text: str) -> str:
        document = tomlkit.parse(text)
        before = document.unwrap()
        known = {language.get("name"): language for language in _helix_languages(document)}
        for name in self.defaults.keys() & known.keys():
            if "language-servers" not in known[name]:
                known[name]["language-servers"] = [*self.defaults[name], NAME]
            elif NAME not in known[name]["language-servers"]:
                known[name]["language-servers"].append(NAME)
        new = [self._entry(name) for name in self.defaults if name not in known]
        text = text if document.unwrap() == before else document.as_string()
        return self.server.added_to(_toml_appended(text, {"language": new}) if new else text)

    def removed_from(self, text: str) -> str:
        _helix_languages(tomlkit.parse(text))
        for name in self.defaults:
            ours = re.escape(tomlkit.dumps({"language": [self._entry(name)]}).strip())
            text = _toml_without(text, ours + r"(?=(?>\s*#.*)*\s*(?:\[\[|\[language-server|\Z))")
        document = tomlkit.parse(text := self.server.removed_from(text))
        for language in _helix_languages(document):
            if NAME in language.get("language-servers", []):
                language["language-servers"].remove(NAME)
                text = document.as_string()
        return text

    def _entry(self, name: str) -> dict[str, object]:
        return {"name": name, "language-servers": [*self.defaults[name], NAME]}


class Block(NamedTuple):
    """Lines between two marks, each a comment of the file's language."""

    text: str
    comment: str = "<!-- {} -->"

    def shown(self) -> str:
        return self.text

    def added_to(self, text: str) -> str:
        block = "\n".join([self._mark("begin"), self.text, self._mark("end"), ""])
        if found := self._found_in(text):
            return text[: found.start()] + block + text[found.end() :]
        return _appended(text, block)

    def removed_from(self, text: str) -> str:
        while found := self._found_in(text):
            text = _cut(text, *found.span())
        return text

    def _mark(self, which: str) -> str:
        return self.comment.format(f"{NAME} setup: {which}")

    def _found_in(self, text: str) -> re.Match[str] | None:
        begin, end = self._mark("begin"), self._mark("end")
        pattern = rf"^{re.escape(begin)}\s*$.*?^{re.escape(end)}[ \t\r]*$\n?"
        blocks = list(re.finditer(pattern, text, re.DOTALL | re.MULTILINE))
        if not len(blocks) == text.count(begin) == text.count(end):
            raise ValueError(f"the lines `{begin}` and `{end}` are not in pairs")
        return blocks[0] if blocks else None


class CordisRow(NamedTuple):
    """A plugin in DeepSeek Harness's patch file, which is a YAML list."""

    id: str
    package: str
    config: Mapping[str, object]

    def shown(self) -> str:
        head = ["- insert:", f"    - id: {self.id}", f"      name: '@deepseek-ai/{self.package}'", "      config:"]
        return "\n".join([*head, *(f"        {key}: {inline(value)}" for key, value in self.config.items())])

    def added_to(self, text: str) -> str:
        block = Block(self.shown(), "# {}")
        if re.search(rf"^[ -]*id: {self.id}\s*$", block.removed_from(text), re.MULTILINE) and _yaml_list(text):
            return text  # The user pasted it in, and a second row of that id would clash.
        added = block.added_to(text if _yaml_list(text) else re.sub(r"(?m)^\[\][ \t]*\n?", "", text))
        _yaml_list(added)
        return added

    def removed_from(self, text: str) -> str:
        _yaml_list(text)
        rest = Block("", "# {}").removed_from(text)
        # Comments alone would not be a list.
        return rest + "[]\n" if rest.strip() and rest != text and not _yaml_list(rest) else rest


def inline(value: object) -> str:
    """JSON's strings are also those of YAML and Lua, so a path with a quote or backslash stays one string."""
    return json.dumps(value, ensure_ascii=False)


def _changes(known: Mapping[str, Any], wanted: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """What to set in an entry that is already there. The user's own flags and variables stay."""
    for key, value in wanted.items():
        old = known.get(key)
        if isinstance(old, dict) and isinstance(value, dict):
            value = old | value
        elif isinstance(old, list) and isinstance(value, list):
            if "mcp" in value and "mcp" in old:
                at = value.index("mcp") + 1
                value = value[:at] + (old[old.index("mcp") + 1 :] or value[at:])
            elif key not in ("command", "args"):
                value = old + [item for item in value if item not in old]
        if value != old:
            yield key, value


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _document(text: str) -> Document:
    is_blank = all(line.lstrip().startswith("//") for line in text.splitlines() if line.strip())
    return Document(_appended(text, "{}\n") if is_blank else text)


def _pruned(text: str, document: Document, keys: Sequence[str]) -> str:
    """After a removal, without the lists and objects that it left empty."""
    if document.text == _document(text).text:
        return text
    while keys and document.is_bare(keys):
        document, keys = document.without(keys), keys[:-1]
    return document.text


def _appended(text: str, lines: str) -> str:
    return text.removesuffix("\n") + "\n\n" + lines if text else lines


def _cut(text: str, start: int, end: int) -> str:
    """Without some whole lines, and the blank line that set them apart."""
    before, after = text[:start], text[end:]
    return before[:-1] + after if before.endswith("\n\n") else before + (after if before else after.removeprefix("\n"))


def _toml_appended(text: str, tables: Mapping[str, object]) -> str:
    added = _appended(text, tomlkit.dumps(tables))
    tomlkit.parse(added)
    return added


def _toml_without(text: str, header: str) -> str:
    """Without the tables that start so. Comments after a table's last value stay: they are about what follows."""
    while found := re.search(rf"(?m)^{header}.*\n?", text):
        body = re.split(r"(?m)^[ \t]*\[", text[found.end() :], maxsplit=1)[0].splitlines(keepends=True)
        while body and body[-1].lstrip()[:1] in "#":
            body.pop()
        text = _cut(text, found.start(), found.end() + sum(map(len, body)))
    return text


def _helix_languages(document: Mapping[str, Any]) -> Sequence[Any]:
    languages = document.get("language", [])
    if not isinstance(languages, list) or not all(
        isinstance(each, Mapping) and isinstance(each.get("language-servers", []), list) for each in languages
    ):
        raise ValueError("language is not a list of tables, each with a list of language-servers")
    return languages


def _yaml_list(text: str) -> list[object]:
    """Its items, as nodes, so that no tag is run or need be known."""
    try:
        node = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None
    if node is not None and not isinstance(node, yaml.SequenceNode):
        raise ValueError("its top level is not a list")
    return list(node.value) if node else []
