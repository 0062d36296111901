import pytest

from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import check, check_definition, check_references

KEY = r"""
    //- key.php
    <?php
    namespace Inn;
    class Key { function turn() {} }
                         ^^^^
    class Card { function turn() {} }
    //- a.php
    <?php
    namespace Inn;
"""


def test_names_through_namespaces_and_aliases():
    check_definition(r"""
        //- suite.php
        <?php namespace Inn\Rooms; class Suite {} function Suite() {}
                                         ^^^^^
        //- other.php
        <?php namespace Inn; class Suite {}
        //- same.php
        <?php namespace Inn\Rooms; new $0Suite; new namespace\$0Suite;
        //- a.php
        <?php
        namespace Inn;
        use Inn\Rooms\{$0Suite as Loft};
        use Inn\Rooms as R;
        function f($0Loft $a, R\$0Suite $b, Rooms\$0Suite $c): ?\Inn\Rooms\$0Suite {}
    """)


def test_functions_and_constants_fall_back_to_the_global_namespace():
    check_definition("""
        //- rates.php
        <?php function rate() {} class rate {}
                       ^^^^
        //- a.php
        <?php namespace Inn; $rate = 1; $0rate();
    """)
    check_definition("""
        //- rates.php
        <?php namespace Far; define('RATE', 1);
                                     ^^^^
        //- a.phtml
        <p><?= $0RATE ?></p>
    """)


def test_classes_do_not_fall_back():
    check_definition("""
        //- a.php
        <?php namespace { class Desk {} } namespace Inn { new $0Desk; }
    """)


def test_of_two_functions_the_included_one_counts():
    check_definition("""
        //- one.php
        <?php function rate() {}
        //- two.php
        <?php function rate() {}
                       ^^^^
        //- a.php
        <?php require __DIR__ . '/two.php'; $0rate();
    """)


@pytest.mark.parametrize(
    "code",
    [
        "function f(?Key $k) { $k?->$0turn(); $k->$0TURN(); }",
        "class A { function __construct(private Key $k) { $this->k->$0turn(); } }",
        "class A { static Key $k; function f() { self::$k->$0turn(); static::$k->$0turn(); } }",
        "class A { private $k; function set(Key $k) { $this->k = $k; } function f() { $this->k->$0turn(); } }",
        "class A { function k(): Key {} function f() { $this->k = new Card; $this->k()->$0turn(); } }",
        "function f(Card $k) { $k = new Key; $k->$0turn(); }",
        "function f($k) { if (!$k instanceof Key) { return; } $k->$0turn(); }",
        "function f($k) { assert($k instanceof Key); $k->$0turn(); }",
        "function f($k) { return match (true) { $k instanceof Key => $k->$0turn() }; }",
        "function f(Key $k) { fn() => $k->$0turn(); function () use ($k) { $k->$0turn(); }; }",
        "function f(Key ...$all) { foreach ($all as $i => $k) { $k->$0turn(); } end($all)->$0turn(); }",
        "function f() { return [new Card, new Key]; } [$c, $k] = f(); $k->$0turn();",
        "try {} catch (Key $k) { $k->$0turn(); }",
        "/** @param array<int, Key>|null $a */ function f(array $a) { $a[0]->$0turn(); }",
        r"/** @return \Inn\Key[] */ function f() {} foreach (f() as $k) $k->$0turn();",
        "/** @var Key $k */ $k = make(); $k->$0turn();",
        "/** @var Key $k */ ?><p><?= $k->$0turn() ?></p>",
        "/** @method static Key key(int $a) */ class A {} A::key()->$0turn();",
        "/** @property-read Key $k */ class A {} (new A)->k->$0turn();",
        "/** @template T */ class B { /** @return T */ function get() {} } /** @extends B<Key> */ class C extends B {}"
        " (new C)->get()->$0turn();",
        "/** @template T\n    * @param class-string<T> $c\n    * @return T */"
        " function f($c) {} f(Key::class)->$0turn();",
        "class B { static function make(): static {} } class C extends B { public Key $k; } C::make()->k->$0turn();",
        "interface I { /** @return Key[] */ function all(); } class C implements I { function all(): array {} }"
        " (new C)->all()[0]->$0turn();",
        "interface I { /** @param Key[] $a */ function f(array $a); } class C implements I { function f(array $b) {"
        " $b[0]->$0turn(); } }",
        "enum E: int { case A = 1; function k(): Key {} } E::A->k()->$0turn(); E::from(1)->k()->$0turn();",
        "class C extends Key { function turn() { parent::$0turn(); } }",
        "trait T { abstract function turn(); } class C extends Key { use T; } (new C)->$0turn();",
    ],
)
def test_receivers(code):
    check_definition(f"{KEY}    {code}")


@pytest.mark.parametrize(
    "code",
    [
        "$k = new Key; function f() { $k->$0turn(); }",
        "$k = new Key; function () { $k->$0turn(); };",
        "function f(Key $k) { $k = make(); $k->$0turn(); }",
        "function f($a) { $k = $a + 1; $k->$0turn(); $k = new Key; }",
        "function f(Key $k) { $k->$0turn; }",
    ],
)
def test_no_answer_where_the_receiver_is_not_known(code):
    check_definition(f"{KEY.replace('^', ' ')}    {code}")


def test_traits_come_before_the_parent_and_settle_their_conflicts():
    check_definition("""
        //- a.php
        <?php
        trait One { function go() {} }
        trait Two { function go() {} }
                             ^^
        class Base { function go() {} }
        class A extends Base { use Two; }
        class B { use One, Two { Two::$0go insteadof One; Two::go as run; } }
        (new A)->$0go(); (new B)->$0go(); (new B)->$0run();
    """)


def test_references_are_certain_or_possible():
    check_references(r"""
        //- a.php
        <?php
        class Key { function $0turn() { return [$this, 'turn']; } public $turn; }
                                                      ^^^^
        function f(Key $a, $b, \Far\Key $c) {
            $a->turn(); $b->turn(); $c->turn(); $a->turn; // turn
                ^^^^        ~~~~
        }
    """)


def test_a_promoted_parameter_is_a_property_too():
    check_references("""
        //- a.php
        <?php
        class A { function __construct(public int $$0size) {
            echo $size, $this->size;
                  ^^^^         ^^^^
        } }
        //- b.php
        <?php (new A(size: 1))->size;
                     ^^^^       ^^^^
    """)


def test_a_constructor_is_used_by_new():
    check_references("""
        //- a.php
        <?php
        class A { function $0__construct() {}
            static function make() { return new self(); } }
                                                ^^^^
        //- b.php
        <?php use A as B; new B; B::make();
                              ^
    """)


def test_implementations():
    check(
        Navigator.implementations,
        """
        //- a.php
        <?php interface Lock { function $0open(); } interface Safe extends Lock {}
        //- b.php
        <?php class Door implements Safe { function open() {} }
                                                    ^^^^
        """,
    )
