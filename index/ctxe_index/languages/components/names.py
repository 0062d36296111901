"""The ways in which markup spells a name."""

import re


def camel_case(name: str) -> str:
    return re.sub(r"-+(\w)", lambda letter: letter[1].upper(), name)


def pascal_case(name: str) -> str:
    return camel_case(f"-{name}")


def kebab_case(name: str) -> str:
    return re.sub(r"\B([A-Z])", r"-\1", name).lower()
