"""Inference either follows a long input to its end, or says that it gave up."""

import pytest

from ctxe_index.queries.navigation.navigator import Navigator
from ctxe_index.resolve import resolver
from tests.index.queries.navigation.fixture import project
from tests.support import indexed, write_tree

MANY = range(70)
PYTHON = "".join(f"class C{n}:\n    def run(self): ...\n" for n in MANY)
SCRIPT = "".join(f"class C{n} {{ run() {{}} }}\n" for n in MANY)


def each(template, separator=""):
    return separator.join(template.format(n) for n in MANY)


@pytest.mark.parametrize(
    "text",
    [
        f"#- a.py\n{PYTHON}def f(x: {each('C{}', ' | ')}): x.$0run()",
        f"#- a.py\n{PYTHON}for x in [{each('C{}()', ', ')}]: x.$0run()",
        "#- a.py\n" + PYTHON + each("if a: x = C{}()\n") + "x.$0run()",
        f"//- a.ts\n{SCRIPT}[{each('new C{}()', ', ')}][i].$0run()",
        f"//- a.ts\n{SCRIPT}({{ {each('k{0}: new C{0}()', ', ')} }})[key].$0run()",
        f"//- a.js\n{SCRIPT}const all = []; {each('all.push(new C{}());')} all[0].$0run()",
        "//- a.php\n<?php\n"
        + each("class C{} {{ function run() {{}} }}\n")
        + f"foreach ([{each('new C{}()', ', ')}] as $x) $x->$0run();",
    ],
    ids=["union", "list", "assignments", "array", "members", "pushes", "php array"],
)
def test_every_alternative_counts(text):
    with project(text) as (navigator, [cursor], *_):
        assert len(navigator.definition(*cursor)) == len(MANY)
        assert not navigator.shortfall


@pytest.mark.parametrize(
    "text",
    [
        "//- a.js\nconst a0 = {};"
        + "".join(f"const a{n + 1} = a{n};" for n in range(20))
        + "const b = c, c = b; b.x = 1;\na20.run = 1; a0.$0run",
        "//- a.rs\nfn run() {}\nfn main() { " + "m!(" * 20 + "$0run()" + ")" * 20 + "; }",
        f"//- a.php\n<?php class A {{ function run() {{}} }}\n/** @var {'list<' * 20}A{'>' * 20} $x */\n"
        + f"$x = f(); $x{'[0]' * 20}->$0run();",
        each("#- s{:02}.sh\n. ./lib.sh\n") + "run() { :; }\n#- lib.sh\n$0run",
        each("//- other{}.c\nstatic void run(void) {{}}\n")
        + '//- main.c\nstatic void run(void) {}\n#include "a.h"\n//- a.h\nstatic void go(void) { $0run(); }',
    ],
    ids=["aliases", "macros", "doc types", "sourcing scripts", "includers"],
)
def test_a_distant_declaration_is_found(text):
    with project(text) as (navigator, [cursor], *_):
        assert [found.name for found in navigator.definition(*cursor)] == ["run"]


def test_a_use_past_the_depth_limit_is_possible_and_does_no_harm_to_the_rest(root):
    code = "class A:\n    def f(self): return self\n    def g(self): ...\nx = A()" + ".f()" * 1500 + "\nx.g\nA().g\n"
    with indexed(write_tree(root, {"a.py": code})) as view:
        navigator = Navigator(view)
        assert [found.line for found in navigator.definition("a.py", 6, 4)] == [3]
        assert not navigator.shortfall
        found = navigator.references("a.py", 3, 8)
        assert ([use.line for use in found.certain], [use.line for use in found.possible]) == ([6], [5])
        assert navigator.shortfall.uses == {("a.py", 5, 2)}


def test_a_top_level_name_past_the_step_limit_is_a_possible_use(monkeypatch):
    aliases = "".join(f"m{n + 1} = m{n}\n" for n in range(20))
    with project(f"#- a.py\ndef $0run(): ...\n#- b.py\nimport a as m0\n{aliases}m20.run()") as (navigator, [at], *_):
        monkeypatch.setattr(resolver, "MAX_STEPS", 10)
        assert [use[:2] for use in navigator.references(*at).possible] == [("b.py", 22)]
        assert navigator.shortfall.gave_up


def test_a_result_that_was_cut_short_is_so_at_each_use():
    nested = "Box<" * 14 + "{}" + ">" * 14
    with project(f"""
        //- a.ts
        class Box<T> {{}}
        class Toy {{ $0run() {{}} }}
        declare function open<T>(box: {nested.format("T")}): T;
        declare const box: {nested.format("Toy")};
        const toy = open(box);
        toy.run();
        toy.run();
    """) as (navigator, [cursor], *_):
        navigator.references(*cursor)
        assert sorted(line for _, line, _ in navigator.shortfall.uses) == [6, 7]


def test_a_file_on_the_way_that_cannot_be_parsed_is_named(root):
    files = {"a.py": "from deep import run\nrun()\n", "deep.py": "def run(): ...\nx = " + "(" * 20_000 + ")" * 20_000}
    with indexed(write_tree(root, files)) as view:
        navigator = Navigator(view)
        assert navigator.definition("a.py", 2, 0) == []
        assert navigator.shortfall.unread == {"deep.py"}
