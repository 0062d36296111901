"""The text of a name's account: the counts, then its uses, implementations and mentions, as the budget allows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.model.answers import Declaration, qualified
from ctxe_index.model.roles import is_test
from ctxe_server.render.budget import budget_for, fits, most_that_fit, room_taken
from ctxe_server.render.text import by_folder, counted, folder_lines, shown
from ctxe_server.render.use_list import Row, Section, UseList

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View
    from ctxe_index.queries.navigation.accounting import Account

NAMED_OTHERS = 3
QUOTED_PROSE = 3
"""Where nothing else holds the name, so many lines of comments and documents are worth their tokens."""
PROSE_TOKENS = 80
RESERVED_SHARE = 0.15
"""Of the budget, for each part that comes after the uses."""
SMALL_ROOM = 200
MENTION_TOKENS = 700
"""Mentions of a common word are mostly noise, so they fill only a budget that was raised."""
_IMPLICIT = re.compile(
    r"""__\w+__ | __(?:construct|destruct|get|set|call|invoke|toString) | [mM]ain | init
      | [tT]oString | [eE]quals | hashCode | GetHashCode | toJSON | valueOf | to_s | method_missing
      | String | Error | Unwrap | ServeHTTP | (?:Unm|M)arshal(?:JSON|Text)""",
    re.VERBOSE,
)
"""What a runtime or its standard library calls, though no base in sight declares it."""
_TEST = re.compile(r"[tT]est|Benchmark|Example|Fuzz|set[uU]p|tear[dD]own")


class Listed(NamedTuple):
    """The rows that `limit` lets through."""

    uses: Sequence[Section]
    code: Sequence[Row]
    prose: Sequence[Row]


def counts_of(account: Account) -> str:
    certain, mentions = len(account.certain), account.mentions.total
    doubtful = [
        f"{len(account.via)} through a base" * bool(account.via),
        f"{len(account.possible)} possible" * bool(account.possible),
        counted(mentions, "mention") * bool(mentions),
    ]
    if not account.declarations:
        return doubtful[-1] or "no mention"
    is_all = not any(doubtful) and not account.unresolved and not account.mentions.matches.stopped
    first = counted(certain, "use") if is_all else counted(certain, "certain use") if certain else "no certain use"
    first += " within the filters" * bool(account.filtered and not certain)
    implementations = counted(len(account.implementations), "override") * bool(account.implementations)
    return ", ".join(filter(None, [first, *doubtful, implementations]))


class AccountText:
    def __init__(self, view: View, account: Account, listed: Listed, home: str | None) -> None:
        self._view, self._account, self._listed = view, account, listed
        self._uses = UseList(view, listed.uses, home)
        imports = {row[:2] for section in listed.uses for row in section.rows if row.is_import}
        self._code = UseList(view, [Section("Mentions", [row for row in listed.code if row[:2] not in imports])])
        self._prose = UseList(view, [Section("In comments and docs", listed.prose)])
        self._is_only_prose = not self._uses.count and not self._code.count and self._prose.count <= QUOTED_PROSE

    def within(
        self, heading: str, footer: Sequence[str], budget: int, again: Callable[[int], str], *, is_raised: bool
    ) -> str:
        """`again` is the same call with a raised budget."""
        account = self._account
        footer = [*_remarks(account), *footer]
        prose = self._prose_lines(budget if is_raised or self._is_only_prose else PROSE_TOKENS)
        parts = [_all(self._uses), _overrides(account.implementations, budget=10**9), _all(self._code), prose]
        is_noisy = not is_raised and not fits("\n".join(parts[2]), MENTION_TOKENS)
        whole = "\n".join([heading, *(line for part in parts for line in part), *self._unlisted(), *footer])
        if fits(whole, budget) and not is_noisy:
            return whole
        fullest = "\n".join([whole, *self._prose.lines(self._prose.count, 0)])
        cure = f"All: {again(max(budget_for(fullest), budget + 100))}"
        tail = [*self._unlisted(), cure, *footer]
        room = budget - room_taken([heading, *tail])
        later = [parts[1], parts[2], self._prose_lines(0)]
        # In a small budget, the heading's counts stand for what comes after the uses.
        reserved = [min(room_taken(part), int(room * RESERVED_SHARE)) if room > SMALL_ROOM else 0 for part in later]
        lines = self._uses.within(room - sum(reserved)) if self._uses.count else []
        renders: list[Callable[[int], list[str]]] = [
            lambda left: _overrides(account.implementations, left),
            lambda left: self._code_lines(left if is_raised else min(left, MENTION_TOKENS)),
            self._prose_lines,
        ]
        for position, render in enumerate(renders, 1):
            left = room - room_taken(lines) - sum(reserved[position:])
            part = render(left if position < len(renders) or is_raised else min(left, PROSE_TOKENS))
            lines += part if room_taken(part) <= left else []
        if fits(text := "\n".join([heading, *lines, *tail]), budget):
            return text
        return min(text, whole, f"{heading}\n{cure}", key=estimate_tokens)

    def _code_lines(self, budget: int) -> list[str]:
        lines = self._code.within(budget) if self._code.count else []
        return [f"Mentions: {lines[0]}"] if len(lines) == 1 and not lines[0].startswith("Mentions") else lines

    def _prose_lines(self, budget: int) -> list[str]:
        prose = self._prose
        lines = prose.lines(prose.count, prose.count if self._is_only_prose else 0)
        if not lines or fits("\n".join(lines), budget):
            return lines
        folders = by_folder(Counter(row.path for row in self._listed.prose), most=3)
        return [f"In comments and docs: {len(self._listed.prose)} ({folders})"]

    def _unlisted(self) -> list[str]:
        mentions = self._account.mentions
        shown_count = len(self._listed.code) + len(self._listed.prose)
        rest = mentions.unlisted + Counter(mention.path for mention in mentions.listed[shown_count:])
        return [f"{counted(rest.total(), 'more mention')}: {by_folder(rest, 4)}; narrow with within"] if rest else []


def _all(listing: UseList) -> list[str]:
    return listing.lines(listing.count, listing.count)


def _overrides(found: Sequence[Declaration], budget: int) -> list[str]:
    def text(count: int) -> str:
        places: dict[str, list[str]] = {}
        for each in found[:count]:
            places.setdefault(each.path, []).append(f"{each.line} {each.container}".strip())
        lines = folder_lines((path, shown(f":{', '.join(own)};")) for path, own in places.items())
        lines = [line.removesuffix(";") for line in lines]
        if left := found[count:]:
            lines.append(f"{len(left)} left out: {by_folder((each.path for each in left), most=4)}")
        return f"Overridden in: {lines[0]}" if len(lines) == 1 else "\n".join(["Overridden in:", *lines])

    count = len(found)
    return text(count if fits(text(count), budget) else most_that_fit(count, text, budget)).split("\n") if found else []


def _remarks(account: Account) -> list[str]:
    remarks = [f"Overrides {_places(account.bases)}"] if account.bases else []
    if others := account.others - Counter(account.bases):
        named = [other for other, _ in others.most_common() if other]
        which = f" ({_places(named)})" if named else ""
        remarks.append(f"Not listed: {others.total()} of other declarations{which}")
    if account.unresolved:
        files = f"{counted(len(account.unresolved), 'file')} ({by_folder(account.unresolved, 3)})"
        remarks.append(f"Incomplete: uses in {files} are only mentions; narrow with within, or raise limit")
    if account.is_scoped:
        remarks.append("It is local, so only its scope was searched.")
    if account.filtered:
        remarks.append(f"Left out by the filters: {counted(account.filtered, 'line')} with the name")
    if account.declarations and not (account.certain or account.via or account.possible):
        remarks += _hidden_callers(account)
    return list(map(shown, remarks))


def _hidden_callers(account: Account) -> list[str]:
    """Why a declaration with no use may still be needed."""
    name = account.declarations[0].name
    if account.decorators:
        return [f"{account.decorators[0].lstrip('#[')} may hand it to code that calls it without its name."]
    if account.external_bases:
        return [f"{account.external_bases[0]}, a base outside the project, may use it."]
    if _IMPLICIT.fullmatch(name) and (account.declarations[0].container or not name[0].isupper()):
        return ["The language may use it without its name."]
    if _TEST.match(name) and is_test(account.declarations[0].path):
        return ["A test runner may call it without its name."]
    return []


def _places(found: Sequence[Declaration]) -> str:
    """A member's container tells it from the others in fewer tokens than its path."""
    named = [
        f"{qualified(each)} {each.path}:{each.line}" if len(found) == 1 or not each.container else qualified(each)
        for each in found[:NAMED_OTHERS]
    ]
    return ", ".join(named) + (f" and {len(found) - NAMED_OTHERS} more" if len(found) > NAMED_OTHERS else "")
