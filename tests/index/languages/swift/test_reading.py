from tests.index.languages.checks import outline, signatures

SHOP = """
/// A cart.
@MainActor
public final class Cart<T: Item>: Base {
    static let limit = 3
    var total: Int { 0 }
    init(size: Int) {}
    @discardableResult
    func add(
        _ item: T,
        times count: Int = 1
    ) async throws -> Bool {
        let local = 1
        func tally() {}
    }
    enum State { case open, paid(Int) }
}
protocol Priced { associatedtype Money; func price() -> Money }
extension Cart.State { func close() {} }
struct Line {}
typealias Lines = [Line]
func checkout() {}
"""


def test_symbols_have_containers_and_ranges():
    assert outline("Cart.swift", SHOP) == [
        "class Cart 1-16",
        "  property Cart.limit 4-4",
        "  property Cart.total 5-5",
        "  constructor Cart.init 6-6",
        "  method Cart.add 7-14",
        "    function Cart.add.tally 13-13",
        "  enum Cart.State 15-15",
        "    constant Cart.State.open 15-15",
        "    constant Cart.State.paid 15-15",
        "interface Priced 17-17",
        "  type Priced.Money 17-17",
        "  method Priced.price 17-17",
        "method Cart.State.close 18-18",
        "struct Line 19-19",
        "type Lines 20-20",
        "function checkout 21-21",
    ]


def test_signatures_leave_out_attributes_and_bodies():
    found = signatures("Cart.swift", SHOP)
    assert "public final class Cart<T: Item>: Base" in found
    assert "func add(_ item: T, times count: Int = 1) async throws -> Bool" in found
    assert "case paid(Int)" in found


def test_every_branch_is_read():
    source = """
        struct A {
            #if os(Linux)
            func one() {}
            #else
            func two() {}
            #endif
        }
    """
    assert outline("A.swift", source) == ["struct A 1-7", "  method A.one 3-3", "  method A.two 5-5"]


def test_unknown_syntax_costs_only_its_own_lines():
    source = """
        struct A {
            func before() {}
            futuristic(3) func odd() ~~> @@ Int { let x = match y with | 1 }
            func after() {}
        }
        struct B {}
    """
    assert outline("A.swift", source) == [
        "struct A 1-5",
        "  method A.before 2-2",
        "  method A.odd 3-3",
        "  method A.after 4-4",
        "struct B 6-6",
    ]
