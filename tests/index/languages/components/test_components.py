from textwrap import dedent

from ctxe_index.languages.components import extract
from tests.index.languages.checks import empty, targets
from tests.index.queries.navigation.fixture import check_definition, check_references
from tests.support import indexed, write_tree


def read(source, extension=".vue"):
    facts = extract(dedent(source).removeprefix("\n").encode(), extension)
    symbols = [(symbol.name, symbol.line, symbol.column) for symbol in facts.symbols[1:]]
    return symbols, [(found.specifier, found.line) for found in facts.imports]


def test_vue_blocks_keep_their_positions():
    source = """
        <template>
          <p>é</p><script>var inMarkup</script>
        </template>
        <!-- <script>var commented</script> -->
        <script src="./logic.ts" />
        <script setup lang="ts" generic="T extends Map<string, number>">
        import Row from "./Row.vue"
        interface Props {}
        </script>
        <style>const style = 1</style>
    """
    assert read(source) == ([("Props", 8, 10)], [("./logic.ts", 5), ("./Row.vue", 7)])


def test_svelte_blocks_in_the_head_or_of_other_types_are_not_code():
    source = """
        <script module>export let a</script>
        <svelte:head><script src="./stats.js">var head</script></svelte:head>
        <script type="application/json">var data</script>
        <script>
          function unclosed() {}
    """
    assert read(source) == ([("a", 1, 26), ("unclosed", 5, 11)], [])


def test_a_component_without_a_script():
    assert read("<template><p /></template>") == ([], [])


def test_astro_has_a_frontmatter_and_scripts():
    source = '---\nimport A from "./A.astro"\nconst b: string = "<script>var no"\n---\n<script>let c</script>'
    assert read(source, ".astro") == ([("b", 3, 6), ("c", 5, 12)], [("./A.astro", 2)])


def test_a_component_is_a_symbol_named_after_its_file(root):
    write_tree(root, {"Gauge.vue": "<script>\nlet a\n</script>\n", "dial/index.svelte": "<p />"})
    with indexed(root) as view:
        found = [(one.name, one.depth, one.line, one.end_line) for one in view.symbols_in("Gauge.vue")]
        assert found == [("Gauge", 0, 1, 3), ("a", 1, 2, 2)]
        assert [path for path, _ in view.symbols_named("dial")] == ["dial/index.svelte"]


def test_imports_resolve_by_the_rules_of_typescript(root):
    files = empty("src/Row.vue src/cart.ts") | {
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
        "src/App.vue": '<script>import Row from "./Row"; import "@/cart"</script>',
    }
    assert targets(root, "src/App.vue", files) == ["src/Row.vue", "src/cart.ts"]


def test_a_definition_inside_a_component():
    check_definition("""
        //- Cart.svelte
        <p>é</p><script context="module" lang="ts">export function total(): number {}</script>
        //                                                         ^^^^^
        //- main.ts
        import { total } from "./Cart.svelte";
        to$0tal();
    """)


def test_references_reach_into_components():
    check_references("""
        //- cart.ts
        export class Cart { to$0tal() {} }
        //- App.vue
        <template><p>total</p></template>
        <script setup lang="ts">
        import { Cart } from "./cart";
        const carts: Cart[] = [];
        carts.map((cart) => cart.total());
        //                       ^^^^^
        </script>
    """)
