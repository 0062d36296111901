"""project_rename: renames a symbol and all that must keep its name. It writes only when asked."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, NotRequired, TypedDict

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.model.answers import Occurrence
from ctxe_index.queries.names import own_name
from ctxe_index.queries.text.mentions import word_pattern
from ctxe_server.calls import naming
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import DEFAULT_BUDGET, Result, Tool, argument, budget_argument, root_argument
from ctxe_server.calls.filters import MAX_PATHS, path_filter
from ctxe_server.calls.journal import journal_of, unfinished_note
from ctxe_server.calls.subject import Asked, Subject, Unsettled, asked_by, subject_of
from ctxe_server.inputs.paths import PLACE
from ctxe_server.render.coverage import unsearched_for_name
from ctxe_server.render.places import Place
from ctxe_server.render.rename_text import RenameText, left_counts, remarks_on
from ctxe_server.render.shortfalls import shortfall_lines
from ctxe_server.render.text import counted, shown
from ctxe_server.render.use_list import Quoter

if TYPE_CHECKING:
    from ctxe_index.indexing.rewriting import Rewrite
    from ctxe_index.indexing.view import View
    from ctxe_index.queries.rename.plan import Plan

_LINES = re.compile(r"(.+):(\d{1,9}(?:-\d{1,9})?(?:,\d{1,9}(?:-\d{1,9})?)*)")


@attrs.frozen
class Arguments:
    symbol: str | None = argument("name, Class.method or path:line", None, positional=True, everyday=True)
    to: str | None = argument("the new name", None, positional=True, everyday=True)
    file: str | None = argument("narrows symbol", None, everyday=True)
    line: int | None = argument("in file: a declaration, or a use to resolve", None, minimum=1, everyday=True)
    include: tuple[str, ...] = argument(
        "also rename what would be left in these: paths, globs, path:3,7-9", (), everyday=True
    )
    write: bool = argument("change the files; without it, a preview", False, everyday=True)
    recover: Literal["finish", "undo"] | None = argument("for a rename that was killed while it wrote", None)
    budget: int = budget_argument(everyday=False)
    root: str | None = root_argument()


class EditEntry(TypedDict):
    file: str
    line: int
    column: int
    old: str
    new: str


class LeftEntry(TypedDict):
    file: str
    line: int
    column: int
    container: NotRequired[str]
    context: str
    kind: str


class Renaming(Result):
    edits: list[EditEntry]
    left: list[LeftEntry]
    written: bool
    candidates: NotRequired[list[Place]]


class _Prepared(NamedTuple):
    result: Renaming
    """As it is once the files are written, where that was asked."""
    title: str = ""
    rewrites: Sequence[Rewrite] = ()


def run(arguments: Arguments, call: Call) -> Renaming:
    from ctxe_index.indexing.rewriting import Unfinished, rewrite  # Every bridge loads this module to list it.

    places = [symbol for symbol in [arguments.symbol] if symbol and PLACE.fullmatch(symbol)]
    call.enter(arguments.root, arguments.file, *places)
    root = call.root
    assert root
    try:
        if arguments.recover:
            return _recover(root, arguments, call)
        if journal_of(root).exists():
            raise Unfinished("no other can start")
        asked = asked_by(call, arguments.symbol, arguments.file, arguments.line)
        if not arguments.to:
            raise InputError("to is required: the new name")
        result, title, rewrites = call.query(lambda view: _prepare(view, asked, arguments, call))
        if arguments.write:
            rewrite(journal_of(root), title, rewrites, call.cancellation)
    except Unfinished as error:
        raise InputError(f"{error}: {unfinished_note(root, in_shell=call.in_shell)}") from None
    return result


def _recover(root: Path, arguments: Arguments, call: Call) -> Renaming:
    from ctxe_index.indexing.rewriting import recover

    if arguments.symbol or arguments.to:
        raise InputError("recover takes no symbol; give it alone")
    done = recover(journal_of(root), "new" if arguments.recover == "finish" else "old", call.cancellation)
    call.enter(str(root) if arguments.root else None)  # For its notes.
    if done is None:
        return Renaming(text="No rename is unfinished.", edits=[], left=[], written=False)
    count = done.files - len(done.skipped)
    lines = [f"{'Finished' if arguments.recover == 'finish' else 'Undid'} {done.title} in {counted(count, 'file')}."]
    if done.skipped and not count:
        lines = [f"{done.title} could not be applied to any file, so none was changed; ask for it again."]
    elif done.skipped:
        lines.append(f"Changed by others meanwhile, so left as they are: {', '.join(done.skipped)}")
    return Renaming(text="\n".join(map(shown, lines)), edits=[], left=[], written=bool(count))


def _prepare(view: View, asked: Asked, arguments: Arguments, call: Call) -> _Prepared:
    from ctxe_index.indexing.rewriting import rewrites_of
    from ctxe_index.queries.navigation.navigator import Navigator
    from ctxe_index.queries.rename.plan import plan_rename
    from ctxe_index.queries.rename.subject import subject_at

    navigator = Navigator(view)
    found = subject_of(view, navigator, call, asked)
    if isinstance(found, Unsettled) and found.undeclared and asked.file and asked.line:
        # An alias of something outside the project has no declaration, but can be renamed.
        on_line = navigator.names_on(call.listed_file(view, asked.file, "file"), asked.line)
        if use := next((each for each in on_line if each.name == found.undeclared), None):
            place = Place(name=use.name, kind="variable", file=use.path, line=use.line, endLine=use.line)
            found = Subject(place, use.name, [use[:3]])
    if isinstance(found, Unsettled):
        return _Prepared(_unsettled(found, asked, arguments, call))
    subjects = [subject for position in found.positions if (subject := subject_at(view, navigator, position))]
    if not subjects:
        raise InputError(shown(f"symbol {found.label} in {found.place['file']} is no name of code, so edit it as text"))
    subject = subjects[0]._replace(targets=[target for each in subjects for target in each.targets])
    if asked.name and own_name(asked.name).lstrip("$") not in (subject.name.lstrip("$"), subject.sigil + subject.name):
        raise InputError(f"symbol {asked.name} is not declared; did you mean {found.label}?")
    inclusion = _Inclusion(view, call, arguments.include)
    plan = plan_rename(view, navigator, subject, (arguments.to or "").strip(), inclusion.takes)
    inclusion.check()
    rewrites: list[Rewrite] = []
    if arguments.write:
        if unsaved := next(filter(view.is_unsaved, plan.texts), None):
            raise InputError(f"{unsaved} has unsaved text, so no file was changed; save it, or rename in the editor")
        digests = {path: source.digest for path in plan.texts if (source := view.source(path))}
        rewrites = rewrites_of(view.root, plan.edits, digests)
    navigator.shortfall.unread.clear()  # Such a file was still searched as text.
    missing = unsearched_for_name(view, plan.account.mentions.matches, word_pattern(plan.old), is_empty=False)
    notes = [*found.notes, *remarks_on(plan), *shortfall_lines(navigator.shortfall), *missing]
    label = plan.old if subject.is_alias else found.label
    title = f"{label} → {plan.new}"
    return _Prepared(_result(view, plan, title, notes, arguments, call), title, rewrites)


def _unsettled(found: Unsettled, asked: Asked, arguments: Arguments, call: Call) -> Renaming:
    text = naming.candidate_list(call, asked.name, found.message, found.places, call.room_in(arguments.budget))
    if arguments.write or not found.places:
        raise InputError("nothing was renamed. " + "; ".join(text.split("\n")))
    return Renaming(
        text=text, edits=[], left=[], written=False, candidates=list(found.places[: call.settings.max_hits])
    )


def _result(view: View, plan: Plan, title: str, notes: list[str], arguments: Arguments, call: Call) -> Renaming:
    quoter = Quoter(view, call.settings.max_context_len)
    rows = [
        (each, quoter.use(each.found) if isinstance(each.found, Occurrence) else quoter.mention(each.found))
        for each in plan.left
    ]
    facts = [
        f"{counted(len(plan.edits), 'edit')} in {counted(len(plan.texts), 'file')}",
        f"{len(plan.declarations)} of them declarations" * (len(plan.declarations) > 1),
        f"{plan.included} included" * bool(plan.included),
    ]
    verb, left = "Renamed" if arguments.write else "Would rename", left_counts(plan)
    heading = shown(f"{verb} {title}: {', '.join(filter(None, facts))}. {f'Left: {left}' if left else 'Nothing left'}")
    if not arguments.write:
        taking = ", and include with a path or path:line for what is left" * bool(plan.left)
        notes.append(f"Nothing was written. To apply it, add write{taking}.")

    def again(budget: int) -> str:
        changed = {"budget": budget, "root": call.root_to_name}
        return call.continuation(TOOL.name, **attrs.asdict(arguments, recurse=False) | changed)

    room, is_raised = call.room_in(arguments.budget), arguments.budget > DEFAULT_BUDGET
    text = RenameText(view, plan, rows).within(
        heading, notes, room, None if arguments.write else again, is_raised=is_raised
    )
    result = Renaming(text=text, edits=[], left=[], written=arguments.write)
    for path, line, column, old, new in plan.edits:
        at = quoter.use(Occurrence(path, line, column, column, old, "read", None)).column
        result["edits"].append(EditEntry(file=path, line=line, column=at + 1, old=old, new=new))
    for each, row in rows:
        entry = LeftEntry(file=row.path, line=row.line, column=row.column + 1, context=row.text, kind=each.kind)
        result["left"].append(entry | {"container": row.container} if row.container else entry)
    return result


class _Inclusion:
    """The items of `include`. One that takes nothing in is an error, since its line may have moved."""

    def __init__(self, view: View, call: Call, items: Sequence[str]) -> None:
        if len(items) > MAX_PATHS:
            raise InputError(f"include takes at most {MAX_PATHS} items; name their files or folders")
        self._tests = {}
        for item in filter(None, items):
            found = None if view.is_file(call.project_path(item, "include")) else _LINES.fullmatch(item)
            try:
                is_file = path_filter(view, call, [found[1] if found else item])
            except InputError as error:
                raise InputError(re.sub("^within", "include", str(error))) from None
            for span in found[2].split(",") if found else [""]:
                first, _, last = span.partition("-")
                lines = range(int(first), int(last or first) + 1) if span else None
                self._tests[f"{found[1]}:{span}" if found else item] = is_file, lines
        self._unused = dict.fromkeys(self._tests)

    def takes(self, path: str, line: int) -> bool:
        taking = [
            item
            for item, (is_file, lines) in self._tests.items()
            if (lines is None or line in lines) and is_file and is_file(path)
        ]
        for item in taking:
            self._unused.pop(item, None)
        return bool(taking)

    def check(self) -> None:
        for item in self._unused:
            raise InputError(f"include {item} holds nothing that is left and can be taken in; preview without it")


TOOL = Tool(
    "project_rename",
    "Rename a symbol with its uses and overrides. It only previews, unless write is true.",
    Arguments,
    run,
)
