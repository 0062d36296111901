"""The sites that must be renamed together."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.queries.navigation import hierarchy
from ctxe_index.queries.navigation.overrides import Overrides
from ctxe_index.queries.navigation.search import is_member
from ctxe_index.queries.rename.flows import Flow, flows_in
from ctxe_index.queries.rename.sites import Position, Site, described, position_of
from ctxe_index.queries.rename.subject import Refusal, Subject, place
from ctxe_index.queries.text.search import rank
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import related
from ctxe_index.resolve.values import Entity, Instance

MAX_FILES = 3000
MAX_FLOW_FILES = 60
FEW_IMPORTERS = 15


def files_to_read(view: View, subject: Subject, name: str) -> set[str]:
    """Those in which this name may mean the subject."""
    home = subject.position[0]
    is_labelled = subject.rules.named_arguments and any(each.binding.kind == "parameter" for each in subject.targets)
    if subject.is_local and not is_labelled:
        return {home, *(target.file.path for target in subject.targets)}
    paths = {path for path in view.mentioning(name, configs=True) if related(subject.rules, view.rules_for(path))}
    if subject.is_local:
        # As a label, or as the parameter of an override.
        owners = [
            re.escape(t.scope.owner.name)
            for t in subject.targets
            if t.scope.owner and t.scope.owner.kind != "constructor"
        ]
        label = re.compile(
            "|".join([rf"[(,]\s*(?:#.*\s*)*{re.escape(name)}\s*[=:]", *(rf"\b{each}\b" for each in owners)])
        )
        paths = {path for path in paths if (source := view.source(path)) and label.search(source.text)}
        paths.update(target.file.path for target in subject.targets)
    if len(paths) > MAX_FILES:
        raise Refusal(f"{name} stands in {len(paths)} files, and a rename checks at most {MAX_FILES}")
    return paths | {home}


class Family(NamedTuple):
    sites: list[Site]
    unchecked: int = 0
    """How many files name its types, but were too many to search for flows."""


def family_of(view: View, resolver: Resolver, subject: Subject, sites: Sequence[Site]) -> Family:
    """A site that means one of the declarations brings in all that it means."""
    declarations = {position_of(target) for target in subject.targets}
    if subject.is_alias:
        return Family(_of_alias(subject, declarations, sites))
    ties = {site.meanings | site.kin for site in sites if not _is_ambiguous(site) and not site.is_tie}
    flows: list[Flow] = []
    checked: set[Position] = set()
    searched: set[str] = set()
    waiting: set[str] = set()
    while fresh := (declarations := _closure(declarations, ties)) - checked:
        checked |= fresh
        members = _members(resolver := resolver.successor(), subject, fresh)
        if members and any(site.is_member and site.position not in declarations for site in sites):
            declarations.update(_joined_by_heirs(resolver, subject, members))
        if subject.rules.naming.is_structural:
            homes = {member.file.path for member in members}
            waiting = (waiting | homes | _naming_holders(view, subject, members)) - searched
            holding = {site.position[0] for site in sites}
            chosen = sorted(waiting, key=lambda path: (path not in homes, path not in holding, rank(view, path)))
            for file in resolver.files(chosen[: max(MAX_FLOW_FILES - len(searched), 0)]):
                searched.add(file.path)
                flows += flows_in(resolver, file, subject.sigil + subject.name)
            ties.update(flow.members for flow in flows)
    family = [site for site in sites if not declarations.isdisjoint(site.meanings) and not _is_ambiguous(site)]
    family = [site for site in family if not site.is_tie or site.meanings <= declarations]
    for site in family:
        if site.foreign:
            raise Refusal(f"{subject.name} at {place(site.position)} must keep the name that {site.foreign} gives it")
    for position, own, obstacle in flows:
        if obstacle and not declarations.isdisjoint(own):
            raise Refusal(f"{subject.name} must keep its name: at {place(position)} {obstacle}")
    return Family(family, len(waiting - searched))


def _closure(seeds: Iterable[Position], groups: Iterable[frozenset[Position]]) -> set[Position]:
    ties: dict[Position, list[frozenset[Position]]] = {}
    for tied in groups:
        for position in tied:
            ties.setdefault(position, []).append(tied)
    found = set(seeds)
    waiting = list(found)
    while waiting:
        for tied in ties.pop(waiting.pop(), ()):
            waiting += tied - found
            found |= tied
    return found


def _is_ambiguous(site: Site) -> bool:
    """A use on a receiver that may also be a library's. No one name suits both, so the caller decides."""
    return bool(site.foreign) and site.is_key and not site.homes


def _members(resolver: Resolver, subject: Subject, positions: set[Position]) -> list[Entity]:
    return [
        entity
        for file in resolver.files(sorted({path for path, _, _ in positions}))
        for scope in file.scopes
        for binding in scope.names.get(subject.sigil + subject.name, ())
        if is_member(entity := Entity(binding, file.context)) and position_of(entity) in positions
    ]


def _naming_holders(view: View, subject: Subject, members: Sequence[Entity]) -> set[str]:
    names = {member.scope.owner.name for member in members if member.scope.owner}
    paths = {path for name in names for path in view.words.holding(name)}
    paths = {path for path in paths if view.parses(path) and related(subject.rules, view.rules_for(path))}
    homes = reach = frontier = {member.file.path for member in members}
    while frontier and not paths <= reach:
        frontier = view.importers(frontier) - reach
        reach = reach | frontier
    # Others meet the type through the functions of its file, without naming it.
    named, importers = (paths & reach) - homes, view.importers(homes)
    return named | importers if not named or len(importers) <= FEW_IMPORTERS else named


def _joined_by_heirs(resolver: Resolver, subject: Subject, members: Sequence[Entity]) -> Iterator[Position]:
    """An heir may implement a member with one that it inherits from elsewhere."""
    overrides = Overrides(resolver, members)
    holders = [each for one in members for each in resolver.ask(resolver.members.this, one.scope, one.file.context)]
    for finder, heir in hierarchy.all_subtypes(resolver, hierarchy.owners(holders)):
        bases = [base for base in hierarchy.bases(finder, heir) if isinstance(base, Instance)]
        inherited = (
            hierarchy.members(finder, hierarchy.owners(bases), subject.sigil + subject.name) if bases[1:] else []
        )
        for other in filter(overrides.matches, inherited):
            if not other.in_project:
                where = f"{heir.name} in {heir.context.file.path}"
                raise Refusal(f"{subject.name} must keep its name, since {where} also has it from {described(other)}")
            yield position_of(other)


def _of_alias(subject: Subject, seeds: set[Position], sites: Sequence[Site]) -> list[Site]:
    """Other files may give the same alias, each by itself."""
    own = [site for site in sites if not seeds.isdisjoint(site.meanings) or site.position[0] == subject.position[0]]
    meant = next(site for site in reversed(own) if site.position == subject.position)
    own = [site for site in own if (site.meanings, site.foreign) == (meant.meanings, meant.foreign)]
    givers = {site.position[0] for site in own if site.homes and not site.is_key} - {subject.position[0]}
    is_seen_elsewhere = bool(meant.meanings)
    return [
        s for s in own if s.position[0] == subject.position[0] or (is_seen_elsewhere and s.position[0] not in givers)
    ]
