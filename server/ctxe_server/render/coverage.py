"""Says where an answer from the index may be missing something."""

from ctxe_index.indexing.view import View
from ctxe_index.queries.health import unparsed_sources, unsupported_code
from ctxe_server.render.text import counted, shown

NAMED_EXTENSIONS = 4


def gaps(view: View, *, unread: bool) -> list[str]:
    """One line on the code of unsupported languages and, with `unread`, the sources with no facts; or nothing."""
    extensions = unsupported_code(view)
    parts = [counted(count, f"{ending} file") for ending, count in extensions.most_common(NAMED_EXTENSIONS)]
    if others := sum(count for _, count in extensions.most_common()[NAMED_EXTENSIONS:]):
        parts.append(f"{others} others")
    causes = [f"{', '.join(parts)} (unsupported language)"] if parts else []
    rows = list(unparsed_sources(view).items()) if unread else []
    if len(rows) == 1:
        causes.append(shown(f"{rows[0][0]} ({rows[0][1]})"))
    elif rows:
        causes.append(f"{len(rows)} unparsed files (the index status names them)")
    return [f"Not searched: {'; '.join(causes)}"] if causes else []
