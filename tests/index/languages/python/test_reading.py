import ast
import inspect
from importlib import import_module

import pytest

from ctxe_index.languages.python import extract
from ctxe_index.model.facts import Import
from tests.index.languages.checks import facts_of, outline, signatures


def test_definitions_have_containers_kinds_and_whole_ranges():
    source = '''
        #!/usr/bin/env python
        # What a box is.
        @register(
            size=1,
        )
        class Box:
            depth: int

            def __init__(self, width):
                self.width = local = width

            @property
            def area(self):
                if self.width:
                    async def inner():
                        class Deep:
                            unit = 1

            @area.setter
            def area(self, value): ...
            def open(self):
                """Open it."""
                return 1

        # About nothing.

        def last(): pass
    '''
    assert outline("a.py", source) == [
        "class Box 2-23",
        "  field Box.depth 7-7",
        "  constructor Box.__init__ 9-10",
        "  property Box.area 12-17",
        "    function Box.area.inner 15-17",
        "      class Box.area.inner.Deep 16-17",
        "        field Box.area.inner.Deep.unit 17-17",
        "  property Box.area 19-20",
        "  method Box.open 21-23",
        "function last 27-27",
    ]


def test_variables_in_patterns_and_blocks():
    source = '''
        #: The limit.
        LIMIT = 3
        """At most."""
        a, (b, *c) = d = e.f = g[0] = pair()
        try:
            with lock:
                fast: Final[bool] = True
        except ImportError:
            Id: TypeAlias = int
        type Pair[T] = tuple[T, T]
        type(a).b = 1
        a += 1
    '''
    assert outline("a.py", source) == [
        "constant LIMIT 1-3",
        *(f"variable {name} 4-4" for name in "abcd"),
        "constant fast 7-7",
        "type Id 9-9",
        "type Pair 10-10",
    ]


def test_signatures_are_short_and_free_of_comments():
    source = """
        @cache
        async def fetch(
            url: str,  # where
            mark="#",
        ) -> bytes:  # noqa
            # First.
            pass
        TABLE: dict = {
            1: 2,
        }
    """
    assert signatures("a.py", source) == ['async def fetch(url: str, mark="#") -> bytes', "TABLE: dict = {…"]


def test_columns_count_bytes():
    assert [(s.name, s.line, s.column) for s in facts_of("a.py", "é = ü = 1").symbols] == [("é", 1, 0), ("ü", 1, 5)]


def test_imports_anywhere_but_in_comments_and_strings():
    source = '''
        from __future__ import annotations
        import a.b as c, d
        from .. pkg.mod import (x as y,  # import no
            z)
        from . import *
        def f():
            """import never"""
            for _ in (): import late
    '''
    assert facts_of("a.py", source).imports == [
        Import("__future__", 1, ("annotations",)),
        Import("a.b", 2),
        Import("d", 2),
        Import("..pkg.mod", 3, ("x", "z")),
        Import(".", 5, ("*",)),
        Import("late", 8),
    ]


@pytest.mark.parametrize(
    "body",
    [
        '    x = """\ndef fake():\n    pass\n"""',
        '    x = \\\n"""\n\n"""',
        "    x = [\n1,\n2,\n]",
        "    x = 1\n# aside\n\n    y = 2",
    ],
)
def test_a_body_may_run_on_in_unindented_lines(body):
    symbols = facts_of("a.py", f"def f():\n{body}\ndef g():\n    pass\n").symbols
    assert [(s.name, s.line, s.end_line) for s in symbols] == [("f", 1, 5), ("g", 6, 7)]


@pytest.mark.parametrize("fault", ["x = foo(1,", "x = [(", "if x", "x = 'open", "return )", "$ ?", "import"])
def test_an_error_costs_only_its_statement(fault):
    source = f"""
        class A:
            def broken(self):
                {fault}

            @wraps
            def sound(self):
                from b import c
        AFTER = 1
    """
    assert outline("a.py", source) == [
        "class A 1-7",
        "  method A.broken 2-3",
        "  method A.sound 5-7",
        "constant AFTER 8-8",
    ]
    assert facts_of("a.py", source).imports == [Import("b", 7, ("c",))]


def test_a_broken_header_keeps_its_name():
    source = """
        from a import (b,
        ITEMS = [1,
        @wraps
        def f(a,
            return a
        class B(:
            def m(self): pass
    """
    assert outline("a.py", source) == ["constant ITEMS 2-2", "function f 3-5", "class B 6-7", "  method B.m 7-7"]
    assert facts_of("a.py", source).imports == [Import("a", 1, ("b",))]


@pytest.mark.parametrize("module", ["argparse", "dataclasses", "doctest", "enum", "typing", "unittest.mock"])
def test_definitions_agree_with_the_compiler(module):
    source = inspect.getsource(import_module(module))
    lines = source.split("\n")
    symbols = {(symbol.name, symbol.line): symbol for symbol in extract(source.encode(), ".py").symbols}
    definitions = [node for node in ast.walk(ast.parse(source)) if hasattr(node, "decorator_list")]
    assert len(definitions) > 20
    for node in definitions:
        last = symbols[node.name, node.lineno].end_line
        assert last >= node.end_lineno
        assert all(line.strip()[:1] in ("", "#") for line in lines[node.end_lineno : last])


def test_deep_trees_need_no_recursion():
    source = f"{'(' * 3000}a,{')' * 3000} = 1\n{'b = ' * 3000}1\n"
    assert len(facts_of("a.py", source).symbols) == 3001


def test_a_long_value_keeps_its_range_and_a_long_annotation_or_default_its_text():
    source = """
        TABLE = dict(
            a=1,
        )
        handler: Callable[
            [int], str
        ]
        def f(
            size=max(
                1
            )
        ): ...
    """
    assert outline("a.py", source) == ["constant TABLE 1-3", "variable handler 4-6", "function f 7-11"]
    assert signatures("a.py", source) == ["TABLE = dict(…", "handler: Callable[ [int], str ]", "def f(size=max(1))"]


def test_imported_names_among_comments_and_line_breaks():
    source = """
        from importlib import (  # first, import
            a as b,  # c, d
            # e,
            é,
        )
        from . import \\
            f, \\
            g
        from __future__ import annotations
        from m import *
    """
    assert [found.names for found in facts_of("a.py", source).imports] == [
        ("a", "é"),
        ("f", "g"),
        ("annotations",),
        ("*",),
    ]


@pytest.mark.parametrize("rest", ["", "def broken(:\n"])
@pytest.mark.parametrize("value", ["(1 +\n    2)", "(a or\nb)", "[a.  # why\n\nb]", "(not\n# why\n            a)"])
def test_a_line_in_brackets_may_be_indented_less_than_its_statement(value, rest):
    source = f"class K:\n    def one(self, x={value}):\n        b = {value}\n        import os\n    size = 1\n{rest}"
    facts, extra = extract(source.encode(), ".py"), 2 * value.count("\n")
    found = [(symbol.container, symbol.name, symbol.line, symbol.end_line) for symbol in facts.symbols[:3]]
    assert found == [("", "K", 1, 5 + extra), ("K", "one", 2, 4 + extra), ("K", "size", 5 + extra, 5 + extra)]
    assert facts.imports == [Import("os", 4 + extra)]
    assert "why" not in facts.symbols[1].signature
