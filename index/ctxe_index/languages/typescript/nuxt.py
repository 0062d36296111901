"""Nuxt's layout and aliases, which it writes to a folder that is rarely in the repository."""

from typing import NamedTuple

from ctxe_index.base.paths import child_of
from ctxe_index.languages.typescript.aliases import Aliases, aliases_in, patterns_for
from ctxe_index.languages.typescript.config_scripts import ConfigScript, config_script
from ctxe_index.model.links import Tree

_GENERATED = ("#app", "#app/*", "#build/*", "#components", "#imports", "#internal/*", "#vue-router")
_SOURCE_MARKS = ("assets", "components", "composables", "layouts", "middleware", "pages", "plugins")


class Application(NamedTuple):
    config: ConfigScript
    sources: str
    """Its `srcDir`."""


def aliases(tree: Tree, package: str) -> Aliases:
    application = tree.cached(application_in, package)
    if not application:
        return {}
    sources = application.sources
    folders = {"~": sources, "@": sources, "~~": package, "@@": package}
    folders |= {"#shared": child_of(package, "shared"), "#server": child_of(package, "server")}
    usual = {pattern: to for name, folder in folders.items() for pattern, to in patterns_for(name, folder).items()}
    return {name: [] for name in _GENERATED} | usual | aliases_in(application.config)


def application_in(tree: Tree, package: str) -> Application | None:
    config = config_script(tree, package, "nuxt.config")
    if not config:
        return None
    sources = next(map(config.path, config.settings("srcDir")), None)
    if sources is None:
        # Since version 4 the sources are in `app`, if they are there.
        app = child_of(package, "app")
        is_there = tree.is_file(f"{app}/app.vue") or any(tree.is_folder(f"{app}/{name}") for name in _SOURCE_MARKS)
        sources = app if is_there else package
    return Application(config, sources)
