"""A search's pattern, and the literal text without which it cannot match."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

MAX_BRANCHES = 64
MAX_PLAIN_LENGTH = 4000

Branches = list[tuple[str, ...]]
"""A match holds all the literals of at least one branch. So an empty branch rules nothing out."""

_SET = r"\[\^?\]?(?>\[:\^?\w+:\]|\\.|[^\]\\])*+\]"
_TOKEN = re.compile(
    r"""(?P<repeat>(?:[*+?]|\{\d*(?:,\d*)?\})[?+]?)
      | (?P<open>\((?:\?(?:[aimsu]*(?:-[ims]+)?:|P?<\w+>|>))?(?![?*]))
      | (?P<look>\(\?<?[=!])
      | (?P<flags>\(\?[aimsu]*(?:-[ims]+)?\))
      | (?P<close>\)) | (?P<bar>\|)
      | (?P<simple>[.^$]|\\[bwdsWDS])
      | (?P<other>"""
    + _SET
    + r"""|\\[pP](?:\{[^}]*\}|\w)|\\[ABZzmMtnrfv])
      | (?P<literal>\\[^\w]|[^\\(\[{]|\{(?![\w,<\s]))""",
    re.VERBOSE | re.DOTALL,
)
_IN_LINE = re.compile(r"[.^$]|\\[bwd]|\((?:\?i?:)?|\[(?:[\w .,:/+=-]|\\[wd.-])+\]")
"""Tokens that neither match a line break nor look at one."""
# Where ripgrep's dialect differs from that of the regex module. An escape is one token, so that `\\<` stays.
_ESCAPE = re.compile(r"\\x\{(?P<code>[0-9a-fA-F]{1,6})\}|\\[pPN]\{[^}]*\}|\\.", re.DOTALL)
_RIPGREP = re.compile(rf"{_ESCAPE.pattern}|(?P<set>{_SET})|\{{(?!\d*(?:,\d*)?\}})", re.DOTALL)
_RIPGREP_TOKENS = {
    r"\z": r"\Z",
    # A word's edge to grep and to ripgrep 14, but many escape a bracket that needs no escape.
    r"\<": r"(?:<|\m)",
    r"\>": r"(?:>|\M)",
    # To the regex module, `a{e}` asks for a fuzzy match.
    "{": r"\{",
}


class Pattern(NamedTuple):
    expression: str
    ignore_case: bool
    branches: Branches
    any_case: bool
    """Whether the literals may stand in another case, as after `(?i)`."""
    is_plain: bool
    """Whether it has no repeat or group. Such a pattern takes linear time, so it needs no worker."""
    whole_word: bool = False
    sieve: str | None = None
    """Matches on every line that the pattern does, and never across lines, so it can run on a whole text."""


def pattern_of(given: Sequence[str], *, fixed: bool = False, ignore_case: bool = False, word: bool = False) -> Pattern:
    expressions = [re.escape(each) if fixed else _RIPGREP.sub(_translated, each) for each in given]
    branches: Branches = []
    kinds: set[str | None] = set()
    for expression in expressions:
        tokens = list(_tokens(expression))
        kinds.update(kind for kind, _ in tokens)
        is_understood = all(kind for kind, _ in tokens) and sum(kind in ("open", "look") for kind, _ in tokens) < 100
        branches += _alternatives(iter(tokens)) if is_understood else [()]
    joined = expressions[0] if len(expressions) == 1 else "|".join(f"(?:{each})" for each in expressions)
    is_plain = kinds <= {"literal", "bar", "simple"} and len(joined) <= MAX_PLAIN_LENGTH
    any_case = ignore_case or bool(re.search(r"\(\?[amsu]*i", joined))
    expression = rf"(?<!\w)(?:{joined})(?!\w)" if word else joined
    return Pattern(expression, ignore_case, branches, any_case, is_plain, word, _sieve(joined))


def _sieve(expression: str) -> str | None:
    tokens = list(_tokens(expression))
    if not all(kind in ("literal", "repeat", "bar", "close") or _IN_LINE.fullmatch(text) for kind, text in tokens):
        return None
    # The engine skips ahead to a possible first character only where no boundary comes before it.
    is_bounded = len(tokens) > 1 and tokens[0][1] == r"\b" and tokens[1][0] != "repeat"
    return expression[2:] if is_bounded else expression


def spans_lines(expression: str) -> bool:
    return any(token[0] == r"\n" for token in _RIPGREP.finditer(expression))


def _translated(token: re.Match[str]) -> str:
    if token.lastgroup == "set":
        return _ESCAPE.sub(_code_point, token[0])
    return _RIPGREP_TOKENS.get(token[0]) or _code_point(token)


def _code_point(escape: re.Match[str]) -> str:
    return rf"\U{escape['code']:0>8}" if escape["code"] else escape[0]


def _tokens(expression: str) -> Iterator[tuple[str | None, str]]:
    """Ends with a token of no kind at the first thing that is not understood."""
    at = 0
    while at < len(expression):
        if not (token := _TOKEN.match(expression, at)):
            yield None, ""
            return
        yield token.lastgroup, token[0]
        at = token.end()


def _alternatives(tokens: Iterator[tuple[str | None, str]]) -> Branches:
    """Reads up to the end of the group."""
    branches: Branches = []
    items: list[str | Branches] = []
    for kind, text in tokens:
        if kind == "close":
            break
        if kind == "bar":
            branches, items = branches + _sequence(items), []
        elif kind == "literal":
            items.append(text[-1])
        elif kind == "open":
            items.append(_alternatives(tokens))
        elif kind == "repeat":
            is_optional = re.match(r"[*?]|\{0*[,}]", text)
            items[-1:] = [[()]] if is_optional else [*items[-1:], [()]]
        elif kind != "flags":
            if kind == "look":
                _alternatives(tokens)
            items.append([()])
    return branches + _sequence(items)


def _sequence(items: Sequence[str | Branches]) -> Branches:
    branches: Branches = [()]
    run = ""
    for item in [*items, [()]]:
        if isinstance(item, str):
            run += item
            continue
        branches, run = [(*branch, run) if run else branch for branch in branches], ""
        if all(item) and len(item) * len(branches) <= MAX_BRANCHES:
            branches = [branch + more for branch in branches for more in item]
    return branches
