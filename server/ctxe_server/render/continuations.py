"""Spells a call so that it can be pasted back, as a tool's arguments or as a shell command."""

import json
import re
import shlex
from collections.abc import Iterable
from typing import Any

from ctxe_server.inputs.fields import Field

# What would break the line or drive a terminal. A tab does neither.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")


def as_json(given: Iterable[tuple[Field, Any]]) -> str:
    text = json.dumps({field.wire_name: value for field, value in given}, ensure_ascii=False, separators=(",", ":"))
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def as_shell_words(given: Iterable[tuple[Field, Any]]) -> str:
    words: list[str] = []
    for field, value in given:
        is_several = isinstance(value, tuple | list) and len(value) > 1
        for item in value if isinstance(value, tuple | list) else [value]:
            if isinstance(item, bool):
                words.append(field.flag if item else f"--no-{field.flag[2:]}")
            elif str(item).startswith("-"):
                words.append(f"{field.flag}={item}")
            elif field.spec.positional and not words and field.required and not is_several:
                words.append(str(item))
            else:
                words += [field.flag, str(item)]
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if not _UNPRINTABLE.search(word):
        return shlex.quote(word)
    escaped = word.replace("\\", "\\\\").replace("'", "\\'")
    return "$'" + _UNPRINTABLE.sub(lambda found: "".join(f"\\{byte:03o}" for byte in found[0].encode()), escaped) + "'"
