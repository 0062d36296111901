"""Turns what the resolver found into answers."""

from bisect import bisect_right
from collections.abc import Iterable

from ctxe_index.model import terms
from ctxe_index.model.answers import Declaration, Occurrence, Role
from ctxe_index.model.record import NEVER, Binding, Flag, Scope
from ctxe_index.model.terms import NOWHERE, Use
from ctxe_index.resolve.values import Entity, File


def declaration(file: File, binding: Binding) -> Declaration:
    record = file.record
    line, column = record.position(max(binding.at, 0))
    end_column = column if Flag.HIDDEN in binding.flags else column + len(binding.name.encode())
    first, last = record.position(binding.start)[0], record.position(max(binding.start, binding.end - 1))[0]
    name = file.path if binding is record.module else binding.name
    kind = "variable" if binding.kind == "import" else binding.kind
    container = ".".join(reversed(_container_names(file, binding.scope)))
    return Declaration(file.path, line, column, end_column, name, kind, container, min(first, line), max(last, line))


def declarations(entities: Iterable[Entity]) -> list[Declaration]:
    return list(dict.fromkeys(declaration(entity.file, entity.binding) for entity in entities if entity.has_source))


def principal(entities: Iterable[Entity]) -> list[Entity]:
    """Without the assignments that only write to what another binding in their scope declares."""
    by_scope: dict[Scope | None, list[Entity]] = {}
    for entity in entities:
        by_scope.setdefault(entity.scope if entity.binding.scope != NOWHERE else None, []).append(entity)
    return [
        entity
        for group in by_scope.values()
        for entity in [e for e in group if e.binding.type or Flag.ASSIGNED not in e.binding.flags] or group[:1]
    ]


class Describer:
    """Makes the occurrences of one file."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._declarations: dict[Binding, Declaration] = {}
        # From each offset on, the innermost named function or type is the owner beside it.
        self._offsets: list[int] = [0]
        self._owners: list[Binding | None] = [None]
        around: list[Scope] = []
        for scope in sorted(filter(_is_named, file.scopes), key=lambda scope: (scope.start, -scope.end)):
            self._leave(around, scope.start)
            around.append(scope)
            self._offsets.append(scope.start)
            self._owners.append(scope.owner)
        self._leave(around, NEVER)

    def enclosing(self, at: int) -> Binding | None:
        return self._owners[bisect_right(self._offsets, at) - 1]

    def use(self, use: Use) -> Occurrence:
        record, at = self._file.record, use.at
        mark = record.roles.get(at)
        role: Role = "write" if mark == "key" else mark or ("call" if at in record.calls else "read")
        return self._occurrence(use.name, at, role, self.enclosing(at))

    def binding(self, binding: Binding, *, declares: bool = True) -> Occurrence:
        role: Role = "import" if binding.kind == "import" else "declaration" if declares else "write"
        owner = self.enclosing(binding.at)
        if owner is binding:
            owner = self.enclosing(binding.start - 1) if binding.start else None
        return self._occurrence(binding.name, binding.at, role, owner)

    def _leave(self, around: list[Scope], offset: int) -> None:
        while around and around[-1].end <= offset:
            self._offsets.append(max(around.pop().end, self._offsets[-1]))
            self._owners.append(around[-1].owner if around else None)

    def _occurrence(self, name: str, at: int, role: Role, owner: Binding | None) -> Occurrence:
        if owner and owner not in self._declarations:
            self._declarations[owner] = declaration(self._file, owner)
        line, column = self._file.record.position(at)
        enclosing = self._declarations[owner] if owner else None
        return Occurrence(self._file.path, line, column, column + len(name.encode()), name, role, enclosing)


def _is_named(scope: Scope) -> bool:
    """A variable owns the literal that it holds, but encloses no code."""
    owner = scope.owner
    return owner is not None and (scope.kind == "function" or (scope.kind == "type" and owner.inner == scope.index))


def _container_names(file: File, index: int) -> list[str]:
    names = []
    while index != NOWHERE:
        scope = file.scopes[index]
        if name := scope.owner.name if scope.owner else terms.last_name(scope.extends):
            names.append(name)
        # An owner that is declared around its scope knows best what it belongs to.
        index = scope.owner.scope if scope.owner and scope.owner.scope < index else scope.parent
    return names
