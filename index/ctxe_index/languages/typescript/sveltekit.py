"""SvelteKit's aliases, which it writes to a tsconfig that is rarely in the repository."""

from ctxe_index.base.paths import child_of
from ctxe_index.languages.typescript.aliases import Aliases, aliases_in, patterns_for
from ctxe_index.languages.typescript.config_scripts import config_script
from ctxe_index.languages.typescript.workspaces import dependency_on
from ctxe_index.model.links import Tree


def aliases(tree: Tree, package: str) -> Aliases:
    if not dependency_on(tree, package, "@sveltejs/kit")[1]:
        return {}
    library, declared = None, {}
    if script := config_script(tree, package, "svelte.config"):
        library = next((script.path(script.entries(files).get("lib", [])) for files in script.settings("files")), None)
        declared = aliases_in(script, names_are_paths=True)
    return patterns_for("$lib", library or child_of(package, "src/lib")) | declared
