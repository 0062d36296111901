from textwrap import dedent

import pytest

from tests.index.queries.navigation.fixture import check_definition, check_references

BOX = """
    #- box.py
    class Box:
        def open(self): ...
    #       ^^^^
    class Crate:
        def open(self): ...
    #- main.py
    import copy, functools, typing as t
    from contextlib import contextmanager
    from typing import *
    from box import Box, Crate
"""

WAYS_TO_A_BOX = {
    "constructor": "Box().$0open()",
    "annotation": "def f(box: Box): box.$0open()",
    "optional": "def f(a: t.Optional[Box], b: Box | None, c: Annotated[Box, Crate]): a.$0open, b.$0open, c.$0open",
    "quoted": "def f(a: 'list[Box] | None', b: List['Box']): a[0].$0open, b.pop().$0open",
    "alias": """
        Boxes = dict[str, Box]
        type Pair[T] = tuple[int, T]
        def f(a: Boxes, b: Pair[Box]): a['k'].$0open, b[1].$0open""",
    "class object": "def f(kind: type[Box]): kind().$0open(), type(kind())().$0open()",
    "default": "def f(box=Box()): box.$0open()",
    "inferred return": "def make():\n    return Box()\nmake().$0open()",
    "returned argument": "def same(x):\n    return x\nsame(Box()).$0open()",
    "generic function": "T = TypeVar('T')\ndef head(xs: Iterable[T]) -> T: ...\nhead([Box()]).$0open()",
    "generic class": """
        class Cell[T]:
            def __init__(self, x: T):
                self.x = x
        Cell(Box()).x.$0open()""",
    "generic base": """
        T = TypeVar('T')
        class A(Generic[T]):
            x: T
        class B(A[Box]): ...
        B().x.$0open()""",
    "bound": "T = TypeVar('T', bound='Box')\ndef f(x: T): x.$0open()",
    "attribute": "class A:\n    def f(self): self.box.$0open()\n    def __init__(self): self.box = Box()",
    "property": """
        class A:
            @functools.cached_property
            def box(self): return Box()
        A().box.$0open()""",
    "descriptor": """
        class Field[T]:
            def __get__(self, o, c) -> T: ...
        class A:
            box: Field[Box]
        A().box.$0open()""",
    "self type": """
        class A:
            @classmethod
            def new(cls): return cls()
        class B(A, Box): ...
        B.new().$0open()""",
    "super": "class A(Box):\n    def open(self): super().$0open()",
    "super in an inherited method": """
        class A:
            def get(self): return Box()
        class B(A):
            def get(self): return super().get()
        class C(B): ...
        C().get().$0open()""",
    "diamond": """
        class A(Crate): ...
        class B(Box, Crate): ...
        class C(A, B): ...
        C().$0open()""",
    "overridden annotations": """
        class A:
            def f(self, x: Box): ...
        class B(A):
            def f(self, x): x.$0open()""",
    "loop": "def f(d: dict[Crate, Box]):\n    for i, (k, v) in enumerate(sorted(d.items())): v.$0open()",
    "comprehension": "[b.$0open() for b in [Box() for _ in 'ab']]",
    "narrowed comprehension": "def f(xs): [x.$0open() for x in xs if isinstance(x, Box)]",
    "generator": "def each():\n    yield Box()\nfor b in each(): b.$0open()",
    "await": "async def make(): return Box()\nasync def f(): (await make()).$0open()",
    "with": """
        @contextmanager
        def held():
            yield Box()
        with held() as b: b.$0open()""",
    "except": "try: pass\nexcept Box as error: error.$0open()",
    "unpacking": "crate, box = Crate(), Box()\nbox.$0open()",
    "splat": "def f(d: dict[int, Box]): [*d.values()][0].$0open()",
    "walrus": "if box := Box(): box.$0open()",
    "cast": "def f(x): cast('Box', x).$0open()",
    "copy": "copy.deepcopy(Box()).$0open()",
    "callable": "def f(make: Callable[[], Box]): make().$0open()",
    "reassignment": """
        x = Crate()
        x = Box()
        x.$0open()
        x = Crate()""",
    "other branch": """
        def f(c):
            x = Box()
            if c:
                x = Crate()
            else:
                x.$0open()""",
    "branch that returns": """
        def f(c):
            x = Box()
            if c:
                x = Crate()
                return
            x.$0open()""",
    "isinstance": "def f(x): return isinstance(x, Box) and x.$0open()",
    "early exit": "def f(x: Box | Crate):\n    if isinstance(x, Crate): return\n    x.$0open()",
    "assert": "def f(a):\n    assert isinstance(a.b, Box)\n    a.b.$0open()",
    "type guard": "def is_box(x) -> TypeGuard[Box]: ...\ndef f(x):\n    if is_box(x): x.$0open()",
    "match": "def f(x):\n    match x:\n        case Box() as y: x.$0open(), y.$0open()",
    "global": """
        held = None
        def use(): held.$0open()
        def keep():
            global held
            held = Box()""",
    "overload": """
        @overload
        def f() -> Crate: ...
        @overload
        def f(x) -> Box: ...
        def f(*a): ...
        f(1).$0open()""",
    "metaclass": "class A(metaclass=Box): ...\nA.$0open()",
    "named tuple": """
        class P(NamedTuple):
            crate: Crate
            box: Box
        def f(p: P):
            _, b = p
            b.$0open()""",
    "typed dict": """
        class D(TypedDict):
            crate: Crate
            box: Box
        def f(d: D): d['box'].$0open()""",
    "f-string": "f'{Box().$0open()!r:>{3}}'",
}


@pytest.mark.parametrize("code", WAYS_TO_A_BOX.values(), ids=WAYS_TO_A_BOX)
def test_receiver_is_known_from(code):
    check_definition(dedent(BOX) + dedent(code))


def test_imports_lead_through_aliases_stars_and_packages():
    check_definition("""
        #- shop/__init__.py
        from .geometry import *
        #- shop/geometry.py
        __all__ = ["area"]
        def area(): ...
        #   ^^^^
        #- shop/parts/deep.py
        from ..geometry import area as size
        #- main.py
        import shop.parts.deep
        from shop import geometry as g, ar$0ea
        shop.ar$0ea(), g.ar$0ea(), shop.parts.deep.si$0ze()
    """)


def test_a_star_takes_only_what_all_lists():
    check_definition("""
        #- a.py
        __all__ = ["shown"]
        def hidden(): ...
        #- main.py
        from a import *
        hid$0den()
    """)


def test_outside_names_and_unknown_receivers_lead_nowhere():
    check_definition("""
        #- parse.py
        class Text:
            def quote(self): ...
        def quote(): ...
        #- main.py
        from urllib.parse import quote
        def f(thing):
            quo$0te(), thing.quo$0te(), {}.quo$0te()
    """)


def test_a_class_body_is_unseen_from_its_methods():
    check_definition("""
        #- a.py
        size = 1
        ^^^^
        class A:
            size = si$0ze
            def f(self): return si$0ze
            doubled = [si$0ze for _ in "ab"]
    """)


def test_a_default_belongs_to_the_scope_around():
    check_definition("""
        #- a.py
        def outer(n):
        #         ^
            def inner(n=$0n): return n
            def writer():
                nonlocal n
                $0n = 2
    """)


def test_an_attribute_that_a_base_declares_is_not_declared_again():
    check_definition("""
        #- a.py
        class A:
            name: str
        #   ^^^^
        class B(A):
            def __init__(self):
                self.na$0me = "b"
        B().na$0me
    """)


def test_references_follow_an_alias_that_is_passed_on():
    check_references("""
        #- a.py
        def ar$0ea(): ...
        #- b.py
        from a import area as size
        #             ^^^^    ^^^^
        #- c.py
        from b import size
        #             ^^^^
        si$0ze()  # area
        ^^^^
        def f(size): return size, "area"
        #- d.py
        def area(): ...
        area()
    """)


def test_uses_on_unknown_receivers_are_only_possible():
    check_references("""
        #- a.py
        class A:
            def up$0date(self): ...
        class B:
            def update(self): ...
        A().update(), B().update(), {}.update()
        #   ^^^^^^
        #- unrelated.py
        import os
        from typing import Any
        def f(thing, other: Any):
            thing.update(), os.environ.update(), other.update()
        #         ~~~~~~                               ~~~~~~
    """)


def test_a_named_argument_is_a_use_of_its_parameter():
    check_references("""
        #- a.py
        class A:
            def __init__(self, de$0pth): print(depth)
        #                                    ^^^^^
        #- b.py
        from a import A
        A(depth=1), dict(depth=2)
        # ^^^^^
    """)


def test_later_assignments_to_a_field_are_uses():
    check_references("""
        #- a.py
        class A:
            def __init__(self): self.$0n = 0
            def step(self): self.n = self.n + 1
        #                        ^        ^
    """)


def test_a_constructor_is_used_where_its_class_is_called():
    check_references("""
        #- a.py
        class A:
            def __in$0it__(self): ...
        a: A = A()
        #      ^
    """)


def test_a_module_has_references():
    check_references("""
        #- pkg/__init__.py
        #- pkg/tax.py
        RATE = 1
        #- main.py
        from pkg import t$0ax
        #               ^^^
        tax.RATE
        ^^^
    """)


def test_cycles_end():
    check_definition("""
        #- a.py
        from b import *
        from b import x, B
        class A(B): ...
        def f(): return f().f()
        y = z
        z = y
        #- b.py
        from a import *
        from a import x, A, f, y
        class B(A): ...
        $0x, B().$0missing, f().$0missing, y.$0missing, $0nowhere
    """)


@pytest.mark.parametrize("typed", ["x = (1,", "def g(a,", "if x.", "class", "y = [f(", "s = 'open"])
def test_half_typed_code_costs_only_its_own_statement(typed):
    check_definition(f"""
        #- a.py
        def before():
            {typed}

        class A:
            def run(self): ...
        #       ^^^
            def go(self):
                self.r$0un()

        A().r$0un()
    """)


@pytest.mark.parametrize("rest", ["", "x = = 1"])
def test_a_line_in_brackets_may_be_indented_less_than_its_statement(rest):
    check_references(f"""
        #- a.py
        class K:
            def o$0ne(self):
                b = (1 +  # one
            self.one() or
        #        ^^^
        self.one())
        #    ^^^
                return b

            def two(self):
                {rest}
                return self.one()
        #                   ^^^
    """)


def test_a_star_export_is_found_past_siblings_that_import_it_from_the_package():
    siblings = "".join(f"#- app/models/m{n}.py\nfrom . import Recipe, recipe\n" for n in range(120))
    stars = "".join(f"from .m{n} import *\n" for n in range(120))
    check_definition(f"""
#- app/models/recipe.py
class Recipe: ...
#     ^^^^^^
__all__ = []
__all__.append("Recipe")
{siblings}#- app/models/late.py
from app import Rec$0ipe
#- app/models/__init__.py
from .recipe import *
{stars}from .late import *
#- app/__init__.py
from .models import Recipe
#- main.py
from app.models import $0Recipe, recipe
recipe.$0Recipe
""")
