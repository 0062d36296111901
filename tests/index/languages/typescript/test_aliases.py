import pytest

from ctxe_index.base.errors import Cancellation
from tests.index.languages.checks import empty, targets
from tests.support import open_index, write_tree

VITE = {
    "URL": """export default { resolve: { alias: { "@": fileURLToPath(new URL("./src", import.meta.url)) } } }""",
    "resolve": "export default () => ({ resolve: { alias: { '@': path.resolve(__dirname, 'src'), } } })",
    "root": "export default { resolve: { alias: { '@/': '/src/' } } }",
    "template": "export default { resolve: { alias: { '@/': `${import.meta.dirname}/src/` } } }",
    "sum": "export default { resolve: { alias: { '@': process.cwd() + '/src' } } }",
    "variables": "const src = join(__dirname, 'src')\nconst alias: A = { '@': src }\nexport default { alias }",
    "spread": "const own = { '@': './src' }; export default { resolve: { alias: { ...own, ...other() } } }",
    "helper": "const at = (p: string) => resolve(__dirname, p); export default { alias: { '@': at('src') } }",
    "function": "function at(p) { return join(__dirname, 'x/..', p) }\nexport default { alias: { '@': at('src') } }",
    "list": "export default { alias: [{ find: '@', replacement: resolve('src') }] }",
    "regex": r"export default { alias: [{ find: /^@\/(.*)$/, replacement: resolve('src/$1') }] }",
    "prefix": r"export default { alias: [{ find: /@\//, replacement: resolve('src') + '/' }] }",
    "assignment": "export default (config) => { config.resolve.alias['@'] = resolve('src'); }",
    "comments": "\ufeff// alias: { '@': './no' }\r\nexport default { /* } */ alias: { '@': './src' /* , */ } }\r\n",
}


@pytest.mark.parametrize("config", VITE.values(), ids=VITE)
def test_ways_to_write_an_alias(check, config):
    expected = {"@/a/b": "src/a/b.js", "@/missing": "unresolved", "@scope/name": "external"}
    check("src/main.js", expected, "src/a/b.js", {"vite.config.ts": config})


@pytest.mark.parametrize(
    "config",
    [
        "export default { alias: { '@': resolve(unknown, 'src') } }",
        "const a = b + b + b, b = 1; const b = a + a + a; export default { alias: { '@': a } }",
        "const f = (x) => f(x) + f(x); export default { alias: { '@': f('src') } }",
        "export default { alias: { '@': '../../src' } }",
        "export default { alias: [{ find: /(a+)+@/, replacement: './src' }, {}, 1], alias: { '@': } ]]]",
    ],
)
def test_an_alias_that_cannot_be_read_leads_nowhere(check, config):
    check("src/main.js", {"@/b": "unresolved"}, "src/b.js", {"vite.config.js": config})


def test_webpack_in_a_package_of_a_workspace(check):
    config = """module.exports = { resolve: {
        modules: [path.resolve(__dirname, "../src"), "node_modules"],
        alias: { vue$: "vue/dist/vue.js", store$: path.join(__dirname, "../src/store/main.js"), ui: ["../a", "../b"] },
    } }"""
    expected = {"store": "web/src/store/main.js", "ui/x": "web/b/x.js", "util": "web/src/util.js", "vue": "external"}
    files = {"web/package.json": {}, "web/config/webpack.common.js": config}
    check("web/src/a.js", expected, "web/src/store/main.js web/b/x.js web/src/util.js", files)


def test_the_compilers_paths_come_first(check):
    files = {"tsconfig.json": {"compilerOptions": {"paths": {"@/*": ["./a/*"]}}}, "vite.config.ts": VITE["root"]}
    check("main.ts", {"@/x": "a/x.ts", "@/y": "src/y.ts"}, "a/x.ts src/x.ts src/y.ts", files)


def test_sveltekit(check):
    files = {
        "package.json": {"devDependencies": {"@sveltejs/kit": "^2"}},
        "svelte.config.js": "export default { kit: { alias: { $ui: 'src/ui', 'db/*': 'db/*' } } }",
    }
    expected = {"$lib": "src/lib/index.ts", "$ui/A.svelte": "src/ui/A.svelte", "db/a": "db/a.ts"}
    expected |= {"$app/state": "external", "./$types": "external"}
    check("src/routes/+page.ts", expected, "src/lib/index.ts src/ui/A.svelte db/a.ts", files)


def test_a_framework_that_is_not_used_has_no_aliases(check):
    check("a.ts", {"$lib/b": "external", "~/b": "unresolved"}, "src/lib/b.ts b.ts")


@pytest.mark.parametrize(("config", "folder"), [("", ""), ("", "app/"), ("srcDir: 'client/'", "client/")])
def test_nuxt(check, config, folder):
    expected = {"~/b": f"{folder}b.ts", "~~/c": "c.ts", "#shared/d": "shared/d.ts", "#imports": "external"}
    files = {"nuxt.config.ts": f"export default defineNuxtConfig({{ {config} }})"}
    check(f"{folder}pages/a.ts", expected, f"{folder}b.ts c.ts shared/d.ts", files)


def test_workers_and_assets(root):
    source = """
        new Worker(new URL("./w.js", import.meta.url)), new URL('logo.svg', import.meta.url);
        new URL("./later.json", import.meta.url), new URL("./src", import.meta.url), new URL("./no.ts", base);
        // new URL("./no.ts", import.meta.url)
    """
    assert targets(root, "a.ts", empty("w.ts logo.svg no.ts") | {"a.ts": source}) == ["w.ts", "logo.svg", "external"]


def test_globs(root):
    source = """
        import.meta.glob("./*.{ts,md}"), import.meta.glob<Page>(['../**/*.vue', '!**/_*.vue'], { as: "raw" });
        import.meta.glob("/other/b.ts"), import.meta.glob("./none/*"), `import.meta.glob("./*")`;
    """
    files = empty("src/[id]/b.ts src/[id]/c.md src/[id]/d/e.ts src/F.vue src/g/H.vue src/g/_I.vue other/b.ts")
    assert targets(root, "src/[id]/a.ts", files | {"src/[id]/a.ts": source}) == [
        *("src/[id]/b.ts src/[id]/c.md", "src/F.vue src/g/H.vue", "other/b.ts", "external")
    ]


def test_a_glob_is_linked_again_when_a_file_appears(root, tmp_path):
    write_tree(root, {"a.ts": "import.meta.glob('./pages/**/*.ts')", "pages/b.ts": ""})
    with open_index(root, tmp_path / "cache") as index:
        for added, expected in (("pages/c.md", ["pages/b.ts"]), ("pages/d/e.ts", ["pages/b.ts", "pages/d/e.ts"])):
            write_tree(root, {added: ""})
            with index.view(Cancellation()) as view:
                assert [edge.target for edge in view.edges_from(["a.ts"])] == expected
