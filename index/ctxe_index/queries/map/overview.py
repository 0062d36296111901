"""What a newcomer should see first: the main folders, and the declarations that the rest depends on."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.view import View
from ctxe_index.model.answers import qualified
from ctxe_index.model.facts import Symbol
from ctxe_index.model.roles import ROLES, Role, role_of
from ctxe_index.queries.graph.ranks import file_weights, import_graph
from ctxe_index.queries.map.corpus import shipped_test_support
from ctxe_index.queries.map.naming import DATA_KINDS
from ctxe_index.queries.map.places import MIN_PLACES, Focus, RankedFile, best_first
from ctxe_index.queries.map.users import UserCounter
from ctxe_index.text.words import split_words

CANDIDATES = 120
COUNTED_SYMBOLS = 24
"""Of a file's largest symbols, so many have their users counted."""
FOCUS_FILES_READ = 20
MEMBER_KINDS = ("method", "constructor", "field", "property")

# A symbol's worth is a product of these powers of its file's PageRank, its users and its lines.
RANK_POWER, USERS_POWER, LINES_POWER = 0.3, 0.5, 0.4
DATA_SHARE = 0.3
PRIVATE_SHARE = 0.2
MEMBER_SHARE = 0.1
NEIGHBOUR_SHARE = 0.2
USE_BY_FOCUS = 25
"""A use in the focus counts as so many users."""
SAME_FOLDER_DECAY = 0.12
NOT_SOURCE_SHARE = 0.2

Users = Callable[[str, Symbol], float]


class Folder(NamedTuple):
    path: str
    files: int
    worth: float


class Overview:
    def __init__(self, view: View) -> None:
        self._view = view
        self._weights = file_weights(view)
        self._sizes = {row.path: row.tokens for row in view.store.sources() if row.state == "parsed"}
        self._sizes.update((path, estimate_tokens(text.text)) for path in view.overlay if (text := view.source(path)))
        self.roles = {path: role_of(path) for path in sorted(self._sizes)}
        tests = [path for path, role in self.roles.items() if role == "test"]
        self.roles.update(dict.fromkeys(shipped_test_support(view, tests), "source"))
        self._users = UserCounter(view).users

    def folders(self) -> list[Folder]:
        """By their share of PageRank and of the code. A folder never comes before the one that holds it."""
        own = {path: role for path, role in self.roles.items() if role != "vendored"}
        ranks, sizes = sum(self._weights.get(path, 1) for path in own), sum(self._sizes[path] for path in own) or 1
        files: Counter[str] = Counter()
        worths: defaultdict[str, float] = defaultdict(float)
        for path, role in own.items():
            share = self._weights.get(path, 1) / ranks + self._sizes[path] / sizes
            while path := path.rpartition("/")[0]:
                files[path] += 1
                worths[path] += share * (1 if role == "source" else NOT_SOURCE_SHARE)
        by_depth = {path: worth / (path.count("/") + 1) ** 2 for path, worth in worths.items()}
        return [Folder(path, files[path], by_depth[path]) for path in best_first(by_depth)]

    def places(self, focus: Focus, most: int) -> list[RankedFile]:
        """The central files, or the focus and then what is nearest to it."""
        if not focus:
            return self._central({path: self._weights.get(path, 1) for path in self.roles}, self._users, most)
        focused = self._central({path: self._weights.get(path, 1) for path in focus}, self._users, most, focus)
        ranks = import_graph(self._view).personalised(dict.fromkeys(focus, 1.0), directed=False)
        texts = (self._view.source(place.file) for place in focused[:FOCUS_FILES_READ])
        words = {word for source in texts if source for word in split_words(source.text.encode())}
        near = self._central(
            # Cubed, since nearness matters more here than PageRank does in an overview.
            {path: rank**3 for path, rank in ranks.items() if path in self.roles and path not in focus},
            lambda _, symbol: USE_BY_FOCUS * (symbol.name.encode() in words),
            most,
        )
        places = focused + [_scaled(place, NEIGHBOUR_SHARE, focused[-1].score) for place in near]
        if len(places) < MIN_PLACES:
            listed = {place.file for place in places}
            rest = [
                RankedFile(place.file, place.role, 0) for place in self.places({}, most) if place.file not in listed
            ]
            places += rest[: MIN_PLACES - len(places)]
        return places[:most]

    def _central(
        self, ranks: Mapping[str, float], users: Users, most: int, focus: Focus | None = None
    ) -> list[RankedFile]:
        """Source first. Other files fill the list where it is too little, unless they are the focus."""
        found = _varied([self._place(path, role, ranks[path], users) for path, role in self._candidates(ranks, most)])
        has_source = not focus and any(place.role == "source" for place in found)
        places: list[RankedFile] = []
        for place in found[:most]:
            if not has_source or place.role == "source":
                scaled = _scaled(place, 1 / found[0].score, places[-1].score if places else 1)
                named = focus.get(place.file, ()) if focus else ()
                places.append(scaled._replace(symbols=_with_first(named, scaled.symbols)))
            elif len(places) < MIN_PLACES:
                places.append(RankedFile(place.file, place.role, 0))
        return places

    def _candidates(self, ranks: Mapping[str, float], most: int) -> list[tuple[str, Role]]:
        """The most promising files. Only its first lines may tell that one is generated."""
        promise = {path: rank**0.5 * (self._sizes.get(path, 0) + 1) ** 0.25 for path, rank in ranks.items()}
        queue = sorted(best_first(promise), key=lambda path: ROLES.index(self.roles.get(path, "docs")))
        own: list[tuple[str, Role]] = []
        generated: list[tuple[str, Role]] = []
        for path in queue:
            self._view.cancellation.check()
            role = self.roles.get(path) or role_of(path)
            if role == "source" and (source := self._view.source(path)) and role_of(path, source.text) == "generated":
                generated.append((path, "generated"))
            else:
                own.append((path, role))
            if len(own) == max(CANDIDATES, most):
                break
        return (own + generated)[: max(CANDIDATES, most)]

    def _place(self, path: str, role: Role, rank: float, users: Users) -> RankedFile:
        self._view.cancellation.check()
        symbols = self._view.symbols_in(path)
        # Overloads are one declaration to a reader, and the largest stands for them.
        distinct = {qualified(symbol): symbol for symbol in sorted(symbols, key=_bulk) if symbol.kind != "namespace"}
        outer = [one for one in distinct.values() if one.container not in distinct and one.kind not in MEMBER_KINDS]
        outer.sort(key=lambda symbol: (-_bulk(symbol), symbol.line, symbol.column))
        worths = {qualified(symbol): _bulk(symbol) for symbol in outer}
        for symbol in outer[:COUNTED_SYMBOLS]:
            worths[qualified(symbol)] *= (1 + users(path, symbol)) ** USERS_POWER
        popularity = {qualified(symbol): worths[qualified(symbol)] / _bulk(symbol) for symbol in outer}
        for name, member in distinct.items():
            worths.setdefault(name, MEMBER_SHARE * _bulk(member) * popularity.get(member.container, 1))
        scale = rank**RANK_POWER
        ranked = [(distinct[name], scale * worths[name]) for name in best_first(worths)]
        return RankedFile(path, role, ranked[0][1] if ranked else scale * DATA_SHARE, ranked)


def _varied(places: list[RankedFile]) -> list[RankedFile]:
    """By role, then best first. Each file of a folder counts less than the one before, so that others get a turn."""
    seen: Counter[str] = Counter()
    varied = []
    for place in sorted(places, key=lambda place: (-place.score, place.file)):
        folder = place.file.rpartition("/")[0]
        varied.append(_scaled(place, 1 / (1 + SAME_FOLDER_DECAY * seen[folder])))
        seen[folder] += 1
    return sorted(varied, key=lambda place: (ROLES.index(place.role), -place.score, place.file))


def _bulk(symbol: Symbol) -> float:
    """What a symbol is worth before its users are known."""
    share = (DATA_SHARE if symbol.kind in DATA_KINDS else 1) * (PRIVATE_SHARE if symbol.name[:1] in "_#" else 1)
    return share * math.pow(symbol.end_line - symbol.start_line + 1, LINES_POWER)


def _scaled(place: RankedFile, factor: float, ceiling: float = math.inf) -> RankedFile:
    factor = min(factor, ceiling / place.score) if place.score else 0
    symbols = [(symbol, worth * factor) for symbol, worth in place.symbols]
    return place._replace(score=min(place.score * factor, ceiling), symbols=symbols)


def _with_first(named: Sequence[Symbol], symbols: Sequence[tuple[Symbol, float]]) -> list[tuple[Symbol, float]]:
    """The named symbols, then their members, then the rest."""
    owners = set(map(qualified, named))
    members = [(symbol, 1.0) for symbol, _ in symbols if symbol.container in owners and symbol not in named]
    rest = [(symbol, worth) for symbol, worth in symbols if symbol.container not in owners and symbol not in named]
    return [*((symbol, 2.0) for symbol in named), *members, *rest]
