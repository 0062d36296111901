"""Where `use` and `require` lead: by Composer's autoload maps, and by what each file declares."""

import json
import posixpath
from collections.abc import Iterator, Sequence

from ctxe_index.base.paths import child_of, folder_of, folders_above, join
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, OUTSIDE, UNRESOLVED, Link, Tree, resolved, whole_package

# A namespace's prefix, a folder, and whether the folder stands for the prefix (PSR-4) or holds it (PSR-0).
_Mapping = tuple[str, str, bool]


def namespace_key(namespace: str) -> str:
    return f"php:{namespace.lower()}"


def declaration_key(form: str, path: str) -> str:
    return f"php-{form}:{path.lower()}"


def folder_key(constant: str, folder: str) -> str:
    """Provided by a file that sets a constant to a folder, which is spelled from the file's own."""
    return f"php-folder:{constant}={folder}"


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    specifier = statement.specifier
    match statement.form:
        case "beside":
            target = join(folder_of(path), specifier)
            return OUTSIDE if target is None else _file(tree, [target], specifier)
        case "search":
            # The working directory is that of the entry script, which as a rule lies above.
            places = [place for folder in folders_above(path) if (place := join(folder, specifier))]
            return _file(tree, [place for place in places if place != path], specifier) if places else OUTSIDE
        case "below":
            return _below_constant(tree, path, specifier)
    return _declaration(tree, path, statement)


def _nearest(path: str, candidates: Sequence[str]) -> list[str]:
    """Those that share the most folders with a path."""
    above = set(folders_above(path))
    shared = {other: len(above.intersection(folders_above(other))) for other in candidates}
    most = max(shared.values(), default=0)
    return [other for other in candidates if shared[other] == most]


def _file(tree: Tree, places: list[str], specifier: str) -> Sequence[Link]:
    if found := next(filter(tree.is_file, places), None):
        return resolved(found)
    return EXTERNAL if "vendor" in specifier.split("/") else UNRESOLVED


def _below_constant(tree: Tree, path: str, specifier: str) -> Sequence[Link]:
    """`ROOT . '/a.php'`, where another file sets `ROOT`."""
    constant, _, rest = specifier.partition("/")
    rest = posixpath.normpath(rest)
    found = []
    for file in tree.files_named(posixpath.basename(rest)):
        if not f"/{file}".endswith(f"/{rest}"):
            continue
        for setter in tree.providers(declaration_key("const", constant)):
            folder = posixpath.relpath("/" + file.removesuffix(rest), "/" + folder_of(setter))
            if setter in tree.providers(folder_key(constant, folder)):
                found.append(file)
                break
    return resolved(*_nearest(path, found)) or _file(tree, [], specifier)


def declaring_files(tree: Tree, path: str, form: str, name: str) -> list[str]:
    """Where a file gets a class, function or constant from."""
    declaring = tree.providers(declaration_key(form, name))
    mapped = list(filter(tree.is_file, _autoloaded(tree, path, name))) if form == "class" else []
    # An autoloaded file may make its class in a way that no symbol shows, as by `class_alias`.
    return [file for file in mapped if file in declaring][:1] or _nearest(path, declaring) or mapped[:1]


def _namespace(tree: Tree, name: str) -> Sequence[Link]:
    return whole_package(tree.providers(namespace_key(name)))


def _declaration(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    name = statement.specifier
    if found := declaring_files(tree, path, statement.form, name):
        return resolved(*found)
    if statement.form == "class" and tree.providers(namespace_key(name)):
        files = {file for below in statement.names for file in declaring_files(tree, path, "class", f"{name}\\{below}")}
        return resolved(*sorted(files)) or tree.cached(_namespace, name)
    # Packages share prefixes, so a name is missing only where its namespace is one of the project's.
    return UNRESOLVED if "\\" in name and tree.providers(namespace_key(name.rpartition("\\")[0])) else EXTERNAL


def _autoloaded(tree: Tree, path: str, name: str) -> Iterator[str]:
    for folder in folders_above(path):
        for prefix, place, stands_for_prefix in tree.cached(_autoload_map, folder):
            if name.startswith(prefix):
                namespace, mark, last = name.rpartition("\\")
                below = name[len(prefix) :] if stands_for_prefix else namespace + mark + last.replace("_", "/")
                yield child_of(place, below.replace("\\", "/").lstrip("/") + ".php")


def _autoload_map(tree: Tree, folder: str) -> list[_Mapping]:
    """The longest prefix first."""
    path = child_of(folder, "composer.json")
    if (text := tree.read(path)) is None:
        return []

    def table(value: object, name: str) -> dict[str, object]:
        # PHP writes an empty object as an empty list.
        if not isinstance(value, dict) and value not in (None, []):
            tree.report(path, f"{name} is not a JSON object")
        return value if isinstance(value, dict) else {}

    try:
        manifest = table(json.loads(text), "the top level")
    except (ValueError, RecursionError) as error:
        tree.report(path, f"not valid JSON: {error}")
        return []
    mappings = []
    for section in ("autoload", "autoload-dev"):
        standards = table(manifest.get(section), section)
        for standard in ("psr-4", "psr-0"):
            for prefix, places in table(standards.get(standard), f"{section}.{standard}").items():
                for place in places if isinstance(places, list) else [places]:
                    if not isinstance(place, str):
                        tree.report(path, f"the folder of {prefix} in {section}.{standard} is not a string")
                    elif (inside := join(folder, place)) is not None:
                        mappings.append((prefix, inside, standard == "psr-4"))
    return sorted(mappings, key=lambda mapping: (not mapping[2], -len(mapping[0])))
