"""Accounts for every whole-word occurrence of a name.

Each is a declaration or exactly one of: a certain use, a use through a base, a possible use, a use of another
declaration, or a mention. Whatever the resolver cannot explain is a mention, so that nothing is lost.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.model.answers import Declaration, Occurrence
from ctxe_index.model.facts import CALLABLE_KINDS
from ctxe_index.model.origins import is_library
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import NOWHERE
from ctxe_index.queries.navigation.describing import Describer, declaration, declarations, principal
from ctxe_index.queries.navigation.navigator import Navigator, Position
from ctxe_index.queries.navigation.overrides import Overrides
from ctxe_index.queries.navigation.search import FILES_PER_BATCH, Hits, is_local, is_member, name_of
from ctxe_index.queries.text.mentions import Mention, Mentions, find_mentions, word_pattern, word_regex
from ctxe_index.queries.text.search import Wanted, rank, search
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Entity, File

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View

MOST_FILES = 500
"""That are resolved, unless the caller asks for more. The others are searched as text."""
MOST_FILES_OF_LOCAL = 30
MOST_MENTIONS = 2000
_DECORATOR = re.compile(r"^\s*(@[\w.]+|#\[[\w:]+|\[[A-Z][\w.]*)", re.MULTILINE)
_MODULE_ENDING = re.compile(r"(\.(d|ios|android|native|web))?\.[cm]?[jt]sx?$|(?<=\.py)i$")


class Via(NamedTuple):
    use: Occurrence
    base: Declaration


class Account(NamedTuple):
    """The lists of uses are sorted by position."""

    declarations: list[Declaration]
    certain: list[Occurrence]
    via: list[Via]
    """Uses of a member of a base or an interface, which may reach this one."""
    possible: list[Occurrence]
    mentions: Mentions
    others: Counter[Declaration | None]
    """How often each other declaration of the name occurs. None stands for those that were not told apart."""
    implementations: list[Declaration]
    bases: list[Declaration]
    """The members that it overrides or implements."""
    lines: int
    """How many lines hold the name."""
    unresolved: list[str]
    """Files that may hold uses, but were only searched as text, since there were too many."""
    filtered: int = 0
    """How many lines hold the name in the files that were not wanted."""
    external_bases: Sequence[str] = ()
    """Ancestors outside the project, which may call a member by its name."""
    decorators: Sequence[str] = ()
    """These may hand it to code that calls it without its name."""
    is_scoped: bool = False
    """Whether only its scope was searched: it is a local with a common name."""


def account_for(
    view: View,
    navigator: Navigator,
    name: str,
    positions: Sequence[Position],
    wanted: Wanted = None,
    most: int = 0,
) -> Account:
    """`positions` are those of the name's declarations, or of a use; with none, every occurrence is a mention.

    `most` raises the bounds on resolved files and on listed mentions.
    """
    targets = navigator.targets(positions)
    name = name_of(targets[0]) if targets else name
    sorter = _Sorter(view, navigator.resolver, targets, name, wanted, max(most, MOST_FILES))
    found = navigator.references_to(positions, choose=sorter.choose, visit=sorter.sort_hits)
    # A local may escape under its own name, as in `return { total }`. Only a common name is not worth following.
    is_scoped = bool(targets) and all(map(is_local, targets)) and len(view.words.holding(name)) > MOST_FILES_OF_LOCAL
    is_nameless = bool(targets) and name in targets[0].file.rules.nameless_exports
    if targets and not is_scoped and not is_nameless:
        sorter.sort_the_rest()

    def is_wanted(path: str) -> bool:
        return not is_library(path) and (not wanted or wanted(path))

    certain = [use for use in found.certain if is_wanted(use.path)]
    taken = {use[:3] for use in found.certain} | {each[:3] for each in found.declarations}
    via = [each for at, each in sorted(sorter.via.items()) if at not in taken and is_wanted(at[0])]
    taken.update(sorter.via)
    possible = [use for use in found.possible if use[:3] not in taken and is_wanted(use.path) and sorter.can_see(use)]
    taken.update(use[:3] for use in possible)
    implementations = [
        each
        for at, each in sorted(sorter.implementations.items())
        if is_wanted(at[0]) and (at not in taken or each.kind in CALLABLE_KINDS)
    ]
    taken.update(sorter.implementations)
    others = {at: other for at, other in sorter.others.items() if at not in taken and at not in sorter.doubted}

    explained: dict[str, dict[int, list[tuple[int, int]]]] = {path: {} for path in sorter.read}
    ends = {at: at[2] + len(name.encode()) for at in (*taken, *others, *positions)}
    ends.update((use[:3], use.end_column) for use in found.certain)
    for (path, line, start), end in ends.items():
        explained.setdefault(path, {}).setdefault(line, []).append((start, end))
    in_reach: Wanted = (lambda path: path in explained and is_wanted(path)) if is_scoped or is_nameless else wanted
    mentions = find_mentions(view, name, explained, in_reach, max(most, MOST_MENTIONS))
    counts = Counter(other for at, other in others.items() if is_wanted(at[0]))
    if is_scoped:
        listed = [mention for mention in mentions.listed if _is_in_scope(mention, targets[0])]
        mentions, counts = mentions._replace(listed=listed, unlisted=Counter()), Counter()
    lines = {(path, line) for path, spans in explained.items() if is_wanted(path) for line in spans}
    lines.update((mention.path, mention.hit.line) for mention in mentions.listed)
    filtered = search(view, word_pattern(name), lambda path: not is_wanted(path), 0).total if wanted else 0
    return Account(
        found.declarations,
        certain,
        via,
        possible,
        mentions,
        counts,
        implementations,
        declarations(principal(sorter.overrides.bases)),
        len(lines) + mentions.unlisted.total(),
        sorted(sorter.skipped - sorter.read),
        filtered,
        sorter.overrides.external_bases,
        sorter.decorators,
        is_scoped,
    )


def _is_in_scope(mention: Mention, local: Entity) -> bool:
    """In another file, a call may name a parameter."""
    first, last = (local.file.record.position(offset)[0] for offset in (local.scope.start, local.scope.end))
    return first <= mention.hit.line <= last if mention.path == local.file.path else mention.kind == "code"


class _Sorter:
    """Takes what is no certain use in each file that the resolver reads, while that file is at hand."""

    def __init__(
        self, view: View, resolver: Resolver, targets: Sequence[Entity], name: str, wanted: Wanted, most_files: int
    ) -> None:
        self._view, self._resolver, self._targets, self._name, self._wanted = view, resolver, targets, name, wanted
        self._most_files = most_files
        self._identities = {target.identity for target in targets}
        self._homes = {target.file.path for target in targets}
        self._headers = [_header(view, target) for target in principal(targets)]
        self.decorators = [mark for header in self._headers[:1] for mark in _DECORATOR.findall(header)]
        self.overrides = Overrides(resolver, targets)
        self.read: set[str] = set()
        self.skipped: set[str] = set()
        self.via: dict[Position, Via] = {}
        self.implementations: dict[Position, Declaration] = {}
        self.others: dict[Position, Declaration | None] = {}
        self.doubted: set[Position] = set()
        """Names that declare something else, but may stand for the target too: a key, or an injected parameter."""

    def choose(self, paths: list[str]) -> list[str]:
        """Those of a search's files that are worth resolving."""
        wanted = self._wanted
        if wanted and all(map(is_member, self._targets)):  # Another name may be passed on through any file.
            paths = [path for path in paths if wanted(path) or path in self._homes]
        if len(paths) <= (room := max(self._most_files - len(self.read), 0)):
            return paths
        near = self._view.importers(self._homes)
        others = [path for path in paths if path not in self._homes and path in self._view.words.rows]
        ordered = sorted(others, key=lambda path: (path not in near, rank(self._view, path)))
        self.skipped.update(ordered[room:])
        return sorted([*self._homes.intersection(paths), *ordered[:room]])

    def sort_hits(self, hits: Hits) -> None:
        self._sort(hits.resolver, hits.file)

    def sort_the_rest(self) -> None:
        """These files hold no use. Resolving them tells other declarations from mentions."""
        view, word = self._view, word_regex(self._name)
        paths = [
            path
            for path in view.words.holding(self._name) - self.read - self.skipped
            if view.parses(path) and view.rules_for(path) and (not self._wanted or self._wanted(path))
        ]
        paths = sorted(paths, key=lambda path: rank(view, path))[: max(self._most_files - len(self.read), 0)]
        for start in range(0, len(paths), FILES_PER_BATCH):
            resolver, batch = self._resolver.successor(), paths[start : start + FILES_PER_BATCH]
            for file in resolver.files(p for p in batch if (source := view.source(p)) and word.search(source.text)):
                self._sort(resolver, file)

    def can_see(self, use: Occurrence) -> bool:
        return use.path in self._homes or not all(
            is_member(target) and target.file.rules.is_hidden_from(target, header, use.path)
            for target, header in zip(principal(self._targets), self._headers, strict=True)
        )

    def _sort(self, resolver: Resolver, file: File) -> None:
        if file.path in self.read:
            return
        self.read.add(file.path)
        record, describer = file.record, None
        for use in record.uses.get(self._name, ()):
            at = (file.path, *record.position(use.at))
            meant = [entity for entity in resolver.ask_meanings(use, file) if entity.binding.kind != "import"]
            if any(entity.identity in self._identities for entity in meant):
                continue
            bases = (entity for entity in meant if self._may_lead_here(resolver, entity))
            if record.roles.get(use.at) != "key" and (base := next(bases, None)):
                describer = describer or Describer(file)
                self.via[at] = Via(describer.use(use), declaration(base.file, base.binding))
            elif meant:
                self.others[at] = _named(principal(meant)[0])
            else:
                self.doubted.add(at)
        for scope in file.scopes:
            own = [
                Entity(each, file.context) for each in scope.names.get(self._name, ()) if not each.flags & Flag.HIDDEN
            ]
            declaring = principal(own)
            for entity in own:
                if entity.identity not in self._identities:
                    self._sort_binding(resolver, entity, declares=entity in declaring)

    def _may_lead_here(self, resolver: Resolver, other: Entity) -> bool:
        return (
            self.overrides.is_base(resolver, other)
            or self.overrides.fits(resolver, other)
            or any(_are_twins(target, other) for target in self._targets)
        )

    def _sort_binding(self, resolver: Resolver, entity: Entity, *, declares: bool) -> None:
        binding = entity.binding
        at = (entity.file.path, *entity.file.record.position(binding.at))
        if binding.kind == "import":
            meant = [each for each in resolver.ask(resolver.names.follow, [entity]) if each.binding.kind != "import"]
            if meant:
                self.others[at] = _named(meant[0])
        elif declares and (
            self.overrides.is_override(resolver, entity) or self.overrides.is_fitted_by(resolver, entity)
        ):
            self.implementations[at] = declaration(entity.file, binding)
        elif binding.kind == "parameter" and self.decorators and not any(map(is_member, self._targets)):
            self.doubted.add(at)
        else:
            if declares and is_member(entity):  # As in `self.size = 0` in a base.
                self.via.pop(at, None)
            self.others.setdefault(at, _named(entity))


def _are_twins(one: Entity, other: Entity) -> bool:
    """The same declaration in a module and in its stub, or in its variant for a platform."""
    paths = {one.file.path, other.file.path}
    if len(paths) == 1 or len({_MODULE_ENDING.sub("", path) for path in paths}) > 1 or is_local(one):
        return False
    return declaration(one.file, one.binding).container == declaration(other.file, other.binding).container


def _named(entity: Entity) -> Declaration | None:
    is_worth_naming = entity.in_project and entity.binding.scope != NOWHERE and not is_local(entity)
    return declaration(entity.file, entity.binding) if is_worth_naming else None


def _header(view: View, target: Entity) -> str:
    """What stands before the name in its declaration: decorators and modifiers."""
    source, binding = view.source(target.file.path), target.binding
    if not source or binding.at < 0:
        return ""
    return source.text.encode()[binding.start : binding.at].decode(errors="replace")
