import pytest

from tests.index.queries.navigation.fixture import check_definition, check_references

CONFIG = """
    //- nuxt.config.ts
    export default defineNuxtConfig({ imports: { dirs: ["./more"] } })
"""


@pytest.mark.parametrize("path", ["composables/a.ts", "composables/a/index.ts", "utils/a.ts", "more/a.ts"])
def test_a_composable_needs_no_import(path):
    check_references(f"""{CONFIG}
    //- app/{path}
    export const use$0Basket = () => 1
    //- app/pages/a.vue
    <script setup>useBasket()</script><template>{{{{ useBasket() }}}}</template>
    //            ^^^^^^^^^                        ^^^^^^^^^
    //- app/b.ts
    import {{ useBasket }} from "#imports"
    //       ^^^^^^^^^
    //- server/api/a.ts
    useBasket()
    """)


@pytest.mark.parametrize("files", [CONFIG + "    //- composables/deep/a.ts", "\n    //- composables/a.ts"])
def test_nothing_else_is_imported(files):
    check_definition(f"""{files}
    export const useBasket = () => 1
    //- pages/a.vue
    <script setup>use$0Basket()</script>
    """)


def test_a_default_export_goes_by_its_file_and_vue_needs_no_import():
    check_definition(f"""{CONFIG}
    //- composables/use-basket.ts
    export default function () {{ return ref({{ loaves: 1 }}) }}
    //                                        ^^^^^^
    //- node_modules/vue/index.d.ts
    export declare function ref<T>(value: T): {{ value: T }}
    //- pages/a.vue
    <script setup>useBasket().value.$0loaves</script>
    """)


@pytest.mark.parametrize("path", ["base/form/Row.vue", "base/BaseFormRow.vue", "base-form/row/index.vue"])
def test_a_component_is_named_by_its_path(path):
    check_references(f"""{CONFIG}
    //- components/{path}
    $0<template />
    //- pages/a.vue
    <template><BaseFormRow /><base-form-row /><LazyBaseFormRow /></template>
    //         ^^^^^^^^^^^    ^^^^^^^^^^^^^    ^^^^^^^^^^^^^^^
    """)
