from tests.index.languages.checks import outline, signatures

SOURCE = """
    <?php
    namespace Inn\\Rooms;

    /** A room. */
    #[Entity]
    final class Suite extends Room implements Bookable
    {
        use Heated;
        public const int BEDS = 2, BATHS = 1;
        protected static ?Key $key = null;

        public function __construct(
            private readonly Floor $floor, // where
            int $size = 1,
        ) {
        }

        abstract protected function rate(): int;
    }
    enum View: string { case Sea = 'sea'; }
    trait Heated {}
    interface Bookable { public static function book(); }
    if (!function_exists('nightly')) {
        function nightly() { define('RATE', 80); }
    }
"""


def test_symbols():
    assert outline("a.php", SOURCE) == [
        "class Inn.Rooms.Suite 4-19",
        "  constant Inn.Rooms.Suite.BEDS 9-9",
        "  constant Inn.Rooms.Suite.BATHS 9-9",
        "  field Inn.Rooms.Suite.key 10-10",
        "  constructor Inn.Rooms.Suite.__construct 12-16",
        "    field Inn.Rooms.Suite.floor 13-13",
        "  method Inn.Rooms.Suite.rate 18-18",
        "enum Inn.Rooms.View 20-20",
        "  constant Inn.Rooms.View.Sea 20-20",
        "trait Inn.Rooms.Heated 21-21",
        "interface Inn.Rooms.Bookable 22-22",
        "  method Inn.Rooms.Bookable.book 22-22",
        "function Inn.Rooms.nightly 24-24",
        "  constant RATE 24-24",
    ]


def test_signatures():
    assert signatures("a.php", SOURCE) == [
        "final class Suite extends Room implements Bookable",
        "public const int BEDS = 2",
        "public const int BATHS = 1",
        "protected static ?Key $key = null",
        "function __construct(private readonly Floor $floor, int $size = 1)",
        "private readonly Floor $floor",
        "abstract protected function rate(): int",
        "enum View: string",
        "case Sea = 'sea'",
        "trait Heated",
        "interface Bookable",
        "static function book()",
        "function nightly()",
        "define('RATE', 80)",
    ]


def test_code_inside_html():
    source = """
        <p>function prose() { it's</p>
        <?php if ($a): function shown() { ?><b>}</b><?php } endif ?>
        <?php class Late {}
    """
    assert outline("a.phtml", source) == ["function shown 2-2", "class Late 3-3"]


def test_braced_namespaces_and_anonymous_classes():
    source = """
        <?php
        namespace A { const X = 1; }
        namespace { function make() { return new class { function run() {} }; } }
    """
    assert outline("a.php", source) == ["constant A.X 2-2", "function make 3-3", "  method class@anonymous.run 3-3"]


def test_a_broken_statement_costs_only_its_lines():
    source = """
        <?php
        class A {
            function one() {
                if (call($a, {
            }
            function two() { return $a |> strlen(...); }
        }
        function three() {}
    """
    assert outline("a.php", source) == ["class A 2-7", "  method A.one 3-5", "  method A.two 6-6", "function three 8-8"]
