"""A log's fields by their expected type. No schema binds the agents, so a value of another type counts as absent."""

from typing import Any

from ctxe_server.conversations.records import Json

MAX_COUNT = 2**53


def as_object(value: object) -> Json:
    return value if type(value) is dict else {}


def as_list(value: object) -> list[Any]:
    return value if type(value) is list else []


def as_text(value: object) -> str:
    return value if type(value) is str else ""


def as_count(value: object) -> int | None:
    if type(value) is float and value.is_integer():
        value = int(value)
    return value if type(value) is int and 0 <= value <= MAX_COUNT else None


def sum_of_counts(record: Json, keys: tuple[str, ...]) -> int:
    total = 0
    for key in keys:
        if key in record:
            total += as_count(record[key]) or 0
    return total
