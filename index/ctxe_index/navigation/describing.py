"""Turns what the resolver found into answers."""

from collections.abc import Iterable

from ctxe_index.navigation import terms
from ctxe_index.navigation.answers import Declaration, Occurrence, Role
from ctxe_index.navigation.record import ASSIGNED, HIDDEN, Binding, Scope
from ctxe_index.navigation.terms import NOWHERE, Term
from ctxe_index.navigation.values import Entity, File


def declaration(file: File, binding: Binding) -> Declaration:
    record = file.record
    line, column = record.position(max(binding.at, 0))
    end_column = column if binding.flags & HIDDEN else column + len(binding.name.encode())
    first, last = record.position(binding.start)[0], record.position(max(binding.start, binding.end - 1))[0]
    name = file.path if binding is record.module else binding.name
    kind = "variable" if binding.kind == "import" else binding.kind
    container = ".".join(reversed(_container_names(file, binding.scope)))
    return Declaration(file.path, line, column, end_column, name, kind, container, min(first, line), max(last, line))


def declarations(entities: Iterable[Entity]) -> list[Declaration]:
    return list(dict.fromkeys(declaration(entity.file, entity.binding) for entity in entities if entity.in_project))


def principal(entities: Iterable[Entity]) -> list[Entity]:
    """Without the assignments that only write to what another binding in their scope declares."""
    by_scope: dict[Scope | None, list[Entity]] = {}
    for entity in entities:
        by_scope.setdefault(entity.scope if entity.binding.scope != NOWHERE else None, []).append(entity)
    return [
        entity
        for group in by_scope.values()
        for entity in [e for e in group if e.binding.type or not e.binding.flags & ASSIGNED] or group[:1]
    ]


def use_occurrence(file: File, use: Term) -> Occurrence:
    role = file.record.roles.get(use[2])
    if role:
        return _occurrence(file, use[1], use[2], "write" if role == "key" else role)
    return _occurrence(file, use[1], use[2], "call" if use[2] in file.record.calls else "read")


def binding_occurrence(file: File, binding: Binding, *, declares: bool = True) -> Occurrence:
    role: Role = "import" if binding.kind == "import" else "declaration" if declares else "write"
    return _occurrence(file, binding.name, binding.at, role, but=binding)


def enclosing(file: File, at: int, but: Binding | None = None) -> Binding | None:
    """The innermost named function or type around an offset."""
    around = [
        (scope.end - scope.start, -scope.index, owner)
        for scope in file.scopes
        if scope.start <= at < scope.end
        and (owner := scope.owner)
        and owner is not but
        and (scope.kind == "function" or (scope.kind == "type" and owner.inner == scope.index))
    ]
    return min(around)[2] if around else None


def _occurrence(file: File, name: str, at: int, role: Role, but: Binding | None = None) -> Occurrence:
    line, column = file.record.position(at)
    owner = enclosing(file, at, but)
    return Occurrence(
        file.path, line, column, column + len(name.encode()), name, role, declaration(file, owner) if owner else None
    )


def _container_names(file: File, index: int) -> list[str]:
    names = []
    while index != NOWHERE:
        scope = file.scopes[index]
        if name := scope.owner.name if scope.owner else terms.last_name(scope.extends):
            names.append(name)
        # An owner that is declared around its scope knows best what it belongs to.
        index = scope.owner.scope if scope.owner and scope.owner.scope < index else scope.parent
    return names
