"""Finds constants by their full names, so that none needs a `require`."""

from collections.abc import Iterator, Sequence

from ctxe_index.base.paths import child_of, folders_above
from ctxe_index.languages.ruby.grammar import qualified
from ctxe_index.languages.ruby.imports import constant_key, members_key, prefix_key
from ctxe_index.languages.ruby.scopes.ancestry import Ancestry
from ctxe_index.languages.ruby.scopes.vocabulary import RubyNotes
from ctxe_index.model import terms
from ctxe_index.model.links import Tree
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import NOWHERE, Use
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Context, Entity, Instance, Namespace, Static, Value


def lexical(resolver: Resolver, use: Use, context: Context) -> list[Entity]:
    """In the enclosing classes and modules, then in the ancestors of the innermost, then at the top."""
    file, name, index = context.file, use.name, use.scope
    nestings = RubyNotes.of(file.record).nesting
    while index != NOWHERE and index not in nestings:
        index = file.scopes[index].parent
    around = nestings.get(index, ())[::-1] if not name.startswith("$") else ()

    def places() -> Iterator[str]:
        yield from around
        if around and resolver.declaring(name):
            yield from _ancestors(resolver, Instance(file.context, file.scopes[index]))
        yield ""

    found = next(filter(None, (declared(resolver, qualified(place, name), use, context) for place in places())), [])
    return found or _implied(resolver, [qualified(place, name) for place in ("", *around)], use, context)


def inside(resolver: Resolver, holder: Value, use: Use, context: Context) -> list[Entity]:
    """`Holder::Name`"""
    if isinstance(holder, Static) and isinstance(holder.instance, Instance):
        own = holder.instance.scope.key
        found = declared(resolver, qualified(own, use.name), use, context) if own else []
        for ancestor in () if found else _ancestors(resolver, holder.instance):
            found = found or declared(resolver, qualified(ancestor, use.name), use, context)
    elif isinstance(holder, Namespace):
        own = holder.key
        found = declared(resolver, qualified(own, use.name), use, context)
    else:
        return []
    return found or _implied(resolver, [qualified(own, use.name)], use, context)


def declared(resolver: Resolver, path: str, use: Use, context: Context) -> list[Entity]:
    """A class's openings that give it members, or else one opening. The file that is named after it comes first."""
    tree, asker = resolver.project.tree, context.file
    paths = in_same_application(tree, asker.path, path, tree.providers(constant_key(path)))
    own = RubyNotes.of(asker.record).constants.get(path, ())
    if not paths or any(binding.at < use.at < binding.since for binding in own):
        return []
    if own and all(binding.inner == NOWHERE for binding in own):
        paths = [asker.path]
    elif len(paths) > 1:
        with_members = set(tree.providers(members_key(path)))
        paths = sorted(paths, key=lambda file: (not _is_named_after(file, path), file not in with_members, len(file)))
        paths = [paths[0], *(file for file in paths[1:] if file in with_members)]
    found = [
        Entity(binding, file.context)
        for file in resolver.files(paths)
        for binding in RubyNotes.of(file.record).constants.get(path, ())
    ]
    return found[:1] + [entity for entity in found[1:] if Flag.WRAPPER not in entity.binding.flags]


def in_same_application(tree: Tree, asker: str, path: str, files: Sequence[str]) -> list[str]:
    """Where several applications in one tree each have a file for a constant, those of the asker's."""
    named = [file for file in files if _is_named_after(file, path)]
    if len(named) < 2:
        return list(files)
    home = next((folder for folder in folders_above(asker) if tree.is_file(child_of(folder, "Gemfile"))), "")
    has_its_own = any(file.startswith(f"{home}/") for file in named)
    return [file for file in files if not has_its_own or file.startswith(f"{home}/")]


def _is_named_after(file: str, path: str) -> bool:
    return file.rpartition("/")[2].removesuffix(".rb").replace("_", "") == path.rpartition("::")[2].lower()


def _ancestors(resolver: Resolver, value: Instance) -> list[str]:
    return [step.owner.scope.key for step in Ancestry(resolver).of(value) if step.owner.scope.key]


def _implied(resolver: Resolver, paths: list[str], use: Use, context: Context) -> list[Entity]:
    """The `A` of `class A::B`, where an autoloader or another gem makes it."""
    known = [path for path in paths if resolver.project.tree.providers(prefix_key(path))]
    return [resolver.stand_in(use.name, terms.Namespace(path), context) for path in known[:1]]
