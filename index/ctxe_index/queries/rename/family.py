"""The sites that must be renamed together."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ctxe_index.indexing.view import View
from ctxe_index.queries.navigation import hierarchy
from ctxe_index.queries.navigation.overrides import Overrides
from ctxe_index.queries.navigation.search import is_member
from ctxe_index.queries.rename.sites import Position, Site, described, position_of
from ctxe_index.queries.rename.subject import Refusal, Subject, place
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import related
from ctxe_index.resolve.values import Entity, Instance

MAX_FILES = 3000


def files_to_read(view: View, subject: Subject, name: str) -> set[str]:
    """Those in which this name may mean the subject."""
    home = subject.position[0]
    is_labelled = subject.rules.named_arguments and any(each.binding.kind == "parameter" for each in subject.targets)
    if subject.is_local and not is_labelled:
        return {home, *(target.file.path for target in subject.targets)}
    paths = {path for path in view.mentioning(name) if related(subject.rules, view.rules_for(path))}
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


def family_of(resolver: Resolver, subject: Subject, sites: Sequence[Site]) -> list[Site]:
    """A site that means one of the declarations brings in all that it means."""
    seeds = {position_of(target) for target in subject.targets}
    if subject.is_alias:
        return _of_alias(subject, seeds, sites)
    declarations = _closure(seeds, sites)
    # An heir may implement a member with one that it inherits from elsewhere.
    checked: set[Position] = set()
    while (members := _members(sites, declarations) - checked) and _members(sites, None) - declarations:
        checked |= members
        declarations = _closure(declarations.union(_joined_by_heirs(resolver, subject, members)), sites)
    family = [site for site in sites if not declarations.isdisjoint(site.meanings) and not _is_ambiguous(site)]
    family = [site for site in family if not site.is_tie or site.meanings <= declarations]
    for site in family:
        if site.foreign:
            raise Refusal(f"{subject.name} at {place(site.position)} must keep the name that {site.foreign} gives it")
    return family


def _closure(seeds: Iterable[Position], sites: Sequence[Site]) -> set[Position]:
    ties: dict[Position, list[frozenset[Position]]] = {}
    for tied in {site.meanings | site.kin for site in sites if not _is_ambiguous(site) and not site.is_tie}:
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


def _members(sites: Sequence[Site], among: set[Position] | None) -> set[Position]:
    return {site.position for site in sites if site.is_member and (among is None or site.position in among)}


def _joined_by_heirs(resolver: Resolver, subject: Subject, positions: set[Position]) -> Iterator[Position]:
    resolver = resolver.successor()
    members = [
        entity
        for file in resolver.files(sorted({path for path, _, _ in positions}))
        for scope in file.scopes
        for binding in scope.names.get(subject.sigil + subject.name, ())
        if is_member(entity := Entity(binding, file.context)) and position_of(entity) in positions
    ]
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
