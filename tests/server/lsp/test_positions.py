import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types as lsp

from ctxe_server.lsp.positions import UNITS, byte_column, client_column, edited, to_units
from tests.support import write_tree

LINES = st.text("aé中😀\f\u2028 ", max_size=8)
ENCODINGS = st.sampled_from(sorted(UNITS))


@given(LINES, LINES, ENCODINGS)
def test_columns_survive_a_round_trip(head, tail, encoding):
    units, column = to_units(head, encoding), len(head.encode())
    assert byte_column(head + tail, units, encoding) == column
    assert client_column(head + tail, column, encoding) == units


def test_a_column_inside_a_character_stands_before_it_and_one_past_the_end_at_the_end():
    assert [byte_column("a😀", units, "utf-16") for units in range(5)] == [0, 1, 1, 5, 5]


@pytest.mark.parametrize("encoding", sorted(UNITS))
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_edit_past_the_end_of_a_line_keeps_the_line_end(newline, encoding):
    def edit(*edges):
        span = lsp.Range(lsp.Position(*edges[:2]), lsp.Position(*edges[2:]))
        change = lsp.TextDocumentContentChangePartial(range=span, text="+")
        return edited(newline.join(["a😀", "bc", "d"]), change, encoding).split(newline)

    assert edit(0, 1, 0, 2**31 - 1) == ["a+", "bc", "d"]
    assert edit(1, 3, 1, 9) == ["a😀", "bc+", "d"]
    assert edit(0, 9, 1, 1) == ["a😀+c", "d"]
    assert edit(2, 9, 2, 9) == ["a😀", "bc", "d+"]


@given(st.lists(LINES, min_size=1, max_size=4), st.sampled_from(["\n", "\r\n", "\r"]), ENCODINGS, st.data())
def test_a_ranged_edit_equals_slicing(lines, newline, encoding, data):
    places = [(row, column) for row, line in enumerate(lines) for column in range(len(line) + 1)]
    edges = sorted(data.draw(st.sampled_from(places)) for _ in range(2))
    start, end = (len(newline.join([*lines[:row], lines[row][:column]])) for row, column in edges)
    span = lsp.Range(*(lsp.Position(row, to_units(lines[row][:column], encoding)) for row, column in edges))
    text, change = newline.join(lines), lsp.TextDocumentContentChangePartial(range=span, text="new")
    assert edited(text, change, encoding) == text[:start] + "new" + text[end:]


@pytest.mark.parametrize("encoding", sorted(UNITS))
async def test_positions_on_the_wire(start, root, encoding):
    first, third = "\ufeffmark = '😀'; é = 1", "print('😀\u2028', é)"
    write_tree(root, {"a.py": f"{first}\r\n\f\r\n{third}\r\n".encode(), "b.py": "\ufefffrom a import é\n".encode()})
    general = lsp.GeneralClientCapabilities(position_encodings=[encoding])
    session = await start(root, capabilities=lsp.ClientCapabilities(general=general))
    session.open("a.py")

    def span(row, line):
        column = to_units(line[: line.index("é")], encoding)
        return lsp.Range(lsp.Position(row, column), lsp.Position(row, column + to_units("é", encoding)))

    async def references(position):
        context = lsp.ReferenceContext(include_declaration=True)
        params = lsp.ReferenceParams(context=context, text_document=session.document("a.py"), position=position)
        return [location.range for location in await session.client.text_document_references_async(params)]

    # An editor drops the mark of a file that it opens later, so that of b.py does not count.
    expected = [span(0, first), span(2, third), span(0, "from a import é")]
    assert session.capabilities.position_encoding == encoding
    assert await references(expected[0].start) == await references(expected[1].end) == expected

    column = expected[1].start.character
    session.change("a.py", "'中😀', ", (2, column, 2, column))
    moved = span(2, "print('😀\u2028', '中😀', é)")
    assert await references(moved.start) == [expected[0], moved, expected[2]]
