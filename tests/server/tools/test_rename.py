"""Which places a rename changes, in each language, and which renames are refused.

In a fixture, «old» marks a place that is renamed, and «before|after» one that changes in another way.
The first «old» is the place that is asked about.
"""

import re
from textwrap import dedent

import pytest

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from tests.support import write_tree

MARK = re.compile(r"«([^|»]*)(?:\|([^»]*))?»")


def files_in(fixture):
    _, *parts = re.split(r"(?m)^#- (.+)\n", dedent(fixture))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def place_asked(files):
    path, mark = next((path, mark) for path, text in files.items() for mark in MARK.finditer(text) if not mark[2])
    return {"symbol": mark[1], "file": path, "line": files[path].count("\n", 0, mark.start()) + 1}


def texts(root, files):
    return {path: (root / path).read_text() for path in files}


RENAMES = {
    "python imports, aliases and __all__": """
        #- pkg/a.py
        def «old»(): ...
        __all__ = ["other", "«old»"]  # "old"
        #- pkg/__init__.py
        from .a import *
        __all__: list[str] = [
            '«old»',  # (why)
        ]
        __all__ += ["«old»"]
        #- use.py
        import pkg.a
        from pkg import «old» as short, «old»
        short(«old»(), pkg.a.«old», f"{«old»()}")
        def shadow(old): return old
        #- unrelated.py
        __all__ = ["old"]
        def old(): ...
    """,
    "python overrides, up, down and beside": """
        #- a.py
        class Left(Base):
            def «old»(self): return super().«old»()
        class Base:
            def «old»(self): ...
        class Right(Base):
            def «old»(self): ...
        class Mixin:
            def «old»(self): ...
        class Both(Mixin, Base): ...
        class Other:
            def old(self): ...
        Right().«old»(), Other().old()
    """,
    "python named arguments, in overrides too": """
        #- a.py
        class Base:
            def go(self, «old»): return «old»
        class Heir(Base):
            def go(self, «old»=1): return «old»
            def other(self, old): ...
        #- b.py
        from a import Heir
        old = 1
        Heir().go(«old»=old)
    """,
    "python fields": """
        #- a.py
        from dataclasses import dataclass
        @dataclass
        class A:
            «old»: int
            def set(self, old):
                self.«old» = old
        A(«old»=1).«old»
    """,
    "python properties and globals": """
        #- a.py
        class A:
            @property
            def «old»(self): ...
            @«old».setter
            def «old»(self, value): ...
        old = 1
        def f():
            global old
            A().«old» = old
    """,
    "python function in a config": """
        #- app/main.py
        def «old»(): ...
        #- deploy.yml
        handler: app.main.«old»
        old: 1
    """,
    "python global": """
        #- a.py
        «old» = 1
        def f():
            global «old»
            «old» = 2
    """,
    "python alias": """
        #- a.py
        from lib import real as «old»
        «old»()
        #- b.py
        from lib import real as old
        old()
        #- lib.py
        def real(): ...
    """,
    "typescript exports and shorthand": """
        #- a.ts
        export const «old» = 1;
        export const o = { «old|old: fresh», b: «old» };
        export { «old» as other };
        #- index.ts
        export { «old» } from './a';
        export * as all from './a';
        #- use.ts
        import { «old», «old» as short, all } from './index';
        import { o } from './a';
        function f() { const { «old|fresh: old» } = all; return old + o.old + short + all.«old»; }
    """,
    "typescript members": """
        #- a.tsx
        interface Props { «old»: number }
        class K implements Props { constructor(public «old»: number) { «old»; this.«old»; } }
        const C = ({ «old|fresh: old» = 1 }: Props) => old;
        const old = 2, p: Props = { «old|fresh: old» }, q: Props = { «old»: 3 };
        const { «old»: taken } = p, e = <C «old»={old} />;
    """,
    "typescript local in a pattern": """
        #- a.ts
        function f(p: { old: number }) {
          const { «old|old: fresh» = 2 } = p;
          return «old»;
        }
    """,
    "typescript union": """
        #- a.ts
        type A = { «old»: 1 };
        type B = { «old»: 2 };
        type C = { old: 3 };
        const f = (x: A | B, c: C) => x.«old» + c.old;
    """,
    "typescript values passed as a look-alike type": """
        #- a.ts
        export interface Sink { «old»(): void }
        export class File { «old»() {} }
        export class Other { old() {} }
        #- b.ts
        import { Sink, File } from './a';
        const make = () => ({ «old»() {} });
        function use(sink: Sink) {}
        use(new File()), use(make());
    """,
    "typescript index signature": """
        #- a.ts
        type A = { «old»: 1 };
        function f(a: A, all: Record<string, 1>, own: { [key: string]: 1 }) { g(a); return all.old + own.old; }
        function g(all: Record<string, 1>) {}
    """,
    "typescript keys in strings": """
        #- a.ts
        interface A { «old»: 1; b: 1 }
        function f<T extends A>(a: T["«old»"], b: A, c: Pick<A, "b" | '«old»'>) { return [b["«old»"], c.«old», "old"]; }
    """,
    "typescript spread into another type": """
        #- a.ts
        interface Request { «old»: 1 }
        interface Config { «old»: 1 }
        function f(config: Config) { const request: Request = { ...config }; }
    """,
    "python protocol": """
        #- a.py
        from typing import Protocol
        class Sink(Protocol):
            def «old»(self): ...
        class File:
            def «old»(self): ...
        sink: Sink = File()
    """,
    "typescript overloads and a type of the same name": """
        #- a.ts
        export function «old»(a: 1): 1;
        export function «old»(a: any) { return a; }
        export interface «old» {}
        #- b.ts
        import { «old» } from './a';
        let x: «old» = «old»(1);
    """,
    "javascript require": """
        #- a.js
        function «old»() {}
        module.exports = { «old» };
        #- b.js
        const { «old» } = require('./a');
        «old»();
    """,
    "vue": """
        #- a.ts
        export const «old» = 1;
        #- A.vue
        <script setup>
        import { «old» } from './a'
        </script>
    """,
    "typescript component and default export": """
        #- a.tsx
        export default function «Old»() { return <«Old»>text</«Old»>; }
        «Old».displayName = "x";
        #- b.js
        import Other from './a';
        import { default as «Old» } from './a';
        const c = «Old» || Other;
    """,
    "typescript accessors": """
        #- a.ts
        class A { get «old»() { return 1; } set «old»(v) {} }
        new A()?.«old»;
    """,
    "typescript alias": """
        #- a.ts
        import { real as «old» } from './lib';
        «old»({ «old|old: fresh» });
        #- lib.ts
        export function real(x) {}
    """,
    "python alias of a package": """
        #- a.py
        import numpy as «old»
        «old».array()
        #- b.py
        import numpy as old
    """,
    "python in the middle of a merge": """
        #- a.py
        def «old»(): ...
        <<<<<<< HEAD
        «old»(1)
        =======
        «old»(2)
        >>>>>>> other
    """,
    "go fields": """
        #- go.mod
        module m
        #- a.go
        package m
        type A struct{ «old» int }
        func f(old int) int { return A{«old»: old}.«old» }
    """,
    "c macro": """
        #- a.c
        #define «old»(x) x
        #ifdef «old»
        int f() { return «old»(1); }
        #endif
    """,
    "java record": """
        #- A.java
        record A(int «old») { int f(A a) { return «old» + a.«old»(); } }
    """,
    "rust reexport": """
        #- Cargo.toml
        [package]
        name = "m"
        #- src/lib.rs
        mod a { pub fn «old»() {} }
        pub use a::{«old», «old» as other};
        fn f() { let old = 1; a::«old»(); println!("{old}"); }
    """,
    "go interfaces": """
        #- go.mod
        module m
        #- a.go
        package m
        type A struct{}
        func (A) «old»() {}
        type I interface { «old»() }
        #- b.go
        package m
        type B struct{}
        func (*B) «old»() {}
        func use(i I, old int) { i.«old»() }
    """,
    "go embedded type": """
        #- go.mod
        module m
        #- a.go
        package m
        type «old» struct{}
        type B struct{ «old» }
        func f(b B) «old» { return b.«old» }
    """,
    "rust fields": """
        #- Cargo.toml
        [package]
        name = "m"
        #- src/lib.rs
        struct P { «old»: u8 }
        fn f(old: u8) -> u8 {
            let p = P { «old|fresh: old» };
            let P { «ref mut old|fresh: ref mut old» } = p;
            p.«old»
        }
    """,
    "rust traits": """
        #- Cargo.toml
        [package]
        name = "m"
        #- src/lib.rs
        trait T { fn «old»(&self); }
        struct A;
        impl T for A { fn «old»(&self) {} }
        fn f(a: A) { a.«old»(); T::«old»(&a); }
    """,
    "java class and constructors": """
        #- p/A.java
        package p;
        class «old» { «old»() {} «old»(int a) { } }
        #- q/B.java
        package q;
        import p.«old»;
        class B { «old» a = new «old»(1); }
    """,
    "java inherited implementation": """
        #- A.java
        interface I { void «old»(int a); }
        class A { public void «old»(int a) {} }
        class B extends A implements I { void f() { «old»(1); } }
    """,
    "kotlin named argument": """
        #- a.kt
        class A(val «old»: Int) { fun f() = "$«old»" }
        fun g() = A(«old» = 1).«old»
    """,
    "csharp class": """
        #- a.cs
        partial class «old» { «old»() {} ~«old»() {} }
        #- b.cs
        partial class «old» { static object f() => new «old»(); }
    """,
    "csharp parameter": """
        #- a.cs
        class A { void f(int «old») { var o = new { «old|old = fresh» }; f(«old»: o.old); } }
    """,
    "swift protocol": """
        #- a.swift
        protocol P { func «old»() }
        struct A: P { func «old»() {} }
        func f(p: P) { p.«old»() }
    """,
    "swift label and unwrapping": """
        #- a.swift
        func f(«old»: Int?) { if let «old» { print(«old») } }
        func g() { f(«old»: 1) }
    """,
    "c prototype": """
        #- a.h
        int «old»(void);
        #- a.c
        #include "a.h"
        int «old»(void) { return «old»(); }
        #- b.c
        static int old(void) { return old(); }
    """,
    "c++ class": """
        #- a.cpp
        struct «old» { «old»(); ~«old»(); };
        «old»::«old»() {}
        «old»::~«old»() {}
        «old» make() { return «old»(); }
    """,
    "php promoted property": """
        #- a.php
        <?php
        class A { function __construct(public int $«old») {} function f($old) { return $this->«old» . "$old"; } }
        new A(«old»: 1);
    """,
    "ruby attribute": """
        #- a.rb
        class A
          attr_accessor :«old»
          def set(old)
            @«old» = old
            self.«old» = 1
          end
        end
    """,
    "shell": """
        #- a.sh
        «old»=1
        echo "$«old» ${«old»}" old
    """,
}


@pytest.mark.parametrize("fixture", RENAMES.values(), ids=RENAMES)
def test_a_rename_changes_the_marked_places_and_its_reverse_restores_them(tools, root, fixture):
    files = files_in(fixture)
    asked = place_asked(files)
    new = "Fresh" if asked["symbol"].istitle() else "fresh"
    before = {path: MARK.sub(lambda mark: mark[1], text) for path, text in files.items()}
    after = {path: MARK.sub(lambda mark: mark[2] or new, text) for path, text in files.items()}
    write_tree(root, {path: text.encode() for path, text in before.items()})
    preview = tools("project_rename", **asked, to=new)
    assert not preview["written"] and texts(root, files) == before
    result = tools("project_rename", **asked, to=new, write=True)
    assert texts(root, files) == after
    assert result["written"] and result["edits"] == preview["edits"]
    tools("project_rename", **asked | {"symbol": new}, to=asked["symbol"], write=True)
    assert texts(root, files) == before


def test_an_overload_is_renamed_alone_by_its_line_or_with_the_others_by_its_name(tools, root):
    write_tree(root, {"A.java": "class A {\n void f(int a) { f(); }\n void f() { f(1); }\n}\n"})
    assert len(tools("project_rename", symbol="A.f", to="g")["edits"]) == 4
    tools("project_rename", file="A.java", line=2, to="g", write=True)
    assert (root / "A.java").read_text() == "class A {\n void g(int a) { f(); }\n void f() { g(1); }\n}\n"


def test_a_sigil_stays_whether_or_not_it_is_given(tools, root):
    write_tree(root, {"a.ts": "class A {\n  #old = 1;\n  old = this.#old;\n}\n", "a.rb": "def f(old)\n  {old:}\nend\n"})
    tools("project_rename", file="a.ts", line=2, to="#mid", write=True)
    tools("project_rename", file="a.ts", line=2, to="last", write=True)
    tools("project_rename", file="a.rb", line=1, symbol="old", to="fresh", write=True)
    assert (root / "a.ts").read_text() == "class A {\n  #last = 1;\n  old = this.#last;\n}\n"
    assert (root / "a.rb").read_text() == "def f(fresh)\n  {old: fresh}\nend\n"


REFUSALS = {
    "keyword": ("#- a.py\n«old» = 1\n", "class", "keyword in the language of a.py:1"),
    "no identifier": ("#- a.ts\nlet «old»;\n", "a-b", "no identifier in the language of a.ts:1"),
    "code": ("#- a.py\n«old» = 1\n", "a\nimport os", "no identifier"),
    "the same": ("#- a.py\n«old» = 1\n", "old", "already"),
    "one scope": ("#- a.py\n«old» = 1\ndef new(): ...\n", "new", "collide with the new at a.py:2"),
    "an importer's scope": (
        "#- a.ts\nexport let «old»;\n#- b.ts\nimport { old } from './a';\nlet fresh;\n",
        "fresh",
        "collide with the fresh at b.ts:2",
    ),
    "an import": ("#- a.py\nimport os\ndef «old»(): ...\n", "os", "collide with the os at a.py:1"),
    "one package": (
        "#- go.mod\nmodule m\n#- a.go\npackage m\nfunc «old»() {}\n#- b.go\npackage m\nvar fresh int\n",
        "fresh",
        "collide with the fresh at b.go:2",
    ),
    "one receiver": (
        "#- go.mod\nmodule m\n#- a.go\npackage m\nfunc (A) «old»() {}\n#- b.go\npackage m\ntype A struct{fresh int}\n",
        "fresh",
        "collide with the fresh at b.go:2",
    ),
    "a nested block": ("#- A.java\nclass A { void f(int «old») {\n{ int b; } } }\n", "b", "the b at A.java:2"),
    "overriding": (
        "#- a.py\nclass A:\n  def «old»(s): ...\nclass B(A):\n  def new(s): ...\n",
        "new",
        "collide with the new at a.py:4",
    ),
    "being overridden": (
        "#- a.py\nclass A:\n  def new(s): ...\nclass B(A):\n  def «old»(s): ...\n",
        "new",
        "collide with the new at a.py:2",
    ),
    "captured": (
        "#- a.py\n«old» = 1\ndef f(new):\n  return old\n",
        "new",
        "a.py:3 would be captured by the new at a.py:2",
    ),
    "capturing": ("#- a.py\nnew = 1\ndef f(«old»):\n  return new\n", "new", "new at a.py:3 would be captured"),
    "capturing a builtin": (
        "#- a.py\ndef «old»(): ...\n#- b.py\nfrom a import *\nlen([])\n",
        "len",
        "len at b.py:2 would be captured",
    ),
    "capturing in a shorthand": (
        "#- a.ts\nlet b;\nfunction f(«old») {\nreturn { b }; }\n",
        "b",
        "b at a.ts:3 would be captured",
    ),
    "a component": (
        "#- a.tsx\nconst «Old» = () => 1;\nconst e = <Old />;\n",
        "div",
        "a.tsx:2 would no longer be found",
    ),
    "unexported": (
        '#- go.mod\nmodule m\n#- a/a.go\npackage a\nfunc «Old»() {}\n#- b.go\npackage m\nimport "m/a"\nvar x = a.Old\n',
        "old",
        "b.go:3",
    ),
    "special": ("#- a.py\nclass A:\n  def «__len__»(s): ...\n", "size", "used by the language"),
    "a module": ("#- a.py\nimport «b»\n#- b.py\n", "c", "module b.py"),
    "a package's": ("#- a.py\nfrom requests import «get»\nget()\n", "fetch", "a.py:1 is declared by a package outside"),
    "an installed package's": (
        "#- a.ts\nimport { «old» } from 'p';\n#- node_modules/p/index.d.ts\nexport declare const old: 1;\n",
        "fresh",
        "installed file .*node_modules/p/index.d.ts:1",
    ),
    "an override of an installed package's": (
        "#- a.ts\nimport { A } from 'p';\nclass B extends A {\n «old»() {} }\n"
        "#- node_modules/p/index.d.ts\nexport declare class A { old(): void }\n",
        "fresh",
        "a.ts:3 must keep the name that the installed file",
    ),
    "a look-alike of an installed package's": (
        "#- a.ts\nimport { e } from 'p';\ntype Keys = { «old»: 1 };\nconst keys: Keys = e;\n"
        "#- node_modules/p/index.d.ts\nexport declare const e: { old: 1 };\n",
        "fresh",
        "at a.ts:3 its type meets one of the installed file",
    ),
    "an element's children": (
        "#- a.tsx\nexport const A = (p: { «children»: 1 }) => 1;\n#- b.tsx\nimport { A } from './a';\n<A>hi</A>;\n",
        "fresh",
        "at b.tsx:2 it is given without its name",
    ),
    "an override of an unknown base's": (
        "#- B.java\nimport x.A;\nclass B extends A {\n @Override void «old»() {} }\n",
        "fresh",
        "B.java:3 overrides a member of",
    ),
}


@pytest.mark.parametrize(("fixture", "to", "message"), REFUSALS.values(), ids=REFUSALS)
def test_an_unsafe_rename_is_refused_with_the_place(tools, root, fixture, to, message):
    files = files_in(fixture)
    before = {path: MARK.sub(lambda mark: mark[1], text) for path, text in files.items()}
    write_tree(root, before)
    with pytest.raises(InputError, match=message):
        tools("project_rename", **place_asked(files), to=to, write=True)
    assert texts(root, files) == before


def test_a_namesake_that_is_never_in_the_way_is_no_conflict(tools, root):
    a = "export default function old(a) { return a.fresh; }\nfunction other(fresh) { return { fresh }; }\n"
    write_tree(root, {"a.ts": a, "b.ts": "import fresh from './a';\nfresh();\n", "c.ts": "export let fresh;\n"})
    assert len(tools("project_rename", symbol="old", to="fresh")["edits"]) == 1


LOOSE = {
    "a.py": "class Cart:\n    def total(self): ...\n\n\ndef pay(x, y):\n    x.total()\n    y.total()  # the total\n",
    "page.html": "é {{ cart.total }}\n",
    "README.md": "The total.\n",
}


def test_what_is_left_is_listed_and_can_be_taken_in(tools, root):
    write_tree(root, LOOSE)
    result = tools("project_rename", symbol="Cart.total", to="amount")
    assert [(each["file"], each["line"], each["kind"]) for each in result["left"]] == [
        *(("a.py", 6, "possible"), ("a.py", 7, "possible")),
        *(("page.html", 1, "code"), ("a.py", 7, "comment"), ("README.md", 1, "document")),
    ]
    assert "Left: 2 possible uses, 3 mentions" in result["text"] and "x.total()" in result["text"]
    assert result["edits"] == [{"file": "a.py", "line": 2, "column": 9, "old": "total", "new": "amount"}]
    result = tools("project_rename", symbol="Cart.total", to="amount", include=["a.py:6", "*.html"], write=True)
    assert [(each["file"], each["line"]) for each in result["left"]] == [("a.py", 7), ("a.py", 7), ("README.md", 1)]
    assert (root / "page.html").read_text() == "é {{ cart.amount }}\n" and "x.amount()" in (root / "a.py").read_text()


@pytest.mark.parametrize("item", ["a.py:3", "a.py:6,99", "nope.py"])
def test_an_inclusion_that_takes_nothing_is_an_error(tools, root, item):
    write_tree(root, LOOSE)
    with pytest.raises(InputError, match=r"^include "):
        tools("project_rename", symbol="Cart.total", to="amount", include=item, write=True)
    assert texts(root, LOOSE) == LOOSE


def test_an_included_shorthand_keeps_its_value(tools, root):
    write_tree(root, {"a.ts": "interface P { old: 1 }\nconst old = 1;\nsend({ old });\n"})
    tools("project_rename", symbol="P.old", to="fresh", include="a.ts:3", write=True)
    assert (root / "a.ts").read_text() == "interface P { fresh: 1 }\nconst old = 1;\nsend({ fresh: old });\n"


def test_a_key_of_a_mapped_type_is_left_and_named(tools, root):
    mapped = "interface S { old: 1 }\ndeclare const s: S;\nconst r: Record<keyof S, 1> = s;\nr.old;\n"
    write_tree(root, {"a.ts": mapped})
    result = tools("project_rename", symbol="S.old", to="fresh")
    assert [(each["line"], each["kind"]) for each in result["left"]] == [(4, "possible")]


def test_a_use_under_a_derived_name_is_left_and_named(tools, root):
    write_tree(root, {"A.kt": "class A { val old = 1 }\n", "B.java": "class B { int f(A a) { return a.getOld(); } }\n"})
    assert [each["kind"] for each in tools("project_rename", symbol="A.old", to="fresh")["left"]] == ["respelled"]


def test_a_name_that_is_unknown_ambiguous_or_misspelled_changes_nothing(tools, root):
    write_tree(root, {"a.py": "def go(): ...\ndef Stop(): ...\n", "b.py": "def go(): ...\n", "c.md": "# Title\n"})
    assert len(tools("project_rename", symbol="go", to="run")["candidates"]) == 2
    for symbol, message in {"go": "2 symbols", "nope": "No symbol", "stop": "did you mean", "Title": "as text"}.items():
        with pytest.raises(InputError, match=message):
            tools("project_rename", symbol=symbol, to="run", write=True)


def test_a_file_that_must_bear_its_types_name_is_named(tools, root):
    write_tree(root, {"Old.java": "public class Old {}\n"})
    assert "rename Old.java yourself" in tools("project_rename", symbol="Old", to="Fresh")["text"]


@pytest.mark.parametrize("files", [1, 12, 50])
def test_a_clean_rename_of_a_hundred_uses_takes_few_tokens(tools, root, files):
    user = "from core.money import format_amount\n" + "format_amount()\n" * (100 // files)
    users = {f"apps/feature_{n % 9}/views/detail_page_{n}.py": user for n in range(files)}
    write_tree(root, users | {"core/money.py": "def format_amount(): ...\n"})
    result = tools("project_rename", symbol="format_amount", to="show_amount")
    assert len(result["edits"]) > 100 and "Nothing left" in result["text"] and estimate_tokens(result["text"]) <= 250
