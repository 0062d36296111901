"""The lines that hold a message, a route or a key which a task quotes, and the code that uses such a line's key."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.queries.text.search import Wanted, is_document, rank, search
from ctxe_index.text.patterns import Pattern, pattern_of

MAX_QUOTES = 4
MAX_TEXT = 20_000
MAX_HITS = 12
"""What stands on more lines than this points to none."""
KEPT_HITS = 300
MAX_WORDS = 30
QUOTED_RUN, UNQUOTED_RUN = 3, 4
"""So many words in a row must match. Between such runs, a message may have values filled in."""
MIN_COVERAGE = 0.3

_QUOTED = re.compile(r"""(?<!\w)(?:"([^"\n]{6,200})"|'([^'\n]{6,200})'|`([^`\n]{6,200})`|“([^”\n]{6,200})”)(?!\w)""")
_ERROR = re.compile(r"(?:Error|Exception|Warning)\]?: ([^\n]{10,200})")
_ROUTE = re.compile(r"(?<![^\s\"'`(])(?:/[\w{}:<>-]{1,40}){1,12}/?(?![\w./])")
_KEY = re.compile(r"(?<![\w./-])[A-Za-z][\w-]{0,40}(?:[.:][A-Za-z_][\w-]{0,40}){1,6}(?![\w(/-])")
_ENTRY = re.compile(r"""\s*(?:<[\w-]+ [^>]*?\b(?:name|id|key)="([^"]+)"|["']?([\w.-]+)["']?\s*(?:=>|[:=]))""")
_SOURCE_TEXT = re.compile(r"""\s*(?:msgid "(.+)"|<source>(.+?)<)""")


class Line(NamedTuple):
    path: str
    number: int
    sureness: float
    """From 0 to 1."""


def quoted_lines(view: View, text: str, *, is_request: bool) -> list[Line]:
    text, finder = text[:MAX_TEXT], _Finder(view)
    quoted = ["".join(groups) for groups in _QUOTED.findall(text)]
    messages = [*_ERROR.findall(text)[::-1], *(quote for quote in quoted if " " in quote)]
    keys = _KEY.findall(text if is_request else "")
    routes = _ROUTE.findall(text if is_request else " ".join(quoted))
    quests: list[tuple[Callable[[str], list[Line]], Sequence[str]]] = [
        (finder.message, messages),
        (finder.route, routes),
        (finder.key, keys),
        (finder.literal, [quote for quote in quoted if is_request and " " not in quote and quote not in keys + routes]),
        (lambda whole: finder.message(whole, UNQUOTED_RUN), [text] if is_request and not messages else []),
    ]
    found = (find(quote) for find, quotes in quests for quote in dict.fromkeys(quotes))
    return [line for lines in islice(found, MAX_QUOTES) for line in lines]


class _Finder:
    def __init__(self, view: View) -> None:
        self._view = view

    def message(self, message: str, run: int = QUOTED_RUN) -> list[Line]:
        words = [bare for word in message.split()[:MAX_WORDS] if (bare := word.rstrip(".!?…"))]
        if len(words) < run - 1:
            return []
        runs = [" ".join(words[at : at + run]).lower() for at in range(max(len(words) - run, 0) + 1)]
        among = {path for each in runs for path in self._view.words.holding(each, any_case=True)}
        hits = self._hits(pattern_of(runs, fixed=True, ignore_case=True, word=True), among=among)
        shares = {place: sum(each in text.lower() for each in runs) / len(runs) for place, text in hits.items()}
        best = max(shares.values(), default=0)
        places = [place for place, share in shares.items() if share == best >= MIN_COVERAGE]
        return self._followed(places, best**0.5)

    def literal(self, text: str) -> list[Line]:
        is_plain_name = text.isidentifier() and (text.isalpha() or self._view.symbols_named(text))
        return [] if is_plain_name else self._followed(list(self._hits(pattern_of([text], fixed=True, word=True))), 1)

    def route(self, route: str) -> list[Line]:
        """Its start is often added where it is mounted, and its values are parameters there."""
        steps = [re.escape(step) for step in route.split("/") if re.fullmatch(r"[A-Za-z][A-Za-z_-]*\d?", step)]
        for start in range(max(len(steps) - 3, 0), len(steps)):
            path = r"/(?:\S*/)?".join(steps[start:])
            hits = self._hits(pattern_of([rf"""["'`](?:\S*[/^])?{path}/?\$?["'`]"""]))
            is_whole = len(steps) - start > 1
            places = [place for place, text in hits.items() if is_whole or re.search(r"(?i)/|path|url|route", text)]
            if lines := self._in_source(places, 1 if is_whole or not start else 0.6):
                return lines
        return []

    def key(self, key: str) -> list[Line]:
        """A nested key is spelled whole only where it is used."""
        *parents, last = re.split(r"[.:]", key)
        uses = self._hits(pattern_of([rf"""["']{re.escape(key)}["']"""]))
        files = self._view.words.holding(key)
        entries = self._hits(pattern_of([rf"""^\s*["']?(\S*\.)?{re.escape(last)}["']?\s*[:=]"""]), files.__contains__)
        data = [place for place in entries if not self._view.parses(place[0])]
        holders = (
            place for place in self._own_language_first(data) if self._key_at(*place).endswith(f"{parents[-1]}.{last}")
        )
        return [*self._in_source(list(uses), 1), *(Line(*place, 1) for place in islice(holders, 1))]

    def _followed(self, places: Sequence[tuple[str, int]], sureness: float) -> list[Line]:
        """Text that code holds; and else its entry in a table of messages, with the code that uses the entry's key."""
        own = self._in_source(places, sureness)
        tables = [place for place in places if is_document(self._view, place[0]) or not self._view.parses(place[0])]
        entries = [Line(*place, sureness) for place in self._own_language_first(tables)[:1]] if not own else own[:1]
        for path, number, _ in entries:
            is_table = not self._view.parses(path) or re.search(r"(?i)locale|i18n|lang|messages|transl", path)
            if is_table and (users := self._users(path, number, sureness)):
                return [*(own or entries), *users]
        tests = [Line(*place, sureness) for place in places if self._view.words.rows[place[0]].role == "test"]
        return own or (tests[:2] if len(places) <= MAX_HITS else []) or entries[: len(tables) == len(places)]

    def _users(self, path: str, number: int, sureness: float) -> list[Line]:
        parts = self._key_at(path, number).split(".")
        for start in range(max(len(parts) - 4, 0), len(parts)) if all(parts[-1:]) else ():
            key = ".".join(parts[start:])
            expression = rf"""["'`:]{re.escape(key)}["'`]""" if key.isalpha() else rf"(?<!\w){re.escape(key)}(?!\w)"
            places = self._hits(pattern_of([expression]), lambda other: other != path)
            if users := self._in_source([place for place in places if not _is_kin(place[0], path)], sureness):
                return users
        return []

    def _key_at(self, path: str, number: int) -> str:
        """The dotted keys above a line, by indentation; in a catalogue of translations, the original text."""
        source = self._view.source(path)
        above = source.lines[:number][::-1] if source else []
        if original := next(filter(None, map(_SOURCE_TEXT.match, above[:20])), None):
            return (original[1] or original[2]).partition(".")[0]
        return ".".join(reversed(list(_keys_above(above))))

    def _hits(
        self, pattern: Pattern, wanted: Wanted = None, among: set[str] | None = None
    ) -> dict[tuple[str, int], str]:
        rows = self._view.words.rows

        def is_wanted(path: str) -> bool:
            return rows[path].state == "indexed" and (not wanted or wanted(path))

        files = search(self._view, pattern, is_wanted, KEPT_HITS, among).files
        return {(file.path, hit.line): hit.text for file in files for hit in file.hits}

    def _in_source(self, places: Sequence[tuple[str, int]], sureness: float) -> list[Line]:
        own = [place for place in places if rank(self._view, place[0])[0] == 0]
        files = len({path for path, _ in own})
        return [Line(*place, sureness / files**0.5) for place in own] if len(own) <= MAX_HITS else []

    @staticmethod
    def _own_language_first(places: Sequence[tuple[str, int]]) -> list[tuple[str, int]]:
        """An untranslated message stands in every language's file."""
        return sorted(places, key=lambda place: not re.search(r"(?<![a-z])en([_-]US)?[./]", place[0]))[:MAX_HITS]


def _keys_above(lines: Sequence[str]) -> Iterator[str]:
    indent = None
    for line in lines:
        own = len(line) - len(line.lstrip())
        if line.strip() and (indent is None or own < indent):
            indent = own
            if entry := _ENTRY.match(line[:500]):
                yield entry[1] or entry[2]


def _is_kin(path: str, table: str) -> bool:
    """Whether it is the same table in another language."""
    return path.rpartition(".")[2] == table.rpartition(".")[2] and (
        path.rpartition("/")[0] == table.rpartition("/")[0] or path.rpartition("/")[2] == table.rpartition("/")[2]
    )
