from tests.index.languages.checks import facts_of, outline, signatures

SOURCE = """
    //! The crate.

    /// A point.
    #[derive(Debug)]
    pub struct Point<T> {
        pub x: T,
    }
    enum Shape { Dot, Line(u8) }
    trait Draw { type Pen; fn draw(&self); }
    impl<T> Draw for &geo::Point<T> {
        fn draw(
            &self, // itself
        ) {
            fn helper() {}
        }
    }
    mod inner { pub static ONE: u8 = 1; }
    macro_rules! twice { ($a:item) => { fn template() {} }; }
"""


def test_symbols():
    assert outline("a.rs", SOURCE) == [
        "struct Point 3-7",
        "  field Point.x 6-6",
        "enum Shape 8-8",
        "  constant Shape.Dot 8-8",
        "  constant Shape.Line 8-8",
        "trait Draw 9-9",
        "  type Draw.Pen 9-9",
        "  method Draw.draw 9-9",
        "namespace impl Draw for &geo::Point<T> 10-16",
        "  method Point.draw 11-15",
        "    function Point.draw.helper 14-14",
        "namespace inner 17-17",
        "  variable inner.ONE 17-17",
        "macro twice 18-18",
    ]


def test_signatures():
    assert signatures("a.rs", SOURCE) == [
        *["pub struct Point<T>", "pub x: T", "enum Shape", "Dot", "Line(u8)", "trait Draw", "type Pen"],
        *["fn draw(&self)", "impl Draw for &geo::Point<T>", "fn draw(&self)"],
        *["fn helper()", "mod inner", "pub static ONE: u8 = 1"],
        "macro_rules! twice",
    ]


def test_items_in_a_macro_call_count_except_inside_a_function():
    source = """
        feature! { pub fn gated() {} }
        lazy! { static ref TABLE: Map = load(); }
        select! { if #[cfg(unix)] { mod unix; } else { mod other; } }
        fn expand() { quote! { fn template() {} } }
    """
    facts = facts_of("a.rs", source)
    assert [(symbol.name, symbol.column) for symbol in facts.symbols] == [("gated", 18), ("TABLE", 19), ("expand", 3)]
    assert [found.specifier for found in facts.imports] == ["unix", "other"]


def test_a_missing_brace_and_newer_syntax_cost_only_their_lines():
    source = """
        impl A {
            fn one<'a>() {
                if x == '{' {
            }
            fn two() {}
        }
        unsafe extern "C" {
            pub safe fn three();
        }
    """
    assert outline("a.rs", source) == [
        "namespace impl A 1-6",
        "  method A.one 2-4",
        "  method A.two 5-5",
        "function three 8-8",
    ]


def test_each_path_of_a_use_is_an_import():
    source = "use a::{self, b::*, c::{d as e}};\nfn f() { use e::g; }\n"
    assert [found.specifier for found in facts_of("a.rs", source).imports] == ["a", "a::b::*", "a::c::d", "a::c::d::g"]


def test_deep_nesting_does_not_exhaust_the_stack():
    assert outline("a.rs", "fn a() {" + "{" * 3000 + "fn b() {}" + "}" * 3001) == [
        "function a 1-1",
        "  function a.b 1-1",
    ]
