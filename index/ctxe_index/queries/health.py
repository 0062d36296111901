"""What an index holds, and what it had to leave out."""

from collections import Counter
from typing import NamedTuple

from ctxe_index.base.paths import child_of
from ctxe_index.indexing.view import View
from ctxe_index.model.rows import Heal
from ctxe_index.tree.skipping import OUTPUT


class Health(NamedTuple):
    files: int
    symbols: int
    imports: int
    languages: Counter[str]
    """Source files, by language."""
    pending: dict[str, str]
    """Each of these three gives a file's reason."""
    failed: dict[str, str]
    unparsed: dict[str, str]
    skipped: dict[str, str]
    """The folders that no ignore file hides, but that are not source."""
    errors: list[str]
    write_error: str | None


def health_of(view: View) -> Health:
    """Of the saved files."""
    rows = view.store.sources()
    reasons: dict[str, dict[str, str]] = {"pending": {}, "failed": {}, "unparsed": {}}
    for row in rows:
        if row.reason:
            reasons[row.state][row.path] = row.reason
    errors = input_problems(view)
    for folder in view.store.troubled_folders():
        reasons["unparsed"].update((child_of(folder.path, name), reason) for name, reason in folder.left_out)
        if folder.error:
            errors.append(f"{folder.path or '.'}/ cannot be listed: {folder.error}")
    pending, failed, unparsed = (dict(sorted(group.items())) for group in reasons.values())
    return Health(
        files=view.store.file_count(),
        symbols=sum(row.symbols for row in rows),
        imports=sum(row.imports for row in rows),
        languages=Counter(language.name for row in rows if (language := view.types.language(row.path))),
        pending=pending,
        failed=failed,
        unparsed=unparsed,
        skipped=view.store.skipped_folders(),
        errors=errors + ([f"not watching: {view.watch.problem}"] if view.watch.problem else []),
        write_error=view.database.write_error,
    )


def recent_heals(view: View, most: int) -> list[Heal]:
    return view.store.history(most)


def unsupported_code(view: View) -> Counter[str]:
    """How many files of code are in no language that is parsed, by extension."""
    return Counter(sorted(view.store.unsupported_extensions()))


def unparsed_sources(view: View) -> dict[str, str]:
    """Why each source that has no facts has none."""
    return {row.path: row.reason or row.state for row in view.store.unread_sources() if row.path not in view.overlay}


def lossy_text_files(view: View) -> list[str]:
    """Those in which bytes that are not UTF-8 were replaced."""
    return sorted(path for path, row in view.words.rows.items() if row.lossy)


def output_folders(view: View) -> list[str]:
    """Those that were skipped for their name alone."""
    return [f"{path}/" for path, reason in view.store.skipped_folders().items() if reason == OUTPUT]


def input_problems(view: View) -> list[str]:
    """A message for each config or ignore file that is broken."""
    return [f"{found.path}: {found.problem}" for found in view.store.inputs() if found.problem]
