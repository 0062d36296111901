"""What a `using` reaches: the files of a namespace, or those of one type."""

from collections.abc import Sequence

from ctxe_index.languages.csharp import keys, projects
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, Link, Tree, whole_package


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    """`statement.names` holds the namespace in which the directive stands, from which its name may start."""
    around = statement.names[0] if statement.names else ""
    home = projects.home_of(tree, path)
    for namespace in keys.outwards(around):
        if links := tree.cached(_using, home, keys.joined(namespace, statement.specifier), statement.form):
            return links
    return EXTERNAL


def _using(tree: Tree, home: str | None, name: str, form: str) -> Sequence[Link]:
    files = tree.providers(keys.type_key(name)) if form else ()
    if not files and form != "static":
        files = [path for path in tree.providers(keys.namespace_key(name)) if not _fills_in(tree, name, path)]
    return whole_package(projects.visible_from(tree, home, files) if files else ())


def _fills_in(tree: Tree, namespace: str, path: str) -> bool:
    """Projects put stand-ins for newer standard types in `System`, and are not what `using System` is for."""
    if namespace.partition(".")[0] != "System":
        return False
    home = projects.home_of(tree, path)
    owners = projects.project_files(tree, home) if home is not None else []
    return not any(owner.rpartition("/")[2].startswith("System.") for owner in owners)
