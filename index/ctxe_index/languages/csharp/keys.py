"""The keys under which C# files are found. See `Facts.provides`."""

GLOBAL_USINGS = "cs-global-using"


def namespace_key(name: str) -> str:
    """Provided by the files that declare a type directly in the namespace."""
    return f"cs:{name}"


def within_key(name: str) -> str:
    """Provided by the files that open the namespace, or one below it."""
    return f"cs-within:{name}"


def type_key(name: str) -> str:
    return f"cs-type:{name}"


def extension_member_key(name: str) -> str:
    return f"cs-extension:{name}"


def joined(namespace: str, name: str) -> str:
    return f"{namespace}.{name}" if namespace else name


def outwards(namespace: str) -> list[str]:
    """A namespace and those around it, down to the global one."""
    names = namespace.split(".") if namespace else []
    return [".".join(names[:length]) for length in range(len(names), -1, -1)]
