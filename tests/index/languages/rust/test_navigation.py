import pytest

from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import check, check_definition, check_references

ITEM = """
//- lib.rs
use std::{collections::HashMap, ops::Deref, sync::{Arc, Mutex}};
struct Item { name: u8 }
//            ^^^^
struct Other { name: u8 }
struct Pair(Other, Item);
enum Event<T> { One(Other, T), Named { held: T } }
impl Deref for Pair { type Target = Item; }
struct Walk;
impl Iterator for Walk { type Item = Item; }
impl Item { fn new() -> Self {} async fn load() -> Result<Self, Other> {} }
fn each<F>(f: F) where F: Fn(&Item) {}
fn f(all: Vec<Item>, one: Option<&Item>, pair: Pair, event: Event<Item>, map: HashMap<Other, Arc<Mutex<Item>>>) {
"""


@pytest.mark.parametrize(
    "code",
    [
        "Item::new().clone().$0name",
        "Item::load().await?.$0name",
        "Item { $0name: 1 }",
        "let Item { $0name: n } = x;",
        "all[1..][0].$0name",
        "pair.1.$0name",
        "pair.$0name",
        "let Pair(.., last) = pair; last.$0name",
        "one.unwrap().$0name",
        "Some(Item::new()).map(|item| item.$0name)",
        "if let Some(item) = one { item.$0name }",
        "match event { Event::One(_, item) => item.$0name, Event::Named { held } => held.$0name }",
        "for (_, item) in all.iter().enumerate() { item.$0name }",
        "for item in Walk { item.$0name }",
        "all.iter().filter(|item| item.$0name > 0).map(|item| (item, 1)).for_each(|(item, _)| item.$0name)",
        "map[&key].lock().unwrap().$0name",
        "each(|item| item.$0name)",
        "let pair = pair.1; pair.$0name",
        "let boxed: Box<dyn Fn(Vec<Other>) -> Item> = x; boxed(y).$0name",
        "assert_eq!(vec![Item::new()][0].$0name, all.iter().map(|item| item.$0name))",
        "custom!(when Item::new().$0name => 1)",
        "custom! { expected: Item { $0name: 1 }, found: Item { $0name } }",
        "let mut stack = Vec::new(); stack.push(Item::new()); while let Some(top) = stack.pop() { top.$0name }",
        "let mut stack = vec![]; if x { stack.push(Item::new()) } stack[0].$0name",
        "let mut stack = vec![Item::new()]; while let Some(top) = stack.pop() { top.$0name; stack.push(top) }",
        "let mut by_key = HashMap::new(); by_key.insert(Other { name: 1 }, Item::new()); by_key[&key].$0name",
        "let later; later = Item::new(); later.$0name",
        "let mut last = None; for item in all { last = Some(item) } last.unwrap().$0name",
        "[Other { name: 1 }].iter().collect::<Item>().$0name",
        "all.iter().collect::<Vec<_>>()[0].$0name",
        "all.iter().map(|item| Ok(item)).collect::<Result<Vec<_>, _>>()?[0].$0name",
        "all.iter().map(|item| (Other { name: 1 }, item)).collect::<HashMap<_, _>>()[&key].$0name",
        "let values: std::collections::hash_map::Values<Other, Item> = x; for item in values { item.$0name }",
    ],
)
def test_a_receiver_has_its_evident_type(code):
    check_definition(f"{ITEM}{code}\n}}")


def test_a_glob_takes_private_names_only_from_the_modules_around_it():
    check_definition("""
        //- lib.rs
        mod a; mod b;
        use crate::{a::*, b::*};
        mod tests { use super::*; fn f() { $0run() } }
        //- a.rs
        fn run() {}
        //- b.rs
        pub fn run() {}
        //     ^^^
    """)


def test_a_module_does_not_see_the_names_around_it():
    check_definition("""
        //- lib.rs
        type Result = u8;
        mod inner { fn f() -> $0Result<u8, u8> {} }
    """)


def test_a_function_and_a_module_may_share_a_name():
    check_definition("""
        //- lib.rs
        mod parse; mod user;
        pub use parse::parse;
        //- parse.rs
        pub fn parse() {}
        //     ^^^^^
        //- user.rs
        use crate::parse;
        fn f() { $0parse(); parse::$0parse(); super::$0parse() }
    """)


def test_an_inherent_method_wins_over_a_trait_and_a_field():
    check_definition("""
        //- lib.rs
        mod more;
        trait Sized2 { fn len(&self); }
        pub struct List { len: u8 }
        impl Sized2 for List { fn len(&self) { self.$0len() } }
        //- more.rs
        impl super::List { pub fn len(&self) {} }
        //                        ^^^
    """)


def test_a_bound_or_a_default_leads_to_the_trait():
    check_definition("""
        //- lib.rs
        trait Shape { fn area(&self) {} }
        //               ^^^^
        struct Dot; struct Square;
        impl Shape for Dot {}
        impl Shape for Square { fn $0area(&self) {} }
        fn f<T>(a: T, b: Box<dyn Shape>, c: impl Shape + Send) where T: Shape {
            a.$0area(); b.$0area(); c.$0area(); Dot.$0area();
        }
    """)


def test_the_implementations_of_a_method():
    check(
        Navigator.implementations,
        """
        //- lib.rs
        trait Shape { fn $0area(&self); }
        struct Square;
        impl Shape for Square { fn area(&self) {} }
        //                         ^^^^
        """,
    )


def test_an_outside_trait_on_an_outside_type_is_no_answer():
    check_definition("""
        //- lib.rs
        struct Id;
        impl From<Id> for String { fn from(id: Id) -> String {} }
        fn f() { String::$0from("text"); }
    """)


def test_a_macro_is_seen_as_far_as_it_is_lifted():
    check_references("""
        //- lib.rs
        mod outer; mod far;
        //- outer.rs
        #[macro_use] mod macros;
        mod near { fn f() { say!() } }
        //                  ^^^
        //- outer/macros.rs
        macro_rules! $0say { () => {} }
        //- far.rs
        fn f() { say!() }
    """)


def test_a_format_string_uses_the_variables_that_it_captures():
    check_references("""
        //- lib.rs
        fn f($0n: u8) {
            println!("{n:>3} {{n}}");
            //         ^
            println!("{n}", n = 1);
            let text = "{n}";
        }
    """)


def test_a_test_in_a_macro_is_code_even_if_it_mentions_an_item():
    check_definition("""
        //- lib.rs
        struct Dir;
        //     ^^^
        test!(name, |_: $0Dir| { /* use it */ });
    """)


def test_an_attribute_leads_to_its_procedural_macro():
    check_definition("""
        //- Cargo.toml
        package = { name = "a", edition = "2021" }
        dependencies.tools.path = "tools"
        //- tools/Cargo.toml
        package.name = "tools"
        //- tools/src/lib.rs
        #[proc_macro_attribute]
        pub fn traced() {}
        //     ^^^^^^
        //- src/lib.rs
        #[tools::$0traced]
        fn f() {}
    """)


def test_a_name_in_the_definition_of_a_macro_is_a_possible_use():
    check_references("""
        //- lib.rs
        mod util { pub fn $0log() {} }
        macro_rules! say {
            ($log:expr) => { log(); util::log(); $crate::util::log(); $log.log(); let log = 1; };
            //               ~~~          ~~~                  ^^^
        }
    """)


def test_a_glob_of_an_enum_takes_only_its_variants():
    source = """
        //- lib.rs
        mod code {}
        enum Error { Code(u8) }
        MARK
        impl Error { fn code() {} }
        use Error::*;
        fn f() { USE }
    """
    check_definition(source.replace("MARK", "//           ^^^^").replace("USE", "$0Code(1); cases! { $0Code: 1 }"))
    check_definition(source.replace("MARK", "").replace("USE", "$0code(); cases! { when $0code => 1 }"))


def test_the_alternatives_of_a_pattern_bind_one_variable():
    check_references("""
        //- lib.rs
        fn f(size: u8) { match x { A($0size) | B($0size) => size, _ => size } }
        //                                     ^^^^     ^^^^
    """)


@pytest.mark.parametrize("lines_above", [0, 3, 300])
def test_short_arguments_of_a_macro_are_code_wherever_they_stand(lines_above):
    padding = "const PADDING: u8 = 0;\n" * lines_above
    check_definition(f"{ITEM}{padding}let a = Item::new(); vec![a][0].$0name\n}}")


def test_the_branches_of_cfg_if_declare_around_the_call():
    check_definition("""
        //- src/lib.rs
        cfg_if::cfg_if! {
            if #[cfg(unix)] { pub fn rate() {} }
        //                           ^^^^
            else if #[cfg(any(windows, wasm))] { mod sys; pub use sys::rate; }
            else { cfg_if! { if #[cfg(test)] { pub fn rate() {} } } }
        //                                            ^^^^
        }
        fn blink() { $0rate(); crate::$0rate() }
        //- src/sys.rs
        pub fn rate() {}
        //     ^^^^
    """)


def test_cfg_if_in_an_impl_and_in_a_function():
    check_definition("""
        //- src/lib.rs
        struct Lamp;
        impl Lamp { cfg_if! { if #[cfg(unix)] { fn rate(&self) {} } } }
        //                                         ^^^^
        fn blink() {
            cfg_if! { if #[cfg(unix)] { let lamp: Lamp = make(); } }
            lamp.$0rate();
        }
    """)
