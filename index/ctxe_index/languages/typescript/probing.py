"""Which file a path means, once extensions and `index` are tried."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from ctxe_index.base.paths import child_of
from ctxe_index.languages.typescript.versions import NEWEST, Version
from ctxe_index.model.links import Tree

Files = Literal["types", "scripts", "both", "any", "runnable"]
"""What a lookup accepts. The first three are the compiler's: TypeScript, JavaScript, or either.

The last two also take what only a bundler or Node.js would: "any" prefers TypeScript, and "runnable" JavaScript.
"""
Resolution = Literal["classic", "node10", "node16", "bundler", ""]
"""The compiler's `moduleResolution`. Empty where no config tells."""

JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs")
TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")

_SCRIPTS = (*TYPESCRIPT, *JAVASCRIPT)
_COMPONENTS = (".vue", ".svelte", ".astro")
_PLAIN = (".ts", ".tsx", ".d.ts", ".js", ".jsx")
_REPLACED = {
    extension: order
    for extensions, order in (
        (".js .ts .d.ts", _PLAIN),
        (".jsx .tsx", (".tsx", ".ts", ".d.ts", ".jsx", ".js")),
        (".mjs .mts .d.mts", (".mts", ".d.mts", ".mjs")),
        (".cjs .cts .d.cts", (".cts", ".d.cts", ".cjs")),
    )
    for extension in extensions.split()
}
_ADDED = {
    "any": (*_PLAIN, ".mts", ".cts", ".mjs", ".cjs", ".json", ".vue"),
    "runnable": (".js", ".jsx", ".ts", ".tsx", ".d.ts", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue"),
}


class Lookup(NamedTuple):
    """One attempt at an import. Equal for many importers, so that they share their answers."""

    files: Files = "any"
    suffixes: tuple[str, ...] = ("",)
    implicit: bool = True
    """Whether an extension or `index` may be left out."""
    resolution: Resolution = ""
    uses_exports: bool = True
    conditions: frozenset[str] = frozenset()
    version: Version = NEWEST
    config: str | None = None
    package: str = ""
    """The folder of the importer's nearest package.json."""
    ancestors: tuple[str, ...] = ()
    """The folders in which `classic` looks for a bare name."""

    @property
    def is_lenient(self) -> bool:
        return self.files in _ADDED

    def lenient(self) -> "Lookup":
        suffixes = self.suffixes if "" in self.suffixes else (*self.suffixes, "")
        return self._replace(files="any", suffixes=suffixes, implicit=True, uses_exports=True, ancestors=())

    def types_first(self) -> tuple["Lookup", ...]:
        """Two attempts, where TypeScript in any place wins over JavaScript in an earlier one."""
        return (self._replace(files="types"), self._replace(files="scripts")) if self.files == "both" else (self,)


class Substitute(NamedTuple):
    """A target in `paths` or `typesVersions`, with its star filled in."""

    path: str
    is_exact: bool
    """Whether the pattern has an extension. Then that very file wins over its source or declarations."""


def substitutes(targets: Sequence[str], star: str) -> list[Substitute]:
    return [Substitute(target.replace("*", star, 1), target.endswith(_SCRIPTS)) for target in targets]


def split_extension(path: str) -> tuple[str, str]:
    """`.d.ts` is one extension. Letter case is kept."""
    dot = path.rfind(".") - 2 * path.endswith((".d.ts", ".d.mts", ".d.cts"))
    return (path[:dot], path[dot:]) if dot > path.rfind("/") + 1 else (path, "")


def file_at(tree: Tree, path: str, lookup: Lookup) -> str | None:
    stem, extension = split_extension(path)
    for ending in _endings(extension, lookup.files, lookup.suffixes, lookup.implicit):
        if tree.is_file(stem + ending):
            return stem + ending
    return None


def exact_file(tree: Tree, path: str, lookup: Lookup) -> str | None:
    stem, extension = split_extension(path)
    return next(filter(tree.is_file, (stem + suffix + extension for suffix in lookup.suffixes)), None)


def index_in(tree: Tree, folder: str, lookup: Lookup) -> str | None:
    return file_at(tree, child_of(folder, "index"), lookup) if lookup.implicit and tree.is_folder(folder) else None


def file_or_index(tree: Tree, path: str, lookup: Lookup) -> str | None:
    return file_at(tree, path, lookup) or index_in(tree, path, lookup)


@lru_cache(maxsize=256)
def _endings(extension: str, files: Files, suffixes: tuple[str, ...], implicit: bool) -> tuple[str, ...]:
    """What may follow the stem of a path with this extension, in order."""
    # Each pair is what stands before a module suffix, and what stands after it.
    pairs = [("", other) for other in _REPLACED.get(extension, ())]
    if extension and not pairs:
        pairs = [(f".d{extension}", ".ts")]
    if extension == ".json" or files == "any":
        pairs.append(("", extension))
    pairs += [(extension, added) for added in _ADDED.get(files, _PLAIN) if implicit]
    if files in ("types", "scripts"):
        pairs = [pair for pair in pairs if pair[1].endswith(TYPESCRIPT) == (files == "types")]
    if files == "runnable" or extension in _COMPONENTS:
        pairs.insert(0, ("", extension))
    return tuple(before + suffix + after for before, after in pairs for suffix in suffixes)
