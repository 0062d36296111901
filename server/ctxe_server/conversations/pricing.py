"""What a message costs, by DeepSeek Harness's estimate of four characters a token."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from ctxe_server.conversations.fields import as_list, as_object, as_text
from ctxe_server.conversations.records import Json

NODE = 4
BLOCK = 4
MEDIA = 1600
MEDIA_TYPES = ("image", "document", "input_image", "input_file")
CIPHER_FIELDS = ("signature", "encrypted_content")

_compact_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def text_tokens(text: str) -> int:
    """The length is in UTF-16 units, as JavaScript counts."""
    units = len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2
    return (units + 3) // 4


def json_tokens(value: object) -> int:
    return text_tokens(_compact_json(value))


def text_block(text: object) -> int:
    return BLOCK + text_tokens(text) if type(text) is str else BLOCK


def call_block(name: object, arguments: object) -> int:
    """Arguments that are not yet a string are priced as JSON."""
    spelled = "" if arguments is None else arguments if type(arguments) is str else _compact_json(arguments)
    return BLOCK + text_tokens(as_text(name)) + text_tokens(spelled)


def other_block(block: object) -> int:
    """A block of Claude Code or Codex with no rule of its own: its JSON, less any base64 that it holds."""
    media = 0

    def readable(value: object) -> object:
        nonlocal media
        if type(value) is list:
            return [readable(item) for item in value]
        if type(value) is not dict:
            return value
        if value.get("type") in MEDIA_TYPES:
            media += MEDIA
            return None
        return {key: readable(item) for key, item in value.items() if key not in CIPHER_FIELDS}

    rest = readable(block)
    return media if rest is None else media + BLOCK + json_tokens(rest)


def blocks_of(content: object) -> list[Any]:
    return [{"type": "text", "text": content}] if type(content) is str else as_list(content)


def content_price(content: object, block_price: Callable[[Json], int]) -> int:
    """The price of a list of blocks. A string is one text block."""
    if type(content) is not list:
        return BLOCK + text_tokens(content) if type(content) is str else 0
    price = 0
    for block in content:
        price += block_price(block) if type(block) is dict else BLOCK + json_tokens(block)
    return price


def texts_of(content: object) -> list[str]:
    return [as_text(block.get("text")) for block in blocks_of(content) if as_object(block).get("type") == "text"]


def system_prompt_price(texts: Iterable[object]) -> int:
    text = "".join(map(as_text, texts))
    return NODE + text_tokens(text) if text else 0


def tool_definitions_price(tools: object) -> int:
    return NODE + json_tokens(tools) if tools else 0
