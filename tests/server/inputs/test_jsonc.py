import json

from hypothesis import given
from hypothesis import strategies as st

from ctxe_server.inputs.jsonc import Document

GAPS = st.sampled_from(["", " ", "\n", "\n\t", " // note, }\n", '/* note "] */'])
VALUES = st.sampled_from(["1", '"a // b"', r'"\\"', "[]", "[1, [2],]", '{"k": {}}'])


@st.composite
def objects(draw):
    members = [
        f'{draw(GAPS)}"{key}":{draw(st.sampled_from(["", " "]))}{draw(VALUES)}{draw(GAPS)}'
        for key in draw(st.lists(st.sampled_from("abc"), max_size=4))
    ]
    return "{" + ",".join(members) + draw(st.sampled_from(["", ","] if members else [""])) + draw(GAPS) + "}"


@given(objects(), st.sampled_from("abz"))
def test_an_edit_changes_one_value_and_keeps_every_comment(text, key):
    document = Document(text)
    added, removed = document.with_value([key], {"new": [1]}), document.without([key])
    assert added.value == document.value | {key: {"new": [1]}}
    assert removed.value == {name: value for name, value in document.value.items() if name != key}
    assert added.text.count("note") == removed.text.count("note") == text.count("note")


def test_plain_json_stays_plain_and_keeps_its_indent():
    value = {"a": {"b": [1]}, "c": {}}
    document = Document(json.dumps(value, indent=4)).with_value(["a", "b", 1], 2).with_value(["c", "d", "e"], 3)
    assert document.text == json.dumps({"a": {"b": [1, 2]}, "c": {"d": {"e": 3}}}, indent=4)
    assert document.without(["a", "b", 1]).without(["c", "d"]).text == json.dumps(value, indent=4)
