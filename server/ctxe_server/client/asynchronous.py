"""The client's methods: one for each tool, and for each standard navigation request."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

from lsprotocol import types as lsp

from ctxe_server.client.session import Session, StrPath

if TYPE_CHECKING:
    from ctxe_index.model.facts import Kind
    from ctxe_server.tools.context import ContextResult
    from ctxe_server.tools.diff import Diff
    from ctxe_server.tools.files import Files
    from ctxe_server.tools.find import Found
    from ctxe_server.tools.imports import Edges, Items
    from ctxe_server.tools.json import JsonPage
    from ctxe_server.tools.map import Map
    from ctxe_server.tools.probe import Probe
    from ctxe_server.tools.read import Reading
    from ctxe_server.tools.refs import Uses
    from ctxe_server.tools.rename import Renaming
    from ctxe_server.tools.savings import Savings
    from ctxe_server.tools.search import Hits
    from ctxe_server.tools.slice import Slice
    from ctxe_server.tools.status import Status


class AsyncClient(Session):
    """A tool's arguments have the names of its schema, and None stands for the default.

    Navigation keeps LSP's ways: lines and characters count from 0, and results are `lsprotocol`'s types.
    """

    async def project_index_status(
        self, *, refresh: bool | None = None, history: int | None = None, root: StrPath | None = None
    ) -> Status:
        return cast("Status", await self._tool("project_index_status", locals()))

    async def project_files(
        self, pattern: str | None = None, *, limit: int | None = None, root: StrPath | None = None
    ) -> Files:
        return cast("Files", await self._tool("project_files", locals()))

    async def project_symbols_find(
        self,
        name: str,
        *,
        kind: Kind | None = None,
        file: StrPath | None = None,
        exact: bool | None = None,
        package: str | None = None,
        ranking: bool | None = None,
        boostFiles: Sequence[StrPath] | None = None,
        limit: int | None = None,
        root: StrPath | None = None,
    ) -> Found:
        return cast("Found", await self._tool("project_symbols_find", locals()))

    async def project_imports(
        self,
        file: StrPath | None = None,
        *,
        direction: Literal["in", "out", "hotspots", "orphans"] | None = None,
        depth: int | None = None,
        limit: int | None = None,
        root: StrPath | None = None,
    ) -> Edges | Items:
        return cast("Edges | Items", await self._tool("project_imports", locals()))

    async def project_read(
        self,
        symbol: str | Sequence[str] | None = None,
        *,
        path: StrPath | Sequence[StrPath] | None = None,
        lines: str | None = None,
        numbered: bool | None = None,
        comments: bool | None = None,
        budget: int | None = None,
        root: StrPath | None = None,
    ) -> Reading:
        return cast("Reading", await self._tool("project_read", locals()))

    async def project_slice_read(
        self,
        path: StrPath,
        *,
        startBytes: int | None = None,
        lengthBytes: int | None = None,
        mode: Literal["window", "tail"] | None = None,
        find: str | None = None,
        re: bool | None = None,
        findFrom: int | None = None,
        contextBefore: int | None = None,
        searchMaxBytes: int | None = None,
        searchBudgetMs: int | None = None,
        root: StrPath | None = None,
    ) -> Slice:
        return cast("Slice", await self._tool("project_slice_read", locals()))

    async def project_json_read(
        self,
        path: StrPath,
        *,
        pointer: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        root: StrPath | None = None,
    ) -> JsonPage:
        return cast("JsonPage", await self._tool("project_json_read", locals()))

    async def project_references(
        self,
        symbol: str | Sequence[str] | None = None,
        *,
        file: StrPath | None = None,
        line: int | None = None,
        within: Sequence[StrPath] | None = None,
        tests: bool | None = None,
        direction: Literal["in", "out"] | None = None,
        depth: int | None = None,
        budget: int | None = None,
        limit: int | None = None,
        root: StrPath | None = None,
    ) -> Uses:
        return cast("Uses", await self._tool("project_references", locals()))

    async def project_search(
        self,
        pattern: str | Sequence[str],
        *,
        fixed: bool | None = None,
        ignoreCase: bool | None = None,
        word: bool | None = None,
        within: Sequence[StrPath] | None = None,
        glob: Sequence[str] | None = None,
        tests: bool | None = None,
        show: Literal["auto", "lines", "code", "files", "counts"] | None = None,
        before: int | None = None,
        after: int | None = None,
        budget: int | None = None,
        limit: int | None = None,
        root: StrPath | None = None,
    ) -> Hits:
        return cast("Hits", await self._tool("project_search", locals()))

    async def project_diff(
        self,
        revision: str | None = None,
        *,
        within: Sequence[StrPath] | None = None,
        budget: int | None = None,
        limit: int | None = None,
        root: StrPath | None = None,
    ) -> Diff:
        return cast("Diff", await self._tool("project_diff", locals()))

    async def project_rename(
        self,
        symbol: str | None = None,
        to: str | None = None,
        *,
        file: StrPath | None = None,
        line: int | None = None,
        include: Sequence[StrPath] | None = None,
        write: bool | None = None,
        recover: Literal["finish", "undo"] | None = None,
        budget: int | None = None,
        root: StrPath | None = None,
    ) -> Renaming:
        return cast("Renaming", await self._tool("project_rename", locals()))

    async def project_map(
        self,
        query: str | None = None,
        *,
        focus: Sequence[StrPath] | None = None,
        budget: int | None = None,
        html: bool | None = None,
        root: StrPath | None = None,
    ) -> Map:
        return cast("Map", await self._tool("project_map", locals()))

    async def project_cost_probe(self, symbol: str, *, root: StrPath | None = None) -> Probe:
        return cast("Probe", await self._tool("project_cost_probe", locals()))

    async def project_savings(
        self,
        *,
        root: StrPath | None = None,
        tool: str | None = None,
        since: str | None = None,
        limit: int | None = None,
    ) -> Savings:
        return cast("Savings", await self._tool("project_savings", locals()))

    async def context_report(
        self,
        log: StrPath | None = None,
        *,
        top: int | None = None,
        window: int | None = None,
        compactRatio: float | None = None,
        compactHeadroom: int | None = None,
        root: StrPath | None = None,
    ) -> ContextResult:
        return cast("ContextResult", await self._tool("context_report", locals()))

    async def definition(self, path: StrPath, line: int, character: int) -> list[lsp.Location]:
        return await self._list(lsp.TEXT_DOCUMENT_DEFINITION, lsp.DefinitionParams(**self._at(path, line, character)))

    async def implementation(self, path: StrPath, line: int, character: int) -> list[lsp.Location]:
        params = lsp.ImplementationParams(**self._at(path, line, character))
        return await self._list(lsp.TEXT_DOCUMENT_IMPLEMENTATION, params)

    async def references(
        self, path: StrPath, line: int, character: int, *, include_declaration: bool = False
    ) -> list[lsp.Location]:
        params = lsp.ReferenceParams(lsp.ReferenceContext(include_declaration), **self._at(path, line, character))
        return await self._list(lsp.TEXT_DOCUMENT_REFERENCES, params)

    async def hover(self, path: StrPath, line: int, character: int) -> lsp.Hover | None:
        params = lsp.HoverParams(**self._at(path, line, character))
        return cast("lsp.Hover | None", await self.request(lsp.TEXT_DOCUMENT_HOVER, params))

    async def document_symbols(self, path: StrPath) -> list[lsp.DocumentSymbol]:
        params = lsp.DocumentSymbolParams(lsp.TextDocumentIdentifier(self._uri(path)))
        return await self._list(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, params)

    async def workspace_symbols(self, query: str) -> list[lsp.SymbolInformation]:
        return await self._list(lsp.WORKSPACE_SYMBOL, lsp.WorkspaceSymbolParams(query))

    async def incoming_calls(self, path: StrPath, line: int, character: int) -> list[lsp.CallHierarchyIncomingCall]:
        asked = map(lsp.CallHierarchyIncomingCallsParams, await self._callables(path, line, character))
        return await self._list(lsp.CALL_HIERARCHY_INCOMING_CALLS, *asked)

    async def outgoing_calls(self, path: StrPath, line: int, character: int) -> list[lsp.CallHierarchyOutgoingCall]:
        asked = map(lsp.CallHierarchyOutgoingCallsParams, await self._callables(path, line, character))
        return await self._list(lsp.CALL_HIERARCHY_OUTGOING_CALLS, *asked)

    async def supertypes(self, path: StrPath, line: int, character: int) -> list[lsp.TypeHierarchyItem]:
        asked = map(lsp.TypeHierarchySupertypesParams, await self._types(path, line, character))
        return await self._list(lsp.TYPE_HIERARCHY_SUPERTYPES, *asked)

    async def subtypes(self, path: StrPath, line: int, character: int) -> list[lsp.TypeHierarchyItem]:
        asked = map(lsp.TypeHierarchySubtypesParams, await self._types(path, line, character))
        return await self._list(lsp.TYPE_HIERARCHY_SUBTYPES, *asked)

    async def _callables(self, path: StrPath, line: int, character: int) -> list[lsp.CallHierarchyItem]:
        params = lsp.CallHierarchyPrepareParams(**self._at(path, line, character))
        return await self._list(lsp.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, params)

    async def _types(self, path: StrPath, line: int, character: int) -> list[lsp.TypeHierarchyItem]:
        params = lsp.TypeHierarchyPrepareParams(**self._at(path, line, character))
        return await self._list(lsp.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY, params)

    async def _tool(self, name: str, given: dict[str, Any]) -> object:
        return await self.call(name, {key: value for key, value in given.items() if key != "self"})

    async def _list(self, method: str, *asked: object) -> list[Any]:
        return [item for params in asked for item in await self.request(method, params) or ()]

    def _at(self, path: StrPath, line: int, character: int) -> dict[str, Any]:
        return {"text_document": lsp.TextDocumentIdentifier(self._uri(path)), "position": lsp.Position(line, character)}
