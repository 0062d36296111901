"""Tells the folders that hold installed packages or build output from those that hold source."""

from collections.abc import Collection, Iterable

from ctxe_index.tree.git import repository_at

OUTPUT_NAMES = frozenset(("dist", "out", "build", "coverage", ".next", ".venv", "venv", "target", ".dsh", ".cache"))
INSTALLED_NAMES = ("node_modules", "site-packages")
INSTALLED, OUTPUT, WORKTREE, SETTING = "installed packages", "build output", "another worktree", "in skipDirs"
BACKUPS = "backups of notebooks"

_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_MANIFESTS = frozenset(
    (
        *("package.json", "deno.json", "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Cargo.toml"),
        *("go.mod", "pom.xml", "build.gradle", "build.gradle.kts", "build.xml", "build.sbt", "CMakeLists.txt"),
        *("meson.build", "composer.json", "Gemfile", "Package.swift", "mix.exs", "pubspec.yaml"),
    )
)
_MANIFEST_ENDINGS = (".csproj", ".fsproj", ".sln", ".gemspec", ".xcodeproj")


def holds_manifest(names: Iterable[str]) -> bool:
    """Whether a folder with these entries is the top of a project, where its build would write."""
    return any(name in _MANIFESTS or name.endswith(_MANIFEST_ENDINGS) for name in names)


def foreign_kind(folder: str, names: Collection[str]) -> str | None:
    """A virtual environment; or another worktree, or Jupyter's backups, which would list every file twice."""
    if folder.endswith(".ipynb_checkpoints"):
        return BACKUPS
    if ".git" in names:
        repository = repository_at(folder)
        return WORKTREE if repository.git_folder != repository.common_folder else None
    return INSTALLED if any(mark in names for mark in _ENVIRONMENT_MARKS) else None
