"""Literal and primitive types. They are `External` values, told apart by their names: `"text`, `#1`, `Enum.member`."""

from ctxe_index.resolve.values import External, Value, Values

PRIMITIVES = ("string", "number", "boolean", "symbol", "bigint")
VALUELESS = frozenset({"any", "unknown", "never", "null", "undefined"})
"""The type operators tell these apart, but a value of such a type leads to no declaration."""
ANY, UNKNOWN, NEVER, NULL, UNDEFINED = map(External, ("any", "unknown", "never", "null", "undefined"))
STRING, NUMBER, OBJECT = map(External, ("string", "number", "object"))
OTHER_KEYS = External("other keys")
"""Among the results of `keyof`, for the members that are not known."""
FALSY = (External("false"), External('"'), External("#0"))


def of_name(name: str) -> External:
    return External(f'"{name}')


def name_of(key: Value) -> str | None:
    """The member that a literal names."""
    return key.name[1:] if isinstance(key, External) and key.name.startswith(('"', "#")) else None


def is_valueless(value: Value) -> bool:
    return isinstance(value, External) and value.name in VALUELESS


def solid(values: Values) -> Values:
    return tuple([value for value in values if not is_valueless(value)])


def widened(name: str) -> str:
    if name.startswith(('"', "#")):
        return "string" if name[0] == '"' else "number"
    return "boolean" if name in ("true", "false") else name


def is_literal(value: Value) -> bool:
    return isinstance(value, External) and (widened(value.name) != value.name or "." in value.name)


def is_primitive(value: Value) -> bool:
    return is_literal(value) or (isinstance(value, External) and value.name in PRIMITIVES)


def are_literals(values: Values) -> bool:
    return bool(values) and all(map(is_literal, values))


def disjoint(one: Values, other: Values) -> bool:
    """Whether both are literals, and no value is among both. The value of an enum's member is not known."""
    if not (are_literals(one) and are_literals(other)):
        return False
    return set(one).isdisjoint(other) and any(map(is_enum_member, one)) == any(map(is_enum_member, other))


def is_enum_member(value: Value) -> bool:
    return isinstance(value, External) and "." in value.name and widened(value.name) == value.name


def common(primitives: Values) -> Value | None:
    """Their intersection: a literal stands for its primitive, and two that differ leave nothing."""
    exact = tuple(filter(is_literal, primitives))
    kinds = {widened(one.name) for one in primitives if isinstance(one, External) and not is_enum_member(one)}
    return None if len(kinds) > 1 or disjoint(exact[:1], exact[1:]) else (*exact, *primitives)[0]
