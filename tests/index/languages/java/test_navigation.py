import pytest

from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import check, check_definition, check_references, project

ITEM = """
//- shop/Item.java
package shop;
public class Item {
    public String name() { return ""; }
//                ^^^^
    public static Item make() { return null; }
}
//- shop/Box.java
package shop;
public class Box<T> {
    public interface Visitor<V> { void visit(V value); }
    public record Held<H>(int count, H item) {}
    public T get() { return null; }
    public void accept(Visitor<T> visitor) {}
    public static <A> Box<A> of(A first) { return null; }
    public String name() { return ""; }
}
//- Use.java
import java.util.*;
import shop.*;
import static shop.Item.make;
class Use<B extends Item> extends Box<Item> {
void use(List<Item> items, Map<String, ? extends Item> byKey, Item[] array, B bounded, Object any, Held<Item> held) {
"""


@pytest.mark.parametrize(
    "code",
    [
        "for (var item : items) item.$0name();",
        "for (var entry : byKey.entrySet()) entry.getValue().$0name();",
        "array[0].$0name(); bounded.$0name(); ((Item) any).$0name();",
        "make().$0name(); shop.Item.make().$0name(); get().$0name(); super.get().$0name();",
        "Box.of(make()).get().$0name(); new Box<Item>().get().$0name();",
        "accept(item -> item.$0name()); Visitor<Item> visitor = item -> { item.$0name(); };",
        "items.stream().map(Box::of).count(); items.stream().filter(item -> true).map(Item::$0name);",
        "items.stream().map(item -> Box.of(item)).forEach(box -> box.get().$0name());",
        "if (any instanceof Item item) item.$0name();",
        "if (!(any instanceof Item item)) return; item.$0name();",
        "switch (any) { case Box box -> box.name(); case Item item -> item.$0name(); }",
        "held.item().$0name(); if (held instanceof Held<Item>(int count, var item)) item.$0name();",
        "new Item() { void run() { $0name(); Use.this.get().$0name(); } };",
        "try (var item = make()) { item.$0name(); }",
    ],
)
def test_a_receivers_type_is_followed(code):
    check_definition(f"{ITEM}{code}\n}}}}")


OVERLOADS = """
class Base { void put(Base base) {} void put(char letter) {} }
class A extends Base {
void put(int number) {}
void put(long wide) {}
void put(String text) {}
void put(Object any) {}
void put(A own) {}
void put(int[] numbers) {}
void put(Runnable task) {}
void put(java.util.Collection<A> several) {}
void put(int first, String... rest) {}
void put(char overriding) {}
"""


@pytest.mark.parametrize(
    ("arguments", "parameter"),
    [
        ("1", "int number"),
        ("(short) 1 + 'a'", "int number"),
        ("1L << 2", "long wide"),
        ("'a'", "char overriding"),
        ("1.0", "Object any"),
        ("Integer.valueOf(1)", "Object any"),
        ('1 + "a"', "String text"),
        ("toString()", "String text"),
        ("this", "A own"),
        ("new Base()", "Base base"),
        ("new int[1]", "int[] numbers"),
        ("new long[1]", "Object any"),
        ("() -> {}", "Runnable task"),
        ("new java.util.ArrayList<A>()", "java.util.Collection<A> several"),
        ('1, "a", "b"', "int first"),
    ],
)
def test_the_most_specific_overload_is_meant(arguments, parameter):
    source = f"//- A.java{OVERLOADS}void use() {{ $0put({arguments}); }} }}"
    with project(source) as (navigator, (cursor,), _, _):
        (found,) = navigator.definition(*cursor)
        assert source.split("\n")[found.line][found.column :].startswith(f"put({parameter}")


def test_a_call_that_may_run_several_overloads_is_a_possible_use():
    check_references("""
    //- a/Log.java
    package a;
    public class Log {
        public static void $0say(String text) {}
        public static void say(int code) {}
    }
    //- Use.java
    import static a.Log.say;
    //                  ^^^
    class Use { void use(lib.Source source) { say("a"); say(1); say(source.next()); source.next().say("a"); } }
    //                                        ^^^               ~~~                               ~~~
    """)


def test_a_constructor_is_used_by_the_calls_that_run_it():
    check_references("""
    //- A.java
    class A {
        $0A(int size) {}
        A(String text) { this(1); }
    //                   ^^^^
    }
    //- B.java
    class B extends A {
        B() { super(1); new A("a"); new $0A(2); }
    //        ^^^^^                     ^
    }
    """)


def test_a_class_is_used_by_its_constructions():
    check_references("""
    //- A.java
    class $0A { A() {} }
    //- B.java
    class B { A a = new A(); }
    //        ^         ^
    """)


def test_a_field_a_method_and_a_local_of_one_name_are_apart():
    check_references("""
    //- A.java
    class Base { private int size; }
    class A {
        int $0size;
        int size() { return size; }
    //                      ^^^^
        void set(int size) { this.size = size + size(); }
    //                            ^^^^
        void test(Object any) { if (any instanceof Integer size) { size++; } size++; }
    //                                                                       ^^^^
        class Inner extends Base { int get() { return size; } }
    //                                                ^^^^
    }
    """)


def test_an_import_hides_the_package_and_the_package_hides_a_wildcard():
    check_references("""
    //- a/List.java
    package a;
    public class $0List {}
    //- a/Own.java
    package a;
    import java.util.*;
    class Own { List list; }
    //          ^^^^
    //- a/Imported.java
    package a;
    import java.util.List;
    class Imported { List list; a.List own; }
    //                            ^^^^
    //- b/Other.java
    package b;
    class Other { List list; }
    """)


def test_a_package_spans_source_roots_and_the_nearest_module_wins():
    check_definition("""
    //- one/src/main/java/a/Config.java
    package a; class Config {}
    //- two/src/main/java/a/Config.java
    package a; class Config {}
    //               ^^^^^^
    //- two/src/test/java/a/Check.java
    package a; class Check { $0Config config; }
    """)


def test_a_case_label_is_a_constant_of_the_subjects_enum():
    check_references("""
    //- A.java
    enum Door { $0OPEN }
    enum Shop { OPEN }
    class A { void use(Door door, Shop shop) {
        switch (door) { case OPEN: } switch (shop) { case OPEN -> {} }
    //                       ^^^^
    } }
    """)


def test_a_component_is_used_through_its_accessor():
    check_references("""
    //- A.java
    record Point(int $0x) { Point { assert x > 0; } }
    //                                   ^
    class A { int use(Point point) { return point.x(); } }
    //                                            ^
    """)


def test_implementations_include_anonymous_classes_and_enum_constants():
    check(
        Navigator.implementations,
        """
        //- Task.java
        interface Task { void $0run(); }
        //- A.java
        class A { Task task = new Task() { public void run() {} }; }
        //                                             ^^^
        enum B implements Task { ONE { public void run() {} } }
        //                                         ^^^
        """,
    )
