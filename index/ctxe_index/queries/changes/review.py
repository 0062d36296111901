"""Everything that is known about one change."""

from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.shortfall import Shortfall
from ctxe_index.queries.changes.breakage import Breakage, breakage
from ctxe_index.queries.changes.deadline import Deadline
from ctxe_index.queries.changes.files import EMPTY, ChangedFiles, Untouched, changed_files
from ctxe_index.queries.changes.impact import Impacts, impacts_of
from ctxe_index.queries.changes.symbols import ChangedSymbols, changed_symbols
from ctxe_index.queries.changes.tests import RankedTest, evidence_for, ranked_tests
from ctxe_index.queries.navigation.navigator import Navigator
from ctxe_index.queries.text.search import Wanted


class Review(NamedTuple):
    """The impacts, the breakage and the tests are of the working tree, wherever the change ends."""

    files: ChangedFiles
    symbols: ChangedSymbols
    impacts: Impacts
    breakage: Breakage
    tests: list[RankedTest]
    shortfall: Shortfall


def review(view: View, revision: str | None, wanted: Wanted) -> Review:
    """`wanted` chooses among the changed files. What they affect is searched for everywhere."""
    deadline = Deadline()
    changed = changed_files(view, revision, wanted)
    files = changed.files
    read = [file for file in files if not file.fold]
    # A view cannot lack a file that is on disk, so an added one is empty. For an import, a name is enough.
    gone = {file.path: EMPTY for file in files if file.status == "removed" and not view.is_file(file.path)}
    before = view.with_texts(gone | {file.path: EMPTY for file in read} | {file.old_path: file.before for file in read})
    after = view if changed.is_checked_out else view.with_texts({file.path: file.after for file in read})
    symbols = changed_symbols(before, after, files)
    if wanted:
        files = [file for file in files if wanted(file.path) or wanted(file.old_path)]
        paths = {path for file in files for path in (file.path, file.old_path)}
        label = f"{changed.label} ({len(changed.files) - len(files)} changed files are not within)"
        changed = changed._replace(files=files, label=label if len(files) < len(changed.files) else changed.label)
        symbols = symbols._replace(
            changes=[each for each in symbols.changes if each.latest.path in paths],
            unparsed={path: reason for path, reason in symbols.unparsed.items() if path in paths},
        )
    navigator, untouched = Navigator(view), Untouched(view, read)
    broken = breakage(view, before, navigator, files, symbols.changes, untouched, deadline)
    impacts = impacts_of(view, navigator, symbols.changes, untouched, deadline)
    uses = {impact.name: impact.uses for impact in impacts.found}
    for use in broken.certain:
        uses.setdefault(use.name, []).append(use)
    tests = ranked_tests(evidence_for(view, files, symbols.changes, uses)) if files else []
    return Review(changed, symbols, impacts, broken, tests, navigator.shortfall)
