"""What a change broke: names and imports that meant something before it, and mean nothing now."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ctxe_index.base.paths import folder_of
from ctxe_index.indexing.view import View
from ctxe_index.model import terms
from ctxe_index.model.answers import Occurrence, qualified
from ctxe_index.model.facts import Import
from ctxe_index.model.languages import language_of
from ctxe_index.model.origins import is_library
from ctxe_index.model.roles import role_of
from ctxe_index.model.shortfall import Shortfall
from ctxe_index.queries.changes.deadline import Deadline
from ctxe_index.queries.changes.files import FileChange, Untouched
from ctxe_index.queries.changes.symbols import SymbolChange
from ctxe_index.queries.dead_imports import dead_imports
from ctxe_index.queries.navigation.accounting import account_for
from ctxe_index.queries.navigation.describing import Describer
from ctxe_index.queries.navigation.navigator import Navigator
from ctxe_index.queries.navigation.search import is_possible
from ctxe_index.queries.text.mentions import Mention
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import related
from ctxe_index.resolve.values import File

MAX_MENTIONS = 5000
REEXPORT_STEPS = 3

_COMPOUND = re.compile(r"[a-z\d][A-Z]|[^\W_]_[^\W_]")


class Breakage(NamedTuple):
    certain: list[Occurrence]
    possible: list[Occurrence]
    """On a receiver that is unknown, where nothing else has the name."""
    mentions: list[tuple[str, Mention]]
    """Of such a name in strings, templates and configs."""
    skipped: list[str]
    """The names that were not searched for everywhere."""


class _Gone(NamedTuple):
    """A name that some code may no longer find."""

    name: str
    home: str
    is_declared: bool
    """False for one that its home only imported, and for a module's."""


def breakage(
    view: View,
    before: View,
    navigator: Navigator,
    files: Sequence[FileChange],
    changes: Sequence[SymbolChange],
    untouched: Untouched,
    deadline: Deadline,
) -> Breakage:
    """`before` is the view with the change undone."""
    finder = _Finder(view, before, navigator, untouched)
    for file in files:
        finder.check_imports(file)
    finder.check_configs(files, deadline)
    for gone in dict.fromkeys([*_gone_symbols(changes), *_gone_imports(view, before, files)]):
        finder.check_name(gone, deadline)
    certain = {use[:2]: use for use in sorted(finder.found.certain, key=lambda use: use[:3], reverse=True)}
    return Breakage(
        sorted(certain.values(), key=lambda use: use[:3]),
        [use for use in dict.fromkeys(finder.found.possible) if use[:2] not in certain],
        [(name, at) for name, at in dict.fromkeys(finder.found.mentions) if (at.path, at.hit.line) not in certain],
        list(dict.fromkeys(finder.found.skipped)),
    )


def _gone_symbols(changes: Sequence[SymbolChange]) -> Iterator[_Gone]:
    """Without the members of what is gone as a whole, whose uses are no further news."""
    gone = {}
    for _, old, new, _ in changes:
        if old and old.symbol.kind not in ("heading", "constructor"):
            # What stands before the name may have exported it.
            places = {(v.path, v.symbol.container, v.header.partition(v.symbol.name)[0]) for v in (old, new) if v}
            if not new or len(places) > 1:
                gone[old.path, qualified(old.symbol)] = old.symbol
    for (path, _), symbol in gone.items():
        holder = gone.get((path, symbol.container))
        if not holder or holder.kind == "namespace":
            yield _Gone(symbol.name, path, True)


def _gone_imports(view: View, before: View, files: Sequence[FileChange]) -> Iterator[_Gone]:
    for file in files:
        if file.fold or not (rules := before.rules_for(file.old_path)) or rules.only_uses:
            continue
        if file.status in ("removed", "moved"):
            yield _Gone(_module_name(file.old_path), file.old_path, False)
        elif file.removed_lines and (old := Resolver(before, Shortfall()).file(file.path)):
            bindings = [each for each in old.record.bindings() if each.kind == "import" and each.at >= 0]
            removed = [each.name for each in bindings if old.record.position(each.at)[0] in file.removed_lines]
            new = Resolver(view, Shortfall()).file(file.path) if removed else None
            left = {each.name for each in new.record.bindings() if each.kind == "import"} if new else set()
            yield from (_Gone(name, file.path, False) for name in removed if name not in left)


def _module_name(path: str) -> str:
    stem = path.rpartition("/")[2].partition(".")[0]
    return (folder_of(path).rpartition("/")[2] if stem in ("__init__", "index", "mod") else "") or stem or path


class _Finder:
    def __init__(self, view: View, before: View, navigator: Navigator, untouched: Untouched) -> None:
        self._view, self._before, self._navigator, self._untouched = view, before, navigator, untouched
        self.found = Breakage([], [], [], [])

    def check_imports(self, file: FileChange) -> None:
        """Those that the file gained, and those of the file where it is gone."""
        view = self._view
        if not file.fold and view.is_file(file.path) and view.parses(file.path):
            for statement in dead_imports(view, file.path).dead:
                is_new = not self._untouched.statement(file.path, statement.line)
                if is_new or self._reached(file.old_path, statement):
                    self._note_import(file.path, statement.line, statement.specifier)
        if file.status not in ("removed", "moved") or view.is_file(file.old_path):
            return
        # An import spells the file's name or its folder's, or is relative within that folder.
        names = {_module_name(file.old_path), folder_of(file.old_path).rpartition("/")[2]} - {""}
        paths = {path for name in names for path in view.mentioning(name)}.union(
            view.tree.files_in(folder_of(file.old_path))
        )
        for path in sorted(filter(view.parses, paths)):
            view.cancellation.check()
            for (statement, _), links in view.imports_of(path):
                if not any(link.target for link in links) and file.old_path in self._reached(path, statement):
                    self._note_import(path, statement.line, statement.specifier)

    def check_configs(self, files: Sequence[FileChange], deadline: Deadline) -> None:
        """A manifest or a table of aliases may have decided any import."""
        view = self._view
        configs = {each.path for each in view.store.inputs() if each.role == "config"}
        # One that is gone is no longer read, so any file that is not code may have been one.
        gone = (file.old_path for file in files if file.status in ("removed", "moved"))
        configs.update(path for path in gone if not _is_code(path) and role_of(path) == "source")
        changed = [file.old_path for file in files if not file.fold and file.old_path in configs]
        for path in filter(view.parses, view.files()) if changed else ():
            if deadline.has_passed:
                self.found.skipped.extend(changed)
                return
            for (statement, _), links in view.imports_of(path):
                if not any(link.target for link in links) and self._reached(path, statement):
                    self._note_import(path, statement.line, statement.specifier)

    def check_name(self, gone: _Gone, deadline: Deadline) -> None:
        view, rules = self._view, self._before.rules_for(gone.home)
        if deadline.has_passed:
            self.found.skipped.append(gone.name)
            return
        wanted = None if gone.is_declared else self._reach(gone.home).__contains__
        mentions = account_for(view, self._navigator, gone.name, (), wanted, MAX_MENTIONS).mentions
        is_extinct = gone.is_declared and not view.symbols_named(gone.name)
        for path, own in groupby((each for each in mentions.listed if each.kind == "code"), key=lambda each: each.path):
            if deadline.has_passed:
                self.found.skipped.append(gone.name)
                return
            resolver = self._navigator.resolver.successor()
            file = resolver.file(path) if rules and related(rules, view.rules_for(path)) else None
            names = self._check_uses(resolver, file, gone, is_extinct) if file else set()
            if is_extinct:
                left = (each for each in own if each.hit.line not in names and _refers(each, gone.name))
                self.found.mentions.extend((gone.name, each) for each in left)
        self.found.skipped.extend([gone.name] * bool(mentions.unlisted))

    def _check_uses(self, resolver: Resolver, file: File, gone: _Gone, is_extinct: bool) -> set[int]:
        """Returns the lines on which the name is code."""
        record, describer = file.record, Describer(file)
        earlier = Resolver(self._before, Shortfall())
        uses = record.uses.get(gone.name, ())
        for use in uses:
            if _is_bound(resolver, use, file):
                continue
            occurrence = describer.use(use)
            was_bound = self._was_bound(earlier, occurrence)
            is_bare = isinstance(use, terms.Name) or occurrence.role == "import"
            if was_bound or (was_bound is None and is_bare and not resolver.standard(file.rules, gone.name)):
                self.found.certain.append(occurrence)
            elif is_extinct and (was_bound is None or is_possible(resolver, use, file.context)):
                self.found.possible.append(occurrence)
        declared = [binding.at for binding in record.bindings() if binding.name == gone.name]
        return {record.position(at)[0] for at in [*declared, *(use.at for use in uses)]}

    def _was_bound(self, earlier: Resolver, occurrence: Occurrence) -> bool | None:
        """None on a line that the change wrote."""
        place = self._untouched.origin(occurrence.path, occurrence.line)
        if not place or not (file := earlier.file(place[0])):
            return None
        uses = [use for use in file.record.uses.get(occurrence.name, ()) if file.record.position(use.at)[0] == place[1]]
        return bool(uses) and all(_is_bound(earlier, use, file) for use in uses)

    def _reach(self, home: str) -> set[str]:
        """The files that may take a name from this one."""
        reached = frontier = {home} if self._view.is_file(home) else set(self._view.tree.files_in(folder_of(home)))
        for _ in range(REEXPORT_STEPS):
            frontier = self._view.importers(frontier) - reached
            reached = reached | frontier
        return reached

    def _reached(self, path: str, statement: Import) -> set[str]:
        links = self._before.link(path, statement)
        return {link.target for link in links if link.target and not is_library(link.target)}

    def _note_import(self, path: str, line: int, specifier: str) -> None:
        source = self._view.source(path)
        column = max(source.lines[line - 1].encode().find(specifier.encode()), 0) if source else 0
        self.found.certain.append(Occurrence(path, line, column, column, specifier, "import", None))


def _is_code(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.module != "config"


def _is_bound(resolver: Resolver, use: terms.Use, file: File) -> bool:
    """Whether it leads to a declaration, or to an import of an outside package."""
    return any(
        entity.has_source
        or (entity.binding.kind == "import" and resolver.ask(resolver.values, entity.binding.value, entity.context))
        for entity in resolver.ask_meanings(use, file)
    ) or (file.record.roles.get(use.at) == "import" and bool(resolver.ask(resolver.values, use, file.context)))


def _refers(mention: Mention, name: str) -> bool:
    """A plain word in a string is mostly prose, unless it is the whole string or follows a dot."""
    text, at = mention.hit.text, mention.hit.column
    left, right = text[max(at - 1, 0) : at], text[at + len(name) : at + len(name) + 1]
    return bool(_COMPOUND.search(name)) or left == "." or right == "(" or (left == right and left in ("'", '"'))
