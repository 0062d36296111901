import pytest

from tests.index.languages.checks import outline, signatures, targets

SHOP = """
package shop

/** A cart.

 */
@Marked(1)
data class Cart<T>(@Id val id: Int, size: Int = 0) : Base(), Priced by prices {
    constructor() : this(1)

    val total: Int
        get() = 1

    // Adds.
    fun add(item: T) {
        fun check() {}
    }

    companion object { const val LIMIT = 3 }
}

enum class State(val code: Int) { OPEN(1), PAID(2) }
fun interface Priced { fun price(): Int }
typealias Carts = List<Cart<*>>
val clock by lazy { Clock() }
fun <T> List<T>.`second one`(): T = this[1]
"""


def test_symbols_have_containers_and_ranges():
    assert outline("cart.kt", SHOP) == [
        "class Cart 3-19",
        "  property Cart.id 7-7",
        "  constructor Cart.constructor 8-8",
        "  property Cart.total 10-11",
        "  method Cart.add 13-16",
        "    function Cart.add.check 15-15",
        "  class Cart.Companion 18-18",
        "    constant Cart.LIMIT 18-18",
        "enum State 21-21",
        "  property State.code 21-21",
        "  constant State.OPEN 21-21",
        "  constant State.PAID 21-21",
        "interface Priced 22-22",
        "  method Priced.price 22-22",
        "type Carts 23-23",
        "variable clock 24-24",
        "function second one 25-25",
    ]


def test_signatures_leave_out_annotations_and_bodies():
    found = signatures("cart.kt", SHOP)
    assert found[:4] == [
        "data class Cart<T>(val id: Int, size: Int = 0) : Base(), Priced by prices",
        "val id: Int",
        "constructor()",
        "val total: Int",
    ]
    assert found[-2:] == ["val clock by lazy { Clock() }", "fun <T> List<T>.`second one`(): T"]


@pytest.mark.parametrize(
    "code",
    [
        "@Marked(1)\nannotation class Middle",
        "@Marked\nconst val Middle = 1",
        "class Middle\n// why\n@Inject\ninternal actual constructor(a: Int) {\n}",
        "context(log: Log)\nfun Middle() {}",
        "fun Middle() = when (x) {\n  is A if x.b -> 1\n}",
        'val Middle = $$"a"',
        "fun Middle() {\n  while (!final) { open(by) }\n}",
        "fun Middle() {\n  call(1,\n}",
        "fun Middle() {\n  val = ?? 3 %%\n  other.\n}",
        "fun Middle(a: ~~~) {\n}",
        "class Middle : ?? {\n}",
    ],
)
def test_what_the_grammar_cannot_read_costs_no_declaration(code):
    found = outline("a.kt", f"class First {{\n  fun one() {{}}\n}}\n{code}\nclass Last {{\n  fun two() {{}}\n}}\n")
    assert [line.split()[1] for line in found] == ["First", "First.one", "Middle", "Last", "Last.two"]


def test_imports_lead_to_the_files_that_declare_a_name(tmp_path):
    files = {
        "text.kt": "package a\nfun String.pad() {}\nobject Margins\n",
        "numbers.kt": "package a\nfun Int.pad() {}\n",
        "hidden.kt": "package a\nprivate fun pad() {}\n",
        "Old.java": "package b; class Old {}",
        "main.kt": "import a.pad\nimport a.Margins.TOP as Top\nimport b.*\nimport kotlin.math.abs\n",
    }
    assert targets(tmp_path, "main.kt", files) == ["numbers.kt text.kt", "text.kt", "Old.java", "external"]


@pytest.mark.parametrize(("user", "seen"), [("jvmTest", "jvmMain"), ("commonTest", "commonMain")])
def test_a_platform_sees_its_own_class(tmp_path, user, seen):
    files = {f"src/{name}/Lock.kt": "package a\nclass Lock\n" for name in ("commonMain", "jvmMain", "jsMain")}
    path = f"src/{user}/use.kt"
    assert targets(tmp_path, path, {**files, path: "import a.Lock\n"}) == [f"src/{seen}/Lock.kt"]


def test_a_function_starts_with_its_context_parameters():
    assert outline("a.kt", "// Rings.\ncontext(bell: Bell)\nfun ring() {}\n") == ["function ring 1-3"]
