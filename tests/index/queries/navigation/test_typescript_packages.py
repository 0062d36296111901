"""Types that pass through installed packages, and declarations that merge."""

import pytest

from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import check_definition, check_references, project
from tests.support import indexed, write_tree

BOX = """
//- box.ts
export class Box { size = 1; open() {} }
//                           ^^^^
export class Crate { lid = 1; open() {} }
export declare const box: Box, crate: Crate;
"""

# What a package declares, and how the project uses it.
THROUGH_A_PACKAGE = {
    "state": (
        "export function use<S>(first: S | (() => S)): [S, (next: S | ((last: S) => S)) => void]",
        "const [b, set] = lib.use(() => box); b.$0open(); set((last) => last.$0open())",
    ),
    "class merged with an interface": (
        "export interface View<P = {}, S = {}> {} export class View<P, S> { state: Readonly<S> }",
        "class A extends lib.View<Crate, Box> { f() { this.state.$0open() } }",
    ),
    "default argument": (
        "export interface Cell<A, B = A> { held: B } export type Of<A, B = A[]> = B",
        "let c: lib.Cell<Box>, d: lib.Of<Box>; c.held.$0open(); d[0].$0open()",
    ),
    "hidden type parameter": (
        "export class Cell<T> { map<T>(f: () => T): T }",
        "new lib.Cell<Crate>().map(() => box).$0open()",
    ),
    "callable with type arguments": (
        "export const make: { <T>(): (init: () => T) => { <U>(pick: (all: T) => U): U }; <T>(init: T): T }",
        "lib.make<{ b: Box }>()(f)((all) => all.b).$0open()",
    ),
    "options": (
        "export function ask<A, B = A>(o: Omit<{ run(): Promise<A>; pick?(a: A): B; n: 1 }, 'n'>): { data: B }",
        "lib.ask({ pick: (a) => a.b, run: async () => ({ b: box }) }).data.$0open()",
    ),
    "overload by a member": (
        "export function get<A, B>(a: A, b: B, o: { as: 'a' }): A; export function get<A, B>(a: A, b: B, o: {}): B",
        "lib.get(crate, box, { as: 'b' }).$0open(); lib.get(box, crate, { as: 'a' }).$0open()",
    ),
    "overload with only optional members": (
        "export function def<T>(o: { a?: T }): T; export function def<T>(o: () => T): T",
        "lib.def(() => box).$0open()",
    ),
    "overload with an optional side": (
        "export function def<T>(o: (() => T) & { tag?: 1 }): T; export function def<T>(o: T): T",
        "lib.def(() => box).$0open()",
    ),
    "bound of a literal": (
        "export function add<B, T extends { all: { run(b: B): void }[] }>(b: B, action: T): T",
        "lib.add(box, { all: [{ run: (b) => b.$0open() }] })",
    ),
    "result that is expected": (
        "export function keep<T extends Function>(f: T): T",
        "const f: (b: Box) => void = lib.keep((b) => b.$0open())",
    ),
    "operator with no callback": (
        """export interface Step<A, B> { (a: A[]): B[] } export interface Same<T> extends Step<T, T> {}
        export function take<T>(): Same<T>; export function pipe<A, B>(a: A, step: Step<A, B>): B""",
        "lib.pipe(box, lib.take()).$0open()",
    ),
    "schema": (
        """export class Type<T> { out: T } export function of<T>(value: T): Type<T>;
        type Needed<T> = { [K in keyof T]: undefined extends T[K] ? never : K }[keyof T];
        type Out<S extends Record<string, Type<any>>> = { [K in keyof S]: S[K]["out"] };
        export function object<S extends Record<string, Type<any>>>(s: S):
            Type<{ [K in Needed<Out<S>>]: Out<S>[K] }>""",
        "lib.object({ a: lib.of(crate), b: lib.of(box) }).out.b.$0open()",
    ),
    "members out of their boxes": (
        "export function join<S>(parts: { [K in keyof S]: () => S[K] }): S",
        "lib.join({ a: () => crate, b: () => box }).b.$0open(); lib.join([() => crate, () => box])[1].$0open()",
    ),
    "renamed keys": (
        "export function hooks<T>(all: T): { [K in keyof T & string as `use${Capitalize<K>}`]: () => T[K] }",
        "lib.hooks({ a: crate, b: box }).useB().$0open()",
    ),
    "path": (
        """type At<T, P> = P extends `${infer A}.${infer B}` ? At<T[A], B> : T[P];
        export function at<T, P extends string>(all: T, path: P): At<T, P>""",
        "lib.at({ a: { b: box, c: crate } }, 'a.b').$0open()",
    ),
    "rest of a tuple": (
        """type Last<T> = T extends [infer A] ? A : T extends [any, ...infer R] ? Last<R> : never;
        export function last<T extends any[]>(...all: T): Last<T>""",
        "lib.last(crate, crate, box).$0open(); (await Promise.all([crate, box]))[1].$0open()",
    ),
    "events": (
        "export class Bus<E> { on<K extends keyof E>(name: K, f: (...all: Parameters<E[K]>) => void): void }",
        "new lib.Bus<{ a(c: Crate, b: Box): void; b(c: Crate): void }>().on('a', (c, b) => b.$0open())",
    ),
    "this of methods": (
        "export function view<D, M>(o: { data: D; methods: M } & ThisType<D & M>): void",
        "lib.view({ data: { b: box }, methods: { f() { this.b.$0open() } } })",
    ),
    "receiver": (
        "export class Model { static find<M>(this: { new (): M } & typeof Model): M }",
        "class A extends lib.Model { b = box } A.find().b.$0open()",
    ),
    "middleware": (
        """type Make<T, U = T> = ((set: (f: (last: T) => T) => void) => U) & { tag?: 1 };
        export function create<T>(make: Make<T>): T; export function wrap<T, U = T>(make: Make<T, U>): Make<T, U>""",
        "lib.create<Box>(lib.wrap(lib.wrap((set) => { set((last) => last.$0open()) })))",
    ),
    "awaited chain": (
        "export function get<T>(): { one(): Promise<T> }",
        "(await lib.get<Box>().one()).$0open()",
    ),
    "symbol as a key": (
        """declare const a: unique symbol, b: unique symbol; type Key = typeof b;
        export function pick<A, B>(x: A, y: B): { [a]: A; [b]: B }[Key]""",
        "lib.pick(crate, box).$0open()",
    ),
    "thenable": (
        "export function query<T>(t: T): { then<R>(done?: ((rows: T[]) => R) | null): unknown }",
        "(await lib.query(box))[0].$0open()",
    ),
    "tagged template": (
        "export function css<P>(all: TemplateStringsArray, ...parts: ((props: P) => string)[]): void",
        "lib.css<Box>`a ${(b) => b.$0open()}`",
    ),
    "generic component": (
        "export function List<T>(props: { items: T[]; children(item: T): void }): void",
        "<lib.List items={[box]}>{(b) => b.$0open()}</lib.List>",
    ),
}


def test_a_receiver_keeps_its_type_through_a_package():
    text = BOX
    for number, (declared, used) in enumerate(THROUGH_A_PACKAGE.values()):
        text += f"//- node_modules/p{number}/index.d.ts\n{declared}\n//- use{number}.tsx\n"
        text += f'import * as lib from "p{number}"; import {{ Box, Crate, box, crate }} from "./box";\n{used}\n'
    check_definition(text)


ADDED_MEMBER = {
    "by the project to a package": """
        //- node_modules/kiln/index.d.ts
        export * from "./core";
        //- node_modules/kiln/core.d.ts
        export interface Kiln { heat: number }
        //- types.d.ts
        import "kiln"; declare module "kiln" { interface Kiln {
        glaze: string } }
        ^^^^^
        //- a.ts
        import { Kiln } from "kiln"; (0 as Kiln).$0glaze
    """,
    "by one package to another": """
        //- package.json
        {"dependencies": {"glaze": "1"}}
        //- node_modules/kiln/index.d.ts
        export = kiln; declare namespace kiln { class Kiln {} }
        //- node_modules/glaze/index.d.ts
        export {}; declare module "kiln" { interface Kiln {
        glaze: string } }
        ^^^^^
        //- a.ts
        import { Kiln } from "kiln"; new Kiln().$0glaze
    """,
    "to a global namespace": """
        //- node_modules/@types/host/index.d.ts
        /// <reference path="process.d.ts" />
        //- node_modules/@types/host/process.d.ts
        declare module "process" {
            global {
                namespace Host { interface Env {} }
                var env: Host.Env;
            }
        }
        //- env.ts
        export {}; declare global { namespace Host { interface Env {
        glaze: string } } }
        ^^^^^
        //- a.ts
        export default env.$0glaze
    """,
    "to the window": """
        //- env.ts
        export {}; declare global { interface Window {
        glaze: string } }
        ^^^^^
        //- a.ts
        const { $0glaze: g } = window; export default window.$0glaze
    """,
    "as a global variable": """
        //- env.d.ts
        declare var x: 1,
        glaze: string
        ^^^^^
        //- a.ts
        export default [window.$0glaze, globalThis.$0glaze]
    """,
    "by a reference": """
        //- node_modules/bundler/client.d.ts
        interface ImportMeta { env: {
        glaze: string } }
        ^^^^^
        //- env.d.ts
        /// <reference types="bundler/client" />
        //- a.ts
        export default import.meta.env.$0glaze
    """,
    "in an ambient module": """
        //- node_modules/kiln/index.js
        exports.glaze = 1
        //- types.d.ts
        declare module "kiln" { export function
        glaze(): void }
        ^^^^^
        declare module "*.kiln" { export * from "kiln" }
        //- a.ts
        import { $0glaze } from "kiln"; import all from "./a.kiln"; all.$0glaze
    """,
    "in a package that is made of ambient blocks": """
        //- node_modules/kiln/index.d.ts
        /// <reference path="./models.d.ts" />
        declare module "kiln" { export function make(): Model }
        //- node_modules/kiln/models.d.ts
        declare module "kiln" { export interface Model {
        glaze: string } }
        ^^^^^
        //- a.ts
        import { make, Model } from "kiln"; make().$0glaze; (0 as Model).$0glaze
    """,
    "of a plain element": """
        //- node_modules/@types/react/jsx-runtime.d.ts
        export namespace JSX { interface IntrinsicElements { p: { on(event: {
        glaze: string }): void } } }
        ^^^^^
        //- a.tsx
        export default <p on={(event) => event.$0glaze} />
    """,
}


@pytest.mark.parametrize("text", ADDED_MEMBER.values(), ids=ADDED_MEMBER)
def test_a_declaration_is_found_that_no_import_leads_to(text):
    check_definition(text)


def test_a_config_decides_which_packages_add_globals():
    with project("""
        //- node_modules/@types/a/index.d.ts
        declare var first: 1
        //- node_modules/@types/b/index.d.ts
        declare var second: 1
        //- tsconfig.json
        {"compilerOptions": {"types": ["a"]}}
        //- a.ts
        export default [$0first, $0second]
    """) as (navigator, cursors, *_):
        assert [len(navigator.definition(*cursor)) for cursor in cursors] == [1, 0]


def test_the_uses_of_a_merged_interface_are_those_of_all_its_parts():
    check_references("""
        //- a.ts
        export interface Kiln$0 {}
        //- b.ts
        declare module "./a" { interface $0Kiln { next: Kiln } }
        //                                            ^^^^
        export {}
    """)


ENDLESS = [
    "type Deep<T> = T extends any ? Deep<[T]> : never; export const x: Deep<1>",
    "type Wide<T> = Wide<T | { a: T }> | Wide<T[]>; export const x: Wide<1>",
    "type Text<T extends string> = Text<`${T}${'a' | 'b'}`>; export const x: Text<''>",
]


@pytest.mark.parametrize("declared", ENDLESS)
def test_a_type_that_never_ends_is_given_up_on(declared):
    text = f"//- node_modules/p/index.d.ts\n{declared}\n//- a.ts\nimport {{ x }} from 'p'; x.$0open"
    with project(text) as (navigator, [cursor], *_):
        assert navigator.definition(*cursor) == []
        assert navigator.shortfall.gave_up


def test_a_huge_declaration_file_is_named_as_unread(root):
    files = {"node_modules/p/index.d.ts": b"export const x: 1;\n" * 600_000, "a.ts": "import { x } from 'p'"}
    with indexed(write_tree(root, files)) as view:
        navigator = Navigator(view)
        assert navigator.definition("a.ts", 1, 9) == []
        assert navigator.shortfall.unread == {"node_modules/p/index.d.ts"}
