"""What a file sees through its includes, and what the files that include it add to that."""

from collections.abc import Callable, Collection, Iterable, Iterator
from weakref import WeakKeyDictionary

from ctxe_index.languages.c.reading import macro_namespace_key, using_key
from ctxe_index.languages.c.scopes.vocabulary import GLOBAL
from ctxe_index.model import terms
from ctxe_index.model.origins import PRELUDE_PATH
from ctxe_index.model.record import Scope
from ctxe_index.model.terms import Term, Use
from ctxe_index.resolve.project import Project
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Entity, File, Namespace


class Includes:
    """The include graph, as far as it has been asked for. Each set holds the file itself."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._direct: dict[str, set[str]] = {}
        self._leaves_project: set[str] = set()
        self._below: dict[str, set[str]] = {PRELUDE_PATH: {PRELUDE_PATH}}
        self._above: dict[str, set[str]] = {PRELUDE_PATH: {PRELUDE_PATH}}
        self._beside: dict[str, set[str]] = {}

    def below(self, path: str) -> set[str]:
        if path not in self._below:
            self._below[path] = _closure({path}, self._included_by)
        return self._below[path]

    def above(self, path: str) -> set[str]:
        if path not in self._above:
            self._above[path] = _closure({path}, self._project.importers)
        return self._above[path]

    def meet(self, one: str, other: str) -> bool:
        """Whether some file includes both."""
        return not self.above(one).isdisjoint(self.above(other))

    def beside(self, path: str) -> set[str]:
        """The files that meet this one."""
        if path not in self._beside:
            self._beside[path] = _closure(self.above(path), self._included_by)
        return self._beside[path]

    def is_closed(self, path: str) -> bool:
        """Whether all that a file includes is the project's."""
        return self.below(path).isdisjoint(self._leaves_project)

    def _included_by(self, paths: set[str]) -> set[str]:
        if new := paths - self._direct.keys():
            self._direct |= {path: set() for path in new}
            for edge in self._project.edges_from(new):
                if edge.target:
                    self._direct[edge.source].add(edge.target)
                else:
                    self._leaves_project.add(edge.source)
        return set().union(*(self._direct[path] for path in paths))


_INCLUDES: WeakKeyDictionary[Resolver, Includes] = WeakKeyDictionary()


def includes(resolver: Resolver) -> Includes:
    if resolver not in _INCLUDES:
        _INCLUDES[resolver] = Includes(resolver.project)
    return _INCLUDES[resolver]


def _closure(paths: set[str], step: Callable[[set[str]], set[str]]) -> set[str]:
    reached, frontier = set(paths), paths
    while frontier := step(frontier) - reached:
        reached |= frontier
    return reached


def in_namespace(resolver: Resolver, key: str, use: Use, asker: File) -> list[Entity]:
    """What a namespace holds in the asking file and all that it includes, or else gets by `using namespace`."""
    memo = ("visible", key, use.name, use.space)
    if memo not in asker.context.memo:
        paths = _declaring(resolver, use.name) & includes(resolver).below(asker.path)
        if use.space & terms.TYPE and _is_namespace(resolver, use.name):
            # Every part stands for the whole, so the first will do.
            found = next(filter(None, (declared(key, use, [file]) for file in _each(resolver, asker, paths))), [])
        else:
            found = declared(key, use, dict.fromkeys([asker, *resolver.files(sorted(paths))]))
        asker.context.memo[memo] = found
    return list(asker.context.memo[memo] or resolver.guarded((asker, *memo), _nominated, resolver, key, use, asker))


def declared(key: str, use: Use, files: Iterable[File]) -> list[Entity]:
    return [
        Entity(binding, file.context)
        for file in files
        for scope in namespaces(file, key)
        for binding in scope.names.get(use.name, ())
        if binding.space & use.space
    ]


def namespaces(file: File, key: str) -> list[Scope]:
    if "namespaces" not in file.context.memo:
        file.context.memo["namespaces"] = [scope for scope in file.scopes if scope.key]
    return [scope for scope in file.context.memo["namespaces"] if scope.key == key]


def keys_around(file: File, index: int) -> Iterator[str]:
    return (scope.key for scope in file.record.scopes_around(index) if scope.key)


def through_includers(resolver: Resolver, use: Use, asker: File) -> list[Entity]:
    """A header may count on what was included before it. Only a name with one such meaning gets it."""
    candidates, graph = resolver.declaring(use.name) - {asker.path}, includes(resolver)
    if not candidates or len(graph.above(asker.path)) == 1:
        return []
    files = resolver.files(sorted(candidates & graph.beside(asker.path)))
    return next(filter(None, (declared(key, use, files) for key in keys_around(asker, use.scope))), [])


def is_opened_by_macro(resolver: Resolver, name: str) -> bool:
    """What such a namespace holds was read as if it stood outside it."""
    return bool(resolver.project.tree.providers(macro_namespace_key(name)))


def _declaring(resolver: Resolver, name: str) -> set[str]:
    return resolver.declaring(name).union(resolver.project.tree.providers(using_key(name)))


def _is_namespace(resolver: Resolver, name: str) -> bool:
    return len(resolver.declaring(name)) > 1 and all(
        s.kind == "namespace" for _, s in resolver.project.symbols_named(name)
    )


def _each(resolver: Resolver, asker: File, paths: Collection[str]) -> Iterator[File]:
    yield asker
    yield from filter(None, map(resolver.file, sorted(paths)))


def _nominated(resolver: Resolver, key: str, use: Use, asker: File) -> list[Entity]:
    users = includes(resolver).below(asker.path).intersection(resolver.project.tree.providers(using_key("")))
    keys = [
        value.key
        for file in resolver.files(sorted(users))
        for scope in namespaces(file, key)
        for wildcard in scope.wildcards
        if wildcard is not use
        and (file is not asker or not isinstance(use, terms.Name) or _comes_before(wildcard, use))
        for value in resolver.values(wildcard, file.context)
        if isinstance(value, Namespace)
    ]
    outermost, _, rest = key.removeprefix(GLOBAL).partition("::")
    keys += (
        [GLOBAL + rest]
        if outermost and isinstance(use, terms.Member) and is_opened_by_macro(resolver, outermost)
        else []
    )
    return [entity for other in dict.fromkeys(keys) for entity in in_namespace(resolver, other, use, asker)]


def _comes_before(wildcard: Term, use: Use) -> bool:
    return not isinstance(wildcard, Use) or bool(wildcard.at < use.at)
