"""Every occurrence of a name is in the answer, or counted in it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.queries.navigation import accounting
from ctxe_index.queries.navigation.navigator import Navigator
from tests.server.tools.pasting import paste
from tests.support import indexed, write_tree

JOBS = """
    class Job:
        def perform(self): ...

    class Backup(Job):
        def perform(self): ...

    class Play:
        def perform(self): ...

    def kick_off(job: Job, play: Play, anything):
        job.perform()
        play.perform()
        anything.perform()
    """


@pytest.fixture
def refs(root, tools):
    def ask(files, **arguments):
        write_tree(root, files)
        return tools("project_references", **arguments)

    return ask


def places(entries):
    return [f"{entry['file']}:{entry['line']}" for entry in entries]


def test_an_override_is_reached_through_its_base(refs):
    result = refs({"jobs.py": JOBS, "cron.yml": "task: perform\n"}, symbol="Backup.perform")
    assert result["text"].split("\n") == [
        "jobs.py:5 Backup.perform: no certain use, 1 through a base, 1 possible, 1 mention",
        "Through Job.perform: jobs.py:11 in kick_off: job.perform()",
        "Possible: jobs.py:13 in kick_off: anything.perform()",
        "Mentions: cron.yml:1 task: perform",
        "Overrides Job.perform jobs.py:2",
        "Not listed: 2 of other declarations (Play.perform jobs.py:8)",
    ]
    assert [(use["certain"], use.get("via")) for use in result["uses"]] == [(False, "Job.perform"), (False, None)]
    assert result["mentions"] == [{"file": "cron.yml", "line": 1, "context": "task: perform"}]


def test_a_method_names_its_overrides(refs):
    result = refs({"jobs.py": JOBS}, symbol="Job.perform")
    assert "Overridden in: jobs.py:5 Backup" in result["text"]
    assert [(each["container"], each["line"]) for each in result["implementations"]] == [("Backup", 5)]


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("a.ts", "interface B { run(): void }\nclass A implements B { run() {} }\nfunction f(b: B) { b.run() }"),
        ("A.java", "interface B { void run(); }\nclass A implements B { public void run() {} }\n"
         "class C { void f(B b) { b.run(); } }"),
        ("a.kt", "interface B { fun run() }\nclass A : B { override fun run() {} }\nfun f(b: B) { b.run() }"),
        ("a.cs", "interface B { void run(); }\nclass A : B { public void run() {} }\n"
         "class C { void F(B b) { b.run(); } }"),
        ("a.go", "package a; type B interface { run() }; type A struct{}\nfunc (a A) run() {}\n"
         "func f(b B) { b.run() }"),
        ("a.rs", "trait B { fn run(&self); } struct A;\nimpl B for A { fn run(&self) {} }\n"
         "fn f(b: &dyn B) { b.run() }"),
        ("a.cpp", "struct B { virtual void run(); };\nstruct A : B { void run() override {} };\n"
         "void f(B& b) { b.run(); }"),
        ("a.swift", "protocol B { func run() }\nstruct A: B { func run() {} }\nfunc f(b: B) { b.run() }"),
        ("a.php", "<?php interface B { function run(); }\nclass A implements B { function run() {} }\n"
         "function f(B $b) { $b->run(); }"),
        ("a.rb", "class B; def run; end; end\nclass A < B; def run; end; end\nclass B; def go; run; end; end"),
    ],
)  # fmt: skip
def test_bases_and_overrides_in_each_language(refs, file, source):
    override = refs({file: source + "\n"}, file=file, line=2, symbol="run")
    assert [(use["line"], use.get("via")) for use in override["uses"]] == [(3, "B.run")]
    base = refs({}, file=file, line=1, symbol="run")
    assert (places(base["implementations"]), places(base["uses"][-1:]), base["mentions"]) == (
        [f"{file}:2"],
        [f"{file}:3"],
        [],
    )


def test_an_overload_is_no_override(refs):
    source = "class B { void run(int a) {} }\nclass A extends B { void run(int a, int b) {} }\n"
    assert refs({"A.java": source}, symbol="B.run")["implementations"] == []


def test_a_go_method_is_reached_only_through_an_interface_that_it_fits(refs):
    source = """
        package m
        type Store interface{ Get(key string) int }
        type List interface{ Get(index int) int }
        type Disk struct{}
        func (Disk) Get(name string) int
        func f(s Store, l List) { s.Get(""); l.Get(0) }
        """
    assert [use.get("via") for use in refs({"a.go": source}, symbol="Disk.Get")["uses"]] == ["Store.Get"]


def test_a_mixin_is_reached_through_the_base_beside_it(refs):
    source = """
        class Base:
            def run(self): ...
            def go(self): self.run()
        class Mixin:
            def run(self): ...
        class Both(Mixin, Base): ...
        """
    assert [use.get("via") for use in refs({"a.py": source}, symbol="Mixin.run")["uses"]] == ["Base.run"]


def test_a_method_of_a_literal_is_reached_through_its_interface(refs):
    source = "interface Tool { run(): void }\nconst saw: Tool = {\n  run() {},\n};\nconst go = (t: Tool) => t.run();\n"
    assert "a.ts:5" in places(refs({"a.ts": source}, file="a.ts", line=3, symbol="run")["uses"])


@pytest.mark.parametrize(
    "files",
    [
        {"a.ts": "export class A {\n  private cache = 1;\n}\n", "b.ts": "function f(x) { return x.cache }\n"},
        {"a.py": "class A:\n    __cache = 1\n", "b.py": "def f(x): return x.__cache\n"},
        {"a/a.go": "package a\ntype A struct { cache int }\n", "b/b.go": "package b\nvar n = lost().cache\n"},
    ],
)
def test_what_visibility_rules_out_is_not_possible(refs, files):
    home, other = files
    result = refs(files, file=home, line=2, symbol="__cache" if home == "a.py" else "cache")
    assert (result["uses"], [mention["file"] for mention in result["mentions"]]) == ([], [other])


def test_a_name_that_nothing_declares_gives_its_occurrences(refs):
    result = refs({"till.py": "import sums\ndef checkout():\n    return sums.old_total()\n"}, symbol="old_total")
    assert "old_total: 1 mention\nMentions: till.py:3 in checkout: return sums.old_total()" in result["text"]


def test_an_anonymous_function_is_told_by_its_call(refs):
    source = "export function flush() {}\nsocket.on('close', () => {\n  flush();\n  flush(1);\n});\n"
    assert refs({"a.js": source}, symbol="flush")["text"].split("\n")[1:] == [
        "3 in on('close'): flush();",
        " 4 flush(1);",
    ]


@pytest.mark.parametrize(
    ("source", "remark"),
    [
        ("from web import route\n@route('/')\ndef get(): ...\n", "@route may hand it"),
        ("from web import View\nclass Home(View):\n    def get(self): ...\n", "a base outside the project"),
    ],
)
def test_no_use_comes_with_what_may_call_it_unseen(refs, source, remark):
    assert remark in refs({"a.py": source}, symbol="get")["text"]


def test_a_parameter_may_be_given_a_decorated_function(refs):
    files = {"a.py": "from di import provider\n@provider\ndef clock(): ...\n", "b.py": "def f(clock): ...\n"}
    assert places(refs(files, symbol="clock")["mentions"]) == ["b.py:1"]


def test_a_local_with_a_common_name_is_sought_only_in_its_scope(refs):
    files = {"a.py": "def f(e):\n    return 'e'\n# e\n", "b.txt": "e\n"}
    assert places(refs(files, file="a.py", line=1, symbol="e")["mentions"]) == ["a.py:2", "b.txt:1", "a.py:3"]
    result = refs({f"{n}.txt": "e\n" for n in range(40)}, file="a.py", line=1, symbol="e")
    assert places(result["mentions"]) == ["a.py:2"] and "only its scope" in result["text"]


def test_filters_say_what_they_leave_out(refs):
    files = {"a.py": "def pay(): ...\n", "hub.py": "from a import pay as give\n", "tests/test_a.py": "import a; a.pay"}
    files |= {"web/v.py": "from hub import give\ngive()\n"}
    assert {use["file"] for use in refs(files, symbol="pay", within="web")["uses"]} == {"web/v.py"}
    result = refs({}, symbol="pay", tests=False)
    assert "test_a" not in str(result) and "Left out by the filters: 1 line" in result["text"]


def test_a_helper_of_the_tests_is_no_rival_to_the_source(refs):
    result = refs({"a.py": "def pay(): ...\n", "tests/test_a.py": "def pay(): ...\n"}, symbol="pay")
    assert result["definition"]["file"] == "a.py" and "tests/test_a.py:1" in result["text"]


def test_several_symbols_share_a_call(refs):
    result = refs({"jobs.py": JOBS}, symbol=["Play.perform", "Backup", "absent"])
    titles = [block.split("\n")[0] for block in result["text"].split("\n\n")]
    assert titles == [
        "jobs.py:8 Play.perform: 1 certain use, 1 possible",
        "jobs.py:4 Backup: 0 uses",
        "No symbol absent.",
    ]
    assert [entry["uses"] for entry in result["symbols"]] == [2, 0, 0]


def test_files_past_the_bound_are_still_searched_as_text(refs, monkeypatch):
    monkeypatch.setattr(accounting, "MOST_FILES", 2)
    files = {"a.py": "def pay(): ...\n"} | {f"m{n}.py": "import a\na.pay()\n" for n in range(5)}
    result = refs(files, symbol="pay", limit=2)
    assert "2 certain uses, 3 mentions" in result["text"] and "Incomplete: uses in 3 files" in result["text"]


def test_a_flood_stays_within_the_budget_and_is_counted(refs):
    files = {"a.py": "def get(): ...\n", "log.txt": "get a\n" * 30_000, "wide.js": "get " * 100_000, "blob": b"\0get"}
    result = refs(files, symbol="get")
    assert estimate_tokens(result["text"]) <= 2000 and "more mentions" in result["text"]
    assert "no certain use" in result["text"] and len(result["mentions"]) <= 200


LINES = {
    "py": [
        "from a import A, B, C", "A().run()", "B().run(); C().run", "x.run('run')", "# run", "def run(run): run",
        "é = 'é'; A().run(run=1)", "class D(B):\n    def run(self): self.run()", "import run", "running = 1",
    ],
    "ts": ["const o = { run() {} }; o.run();", "y.run(`run`); // run", "import { run } from 'z';"],
    "html": ["{{ a.run }} run", "<!-- run -->"],
    "md": ["Call `run`, not rerun."],
}  # fmt: skip


@settings(max_examples=15)
@given(st.fixed_dictionaries({kind: st.lists(st.sampled_from(lines), max_size=6) for kind, lines in LINES.items()}))
def test_the_classes_add_up_to_the_occurrences(tmp_path_factory, chosen):
    home = "class A:\n    def run(self): ...\nclass B(A):\n    def run(self): ...\nclass C:\n    run = 1\n"
    files = {"a.py": home} | {f"b.{kind}": "\n".join(lines) + "\n" for kind, lines in chosen.items()}

    with indexed(write_tree(tmp_path_factory.mktemp("tree"), files)) as view:
        found = accounting.account_for(view, Navigator(view), "run", [("a.py", 4, 8)])
    lists = (found.declarations, found.implementations, found.certain, found.via, found.possible)
    total = sum(map(len, lists)) + found.mentions.total + found.others.total()
    assert total == sum(len(re.findall(r"\brun\b", text)) for text in files.values())


PROTOCOL = """
    from typing import Protocol
    class Saver(Protocol):
        def save(self): ...
        def load(self): ...
    class Disk:
        def save(self): ...
        def load(self): ...
    class Game:
        def save(self): ...
    def run(it: Saver): it.save()
    """
INTERFACE = """
    interface Saver { save(): void; load(): void; label?: string }
    class Disk { save() {} load() {} }
    class Game { save() {} }
    function run(it: Saver) { it.save() }
    """


@pytest.mark.parametrize(("file", "source"), [("a.py", PROTOCOL), ("a.ts", INTERFACE)])
def test_a_type_implements_a_structural_one_by_having_its_members(refs, file, source):
    assert [use["via"] for use in refs({file: source}, symbol="Disk.save")["uses"]] == ["Saver.save"]
    assert refs({}, symbol="Game.save")["uses"] == []
    assert [each["container"] for each in refs({}, symbol="Saver.save")["implementations"]] == ["Disk"]


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("a.ts", "class Disk { save() {} }\nfunction run(it: { save(): void }) { it.save() }"),
        ("a.ts", "class Disk extends B { save() {} }\nfunction run({ save }: B) {}\nclass B { save() {} }"),
        ("a.go", "package a; type Disk int; func (Disk) save() {}\nfunc run(it interface{ save() }) { it.save() }"),
        (
            "a.py",
            "class Base:\n def run(self): self.save()\n def save(self): ...\n"
            "class Disk:\n def save(self): ...\nclass Mid(Disk): ...\nclass Leaf(Mid, Base): ...",
        ),
    ],
    ids=["type literal", "destructuring", "anonymous interface", "mixin of a mixin"],
)
def test_a_use_of_another_member_that_leads_here_is_listed(refs, file, source):
    uses = refs({file: source}, symbol="Disk.save")["uses"]
    assert [(use["line"], "via" in use) for use in uses] == [(2, True)]


def test_an_override_of_a_generic_method_is_told_from_its_overloads(refs):
    source = """
        interface Sink<T> { void put(T a); void put(int a); }
        class Log implements Sink<String> {
          public void put(String a) {}
          public void put(int a) {}
          void text(Sink<String> it) { it.put("a"); }
          void number(Sink<String> it) { it.put(1); }
        }
        """
    assert places(refs({"Log.java": source}, file="Log.java", line=3)["uses"]) == ["Log.java:5"]
    assert places(refs({}, file="Log.java", line=4)["uses"]) == ["Log.java:6"]


@pytest.mark.parametrize(
    ("asked", "imported", "expected"),
    [("a.js", "a.d.ts", 2), ("a.ios.js", "a.js", 2), ("a.service.js", "a.js", 0)],
)
def test_a_stub_or_a_variant_for_a_platform_shares_its_uses(refs, asked, imported, expected):
    files = dict.fromkeys([asked, imported], "export function pay() {}\n")
    files["b.ts"] = "import { pay } from './a'\npay()\n"
    assert refs(files, symbol="pay", file=asked)["total"] == expected


@pytest.mark.parametrize(
    ("files", "symbol", "remark"),
    [
        ({"a.go": "package a\nfunc init() {}\n"}, "init", "The language may"),
        ({"A.java": 'class A { public String toString() { return ""; } }'}, "toString", "The language may"),
        ({"tests/test_a.py": "def test_it(): ...\n"}, "test_it", "A test runner may"),
    ],
)
def test_what_a_runtime_calls_is_not_just_unused(refs, files, symbol, remark):
    assert remark in refs(files, symbol=symbol)["text"]


def test_no_use_says_when_that_is_owed_to_a_filter(refs):
    files = {"a.py": "def pay(): ...\n", "tests/test_a.py": "import a; a.pay()"}
    assert refs(files, symbol="pay", tests=False)["text"].startswith("a.py:1 pay: 0 uses within the filters\n")


def test_a_small_budget_holds_for_several_symbols_and_one_more_call_gives_all(refs, tools):
    files = {"jobs.py": JOBS, **{f"p{n}/a.yml": f"task{n}: perform {'very ' * 15}soon\n" for n in range(40)}}
    text = refs(files, symbol=["Job.perform", "Backup.perform", "Play.perform"], budget=200)["text"]
    assert estimate_tokens(text) <= 200
    rest = paste(tools, text.split("\n\n")[0])["text"]
    assert "task39" in rest and "All:" not in rest


def test_no_method_passes_for_one_of_the_standard_library(refs):
    source = "class Stack { push() {} }\nfunction f(items: number[]) { items.push(1) }\n"
    assert refs({"a.ts": source}, symbol="Stack.push")["uses"] == []


def test_a_call_on_a_parameter_may_reach_any_class_whatever_its_default(refs):
    source = """
        class Null:
            def emit(self): ...
        class Real:
            def emit(self): ...
        class Job:
            def __init__(self, out=Null()):
                self.out = out
                out.emit()
            def run(self):
                self.out.emit()
                Null().emit()
        """
    assert places(refs({"a.py": source}, symbol="Real.emit")["uses"]) == ["a.py:8", "a.py:10"]


def test_a_required_name_is_no_rival_to_its_declaration(refs):
    files = {
        "a.js": "function pay() {}\nmodule.exports = { pay };\n",
        "b.js": 'const { pay } = require("./a");\npay();',
    }
    assert "b.js:2" in places(refs(files, symbol="pay")["uses"])
