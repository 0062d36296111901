"""An `expect` declaration and each platform's `actual` one are the same thing, and so are their members."""

from ctxe_index.languages.jvm import packages
from ctxe_index.languages.jvm.vocabulary import JvmNotes
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import NOWHERE
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Entity, File


def counterparts(resolver: Resolver, declared: Entity) -> list[Entity]:
    """The declaration itself, and then its twins in other source sets."""
    own = _nesting(declared.file, declared.binding)
    if not own or Flag.PER_PLATFORM not in own[-1].flags:
        return [declared]
    package, tree = JvmNotes.of(declared.file.record).package, resolver.project.tree
    keys = (key(package, own[-1].name) for key in (packages.type_key, packages.callable_key))
    paths = {path for key in keys for path in tree.providers(key)} - {declared.file.path}
    wanted = _spelling(declared.file, own)
    return [declared] + [
        Entity(binding, file.context)
        for file in resolver.files(sorted(paths))
        for binding in file.record.bindings()
        if binding.name == declared.binding.name
        and (theirs := _nesting(file, binding))
        and Flag.PER_PLATFORM in theirs[-1].flags
        and _spelling(file, theirs) == wanted
    ]


def _nesting(file: File, binding: Binding) -> list[Binding]:
    """A declaration and those around it. A local has none."""
    if binding.scope == NOWHERE or binding.kind in ("import", "type parameter"):
        return []
    if binding.scope and binding.kind != "parameter" and file.scopes[binding.scope].kind != "type":
        return []
    nesting, index = [binding], binding.scope
    while index:
        scope = file.scopes[index]
        if scope.owner:
            nesting.append(scope.owner)
        elif scope.kind != "block":
            return []
        index = scope.parent
    return nesting


def _spelling(file: File, nesting: list[Binding]) -> list[object]:
    return [(binding.name, binding.space, _parameters(file, binding)) for binding in nesting]


def _parameters(file: File, binding: Binding) -> list[tuple[str, str]]:
    """With an extension's receiver."""
    if binding.inner == NOWHERE or (scope := file.scopes[binding.inner]).kind != "function":
        return []
    return [(taken.name, terms.last_name(taken.type)) for taken in (*scope.names.get("this", ()), *scope.parameters)]
