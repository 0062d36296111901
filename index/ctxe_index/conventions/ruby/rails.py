"""Active Record: scopes and associations declare methods, and a relation gives its model's records and scopes."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.base.paths import child_of, folders_above
from ctxe_index.conventions.generated import GeneratedMembers, add_scope
from ctxe_index.languages.ruby import grammar
from ctxe_index.languages.ruby.scopes.ancestry import Ancestry
from ctxe_index.languages.ruby.scopes.rules import RubyRules
from ctxe_index.languages.ruby.scopes.vocabulary import LOOKED_UP, METHOD, SETTER, SINGLETON, RubyNotes, Yielded
from ctxe_index.model import terms
from ctxe_index.model.links import Tree
from ctxe_index.model.record import Binding, Flag, Record, Scope
from ctxe_index.model.terms import NOWHERE, Term, Use
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    Instance,
    Known,
    Static,
    Value,
    Values,
    instance_of,
    preferring,
)
from ctxe_index.syntax.parsing import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_GEM = re.compile(r"\b(?:rails|railties|activerecord|mongoid)\b")
_TO_MANY = ("has_many", "has_and_belongs_to_many")
_MACROS = ("scope", "belongs_to", "has_one", *_TO_MANY)
_PLURALS = {"people": "person", "children": "child", "men": "man", "ies": "y", "ves": "f", "s": "", "es": "", "": ""}
_RELATION = "ActiveRecord::Relation"
_GIVE_A_RELATION = re.compile(
    r"all|none|unscoped?|(re)?where|not|or|and|merge|(re)?order|reverse_order|limit|offset|group|having|distinct"
    r"|includes|preload|eager_load|references|(left_(outer_)?)?joins|lock|readonly|excluding|to_a"
)
_GIVE_A_RECORD = re.compile(r"build|new|sole|(create|take|first|second|last|find(_sole)?(_or_\w+)?(_by)?)!?")
_YIELD_RECORDS = re.compile(r"(find_)?each(_with_\w+)?|(flat_|filter_)?map|select|reject|detect|sum|\w+_by|(any|all)\?")


class Model(Term, frozen=True):
    """An instance of the first of these constants that the project declares."""

    candidates: tuple[Term, ...]


class Relation(Term, frozen=True):
    model: Term


class Query(Term, frozen=True):
    """One of Active Record's own methods, on a model or a relation."""

    method: terms.Member


class Rails(GeneratedMembers, RubyRules):
    def lower(self, source: bytes, extension: str) -> Record:
        record = super().lower(source, extension)
        macros = [use for name in _MACROS for use in record.uses.get(name, ())]
        root = grammar.parse_ruby(source) if macros else None
        for use in macros:
            word = root and root.named_descendant_for_byte_range(use.at, use.at + len(use.name))
            match use:
                case terms.Member(receiver=terms.Static(terms.This(index))) if word and word.parent:
                    _declare(record, record.scopes[index], use, word.parent)
        return record

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        """A `def` of the same name overrides a generated method."""
        found = [e for e in found if Flag.GENERATED not in e.binding.flags or _is_active(resolver, e.context)]
        return super().choose(
            resolver, use, context, preferring(found, lambda e: Flag.GENERATED not in e.binding.flags)
        )

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        model = _model_of_relation(receiver)
        is_query = _GIVE_A_RELATION.fullmatch(use.name) or _GIVE_A_RECORD.fullmatch(use.name)
        found = super().missing_member(resolver, Static(model) if model else receiver, use, context)
        if is_query and not found and (model or _is_model_class(resolver, receiver)):
            return [resolver.stand_in(use.name, Query(use), context)]
        return found

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        match term:
            case Model(candidates):
                named = (value for constant in candidates for value in resolver.types(constant, context))
                return tuple(value for value in named if isinstance(value, Instance))[:1]
            case Relation(model):
                return tuple(_relation_of(instance_of(value)) for value in resolver.types(model, context))
            case Query(method):
                receivers = resolver.values(method.receiver, context)
                models = filter(
                    None, (v.instance if isinstance(v, Static) else _model_of_relation(v) for v in receivers)
                )
                # Calling `Static(value)` gives the value.
                return tuple(Static(m if _GIVE_A_RECORD.fullmatch(method.name) else _relation_of(m)) for m in models)
            case Yielded(method, 0) if _YIELD_RECORDS.fullmatch(method.name):
                if records := tuple(filter(None, map(_model_of_relation, resolver.values(method.receiver, context)))):
                    return records
        return super().evaluate(resolver, term, context, as_type)


def _declare(record: Record, holder: Scope, macro: Use, call: Node) -> None:
    first, *rest = grammar.arguments_of(call) or [call]
    if not (name := grammar.quoted_name(first)) or (macro.name == "scope" and not rest):
        return
    # Lowering took the symbol for a possible use.
    record.uses[name.text] = [use for use in record.uses.get(name.text, ()) if use.at != name.at]

    def method(spelling: str, space: int, returns: Term | None, scope: Scope = holder) -> None:
        flags = Flag.HIDDEN.when(spelling != name.text)
        binding = Binding(spelling, "method", name.at, 0, call.start_byte, call.end_byte, space, flags)
        add_scope(record, binding, scope).returns = returns

    if macro.name == "scope" and holder.owner and holder.owner.kind == "namespace":
        # A concern's scopes go to the classes that include it.
        added = Scope("type", len(record.scopes), holder.index, name.at, name.at)
        record.scopes.append(added)
        RubyNotes.of(record).ancestors.setdefault((holder.index, "included"), []).append(terms.Object(added.index))
        method(name.text, METHOD, Relation(terms.This(added.index)), added)
    elif macro.name == "scope":
        method(name.text, METHOD * SINGLETON, Relation(terms.This(holder.index)))
    elif macro.name in _TO_MANY:
        method(name.text, METHOD | SETTER, Relation(_model(record, macro, name.text, rest)))
        for singular in _singulars(name.text):
            method(f"{singular}_ids", METHOD | SETTER, None)
    else:
        model = _model(record, macro, name.text, rest)
        for form in ("{}", "build_{}", "create_{}", "create_{}!", "reload_{}"):
            method(form.format(name.text), METHOD | SETTER if form == "{}" else METHOD, model)


def _model(record: Record, macro: Use, association: str, arguments: list[Node]) -> Term:
    options = {text_of(pair.children[0]).strip(":"): pair.children[-1] for pair in arguments if pair.type == "pair"}
    if "polymorphic" in options:
        return Model(())
    if written := options.get("class_name") or options.get("source_type"):
        constant: Term | None = terms.Namespace("") if text_of(written)[1:3] == "::" else None
        for word in (
            re.finditer(rb"[A-Z]\w*", written.text or b"") if written.type.endswith(("string", "symbol")) else ()
        ):
            fields = word[0].decode(), written.start_byte + word.start(), macro.scope, LOOKED_UP
            constant = use = terms.Member(*fields, constant) if constant else terms.Name(*fields)
            record.uses.setdefault(use.name, []).append(use)
        return Model((constant,) if constant else ())
    source = grammar.quoted_name(options["source"]) if "source" in options else None
    names = _singulars(source.text if source else association) if macro.name in _TO_MANY else [association]
    return Model(tuple(terms.Name(one.title().replace("_", ""), NOWHERE, macro.scope, LOOKED_UP) for one in names))


def _singulars(plural: str) -> list[str]:
    """All that it may be the plural of."""
    return [plural.removesuffix(ending) + singular for ending, singular in _PLURALS.items() if plural.endswith(ending)]


def _relation_of(model: Value) -> Value:
    return External(_RELATION, (Known((model,)),))


def _model_of_relation(value: Value) -> Value | None:
    return value.arguments[0]()[0] if isinstance(value, External) and value.name == _RELATION else None


def _is_model_class(resolver: Resolver, value: Value) -> bool:
    if not isinstance(value, Static) or not isinstance(value.instance, Instance):
        return False
    bases = (base for step in Ancestry(resolver).of(value.instance) for base in step.owner.scope.bases)
    is_model = any(terms.last_name(terms.path_root(base)) in ("ActiveRecord", "ApplicationRecord") for base in bases)
    return is_model and _is_active(resolver, value.instance.context)


def _is_active(resolver: Resolver, context: Context) -> bool:
    tree = resolver.project.tree
    return any(tree.cached(_depends_on_rails, folder) for folder in folders_above(context.file.path))


def _depends_on_rails(tree: Tree, folder: str) -> bool:
    manifests = [child_of(folder, name) for name in ("Gemfile", "Gemfile.lock", "gems.rb")]
    manifests += [path for path in tree.files_in(folder) if path.endswith(".gemspec")]
    return any(_GEM.search(tree.read(path) or "") for path in manifests)
