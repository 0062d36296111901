"""An instance and its class may each have a member of one name, in any language."""

import pytest

from tests.index.queries.navigation.fixture import check_definition

CASES = {
    "typescript instance": """
        //- a.ts
        class Base { name = "" }
        //           ^^^^
        class A extends Base { static name = 1; f() { this.$0name } }
        new A().$0name
    """,
    "typescript class": """
        //- a.ts
        class Base { static make() {} }
        //                  ^^^^
        class A extends Base { make() {} static f() { this.$0make(); super.$0make() } }
        A.$0make
    """,
    "typescript, the other side is outside": """
        //- a.ts
        class A extends Error { static message = ""; name = "" }
        new A().$0message; A.$0name
    """,
    "javascript constructor function": """
        //- a.js
        function Old() { this.size = 1 }
        Old.kind = 2; Old.prototype.run = function () {};
        new Old().$0kind; Old.$0run; Old.$0size
    """,
    "javascript literal mixed into a class": """
        //- a.js
        class A {}
        Object.assign(A, { run() {} });
        //                 ^^^
        A.$0run
    """,
    "python metaclass": """
        #- a.py
        class Meta(type):
            name: str
        #   ^^^^
        class A(metaclass=Meta):
            def __init__(self): self.name = 1
        A.$0name
    """,
    "python class method": """
        #- a.py
        class A:
            @classmethod
            def load(cls): cls.name = 1
        #                      ^^^^
        A.$0name
    """,
    "kotlin instance": """
        //- a.kt
        open class Base { val name = 1 }
        //                    ^^^^
        class A : Base() {
            companion object { val name = 2 }
            fun f(a: A) = a.$0name + $0name
        }
    """,
    "kotlin inherited companion": """
        //- a.kt
        open class Base {
            companion object { val name = 2 }
        //                         ^^^^
        }
        class A : Base() {
            fun f() = $0name + Base.$0name
        }
    """,
    "java": """
        //- A.java
        interface I { static void name() {} }
        interface J { default void name() {} }
        //                         ^^^^
        class A implements I, J { void f(A a) { a.$0name(); $0name(); } }
    """,
    "c#": """
        //- a.cs
        class A { public static void Run() {} }
        static class E { public static void Run(this A a) {} }
        //                                  ^^^
        class U { void F(A a) { a.$0Run(); } }
    """,
    "rust": """
        //- a.rs
        struct A;
        trait T { fn name(&self) {} }
        //           ^^^^
        impl A { fn name() {} }
        impl T for A {}
        fn f(a: A) { a.$0name(); }
    """,
    "rust typed self": """
        //- a.rs
        struct A;
        impl A { fn name(mut self: Box<Self>) {} }
        //          ^^^^
        fn f(a: Box<A>) { a.$0name(); A::$0name(a); }
    """,
    "swift": """
        //- a.swift
        struct A: Outer { static var description = 1 }
        func f(a: A) { a.$0description }
    """,
    "php": """
        //- a.php
        <?php
        /** @property int $name */
        //                 ^^^^
        class A { static $name; }
        function f(A $a) { $a->$0name; }
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_a_member_is_that_of_the_receivers_side(case):
    check_definition(CASES[case])
