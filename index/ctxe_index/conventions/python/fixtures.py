"""pytest: a parameter of a test or a fixture is a use of the fixture of that name, and holds what it gives."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING

from ctxe_index.base.paths import child_of, folder_of, folders_above
from ctxe_index.languages.python import imports
from ctxe_index.languages.python.environments import environment_of
from ctxe_index.languages.python.layout import search_path
from ctxe_index.languages.python.scopes.rules import PythonRules
from ctxe_index.languages.python.scopes.vocabulary import Constant, PythonNotes, Text, decorator_name
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.links import Tree
from ctxe_index.model.record import Binding, Flag, Record, Scope
from ctxe_index.model.terms import ANY, NOWHERE, Call, Term, Use
from ctxe_index.resolve.values import Context, Entity, File, Function, Instance, Module, Values, merged, type_argument

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_TEST_FILE = re.compile(r"(?:^|/)(?:tests?/|conftest\.py$|tests?\.py$|test_[^/]*$|[^/]*_test\.py$)")
_PLUGIN_LIST = re.compile(r"^pytest_plugins\b[^=\n]*=\s*(\[[^\]]*\]|\([^)]*\)|.*)", re.MULTILINE)
_ENTRY_POINTS = re.compile(r"^\[pytest11\]\s*\n((?>[^\[\n].*\n?)*+)", re.MULTILINE)
_BUILT_IN = ("tmpdir", "monkeypatch", "capture", "logging", "recwarn", "cacheprovider", "fixtures")
_YIELDING = ("Generator", "Iterator", "Iterable", "AsyncGenerator", "AsyncIterator", "AsyncIterable")


class Request(Term, frozen=True):
    """For the fixture of a name, from within a function or a class."""

    name: str
    scope: int


class Fixtures(PythonRules):
    def read_texts(self, record: Record, texts: list[Text]) -> None:
        notes = PythonNotes.of(record)
        for scope in record.scopes:
            decorators = notes.decorators.get(scope.index, ())
            if scope.kind == "function" and scope.owner and (scope.owner.name.startswith("test") or _marks(decorators)):
                given = _parametrized([*decorators, *notes.decorators.get(scope.owner.scope, ())], texts)
                for parameter in scope.parameters:
                    if not parameter.flags & (Flag.OPTIONAL | Flag.REST) and parameter.name not in given:
                        _add_request(record, parameter.name, parameter.at, scope.index)
        for name in ("usefixtures", "getfixturevalue"):
            for use in record.uses.get(name, [])[:]:
                for argument in call.arguments if (call := record.calls.get(use.at)) else ():
                    if isinstance(argument, Constant) and argument.text.isidentifier():
                        _add_request(record, argument.text, argument.at, _scope_after(record, use.at, use.scope))
        super().read_texts(record, texts)

    def spelled(self, resolver: Resolver, meaning: Term | None, context: Context) -> list[Entity] | None:
        if not isinstance(meaning, Request):
            return super().spelled(resolver, meaning, context)
        file, asker = context.file, context.file.scopes[meaning.scope]
        if not _TEST_FILE.search(file.path) and "pytest" not in file.record.uses:
            return []
        # A fixture that asks for its own name overrides one further out.
        groups = _candidates(resolver, meaning.name, asker, file)
        for group in groups:
            if found := [e for e in group if _name_of(e) == meaning.name and e.binding is not asker.owner]:
                return found
        return []

    def parameter(self, resolver: Resolver, parameter: Entity) -> Values:
        binding, context = parameter
        request = next((use for use in context.file.record.uses.get(binding.name, ()) if use.at == binding.at), None)
        fixtures = resolver.meanings(request, context.file.context)
        given = merged(resolver.guarded(one.binding, _given_by, resolver, one) for one in fixtures)
        return given or super().parameter(resolver, parameter)

    def other_names(self, declared: Entity) -> Iterable[str]:
        return [*super().other_names(declared), *filter(None, [_name_of(declared)])]

    def may_use(self, text: str, name: str, *, member: bool) -> bool:
        return super().may_use(text, name, member=member) or (member and "fixture" in text and name in text)

    def may_use_unimported(self, path: str, text: str, declared: Entity, name: str) -> bool:
        """What a fixture gives comes into a test with no import either."""
        is_passed = _name_of(declared) or (declared.binding.scope != NOWHERE and declared.scope.kind == "type")
        is_test = _TEST_FILE.search(path) or "pytest" in text
        return bool(is_passed and is_test) or super().may_use_unimported(path, text, declared, name)


def _add_request(record: Record, name: str, at: int, scope: int) -> None:
    record.uses.setdefault(name, []).append(terms.Spelled(name, at, scope, ANY, Request(name, scope)))


def _scope_after(record: Record, at: int, around: int) -> int:
    """A decorator stands outside the class that it marks, but sees the fixtures of that class."""
    marked = (s.index for s in record.scopes if s.owner and s.owner.start <= at < s.owner.at and s.kind == "type")
    return next(marked, around)


def _marks(decorators: Iterable[Term | None]) -> list[Term]:
    """Those that make a fixture."""
    return [one for one in decorators if one and decorator_name(one) in ("fixture", "yield_fixture")]


def _parametrized(decorators: Iterable[Term], texts: list[Text]) -> set[str]:
    """The parameters that get their values from `parametrize`. With `indirect`, those go through the fixture."""
    names: set[str] = set()
    for call in decorators:
        if not isinstance(call, Call) or decorator_name(call) != "parametrize" or "indirect" in call.labels:
            continue
        # Terms keep no text of the strings in a tuple or a list, so those are found by their place.
        first = bisect_left(texts, call.callee.at if isinstance(call.callee, Use) else call.end, key=attrgetter("at"))
        last = bisect_left(texts, call.end, key=attrgetter("at"))
        listed = next(iter(call.arguments), None)
        count = len(listed.items) if isinstance(listed, terms.Tuple) else 1 if isinstance(listed, Constant) else None
        names.update(*(re.findall(r"\w+", one.text) for one in texts[first:last][:count]))
    return names


def _name_of(entity: Entity) -> str:
    """That by which tests ask for it, if it is a fixture."""
    binding = entity.binding
    decorators = PythonNotes.of(entity.file.record).decorators.get(binding.inner, ())
    for mark in _marks([*decorators, binding.value.callee if isinstance(binding.value, Call) else None]):
        named = dict(zip(mark.labels, mark.arguments, strict=False)).get("name") if isinstance(mark, Call) else None
        return named.text if isinstance(named, Constant) else binding.name
    return ""


def _candidates(resolver: Resolver, name: str, asker: Scope, file: File) -> Iterator[list[Entity]]:
    """From the nearest place that pytest looks in to the farthest."""
    use, scope = terms.implied(name), asker
    while scope.index:
        for holder in (
            resolver.members.lineage(Instance(file.context, scope), file.context) if scope.kind == "type" else ()
        ):
            if isinstance(holder, Instance):
                yield [Entity(binding, holder.context) for binding in _decorated(holder.scope)]
        scope = file.scopes[scope.parent]
    for module in _modules(resolver, name, file):
        yield resolver.names.follow(resolver.names.in_module(module, use))
        yield [Entity(binding, module.context) for binding in _decorated(module.scope)]


def _decorated(scope: Scope) -> list[Binding]:
    """Any of them may be a fixture that goes by another name than its own."""
    return [binding for bindings in scope.names.values() for binding in bindings if binding.start < binding.at]


def _modules(resolver: Resolver, name: str, file: File) -> Iterator[Module]:
    project = resolver.project
    conftests = [child_of(folder, "conftest.py") for folder in folders_above(file.path)]
    own = [file.path, *(path for path in conftests if path != file.path and project.tree.is_file(path))]
    yield from filter(None, map(resolver.module, own))
    for path in own:
        source = project.source(path)
        for plugin in re.findall(r"[\w.]+", "".join(_PLUGIN_LIST.findall(source.text))) if source else ():
            yield from (v for v in file.rules.module(resolver, file, Import(plugin, 0)) if isinstance(v, Module))
    for path, text in project.tree.cached(_installed_plugins, folder_of(file.path)):
        if name in text and (module := resolver.module(path)):
            yield module


def _installed_plugins(tree: Tree, folder: str) -> list[tuple[str, str]]:
    """The file and text of each, pytest's own last."""
    names = []
    for site in tree.cached(environment_of, tree.cached(search_path, folder).projects).folders:
        for metadata in tree.folders_in(site):
            if metadata.endswith(".dist-info") and "pytest" in metadata.rpartition("/")[2].lower():
                lines = "".join(_ENTRY_POINTS.findall(tree.read(f"{metadata}/entry_points.txt") or ""))
                names += re.findall(r"=\s*([\w.]+)", lines)
    importer = child_of(folder, "conftest.py")
    modules = (imports.find_installed(tree, importer, name) for name in (*names, *(f"_pytest.{n}" for n in _BUILT_IN)))
    return [(module.file, tree.read(module.file) or "") for module in modules if module and module.file]


def _given_by(resolver: Resolver, fixture: Entity) -> Values:
    binding, context = fixture
    wrapped = binding.value.arguments[:1] if isinstance(binding.value, Call) else ()
    functions = (fixture.function,) if fixture.function else merged(resolver.values(f, context) for f in wrapped)
    results = merged(resolver.calls.returned(function) for function in functions if isinstance(function, Function))
    return merged(
        type_argument(one, -1 if one.name == "Coroutine" else 0)
        if isinstance(one, Instance) and one.name in (*_YIELDING, "Coroutine") and one.context.file.is_prelude
        else (one,)
        for one in results
    )
