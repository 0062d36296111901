"""Every argument of every tool, against values of every type."""

import pytest

from ctxe_index.base.errors import InputError
from ctxe_server.inputs.fields import fields_of, structure
from ctxe_server.tools import CATALOG, COMMANDS
from tests.support import EVERY_TOOL, write_sample

ODD_VALUES = [
    *(True, 0, -1, 1.5, 10**15, 10**400, float("nan"), [], [1], [[]], {}, {"a": 1}),
    *("", " ", ".", "..", "/", "\0", "\ud800", "a\nb", "*", "[", '"', "file://[", "x" * 300, "x" * 5000),
]


def test_what_models_send_is_accepted():
    find = CATALOG.load("project_symbols_find").arguments
    loose = {"name": "x", "limit": "5", "exact": "true", "kind": None, "boostFiles": "a.py"}
    assert structure(find, loose) == find(name="x", limit=5, exact=True, boost_files=("a.py",))


@pytest.mark.parametrize("wrong", [{"limit": True}, {"limit": 1.5}, {"name": 5}, {"exact": "no"}, {"boostFiles": [1]}])
def test_another_type_is_refused_by_name(wrong):
    with pytest.raises(InputError, match=f"^{next(iter(wrong))} must be"):
        structure(CATALOG.load("project_symbols_find").arguments, {"name": "x", **wrong})


@pytest.mark.parametrize("tool", COMMANDS)
def test_any_value_gets_an_answer_or_one_line(tools, root, tool, monkeypatch):
    monkeypatch.setenv("HOME", str(root.parent))
    for variable in ("DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(variable, raising=False)
    write_sample(root)
    for field in fields_of(CATALOG.load(tool).arguments):
        for value in ODD_VALUES:
            try:
                assert isinstance(tools(tool, **{**EVERY_TOOL[tool], field.wire_name: value})["text"], str)
            except InputError as error:
                assert "\n" not in str(error), (field.wire_name, value)
