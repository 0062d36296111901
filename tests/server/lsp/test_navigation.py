import asyncio
import os

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from tests.support import write_tree

FILES = {
    "shapes.py": '''
        class Shape:
            def area(self, scale: int) -> int:
                """How *large* it is."""

        class Square(Shape):
            @cached
            def area(self, scale):
                return square(scale)

        def square(side):
            side = side * 1
            return side
        ''',
    "main.py": """
        from shapes import Shape, square
        import os

        def run(shape: Shape, unknown):
            shape.area(square(2))
            unknown.area(os.getcwd())

        square(3)
        """,
}
RICH = lsp.ClientCapabilities(
    text_document=lsp.TextDocumentClientCapabilities(
        definition=lsp.DefinitionClientCapabilities(link_support=True),
        hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown]),
        document_symbol=lsp.DocumentSymbolClientCapabilities(hierarchical_document_symbol_support=True),
    )
)
AT_A_POSITION = [
    "definition",
    "implementation",
    "references",
    "documentHighlight",
    "hover",
    "prepareCallHierarchy",
    "prepareTypeHierarchy",
]


@pytest.fixture
async def session(start, root):
    return await start(write_tree(root, FILES))


async def ask(session, method, path, line, character, *, declarations=False, **options):
    uri = path if ":" in path else session.uri(path)
    params = {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}
    params["context"] = {"includeDeclaration": declarations}
    params = session.client.protocol._converter.structure(params, lsp.METHOD_TO_TYPES[f"textDocument/{method}"][2])
    return await session.client.protocol.send_request_async(f"textDocument/{method}", params, **options)


async def symbols_of(session, uri):
    params = lsp.DocumentSymbolParams(lsp.TextDocumentIdentifier(uri))
    return await session.client.text_document_document_symbol_async(params)


def spots(locations):
    return [f"{each.uri.rpartition('/')[2]} {each.range}" for each in locations]


async def test_definitions_references_and_highlights(session):
    assert spots(await ask(session, "definition", "main.py", 4, 11)) == ["shapes.py 1:8-1:12"]
    assert spots(await ask(session, "implementation", "main.py", 4, 11)) == ["shapes.py 6:8-6:12"]
    uses = ["main.py 0:26-0:32", "main.py 4:15-4:21", "main.py 7:0-7:6", "shapes.py 7:15-7:21"]
    assert spots(await ask(session, "references", "shapes.py", 9, 4)) == uses
    assert spots(await ask(session, "references", "main.py", 7, 0, declarations=True)) == ["shapes.py 9:4-9:10", *uses]
    marks = await ask(session, "documentHighlight", "shapes.py", 11, 12)
    assert [(each.range.start.line, each.kind.name) for each in marks] == [
        (9, "Write"),
        (10, "Write"),
        (10, "Read"),
        (11, "Read"),
    ]


async def test_certain_uses_equal_the_standard_references(session):
    uses = (await session.tool("project_references", symbol="Shape.area"))["uses"]
    assert [(use["line"], use["certain"]) for use in uses] == [(5, True), (6, False)]
    assert spots(await ask(session, "references", "shapes.py", 1, 8)) == ["main.py 4:10-4:14"]


async def test_nothing_is_guessed_and_odd_places_give_empty_answers(session, root):
    outside = write_tree(root.parent, {"outside.py": "def f(): f()\n"}) / "outside.py"
    assert not await ask(session, "definition", "main.py", 5, 13)
    assert not await ask(session, "definition", "main.py", 5, 22)
    strangers = ["untitled:Untitled-1", session.uri("missing.py"), outside.as_uri(), root.as_uri()]
    for place in [("main.py", 99, 0), *((uri, 0, 4) for uri in strangers)]:
        for method in AT_A_POSITION:
            assert not await ask(session, method, *place), (method, place)
    for uri in strangers:
        assert not await symbols_of(session, uri)


async def test_a_column_past_the_end_of_a_line_stands_at_that_end(session, root):
    write_tree(root, {"ends.py": b"from shapes import Shape\r\nfrom shapes import square\r\n"})
    for method in AT_A_POSITION:
        line, end = (1, 25) if method == "prepareCallHierarchy" else (0, 24)
        expected = await ask(session, method, "ends.py", line, end - 1)
        assert expected, method
        for column in (end, end + 1, 2**31 - 1):
            assert await ask(session, method, "ends.py", line, column) == expected, (method, column)


async def test_a_plain_client_gets_plain_forms(session):
    hover = await ask(session, "hover", "main.py", 4, 11)
    text = "def area(self, scale: int) -> int\n\nHow *large* it is."
    assert (hover.contents.kind, hover.contents.value, str(hover.range)) == ("plaintext", text, "4:10-4:14")
    symbols = await symbols_of(session, session.uri("shapes.py"))
    assert [(each.container_name, each.name, each.kind.name, str(each.location.range)) for each in symbols[2:]] == [
        (None, "Square", "Class", "4:6-7:28"),
        ("Square", "area", "Method", "6:8-7:28"),
        (None, "square", "Function", "9:4-11:15"),
    ]


async def test_a_rich_client_gets_links_markdown_and_nesting(start, root):
    session = await start(write_tree(root, FILES), capabilities=RICH)
    [link] = await ask(session, "definition", "main.py", 7, 0)
    assert (str(link.target_range), str(link.target_selection_range)) == ("9:0-11:15", "9:4-9:10")
    hover = await ask(session, "hover", "main.py", 7, 0)
    assert (hover.contents.kind, hover.contents.value) == ("markdown", "```python\ndef square(side)\n```")
    _, square, _ = await symbols_of(session, session.uri("shapes.py"))
    [area] = square.children
    assert (area.detail, str(area.range), str(area.selection_range)) == (
        "def area(self, scale)",
        "5:0-7:28",
        "6:8-6:12",
    )


async def test_hierarchies(session):
    client = session.client
    [square] = await ask(session, "prepareCallHierarchy", "main.py", 7, 0)
    incoming = await client.call_hierarchy_incoming_calls_async(lsp.CallHierarchyIncomingCallsParams(square))
    callers = {str(*call.from_ranges): call.from_ for call in incoming}
    assert {site: item.kind.name for site, item in callers.items()} == {
        "4:15-4:21": "Function",
        "7:0-7:6": "Module",
        "7:15-7:21": "Method",
    }
    outgoing = await client.call_hierarchy_outgoing_calls_async(
        lsp.CallHierarchyOutgoingCallsParams(callers["4:15-4:21"])
    )
    assert {call.to.name: str(*call.from_ranges) for call in outgoing} == {"area": "4:10-4:14", "square": "4:15-4:21"}
    assert not await client.call_hierarchy_incoming_calls_async(
        lsp.CallHierarchyIncomingCallsParams(callers["7:0-7:6"])
    )

    assert not await ask(session, "prepareTypeHierarchy", "main.py", 7, 0)
    [shape] = await ask(session, "prepareTypeHierarchy", "main.py", 3, 16)
    [subtype] = await client.type_hierarchy_subtypes_async(lsp.TypeHierarchySubtypesParams(shape))
    assert subtype.name == "Square"
    assert list(await client.type_hierarchy_supertypes_async(lsp.TypeHierarchySupertypesParams(subtype))) == [shape]


async def test_workspace_symbols_span_all_folders_with_the_exact_first(start, root, tmp_path):
    write_tree(root, {"a.py": "def unsquared(): ...\n", "inner/b.py": "def squares(): ...\n"})
    second = write_tree(tmp_path / "second", {"c.ts": "export function square() {}\n"})
    session = await start(root, second, root / "inner")
    for query, names in [("square", ["square", "squares", "unsquared"]), ("nothing", [])]:
        found = await session.client.workspace_symbol_async(lsp.WorkspaceSymbolParams(query))
        assert [each.name for each in found] == names
    assert len(await session.client.workspace_symbol_async(lsp.WorkspaceSymbolParams(""))) == 3


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
async def test_answers_keep_the_clients_spelling_of_a_folder(start, root, tmp_path):
    (link := tmp_path / "é link").symlink_to(write_tree(root, FILES))
    session = await start(link)
    [location] = await ask(session, "definition", "main.py", 7, 0)
    assert location.uri == (link / "shapes.py").as_uri()


async def test_a_name_with_very_many_uses_can_be_cancelled_while_others_are_served(start, root):
    users = {f"user{number}.py": "from shapes import square\n" + "square(1)\n" * 1000 for number in range(30)}
    session = await start(write_tree(root, FILES | users))
    await session.tool("project_index_status")
    slow = asyncio.ensure_future(ask(session, "references", "shapes.py", 9, 4, msg_id="slow"))
    await asyncio.sleep(0)
    assert len(await symbols_of(session, session.uri("main.py"))) == 1
    session.client.protocol.notify(lsp.CANCEL_REQUEST, lsp.CancelParams("slow"))
    with pytest.raises(JsonRpcException) as caught:
        await slow
    assert caught.value.code == lsp.LSPErrorCodes.RequestCancelled


async def test_an_answer_says_so_where_inference_gave_up(start, root):
    code = "class A:\n    def f(self): return self\n    def g(self): ...\nx = A()" + ".f()" * 300 + "\nx.g\nA().g\n"
    session = await start(write_tree(root, {"a.py": code}))
    note = "Incomplete: inference reached its limit at a.py:5"
    with pytest.raises(JsonRpcException, match=note):
        await ask(session, "definition", "a.py", 4, 2)
    assert (await ask(session, "hover", "a.py", 4, 2)).contents.value == note
    assert len(await ask(session, "documentHighlight", "a.py", 2, 8)) == 2
    assert session.client.messages == []
    assert spots(await ask(session, "references", "a.py", 2, 8)) == ["a.py 5:4-5:5"]
    assert [each.message for each in session.client.messages] == [f"ctxe: {note}"]


@pytest.mark.parametrize("folder", ["project/.venv", "elsewhere"])
async def test_navigation_goes_into_an_installed_package_and_on_within_it(start, root, folder):
    files = {"__init__.py": "from .oven import fire\n", "oven.py": 'def fire(heat):\n    """Hot."""\n'}
    package = write_tree(root.parent / folder / "lib/python3.12/site-packages/kiln", files)
    write_tree(root, {"main.py": "import kiln\nkiln.fire(1)\n"})
    session = await start(root, settings={"environments": [str(root.parent / "elsewhere")]})
    [found] = await ask(session, "definition", "main.py", 1, 6)
    assert found.uri == (package / "oven.py").as_uri()
    assert (await ask(session, "hover", "main.py", 1, 6)).contents.value == "def fire(heat)\n\nHot."
    assert await ask(session, "definition", (package / "__init__.py").as_uri(), 0, 19) == [found]
    assert spots(await ask(session, "references", found.uri, 0, 5)) == ["main.py 1:5-1:9"]
