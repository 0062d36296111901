"""A rename's edits, and the occurrences that it leaves."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ctxe_index.base.paths import folder_of
from ctxe_index.base.source import Source
from ctxe_index.indexing.view import View
from ctxe_index.model.answers import Declaration, Occurrence
from ctxe_index.model.edits import Edit, edited
from ctxe_index.model.facts import TYPE_KINDS
from ctxe_index.queries.navigation.accounting import Account, account_for
from ctxe_index.queries.navigation.navigator import Navigator
from ctxe_index.queries.rename.conflicts import check
from ctxe_index.queries.rename.editing import Editor
from ctxe_index.queries.rename.family import family_of, files_to_read
from ctxe_index.queries.rename.sites import Position, Site, position_of, sites_of
from ctxe_index.queries.rename.subject import Refusal, Subject, checked_name, place
from ctxe_index.queries.text.mentions import Mention, MentionKind

MAX_MENTIONS = 20_000
_OVERRIDE = re.compile(r"(?<![\w.])(?:override|@Override|@override)\b")


class Left(NamedTuple):
    """An occurrence that may mean the subject, and is not renamed."""

    path: str
    line: int
    kind: Literal["possible", "respelled"] | MentionKind
    """A respelled one is a certain use under a name that is derived from the subject's, such as a getter's."""
    found: Occurrence | Mention


class Plan(NamedTuple):
    old: str
    new: str
    edits: list[Edit]
    """Sorted by position."""
    texts: Mapping[str, Source]
    """Of the edited files, as they will be."""
    left: list[Left]
    included: int
    """How many of the edits the caller took in."""
    declarations: list[Position]
    """Of all that is renamed, such as overrides."""
    account: Account
    cautions: list[str]


def plan_rename(
    view: View, navigator: Navigator, subject: Subject, to: str, include: Callable[[str, int], bool] | None = None
) -> Plan:
    """`include` chooses, by path and line, among what would be left. Raises Refusal."""
    old, new, resolver = subject.name, checked_name(subject, to), navigator.resolver
    sites = sites_of(view, resolver, old, files_to_read(view, subject, old))
    family, unchecked = family_of(view, resolver, subject, sites)
    sides: dict[Position, list[Site]] = {}
    for site in family:
        sides.setdefault(site.position, []).append(site)
    account = _account(view, navigator, subject)
    _check_conventions(view, subject, new, family, account)
    keys = {site.position: site for site in sites if site.is_shorthand and site.is_key == subject.is_member}
    left, included = [], 0
    for each, position in _left(view, subject, account, sites, sides):
        if position and include and include(each.path, each.line):
            sides[position] = [keys[position]] if position in keys else []
            included += 1
        else:
            left.append(each)
    editor = Editor(view, resolver, old, new)
    renames = {position: editor.rename(position, sides[position]) for position in sorted(sides)}
    edits = [renamed.edit for renamed in renames.values()]
    by_path: dict[str, list[Edit]] = {}
    for edit in edits:
        by_path.setdefault(edit.path, []).append(edit)
    texts = {path: Source.from_buffer(edited(_text(view, path), own)) for path, own in by_path.items()}
    check(view, subject, new, family, renames, texts, navigator.shortfall)
    declarations = [
        site.position for site in family if site.is_member or (site.homes and not (site.is_import or site.is_key))
    ]
    cautions = list(_cautions(subject, new, account))
    cautions += [f"Not searched for values passed as a look-alike type: {unchecked} files."] * bool(unchecked)
    return Plan(subject.sigil + old, subject.sigil + new, edits, texts, left, included, declarations, account, cautions)


def _account(view: View, navigator: Navigator, subject: Subject) -> Account:
    name = subject.sigil + subject.name
    if subject.is_alias:  # Every occurrence in its file that is not renamed is a mention.
        return account_for(view, navigator, name, (), subject.position[0].__eq__, MAX_MENTIONS)
    positions = [position_of(target) for target in subject.targets if target.in_project]
    return account_for(view, navigator, name, positions, None, MAX_MENTIONS)


def _left(
    view: View, subject: Subject, account: Account, sites: Sequence[Site], renamed: Mapping[Position, object]
) -> list[tuple[Left, Position | None]]:
    """Each with the position of the name, where it could be taken in."""
    found: dict[Position, tuple[Left, Position | None]] = {}
    lines: dict[str, list[str]] = {}

    def line_of(path: str, line: int) -> str | None:
        if path not in lines:
            source = view.source(path)
            lines[path] = source.lines if source else []
        return lines[path][line - 1] if line <= len(lines[path]) else None

    full, skip = subject.sigil + subject.name, len(subject.sigil)
    derived = {name for target in subject.targets for name in target.file.rules.other_names(target)}
    for use in (*account.possible, *(via.use for via in account.via), *account.certain):
        position = use.path, use.line, use.column + skip
        is_spelled = (line_of(*use[:2]) or "").encode().startswith(full.encode(), use.column) and use.name == full
        if is_spelled:
            found[position] = Left(use.path, use.line, "possible", use), position
        elif use.name in derived or use.name.casefold() == full.casefold():  # Any other is an alias.
            found[position] = Left(use.path, use.line, "respelled", use), None
    for mention in account.mentions.listed:
        path, hit, kind = mention
        text, start = line_of(path, hit.line), hit.cut + hit.column
        position = path, hit.line, (len(text[:start].encode()) if text else start) + skip
        found[position] = Left(path, hit.line, kind, mention), position if text else None
    # A key that no type declares, as in a literal of unknown type, may be the member too.
    for site in sites if subject.is_member else ():
        is_undeclared = site.meanings <= {site.position} if site.is_literal_key else site.is_key and not site.meanings
        if is_undeclared and not site.foreign:
            end = site.position[2] + len(subject.name.encode())
            use = Occurrence(*site.position, end, subject.name, "write", None)
            found[site.position] = Left(use.path, use.line, "possible", use), site.position
    return [each for position, each in found.items() if position not in renamed]


def _check_conventions(view: View, subject: Subject, new: str, family: Sequence[Site], account: Account) -> None:
    """What the resolver does not model."""
    meaning, where = subject.rules.naming.capital_means, place(subject.position)
    if meaning and subject.name[0].isupper() != new[0].isupper() and not subject.sigil:
        home = folder_of(position_of(subject.targets[0])[0])
        outside = next((site.position for site in family if folder_of(site.position[0]) != home), None)
        if meaning == "exported" and outside:
            raise Refusal(f"to {new} is not exported, but {place(outside)} uses {subject.name} from another package")
        if meaning != "exported" and not any(
            target.binding.kind in ("method", "function") for target in subject.targets
        ):
            raise Refusal(f"to {new} changes the case of the first letter, which decides if {where} is {meaning}")
    if subject.is_member and not account.bases and account.external_bases:
        for each in account.declarations:
            if _OVERRIDE.search(_header(view, each)):
                base = account.external_bases[0]
                raise Refusal(
                    f"{subject.name} at {place(each[:3])} overrides a member of {base}, which is not the project's"
                )


def _header(view: View, declaration: Declaration) -> str:
    return "\n".join(_text(view, declaration.path).split("\n")[declaration.start_line - 1 : declaration.line])


def _cautions(subject: Subject, new: str, account: Account) -> Iterator[str]:
    if subject.is_member and account.external_bases and not account.bases:
        yield f"{account.external_bases[0]}, a base outside the project, may use it by its name."
    elif account.decorators and not account.certain:
        yield f"{account.decorators[0].lstrip('#[')} may hand it to code that uses its name."
    for each in account.declarations:
        stem = each.path.rpartition("/")[2].partition(".")[0]
        is_namesake = stem.replace("_", "").casefold() == subject.name.casefold()
        if subject.rules.naming.file_named_after_type and each.kind in TYPE_KINDS and is_namesake:
            yield f"No file is moved: rename {each.path} yourself, to match {new}."


def _text(view: View, path: str) -> str:
    source = view.source(path)
    return source.text if source else ""
