"""The item types of collections, where the text leaves them to inference."""

from itertools import zip_longest

from ctxe_index.model import terms
from ctxe_index.model.terms import Call, Term

_COLLECTIONS = ("Vec", "VecDeque", "BinaryHeap", "HashSet", "BTreeSet", "HashMap", "BTreeMap")
FILLING = ("push", "push_back", "push_front", "insert")


def filled(collection: Term | None, items: list[Term | None]) -> Term | None:
    """A collection that starts empty holds what is first put into it."""
    kind = _empty_collection(collection)
    count = 2 if kind.endswith("Map") else 1
    return terms.standard(kind, *map(terms.type_of, items[-count:])) if kind and len(items) >= count else collection


def _empty_collection(value: Term | None) -> str:
    """The `Vec` of `vec![]`, `Vec::new()` and their like, or ""."""
    match value:
        case Call(terms.Member("new" | "default" | "with_capacity", receiver=terms.Name(name) | terms.Member(name))):
            return name if name in _COLLECTIONS else ""
    return "Vec" if value == terms.standard("Vec", None) else ""


def collected(written: Term | None, items: Term | None) -> Term | None:
    """What `collect::<Written>()` gives. A `_` in it stands for what the iterator yields."""
    if not isinstance(written, terms.Apply):
        return terms.typed(written) if written else items
    name, first, item = terms.last_name(written), written.arguments[0], terms.element(items)
    if name in ("Result", "Option") or (name.endswith("Result") and len(written.arguments) == 1):
        inner = collected(first, terms.standard("Vec", terms.type_of(terms.unwrap(item))))
        return terms.typed(terms.apply(written.generic, [terms.type_of(inner), *written.arguments[1:]]))
    parts = [terms.item(item, 0), terms.item(item, 1)] if name.endswith("Map") else [item]
    arguments = [given or terms.type_of(part) for given, part in zip_longest(written.arguments, parts)]
    return terms.typed(terms.apply(written.generic, arguments))
