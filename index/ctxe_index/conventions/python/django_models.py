"""Django: managers and query sets give their model, and relations lead to theirs."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ctxe_index.languages.python.scopes.rules import PythonRules
from ctxe_index.languages.python.scopes.vocabulary import Constant, Given, Text
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.record import Binding, Flag, Record, Scope
from ctxe_index.model.terms import ANY, NOWHERE, Call, Term, Use
from ctxe_index.resolve.rules import read_prelude
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    File,
    Instance,
    Known,
    Module,
    Static,
    Value,
    Values,
    merged,
    type_argument,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_RELATIONS = ("ForeignKey", "OneToOneField", "ManyToManyField")
_DEFAULT_MANAGERS = ("objects", "_default_manager", "_base_manager")
_SHORTCUTS = ("get_object_or_404", "get_list_or_404")
_MODEL_BASES = ("Model", "AbstractUser", "AbstractBaseUser")
_MODELS_FILE = re.compile(r"(?:^|/)models(?:\.py$|/)")
_DJANGOS_FILE = re.compile(r"(?:^|/)django(?:-stubs)?/(?:db/|contrib/|shortcuts\.)")
_REVERSE_SIDES = "django:reverse"
"""The key of the scope in which a file declares the members that its relations add to other models."""


class ModelLabel(Term, frozen=True):
    """`"app.Model"`, or `"Model"` for one of the same app."""

    app: str
    name: str


class Rows(Term, frozen=True):
    """A manager of the model."""

    model: Term


class DjangoModels(PythonRules):
    prelude = PythonRules.prelude + read_prelude(__file__, ".pyi")[0]

    # Relations

    def read_texts(self, record: Record, texts: list[Text]) -> None:
        relations = [binding for binding in record.bindings() if _relation(binding)] if "django" in record.uses else []
        labels = {target.at for binding in relations if isinstance(target := _target(binding), Constant)}
        reverse = Scope("type", len(record.scopes), 0, 0, 0, key=_REVERSE_SIDES)
        record.scopes += [reverse] * bool(relations)
        for binding in relations:
            _add_reverse_side(record, binding, reverse)
            if isinstance(target := _target(binding), Constant) and target.text != "self":
                app, _, name = target.text.rpartition(".")
                use = terms.Spelled(name, target.at + len(app.encode()) + bool(app), 0, ANY, ModelLabel(app, name))
                record.uses.setdefault(name, []).append(use)
        super().read_texts(record, [text for text in texts if text.at not in labels])

    def spelled(self, resolver: Resolver, meaning: Term | None, context: Context) -> list[Entity] | None:
        if isinstance(meaning, ModelLabel):
            return _labelled_models(resolver, meaning, context.file)
        return super().spelled(resolver, meaning, context)

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        if isinstance(term, Rows):
            return _rows_of(resolver, resolver.values(term.model, context), context)
        return super().evaluate(resolver, term, context, as_type)

    def field(self, resolver: Resolver, field: Entity, held: Values) -> Values:
        binding, context = field
        this = context.this
        if not isinstance(binding.value, Call) or binding.type or "django" not in context.file.record.uses:
            return super().field(resolver, field, held)
        if (relation := _relation(binding)) and isinstance(this, Instance):
            models = _related_models(resolver, field)
            return _rows_of(resolver, models, context) if relation == "ManyToManyField" else models
        model = this.instance if isinstance(this, Static) else this
        if model and (managers := _managers(resolver, binding.value, context)) and _is_model(resolver, model):
            return tuple(replace(manager, arguments=(Known((model,)),)) for manager in managers)
        return super().field(resolver, field, held)

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        if found := super().missing_member(resolver, receiver, use, context):
            return found
        if isinstance(receiver, Static) and use.name in _DEFAULT_MANAGERS and _is_model(resolver, receiver.instance):
            return [resolver.stand_in(use.name, Given(_rows_of(resolver, (receiver.instance,), context)), context)]
        if isinstance(receiver, Instance) and use.at != NOWHERE and _is_model(resolver, receiver):
            return _reverse_sides(resolver, receiver, use.name)
        return []

    # Query sets

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        found = super().choose(resolver, use, context, found)
        if any(entity.file.path.endswith(".pyi") for entity in found):
            return found  # Django's stubs say it all.
        if use.name in _SHORTCUTS and any(_DJANGOS_FILE.search(entity.file.path) for entity in found):
            return found + resolver.standard(self, use.name)
        if isinstance(use, terms.Member) and not any(entity.in_project for entity in found):
            for receiver in resolver.values(use.receiver, context):
                if models := _model_of(resolver, receiver):
                    [rows] = _rows_of(resolver, models, context)
                    found = found if any(e.has_source for e in found) else _installed(resolver, use, context)
                    found = found + resolver.members.find(rows, use, context, receiver)
        return found

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        models = _model_of(resolver, whole) if operation != "unwrap" else ()
        return models or super().part(resolver, whole, operation)

    def may_use_unimported(self, path: str, text: str, declared: Entity, name: str) -> bool:
        """A relation leads to a model with no import."""
        is_related = _MODELS_FILE.search(declared.file.path) and "django" in declared.file.record.uses
        return bool(is_related) or super().may_use_unimported(path, text, declared, name)


def _relation(binding: Binding) -> str:
    name = terms.last_name(binding.value.callee) if binding.kind == "field" and isinstance(binding.value, Call) else ""
    return next((relation for relation in _RELATIONS if name.endswith(relation)), "")


def _named_argument(binding: Binding, label: str) -> Term | None:
    call = binding.value
    return dict(zip(call.labels, call.arguments, strict=False)).get(label) if isinstance(call, Call) else None


def _target(relation: Binding) -> Term | None:
    first = relation.value.arguments[:1] if isinstance(relation.value, Call) else ()
    return _named_argument(relation, "to") or next(iter(first), None)


def _add_reverse_side(record: Record, relation: Binding, scope: Scope) -> None:
    """It starts where the relation does, by which that is found again."""
    owner, named = record.scopes[relation.scope].owner, _named_argument(relation, "related_name")
    is_single = _relation(relation) == "OneToOneField"
    if isinstance(named, Constant) and named.text.isidentifier():
        name, at, flags = named.text, named.at, Flag.NONE
    elif owner and not named:
        name, at, flags = owner.name.lower() + "_set" * (not is_single), relation.end - 1, Flag.HIDDEN
    else:
        return
    model = terms.Object(relation.scope)
    side = Binding(name, "field", at, scope.index, relation.start, relation.end, ANY, flags)
    side.value = model if is_single else Rows(model)
    scope.names.setdefault(name, []).append(side)


def _reverse_sides(resolver: Resolver, model: Instance, name: str) -> list[Entity]:
    stem = name.removesuffix("_set")
    paths = [path for path in resolver.project.mentioning(stem) if _MODELS_FILE.search(path)]
    found = []
    for file in resolver.files(paths):
        for side in file.scopes[-1].names.get(name, ()) if file.scopes[-1].key == _REVERSE_SIDES else ():
            relations = (one for one in file.record.bindings() if one.start == side.start and _relation(one))
            targets = merged(_related_models(resolver, Entity(one, file.context)) for one in relations)
            if any(isinstance(t, Instance) and resolver.members.as_ancestor(model, t, model.context) for t in targets):
                found.append(Entity(side, file.context))
    return found


def _related_models(resolver: Resolver, relation: Entity) -> Values:
    target, context = _target(relation.binding), relation.context
    if isinstance(target, Constant) and target.text == "self":
        return resolver.members.this(relation.scope, context)
    if isinstance(target, terms.Member) and target.name == "AUTH_USER_MODEL":
        labels = [label for setting in resolver.meanings(target, context) for label in _label_in(resolver, setting)]
    elif isinstance(target, Constant):
        labels = [target.text]
    else:
        return resolver.types(target, context)
    models = (_labelled_models(resolver, ModelLabel(*label.rpartition(".")[::2]), context.file) for label in labels)
    return merged(resolver.evaluation.type_named_by(entity) for found in models for entity in found)


def _label_in(resolver: Resolver, setting: Entity) -> list[str]:
    source = resolver.project.source(setting.file.path)
    text = source.text.encode()[setting.binding.start : setting.binding.end].decode(errors="replace") if source else ""
    return re.findall(r"""["'](\w+\.\w+)["']""", text)


def _labelled_models(resolver: Resolver, label: ModelLabel, asker: File) -> list[Entity]:
    """An app is known by the name of its folder."""
    if not label.app and label.name in asker.scopes[0].names:
        paths = [asker.path]
    else:
        app = label.app or _MODELS_FILE.split(asker.path)[0].rpartition("/")[2]
        paths = [path for path in sorted(resolver.declaring(label.name)) if f"/{app}/models" in f"/{path}"]
    if not paths and label.app.isidentifier():
        modules = asker.rules.module(resolver, asker, Import(f"django.contrib.{label.app}.models", 0))
        paths = [module.context.file.path for module in modules if isinstance(module, Module)]
    named = [
        Entity(b, file.context) for file in resolver.files(paths) for b in file.scopes[0].names.get(label.name, ())
    ]
    return [entity for entity in resolver.names.follow(named) if entity.binding.kind == "class"]


def _is_model(resolver: Resolver, value: Value) -> bool:
    lineage = list(resolver.members.lineage(value, value.context)) if isinstance(value, Instance) else []
    uses_django = any(isinstance(one, Instance) and "django" in one.context.file.record.uses for one in lineage)
    return uses_django and any(_is_djangos(one, _MODEL_BASES) for one in lineage)


def _is_djangos(value: Instance | External, suffixes: tuple[str, ...]) -> bool:
    """Where Django is not installed, only the name tells."""
    is_its = isinstance(value, External) or _DJANGOS_FILE.search(value.context.file.path)
    return value.name.endswith(suffixes) and bool(is_its)


def _managers(resolver: Resolver, call: Call, context: Context) -> list[Instance | External]:
    """For `Manager()`, `Rows.as_manager()` and `Manager.from_queryset(Rows)()`: the classes whose methods it has."""
    callee = call.callee
    if isinstance(callee, terms.Member) and callee.name == "as_manager":
        made = resolver.types(callee.receiver, context)
    elif isinstance(callee, Call) and isinstance(callee.callee, terms.Member) and callee.callee.name == "from_queryset":
        made = merged(resolver.types(term, context) for term in (callee.callee.receiver, *callee.arguments[:1]))
    else:
        made = resolver.types(callee, context)
    return [value for value in made if isinstance(value, Instance | External) and _is_rows(resolver, value)]


def _is_rows(resolver: Resolver, value: Instance | External) -> bool:
    lineage = resolver.members.lineage(value, value.context) if isinstance(value, Instance) else [value]
    return any(one.name == "_Rows" or _is_djangos(one, ("Manager", "QuerySet")) for one in lineage)


def _model_of(resolver: Resolver, value: Value) -> Values:
    """For a manager or a query set."""
    if not isinstance(value, Instance | External) or len(value.arguments) != 1 or not _is_rows(resolver, value):
        return ()
    return tuple(model for model in type_argument(value, 0) if _is_model(resolver, model))


def _rows_of(resolver: Resolver, models: Values, context: Context) -> Values:
    return resolver.evaluation.standard("_Rows", (Known(models),), context) if models else ()


def _installed(resolver: Resolver, use: terms.Member, context: Context) -> list[Entity]:
    """Managers take their methods from `QuerySet`."""
    modules = context.file.rules.module(resolver, context.file, Import("django.db.models.query", 0))
    classes = merged(
        resolver.members.get(module, "QuerySet", context) for module in modules if isinstance(module, Module)
    )
    return [
        member
        for one in classes
        if isinstance(one, Static)
        for member in resolver.members.find(one.instance, use, context)
    ]
