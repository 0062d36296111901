"""A hover as Markdown."""

import re

_FENCE = re.compile(r"\s*(```|~~~)")
_FIELD = re.compile(r"\s*(?:[:@\\]\w|>>>|\*{0,2}[\w.]+(?: \(.*\))? ?:(?: |$))")
"""The start of `:param x:`, `@param x`, `\\param x`, a doctest's line, `Args:`, `x (int): ...` or `x : int`."""


def code_block(code: str, language: str) -> str:
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    return f"{fence}{language}\n{code}\n{fence}"


def doc_as_markdown(doc: str) -> str:
    """Markdown joins a paragraph's lines. That suits prose, but not the fields of a doc comment, which get a break."""
    lines = doc.split("\n")
    in_code = in_example = False
    for at, line in enumerate(lines):
        in_code ^= bool(_FENCE.match(line))
        in_example = bool(line.strip()) and (in_example or line.lstrip().startswith(">>>"))
        following = lines[at + 1] if at + 1 < len(lines) else ""
        if not in_code and line.strip() and following.strip() and (in_example or _FIELD.match(following)):
            lines[at] = f"{line.rstrip()}  "
        if in_example and not in_code:
            lines[at] = lines[at].replace(">>>", "\\>>>", 1)  # Or it is a quotation.
    return "\n".join(lines)
