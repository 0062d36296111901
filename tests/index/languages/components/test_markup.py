"""Code in markup is resolved as the script's is."""

import pytest

from tests.index.queries.navigation.fixture import check_definition, check_references, project
from tests.support import write_tree

BOX = """
//- box.ts
export class Box { kind = "box" as const; open() {} }
//                                        ^^^^
export class Crate { kind = "crate" as const; open() {} }
export const box = new Box(), boxes = [box], later = Promise.resolve(box);
export declare const either: Box | Crate, store: { subscribe(run: (value: Box) => void): void };
//- node_modules/vue/index.d.ts
declare const RefSymbol: unique symbol;
export interface Ref<T> { value: T; [RefSymbol]: true }
export declare function ref<T>(value: T): Ref<T>;
"""
IMPORTS = 'import { Box, Crate, box, boxes, either, later, store } from "./box"; import { ref } from "vue";'

VUE = {
    "interpolation": ("", "é {{ box.$0open() }}"),
    "binding": ("", """<p :title="box.$0open()" :class='{ a: box.$0open }' :[box.$0open]="1" />"""),
    "handler": ("", '<p @click.stop="a++; box.$0open()" v-on:b="() => box.$0open()" />'),
    "loop": ("", '<p :key="b.$0open" v-for="(b, at) in boxes">{{ b.$0open }}<br></p>'),
    "loop over an object": ("", '<p v-for="{ b } of { a: { b: box } }">{{ b.$0open }}</p>'),
    "after a loop": ("", '<p v-for="box in [new Crate()]"><p></p></p>{{ box.$0open }}'),
    "condition": ("", """<p v-if="either.kind === 'crate'" /><p v-else>{{ either.$0open }}</p>"""),
    "slot": ("", '<List #item="{ b }: { b: Box }">{{ b.$0open }}</List>'),
    "ref": (
        "const one = ref(box), all = ref(boxes); one.value.$0open()",
        '<p v-for="b in all">{{ one.$0open, b.$0open }}</p>',
    ),
    "typed props": ("const p = withDefaults(defineProps<{ b: Box }>(), {}); p.b.$0open()", "{{ b.$0open }}"),
    "described props": ("defineProps({ a: Box, b: { type: Object as PropType<Box> } })", "{{ a.$0open, b.$0open }}"),
    "model": ("const m = defineModel<Box>(); m.value.$0open()", "{{ m.$0open }}"),
    "options": (
        """export default defineComponent({
            props: { p: Box }, data: () => ({ d: box }), setup: (props) => ({ s: props.p }),
            computed: { c() { return this.d } }, methods: { m() { this.c.$0open(); return this.p } },
        })""",
        "{{ p.$0open, d.$0open, s.$0open, c.$0open, m().$0open }}",
    ),
    "half typed": ("", '<p :a="box." <b {{ box.$0open }} > {{ box.$0open }} <i :b="'.replace("$0", "", 1)),
}
SVELTE = {
    "text": ("", "it's {box.$0open()} {@html `}` + box.$0open}"),
    "attributes": (
        "",
        '<p a={box.$0open} b="x {f("}", box.$0open)}" {...box.$0open()} on:click={() => box.$0open()} />',
    ),
    "each": ("", "{#each boxes as b, at (b.$0open)}{@const c = b}{c.$0open}{:else}{box.$0open}{/each}"),
    "if": ("", "{#if either.kind === 'crate'}a{:else if x}{either.$0open}{:else}{either.$0open}{/if}"),
    "await": ("", "{#await later}…{:then b}{b.$0open}{/await}{#await later then c}{c.$0open}{/await}"),
    "snippet": ("", "{#snippet row(b: Box)}{b.$0open}{/snippet}"),
    "store": ("$store.$0open()", "{$store.$0open}"),
    "reactive": ("$: b = box; $: ({ c } = { c: box })", "{b.$0open} {c.$0open}"),
    "runes": ("let a = $state(box), b = $derived.by(() => a), { c }: { c: Box } = $props()", "{b.$0open} {c.$0open}"),
}
ASTRO = {
    "expression": ("", "<p a={box.$0open} b=`${box.$0open}`>it's {box.$0open()}</p>"),
    "nested markup": ("", "<ul>{boxes.map((b) => <li title={b.$0open}>it's {b.$0open}</li>)}</ul>{box.$0open}"),
    "props": ("interface Props { b: Box }; const { b } = Astro.props", "{b.$0open}"),
    "client script": ("const b = new Crate()", '<script>import { box as b } from "./box"; b.$0open()</script>'),
}


@pytest.mark.parametrize("is_script_first", [True, False])
def test_receivers_in_vue(is_script_first):
    files = []
    for name, (script, markup) in VUE.items():
        blocks = [f'<script setup lang="ts">{IMPORTS}\n{script}</script>', f"<template>\n{markup}\n</template>"]
        is_reversed = not is_script_first and name != "half typed"
        files += [f"//- {name}.vue", *(blocks[::-1] if is_reversed else blocks)]
    check_definition(BOX + "\n".join(files))


def test_receivers_in_svelte():
    files = [
        f'//- {name}.svelte\n<script lang="ts">{IMPORTS}\n{one[0]}</script>\n{one[1]}' for name, one in SVELTE.items()
    ]
    check_definition(BOX + "\n".join(files))


def test_receivers_in_astro():
    files = [f"//- {name}.astro\n---\n{IMPORTS}\n{one[0]}\n---\n{one[1]}" for name, one in ASTRO.items()]
    check_definition(BOX + "\n".join(files))


def test_text_comments_and_other_blocks_are_no_uses():
    check_references("""
        //- A.vue
        <script setup>const si$0ze = 1</script>
        <template>
          <p title="size" :size>size <!-- {{ size }} --></p><p v-pre>{{ size }}</p>
        //                 ^^^^
        </template>
        <docs>{{ size }}</docs>
        <style>p { width: v-bind(size); size: 1 }</style>
        //                       ^^^^
    """)


def test_the_forms_of_a_use_in_svelte():
    check_references("""
        //- A.svelte
        <script>let si$0ze</script>
        <p use:size class:size bind:size title="size {size}" {size}>size {$size} {/* size */ 1}</p>
        //     ^^^^       ^^^^      ^^^^              ^^^^    ^^^^         ^^^^
        {#each [] as size (size)}{size}{/each}<A let:size>{size}</A>{#key size}{/key}
        //                                                                ^^^^
    """)


def test_the_forms_of_a_use_in_astro():
    check_references("""
        //- Row.astro
        $0<p />
        //- A.astro
        ---
        import Row from "./Row.astro";
        //     ^^^
        ---
        <Row {...rest} client:load>Row</Row>{[].map(() => <Row a="Row" />)}<p is:raw>{Row}</p>
         ^^^                            ^^^                ^^^
    """)


def test_tags_are_uses_of_a_component():
    check_references("""
        //- MyRow.vue
        $0<template><my-row /></template>
        //         ^^^^^^
        //- A.vue
        <script setup>import Line from "./MyRow.vue"</script>
        //                   ^^^^
        <template><Line></Line><line /></template>
        //         ^^^^   ^^^^
        //- B.vue
        <script>import MyRow from "./MyRow.vue"; export default { components: { MyRow } }</script>
        //             ^^^^^                                                    ^^^^^
        <template><my-row /></template>
        //         ^^^^^^
        //- C.vue
        <template><MyRow /></template>
        //         ~~~~~
    """)


def test_attributes_are_uses_of_properties():
    check_references("""
        //- Row.vue
        <script setup lang="ts">defineProps<{ max$0Size: number }>()</script>
        //- A.vue
        <script setup>import Row from "./Row.vue"</script>
        <template><Row :max-size="1" /><p max-size /></template>
        //              ^^^^^^^^
    """)


@pytest.mark.parametrize(
    "script", ["export let size = 1", "let { size } = $props()", "let { size: s }: { size: number } = $props()"]
)
def test_properties_of_a_svelte_component(script):
    text = f"""
        //- Row.svelte
        <script lang="ts">{script}</script>
        //- A.svelte
        <script>import Row from "./Row.svelte"</script><Row $0size={{2}} />
    """
    with project(text) as (navigator, [cursor], *_):
        found = [(one.path, one.column) for one in navigator.definition(*cursor)]
        assert found == [("Row.svelte", len('<script lang="ts">') + script.rindex("size"))]


@pytest.mark.parametrize(
    ("name", "markup", "renamed"),
    [
        ("A.svelte", "<input {size} class:size />", "<input size={width} class:size={width} />"),
        ("A.vue", "<template><input :size /></template>", '<template><input :size="width" /></template>'),
    ],
)
def test_a_rename_spells_out_a_shorthand(root, tools, name, markup, renamed):
    write_tree(root, {name: f"<script>let size</script>\n{markup}"})
    tools("project_rename", symbol="size", to="width", write=True)
    assert (root / name).read_text() == f"<script>let width</script>\n{renamed}"
