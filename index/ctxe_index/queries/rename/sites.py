"""The places that spell a name, each with the declarations that it ties together."""

import re
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model import terms
from ctxe_index.model.naming import Naming
from ctxe_index.model.origins import Origin
from ctxe_index.model.record import NEVER, Binding, Flag
from ctxe_index.model.terms import NOWHERE, Use
from ctxe_index.queries.navigation import hierarchy
from ctxe_index.queries.navigation.overrides import Overrides
from ctxe_index.queries.navigation.search import FILES_PER_BATCH, is_member
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Entity, File, Instance

Position = tuple[str, int, int]


class Site(NamedTuple):
    """A place that spells the name. A shorthand such as `{ size }` is two: its key and its value.

    It holds no entity, so that a large rename keeps few records.
    """

    position: Position
    """Of the name without its sigil, as are all positions here."""
    is_key: bool
    """Whether it names a member or a labelled argument."""
    is_shorthand: bool
    is_import: bool
    is_expression: bool
    """Whether it is a variable or a use of one, and no type."""
    meanings: frozenset[Position]
    """The project's declarations that it is or refers to."""
    kin: frozenset[Position]
    """Those that must keep the name of what it declares, such as the members that it overrides."""
    foreign: str
    """Something that it also means or overrides, and that the project does not declare."""
    homes: frozenset[Hashable]
    """For a declaration: in each of these, no other may have its name."""
    blocks: frozenset[Hashable]
    """For a local: the blocks around its own, up to the function's. Many languages let it hide none of their names."""
    is_tie: bool
    """Whether it may run any of several overloads, and so does not tie them together."""
    is_literal_key: bool
    is_member: bool
    """Whether it declares a member of a named type."""


class Part(NamedTuple):
    """What stands at one offset, for one side of a shorthand."""

    at: int
    uses: list[Use]
    bindings: list[Binding]
    is_key: bool
    is_shorthand: bool

    @property
    def is_expression(self) -> bool:
        is_variable = all(binding.kind in ("variable", "constant", "parameter") for binding in self.bindings)
        return not self.is_key and is_variable and not any(use.space == terms.TYPE for use in self.uses)


def sites_of(view: View, resolver: Resolver, name: str, paths: Iterable[str]) -> list[Site]:
    """`name` has no sigil."""
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    paths = [path for path in sorted(paths) if (source := view.source(path)) and word.search(source.text)]
    sites: list[Site] = []
    for start in range(0, len(paths), FILES_PER_BATCH):
        resolver = resolver.successor()
        for file in resolver.files(paths[start : start + FILES_PER_BATCH]):
            sites += (_site(resolver, file, part) for part in parts_of(view, file, name))
    return sites


def parts_of(view: View, file: File, name: str) -> Iterator[Part]:
    naming, source = file.rules.naming, view.source(file.path)
    text, spelled = source.text.encode() if source else b"", name.encode()
    by_offset: dict[int, list[Use | Binding]] = {}
    for full in (name, *(sigil + name for sigil in naming.sigils)):
        bindings = [binding for scope in file.scopes for binding in scope.names.get(full, ())]
        quoted = [use for use in file.record.quoted if use.name == full]
        for each in (*file.record.uses.get(full, ()), *quoted, *bindings):
            if each.at >= 0 and text.startswith(full.encode(), each.at):
                by_offset.setdefault(each.at + len(full) - len(name), []).append(each)
    for at in _exported(naming, text, spelled):
        by_offset.setdefault(at, [terms.Name(name, NEVER, 0, terms.ANY)])
    marked = re.compile(re.escape(naming.shorthand_mark.encode()) + rb"[ \t]*[,)}\]\n]")
    for at, found in sorted(by_offset.items()):
        uses, bindings = [use for use in found if isinstance(use, Use)], [b for b in found if isinstance(b, Binding)]
        if not uses and all(Flag.HIDDEN in binding.flags and binding.kind != "import" for binding in bindings):
            continue
        keys = Part(
            at,
            [use for use in uses if isinstance(use, terms.Member | terms.Label)],
            [binding for binding in bindings if is_member(Entity(binding, file.context))],
            is_key=True,
            is_shorthand=True,
        )
        own_uses, own_bindings = (
            [u for u in uses if u not in keys.uses],
            [b for b in bindings if b not in keys.bindings],
        )
        has_key = bool(keys.uses or any(Flag.HIDDEN in binding.flags for binding in keys.bindings))
        if naming.shorthand_mark:
            is_shorthand = bool(own_uses and marked.match(text, at + len(spelled)))
        else:
            is_own = any(isinstance(use, terms.Name) for use in own_uses) or own_bindings
            is_shorthand = bool(naming.shorthand and has_key and is_own and all(b.kind != "import" for b in bindings))
            # A parameter that also declares a field is one thing.
            is_shorthand &= not (keys.bindings and own_bindings)
        if is_shorthand:
            yield keys
            yield Part(at, own_uses, own_bindings, is_key=False, is_shorthand=True)
        else:
            yield Part(at, uses, bindings, bool(keys.uses or keys.bindings), is_shorthand=False)


def meanings_of(resolver: Resolver, file: File, part: Part) -> list[Entity]:
    declared = [Entity(binding, file.context) for binding in part.bindings]
    used = [entity for use in part.uses for entity in resolver.ask_meanings(use, file)]
    return resolver.ask(resolver.names.follow, declared) + used


def position_of(entity: Entity) -> Position:
    sigil = sigil_of(entity.binding.name, entity.file.rules.naming)
    return entity.file.path, *entity.file.record.position(max(entity.binding.at, 0) + len(sigil))


def sigil_of(name: str, naming: Naming) -> str:
    return next((sigil for sigil in naming.sigils if name.startswith(sigil)), "")


def described(foreign: Entity) -> str:
    """Where something is declared that the project does not declare."""
    if foreign.file.origin is Origin.PRELUDE:
        return "the standard library"
    if foreign.binding.kind == "import":
        return "a package outside the project"
    return "the installed file {}:{}".format(*position_of(foreign))


def _site(resolver: Resolver, file: File, part: Part) -> Site:
    spelled = {use.name for use in part.uses} | {binding.name for binding in part.bindings}
    meant = [entity for entity in meanings_of(resolver, file, part) if not only_allows(entity, spelled)]
    declared = [Entity(binding, file.context) for binding in part.bindings]
    kin = [each for entity in declared if entity.in_project for each in _kin(resolver, entity)]
    is_import = (
        len(declared) > sum(entity.in_project for entity in declared) or file.record.roles.get(part.at) == "import"
    )
    is_tie = file.rules.ties_are_possible and not declared and not is_import and len({e.identity for e in meant}) > 1
    return Site(
        (file.path, *file.record.position(part.at)),
        part.is_key,
        part.is_shorthand,
        is_import,
        part.is_expression,
        frozenset(position_of(entity) for entity in meant if entity.file.origin is Origin.PROJECT),
        frozenset(position_of(entity) for entity in kin if entity.in_project),
        next((described(entity) for entity in (*meant, *kin) if not entity.in_project), ""),
        frozenset(home for entity in declared for home in _homes(resolver, entity)),
        frozenset(home for entity in declared for home in _blocks(entity)),
        is_tie,
        any(isinstance(use, terms.Member) and isinstance(use.receiver, terms.Expected) for use in part.uses),
        any(is_member(entity) and not part.uses for entity in declared),
    )


def only_allows(meant: Entity, spelled: set[str]) -> bool:
    """An index signature, a mapped type or an accessor allows a member's name without declaring it."""
    binding = meant.binding
    if binding.kind == "field" and binding.at == NOWHERE:
        return True
    if not is_member(meant) or binding.kind == "constructor":
        return False
    return binding.name not in spelled or (binding.kind == "import" and Flag.HIDDEN in binding.flags)


def _kin(resolver: Resolver, declared: Entity) -> list[Entity]:
    binding, rules = declared.binding, declared.file.rules
    if binding.scope == NOWHERE:
        return []
    kin = resolver.ask(rules.namesakes, resolver, declared)
    name = binding.name.removeprefix(sigil_of(binding.name, rules.naming))
    if binding.kind == "parameter" and rules.named_arguments and (owner := declared.scope.owner):
        # A call names it, whichever override or overload runs.
        functions = [each for each in _kin(resolver, Entity(owner, declared.file.context)) if each.in_project]
        for function, context in functions if owner.kind != "constructor" else ():
            parameters = context.file.scopes[function.inner].parameters if function.inner != NOWHERE else ()
            kin += [Entity(each, context) for each in parameters if each.name == binding.name]
    if declared.scope.kind != "type":
        return kin
    holders = resolver.ask(resolver.members.this, declared.scope, declared.file.context)
    owners = hierarchy.owners(holders)
    if rules.overloads and binding.kind in ("constructor", "method"):  # A constructor or destructor.
        kin += [owner for owner in owners if owner.binding.name == name]
    if binding.kind == "property" and "@" in rules.naming.sigils:  # An attribute's accessor reads its variable.
        kin += hierarchy.members(resolver, owners, "@" + name)
    for holder in (each for each in holders if isinstance(each, Instance)):
        implementers = resolver.ask(rules.implicit_subtypes, resolver, holder)
        kin += hierarchy.members(resolver, hierarchy.owners(implementers), binding.name)
    return kin + Overrides(resolver, [declared]).bases


def _homes(resolver: Resolver, declared: Entity) -> list[Hashable]:
    binding, file, scope = declared.binding, declared.file, declared.scope
    places: list[Hashable] = [(file.path, scope.index)]
    if scope.kind == "type":
        holders = resolver.ask(resolver.members.this, scope, file.context)
        places += [owner.identity[::-1] for owner in hierarchy.owners(holders)]
    elif scope.key and binding.kind != "import" and Flag.PRIVATE not in binding.flags:
        places.append(scope.key)
    return _in_spaces(declared, places)


def _blocks(declared: Entity) -> list[Hashable]:
    scope, places = declared.scope, list[Hashable]()
    while scope.kind == "block" and (scope := declared.file.scopes[scope.parent]).kind in ("block", "function"):
        places.append((declared.file.path, scope.index))
    return _in_spaces(declared, places)


def _in_spaces(declared: Entity, places: list[Hashable]) -> list[Hashable]:
    sigil = sigil_of(declared.binding.name, declared.file.rules.naming)
    return [(place, sigil, space) for place in places for space in range(8) if declared.binding.space >> space & 1]


def _exported(naming: Naming, text: bytes, name: bytes) -> Iterator[int]:
    for statement in re.finditer(naming.export_list.encode(), text) if naming.export_list else ():
        for found in re.finditer(rb"""#.*|(["'])(%s)\1""" % re.escape(name), statement[0]):
            if found[2]:
                yield statement.start() + found.start(2)
