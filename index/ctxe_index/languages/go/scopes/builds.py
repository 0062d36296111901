"""Build constraints, which choose among the declarations that a package has for different platforms."""

import re
from collections.abc import Iterator

from ctxe_index.languages.go.scopes.vocabulary import GoNotes
from ctxe_index.resolve.values import File

# In the order in which they are assumed.
_SYSTEM_NAMES = "linux darwin windows freebsd openbsd netbsd dragonfly solaris illumos aix android ios plan9 js wasip1"
_PROCESSOR_NAMES = "amd64 arm64 386 arm riscv64 ppc64le ppc64 s390x loong64 mips mipsle mips64 mips64le wasm"
_SYSTEMS, _PROCESSORS = _SYSTEM_NAMES.split(), _PROCESSOR_NAMES.split()
_NOT_UNIX = ("windows", "plan9", "js", "wasip1")
_IMPLIED_SYSTEM = {"android": "linux", "illumos": "solaris", "ios": "darwin"}
_TOKEN = re.compile(r"[\w.]+|[!()]|&&|\|\|")


def tags_for(file: File) -> set[str]:
    """Those of the first build that holds the file: Linux on amd64, unless the file rules that out."""
    own = set(_TOKEN.findall(GoNotes.of(file.record).constraint)) - {*_SYSTEMS, *_PROCESSORS, "unix"}
    return next((tags for extra in (set(), own) for tags in _platforms(extra) if builds(file, tags)), set())


def builds(file: File, tags: set[str]) -> bool:
    words = file.path.rpartition("/")[2].partition(".")[0].removesuffix("_test").split("_")[1:]
    for known in (_PROCESSORS, _SYSTEMS):
        if words and words[-1] in known and words.pop() not in tags:
            return False
    tokens = _TOKEN.findall(GoNotes.of(file.record).constraint)
    return not tokens or _holds(iter(tokens), tags)


def _platforms(extra: set[str]) -> Iterator[set[str]]:
    for processor in _PROCESSORS:
        for system in _SYSTEMS:
            family = system if system in _NOT_UNIX else "unix"
            yield {processor, system, family, _IMPLIED_SYSTEM.get(system, system), "gc", "cgo", *extra}


def _holds(tokens: Iterator[str], tags: set[str]) -> bool:
    """Reads up to the closing parenthesis."""
    earlier, current, negated = False, True, False
    for token in tokens:
        if token == ")":
            break
        if token == "||":
            earlier, current = earlier or current, True
        elif token == "!":
            negated = not negated
        elif token != "&&":
            value = _holds(tokens, tags) if token == "(" else token in tags or token.startswith("go1.")
            current, negated = current and value != negated, False
    return earlier or current
