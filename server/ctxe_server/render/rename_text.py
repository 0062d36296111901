"""The text of a rename: its edits in short, and what it left in full."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ctxe_index.base.tokens import estimate_tokens
from ctxe_server.render.budget import budget_for, fits, shares
from ctxe_server.render.text import by_folder, counted, folder_lines, shown
from ctxe_server.render.use_list import Row, Section, UseList

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View
    from ctxe_index.queries.rename.plan import Left, Plan

EDIT_TOKENS = 150
"""The edits are certain, so their places fill only a budget that was raised."""
NAMED_OTHERS = 3
TITLES = {
    "respelled": "Left, though certain, since they spell it differently; edit them yourself",
    "possible": "Left, possible uses",
    "code": "Left, mentions in code, strings and configs",
    "comment": "Left, in comments and docs",
    "document": "Left, in comments and docs",
}


def left_counts(plan: Plan) -> str:
    kinds = Counter(each.kind for each in plan.left)
    mentions = kinds["code"] + kinds["comment"] + kinds["document"] + plan.account.mentions.unlisted.total()
    counts = {"use spelled differently": kinds["respelled"], "possible use": kinds["possible"], "mention": mentions}
    return ", ".join(
        counted(count, noun, noun.replace("use", "uses") if "use" in noun else None)
        for noun, count in counts.items()
        if count
    )


def remarks_on(plan: Plan) -> list[str]:
    """What the lists do not say."""
    remarks = list(plan.cautions)
    if unlisted := plan.account.mentions.unlisted:
        remarks.append(f"{counted(unlisted.total(), 'more mention')}, too many to list: {by_folder(unlisted, 4)}")
    renamed = set(plan.declarations)
    others = [each for each in plan.account.others if each and each.container and each[:3] not in renamed]
    if others and any(each.container and each.kind != "parameter" for each in plan.account.declarations):
        named = ", ".join(dict.fromkeys(f"{each.container}.{each.name}" for each in others[:NAMED_OTHERS]))
        more = f" and {len(others) - NAMED_OTHERS} more" * (len(others) > NAMED_OTHERS)
        remarks.append(f"Members of unrelated types keep the name: {named}{more}")
    return list(map(shown, remarks))


class RenameText:
    def __init__(self, view: View, plan: Plan, rows: Sequence[tuple[Left, Row]]) -> None:
        self._plan = plan
        sections: dict[str, list[Row]] = {title: [] for title in TITLES.values()}
        for each, row in rows:
            sections[TITLES[each.kind]].append(row._replace(is_import=False))
        *code, prose = (Section(*item) for item in sections.items())
        self._code, self._prose = UseList(view, code), UseList(view, [prose])

    def within(
        self, heading: str, footer: Sequence[str], budget: int, again: Callable[[int], str] | None, *, is_raised: bool
    ) -> str:
        """`again` is the same call with another budget. Once the files are written, there is none."""
        code, prose = self._code, self._prose
        left = [code.lines(code.count, code.count), prose.lines(prose.count, prose.count * (prose.count <= 3))]
        edits = self._edits(budget // 2 if is_raised else min(EDIT_TOKENS, budget // 4))
        whole = "\n".join([heading, *edits, *left[0], *left[1], *footer])
        if fits(whole, budget):
            return whole
        tail = [
            *footer,
            f"All: {again(budget_for(whole) + EDIT_TOKENS)}" if again else "References to the old name list the rest.",
        ]
        room = max(budget - estimate_tokens("\n".join([heading, *edits, *tail])) - 4, 0)
        needs = [estimate_tokens("\n".join(lines)) for lines in left]
        rooms = shares([needs[0], min(needs[1], room // 5)], room)
        cut = [line for each, own in zip((code, prose), rooms, strict=True) if each.count for line in each.within(own)]
        return "\n".join([heading, *edits, *cut, *tail])

    def _edits(self, budget: int) -> list[str]:
        lines: dict[str, dict[int, None]] = {}
        for edit in self._plan.edits:
            lines.setdefault(edit.path, {})[edit.line] = None
        numbered = folder_lines((path, ":" + ",".join(map(str, own))) for path, own in lines.items())
        for form in (numbered, folder_lines((path, "") for path in lines)):
            if fits("\n".join(form), budget):
                return form
        return [f"Edits by folder: {by_folder((edit.path for edit in self._plan.edits), 6)}"]
