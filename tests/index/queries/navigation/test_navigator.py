import pytest

from ctxe_index.base.errors import Cancelled
from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import check, check_definition, project
from tests.support import indexed, write_tree

SHAPES = """
    #- shapes.py
    class Shape:
        def area(self): ...
    #- more.py
    from shapes import Shape as Base
    class Polygon(Base):
        def area(self): ...
    #- square.py
    import more
    class Square(more.Polygon):
        def area(self): ...
    class Tile(Square): ...
    class Other:
        def area(self): ...
    $0
"""


def names(declarations):
    return sorted(f"{found.container}.{found.name}".lstrip(".") for found in declarations)


def test_type_hierarchy():
    with project(SHAPES) as (navigator, *_):
        assert names(navigator.subtypes("shapes.py", 1, 6)) == ["Polygon"]
        assert names(navigator.supertypes("square.py", 2, 6)) == ["Polygon"]
        assert names(navigator.implementations("shapes.py", 1, 6)) == ["Polygon", "Square", "Tile"]
        assert names(navigator.implementations("shapes.py", 2, 8)) == ["Polygon.area", "Square.area"]
        assert names(navigator.member("square.py", 4, 6, "area")) == ["Square.area"]
        assert navigator.member("square.py", 4, 6, "missing") == []


def test_an_interface_has_the_classes_that_implement_it():
    check(
        Navigator.implementations,
        """
        //- a.ts
        interface Runner { r$0un(): void }
        class Fast implements Runner { run() {} }
        //                             ^^^
        class Unrelated { run() {} }
        """,
    )


def test_call_hierarchy():
    with project("""
        #- a.py
        def leaf(): ...
        def trunk():
            leaf(), print(leaf), (lambda: leaf())
            def inner(): trunk()
        leaf()$0
    """) as (navigator, *_):
        incoming = {call.other.name: len(call.sites) for call in navigator.incoming_calls("a.py", 1, 4)}
        assert incoming == {"trunk": 2, "a.py": 1}
        assert [(call.other.name, len(call.sites)) for call in navigator.outgoing_calls("a.py", 2, 4)] == [("leaf", 2)]


def test_an_arrow_function_in_a_constant_is_a_caller():
    with project("""
        //- a.ts
        function leaf() {}
        const tr$0unk = () => leaf();
    """) as (navigator, [cursor], *_):
        assert [call.other.name for call in navigator.outgoing_calls(*cursor)] == ["leaf"]
        assert [call.other.name for call in navigator.incoming_calls("a.ts", 1, 9)] == ["trunk"]


def test_a_declaration_has_its_kind_container_and_lines():
    with project("""
        #- a.py
        class A:
            @staticmethod
            def f():
                pass
        A.$0f
    """) as (navigator, [cursor], *_):
        assert navigator.definition(*cursor) == [("a.py", 3, 8, 9, "f", "method", "A", 2, 4)]


def test_highlights_tell_roles_apart():
    with project("""
        #- a.py
        $0n = 1
        n = n()
        n += 1
        def f(n): return n
    """) as (navigator, [cursor], *_):
        assert [use.role for use in navigator.highlights(*cursor)] == ["declaration", "write", "call", "write"]
        assert [(use.name, use.role) for use in navigator.names_on("a.py", 4)] == [
            ("f", "declaration"),
            ("n", "declaration"),
            ("n", "read"),
        ]


@pytest.mark.parametrize(
    ("text", "signature", "doc"),
    [
        (
            '#- a.py\n@cache\nasync def f(\n    a: str = ":",\n) -> int:\n    """Sum.\n\n    More.\n    """\n$0f',
            'async def f(a: str = ":") -> int',
            "Sum.\n\nMore.",
        ),
        ("#- a.py\n# Seconds.\nLIMIT: int = 3\n$0LIMIT", "LIMIT: int = 3", "Seconds."),
        (
            "//- a.ts\n/**\n * Sum.\n */\nexport function f(a: { b: 1 }): { c: 2 } { return a }\n$0f",
            "export function f(a: { b: 1 }): { c: 2 }",
            "Sum.",
        ),
        ("//- a.ts\n// Old.\n\nconst f = (a) => {\n};\n$0f", "const f = (a) =>", ""),
        ("//- a.ts\n/** Of f. */\nfunction f(a: A) { $0a }", "a: A", ""),
    ],
)
def test_hover(text, signature, doc):
    with project(text) as (navigator, [cursor], *_):
        assert navigator.hover(*cursor)[2:] == (signature, doc)


def test_columns_count_bytes():
    check_definition("""
        #- a.py
        face = "😀"; größe = 1
        #           ^^^^^
        print("😀", größe$0)
    """)


@pytest.mark.parametrize(
    "position", [("a.py", 1, 99), ("a.py", 0, 0), ("a.py", 9, 0), ("a.py", 2, 3), ("b.py", 1, 0), ("a.txt", 1, 0)]
)
def test_a_position_on_no_name_has_empty_answers(root, position):
    with indexed(write_tree(root, {"a.py": "x = 1\n# x\nx\n", "a.txt": "x"})) as view:
        navigator = Navigator(view)
        assert navigator.definition(*position) == navigator.highlights(*position) == []
        assert navigator.hover(*position) is None
        assert navigator.references(*position) == ([], [], [])


def test_a_search_can_be_cancelled(root):
    with indexed(write_tree(root, {"a.py": "x = 1\nx\n"})) as view:
        navigator = Navigator(view)
        assert navigator.references("a.py", 1, 0).certain
        view.cancellation.set()
        with pytest.raises(Cancelled):
            navigator.references("a.py", 1, 0)
