"""The rules of Python's type system, as libraries use them. Each line that is asked about must reach `Pot.fill`."""

from textwrap import dedent

import pytest

from tests.index.queries.navigation.fixture import check_definition, check_references

HEADER = """
#- main.py
from typing import *
import asyncio, collections, concurrent.futures, contextlib, dataclasses, functools, itertools
T = TypeVar("T"); U = TypeVar("U"); P = ParamSpec("P")
class Pot:
    def fill(self): ...
    #   ^^^^
class Pan:
    def fill(self): ...
pots: list[Pot] = []
"""

CASES = {
    "lambdas get their parameters from their place": """
        sorted(pots, key=lambda pot: pot.$0fill())
        pots.sort(key=lambda pot: pot.$0fill())
        max(pots, key=lambda pot: pot.$0fill()).$0fill()
        min(Pot(), Pot()).$0fill()
        list(map(lambda pot: pot.$0fill(), pots))
        next(filter(lambda pot: pot.$0fill(), pots)).$0fill()
        def each(visit: "Callable[[int, Pot], None] | None" = None): ...
        each(visit=lambda at, pot: pot.$0fill())
        """,
    "a type parameter's bound gives a lambda its parameters": """
        F = TypeVar("F", bound=Callable[[Pot], Any])
        def register(handler: F) -> F: ...
        register(lambda pot: pot.$0fill())
        def either[V: (Pot, int)](value: V):
            value.$0fill()
        """,
    "the first overload that fits is taken": """
        @overload
        def get(kind: str) -> Pan: ...
        @overload
        def get(kind: type[T]) -> T: ...
        @overload
        def get(kind: str, *, big: Literal[False]) -> Pan: ...
        @overload
        def get(kind: str, *, big: Literal[True]) -> Pot: ...
        @overload
        def get(kind: Literal["pan"], size: int) -> Pan: ...
        @overload
        def get(kind: Literal["pot"], size: int) -> Pot: ...
        @overload
        def get(kind: None) -> Pot: ...
        def get(kind, *rest, **named) -> Pan: ...
        get(Pot).$0fill()
        get("a", big=True).$0fill()
        get("pot", 1).$0fill()
        get(None).$0fill()
        """,
    "a descriptor tells its class from an instance": """
        class Column(Generic[T]):
            @overload
            def __get__(self, instance: None, owner) -> Pot: ...
            @overload
            def __get__(self, instance: object, owner) -> T: ...
        class Manager:
            def __get__(self, instance: None, owner: type[T]) -> list[T]: ...
        class Row:
            pot: Column[Pot]
            pan: Column[Pan]
        class Big(Pot):
            objects = Manager()
        Row().pot.$0fill()
        Row.pan.$0fill()
        Big.objects[0].$0fill()
        """,
    "an annotated receiver binds its type variables": """
        class Result(Generic[T]):
            def scalar(self: "Result[tuple[U]]") -> U: ...
        class Maker:
            @classmethod
            def make(cls: type[T]) -> T: ...
            def again(self: T) -> list[T]: ...
        class Big(Maker, Pot): ...
        class Mixin:
            def run(self: Pot):
                self.$0fill()
        result: Result[tuple[Pot]]
        result.scalar().$0fill()
        Big.make().again()[0].$0fill()
        """,
    "an alias takes type arguments": """
        Entity = Union[Type[T], "list[T]"]
        Handler: TypeAlias = Callable[[T], U]
        def query(entity: Entity[U]) -> U: ...
        query(Pot).$0fill()
        handler: Handler[Pan, Pot]
        handler(Pan()).$0fill()
        """,
    "a decorator may return another type": """
        class Task(Generic[P, T]):
            def delay(self, *args: P.args) -> list[T]: ...
            def __call__(self, *args: P.args) -> T: ...
        def task(name) -> Callable[[Callable[P, T]], Task[P, T]]: ...
        def later(function: Callable[P, T]) -> Callable[P, Awaitable[T]]: ...
        def same(function: Callable[P, T]) -> Callable[P, T]: ...
        def untyped(function):
            def wrapper(): return Pan()
            return wrapper
        class lazy(Generic[T]):
            def __init__(self, get: Callable[[Any], T]): ...
            def __get__(self, instance, owner) -> T: ...
        @task("a")
        def one() -> Pot: ...
        @later
        def two() -> Pot: ...
        @same
        @untyped
        def three(value: T) -> T: ...
        class Shelf:
            @lazy
            def top(self) -> Pot: ...
        async def main():
            one.delay()[0].$0fill()
            one().$0fill()
            (await two()).$0fill()
            three(Pot()).$0fill()
            Shelf().top.$0fill()
        """,
    "a protocol is met by members": """
        class Source(Protocol[U, T]):
            def read(self, size: U) -> T: ...
        class Tap:
            def read(self, size: int) -> Pot: ...
            def __iter__(self) -> Iterator[Pot]: ...
            def __await__(self) -> Generator[Any, None, Pot]: ...
        def drain(source: Source[int, T]) -> T: ...
        drain(Tap()).$0fill()
        list(Tap())[0].$0fill()
        async def main():
            (await Tap()).$0fill()
        """,
    "values pass through asyncio, executors and exit stacks": """
        async def load() -> Pot: ...
        @contextlib.asynccontextmanager
        def opened() -> AsyncIterator[Pot]: ...
        class Door:
            def __enter__(self) -> Pot: ...
        asyncio.run(load()).$0fill()
        async def main():
            async with opened() as pot, contextlib.AsyncExitStack() as stack:
                pot.$0fill()
                stack.enter_context(Door()).$0fill()
            for each in await asyncio.gather(*[load() for _ in pots]):
                each.$0fill()
        with concurrent.futures.ThreadPoolExecutor() as pool:
            pool.submit(Pot).result().$0fill()
        """,
    "a dataclass infers its type arguments": """
        @dataclasses.dataclass
        class Box(Generic[T]):
            size: int
            item: T
        Box(1, Pot()).item.$0fill()
        Box(item=Pot(), size=1).item.$0fill()
        """,
    "a typed __getattr__ gives its type": """
        class Rack:
            def __getattr__(self, name) -> Pot: ...
        Rack().any.$0fill()
        """,
    "the branch that type checkers see wins": """
        if TYPE_CHECKING:
            make = Pot
        else:
            make = Pan
        class Shelf:
            if not TYPE_CHECKING:
                top = Pan()
            else:
                top = Pot()
        Shelf().top.$0fill()
        """,
    "type parameters have defaults": """
        class Tray[A = Pot]:
            def top(self) -> A: ...
        class Stack[A: (int, str) = int, B = Pot]:
            last: B
        V = TypeVar("V", default=Pot)
        class Old(Generic[V]):
            item: V
        Tray().top().$0fill()
        Stack().last.$0fill()
        Old().item.$0fill()
        """,
    "a call makes a class with typed fields": """
        Pair = NamedTuple("Pair", [("pan", Pan), ("pot", "Pot")])
        Options = TypedDict("Options", {"pot": Pot}, total=False)
        pan, pot = Pair(1, 2)
        pot.$0fill()
        Pair(1, 2).pot.$0fill()
        Options()["pot"].$0fill()
        """,
}


@pytest.mark.parametrize("name", CASES)
def test_a_value_keeps_its_type(name):
    check_definition(HEADER + dedent(CASES[name]))


def test_a_namedtuples_fields_are_declared_in_its_string():
    check_references("""
        #- main.py
        from collections import namedtuple
        Point = namedtuple("Point", "x, $0y")
        class Place(namedtuple("Place", ["x", "y"])): ...
        Point(x=1, y=2).$0y
        #          ^    ^
        Place(1, 2).y
    """)


def test_a_named_argument_reaches_a_field_through_a_librarys_constructor():
    check_definition("""
        #- .venv/lib/python3.12/site-packages/models.py
        class Model:
            def __init__(self, /, **data): ...
        #- main.py
        from models import Model
        class Pot(Model):
            size: int
        #   ^^^^
        Pot($0size=1)
    """)


def test_a_named_argument_reaches_its_parameter_through_a_decorator():
    check_definition("""
        #- main.py
        class Command:
            def __call__(self, *args, **named) -> int: ...
        def command(function) -> Command: ...
        @command
        def fire(heat): ...
        #        ^^^^
        fire($0heat=1)
    """)
