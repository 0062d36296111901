"""The table of languages."""

from typing import NamedTuple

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


LANGUAGES = (
    Language("python", "python", " ".join(PYTHON_EXTENSIONS), needs_imports=True, certain_paths=True),
    Language("typescript", "typescript", ".ts .tsx .mts .cts", needs_imports=True, certain_paths=True),
    Language("javascript", "typescript", ".js .jsx .mjs .cjs .es6 .jsm", needs_imports=True, certain_paths=True),
    Language("vue", "components", ".vue", needs_imports=True, certain_paths=True),
    Language("svelte", "components", ".svelte", needs_imports=True, certain_paths=True),
    Language("go", "go", ".go"),
    Language("rust", "rust", ".rs", needs_imports=True),
    Language("java", "java", ".java"),
    Language("kotlin", "kotlin", ".kt .kts"),
    Language("csharp", "csharp", ".cs .csx"),
    Language("swift", "swift", ".swift"),
    Language("c", "c", ".c .h"),
    Language("cpp", "c", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tcc .tpp .txx .ino .ixx .cppm"),
    Language("php", "php", ".php .phtml"),
    Language("ruby", "ruby", ".rb .rake .gemspec .ru .rbw .rbi .podspec .jbuilder .thor"),
    Language("shell", "shell", ".sh .bash .ksh .bats", needs_imports=True),
    Language("markdown", "markdown", ".md .markdown .mdown .mkd", prose=True),
)
BY_EXTENSION = {extension: language for language in LANGUAGES for extension in language.extensions.split()}
# Code in these is listed but has no facts, so an answer says that it was not searched.
UNSUPPORTED = (
    ".astro .clj .cljs .cr .cu .dart .elm .erl .ex .exs .f90 .fish .fs .gd .groovy .hs .jl .lisp .lua .m .ml .mm"
    " .nim .pas .pl .pm .proto .ps1 .pyx .r .rkt .scala .scm .sol .sv .tcl .tf .vb .vhd .zig"
)
CODE_EXTENSIONS = frozenset([*BY_EXTENSION, *UNSUPPORTED.split()])


def language_of(path: str) -> Language | None:
    return BY_EXTENSION.get(extension_of(path))
