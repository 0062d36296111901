"""Django: `settings.NAME` is that name in the project's settings module."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxe_index.base.paths import child_of, folders_above
from ctxe_index.languages.python.scopes.rules import PythonRules
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.terms import Use
from ctxe_index.resolve.values import (
    Context,
    Entity,
    File,
    Module,
    Value,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_SETTINGS_FILE = re.compile(r"(?:^|/)(?:\w+_)?settings(?:_\w+)?(?:\.py$|/)")
_SETTINGS_MODULE = re.compile(r"""DJANGO_SETTINGS_MODULE\W+([\w.]+)""")


class DjangoSettings(PythonRules):
    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        if not found and use.name.isupper() and _is_of_settings(use, context):
            return _settings(resolver, use, context.file)
        return super().choose(resolver, use, context, found)

    def labelled(self, resolver: Resolver, label: terms.Label, context: Context) -> list[Entity]:
        if terms.last_name(label.callee) == "override_settings":
            return _settings(resolver, label, context.file)
        return super().labelled(resolver, label, context)

    def may_use_unimported(self, path: str, text: str, declared: Entity, name: str) -> bool:
        return (name.isupper() and "settings" in text) or super().may_use_unimported(path, text, declared, name)


def _is_of_settings(use: Use, context: Context) -> bool:
    if not isinstance(use, terms.Member) or not isinstance(use.receiver, terms.Name):
        return False
    values = [one.value for scope in context.file.scopes for one in scope.names.get(use.receiver.name, ())]
    conf = terms.Module(Import("django.conf", 0))
    return any(isinstance(one, terms.Member) and (one.receiver, one.name) == (conf, "settings") for one in values)


def _settings(resolver: Resolver, use: Use, asker: File) -> list[Entity]:
    """Which settings file is used depends on how the project is run, so each that has the name counts."""
    tree = resolver.project.tree
    folder = next((one for one in folders_above(asker.path) if tree.is_file(child_of(one, "manage.py"))), "")
    named = list(_named_settings(resolver, folder, asker))
    paths = [
        p
        for p in sorted(resolver.declaring(use.name))
        if _SETTINGS_FILE.search(p) and p.startswith(child_of(folder, ""))
    ]
    defaults = asker.rules.module(resolver, asker, Import("django.conf.global_settings", 0))
    for modules in ([*named, *map(resolver.module, paths)], defaults):
        found = [e for module in modules if isinstance(module, Module) for e in resolver.names.in_module(module, use)]
        if found:
            return list({entity.identity: entity for entity in resolver.names.follow(found)}.values())
    return []


def _named_settings(resolver: Resolver, folder: str, asker: File) -> Iterator[Value]:
    for name in _SETTINGS_MODULE.findall(resolver.project.tree.read(child_of(folder, "manage.py")) or ""):
        yield from asker.rules.module(resolver, asker, Import(name, 0))
