"""What a position asks to rename, and whether it and the new name are allowed."""

import re
from typing import NamedTuple

from ctxe_index.base.errors import InputError
from ctxe_index.indexing.view import View
from ctxe_index.model.facts import TYPE_KINDS
from ctxe_index.model.naming import Naming
from ctxe_index.model.origins import is_library
from ctxe_index.queries.navigation.navigator import Navigator
from ctxe_index.queries.navigation.search import is_local, is_member, name_of
from ctxe_index.queries.rename.sites import Position, described, meanings_of, parts_of, position_of, sigil_of
from ctxe_index.resolve.rules import Rules
from ctxe_index.resolve.values import Entity

MAX_NAME_LENGTH = 200


class Refusal(InputError):
    """The rename cannot be made safely. The message gives the place."""


class Subject(NamedTuple):
    name: str
    """Without its sigil."""
    sigil: str
    position: Position
    targets: list[Entity]
    rules: Rules
    is_alias: bool
    """Whether the name is one that an import gives, so that what it imports keeps its own."""

    @property
    def is_local(self) -> bool:
        return not self.is_alias and all(map(is_local, self.targets))

    @property
    def is_member(self) -> bool:
        return any(map(is_member, self.targets))


def place(position: Position) -> str:
    return f"{position[0]}:{position[1]}"


def subject_at(view: View, navigator: Navigator, position: Position) -> Subject | None:
    """None where no name stands there."""
    path, line, column = position
    file, names = navigator.resolver.file(path), navigator.names_on(path, line)
    spelled = next((each for each in reversed(names) if each.column <= column <= each.end_column), None)
    if not file or not spelled:
        return None
    sigil = sigil_of(spelled.name, file.rules.naming)
    name, position = spelled.name.removeprefix(sigil), (path, line, spelled.column + len(sigil))
    if is_library(path):
        raise Refusal(f"{name} is declared in the installed file {place(position)}, which is not the project's")
    parts = list(parts_of(view, file, name))
    # In a shorthand, the variable counts before the key.
    part = next((each for each in reversed(parts) if file.record.position(each.at) == position[1:]), None)
    targets = meanings_of(navigator.resolver, file, part) if part else []
    if not targets:
        raise Refusal(f"no declaration is known for {spelled.name} at {place(position)}; rename it at its declaration")
    source = view.source(path)
    text = source.text.encode() if source else b""
    imports = [each.at for each in parts if not each.uses and any(b.kind == "import" for b in each.bindings)]
    is_respelled = any(re.search(rb"\bas\s+$", text[max(at - 40, 0) : at]) for at in imports)
    is_other = all(target.has_source and name_of(target) != spelled.name for target in targets)
    is_alias = (is_other or (is_respelled and not any(t.in_project for t in targets))) and not any(
        map(is_member, targets)
    )
    subject = Subject(name, sigil, position, targets, file.rules, is_alias and bool(imports))
    if not subject.is_alias:
        _check_targets(subject, is_other)
    return subject


def checked_name(subject: Subject, given: str) -> str:
    """The new name without its sigil."""
    naming, where = subject.rules.naming, place(subject.position)
    sigil = sigil_of(given, naming)
    # PHP's and the shell's `$` is no part of a name, but people type it.
    if sigil and sigil != subject.sigil and (subject.sigil or sigil != "$" or len(naming.sigils) > 1):
        raise Refusal(f"to {given} would make {subject.sigil}{subject.name} at {where} another kind of name")
    name = given.removeprefix(sigil)
    if len(name) > MAX_NAME_LENGTH or not _is_identifier(name, naming, is_method=subject.is_member):
        raise Refusal(f"to {given[:MAX_NAME_LENGTH]} is no identifier in the language of {where}")
    if name in naming.keywords.split() and not subject.sigil:
        raise Refusal(f"to {name} is a keyword in the language of {where}")
    if name == subject.name:
        raise Refusal(f"to {name} is the name that {where} has already")
    if subject.is_member and _is_reserved(name, subject.rules):
        raise Refusal(f"to {name} is a name that the language itself uses on a member such as {where}")
    return name


def _check_targets(subject: Subject, is_other: bool) -> None:
    name = subject.sigil + subject.name
    for target in subject.targets:
        binding, where = target.binding, place(position_of(target))
        if not target.in_project and not any(each.in_project for each in subject.targets):
            raise Refusal(
                f"{name} at {place(subject.position)} is declared by {described(target)}, so it keeps its name"
            )
        if binding is target.file.record.module or binding.kind == "module":
            raise Refusal(f"{name} is the module {target.file.path}, which its file names; move the file")
        if is_member(target) and _is_reserved(binding.name, subject.rules):
            raise Refusal(f"{name} at {where} is used by the language itself, so it keeps its name")
    # A constructor is called by its type's name.
    if is_other and not any(
        t.binding.kind in ("constructor", *TYPE_KINDS) and name_of(t) == name for t in subject.targets
    ):
        target = subject.targets[0]
        raise Refusal(f"{name} here stands for {name_of(target)} at {place(position_of(target))}; rename it there")


def _is_identifier(name: str, naming: Naming, *, is_method: bool) -> bool:
    name = name[:-1] if is_method and name.endswith(tuple(naming.endings)) else name
    return name.translate(dict.fromkeys(map(ord, naming.letters), "_")).isidentifier()


def _is_reserved(name: str, rules: Rules) -> bool:
    return name == rules.constructor or bool(rules.naming.reserved and re.fullmatch(rules.naming.reserved, name))
