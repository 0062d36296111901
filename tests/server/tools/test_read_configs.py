import pytest

from ctxe_index.base.tokens import estimate_tokens
from tests.server.tools.pasting import paste
from tests.support import ctxe, write_tree

COMPOSE = """\
version: "3"
services:
  # Holds everything.
  db:
    image: postgres:16
    ports: [5432]

  # Serves.
  web:
    image: shop
    steps:
      - name: Check out
        run: |
          # db: no key
          git pull
      - run: make
"""
PROJECT = """\
[project]
name = "shop"

[tool.ruff]
line-length = 120

[tool.mypy]
strict = true

# Rules.
[tool.ruff.lint]
select = ["E"]

[[package]]
name = "anyio"
[package.extras]
trio = true

[[package]]
name = "attrs"
"""
OBJECTS = "kind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 2\n---\nkind: Service\nspec:\n  port: 80\n"
API = '{\n  // Routes.\n  "paths": {\n    "/pets/{id}": {\n      "get": 1,\n    },\n  },\n  "a.b": [{"c": 2}]\n}\n'


@pytest.fixture
def read(root, tools):
    write_tree(root, {"compose.yml": COMPOSE, "pyproject.toml": PROJECT, "k8s.yaml": OBJECTS, "api.json": API})
    return lambda **arguments: tools("project_read", **arguments)


@pytest.mark.parametrize(
    ("path", "key", "spans"),
    [
        ("compose.yml", "services.db", [(3, 6)]),
        ("compose.yml", "db", [(3, 6)]),
        ("compose.yml", "/services/db/image", [(5, 5)]),
        ("compose.yml", "image", [(5, 5), (10, 10)]),
        ("compose.yml", "Check out", [(12, 15)]),
        ("compose.yml", ".services.web.steps[0].run", [(13, 15)]),
        ("compose.yml", "steps.1", [(16, 16)]),
        ("pyproject.toml", "tool.ruff", [(4, 5), (10, 12)]),
        ("pyproject.toml", "tool", [(4, 12)]),
        ("pyproject.toml", "ruff.lint.select", [(12, 12)]),
        ("pyproject.toml", "package.anyio", [(14, 17)]),
        ("pyproject.toml", "package[1].name", [(20, 20)]),
        ("k8s.yaml", "Deployment.web", [(1, 5)]),
        ("k8s.yaml", "spec", [(4, 5), (8, 9)]),
        ("k8s.yaml", "Service.spec.port", [(9, 9)]),
        ("api.json", "#/paths/~1pets~1{id}", [(4, 6)]),
        ("api.json", 'paths["/pets/{id}"].get', [(5, 5)]),
        ("api.json", "a.b.0.c", [(8, 8)]),
        (None, "services.db", [(3, 6)]),
    ],
)
def test_a_key_is_read_by_its_path(read, path, key, spans):
    assert [(part["line"], part["endLine"]) for part in read(path=path, symbol=key)["parts"]] == spans


def test_the_shell_takes_what_follows_a_config_for_keys(read, root):
    assert ctxe("read", "compose.yml", "services.db", cwd=root).stdout.startswith("compose.yml:3-6 services.db\n  # H")
    assert '"get": 1' in ctxe("read", "api.json", "paths./pets/{id}.get", cwd=root).stdout


def test_an_unknown_key_suggests_the_nearest(read):
    assert read(path="compose.yml", symbol="servces.db")["text"].startswith(
        "No key servces.db in compose.yml. Nearest: services.db"
    )


def test_a_line_gives_the_key_that_holds_it(read):
    assert read(path="compose.yml:5")["parts"] == [
        {"file": "compose.yml", "line": 3, "endLine": 6, "name": "services.db"}
    ]


def test_an_outline_names_the_keys_of_one_line_in_their_parents_row(read):
    assert read(path="compose.yml")["text"].split("\n")[:5] == [
        "compose.yml: 16 lines",
        '1 version: "3"',
        "2-16 services",
        " 4-6 db: image ports",
        " 9-16 web: image",
    ]


@pytest.mark.parametrize("budget", [60, 300, 2000])
def test_a_large_config_sheds_inner_keys_and_a_large_key_folds(read, root, tools, budget):
    groups = "".join(f"  group{g}:\n" + "".join(f"    text{n}: some words\n" for n in range(30)) for g in range(60))
    write_tree(root, {"en.yml": "en:\n" + groups})
    for arguments in ({}, {"symbol": "en"}):
        text = read(path="en.yml", budget=budget, **arguments)["text"]
        assert estimate_tokens(text) <= max(budget, 90) and "some words" not in text
        assert "group59: text0" in paste(tools, text)["text"]


def test_a_lock_file_of_any_length_is_read_by_name_and_never_stored(read, root, tools):
    write_tree(root, {"pnpm-lock.yaml": "packages:\n" + "".join(f"  p{n}:\n    v: {n}\n" for n in range(17_000))})
    assert read(path="pnpm-lock.yaml", symbol="p16999")["text"].endswith("  p16999:\n    v: 16999")
    assert tools("project_index_status")["symbols"] == 0
    assert "Not searched for keys: pnpm-lock.yaml" in read(symbol="p16999")["text"]


def test_keys_are_hits_only_on_request(read, root, tools):
    assert tools("project_symbols_find", name="image") | {"text": ""} == tools("project_symbols_find", name="zz") | {
        "text": ""
    }
    assert "Config keys: compose.yml:5 services.db.image" in tools("project_symbols_find", name="image")["text"]
    write_tree(root, {"a.py": "def image(): ...\n"})
    assert tools("project_symbols_find", name="image")["text"] == "a.py:1 def image()"
    for narrowing in ({"kind": "key"}, {"file": "compose.yml"}):
        assert [hit["line"] for hit in tools("project_symbols_find", name="image", **narrowing)["hits"]] == [5, 10]


def test_a_table_or_message_comes_before_its_generated_copies(read, root, tools):
    files = {
        "api/shop.proto": "message Order {\n  int32 id = 1;\n}\n",
        "shop_pb2.py": "class Order: ...\n",
        "shop.ts": "// Code generated by ts-proto. DO NOT EDIT.\nexport interface Order {}\n",
        "main.py": "from shop_pb2 import Order\n",
        "main.ts": "import { Order } from './shop';\n",
    }
    write_tree(root, files)
    assert tools("project_symbols_find", name="Order")["hits"][0]["file"] == "api/shop.proto"
    assert read(symbol="Order")["text"].startswith("api/shop.proto:1-3 Order (also in ")
    assert read(symbol="Order", path="shop.ts")["parts"][0]["line"] in (1, 2)
    assert "proto" not in tools("project_imports", direction="orphans")["text"]
    write_tree(root, {"own.py": "class Order: ...\n"})
    assert {each["file"] for each in read(symbol="Order")["candidates"]} == {"api/shop.proto", "own.py"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_way_a_config_is_saved_changes_nothing(read, root, encoding):
    calls = [{"path": path} for path in ("compose.yml", "pyproject.toml", "api.json")]
    clean = [read(**call) for call in calls]
    for call in calls:
        file = root / call["path"]
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode(encoding))
    assert [read(**call) for call in calls] == clean
