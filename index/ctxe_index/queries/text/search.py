"""Searches the listed text files. The index of words says which of them cannot match."""

import re
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from ctxe_index.base.errors import InputError
from ctxe_index.indexing.view import View
from ctxe_index.model.roles import Role, is_prose
from ctxe_index.text.patterns import Pattern
from ctxe_index.text.scanning import WHOLE_BYTES, BadPattern, FileHits, scan_files
from ctxe_index.workers.pool import Failure

BATCH_BYTES = 1 << 20
BATCH_SECONDS = 2
"""Of processor time. A pattern that needs more for a batch is taken to be explosive."""
WORKERLESS_BYTES = 6 << 20
TOTAL_SECONDS = 15
MAX_DECLARED_NAMES = 8

Wanted = Callable[[str], bool] | None
_Batch = list[tuple[str, str | None]]

_ROLE_ORDER: tuple[Role, ...] = ("source", "test", "docs", "generated", "vendored")
_TRANSLATION = re.compile(r"\.(pot?|xlf|xliff)$|(^|/)(locales?|i18n|lang|translations?)/")


class Matches(NamedTuple):
    files: list[FileHits]
    """Those with hits: declarations first, then source, tests, documents and generated files."""
    wanted: Wanted
    problems: dict[str, str]
    """Why a file, or a part of it, was not searched."""
    stopped: str | None = None
    """Why the search ended early."""
    unfinished: Sequence[str] = ()

    @property
    def total(self) -> int:
        return sum(file.total for file in self.files)


def search(view: View, pattern: Pattern, wanted: Wanted, keep: int, among: set[str] | None = None) -> Matches:
    """Counts every matching line, and keeps the text of the first `keep`.

    `among` has all files that may match, where the caller knows whole words: those are far quicker to look up.
    """
    among = view.words.matching(pattern) if among is None else among
    declaring = _declaring(view, pattern)
    paths = sorted(filter(wanted, among), key=lambda path: (path not in declaring, *rank(view, path)))
    batches = list(_batches(view, paths)) or [[]]
    found: dict[int, list[FileHits]] = {}
    stopped, deadline = None, time.monotonic() + TOTAL_SECONDS
    with closing(_scans(view, batches, pattern, keep)) as scans:
        for position, result in scans:
            if isinstance(result, BadPattern):
                raise InputError(f"pattern is not a valid regular expression: {result.reason}; or set fixed")
            if isinstance(result, Failure):
                stopped = f"the pattern is too costly (it {result.reason}); simplify it"
                break
            found[position] = result
            _trim(found, keep)
            if time.monotonic() > deadline and len(found) < len(batches):
                stopped = f"the search took over {TOTAL_SECONDS} s; narrow it"
                break
    files = [file for position in sorted(found) for file in found[position]]
    for file in files:
        if file.hits and file.digest and view.parses(file.path) and view.digest(file.path) != file.digest:
            view.source(file.path)  # It changed after its symbols were stored, so this starts the query again.
    unfinished = [path for position, batch in enumerate(batches) if position not in found for path, _ in batch]
    problems = {file.path: file.problem for file in files if file.problem}
    return Matches([file for file in files if file.total], wanted, problems, stopped, unfinished)


def count_searched(view: View, found: Matches) -> int:
    """How many text files an answer covers."""
    return len(list(filter(found.wanted, view.words.text_files()))) - len(found.unfinished)


def binary_files(view: View, found: Matches) -> list[str]:
    """Those that were wanted."""
    return sorted(filter(found.wanted, view.words.rows.keys() - view.words.text_files()))


def rank(view: View, path: str) -> tuple[int, int, str]:
    """The order in which files are worth reading."""
    role, is_code = view.words.rows[path].role, view.parses(path)
    is_translation = role == "source" and not is_code and _TRANSLATION.search(path)
    return _ROLE_ORDER.index("docs" if is_translation else role), not is_code, path


def is_document(view: View, path: str) -> bool:
    """Whether it is prose, a translation or generated data. Code among the docs, such as an example, is not."""
    role, is_data, _ = rank(view, path)
    return is_prose(path) or (bool(is_data) and _ROLE_ORDER[role] in ("docs", "generated"))


def _declaring(view: View, pattern: Pattern) -> set[str]:
    names = {word for literals in pattern.branches for literal in literals for word in re.findall(r"\w{3,}", literal)}
    paths = {path for name in sorted(names, key=len)[-MAX_DECLARED_NAMES:] for path, _ in view.symbols_named(name)}
    # A test's helper of the same name does not come before the source.
    best = min((rank(view, path)[0] for path in paths), default=0)
    return {path for path in paths if rank(view, path)[0] == best}


def _batches(view: View, paths: Sequence[str]) -> Iterator[_Batch]:
    batch: _Batch = []
    size = 0
    for path in paths:
        if batch and view.words.rows[path].size > WHOLE_BYTES:
            yield batch
            batch, size = [], 0
        batch.append((path, view.loose[path].text if path in view.loose else None))
        size += view.words.rows[path].size
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield from [batch] if batch else []


def _scans(
    view: View, batches: Sequence[_Batch], pattern: Pattern, keep: int
) -> Generator[tuple[int, list[FileHits] | BadPattern | Failure], None, None]:
    sizes = [sum(view.words.rows[path].size for path, _ in batch) for batch in batches]
    jobs = [(view.root, batch, pattern, keep) for batch in batches]
    if pattern.is_plain and sum(sizes) <= WORKERLESS_BYTES:
        for position, job in enumerate(jobs):
            view.cancellation.check()
            yield position, scan_files(*job)
        return
    # Huge files get more time, and go last, so that an explosive pattern is found out on the others.
    allowed = [min(BATCH_SECONDS * (1 + size // WHOLE_BYTES), TOTAL_SECONDS) for size in sizes]
    for seconds in sorted(set(allowed)):
        positions = [position for position, own in enumerate(allowed) if own == seconds]
        for at, result in view.workers.map(scan_files, [jobs[each] for each in positions], view.cancellation, seconds):
            yield positions[at], result


def _trim(found: dict[int, list[FileHits]], keep: int) -> None:
    """Each batch keeps as many as all of them may."""
    for position in sorted(found):
        if (held := sum(len(file.hits) for file in found[position])) <= keep:
            keep -= held
            continue
        for at, file in enumerate(found[position]):
            found[position][at] = file = file._replace(hits=file.hits[:keep])
            keep -= len(file.hits)
