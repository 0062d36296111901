"""The text of a change's review: what changed, what broke, what is affected, and which tests to run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.model.answers import qualified
from ctxe_server.render.budget import budget_for, fits, most_that_fit, room_taken, shares
from ctxe_server.render.shortfalls import shortfall_lines
from ctxe_server.render.text import UNSAVED, by_folder, clipped, counted, folder_lines, shown
from ctxe_server.render.use_list import Row, Section, UseList

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View
    from ctxe_index.queries.changes.files import FileChange
    from ctxe_index.queries.changes.review import Review
    from ctxe_index.queries.changes.symbols import SymbolChange
    from ctxe_index.queries.changes.tests import RankedTest

BODY_CALLER_TOKENS = 200
"""A changed body seldom concerns its callers, so they fill only a budget that was raised."""
NAMED = 4
NAMED_IN_FILE = 30
USUAL_TESTS = 6
SIGNATURE_WIDTH = 160
REASONS = {
    "edited": "changed itself",
    "uses": "uses {}",
    "uses caller": "names {}",
    "imports": "imports {}",
    "reaches": "imports {} indirectly",
    "namesake": "named after {}",
    "like file": "named like {}",
    "like symbol": "named like {}",
    "like words": "named like the changed code",
    "together": "changed with {}",
    "busy": "changed lately",
    "names symbol": "names {}",
    "names words": "names {}",
    "names context": "names {}",
    "terms": "shares rare words with the change",
    "alike": "changed in commits on this subject",
}
FOLDS = {
    "generated": "Generated",
    "vendored": "Vendored",
    "binary": "Binary",
    "submodule": "Submodules, not entered",
    "link": "Links",
    "not indexed": "Not indexed, so not compared",
    "unreadable": "Too large or unreadable, so not compared",
    "not compared": "Too many to compare; narrow with within",
}


class Listed(NamedTuple):
    """The rows that `limit` lets through."""

    broken: Sequence[Section]
    of_signatures: Sequence[Section]
    of_bodies: Sequence[Section]
    tests: Sequence[RankedTest]
    cut: int
    """How many rows it held back."""


def reason_for(test: RankedTest) -> str:
    reasons: dict[str, str] = {}
    for kind, detail in test.reasons:
        if kind in REASONS:  # One for each file or name.
            reasons.setdefault(detail or kind, REASONS[kind].format(detail))
    return ", ".join(list(reasons.values())[:2]) or "no known link to the change"


class ReviewText:
    def __init__(self, view: View, review: Review, listed: Listed) -> None:
        self._view, self._review, self._listed = view, review, listed
        self._by_file: dict[str, list[SymbolChange]] = {}
        moved = {file.old_path: file.path for file in review.files.files}
        for change in review.symbols.changes:
            self._by_file.setdefault(moved.get(change.latest.path, change.latest.path), []).append(change)

    def within(self, budget: int, again: Callable[[int], str], *, is_raised: bool) -> str:
        """`again` is the same call with another budget."""
        listed = self._listed
        parts: list[Callable[[int], list[str]]] = [
            self._changes,
            lambda room: self._quoted(listed.broken, room),
            lambda room: self._quoted(listed.of_signatures, room),
            self._of_bodies,
            self._tests,
        ]
        heading, footer = self._heading(), self._footer()
        whole = [part(10**9) for part in parts]
        text = "\n".join([*heading, *(line for lines in whole for line in lines), *footer])
        needs = list(map(room_taken, whole))
        usual = [*needs[:3], min(needs[3], BODY_CALLER_TOKENS), room_taken(whole[4][: USUAL_TESTS + 1]) + 10]
        wanted = needs if is_raised else list(map(min, needs, usual))
        if fits(text, budget) and wanted == needs and not listed.cut:
            return text
        footer.append(f"All: {again(max(budget_for(text) * (2 if listed.cut else 1), budget + 100))}")
        rooms = shares(wanted, max(budget - room_taken([*heading, *footer]), 0))
        cut = [
            lines if room_taken(lines := part(room)) <= room else [] for part, room in zip(parts, rooms, strict=True)
        ]
        return "\n".join([*heading, *(line for lines in cut for line in lines), *footer])

    def _heading(self) -> list[str]:
        files, symbols, impacts, broken, _, _ = self._review
        if not files.files:
            return [shown(f"{files.label}: no change"), *self._remarks_on_tree()]
        hows = Counter(change.how for change in symbols.changes)
        kinds = [
            counted(hows["signature"], "signature") * bool(hows["signature"]),
            counted(hows["body"], "body", "bodies") * bool(hows["body"]),
            *(f"{hows[how]} {how}" for how in ("added", "removed", "moved") if hows[how]),
        ]
        doubts = len(broken.possible) + len(broken.mentions)
        waiting = sum(len(each.callers) + len(each.implementations) for each in impacts.found if each.is_signature)
        facts = [
            counted(len(files.files), "file"),
            ", ".join(filter(None, kinds)),
            f"{len(broken.certain)} broken" * bool(broken.certain),
            f"{doubts} possibly broken" * bool(doubts),
            f"{counted(waiting, 'untouched use')} of changed signatures" * bool(waiting),
        ]
        return [shown(f"{files.label}: {'; '.join(filter(None, facts))}"), *self._remarks_on_tree()]

    def caveats(self) -> list[str]:
        """What a reader of the lists alone must also know."""
        return [*self._remarks_on_tree(), *self._footer()]

    def _remarks_on_tree(self) -> list[str]:
        files = self._review.files
        lines = [shown(f"In conflict, so read with both sides: {_some(files.unmerged)}")] if files.unmerged else []
        if files.files and not files.is_checked_out:
            lines.append("Changed lines are that commit's. Callers, broken uses and tests are the working tree's.")
        return lines

    def _footer(self) -> list[str]:
        _, symbols, impacts, broken, _, shortfall = self._review
        crowded = [impact.name for impact in impacts.found if impact.unresolved]
        notes = {
            "Not parsed, so symbols are unknown": [f"{path} ({why})" for path, why in symbols.unparsed.items()],
            "Callers not searched (narrow with within)": impacts.skipped,
            "Too common to find every caller": crowded,
            "Not checked everywhere for broken uses (narrow with within)": broken.skipped,
        }
        lines = [shown(f"{title}: {_some(items)}") for title, items in notes.items() if items]
        lines += [f"{counted(self._listed.cut, 'more place')} over the limit"] if self._listed.cut else []
        return lines + shortfall_lines(shortfall)

    def _changes(self, budget: int) -> list[str]:
        files = self._review.files.files
        detailed = [
            file for file in files if file.path in self._by_file or self._review.symbols.loose_lines.get(file.path)
        ]
        paths = {file.path for file in detailed}
        folded: dict[str, list[FileChange]] = {}
        for file in files:
            if file.path not in paths:
                folded.setdefault(FOLDS[file.fold] if file.fold else "Other files", []).append(file)

        def lines(count: int, most: int) -> list[str]:
            groups = folded | ({"Symbols left out": detailed[count:]} if detailed[count:] else {})
            own = [line for file in detailed[:count] for line in self._file(file, most)]
            return own + [f"{title}: {self._names(group, most)}" for title, group in groups.items()]

        for most in (max(budget // 10, NAMED_IN_FILE), NAMED_IN_FILE, NAMED):
            if fits("\n".join(whole := lines(len(detailed), most)), budget):
                return whole
        return lines(most_that_fit(len(detailed), lambda count: "\n".join(lines(count, NAMED)), budget - 1), NAMED)

    def _names(self, files: Sequence[FileChange], most: int) -> str:
        if len(files) > min(most, NAMED_IN_FILE if files[0].fold else most):
            return f"{len(files)} files ({by_folder((file.path for file in files), NAMED)})"
        return "; ".join(folder_lines((file.path, self._status(file)) for file in files))

    def _status(self, file: FileChange) -> str:
        status = shown(f"moved from {file.old_path}") if file.status == "moved" else file.status
        return f" ({status})" * (file.status != "modified") + UNSAVED * self._view.is_unsaved(file.path)

    def _file(self, file: FileChange, most: int) -> list[str]:
        own = self._by_file.get(file.path, [])
        # What came or went with its container or its file is no further news.
        whole = {(each.how, qualified(each.latest.symbol)) for each in own if each.how not in ("signature", "body")}
        own = [each for each in own if (each.how, each.latest.symbol.container) not in whole]
        own = [each for each in own if not (each.how == "moved" == file.status and _origin(each) == file.old_path)]
        successors = {each.successor for each in own}
        signatures = [each for each in own if each.how == "signature"]
        rows = [_signature(each, file) for each in signatures[:most]]
        rows += [f"{len(signatures) - most} more signatures"] * (len(signatures) > most)
        for how in ("removed", "moved", "body", "added"):
            chosen = [each for each in own if each.how == how and each.latest not in successors]
            if names := [_named(each, file, previous) for previous, each in zip([None, *chosen], chosen, strict=False)]:
                rows.append(f"{how} {_some(names, most)}")
        loose = self._review.symbols.loose_lines.get(file.path)
        rows += (
            [f"outside symbols {_some(_ranges(loose), min(most, 8))}"] if loose and file.status == "modified" else []
        )
        title = shown(file.path) + self._status(file)
        return [shown(f"{title}: {rows[0]}")] if len(rows) == 1 else [title, *(shown(f" {row}") for row in rows)]

    def _quoted(self, sections: Sequence[Section], budget: int) -> list[str]:
        # A broken import needs its line as much as any other use.
        listing = UseList(
            self._view, (Section(title, [row._replace(is_import=False) for row in rows]) for title, rows in sections)
        )
        return listing.within(budget - 1) if listing.count else []

    def _of_bodies(self, budget: int) -> list[str]:
        """Only places. Over budget, the symbols with the most callers shrink to counts first."""
        sections = [section for section in self._listed.of_bodies if section.rows]
        by_size = sorted(sections, key=lambda section: len(section.rows))

        def lines(in_full: int, count: int = len(sections)) -> list[str]:
            full = {title for title, _ in by_size[:in_full]}
            own = [f"{title}: {_places(rows) if title in full else _spread(rows)}" for title, rows in sections[:count]]
            return own + [f"{len(sections) - count} more such lists left out"] * (count < len(sections))

        if fits("\n".join(lines(0)), budget - 1):
            return lines(most_that_fit(len(sections), lambda count: "\n".join(lines(count)), budget - 1))
        return lines(0, most_that_fit(len(sections), lambda count: "\n".join(lines(0, count)), budget - 1))

    def _tests(self, budget: int) -> list[str]:
        tests = self._listed.tests
        if not tests:
            return ["No test files were found."] if self._review.files.files else []

        def lines(count: int) -> list[str]:
            rows = [shown(f"{test.path} {reason_for(test)}") for test in tests[:count]]
            return ["Tests, best first:", *rows, *[f"and {len(tests) - count} more"] * (count < len(tests))]

        if fits("\n".join(lines(len(tests))), budget - 1):
            return lines(len(tests))
        return lines(most_that_fit(len(tests) - 1, lambda count: "\n".join(lines(count)), budget - 1))


def _some(items: Sequence[str], most: int = NAMED) -> str:
    return ", ".join(items[:most]) + f" and {len(items) - most} more" * (len(items) > most)


def _origin(change: SymbolChange) -> str:
    return change.old.path if change.old else ""


def _named(change: SymbolChange, file: FileChange, previous: SymbolChange | None = None) -> str:
    """A member of the container that was named last is `.name`."""
    _, old, new, successor = change
    symbol = change.latest.symbol
    is_sibling = previous and symbol.container and previous.latest.symbol.container == symbol.container
    name = clipped(f".{symbol.name}" if is_sibling else qualified(symbol), SIGNATURE_WIDTH)
    if not new:
        return name + (f" (now {successor.symbol.line} {successor.symbol.name})" if successor else "")
    origins = (
        [
            old.path * (old.path != file.old_path),
            qualified(old.symbol) * (qualified(old.symbol) != qualified(new.symbol)),
        ]
        if old
        else []
    )
    return f"{new.symbol.line} {name}" + (f" (from {' '.join(filter(None, origins))})" if any(origins) else "")


def _signature(change: SymbolChange, file: FileChange) -> str:
    assert change.old and change.new
    old, new = change.old.symbol.signature, change.new.symbol.signature
    if old == new:
        return f"signature {_named(change, file)}"
    # Both start near where they part.
    shared = next(
        (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), min(len(old), len(new))
    )
    start = max(new.rfind(" ", 0, shared - 20) + 1 if shared > SIGNATURE_WIDTH // 2 else 0, 0)
    was, now = (clipped("…" * bool(start) + text[start:], SIGNATURE_WIDTH) for text in (old, new))
    return f"signature {_named(change, file)}: {now} (was {was})"


def _ranges(lines: Sequence[int]) -> list[str]:
    runs: list[list[int]] = []
    for line in lines:
        if runs and line <= runs[-1][-1] + 2:  # A blank line is never among them.
            runs[-1].append(line)
        else:
            runs.append([line])
    return [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]


def _places(rows: Iterable[Row]) -> str:
    lines: dict[str, dict[str, None]] = {}
    for row in rows:
        lines.setdefault(row.path, {})[str(row.line)] = None
    return "; ".join(folder_lines((path, ":" + ",".join(own)) for path, own in lines.items()))


def _spread(rows: Sequence[Row]) -> str:
    return min(_places(rows[:20]), f"{len(rows)} in {counted(len({row.path for row in rows}), 'file')}", key=len)
