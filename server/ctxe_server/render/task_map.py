"""The text of a map for a task: its likeliest passages, verbatim, and a short list of other places."""

from collections.abc import Sequence
from itertools import islice, starmap

from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.view import View
from ctxe_index.model.answers import qualified
from ctxe_index.model.facts import CALLABLE_KINDS, TYPE_KINDS, Symbol
from ctxe_index.model.roles import role_of
from ctxe_index.queries.map.locate import Located
from ctxe_index.queries.map.neighbours import namings
from ctxe_index.queries.map.places import Passage, RankedFile
from ctxe_server.render.map_text import cost_of, marks_of
from ctxe_server.render.text import clipped, shown

MAX_LINE_LENGTH = 200
LEAST_SOURCE, MOST_SOURCE = 0.76, 0.86
"""The share of the budget for source: where no file stands out, and where one does."""
FAINT_ODDS = 3.5
"""A passage so much less likely than the best is only named."""
STANDS_OUT = 1.0
FILES_WITH_SIBLINGS = 2
SIBLINGS = 3
"""The functions that are named after a file's passages."""
TRACED_SYMBOLS = 2
NAMED_PLACES = 4
BRIDGED_LINES = 3
"""Passages this close become one, since a title costs as much."""
TOKENS_AN_OTHER = 180
MIN_OTHERS = 4
LEAST_WORTH = 10
"""An other place is named if its score times the budget reaches this."""


class TaskMap:
    def __init__(self, view: View, located: Located) -> None:
        self._view, self._located = view, located
        self._places = [place for place in located.places if place.score]
        self._lines: dict[str, list[str]] = {}
        self.shown: list[Passage] = []
        self.named: list[RankedFile] = []

    def lines(self, budget: int) -> list[str]:
        if not self._places:
            return []
        lead = 1 / sum(place.score for place in self._places)
        self._choose(int(budget * (LEAST_SOURCE + (MOST_SOURCE - LEAST_SOURCE) * lead)))
        lines = self._passage_lines(self.shown, with_siblings=True)
        symbols = dict.fromkeys((each.file, each.symbol) for each in self.shown if _is_function(each.symbol))
        for row in filter(None, starmap(self._named_in, islice(symbols, TRACED_SYMBOLS))):
            lines += [row] * (cost_of([*lines, row]) <= budget)
        with_source = {passage.file for passage in self.shown}
        others = [place for place in self._places if place.file not in with_source]
        rows: list[str] = ["Other places:"] * bool(lines)
        self.named, room = [], budget - cost_of([*lines, *rows])
        likely = sum(place.score * budget >= LEAST_WORTH for place in others)
        for place in others[: max(min(likely, budget // TOKENS_AN_OTHER), MIN_OTHERS)]:
            if (room := room - estimate_tokens(row := self._row(place)) - 1) < 0:
                break
            rows.append(row)
            self.named.append(place)
        return lines + rows if self.named else lines

    def symbols_shown(self, path: str) -> list[Symbol]:
        return list(dict.fromkeys(each.symbol for each in self.shown if each.file == path and each.symbol))

    def _choose(self, budget: int) -> None:
        passages, self.shown = self._located.passages, []
        spent = 0
        for at, passage in enumerate(passages):
            if passage.odds < passages[0].odds - FAINT_ODDS:
                break
            for wanted in [self._whole_if_alone(passage), passage] if not at else [passage]:
                near = [each for each in self.shown if _touch(each, wanted)]
                first, last = min(each.first for each in (wanted, *near)), max(each.last for each in (wanted, *near))
                joined = (near[0] if near else wanted)._replace(first=first, last=last)
                cost = self._cost(joined) - sum(map(self._cost, near))
                if spent + cost <= budget:
                    place = self.shown.index(near[0]) if near else len(self.shown)
                    self.shown = [
                        *self.shown[:place],
                        joined,
                        *(each for each in self.shown[place:] if each not in near),
                    ]
                    spent += cost
                    break

    def _whole_if_alone(self, best: Passage) -> Passage:
        """Where no other function comes near, the caller would read this one next."""
        symbol = best.symbol
        rivals = (each.odds for each in self._located.passages if (each.file, each.symbol) != (best.file, symbol))
        if symbol and symbol.kind in CALLABLE_KINDS and best.odds - max(rivals, default=-99) >= STANDS_OUT:
            return best._replace(first=min(symbol.line, best.first), last=symbol.end_line)
        return best

    def _cost(self, passage: Passage) -> int:
        return cost_of(self._passage_lines([passage])) + 1

    def _passage_lines(self, passages: Sequence[Passage], *, with_siblings: bool = False) -> list[str]:
        """A file's passages stand together and in order, and only the first names the file."""
        lines = []
        for place in self._places:
            own = sorted(each for each in passages if each.file == place.file)
            for at, (path, first, last, _, symbol, _) in enumerate(own):
                label = _label(symbol, first, last)
                lines.append(f"…{label}" if at else shown(path) + label + marks_of(self._view, place))
                source = self._lines_of(path)[first - 1 : last]
                numbered = (f"{n}:{clipped(line, MAX_LINE_LENGTH)}" for n, line in enumerate(source, first) if line)
                lines += numbered
            seen = {each.symbol for each in own}
            if own and with_siblings and place in self._places[:FILES_WITH_SIBLINGS]:
                siblings = [symbol for symbol in _functions(place) if symbol not in seen][:SIBLINGS]
                lines += [f"… also {', '.join(map(_pointer, siblings))}"] * bool(siblings)
        return lines

    def _named_in(self, path: str, symbol: Symbol) -> str:
        """It spares the call that would ask for the callers."""
        if not (found := namings(self._view, path, symbol)):
            return ""
        own = [each for each in found if role_of(each.path) != "test"]
        places: dict[str, list[str]] = {}
        for each in own[:NAMED_PLACES]:
            file = each.path.rpartition("/")[2] if each.path == path else each.path
            places.setdefault(file, []).append(f"{each.line} {each.container.rpartition('.')[2]}".strip())
        parts = [f"{file}:{', '.join(rows)}" for file, rows in places.items()]
        parts += [f"{len(own) - NAMED_PLACES} more"] * (len(own) > NAMED_PLACES)
        parts += [f"{len(found) - len(own)} in tests"] * (len(found) > len(own))
        return shown(f"{symbol.name} is named at: {'; '.join(parts)}")

    def _row(self, place: RankedFile) -> str:
        best = next((each for each in self._located.passages if each.file == place.file), None)
        likeliest = [best.symbol] if best and best.symbol and _is_function(best.symbol) else []
        symbols = list(dict.fromkeys([*likeliest, *_functions(place)])) or [each for each, _ in place.symbols[:1]]
        pointers = ", ".join(map(_pointer, symbols[:2])) or (str(best.line) if best else "")
        where = f":{pointers}" * bool(pointers)
        return shown(place.file + where) + marks_of(self._view, place)

    def _lines_of(self, path: str) -> list[str]:
        if path not in self._lines:
            source = self._view.source(path)
            self._lines[path] = source.lines if source else []
        return self._lines[path]


def _is_function(symbol: Symbol | None) -> bool:
    """A long variable mostly holds functions."""
    if symbol is None or symbol.kind in TYPE_KINDS:
        return False
    return symbol.kind in CALLABLE_KINDS or symbol.end_line - symbol.line > BRIDGED_LINES


def _functions(place: RankedFile) -> list[Symbol]:
    return [symbol for symbol, worth in place.symbols if _is_function(symbol) and worth >= place.score / 3]


def _pointer(symbol: Symbol) -> str:
    return shown(f"{_span(symbol.line, symbol.end_line)} {symbol.name}")


def _touch(one: Passage, other: Passage) -> bool:
    gap = max(one.first, other.first) - min(one.last, other.last) - 1
    return one.file == other.file and gap <= (BRIDGED_LINES if one.symbol == other.symbol else -1)


def _label(symbol: Symbol | None, first: int, last: int) -> str:
    if symbol is None:
        return ""
    is_whole = first <= symbol.line and symbol.end_line <= last
    return shown(f" {qualified(symbol)}" if is_whole else f" in {qualified(symbol)} {symbol.line}-{symbol.end_line}")


def _span(first: int, last: int) -> str:
    return f"{first}-{last}" if last > first else str(first)
