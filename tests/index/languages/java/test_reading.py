from tests.index.languages.checks import facts_of, outline, signatures

SHOP = """
package shop;

/** A cart. */
@Deprecated
public sealed class Cart<T extends Item> extends Base implements Priced permits Small {
    static final int LIMIT = 3, SPARE[] = {1};
    @Inject private Clock clock;

    Cart(@Named("a)") int size) {}

    // Adds.
    @Override
    public <R> R add(
        T item, // what
        int... counts
    ) throws Full {
        class Tally { int count; }
        return new Runnable() { public void run() {} };
    }

    record Line(@NonNull T item, int count) { Line {} }
    enum State { OPEN(1) { void close() {} }, PAID; void close() {} }
    interface Priced { int FREE = 0; int price(); }
    @interface Audited { String by() default "me@home"; }
}
"""


def test_symbols_have_containers_and_ranges():
    assert outline("Cart.java", SHOP) == [
        "class Cart 3-25",
        "  constant Cart.LIMIT 6-6",
        "  constant Cart.SPARE 6-6",
        "  field Cart.clock 7-7",
        "  constructor Cart.Cart 9-9",
        "  method Cart.add 11-19",
        "    class Cart.add.Tally 17-17",
        "      field Cart.add.Tally.count 17-17",
        "  class Cart.Line 21-21",
        "    field Cart.Line.item 21-21",
        "    field Cart.Line.count 21-21",
        "    constructor Cart.Line.Line 21-21",
        "  enum Cart.State 22-22",
        "    constant Cart.State.OPEN 22-22",
        "      method Cart.State.OPEN.close 22-22",
        "    constant Cart.State.PAID 22-22",
        "    method Cart.State.close 22-22",
        "  interface Cart.Priced 23-23",
        "    constant Cart.Priced.FREE 23-23",
        "    method Cart.Priced.price 23-23",
        "  interface Cart.Audited 24-24",
        "    method Cart.Audited.by 24-24",
    ]


def test_signatures_leave_out_annotations_comments_and_bodies():
    found = signatures("Cart.java", SHOP)
    assert found[:6] == [
        "public sealed class Cart<T extends Item> extends Base implements Priced permits Small",
        "static final int LIMIT = 3",
        "static final int SPARE[] = {1}",
        "private Clock clock",
        "Cart(int size)",
        "public <R> R add(T item, int... counts) throws Full",
    ]
    assert found[-2:] == ["@interface Audited", 'String by() default "me@home"']


def test_a_file_with_no_class_has_functions():
    assert outline("Main.java", "int count = 1;\nvoid main() {}\n") == ["field count 1-1", "function main 2-2"]


def test_broken_and_newer_syntax_costs_only_its_lines():
    source = """
    import module java.base;
    import a.B;
    class A {
        void first() {
            call(1,
        }
        void second(Object o) { if (o instanceof Shape.Dot(int x)) {} }
    }
    class C {}
    """
    assert outline("A.java", source) == ["class A 3-8", "  method A.first 4-6", "  method A.second 7-7", "class C 9-9"]
    assert [found.specifier for found in facts_of("A.java", source).imports] == ["a.B"]
