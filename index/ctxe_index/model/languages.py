"""The table of languages."""

from typing import NamedTuple

from ctxe_index.base.errors import InputError
from ctxe_index.base.notebooks import NOTEBOOK
from ctxe_index.base.paths import extension_of
from ctxe_index.base.source import PYTHON_EXTENSIONS


class Language(NamedTuple):
    name: str
    module: str
    extensions: str
    needs_imports: bool = False
    """Whether a file can use another only by importing it."""
    certain_paths: bool = False
    """Whether an import that starts with a dot always starts from the file's own folder."""
    prose: bool = False
    """Whether its files are documents, which are never orphans."""
    schema: bool = False
    """Whether it declares what tools outside the code read, or generate code from."""


LANGUAGES = (
    Language("python", "python", " ".join([*PYTHON_EXTENSIONS, NOTEBOOK]), needs_imports=True, certain_paths=True),
    Language("typescript", "typescript", ".ts .tsx .mts .cts", needs_imports=True, certain_paths=True),
    Language("javascript", "typescript", ".js .jsx .mjs .cjs .es6 .jsm", needs_imports=True, certain_paths=True),
    Language("vue", "components", ".vue", needs_imports=True, certain_paths=True),
    Language("svelte", "components", ".svelte", needs_imports=True, certain_paths=True),
    Language("astro", "components", ".astro", needs_imports=True, certain_paths=True),
    Language("go", "go", ".go"),
    Language("rust", "rust", ".rs", needs_imports=True),
    Language("java", "java", ".java"),
    Language("kotlin", "kotlin", ".kt .kts"),
    Language("csharp", "csharp", ".cs .csx"),
    Language("swift", "swift", ".swift"),
    Language("c", "c", ".c .h"),
    Language("cpp", "c", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tcc .tpp .txx .ino .ixx .cppm"),
    Language("cuda", "c", ".cu .cuh"),
    Language("php", "php", ".php .phtml"),
    Language("ruby", "ruby", ".rb .rake .gemspec .ru .rbw .rbi .podspec .jbuilder .thor"),
    Language("shell", "shell", ".sh .bash .ksh .zsh .bats", needs_imports=True),
    Language("markdown", "markdown", ".md .markdown .mdown .mkd", prose=True),
    Language("sql", "sql", ".sql .ddl .psql .pgsql .mysql", schema=True),
    Language("protobuf", "protobuf", ".proto", schema=True),
)
CONFIG_LANGUAGES = (
    Language("yaml", "config", ".yaml .yml .cff"),
    Language("toml", "config", ".toml"),
    Language("json", "config", ".json .jsonc .webmanifest .code-workspace"),
)
"""These have outlines, which are read on demand. The index stores none of their keys."""
BY_EXTENSION = {extension: language for language in LANGUAGES for extension in language.extensions.split()}
CONFIG_FORMATS = {extension: language for language in CONFIG_LANGUAGES for extension in language.extensions.split()}
OUTLINED = BY_EXTENSION | CONFIG_FORMATS
# Code in these is listed but has no facts, so an answer says that it was not searched.
UNSUPPORTED = (
    ".clj .cljs .cr .dart .elm .erl .ex .exs .f90 .fish .fs .gd .groovy .hs .jl .lisp .lua .m .ml .mm"
    " .nim .pas .pl .pm .ps1 .pyx .r .rkt .scala .scm .sol .sv .tcl .tf .vb .vhd .zig"
)
CODE_EXTENSIONS = frozenset([*BY_EXTENSION, *UNSUPPORTED.split()])
PLAIN_TEXT = ".txt"
_RUN_BY = {
    ".py": "python pythonw pypy ipython uv pipx",
    ".js": "node nodejs zx",
    ".ts": "deno bun tsx ts-node",
    ".sh": "sh ash bash dash ksh zsh bats",
    ".rb": "ruby jruby",
    ".php": "php php-cgi",
    ".rs": "rust-script cargo",
    ".java": "java",
    ".kts": "kotlin",
    ".swift": "swift",
    ".csx": "dotnet-script",
    ".pl": "perl",
    ".lua": "lua luajit",
    ".fish": "fish",
}
INTERPRETERS = {program: extension for extension, programs in _RUN_BY.items() for program in programs.split()}


def language_of(path: str) -> Language | None:
    """What the name alone says. In a project, `FileTypes` decides."""
    return BY_EXTENSION.get(extension_of(path))


def extension_for(name: str) -> str:
    """For a language as a user names it: `cpp`, an extension such as `tsx`, or `text` for none."""
    known = {language.name: language.extensions.split()[0] for language in OUTLINED.values()} | {"text": PLAIN_TEXT}
    extension = known.get(name.lower(), "." + name.lower().lstrip("."))
    if extension == NOTEBOOK or extension not in (*OUTLINED, PLAIN_TEXT):
        raise InputError(f"{name[:40]} is no language; use {', '.join(known)}")
    return extension
