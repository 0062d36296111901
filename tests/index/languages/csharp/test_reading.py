from tests.index.languages.checks import outline, signatures

SHOP = """
namespace Shop.Carts;

/// <summary>A cart.</summary>
[Serializable]
public partial class Cart<T> : Base, IPriced where T : Item
{
    public const int Limit = 3, Spare = 1;
    public event Action Changed;
    public int Count { get; private set; }
    public T this[int at] => items[at];
    public Cart(int size) : base(size) {}
    ~Cart() {}
    [Obsolete("a)")]
    public async Task<R> Add<R>(
        T item,
        params int[] counts)
    {
        int Tally() => 0;
    }
    int IPriced.Price() => 0;
    public static Cart<T> operator +(Cart<T> a, T b) => a;
    public record Line(T Item, int Count);
    enum State { Open, Paid }
}
public delegate void Handler(int code);
"""


def test_symbols_have_containers_and_ranges():
    assert outline("Cart.cs", SHOP) == [
        "namespace Shop.Carts 1-25",
        "  class Shop.Carts.Cart 3-24",
        "    constant Shop.Carts.Cart.Limit 7-7",
        "    constant Shop.Carts.Cart.Spare 7-7",
        "    field Shop.Carts.Cart.Changed 8-8",
        "    property Shop.Carts.Cart.Count 9-9",
        "    property Shop.Carts.Cart.this 10-10",
        "    constructor Shop.Carts.Cart.Cart 11-11",
        "    method Shop.Carts.Cart.~Cart 12-12",
        "    method Shop.Carts.Cart.Add 13-19",
        "      function Shop.Carts.Cart.Add.Tally 18-18",
        "    method Shop.Carts.Cart.Price 20-20",
        "    method Shop.Carts.Cart.operator + 21-21",
        "    class Shop.Carts.Cart.Line 22-22",
        "      property Shop.Carts.Cart.Line.Item 22-22",
        "      property Shop.Carts.Cart.Line.Count 22-22",
        "    enum Shop.Carts.Cart.State 23-23",
        "      constant Shop.Carts.Cart.State.Open 23-23",
        "      constant Shop.Carts.Cart.State.Paid 23-23",
        "  type Shop.Carts.Handler 25-25",
    ]


def test_signatures_leave_out_attributes_and_bodies():
    found = signatures("Cart.cs", SHOP)
    assert "public partial class Cart<T> : Base, IPriced where T : Item" in found
    assert "public async Task<R> Add<R>(T item, params int[] counts)" in found
    assert "public Cart(int size)" in found


def test_every_branch_is_read_but_a_dead_one():
    source = """
        class A {
        #if NET8
            void New() {}
        #elif false
            void Dead() {}
        #else
            void Old() {}
        #endif
        }
    """
    assert outline("A.cs", source) == ["class A 1-9", "  method A.New 3-3", "  method A.Old 7-7"]


def test_branches_that_split_a_declaration_cost_nothing():
    source = """
        #if NET8
        class A : INew {
        #else
        class A : IOld {
        #endif
            void Run() {}
        }
    """
    assert outline("A.cs", source) == ["class A 2-7", "  method A.Run 6-6"]


def test_unknown_syntax_costs_only_its_own_lines():
    source = """
        class A {
            void Before() {}
            void Odd() { var x = match y with | 1 -> @@ ; }
            void After() {}
        }
        class B {}
    """
    assert {"  method A.Before 2-2", "  method A.After 4-4", "class B 6-6"} <= set(outline("A.cs", source))
