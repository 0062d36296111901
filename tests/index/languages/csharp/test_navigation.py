import pytest

from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import check, check_definition, check_references

ITEM = """
//- Item.cs
namespace Shop;
public class Item {
    public string Name() => "";
//                ^^^^
    public static Item Make() => null;
}
//- Box.cs
namespace Shop;
public record Held<H>(int Count, H Value);
public class Box<T> {
    public T Content { get; set; }
    public T this[int at] => default;
    public void Accept(System.Action<T> visit) {}
    public bool TryGet(out T found) => true;
    public string Name() => "";
}
public static class Boxes {
    public static Box<A> Boxed<A>(this A first) => null;
}
//- Use.cs
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Shop;
using static Shop.Item;
class Use<B> : Box<Item> where B : Item {
async void Run(List<Item> items, Dictionary<string, Item> byKey, B bounded, object any, Task<Item> later) {
"""


@pytest.mark.parametrize(
    "code",
    [
        "foreach (var item in items) item.$0Name();",
        'foreach (var pair in byKey) pair.Value.$0Name(); byKey["a"].$0Name();',
        "bounded.$0Name(); ((Item) any).$0Name(); (any as Item)?.$0Name(); (new Item[1])[0].$0Name();",
        "Make().$0Name(); Shop.Item.Make().$0Name(); Content.$0Name(); base.Content.$0Name(); this[0].$0Name();",
        "Make().Boxed().Content.$0Name(); new Box<Item>().Content.$0Name();",
        "Accept(item => item.$0Name());",
        "items.Where(item => true).Select(item => item.Boxed()).First().Content.$0Name();",
        "var names = from item in items select item.$0Name();",
        "if (any is Item item) item.$0Name();",
        "var name = any switch { Box<int> box => box.Name(), Item item => item.$0Name() };",
        "if (TryGet(out var found)) found.$0Name();",
        "(await later).$0Name();",
        "var (count, item) = new Held<Item>(1, null); item.$0Name();",
        "(int Count, Item First) pair = default; pair.First.$0Name();",
        "using var item = Make(); item.$0Name();",
    ],
)
def test_a_receivers_type_is_followed(code):
    check_definition(f"{ITEM}{code}\n}}}}")


def test_the_nearest_namespace_wins_over_a_using():
    check_definition("""
        //- A.cs
        namespace Shop { class Cart {} }
                               ^^^^
        //- B.cs
        namespace Web { class Cart {} }
        namespace Shop { class Cart<T> {} }
        //- Use.cs
        using Web;
        namespace Shop.Orders { class Use { $0Cart cart; global::Shop.$0Cart other; } }
    """)


def test_global_usings_come_from_files_and_from_the_project():
    check_definition("""
        //- Core/Cart.cs
        namespace Shop; class Cart {}
                              ^^^^
        //- One/One.csproj
        <Project><ItemGroup><Using Include="Shop" /></ItemGroup></Project>
        //- One/Use.cs
        class Use { $0Cart cart; }
        //- Two/Two.csproj
        <Project />
        //- Two/Usings.cs
        global using Shop;
        //- Two/Use.cs
        class Use { $0Cart cart; }
    """)


def test_a_partial_class_is_one_class():
    check_definition("""
        //- A.cs
        partial class Cart { int size; }
                                 ^^^^
        //- B.cs
        partial class Cart { int Twice(Cart other) => $0size + other.$0size; }
    """)


def test_arguments_choose_the_overload():
    check_references("""
        //- A.cs
        class A {
            void $0Put(string text) {}
            void Put(int number) {}
            void Put(string text, int times) {}
            void Run(Outside.Thing thing) {
                Put("a"); Put(1); Put("a", 2); Put(text: "b");
                ^^^                            ^^^
                Put(thing.Unknown);
                ~~~
            }
        }
    """)


def test_initializers_and_attributes_are_uses():
    check_references("""
        //- A.cs
        class Cart { public int $0Size { get; set; } }
        class Use { Cart a = new Cart { Size = 1 }, b = new() { Size = 2 }; string c = nameof(Cart.Size); }
                                        ^^^^                    ^^^^                               ^^^^
    """)
    check_definition("""
        //- A.cs
        class AuditAttribute : System.Attribute {}
              ^^^^^^^^^^^^^^
        [$0Audit] class Use {}
    """)


def test_an_unknown_receiver_gets_no_guess():
    check_references("""
        //- A.cs
        class Cart { public void $0Pay() {} }
        class Till { public void Pay() {} }
        class Use { void Run(Cart cart, Till till, dynamic any) { cart.Pay(); till.Pay(); any.Pay(); } }
                                                                       ^^^                    ~~~
    """)


def test_implementations_of_an_interfaces_method():
    check(
        Navigator.implementations,
        """
        //- A.cs
        interface IPriced { int $0Price(); }
        //- B.cs
        class Cart : IPriced { public int Price() => 0; }
                                          ^^^^^
        class Other { public int Price() => 0; }
        """,
    )
