"""Nuxt imports components, composables and Vue's own functions into every file of an application."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ctxe_index.base.paths import child_of, folder_of, folders_above, join, stem_of
from ctxe_index.languages.components.names import camel_case, kebab_case
from ctxe_index.languages.typescript.manifests import filter_globs
from ctxe_index.languages.typescript.nuxt import Application, application_in
from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.rules import TypeScriptRules
from ctxe_index.languages.typescript.workspaces import dependency_on
from ctxe_index.model import terms
from ctxe_index.model.links import Tree
from ctxe_index.model.origins import Origin
from ctxe_index.model.terms import Use
from ctxe_index.resolve.values import Context, Entity, External, Module, Value

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_SCRIPTS = "{ts,js,mts,mjs,tsx,jsx}"
_VIRTUAL_MODULES = ("#imports", "#components")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+")
_IMPORTED_FROM = re.compile(r"(?:^|/)(?:composables|utils|stores|types|components)/")
# For each of Nuxt's modules, the package whose exports it adds.
_ADDED_BY = {"@vueuse/nuxt": "@vueuse/core", "@pinia/nuxt": "pinia", "@nuxtjs/i18n": "vue-i18n"}


class NuxtRules(TypeScriptRules):
    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        return super().unbound(resolver, use, context) or _auto_imported(resolver, use, context)

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        if isinstance(receiver, External) and receiver.name in _VIRTUAL_MODULES:
            return resolver.names.follow(_auto_imported(resolver, use, context))
        return super().missing_member(resolver, receiver, use, context)

    def other_names(self, declared: Entity) -> Iterable[str]:
        names, path = list(super().other_names(declared)), declared.file.path
        if declared.binding is declared.file.record.module and "/components/" in f"/{path}":
            name = _component_name(f"/{path}".rpartition("/components/")[2])
            names += [name, kebab_case(name), f"Lazy{name}", f"lazy-{kebab_case(name)}"]
        elif declared.binding.scope in (0, declared.file.record.module.inner) and _IMPORTED_FROM.search(path):
            is_default = vocabulary.DEFAULT in declared.file.scopes[declared.file.record.module.inner].names
            names += [camel_case(stem_of(path))] * (is_default and declared.binding.kind == "function")
        return dict.fromkeys(names)

    def needs_import(self, resolver: Resolver, declared: Entity) -> bool:
        return super().needs_import(resolver, declared) and not _application_of(
            resolver.project.tree, declared.file.path
        )


def _application_of(tree: Tree, path: str) -> Application | None:
    return tree.cached(_application_above, folder_of(path))


def _application_above(tree: Tree, folder: str) -> Application | None:
    return next(filter(None, (tree.cached(application_in, one) for one in [folder, *folders_above(folder)])), None)


def _auto_imported(resolver: Resolver, use: Use, context: Context) -> list[Entity]:
    file, tree = context.file, resolver.project.tree
    application = _application_of(tree, file.path) if file.origin is Origin.PROJECT else None
    if not application:
        return []
    folder = application.config.folder
    is_server = file.path.startswith(child_of(folder, "server/"))
    components = {} if is_server else tree.cached(_components, folder)
    if (path := components.get(use.name) or components.get(use.name.removeprefix("Lazy"))) and (
        module := resolver.module(path)
    ):
        return resolver.members.resolve(module, terms.implied(vocabulary.DEFAULT), context)
    declaring = resolver.declaring(use.name)
    for path in tree.cached(_scanned, folder, is_server):
        # An index file may pass on what others declare.
        is_own, is_named = path in declaring or (declaring and "/index." in path), camel_case(stem_of(path)) == use.name
        if (is_own or is_named) and (module := resolver.module(path)):
            default = terms.implied(vocabulary.DEFAULT)
            if found := resolver.names.in_module(module, use) or (
                is_named and resolver.names.in_module(module, default)
            ):
                return found
    added = [package for name, package in _ADDED_BY.items() if dependency_on(tree, folder, name)[1]]
    for package in ["h3"] if is_server else ["vue", "nuxt/app", *added]:
        for value in resolver.values(vocabulary.imported(package), file.context):
            if isinstance(value, Module) and (found := resolver.names.in_module(value, use)):
                return found
    return []


def _scanned(tree: Tree, folder: str, is_server: bool) -> list[str]:
    """The files whose exports need no import."""
    application = tree.cached(application_in, folder)
    assert application
    script, sources = application
    own = (
        [child_of(folder, "server/utils/**")]
        if is_server
        else [child_of(sources, name) for name in ("composables", "utils")]
    )
    own += [child_of(folder, name) for name in ("shared/utils", "shared/types")]
    if not is_server and dependency_on(tree, folder, "@pinia/nuxt")[1]:
        own.append(child_of(sources, "stores"))
    for setting in () if is_server else script.settings("imports"):
        listed = map(script.text, script.items(script.entries(setting).get("dirs", [])))
        own += filter(None, (_placed(application, text) for text in listed if text))
    patterns = [one for path in own for one in (path, f"{path}/*.{_SCRIPTS}", f"{path}/*/index.{_SCRIPTS}")]
    tops = dict.fromkeys(folder_of(re.split(r"[*{]", path)[0]) for path in own)
    files = dict.fromkeys(path for top in tops for path in tree.files_below(top) if path.endswith(("ts", "js", "sx")))
    return filter_globs(list(files), patterns)


def _components(tree: Tree, folder: str) -> dict[str, str]:
    """Each component's path, by its name."""
    application = tree.cached(application_in, folder)
    assert application
    found: dict[str, str] = {}
    for top, prefix, by_path in _component_folders(application):
        for path in tree.files_below(top):
            if path.endswith((".vue", ".tsx", ".jsx")):
                inner = path.removeprefix(child_of(top, "")).removeprefix("global/")
                found.setdefault(_component_name(f"{prefix}/{inner if by_path else stem_of(path)}"), path)
    return found


def _component_folders(application: Application) -> Iterator[tuple[str, str, bool]]:
    """Each with the prefix of its names, and whether subfolders add to them."""
    script = application.config
    for setting in script.settings("components"):
        for item in script.items(script.entries(setting).get("dirs", setting)):
            entries = script.entries(item)
            if (text := script.text(entries.get("path", item))) and (path := _placed(application, text)):
                yield path, script.text(entries.get("prefix", [])) or "", entries.get("pathPrefix") != ["false"]
    yield child_of(application.sources, "components"), "", True


def _placed(application: Application, path: str) -> str | None:
    if path.startswith(("~~/", "@@/")):
        return join(application.config.folder, path[3:])
    return join(application.sources, path[2:] if path.startswith(("~/", "@/")) else path)


def _component_name(path: str) -> str:
    """The folders and the file, less the folders that the file's name repeats: `base/BaseRow.vue` is `BaseRow`."""
    *folders, file = path.split("/")
    stem = file.partition(".")[0]
    before = [word.capitalize() if word.islower() else word for one in folders for word in _WORD.findall(one)]
    own = [word.capitalize() if word.islower() else word for word in _WORD.findall(stem) if stem != "index"]
    repeated = next((at for at in range(len(before)) if own[: len(before) - at] == before[at:]), len(before))
    return "".join([*before[:repeated], *own])
