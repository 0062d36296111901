"""Keeps a bracket with no partner from swallowing the rest of a file."""

import re

_BRACKETS = rb"|(?P<indent>\n[ \t]*+)|(?P<opener>[(\[{])|(?P<closer>[)\]}])"
_OPENER_OF = dict(zip(b")]}", b"([{", strict=True))


def without_strays(source: bytes, skipped: bytes) -> bytes:
    """Blank the brackets that have no partner, going by indentation. `skipped` matches comments and literals."""
    tokens = [token for token in re.finditer(skipped + _BRACKETS, source, re.DOTALL) if token.lastgroup]
    if _is_balanced(b"".join(token[0] for token in tokens if token.lastgroup != "indent")):
        return source
    repaired = bytearray(source)
    strays: list[int] = []
    waiting: list[tuple[int, int]] = []
    indent = first_word = 0
    for token in tokens:
        at = token.start()
        if token.lastgroup == "indent":
            indent, first_word = len(token[0]) - 1, token.end()
        elif token.lastgroup == "opener":
            waiting.append((at, indent))
        else:
            opener = _OPENER_OF[source[at]]
            while at == first_word and waiting and (waiting[-1][1], source[waiting[-1][0]] != opener) > (indent, False):
                strays.append(waiting.pop()[0])
            if waiting and source[waiting[-1][0]] == opener and (at != first_word or waiting[-1][1] == indent):
                indent = waiting.pop()[1]
            else:
                strays.append(at)
    for at in strays + [at for at, _ in waiting]:
        repaired[at] = ord(" ")
    return bytes(repaired)


def _is_balanced(brackets: bytes) -> bool:
    waiting = []
    for bracket in brackets:
        if bracket not in _OPENER_OF:
            waiting.append(bracket)
        elif not waiting or waiting.pop() != _OPENER_OF[bracket]:
            return False
    return not waiting
