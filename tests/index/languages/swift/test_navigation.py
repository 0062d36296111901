import pytest

from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import check, check_definition, check_references

ITEM = """
//- Item.swift
class Item {
    func name() -> String { "" }
//       ^^^^
    static func make() -> Item { Item() }
}
//- Box.swift
enum Outcome { case found(Item), missing }
class Box<T> {
    var content: T
    subscript(at: Int) -> T { content }
    func accept(_ visit: (T) -> Void) {}
    func name() -> String { "" }
}
func boxed<A>(_ first: A) -> Box<A> { fatalError() }
//- Use.swift
class Use<B: Item>: Box<Item> {
func run(items: [Item], byKey: [String: Item], bounded: B, thing: Any, maybe: Item?, outcome: Outcome) async throws {
"""


@pytest.mark.parametrize(
    "code",
    [
        "for item in items { item.$0name() }",
        'for (_, item) in byKey { item.$0name() }\nbyKey["a"]?.$0name()',
        "items[0].$0name()\nitems.first?.$0name()\nbounded.$0name()\n_ = (thing as! Item).$0name()",
        "Item.make().$0name()\nItem().$0name()\ncontent.$0name()\nsuper.content.$0name()\nself[0].$0name()",
        "boxed(Item()).content.$0name()",
        "accept { item in item.$0name() }",
        "items.filter { _ in true }.forEach { item in item.$0name() }",
        "if let item = maybe { item.$0name() }\nmaybe!.$0name()",
        "guard let maybe else { return }\nmaybe.$0name()",
        "switch outcome {\ncase .found(let item): item.$0name()\ndefault: break\n}",
        "let (_, item) = (1, Item())\nitem.$0name()",
        "let item = try await Item.make()\nitem.$0name()",
    ],
)
def test_a_receivers_type_is_followed(code):
    check_definition(f"{ITEM}{code}\n}}\n}}")


def test_a_module_sees_its_own_names_and_those_it_imports():
    check_definition("""
        //- Sources/Core/Cart.swift
        public struct Cart {}
                      ^^^^
        //- Sources/Core/Same.swift
        let a: $0Cart
        //- Sources/Other/Cart.swift
        public struct Cart {}
        //- Sources/App/main.swift
        import Core
        let b: $0Cart
        let c: Core.$0Cart
    """)


def test_a_private_name_stays_in_its_file():
    check_references("""
        //- A.swift
        private func $0helper() {}
        func a() { helper() }
                   ^^^^^^
        //- B.swift
        private func helper() {}
        func b() { helper() }
    """)


def test_extensions_add_members():
    check_definition("""
        //- Priced.swift
        protocol Priced {}
        extension Priced { func tax() {} }
                                ^^^
        //- Cart.swift
        struct Cart {}
        //- Conformance.swift
        extension Cart: Priced { func pay() { $0tax() } }
        //- Use.swift
        func run(cart: Cart) { cart.$0tax() }
    """)


def test_labels_choose_the_overload():
    check_references("""
        //- A.swift
        struct Cart {
            func $0add(item: Int) {}
            func add(all: [Int]) {}
            func run() { add(item: 1); add(all: []) }
                         ^^^
        }
    """)


def test_a_leading_dot_takes_the_type_of_its_place():
    check_references("""
        //- A.swift
        enum State { case $0open }
        enum Door { case open }
        func show(_ state: State) {}
        func run(door: Door) -> State {
            show(.open)
                  ^^^^
            if door == .open { return .open }
                                       ^^^^
        }
    """)


def test_an_unknown_receiver_gets_no_guess():
    check_references("""
        //- A.swift
        struct Cart { func $0pay() {} }
        struct Till { func pay() {} }
        func run(cart: Cart, till: Till) { cart.pay(); till.pay(); outside().pay() }
                                                ^^^                          ~~~
    """)


def test_implementations_of_a_requirement():
    check(
        Navigator.implementations,
        """
        //- A.swift
        protocol Priced { func $0price() }
        //- B.swift
        struct Cart: Priced { func price() {} }
                                   ^^^^^
        struct Other { func price() {} }
        """,
    )
