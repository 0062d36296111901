import pytest

from tests.index.queries.navigation.fixture import check_definition, check_references

ITEM = """
//- shop/model.kt
package shop
open class Item(val name: String) {
//                  ^^^^
    companion object { fun make() = Item("") }
}
class Box<T>(val held: T) {
    val name = ""
    fun visit(first: Int = 0, visitor: (T) -> Unit) {}
    operator fun get(index: Int): T = held
}
data class Line(val count: Int, val item: Item)
object Shelf { val top: Item get() = Item.make() }
fun interface Visitor { fun visit(item: Item) }
typealias Items = List<Item>
fun <T> Box<T>.open(): T = held
val Line.first get() = item
fun build(block: Item.() -> Unit) {}
//- use.kt
import shop.*
import shop.Shelf as Rack
val cached by lazy { Item.make() }
fun use(item: Item?, items: Items, byKey: Map<String, Item>, box: Box<Item>, line: Line, any: Any) {
"""


@pytest.mark.parametrize(
    "code",
    [
        'item?.$0name; item!!.$0name; Item("").$0name; Item($0name = ""); Item::$0name',
        "Item.make().$0name; Item.Companion.make().$0name; shop.Item.make().$0name; Rack.top.$0name; cached.$0name",
        "box.held.$0name; box[0].$0name; box.open().$0name; line.first.$0name; Box(item).held.$0name",
        "Box<Item>(null).held.$0name; line.copy(count = 1).item.$0name",
        "item?.let { it.$0name }; item?.also { one -> one.$0name }.$0name",
        'item?.apply { $0name; this.$0name; "$$0name ${$0name}" }; with(line.item) { $0name }; build { $0name }',
        "box.run { held.run { $0name } }; items.forEach { run { it.$0name } }",
        "box.visit { it.$0name }; Visitor { it.$0name }",
        "items.filter { true }.map { Box(it) }.first().held.$0name; items[0].$0name",
        "for (one in items) one.$0name\nfor ((_, one) in byKey) one.$0name",
        "val (count, one) = line\none.$0name; listOf(line).forEach { (_, it) -> it.$0name }",
        "if (any is Item) any.$0name",
        "if (any !is Item || !any.$0name.isEmpty()) return\nany.$0name",
        "when (any) {\nis Box<*> -> any.name\nis Item -> any.$0name\n}",
        "(any as? Item ?: return).$0name",
        'val one = object : Item("") { fun get() = $0name }',
        "fun Item.local() = $0name + this@local.$0name",
        "fun Any.local() { if (this is Item) $0name }",
    ],
)
def test_a_receivers_type_is_followed(code):
    check_definition(f"{ITEM}{code}\n}}")


def test_an_extension_goes_by_its_receiver_and_yields_to_a_member():
    check_references("""
    //- a.kt
    package a
    open class Base
    class Own : Base() { fun show() {} }
    class Plain : Base()
    fun Base.$0show() {}
    fun String.show() {}
    //- b.kt
    package a
    fun use(source: lib.Source) { Plain().show(); Own().show(); "".show(); source.next().show() }
    //                                    ^^^^                                           ~~~~
    fun Plain.other() = show()
    //                  ^^^^
    //- c.kt
    package c
    import a.show as display
    //       ^^^^    ^^^^^^^
    fun use() = a.Plain().display()
    //                    ^^^^^^^
    """)


def test_a_local_hides_the_member_of_an_inner_receiver():
    check_references("""
    //- a.kt
    class Item { var name = "" }
    fun make($0name: String) = Item().apply { this.name = name }
    //                                                  ^^^^
    """)


def test_an_unknown_receiver_makes_an_outer_member_only_possible():
    check_references("""
    //- a.kt
    import lib.Socket
    class Pool {
        fun $0close() {}
        fun use() { Socket().apply { close() }; Socket().also { close() } }
    //                               ~~~~~                      ^^^^^
    }
    """)


def test_overloads_go_by_types_names_and_defaults_across_files():
    check_references("""
    //- a.kt
    fun $0pad(width: Long, fill: Char = ' ') {}
    //- b.kt
    fun pad(text: String) {}
    private fun pad(hidden: Int) {}
    //- c.kt
    fun use() { pad(1); pad("a"); pad(fill = 'x', width = 2) }
    //          ^^^               ^^^
    """)


def test_a_secondary_constructor_is_used_by_the_calls_that_run_it():
    check_references("""
    //- a.kt
    open class A(size: Int) {
        $0constructor(text: String) : this(1)
        constructor() : this("a")
    //                  ^^^^
    }
    class B : A("b")
    //        ^
    val made = listOf(A(1), $0A("c"))
    //                      ^
    """)


def test_what_the_grammar_misreads_is_still_a_use():
    check_references("""
    //- a.kt
    interface $0Sink
    annotation class For(val type: Any)
    @For(Sink::class)
    //   ^^^^
    class Tee(other: Any) : Sink by wrap<Sink>() {
    //                      ^^^^         ^^^^
        fun use() = wrap<Sink>(this)
    //                   ^^^^
    }
    """)


def test_kotlin_uses_java():
    check_references("""
    //- src/main/java/a/User.java
    package a;
    public class User { public String $0getName() { return ""; } }
    //- src/main/kotlin/use.kt
    package a
    fun use(users: List<User>) = users.first().$0name + User().getName()
    //                                         ^^^^          ^^^^^^^
    """)


def test_java_uses_kotlin():
    check_references("""
    //- src/main/kotlin/model.kt
    package a
    class User(val $0name: String) { companion object { fun make() = User("") } }
    object Users { val all = listOf(User("")) }
    fun guest() = User("")
    //- src/main/java/a/Use.java
    package a;
    class Use { void use() {
        new User("").$0getName(); User.Companion.make().getName();
    //               ^^^^^^^                          ^^^^^^^
        Users.INSTANCE.getAll().get(0).getName(); ModelKt.guest().getName();
    //                                 ^^^^^^^                    ^^^^^^^
    } }
    """)


def test_an_expected_declaration_and_its_actual_ones_share_their_uses():
    check_references("""
        //- src/commonMain/Clock.kt
        expect class Clock { fun $0tick(by: Int); fun tick(by: String) }
        fun common(clock: Clock) { clock.tick(1); clock.tick("a") }
                                         ^^^^
        //- src/jvmMain/Clock.kt
        actual class Clock {
            actual fun $0tick(by: Int) {}
            actual fun tick(by: String) {}
        }
        fun jvm(clock: Clock) { clock.tick(1); clock.tick("a") }
                                      ^^^^
        //- other/src/main/Clock.kt
        class Clock { fun tick(by: Int) {} }
        fun other(clock: Clock) { clock.tick(1) }
    """)


def test_an_actual_class_is_taken_where_the_expected_one_is_wanted():
    check_definition("""
        //- src/commonMain/Clock.kt
        expect class Clock
        fun Clock.show() {}
                  ^^^^
        fun String.show() {}
        //- src/jvmMain/Clock.kt
        actual class Clock { fun run() = $0show() }
    """)


def test_a_public_property_has_the_base_type_of_its_object_literal():
    check_definition("""
        //- a.kt
        interface Sink { fun close() }
                             ^^^^^
        class Pipe { val sink = object : Sink { override fun close() {} } }
        fun run(pipe: Pipe) = pipe.sink.$0close()
    """)


@pytest.mark.parametrize(
    "code",
    [
        "context(item: Item) fun f() = item.$0name",
        "class A {\n  context(_: Line, item: Item)\n  @Marked\n  private fun f(size: Int) { item.$0name }\n}",
        "context(box: Box<T>) fun <T : Item> f() = box.held.$0name",
        "context(item: Item) val label: String get() = item.$0name",
        "context(line: Line) fun pick(item: Item) = item\nfun f() = pick(Item.make()).$0name",
        "fun f(block: context(Line) () -> Item) = block().$0name",
    ],
)
def test_context_parameters(code):
    check_definition(f"{ITEM}//- shop/use.kt\npackage shop\n{code}")


def test_a_string_with_several_dollars_has_only_templates_with_as_many():
    check_references("""
        //- a.kt
        val $0cost = 1
        val text = $$"$cost ${cost} $$cost $${cost}"
        //                            ^^^^    ^^^^
    """)
