"""Says where an answer from the index may be missing something."""

from collections import Counter

from ctxe_index.view import View
from ctxe_server.tools.text import counted, shown

NAMED_EXTENSIONS = 4


def gaps(view: View, *, unread: bool) -> list[str]:
    """One line on the code of unsupported languages and, with `unread`, the sources with no facts; or nothing."""
    extensions = Counter(sorted(view.store.unsupported_extensions()))
    parts = [counted(count, f"{ending} file") for ending, count in extensions.most_common(NAMED_EXTENSIONS)]
    if others := sum(count for _, count in extensions.most_common()[NAMED_EXTENSIONS:]):
        parts.append(f"{others} others")
    causes = [f"{', '.join(parts)} (unsupported language)"] if parts else []
    rows = [row for row in view.store.unread_sources() if row.path not in view.overlay] if unread else []
    if len(rows) == 1:
        causes.append(shown(f"{rows[0].path} ({rows[0].reason})"))
    elif rows:
        causes.append(f"{len(rows)} unparsed files (the index status names them)")
    return [f"Not searched: {'; '.join(causes)}"] if causes else []
