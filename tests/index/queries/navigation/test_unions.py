"""A member of a narrowed union, or of a type that is derived from others, leads to the declaration that is left."""

import pytest

from tests.index.queries.navigation.fixture import check_definition

SHAPES = """
    //- a.ts
    interface Box { kind: "box"; size: number; lid: string }
    //                           ^^^^
    interface Ball { kind: "ball"; size: number }
    type Shape = Box | Ball
"""

TO_A_BOX = {
    "equality": 'function f(s: Shape) { if (s.kind === "box") s.$0size }',
    "early return": 'function f(s: Shape) { if (s.kind === "ball") return; s.$0size }',
    "switch": 'function f(s: Shape) { switch (s.kind) { case "ball": break; default: s.$0size } }',
    "in": 'function f(s: Shape) { if ("lid" in s) s.$0size }',
    "destructured tag": 'function f(s: Shape) { const { kind } = s; if (kind === "box") s.$0size }',
    "named test": 'function f(s: Shape) { const isBox = s.kind === "box"; if (isBox) s.$0size }',
    "guard": "declare function isBox(s: Shape): s is Box; function f(s: Shape) { if (isBox(s)) s.$0size }",
    "inferred guard": 'function f(all: Shape[]) { all.filter(s => s.kind === "box")[0].$0size }',
    "key of a literal": 'const s: Shape = { kind: "box", $0size: 1, lid: "" }',
    "Extract": 'function f(s: Extract<Shape, { kind: "box" }>) { s.$0size }',
    "Exclude": "function f(s: Exclude<Shape, Ball>) { s.$0size }",
    "Omit": "function f(s: Omit<Ball, keyof Box> & Box) { s.$0size }",
    "Pick": 'function f(s: Pick<Ball, "kind"> & Pick<Box, "size">) { s.$0size }',
    "mapped": "type Loose<T> = { [K in keyof T]?: T[K] }; function f(s: Loose<Box>) { s.$0size }",
    "spread": "function f(a: Ball, b: Box) { const s = { ...a, ...b }; s.$0size }",
}

CLASSES = """
    #- a.py
    class Box:
        kind: Literal["box"]
        size: int
    #   ^^^^
    class Ball:
        kind: Literal["ball"]
        size: int
    def is_ball(s) -> TypeIs[Ball]: ...
    def f(s: Box | Ball):
"""

TO_A_BOX_IN_PYTHON = {
    "equality": ['if s.kind == "box": s.$0size'],
    "in": ['if s.kind not in ("ball",): s.$0size'],
    "early return": ['if s.kind == "ball": return', "s.$0size"],
    "guard": ["if not is_ball(s): s.$0size"],
    "match on the tag": ["match s.kind:", '  case "box": s.$0size'],
    "what a match leaves": ["match s:", "  case Ball(): pass", "  case _: s.$0size"],
}


@pytest.mark.parametrize("way", TO_A_BOX)
def test_typescript(way):
    check_definition(f"{SHAPES}    {TO_A_BOX[way]}")


@pytest.mark.parametrize("way", TO_A_BOX_IN_PYTHON)
def test_python(way):
    check_definition(CLASSES + "".join(f"        {line}\n" for line in TO_A_BOX_IN_PYTHON[way]))


def test_an_omitted_member_leads_nowhere():
    check_definition("""
        //- a.ts
        interface Box { size: number; lid: string }
        function f(s: Omit<Box, "size">) { s.$0size }
    """)


def test_php_match_narrows_by_the_arms_above():
    check_definition("""
        //- a.php
        <?php
        class Box { public $size; }
        //                  ^^^^
        class Ball { public $size; }
        function f(Box|Ball $s) { return match (true) { $s instanceof Ball => 0, default => $s->$0size }; }
    """)
