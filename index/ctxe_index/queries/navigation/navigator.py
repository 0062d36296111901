"""The questions that navigation answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.base.errors import NotReady
from ctxe_index.model import terms
from ctxe_index.model.answers import Calls, Declaration, Hover, Occurrence, References
from ctxe_index.model.origins import is_library
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.shortfall import Shortfall
from ctxe_index.model.terms import NOWHERE, Use
from ctxe_index.queries.navigation import describing, hierarchy
from ctxe_index.queries.navigation.describing import Describer, declarations, principal
from ctxe_index.queries.navigation.overrides import Overrides
from ctxe_index.queries.navigation.search import FILES_PER_BATCH, Choice, Hits, Search, is_possible
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Entity, File

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View

Position = tuple[str, int, int]


class _Subject(NamedTuple):
    occurrence: Occurrence
    meanings: list[Entity]


class Navigator:
    """Answers on one view, for one thread. It is cheap to make: its caches live with the index.

    A position is a path, a 1-based line and a 0-based UTF-8 byte column, anywhere in a name or just after it.
    An unknown file, a language with no navigation, or a position on no name gives an empty answer.
    """

    def __init__(self, view: View, shortfall: Shortfall | None = None) -> None:
        self._view = view
        self.shortfall = Shortfall() if shortfall is None else shortfall
        """What the answers so far may lack. Whoever passes an answer on must pass this on too."""
        self.shortfall.refused = view.installed.refused
        self.resolver = Resolver(view, self.shortfall)

    def definition(self, path: str, line: int, column: int) -> list[Declaration]:
        """What the name means, through imports and aliases; the best first.

        Several come back for overloads, names that are bound more than once, and receivers of several types.
        """
        subject = self._subject(path, line, column, through_keys=True)
        self._wait_if_too_early(subject)
        meanings = self._destinations(subject.meanings, path) if subject else []
        # Any assignment to a variable may be the one that counts, but a field is declared once.
        variables = all(entity.binding.kind in ("variable", "parameter") for entity in meanings)
        return declarations(meanings if variables else principal(meanings))

    def namesakes(self, path: str, line: int, column: int) -> list[Declaration]:
        """Every declaration of what the name means: a prototype and its definition, say."""
        return declarations(principal(self._targets(path, line, column)))

    def hover(self, path: str, line: int, column: int) -> Hover | None:
        subject = self._subject(path, line, column)
        self._wait_if_too_early(subject)
        meanings = [entity for entity in principal(subject.meanings) if entity.has_source] if subject else []
        source = self._view.source(meanings[0].file.path) if meanings else None
        if not subject or not source:
            return None
        text, file = source.text.encode(), meanings[0].file
        # Overloads often share the doc of one of them.
        docs = (file.rules.doc(text, entity.binding) for entity in meanings if entity.file is file)
        declaration = describing.declaration(file, meanings[0].binding)
        doc = "" if declaration.kind.endswith("parameter") else next(filter(None, docs), "")
        if declaration.kind == "module":
            return Hover(subject.occurrence, declaration, file.path, doc)
        place = declaration.line, declaration.column
        listed = [s.signature for s in self._view.symbols_in(file.path) if (s.line, s.column) == place]
        signature = listed[0] if listed else file.rules.signature(text, meanings[0].binding)
        return Hover(subject.occurrence, declaration, signature, doc)

    def references(self, path: str, line: int, column: int, *, possible: bool = True) -> References:
        """The uses of what the name means. Without `possible`, only files that can see it are read."""
        return self.references_to([(path, line, column)], possible=possible)

    def references_to(
        self,
        positions: Sequence[Position],
        *,
        possible: bool = True,
        choose: Choice = list,
        visit: Callable[[Hits], None] | None = None,
    ) -> References:
        """The uses of several declarations, such as a type and a value of one name. `visit` sees each file."""
        declared: list[Declaration] = []
        certain: list[Occurrence] = []
        unsure: list[Occurrence] = []
        for position in positions:
            is_done = any((self._view.spelled(found.path), *found[1:3]) == position for found in declared)
            if is_done or not (targets := self.targets([position])):
                continue
            declared += declarations(principal(targets))
            certain += [occurrence for occurrence in _own_occurrences(targets) if occurrence.role != "declaration"]
            search, subject = Search(self.resolver, targets, possible=possible, choose=choose), self._subject(*position)
            for hits in search.everywhere(subject.occurrence.name if subject else ""):
                certain += _occurrences(hits)
                unsure += map(Describer(hits.file).use, hits.possible) if hits.possible else ()
                if visit:
                    visit(hits)
            for construction, is_certain in self._constructions(targets):
                if is_certain or possible:
                    (certain if is_certain else unsure).append(construction)
        places = {declaration[:3] for declaration in declared}
        certain = [occurrence for occurrence in _in_order(certain) if occurrence[:3] not in places]
        certain = [occurrence for occurrence in certain if not is_library(occurrence.path)]
        places.update(occurrence[:3] for occurrence in certain)
        unsure = [each for each in _in_order(unsure) if each[:3] not in places and not is_library(each.path)]
        return References(declared, certain, unsure)

    def targets(self, positions: Sequence[Position]) -> list[Entity]:
        """Every declaration of what the names at these positions mean."""
        found = (target for position in positions for target in self._targets(*position) if target.has_source)
        return list({target.identity: target for target in found}.values())

    def highlights(self, path: str, line: int, column: int) -> list[Occurrence]:
        """The declarations and certain uses in the same file."""
        targets, file = self._targets(path, line, column), self._file(path)
        if not targets or not file:
            return []
        own = [occurrence for occurrence in _own_occurrences(targets) if occurrence.path == file.path]
        return _in_order(own + _occurrences(Search(self.resolver, targets).in_file(self.resolver, file)))

    def implementations(self, path: str, line: int, column: int) -> list[Declaration]:
        """All subtypes of a type, direct or not; all overrides of a member."""
        return declarations(hierarchy.implementations(self.resolver, self._meanings(path, line, column)))

    def incoming_calls(self, path: str, line: int, column: int) -> list[Calls]:
        sites: dict[Declaration, list[Occurrence]] = {}
        module = cache(self._module_declaration)
        for use in self.references(path, line, column, possible=False).certain:
            if use.role == "call" and (caller := use.enclosing or module(use.path)):
                sites.setdefault(caller, []).append(use)
        return [Calls(*item) for item in sites.items()]

    def outgoing_calls(self, path: str, line: int, column: int) -> list[Calls]:
        sites: dict[Declaration, list[Occurrence]] = {}
        for site, callee in self.calls_in(path, line, column, nested=False):
            if callee:
                sites.setdefault(callee, []).append(site)
        return [Calls(*item) for item in sites.items()]

    def calls_in(
        self, path: str, line: int, column: int, *, nested: bool = True
    ) -> Iterator[tuple[Occurrence, Declaration | None]]:
        """A function's calls in order, each with its callee, or None where that is unknown.

        `nested` follows a flow: it takes the calls of the named functions within, and none into a package.
        """
        for caller in self.targets([(path, line, column)]):
            file, binding = caller.file, caller.binding
            describer = Describer(file)
            for use in sorted(_uses_between(file, binding.start, binding.end), key=lambda use: use.at):
                if use.at not in file.record.calls or not (nested or describer.enclosing(use.at) is binding):
                    continue
                meant = self.resolver.ask_meanings(use, file)
                for callee in declarations(principal(self._destinations(meant, file.path)))[:1]:
                    is_inner = callee.path == file.path and binding.at < _offset(file, callee) < binding.end
                    if not (nested and (is_inner or is_library(callee.path))):
                        yield describer.use(use), callee
                if not meant and is_possible(self.resolver, use, file.context):
                    yield describer.use(use), None

    def overrides_among(self, member: Position, candidates: Sequence[Position]) -> list[Declaration]:
        """For a few namesakes this is far quicker than a search for all subtypes."""
        if not (others := [position for position in candidates if position != member]):
            return []
        overrides, found = Overrides(self.resolver, self.targets([member])), []
        for start in range(0, len(others), FILES_PER_BATCH):
            batch, resolver = set(others[start : start + FILES_PER_BATCH]), self.resolver.successor()
            for file in resolver.files(sorted({path for path, _, _ in batch})):
                own = (b for b in file.record.bindings() if (file.path, *file.record.position(b.at)) in batch)
                entities = (Entity(binding, file.context) for binding in own)
                found += declarations(entity for entity in entities if overrides.is_override(resolver, entity))
        return found

    def supertypes(self, path: str, line: int, column: int) -> list[Declaration]:
        """The direct ones that the project declares."""
        return declarations(hierarchy.supertypes(self.resolver, self._meanings(path, line, column)))

    def subtypes(self, path: str, line: int, column: int) -> list[Declaration]:
        """The direct ones."""
        return declarations(hierarchy.subtypes(self.resolver, self._meanings(path, line, column)))

    def names_on(self, path: str, line: int) -> list[Occurrence]:
        """The declarations and uses on a line, from left to right."""
        file = self._file(path)
        if not file or not 0 < line < len(file.record.line_starts):
            return []
        start, end = file.record.line_starts[line - 1 : line + 1]
        describer = Describer(file)
        declared = map(describer.binding, _bindings_between(file, start, end))
        return _in_order([*declared, *map(describer.use, _uses_between(file, start, end))])

    def member(self, path: str, line: int, column: int, name: str) -> list[Declaration]:
        """The member of the type at the position, its own or inherited."""
        return declarations(principal(hierarchy.members(self.resolver, self._meanings(path, line, column), name)))

    def _file(self, path: str) -> File | None:
        return self.resolver.file(self._view.library_path(path) or path)

    def _subject(self, path: str, line: int, column: int, *, through_keys: bool = False) -> _Subject | None:
        resolver = self.resolver
        file = self._file(path)
        if not file or not 0 < line < len(file.record.line_starts):
            return None
        start, end = file.record.line_starts[line - 1 : line + 1]
        offset = start + column
        # In `{ x }` the variable counts before the key.
        near = sorted(_uses_between(file, start, end), key=lambda use: isinstance(use, terms.Name))
        uses = {use.at: use for use in near if _touches(use.name, use.at, offset)}
        bindings = {b.at: b for b in _bindings_between(file, start, end) if _touches(b.name, b.at, offset)}
        at = max([*uses, *bindings], default=NOWHERE)
        use, binding = uses.get(at), bindings.get(at)
        if at == NOWHERE and offset == file.record.module.at:
            binding = file.record.module  # A component is declared where its file starts.
        # A name can be both, as in `self.x = 1` or `{ x }`. A key stands first for what it declares,
        # and so does the `x` of `const { x } = y`.
        is_taken = (
            binding and isinstance(use, terms.Member) and use in _choices(binding.value) and binding.kind != "import"
        )
        if use and (through_keys or not binding or not (is_taken or file.record.roles.get(at) == "key")):
            meanings = resolver.ask_meanings(use, file)
            if not binding or any(entity.has_source or isinstance(use, terms.Name) for entity in meanings):
                return _Subject(Describer(file).use(use), meanings)
        if not binding:
            return None
        meanings = resolver.ask(resolver.names.follow, [Entity(binding, file.context)])
        return _Subject(Describer(file).binding(binding), meanings)

    def _destinations(self, meanings: list[Entity], path: str) -> list[Entity]:
        resolver, asker = self.resolver, self._file(path)
        return [
            destination
            for entity in meanings
            for destination in resolver.ask(entity.file.rules.destinations, resolver, entity, asker) or [entity]
        ]

    def _meanings(self, path: str, line: int, column: int) -> list[Entity]:
        subject = self._subject(path, line, column)
        self._wait_if_too_early(subject)
        return subject.meanings if subject else []

    def _wait_if_too_early(self, subject: _Subject | None) -> None:
        if subject and self.shortfall.lacks_augmentations and not any(each.has_source for each in subject.meanings):
            raise NotReady

    def _targets(self, path: str, line: int, column: int) -> list[Entity]:
        """Every declaration of what the name means."""
        resolver = self.resolver
        found = {
            namesake.identity: namesake
            for entity in self._meanings(path, line, column)
            for namesake in resolver.ask(entity.file.rules.namesakes, resolver, entity)
        }
        return list(found.values())

    def _constructions(self, targets: list[Entity]) -> Iterator[tuple[Occurrence, bool]]:
        """A constructor is called by its class's name. Each call comes with whether it can run no other overload."""
        first, resolver = targets[0], self.resolver
        rules = first.file.rules
        if first.binding.kind != "constructor" or not (first.binding.name == rules.constructor or rules.overloads):
            return
        owner = [Entity(first.scope.owner, first.file.context)] if first.scope.owner else []
        owners = owner or resolver.ask(resolver.meanings, terms.unapplied(first.scope.extends), first.file.context)
        classes = [part for one in owners for part in resolver.ask(rules.namesakes, resolver, one) if part.has_source]
        own = {target.identity for target in targets}
        for hits in Search(resolver, classes).everywhere() if classes else ():
            file, describer = hits.file, Describer(hits.file)
            for use in hits.certain:
                if (occurrence := describer.use(use)).role != "call":
                    continue
                call = file.record.calls[use.at]
                run = hits.resolver.ask(hits.resolver.calls.targets, call, file.context) if rules.overloads else []
                if len(run) == 1 and not hits.resolver.ask(
                    hits.resolver.calls.overloading(file.context).best, run, call
                ):
                    continue  # It runs a constructor that the language implies.
                meant = [(f.context.file.path, f.scope.owner and f.scope.owner.at) in own for f in run]
                if any(meant) or not rules.overloads:
                    yield occurrence, all(meant)

    def _module_declaration(self, path: str) -> Declaration | None:
        file = self.resolver.successor().file(path)
        return describing.declaration(file, file.record.module) if file else None


def _offset(file: File, found: Declaration) -> int:
    return file.record.line_starts[found.line - 1] + found.column


def _choices(value: terms.Term | None) -> tuple[terms.Term | None, ...]:
    """A value that is taken out of another may have a default."""
    return value.alternatives if isinstance(value, terms.First) else (value,)


def _touches(name: str, at: int, offset: int) -> bool:
    return at <= offset <= at + len(name.encode())


def _uses_between(file: File, start: int, end: int) -> list[Use]:
    return [use for uses in file.record.uses.values() for use in uses if start <= use.at < end]


def _bindings_between(file: File, start: int, end: int) -> list[Binding]:
    return [
        binding for binding in file.record.bindings() if start <= binding.at < end and Flag.HIDDEN not in binding.flags
    ]


def _own_occurrences(targets: list[Entity]) -> list[Occurrence]:
    declaring = {entity.identity for entity in principal(targets)}
    describers = {file: Describer(file) for file in {target.file for target in targets}}
    return [
        describers[target.file].binding(target.binding, declares=target.identity in declaring)
        for target in targets
        if Flag.HIDDEN not in target.binding.flags
    ]


def _occurrences(hits: Hits) -> list[Occurrence]:
    if not hits.certain and not hits.aliases:
        return []
    describer = Describer(hits.file)
    aliases = [describer.binding(alias) for alias in hits.aliases if Flag.HIDDEN not in alias.flags]
    return [*map(describer.use, hits.certain), *aliases]


def _in_order(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    """One for each place: the first that was given."""
    by_place: dict[tuple[str, int, int], Occurrence] = {}
    for occurrence in occurrences:
        by_place.setdefault(occurrence[:3], occurrence)
    return [by_place[place] for place in sorted(by_place)]
