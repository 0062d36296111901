"""The table of languages. A language's module is imported only when one of its files is met."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from ctxe_index.languages.facts import Facts, Import
from ctxe_index.languages.links import Link, Tree


class LanguageModule(Protocol):
    """What indexing needs of a language. Navigation's needs are in `ctxe_index.navigation`."""

    def extract(self, source: bytes, extension: str) -> Facts:
        """Runs in a worker, on UTF-8 with LF line ends. Broken source yields what parsed."""

    def link(self, tree: Tree, path: str, statement: Import) -> Sequence[Link]:
        """One link for each file that the statement reaches, or one that says why it reaches none."""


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

    def load(self) -> LanguageModule:
        return _load(self.module)


LANGUAGES = (
    Language("python", "python", ".py .pyi .pyw .wsgi", needs_imports=True, certain_paths=True),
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
_NAMED_FILES = {
    ".rb": "rakefile gemfile guardfile capfile vagrantfile podfile fastfile brewfile berksfile thorfile dangerfile",
    ".py": "sconstruct sconscript wscript",
    ".sh": ".bashrc .bash_profile .bash_aliases .bash_logout .profile pkgbuild",
}
_BY_NAME = {name: extension for extension, names in _NAMED_FILES.items() for name in names.split()}

# Code in these is listed but has no facts, so an answer says that it was not searched.
UNSUPPORTED = (
    ".astro .clj .cljs .cr .cu .dart .elm .erl .ex .exs .f90 .fish .fs .gd .groovy .hs .jl .lisp .lua .m .ml .mm"
    " .nim .pas .pl .pm .proto .ps1 .pyx .r .rkt .scala .scm .sol .sv .tcl .tf .vb .vhd .zig"
)
CODE_EXTENSIONS = frozenset([*BY_EXTENSION, *UNSUPPORTED.split()])


def extension_of(path: str) -> str:
    """In lower case. A file that is known by its whole name has the extension of its language."""
    name = path[path.rfind("/") + 1 :]
    dot = name.rfind(".")
    extension = name[dot:] if dot > 0 else _BY_NAME.get(name.lower(), "")
    # To compilers, a capital C is C++.
    return ".cpp" if extension == ".C" and not name.isupper() else extension.lower()


def language_of(path: str) -> Language | None:
    return BY_EXTENSION.get(extension_of(path))


@cache
def _load(module: str) -> LanguageModule:
    return cast(LanguageModule, import_module(f"{__name__}.{module}"))
