"""Finds the uses of a declaration: by name first, then by resolving each."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ctxe_index.base.paths import stem_of
from ctxe_index.model import terms
from ctxe_index.model.origins import Origin
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import NOWHERE, Term, Use
from ctxe_index.resolve.members import sources_of
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import related
from ctxe_index.resolve.values import Context, Entity, File, Instance, Static, Super, TypeVariable, Value

FILES_PER_BATCH = 64
"""Each batch gets a resolver of its own, so that a large search holds few records at a time."""

Choice = Callable[[list[str]], list[str]]
"""From the files that may hold a use to those that are read."""
_PACKAGE_WORD = re.compile(r".*/node_modules/(?:@[^/]+/)?[^/]*?([^\W_]+)/")


class Hits(NamedTuple):
    """What one file holds."""

    resolver: Resolver
    file: File
    certain: list[Use]
    possible: list[Use]
    aliases: list[Binding]


class Search:
    def __init__(
        self, resolver: Resolver, targets: Sequence[Entity], *, possible: bool = False, choose: Choice = list
    ) -> None:
        self._resolver = resolver
        self._choose = choose
        self._project = resolver.project
        self._targets = targets
        self._identities = {target.identity for target in targets}
        self._rules = targets[0].file.rules
        self._is_member = any(is_member(target) for target in targets)
        self._is_module = any(target.binding.kind in ("module", "namespace") for target in targets)
        self._possible = possible and self._is_member
        self._lists_ties = possible
        self._any_receiver = any(
            resolver.ask(lambda: [t for t in targets if t.file.rules.extends_external(resolver, t)])
        )
        self._seen: set[tuple[str, str]] = set()

    def everywhere(self, spelled: str = "") -> Iterator[Hits]:
        """`spelled` is a name that a library may give the target, in a file of its own that is not searched."""
        waiting: dict[str, set[str]] = {}
        for target in self._targets:
            exported = [spelled] if spelled and not target.in_project else []
            for name in (name_of(target), *exported, *target.file.rules.other_names(target)):
                waiting.setdefault(name, set()).add(target.file.path)
        is_own_name = True
        while waiting:
            passed_on: dict[str, set[str]] = {}
            for name, homes in waiting.items():
                for hits in self._in_files(name, homes, self._choose(self._candidates(name, homes, is_own_name))):
                    yield hits
                    for alias in hits.aliases:
                        if hits.file.scopes[alias.scope].kind not in ("function", "block"):
                            passed_on.setdefault(alias.name, set()).add(hits.file.path)
            waiting, is_own_name = passed_on, False

    def in_file(self, resolver: Resolver, file: File, name: str | None = None) -> Hits:
        """Uses under a name, and under the aliases that the file gives it. With no name, under any."""
        hits = Hits(resolver, file, [], [], [])
        imports = [binding for binding in file.record.bindings() if binding.kind == "import"]
        names = [name] if name else list({name_of(target) for target in self._targets})
        for current in names:
            self._seen.add((file.path, current))
            taken = set(self._rules.nameless_exports) if current in self._rules.nameless_exports else {current}
            taken |= {""} if self._is_module else set()
            for binding in imports:
                takes_it = not name or _last_names(binding.value) & taken
                is_new = binding.name != current or current in self._rules.nameless_exports
                if (
                    takes_it
                    and is_new
                    and binding not in hits.aliases
                    and self._imports_target(resolver, file, binding)
                ):
                    hits.aliases.append(binding)
                    names += [binding.name] * (binding.name not in names)
            for use in file.record.uses.get(current, ()):
                found = resolver.ask_meanings(use, file)
                meant = [entity.identity in self._identities for entity in found]
                if any(meant) and not all(meant) and _is_tie(file, use):
                    hits.possible.extend([use] * self._lists_ties)
                elif any(meant):
                    hits.certain.append(use)
                elif self._may_be_meant(resolver, use, file, found):
                    hits.possible.append(use)
        return hits

    def _may_be_meant(self, resolver: Resolver, use: Use, file: File, found: list[Entity]) -> bool:
        if self._lists_ties and any(file.rules.may_mean(use, found, target) for target in self._targets):
            return True
        if self._lists_ties and (file.path, *file.record.position(use.at)) in resolver.shortfall.uses:
            return True
        if self._possible and found and isinstance(use, terms.Member):
            return _is_only_a_default(resolver, use.receiver, file.context)
        if (
            not self._possible
            or found
            or (isinstance(use, terms.Name) and self._targets[0].binding.kind == "constructor")
        ):
            return False
        return (self._any_receiver and isinstance(use, terms.Member)) or is_possible(resolver, use, file.context)

    def _imports_target(self, resolver: Resolver, file: File, binding: Binding) -> bool:
        if (file.path, binding.at) in self._identities:
            return False
        found = resolver.ask(resolver.names.follow, [Entity(binding, file.context)])
        return any(entity.identity in self._identities for entity in found)

    def _in_files(self, name: str, homes: set[str], paths: list[str]) -> Iterator[Hits]:
        resolver = self._resolver
        for start in range(0, len(paths), FILES_PER_BATCH):
            batch = [
                path for path in paths[start : start + FILES_PER_BATCH] if path in homes or self._holds(path, name)
            ]
            for file in resolver.files(batch):
                self._project.cancellation.check()
                if (file.path, name) not in self._seen:
                    yield self.in_file(resolver, file, name)
            resolver = resolver.successor()

    def _holds(self, path: str, name: str) -> bool:
        if name in self._rules.nameless_exports or self._targets[0].binding.kind == "module":
            return True
        source, rules = self._project.source(path), self._project.rules_for(path)
        return bool(source and rules and rules.may_use(source.text, name, member=self._is_member))

    def _candidates(self, name: str, homes: set[str], is_own_name: bool) -> list[str]:
        project, target = self._project, self._targets[0]
        if name in self._rules.nameless_exports:
            # The index does not know who imports a library's file, but they must name its package.
            words = {word for home in homes for word in _PACKAGE_WORD.findall(home)}
            paths = project.importers(homes).union(*map(project.mentioning, words))
        elif is_own_name and all(map(is_local, self._targets)):
            callee = _callee_name(target) if target.binding.kind == "parameter" else ""
            paths = set(project.mentioning(callee)).intersection(project.mentioning(name)) if callee else set()
        else:
            paths = set(project.mentioning(name, configs=True)) - homes
            # The index does not know who imports a library's file.
            if not self._possible and all(
                t.in_project and self._rules.needs_import(self._resolver, t) for t in self._targets
            ):
                importing = self._importing(homes, paths)
                paths = importing | {path for path in paths - importing if self._may_use_unimported(path, name)}
            if is_own_name and target.binding.kind == "module":
                paths |= project.importers(homes)
        return sorted(
            path
            for path in paths | homes
            if (path, name) not in self._seen and related(self._rules, project.rules_for(path))
        )

    def _may_use_unimported(self, path: str, name: str) -> bool:
        rules = self._project.rules_for(path)
        source = self._project.source(path) if related(self._rules, rules) else None
        return bool(rules and source and rules.may_use_unimported(path, source.text, self._targets[0], name))

    def _importing(self, homes: Iterable[str], paths: set[str]) -> set[str]:
        """Those of the paths that import one of the homes, directly or not."""
        reached = frontier = set(homes)
        while frontier and not paths <= reached:
            self._project.cancellation.check()
            frontier = self._project.importers(frontier) - reached
            reached = reached | frontier
        return paths & reached


def name_of(target: Entity) -> str:
    return stem_of(target.file.path) if target.binding is target.file.record.module else target.binding.name


def _last_names(value: Term | None) -> set[str]:
    """The names that an import takes; "" for a whole module."""
    return {terms.last_name(choice) for choice in (value.alternatives if isinstance(value, terms.First) else [value])}


def _is_tie(file: File, use: Use) -> bool:
    """An import takes all that have its name."""
    return file.rules.ties_are_possible and file.record.roles.get(use.at) != "import"


def is_member(target: Entity) -> bool:
    if Flag.EXTENSION in target.binding.flags:
        return True
    return target.binding.scope != NOWHERE and target.scope.kind == "type" and target.binding.kind != "type parameter"


def is_local(target: Entity) -> bool:
    if target.binding.kind in ("import", "type parameter"):
        return target.binding.kind == "import" or target.scope.kind != "module"
    return target.binding.scope != NOWHERE and target.scope.kind in ("function", "block")


def _callee_name(parameter: Entity) -> str:
    """The name that stands in a call which names this parameter."""
    owner = parameter.scope.owner
    if owner and owner.kind == "constructor":
        owner = parameter.file.scopes[owner.scope].owner
    return owner.name if owner and Flag.HIDDEN not in owner.flags and parameter.file.rules.named_arguments else ""


def is_possible(resolver: Resolver, use: Use, context: Context) -> bool:
    """Whether a use that resolves to nothing could still be of a member of the project's."""
    if context.file.record.roles.get(use.at) in ("key", "import"):
        return False
    if not isinstance(use, terms.Member):
        return isinstance(use, terms.Name) and context.file.rules.members_in_scope == "always"
    if isinstance(use.receiver, terms.Expected):
        return False
    receivers = resolver.ask(resolver.values, use.receiver, context)
    return not receivers or any(map(_may_have_more, receivers))


def _is_only_a_default(resolver: Resolver, term: Term | None, context: Context, steps: int = 3) -> bool:
    """Whether a value is known only as an untyped parameter's default, for which callers may pass anything."""
    meant = resolver.ask(resolver.meanings, term, context) if steps and isinstance(term, Use) else []
    return any(
        binding.kind == "parameter" or _is_only_a_default(resolver, binding.value, home, steps - 1)
        for binding, home in meant
        if binding.value and not binding.type and binding.kind != "import" and home.file is context.file
    )


def _may_have_more(receiver: Value) -> bool:
    """A subclass or a mixin may add members to a type of the project's, and anything may stand for a parameter."""
    if isinstance(receiver, Static):
        return _may_have_more(receiver.instance)
    if isinstance(receiver, Super) or sources_of(receiver):
        return True
    is_own = isinstance(receiver, Instance) and receiver.context.file.origin is Origin.PROJECT
    return is_own or isinstance(receiver, TypeVariable)
