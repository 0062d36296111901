from textwrap import dedent

import pytest

from tests.index.queries.navigation.fixture import check_definition, check_references

BOX = """
    //- box.{extension}
    export class Box {{
      kind = "box";
      open() {{}}
    //^^^^
    }}
    export class Crate {{ open() {{}} }}
    //- main.{extension}
    import {{ Box, Crate }} from "./box";
"""

WAYS_IN_TYPESCRIPT = {
    "constructor": "new Box().$0open()",
    "annotation": "function f(a: Box | undefined, b?: Readonly<Box>) { a?.$0open(); b!.$0open() }",
    "cast": "(JSON.parse('') as Box).$0open()",
    "parameter property": "class A { constructor(private box: Box) {} f() { this.box.$0open() } }",
    "getter": "class A { static get box() { return new Box() } } A.box.$0open()",
    "super": "class A extends Box { open() { super.$0open() } }",
    "this type": "class A { me(): this { return this } } interface B extends A, Box {} (0 as B).me().$0open()",
    "arrays": "function f(xs: Box[]) { xs[0].$0open(); for (const x of xs) x.$0open(); [...xs].pop().$0open() }",
    "callback": "function f(xs: Crate[]) { xs.map(x => new Box()).filter(x => x.$0open()) }",
    "map": "for (const [k, v] of new Map<Crate, Box>()) v.$0open()",
    "record": "function f(r: Record<string, Box>, k) { r.a.$0open(); r[k].$0open(); Object.values(r)[0].$0open() }",
    "promise": "async function g() { return new Box() } g().then(b => b.$0open()); (await g()).$0open()",
    "tuple": "function f([a, b]: [Crate, Box]) { b.$0open() }",
    "destructuring": "function f({ a: { b = null } }: { a: { b: Box } }) { b.$0open() }",
    "literal": "const a = { box: new Box() }, b = { ...a }; b.box.$0open(); b['box'].$0open()",
    "generic function": "declare function use<T>(make: () => T): T; use(() => new Box()).$0open()",
    "generic class": "class Cell<T> { constructor(public x: T) {} } new Cell(new Box()).x.$0open()",
    "generic base": "class A<T> { x: T } class B extends A<Box> { f() { this.x.$0open() } }",
    "bound": "function f<T extends Box>(x: T) { x.$0open() }",
    "class argument": "declare function get<T>(kind: new () => T): T; get(Box).$0open()",
    "expected result": """
        type Step<T> = (x: T) => void;
        declare function tap<T>(see: (x: T) => void): Step<T>;
        declare function run(step: Step<Box>): void;
        run(tap(x => x.$0open()))""",
    "expected literal": "interface On { hit(box: Box): void } const on: On = { hit(b) { b.$0open() } }",
    "expected this": "declare function on(f: (this: Box) => void); on(function () { this.$0open() })",
    "curried": "type F = () => (box: Box) => void; const f: F = () => b => b.$0open()",
    "overload": "function f(): Crate; function f(x: string): Box; function f(x?) {} f('').$0open()",
    "overload by literal": """
        function f(k: 'crate'): Crate; function f(k: 'box'): Box; function f(k) {}
        f('box').$0open()""",
    "indexed type": """
        interface M { a: Crate; b: Box } declare function at<K extends keyof M>(k: K): M[K];
        at('b').$0open()""",
    "typeof": "const make = () => new Box(); let b: ReturnType<typeof make>; b.$0open()",
    "conditional": "type Item<T> = T extends (infer U)[] ? U : Crate; let b: Item<Box[]>; b.$0open()",
    "mapped": "type Copy<T> = { [K in keyof T]: T[K] }; let b: Copy<Box>; b.$0open()",
    "intersection": "let b: { n: 1 } & Box; b.$0open()",
    "import type": "let b: import('./box').Box; b.$0open()",
    "import type as an argument": "declare function f<T>(): T; new (f<typeof import('./box')>().Box)().$0open()",
    "dynamic import": "const { Box: B } = await import('./box'); new B().$0open()",
    "instanceof": "function f(x: unknown) { if (!(x instanceof Box)) throw x; x.$0open() }",
    "type guard": "declare function is(x): x is Box; function f(x: Box | Crate) { is(x) && x.$0open() }",
    "named test": "function f(x: Box | Crate) { const isBox = x instanceof Box; if (isBox) x.$0open() }",
    "filtering guard": "declare function is(x): x is Box; function f(xs: Crate[]) { xs.filter(is)[0].$0open() }",
    "assertion": "declare function assertBox(x): asserts x is Box; function f(x) { assertBox(x); x.$0open() }",
    "discriminant": """
        type U = { k: 'a'; v: Crate } | { k: 'b'; v: Box };
        function f(u: U) { if (u.k !== 'a') u.v.$0open(); switch (u.k) { case 'b': u.v.$0open() } }""",
    "in": "function f(x: Box | Crate) { if ('kind' in x) x.$0open() }",
    "operand of another operator": "function f(a: Crate, b?: Box) { a || b!.$0open(); -b!.$0open() }",
    "awaited generic call": "declare function get<T>(): Promise<T>; const b = await get<Box>(); b.$0open()",
    "field with no type": "class A { b; constructor() { this.b = new Box() } f() { this.b.$0open() } }",
    "pushed item": "const xs = []; xs.push(new Box()); xs[0].$0open()",
    "item by index": "const xs = []; xs[xs.length] = new Box(); xs[0].$0open()",
    "static namesake": "class A extends Box { static open() {} } new A().$0open()",
    "guard for a shape": "declare function has(x): x is { open(): void }; const b = new Box(); has(b) && b.$0open()",
    "late assignment": "let b; const f = () => b.$0open(); b = new Box()",
    "mixin": "const mix = <T>(Base: T) => Base; class A extends mix(Box) {} new A().$0open()",
    "jsx callback": "function List(p: { each: (b: Box) => void }) {} <List each={b => b.$0open()} />",
}

WAYS_IN_JAVASCRIPT = {
    "param": """
        /** @param {?Box} [a] - one
         * @param {Array.<Box>} b */
        function f(a, b) { a.$0open(); b[0].$0open() }""",
    "returns": "/** @returns {Promise<Box>} */\nexport const f = async () => g();\n(await f()).$0open()",
    "type": """
        class A { constructor() {
        /** @type {Object<string, Box>} */
        this.all = {} } }
        new A().all.x.$0open()""",
    "cast": "(/** @type {Box} */ (g())).$0open()",
    "typedef": """
        /** @typedef {Object} P
         * @property {Box} box */
        /** @param {P} p */
        function f(p) { p.box.$0open() }""",
    "nested param": "/** @param {Object} o\n * @param {Box} o.box */\nfunction f({ box }) { box.$0open() }",
    "template": """
        /** @template T
         * @param {function(): T} f
         * @returns {T} */
        function use(f) {}
        use(() => new Box()).$0open()""",
    "callback": """
        /** @callback See
         * @param {Box} box */
        /** @type {See} */
        const f = b => b.$0open()""",
    "import": """
        /** @import { Box as B } from './box' */
        /** @type {B | import('./box').Box} */
        let b = g(); b.$0open()""",
    "constructor function": "A.prototype.f = function () { this.box.$0open() }; function A() { this.box = new Box() }",
    "constructor function as a type": """
        function A() { this.box = new Box() }
        /** @param {A} a */
        function f(a) { a.box.$0open() }""",
    "alias of this": "function A() { const self = this; self.box = new Box() } new A().box.$0open()",
    "prototype literal": "function A() { this.box = new Box() } A.prototype = { f() { this.box.$0open() } }",
    "prototype chain": "function A() {} A.prototype = Object.create(Box.prototype); new A().$0open()",
    "defined property": """
        class A {} Object.defineProperty(A.prototype, 'b', { get() { return new Box() } });
        new A().b.$0open()""",
    "expando": "const app = {}; app.parts = {}; app.parts.box = new Box(); function f() { app.parts.box.$0open() }",
}


@pytest.mark.parametrize("code", WAYS_IN_TYPESCRIPT.values(), ids=WAYS_IN_TYPESCRIPT)
def test_receiver_is_known_in_typescript_from(code):
    check_definition(dedent(BOX.format(extension="tsx")) + dedent(code))


@pytest.mark.parametrize("code", WAYS_IN_JAVASCRIPT.values(), ids=WAYS_IN_JAVASCRIPT)
def test_receiver_is_known_in_javascript_from(code):
    check_definition(dedent(BOX.format(extension="js")) + dedent(code))


def test_a_type_and_a_value_may_share_a_name():
    check_definition("""
        //- a.ts
        export const Id = 1;
        export type Id = number;
        //          ^^
        //- b.ts
        import { Id } from "./a";
        let x: I$0d = Id;
    """)


def test_let_stays_in_its_block_and_var_does_not():
    check_definition("""
        //- a.js
        function f() {
          { var x = 1 }
        //      ^
          { let x = 2 }
          return $0x;
        }
    """)


def test_a_script_declares_globals_and_a_module_does_not():
    check_definition("""
        //- globals.d.ts
        declare const VERSION: string;
        //            ^^^^^^^
        //- other.ts
        export const VERSION = "";
        //- main.ts
        export default VER$0SION;
    """)


def test_namespaces_merge():
    check_definition("""
        //- a.ts
        export namespace A.B { export enum E { One } }
        //                                     ^^^
        export namespace A { B.E.O$0ne }
        import E = A.B.E;
        E.O$0ne;
    """)


def test_a_property_that_a_method_assigns_belongs_to_the_base():
    check_definition("""
        //- a.js
        class A { constructor() { this.n = 0 } }
        //                             ^
        class B extends A { reset() { this.n = 1; return this.$0n } }
    """)


def test_references_follow_a_default_export_under_any_name():
    check_references("""
        //- a.ts
        export default function ma$0ke() {}
        //- index.ts
        export { default as build } from "./a";
        //       ^^^^^^^    ^^^^^
        //- b.ts
        import create from "./a";
        //     ^^^^^^
        import * as all from "./index";
        create(), all.build(), "make";
        ^^^^^^        ^^^^^
    """)


def test_references_follow_commonjs():
    check_references("""
        //- a.js
        function sa$0ve() {}
        module.exports = { store: save };
        //                 ^^^^^  ^^^^
        //- b.js
        const { store: keep } = require("./a");
        //      ^^^^^  ^^^^
        keep(), require("./a").store();
        ^^^^                   ^^^^^
        //- c.mjs
        import a from "./a.js";
        a.store();
        //^^^^^
    """)


def test_keys_and_attributes_are_uses_of_the_expected_type():
    check_references("""
        //- a.tsx
        interface Props { si$0ze: number }
        function Icon({ size }: Props) { return <svg size={size} /> }
        //              ^^^^
        const props: Props = { size: 1 }, other = { size: 2 };
        //                     ^^^^
        <Icon size={other.size} />;
        //    ^^^^
    """)


def test_a_type_that_jsdoc_does_not_import_gives_only_possible_uses():
    check_references("""
        //- a.js
        export class Box { op$0en() {} }
        //- b.js
        /** @param {Box} box */
        export const f = box => box.open() + "".open();
        //                          ~~~~
        //- c.js
        /** @param {import("./a").Box} box */
        export const f = box => box.open();
        //                          ^^^^
    """)


def test_cycles_end():
    check_definition("""
        //- a.ts
        export * from "./b";
        export { x } from "./b";
        import { B } from "./b";
        export class A extends B {}
        //- b.ts
        export * from "./a";
        export { x } from "./a";
        import { A, y } from "./a";
        export class B extends A {}
        type T<U> = T<U[]> | T<U>;
        let t: T<B>;
        $0y, new B().$0missing, t.$0missing;
    """)


@pytest.mark.parametrize("typed", ["const x = (1,", "if (x.", "foo({", "const s = `open", "}}"])
def test_half_typed_code_costs_only_its_own_statement(typed):
    check_definition(f"""
        //- a.ts
        function before() {{
          {typed}
        }}

        export class A {{
          run() {{}}
        //^^^
          go() {{ this.r$0un() }}
        }}
        new A().r$0un();
    """)


def test_a_barrel_is_searched_past_a_module_that_exports_the_name_from_the_barrel():
    check_definition("""
        //- index.ts
        export * from "./a"; export * from "./b";
        //- a.ts
        export { X } from "./index";
        //- b.ts
        export class X {}
        //           ^
        //- main.ts
        import { $0X } from "./index";
    """)


def test_the_uses_of_a_name_that_is_taken_out_of_an_object_are_the_variables():
    check_references("""
        //- a.ts
        const box = { size: 1 }, { $0size = 2 } = box;
        export default [size, box.size];
        //              ^^^^
    """)
