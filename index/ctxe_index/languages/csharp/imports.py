"""What a `using` reaches: the files of a namespace, or those of one type."""

from collections.abc import Sequence

from ctxe_index.base.paths import child_of, folder_of
from ctxe_index.languages.csharp import keys, projects
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, Link, Tree, resolved


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    """`statement.names` holds the namespace in which the directive stands, from which its name may start."""
    around = statement.names[0] if statement.names else ""
    links = tree.cached(_using, folder_of(path), around, statement.specifier, statement.form)
    return [found for found in links if found.target != path] or links


def _using(tree: Tree, folder: str, around: str, specifier: str, form: str) -> Sequence[Link]:
    for namespace in keys.outwards(around):
        name = keys.joined(namespace, specifier)
        files = tree.providers(keys.type_key(name)) if form else ()
        if not files and form != "static":
            files = [path for path in tree.providers(keys.namespace_key(name)) if not _fills_in(tree, name, path)]
        if seen := projects.visible(tree, child_of(folder, "."), files):
            return resolved(*seen)
    return EXTERNAL


def _fills_in(tree: Tree, namespace: str, path: str) -> bool:
    """Projects put stand-ins for newer standard types in `System`, and are not what `using System` is for."""
    if namespace.partition(".")[0] != "System":
        return False
    home = projects.home_of(tree, path)
    owners = projects.project_files(tree, home) if home is not None else []
    return not any(owner.rpartition("/")[2].startswith("System.") for owner in owners)
