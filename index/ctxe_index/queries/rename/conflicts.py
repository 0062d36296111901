"""Resolves the renamed project, and refuses the rename if any name has come to mean something else."""

from collections.abc import Iterator, Mapping, Sequence

from ctxe_index.base.source import Source
from ctxe_index.indexing.view import View
from ctxe_index.model.shortfall import Shortfall
from ctxe_index.queries.rename.editing import Renamed
from ctxe_index.queries.rename.family import files_to_read
from ctxe_index.queries.rename.sites import Position, Site, sites_of
from ctxe_index.queries.rename.subject import Refusal, Subject, place
from ctxe_index.resolve.resolver import Resolver


def check(
    view: View,
    subject: Subject,
    new: str,
    family: Sequence[Site],
    renames: Mapping[Position, Renamed],
    texts: Mapping[str, Source],
    shortfall: Shortfall,
) -> None:
    """`renames` has the edit at each old position, and `texts` the files with them made."""
    after = view.with_texts(texts)
    moved = dict(_new_positions(renames))
    paths = set(texts) if subject.is_alias else {*texts, *files_to_read(view, subject, new)}
    sites = sites_of(after, Resolver(after, shortfall), new, paths)
    sides = {position: renames[old].is_key for old, position in moved.items()}
    renamed = [site for site in sites if site.position in sides and sides[site.position] in (None, site.is_key)]
    others = [site for site in sites if site.position not in sides or sides[site.position] not in (None, site.is_key)]
    # An edit may move a declaration along its line.
    declarations = {moved.get(each, each) for site in family for each in site.meanings}
    lines = {each[:2] for site in family for each in site.meanings if each not in moved}

    def is_ours(position: Position) -> bool:
        return position in declarations or position[:2] in lines

    _check_collisions(subject, new, renamed, others)
    by_position: dict[Position, list[Site]] = {}
    for site in renamed:
        by_position.setdefault(site.position, []).append(site)
    for site in family:
        now = by_position.get(moved[site.position], [])
        where = f"{subject.name} at {place(site.position)}"
        stranger = next((each for own in now for each in sorted(own.meanings) if not is_ours(each)), None)
        if stranger and stranger not in by_position:
            raise Refusal(f"{where} would be captured by the {new} at {place(stranger)}")
        if not site.foreign and (foreign := next((own.foreign for own in now if own.foreign and not stranger), "")):
            raise Refusal(f"{where} would clash with the {new} of {foreign}")
        # A member may be reached through a string, which the caller is told of and can take in.
        is_lost = not any(is_ours(each) for own in now for each in own.meanings) and (site.is_import or not site.is_key)
        if site.meanings and (is_lost or not now):
            raise Refusal(f"{where} would no longer be found under the name {new}")
    if captured := [site for site in others if any(map(declarations.__contains__, site.meanings))]:
        # It may have been an alias of the same thing all along.
        meant = {each for site in family for each in site.meanings}
        before = sites_of(view, Resolver(view, shortfall), new, {site.position[0] for site in captured})
        same = {site.position[:2] for site in before if not meant.isdisjoint(site.meanings)}
        for site in captured:
            if site.position[:2] not in same:
                raise Refusal(f"the {new} at {place(site.position)} would be captured by the renamed {subject.name}")


def _check_collisions(subject: Subject, new: str, renamed: Sequence[Site], others: Sequence[Site]) -> None:
    """In one scope or type, or by overriding."""
    homes = {home: site for site in renamed for home in site.homes}
    nested = homes | {home: site for site in renamed for home in site.blocks}
    kin = {each: site for site in renamed for each in site.kin}
    declared = {site.position: site for site in renamed if site.homes}
    for other in others:
        rivals = [
            *(nested[home] for home in other.homes if home in nested),
            *(homes[home] for home in other.blocks if home in homes),
            *(declared[each] for each in other.kin if each in declared),
            *([kin[other.position]] if other.homes and other.position in kin else []),
        ]
        if rivals:
            where = f"{subject.name} at {place(rivals[0].position)}"
            raise Refusal(f"{where} would collide with the {new} at {place(other.position)}")


def _new_positions(renames: Mapping[Position, Renamed]) -> Iterator[tuple[Position, Position]]:
    line, shift = ("", 0), 0
    for position, (edit, offset, _) in sorted(renames.items()):
        line, shift = position[:2], shift if position[:2] == line else 0
        yield position, (edit.path, edit.line, edit.column + shift + offset)
        shift += len(edit.new.encode()) - len(edit.old.encode())
