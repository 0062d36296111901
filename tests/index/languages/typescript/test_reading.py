import pytest

from tests.index.languages.checks import facts_of, outline, signatures

METHODS_OF_MAKE = ["  method make.a", "  method make.b"]


def test_class_members():
    source = """
        /** A box. */
        @sealed
        export abstract class Box<T> { // trails
          static size = 1
          // On a click.
          onClick = () => 1;
          constructor(private width: number, plain: number) {
            this.late = () => {};
          }
          /** The area. */
          @memo()
          get area() { return 1 }
          open(a: string): void;
          open(a: unknown) {
            const local = 1, step = () => { function deep() {} };
          }
          abstract close(): void;
        }
    """
    assert outline("a.ts", source) == [
        "class Box 1-18",
        "  field Box.size 4-4",
        "  method Box.onClick 5-6",
        "  constructor Box.constructor 7-9",
        "    field Box.width 7-7",
        "    method Box.late 8-8",
        "  property Box.area 10-12",
        "  method Box.open 13-13",
        "  method Box.open 14-16",
        "    function Box.open.step 15-15",
        "      function Box.open.step.deep 15-15",
        "  method Box.close 17-17",
    ]


def test_types_and_namespaces():
    source = """
        interface Shape { area(): number; name?: string }
        type Props = { title: string };
        const enum Side { Left, Right = 2 }
        namespace A.B { export let x }
        declare module "pkg" {
          function f(): void;
          global { var inner: 1 }
        }
        declare global { var outer: 1 }
    """
    assert outline("a.ts", source) == [
        *("interface Shape 1-1", "  method Shape.area 1-1", "  field Shape.name 1-1"),
        *("type Props 2-2", "  field Props.title 2-2"),
        *("enum Side 3-3", "  constant Side.Left 3-3", "  constant Side.Right 3-3"),
        *("namespace A.B 4-4", "  variable A.B.x 4-4"),
        *("namespace pkg 5-8", "  function pkg.f 6-6"),
        *("  namespace pkg.global 7-7", "    variable pkg.global.inner 7-7"),
        *("namespace global 9-9", "  variable global.outer 9-9"),
    ]


def test_variables_and_objects():
    source = """
        export const { a, b: [c, ...d], e = other } = load(),
          View = () => <p>from "x"</p>
        // About api.
        let api = Object.freeze({ get() {}, limit: 1, users: { list: () => [] } })
        try { var late = 1 } catch {}
        for (const item of items) { const local = 1 }
    """
    assert outline("a.jsx", source) == [
        *(f"constant {name} 1-1" for name in "acde"),
        "function View 2-2",
        *("variable api 3-4", "  method api.get 4-4", "  field api.users 4-4", "    method api.users.list 4-4"),
        "variable late 5-5",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("export default function () {}", ["function default"]),
        ("export default class { m() {} }", ["class default", "  method default.m"]),
        ("export default { m() {} }", ["constant default", "  method default.m"]),
        ("export default named", []),
        ("exports.a = exports.b = void 0; exports.c = c; module.exports.d = 1", ["variable d"]),
        ("module.exports = { a, b: b, c: 1, d() {} }", ["variable c", "function d"]),
        ("module.exports = function run() {}", ["function run"]),
        ("module.exports = () => {}", ["function module.exports"]),
        ("A.prototype.m = function () {}; A.s = () => {}; A.v = 1", ["method A.m", "method A.s"]),
        ("a.x = a.y = function () { function z() {} }", ["method a.x", "method a.y", "  function a.y.z"]),
        ("A.prototype = { m() {} }; Object.assign(B.prototype, { n() {} })", ["method A.m", "method B.n"]),
        ("(function () { var v; function f() { var w } }).call(this)", ["variable v", "function f"]),
        ("!function (root, make) {}(this, function () { const v = 1 })", ["constant v"]),
        ("describe('x', () => { const v = 1; function aid() {} }); run()", ["function aid"]),
        ("function make() { return { a() {}, b: () => 1, c: 1 } }", ["function make", *METHODS_OF_MAKE]),
        ("const make = () => ({ a() {}, b: function () {} })", ["function make", *METHODS_OF_MAKE]),
        ("const make = create((set) => ({ a() {}, b: () => set() }))", ["constant make", *METHODS_OF_MAKE]),
        (
            "function make() { const x = { a() {}, b() {} }, y = { c() {} }; return x }",
            ["function make", *METHODS_OF_MAKE],
        ),
        ("function make() { return run({ a() {} }) }", ["function make"]),
        ("var A = (function () { A.prototype.m = () => 1 })()", ["variable A", "  method A.m"]),
    ],
)
def test_module_patterns(source, expected):
    found = [line.rpartition(" ")[0] for line in outline("a.js", source)]
    assert found == expected


def test_jsdoc_may_stand_a_line_above():
    source = "/** Licence. */\n\nlet a\n/** Of b. */\n\nlet b\n/** @typedef {1} T */\n\nlet c\n// Part two\n\nlet d"
    assert outline("a.js", source) == ["variable a 3-3", "variable b 4-6", "variable c 9-9", "variable d 12-12"]


def test_signatures():
    source = """
        @sealed export class A extends B {}
        export async function f(
          a: string, // first
          b = "/",
        ): Promise<void> {}
        const g = <T>(x: T): T => x;
        const TABLE: Row[] = [
          1,
        ];
    """
    assert signatures("a.ts", source) == [
        "export class A extends B",
        'export async function f(a: string, b = "/"): Promise<void>',
        "const g = <T>(x: T): T =>",
        "const TABLE: Row[] = […",
    ]


def test_every_form_of_import():
    source = """
        import {
          a,
        } from "a";
        import "b"; export * as c from 'c'; export type * from "d";
        export import e = require("e");
        let f: typeof import("f"), g = h<typeof import("g")>();
        function late() { return import(/* why */ `h`, {}) }
        // import "no"
        x.require("no"), myrequire("no"), Array.from("no"), require("no" + x), `import "no"`, 'from "no"';
    """
    found = [(statement.specifier, statement.line, statement.form) for statement in facts_of("a.ts", source).imports]
    assert found == [
        *(("a", 1, ""), ("b", 4, ""), ("c", 4, ""), ("d", 4, "")),
        *(("e", 5, "require"), ("f", 6, ""), ("g", 6, ""), ("h", 7, "dynamic")),
    ]


def test_syntax_that_the_grammar_lacks():
    source = """
        export interface Box<in out A, out B> {
          <C>(c: C): Box<C>
          /** Again. */
          <C>(c: C, d: C): Box<C>
          size: number
        }
    """
    assert outline("a.ts", source) == ["interface Box 1-6", "  field Box.size 5-5"]
    assert signatures("a.ts", source)[0] == "export interface Box<in out A, out B>"


def test_abstract_override():
    source = "abstract class A extends B {\n  abstract override size: number\n  drain() {}\n}"
    assert outline("a.ts", source) == ["class A 1-4", "  field A.size 2-2", "  method A.drain 3-3"]


def test_javascript_with_type_annotations():
    assert signatures("a.js", "function f(a: string): void {}") == ["function f(a: string): void"]


@pytest.mark.parametrize("name", ["a.ts", "a.js"])
@pytest.mark.parametrize("fault", ["call(1,", "if (x) {", "const = ;", "x = 'open", "x = [(", "} }", "# ?"])
def test_an_error_costs_only_its_statement(name, fault):
    source = f"""
        export class A {{
          broken() {{
            {fault}
          }}

          /** Sound. */
          sound() {{
            const local = 1;
          }}
        }}
        function alsoBroken() {{
          {fault}
          const local = 1;
          function inner() {{}}
        }}
        export const after = require("b");
    """
    assert outline(name, source) == [
        *("class A 1-10", "  method A.broken 2-4", "  method A.sound 6-9"),
        *("function alsoBroken 11-15", "  function alsoBroken.inner 14-14", "variable after 16-16"),
    ]
    assert [(found.specifier, found.line) for found in facts_of(name, source).imports] == [("b", 16)]


def test_deep_trees_need_no_recursion():
    source = f"const a = {'f(' * 3000}function deep() {{}}{')' * 3000};"
    assert outline("a.js", source) == ["constant a 1-1", "  function a.deep 1-1"]
