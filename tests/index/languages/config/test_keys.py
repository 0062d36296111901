from textwrap import dedent

import pytest

from ctxe_index.indexing.scan import scan_text
from ctxe_index.languages.config.entries import MAX_DEPTH
from ctxe_index.model.answers import qualified


def keys(extension, source):
    symbols = scan_text(dedent(source).lstrip("\n"), extension).symbols
    return {qualified(symbol): (symbol.line, symbol.end_line) for symbol in symbols}


def test_a_broken_value_costs_no_other_key():
    assert keys(".yml", "a:\n  b: [1,\n  c: 'x\n  list:\n  - k: 1\n  - 2\n  - k: 3\nd: |\n  e: text\n") == {
        "a": (1, 7),
        "a.b": (2, 2),
        "a.c": (3, 3),
        "a.list": (4, 7),
        "a.list.0": (5, 5),
        "a.list.0.k": (5, 5),
        "a.list.2": (7, 7),
        "a.list.2.k": (7, 7),
        "d": (8, 9),
    }


def test_a_helm_template():
    source = """
        {{- if .Values.on }}
        spec:
          replicas: {{ .Values.count }}-x
        {{- with .Values.more }}
          more:
            {{- toYaml . | nindent 4 }}
        {{- end }}
          last: 1
    """
    assert keys(".yaml", source) == {"spec": (2, 8), "spec.replicas": (3, 3), "spec.more": (5, 6), "spec.last": (8, 8)}


def test_broken_toml():
    found = keys(".toml", '[a]\nx = [\n  [1],\n\n[b.c]\ny = """\nz = 1\n"""\n[[d]]\nname = "n"\n')
    assert list(found) == ["a", "a.x", "b.c", "b.c.y", "d.n", "d.n.name"]
    assert (found["a"], found["b.c.y"]) == ((1, 3), (6, 8))


def test_json_that_is_cut_short():
    found = keys(".json", '{\n  "a": {\n    "b": 1\n  },\n  "c": [\n    {\n      "id": "x",\n      "d": "e')
    assert found == {"a": (2, 4), "a.b": (3, 3), "c": (5, 8), "c.x": (6, 8), "c.x.id": (7, 7), "c.x.d": (8, 8)}


def test_both_sides_of_a_conflict():
    assert list(keys(".yml", "a:\n<<<<<<< x\n  b: 1\n=======\n  c: 2\n>>>>>>> y\n")) == ["a", "a.b", "a.c"]


def test_items_that_share_a_name_go_by_their_index():
    assert list(keys(".yml", "- name: a\n- name: a\n- name: b\n"))[::2] == ["0", "1", "b"]


@pytest.mark.parametrize(("extension", "opener", "closer"), [(".json", '{"a":\n', "}"), (".yml", "{a: ", "}")])
def test_deep_nesting_ends(extension, opener, closer):
    assert len(keys(extension, opener * 3000 + "1" + closer * 3000)) == MAX_DEPTH + 1
