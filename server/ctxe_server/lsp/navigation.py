"""Definition, implementation, references, highlights and hover."""

from collections.abc import Sequence

from lsprotocol import types as lsp

from ctxe_index.indexing.barrier import EARLY
from ctxe_index.model.answers import Declaration, Hover, Occurrence
from ctxe_index.model.languages import Language
from ctxe_index.queries.navigation.navigator import Navigator
from ctxe_server.lsp.asking import Json, about_position, declared
from ctxe_server.lsp.markdown import code_block, doc_as_markdown
from ctxe_server.lsp.places import Cursor, Places
from ctxe_server.lsp.server import Server
from ctxe_server.render.shortfalls import shortfall_lines


async def definition(ls: Server, params: lsp.DefinitionParams) -> list[Json]:
    as_links = declared(ls, "text_document.definition.link_support")

    def answer(navigator: Navigator, cursor: Cursor, places: Places) -> Sequence[object]:
        return _targets(places, navigator.definition(*cursor), as_links=as_links)

    return await about_position(ls, params.text_document.uri, params.position, answer, EARLY)


async def implementation(ls: Server, params: lsp.ImplementationParams) -> list[Json]:
    as_links = declared(ls, "text_document.implementation.link_support")

    def answer(navigator: Navigator, cursor: Cursor, places: Places) -> Sequence[object]:
        return _targets(places, navigator.implementations(*cursor), as_links=as_links)

    return await about_position(ls, params.text_document.uri, params.position, answer)


async def references(ls: Server, params: lsp.ReferenceParams) -> list[Json]:
    def answer(navigator: Navigator, cursor: Cursor, places: Places) -> list[lsp.Location]:
        found = navigator.references(*cursor, possible=False)
        names: list[Declaration | Occurrence] = [*found.declarations] if params.context.include_declaration else []
        return list(map(places.location, [*names, *found.certain]))

    return await about_position(ls, params.text_document.uri, params.position, answer)


async def highlights(ls: Server, params: lsp.DocumentHighlightParams) -> list[Json]:
    kinds = lsp.DocumentHighlightKind

    def answer(navigator: Navigator, cursor: Cursor, places: Places) -> list[lsp.DocumentHighlight]:
        return [
            lsp.DocumentHighlight(
                places.name_range(name), kinds.Write if name.role in ("declaration", "write") else kinds.Read
            )
            for name in navigator.highlights(*cursor)
        ]

    return await about_position(ls, params.text_document.uri, params.position, answer, EARLY, quietly=True)


async def hover(ls: Server, params: lsp.HoverParams) -> Json:
    takes_markdown = lsp.MarkupKind.Markdown in (declared(ls, "text_document.hover.content_format") or ())

    def answer(navigator: Navigator, cursor: Cursor, places: Places) -> list[lsp.Hover]:
        found = navigator.hover(*cursor)
        left_out = shortfall_lines(navigator.shortfall, refused=False)
        if not found:
            return [lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, "\n".join(left_out)))] if left_out else []
        found = found._replace(doc="\n\n".join(filter(None, [found.doc, *left_out])))
        language = places.view.types.language(found.declaration.path)
        return [lsp.Hover(_markup(found, language, takes_markdown), places.name_range(found.subject))]

    hovers = await about_position(ls, params.text_document.uri, params.position, answer, EARLY, quietly=True)
    return next(iter(hovers), None)


def _targets(places: Places, found: Sequence[Declaration], *, as_links: bool | None) -> Sequence[object]:
    if not as_links:
        return list(map(places.location, found))
    return [
        lsp.LocationLink(places.uri(each.path), places.whole_range(each.path, each), places.name_range(each))
        for each in found
    ]


def _markup(found: Hover, language: Language | None, takes_markdown: bool) -> lsp.MarkupContent:
    if not takes_markdown:
        return lsp.MarkupContent(lsp.MarkupKind.PlainText, f"{found.signature}\n\n{found.doc}".rstrip())
    code = code_block(found.signature, language.name if language else "")
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, f"{code}\n\n{doc_as_markdown(found.doc)}".rstrip())
