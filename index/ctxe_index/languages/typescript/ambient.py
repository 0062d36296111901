"""Which files declare what needs no import: globals, ambient modules and augmentations.

The index knows the project's own by their keys. Those of installed packages are told by a quick look at their text,
since lowering all of `@types` for one name would take seconds.
"""

import re
from typing import NamedTuple

from ctxe_index.base.paths import folder_of
from ctxe_index.languages.typescript.installed import module_folders
from ctxe_index.languages.typescript.projects import configs_for
from ctxe_index.languages.typescript.tsconfig import load_config
from ctxe_index.model.links import Tree

DECLARES = "script:declares"
"""The key of a script, and of a file with `declare global` or `declare module`."""
REFERS = "script:refers"
"""The key of a file that brings in a package's globals, by a reference or by importing it for its effects."""

_MODULE_STATEMENT = re.compile(r"^(?:import|export)\b(?!\s*[(.])", re.MULTILINE)
_DECLARE_BLOCK = re.compile(rb"""declare\s+(?:global|module\s*["'])""")
_REFERENCE = re.compile(r"""^(?:/// *<reference +(path|types) *= *|import *)["']([^"'\n]+)["']""", re.MULTILINE)
_MODULE_BLOCK = re.compile(r"""declare module +["'][^"'\n]+["'](?:[^\n]*[;}"'] *$|.*?(?:^\}|\Z))""", re.M | re.S)
_MODULE_NAME = re.compile(r"""declare module +["']([^"'\n]+)["']""")
_GLOBAL_BLOCK = re.compile(r"^([ \t]*)(?:declare )?global *\{(?:[^\n]*\} *$|.*?(?:^\1\}|\Z))", re.M | re.S)
_DECLARED = re.compile(r"\b(?:var|let|const|function|class|interface|namespace|module|type|enum) +([\w$]+)")
_UMD = re.compile(r"^export as namespace [\w$]+", re.MULTILINE)
_STYLE_SHEET = re.compile(r"\.(?:css|scss|sass|less|styl)\b")


class Summary(NamedTuple):
    """The sets may hold too many names."""

    references: tuple[str, ...]
    """As specifiers."""
    modules: frozenset[str]
    """The names of its ambient modules."""
    globals: frozenset[str]
    augmented: frozenset[str]
    """What it declares in other modules."""


def keys_of(source: bytes) -> list[str]:
    text = source.decode("latin-1")
    is_script = not _MODULE_STATEMENT.search(text) and "require(" not in text
    declares = is_script or (b"declare" in source and _DECLARE_BLOCK.search(source))
    may_refer = "<reference" in text or "import '" in text or 'import "' in text
    refers = may_refer and any(kind or name[0] != "." for kind, name in _references(text))
    return [DECLARES] * bool(declares) + [REFERS] * bool(refers)


def summary_of(text: str) -> Summary:
    is_module = bool(_MODULE_STATEMENT.search(text))
    blocks = list(_MODULE_BLOCK.finditer(text)) if "declare module" in text else []
    texts = [found[0] for found in _GLOBAL_BLOCK.finditer(text)] if "global {" in text else []
    texts += _UMD.findall(text) if is_module else [_MODULE_BLOCK.sub("", text)]
    references = (f"./{name}" if kind == "path" else name for kind, name in _references(text))
    return Summary(
        tuple(references),
        frozenset(() if is_module else _MODULE_NAME.findall(text)),
        frozenset(name for part in texts for name in _DECLARED.findall(part)),
        frozenset(name for block in blocks if is_module for name in _DECLARED.findall(block[0])),
    )


def type_packages(tree: Tree, path: str) -> list[str]:
    """The specifiers of the packages whose globals a file sees: its config's `types`, or else all of `@types`."""
    for config in configs_for(tree, path)[:1]:
        if (listed := tree.cached(load_config, config).types) is not None:
            return listed
    folders = tree.cached(module_folders, folder_of(path))
    return [f"@types/{one.rpartition('/')[2]}" for folder in folders for one in tree.folders_in(f"{folder}/@types")]


def _references(text: str) -> list[tuple[str, str]]:
    return [(kind, name) for kind, name in _REFERENCE.findall(text) if not _STYLE_SHEET.search(name)]
