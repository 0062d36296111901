"""The files that declare something for the whole program, in the project and in installed packages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from ctxe_index.base.caches import SharedCache
from ctxe_index.base.paths import folder_of
from ctxe_index.languages.typescript import ambient
from ctxe_index.languages.typescript.installed import link_installed
from ctxe_index.languages.typescript.manifests import table
from ctxe_index.languages.typescript.probing import TYPESCRIPT
from ctxe_index.languages.typescript.workspaces import manifest_in, packages_above
from ctxe_index.model.facts import Import
from ctxe_index.model.origins import Origin, is_library
from ctxe_index.resolve.values import File

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

MAX_SUMMARIES = 8192
_SUMMARIES = SharedCache[bytes, ambient.Summary](MAX_SUMMARIES)
"""By the digest of the text, so none can be stale."""
_NOTHING = ambient.summary_of("")

Summarised = tuple[str, ambient.Summary]


def declaring(resolver: Resolver, name: str) -> list[File]:
    """The project's files that may declare a name globally or for another module."""
    providers = resolver.augmenting(ambient.DECLARES)
    return resolver.files(sorted(resolver.declaring(name).intersection(providers))) if providers else []


def installed(resolver: Resolver, home: File, is_wanted: Callable[[ambient.Summary], bool]) -> list[File]:
    """Those that the compiler adds by its config or by a reference, and those that `home` itself refers to."""
    asker = entry(resolver) or home
    found = resolver.cached(asker.context, _included, asker)
    if home.origin is Origin.LIBRARY:
        found += resolver.cached(home.context, _referred, (home.path,))
    return resolver.files(dict.fromkeys(path for path, summary in found if is_wanted(summary)))


def imported(resolver: Resolver, asker: File, is_wanted: Callable[[ambient.Summary], bool]) -> list[File]:
    """The installed files that a file imports, or that its package depends on; and those on the way here."""
    found = resolver.cached(asker.context, _depended_on, asker) if asker.origin is Origin.PROJECT else ()
    files = resolver.files(path for path, summary in found if is_wanted(summary))
    return list(dict.fromkeys([*files, *on_the_way(resolver, is_wanted)]))


def on_the_way(resolver: Resolver, is_wanted: Callable[[ambient.Summary], bool]) -> list[File]:
    """The installed files read so far, and what they refer to: an entry may bring in what the files behind it need."""
    read = [file.path for file in resolver.files_read() if file.origin is Origin.LIBRARY]
    return resolver.files(path for path, summary in list(_referred(resolver, read)) if is_wanted(summary))


def entry(resolver: Resolver) -> File | None:
    """The file of the project with which the work began. Its config decides what the program includes."""
    return next((file for file in resolver.files_read() if file.origin is Origin.PROJECT), None)


def summary(resolver: Resolver, path: str) -> ambient.Summary:
    if not (digest := resolver.project.digest(path)):
        return _NOTHING
    if not (known := _SUMMARIES.get(digest)):
        source = resolver.project.source(path)
        _SUMMARIES.put(digest, known := ambient.summary_of(source.text) if source else _NOTHING)
    return known


def _included(resolver: Resolver, asker: File) -> Iterable[Summarised]:
    tree = resolver.project.tree
    if asker.origin is not Origin.PROJECT:
        return ()
    roots = _reached(resolver, asker.path, ambient.type_packages(tree, asker.path))
    for path in resolver.augmenting(ambient.REFERS):
        roots += _reached(resolver, path, summary(resolver, path).references)
    return _referred(resolver, roots)


def _depended_on(resolver: Resolver, asker: File) -> Iterable[Summarised]:
    tree = resolver.project.tree
    own = [edge.specifier for edge in resolver.project.edges_from([asker.path]) if edge.status == "external"]
    manifests = (manifest_in(tree, folder) for folder in tree.cached(packages_above, folder_of(asker.path)))
    listed = [name for manifest in manifests for name in table(manifest.get("dependencies"))]
    return _referred(resolver, _reached(resolver, asker.path, dict.fromkeys([*own, *listed])))


def _referred(resolver: Resolver, roots: Sequence[str]) -> Iterable[Summarised]:
    paths = list(dict.fromkeys(roots))
    seen = set(paths)
    for path in paths:  # The list grows by the references of each.
        yield path, (own := summary(resolver, path))
        fresh = set(_reached(resolver, path, own.references)) - seen
        paths += sorted(fresh)
        seen |= fresh


def _reached(resolver: Resolver, path: str, specifiers: Iterable[str]) -> list[str]:
    """The installed or generated declarations that they lead to."""
    project = resolver.project
    links = (link for one in specifiers for link in link_installed(project.tree, path, Import(one, 0)))
    real = (project.tree.installed(link.target) for link in links if link.target)
    return [target for target in real if target and is_library(target) and target.endswith(TYPESCRIPT)]
