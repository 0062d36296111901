"""JSON Pointers (RFC 6901)."""

import re
from collections.abc import Iterable

from ctxe_index.base.errors import InputError

MAX_POINTER_BYTES = 8192


def parse_pointer(pointer: str) -> list[str]:
    if len(pointer.encode()) > MAX_POINTER_BYTES:
        raise InputError(f"pointer is over {MAX_POINTER_BYTES} bytes; read the value's byte range as a slice")
    if pointer and not pointer.startswith("/"):
        raise InputError("pointer must be empty or start with /, as in /items/0/name")
    if re.search("~(?![01])", pointer):
        raise InputError("pointer has a bare ~; within a key, write ~ as ~0 and / as ~1")
    return [key.replace("~1", "/").replace("~0", "~") for key in pointer.split("/")[1:]]


def spell_pointer(keys: Iterable[str]) -> str:
    return "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys)


def index_named(key: str) -> int | None:
    """No file has an array so long that its indices have 20 digits."""
    return int(key) if re.fullmatch("0|[1-9][0-9]{0,18}", key) else None
