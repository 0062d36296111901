"""Which file a path means, once extensions and `index` are tried."""

import re

from ctxe_index.languages import extension_of
from ctxe_index.languages.links import Tree, child_of

_FROM_TYPESCRIPT = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".json", ".vue")
_FROM_JAVASCRIPT = (".js", ".jsx", ".ts", ".tsx", ".d.ts", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue")
_SOURCES_OF = {
    ".js": (".ts", ".tsx", ".d.ts", ".js", ".jsx"),
    ".jsx": (".tsx", ".ts", ".d.ts", ".jsx", ".js"),
    ".mjs": (".mts", ".d.mts", ".mjs"),
    ".cjs": (".cts", ".d.cts", ".cjs"),
    ".ts": (".ts", ".tsx", ".d.ts"),
    ".mts": (".mts", ".d.mts"),
    ".cts": (".cts", ".d.cts"),
}
_BUILT_EXTENSION = re.compile(r"(?:\.d\.[cm]?ts|\.[cm]?jsx?)$")


def file_at(tree: Tree, path: str, typed: bool) -> str | None:
    """`typed` says that the importer is TypeScript, which prefers TypeScript."""
    extension = extension_of(path)
    stem = path.removesuffix(extension)
    sources = [stem + source for source in _SOURCES_OF.get(extension, ())]
    candidates = [*sources, path] if typed else [path, *sources]
    candidates += [path + added for added in (_FROM_TYPESCRIPT if typed else _FROM_JAVASCRIPT)]
    if extension:
        candidates.append(f"{stem}.d{extension}.ts")
    return next(filter(tree.is_file, candidates), None)


def index_in(tree: Tree, folder: str, typed: bool) -> str | None:
    return file_at(tree, child_of(folder, "index"), typed)


def file_or_index(tree: Tree, path: str, typed: bool) -> str | None:
    return file_at(tree, path, typed) or (index_in(tree, path, typed) if tree.is_folder(path) else None)


def without_built_extension(path: str) -> str:
    return _BUILT_EXTENSION.sub("", path)
