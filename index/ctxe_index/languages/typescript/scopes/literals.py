"""Literal and primitive types. They are `External` values, told apart by their names: `"text`, `#1`, `Enum.member`."""

from ctxe_index.resolve.values import External, Value, Values

PRIMITIVES = ("string", "number", "boolean")
FALSY = (External("false"), External('"'), External("#0"))


def of_name(name: str) -> External:
    return External(f'"{name}')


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


def common(values: Values) -> Values:
    """The intersection of types that are no objects: a literal stands for its primitive, and two leave nothing."""
    exact = tuple(filter(is_literal, values))
    if len(exact) > 1 and disjoint(exact[:1], exact[1:]):
        return ()
    return (*exact, *(value for value in values if not is_primitive(value))) if exact else values
