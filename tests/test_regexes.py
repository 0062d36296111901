"""Before Python 3.11.5, `(?:ab)*+` keeps the `a` of a last round that fails. `(?>ab)*+` is right in every version."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\((?:\?>)?|\)(?:(?:[*+?]|\{[\d,]+\})\+)?", re.DOTALL)


def unsafe_repeats(pattern):
    """Each group that is repeated possessively, and is not atomic."""
    opened = []
    for token in TOKEN.finditer(pattern):
        if token[0].startswith("("):
            opened.append(token)
        elif token[0].startswith(")") and opened:
            opener = opened.pop()
            if opener[0] == "(" and token[0] != ")":
                yield pattern[opener.start() : token.end()]


def texts(node):
    """The string literals of each statement, joined, since a pattern is often put together from parts."""
    literals, pending = [], list(ast.iter_child_nodes(node))
    while pending:
        child = pending.pop()
        if isinstance(child, ast.stmt):
            yield from texts(child)
        elif isinstance(child, ast.Constant) and isinstance(child.value, str | bytes):
            literals.append(child)
        else:
            pending += ast.iter_child_nodes(child)
    values = [literal.value for literal in sorted(literals, key=lambda one: (one.lineno, one.col_offset))]
    yield "".join(value if isinstance(value, str) else value.decode("latin-1") for value in values)


def test_the_check_tells_safe_repeats_from_unsafe_ones():
    source = r'X = "(?>a(b)c)*+[(]\\)++(?:d" + Y + "e)++(f){2,}+(?:g)*"'
    assert [found for text in texts(ast.parse(source)) for found in unsafe_repeats(text)] == ["(?:de)++", "(f){2,}+"]


def test_a_group_that_is_repeated_possessively_is_atomic():
    sources = {path: path.read_text("utf-8") for top in ("index", "server") for path in (ROOT / top).rglob("*.py")}
    unsafe = [
        f"{path.relative_to(ROOT)}: {found}"
        for path, source in sources.items()
        if re.search(r"[*+?}]\+", source)
        for text in texts(ast.parse(source))
        for found in unsafe_repeats(text)
    ]
    assert not unsafe, "open each of these with (?>\n" + "\n".join(unsafe)
