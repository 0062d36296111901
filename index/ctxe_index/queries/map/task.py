"""Reads a task or bug report: its terms, and what it names outright."""

import re
from itertools import pairwise
from typing import NamedTuple

from ctxe_index.model.roles import Role
from ctxe_index.queries.map.places import best_first
from ctxe_index.text.terms import count_terms

MAX_TERMS = 300
MAX_MENTIONS = 200
MAX_REQUEST_WORDS = 30
TITLE_BONUS = 5.0
REPEAT_SATURATION = 4.0
OPENING_LENGTH = 600
LATE_SHARE = 0.6

_FILLERS = frozenset(
    count_terms(
        """about above after again all also am an and any are as at be because been before being but by can could did
        do does doing for from had has have he her here him his how if in into is it its just like me more most my no
        not of on only or other our out should so some such than that the their them then there these they this those
        to too us very was we were what when where which while who why will with would you your"""
    )
)
_ASKS_FOR: dict[Role, re.Pattern[str]] = {
    "docs": re.compile(r"\b(docs?|documentation|readme|guide|tutorial|changelog|examples?|benchmarks?)\b", re.I),
    "test": re.compile(r"\b((unit)?tests?|tested|testing|specs?|fixtures?)\b", re.I),
    "generated": re.compile(r"\b(auto)?generated\b", re.I),
    "vendored": re.compile(r"\b(vendor(ed)?|third[- _]?party)\b", re.I),
}
_BOILERPLATE = re.compile(
    r"""<!--(?:[^<]|<(?!!--))*?-->  # the comments of an issue template
    | ^[-*\ \t]{0,8}[\w\ .()/-]{1,30}?[^\w\n]{1,20}(v?\d+\.\d[\w.+-]{0,30}|None)\r?$  # "library: 1.2.3"
    | ^[\ \t]*File\ "[^"\n]*",\ line\ \d.*(\n[\ \t]+(?![\ \t]|File).*)?  # a frame, which counts as a name instead
    | https?://\S+""",
    re.MULTILINE | re.VERBOSE,
)
_PATH = re.compile(r"([\w./\\@\[\]-]+)(\"?,? line \d+(?:, in (\w+))?|:\d+|\(\d+| in \w+\()?")
_EXTENSION = re.compile(r"[^./]\.[A-Za-z]\w{0,9}$")
_SEPARATOR = r"\.|::|#|->|/|\\"
_CHAIN = re.compile(rf"(?<!\w)[^\W\d]\w*(?:(?:{_SEPARATOR})[^\W\d]\w*)*")
_COMPOUND = re.compile(r"_|.[A-Z]")


class PathMention(NamedTuple):
    path: str
    is_frame: bool
    """Whether it has a line, as in a traceback. The innermost frame comes first."""
    function: str
    line: int = 0


class NameMention(NamedTuple):
    parts: tuple[str, ...]
    """Several where it is qualified: `pkg.module`, `Class.method`."""
    in_title: bool
    is_code: bool
    """Whether it is written as no plain word is."""


class Task(NamedTuple):
    terms: dict[str, float]
    paths: list[PathMention]
    names: list[NameMention]
    is_request: bool
    """A sentence or two, where every word is meant. A report also quotes whatever was at hand."""
    asks_for: frozenset[Role]
    pairs: frozenset[tuple[str, str]]
    """The terms that follow each other in its opening."""


def read_task(text: str) -> Task:
    text = text.strip()
    title, _, body = text.partition("\n")
    is_request = len(text.split()) <= MAX_REQUEST_WORDS
    asks_for = frozenset(role for role, words in _ASKS_FOR.items() if is_request and words.search(text))
    terms = _terms(title, body)
    opening = [term for term in count_terms(text[: OPENING_LENGTH // 2]) if term in terms]
    return Task(terms, _paths(text), _names(text, len(title)), is_request, asks_for, frozenset(pairwise(opening)))


def _terms(title: str, body: str) -> dict[str, float]:
    """A report says what is wrong in its title and first lines. Logs and the like follow."""
    text = f"{title}\n{_BOILERPLATE.sub('', body)}"
    counts, titled, opening = count_terms(text), count_terms(title), count_terms(text[:OPENING_LENGTH])
    weights = {
        term: count * (REPEAT_SATURATION + 1) / (count + REPEAT_SATURATION) * (1 if term in opening else LATE_SHARE)
        + TITLE_BONUS * (term in titled)
        for term, count in counts.items()
        if term not in _FILLERS or counts.keys() <= _FILLERS
    }
    return {term: weights[term] for term in best_first(weights)[:MAX_TERMS]}


def _paths(text: str) -> list[PathMention]:
    words = [(word.strip("[]").rstrip(".").replace("\\", "/"), *rest) for word, *rest in _PATH.findall(text)]
    paths = [(path, place, function) for path, place, function in words if _EXTENSION.search(path[-12:])]
    frames = [(path, function, _line_in(place)) for path, place, function in paths if place]
    # Python prints the innermost frame last, and the other languages first.
    if any(path.endswith(".py") for path, *_ in frames):
        frames.reverse()
    framed = [PathMention(path, True, function, line) for path, function, line in frames]
    plain = dict.fromkeys(PathMention(path, False, "") for path, place, _ in paths if not place)
    return framed[:MAX_MENTIONS] + list(plain)[:MAX_MENTIONS]


def _line_in(place: str) -> int:
    digits = re.search(r"\d{1,7}", place)
    return int(digits[0]) if digits else 0


def _names(text: str, title_end: int) -> list[NameMention]:
    mentions: dict[NameMention, None] = {}
    for chain in _CHAIN.finditer(text):
        parts, (start, end) = tuple(re.split(_SEPARATOR, chain[0])), chain.span()
        marked = text[start - 1 : start] in ("`", ".", "@") or text[end : end + 1] in ("(", "`")
        is_code = len(parts) > 1 or marked or bool(_COMPOUND.search(chain[0]))
        if is_code or start < title_end:
            mentions[NameMention(parts, start < title_end, is_code)] = None
    return list(mentions)[:MAX_MENTIONS]
