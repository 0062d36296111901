import json
from contextlib import closing

import pytest

from ctxe_index.base.notebooks import cells_as_script
from ctxe_index.languages.python.magics import without_magics
from tests.support import Tools, write_tree

CELLS = [
    ("markdown", "# Survey\nimport rain"),
    ("code", '%matplotlib inline\nfrom soil import acidity\n\ndef probe(é="a\\n"):\n    !ls\n    return acidity(1)'),
    ("code", "%%bash\nimport rain\nacidity"),
    ("code", "files = !ls\n%timeit -n 3 acidity(probe())\nacidity?"),
]
MODULES = {"lab/soil.py": "def acidity(sample): ...\n", "rain.py": ""}


def notebook(*, indent=1, split=True, language="python", image=""):
    output = {"data": {"image/png": image, "text/plain": ["acidity"]}, "source": ["def decoy(): ..."]}
    cells = [
        {"cell_type": kind, "outputs": [output], "source": text.splitlines(keepends=True) if split else text}
        for kind, text in CELLS
    ]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}}, indent=indent)


def test_lines_keep_their_numbers_in_the_json():
    written, script = notebook().split("\n"), cells_as_script(notebook()).split("\n")
    row = script.index("from soil import acidity")
    assert written[row].strip() == '"from soil import acidity\\n",'
    assert script[row - 2 : row] == ["# %% cell 2", "%matplotlib inline"]
    assert "# import rain" in script
    assert not any("decoy" in line for line in script)


@pytest.mark.parametrize(
    "saved",
    [
        notebook().encode(),
        b"\xef\xbb\xbf" + notebook().replace("\n", "\r\n").encode(),
        notebook(indent=None, split=False).encode(),
        notebook(split=False).encode(),
        notebook(image="A" * 700_000).encode(),
        notebook().partition('"metadata"')[0].encode(),
    ],
    ids=["plain", "windows", "one line", "one string", "images", "cut short"],
)
def test_cells_are_read_as_code(tmp_path, saved):
    files = {**MODULES, "lab/survey.ipynb": saved, "lab/.ipynb_checkpoints/survey-checkpoint.ipynb": saved}
    with closing(Tools(write_tree(tmp_path / "p", files))) as tools:
        uses = tools("project_references", symbol="acidity")["uses"]
        expected = ["from soil import acidity", "return acidity(1)", "%timeit -n 3 acidity(probe())"]
        assert [use["context"] for use in uses] == expected
        for use in uses:
            assert use["context"] in tools("project_read", path=use["file"], lines=str(use["line"]))["text"]
        assert 'def probe(é="a\\n"):' in tools("project_read", symbol="probe")["text"]
        imports = tools("project_imports", file="lab/survey.ipynb", direction="out")["text"]
        assert "soil.py" in imports and "rain" not in imports
        assert [hit["line"] for hit in tools("project_search", pattern="return acid")["hits"]] == [uses[1]["line"]]


def test_both_sides_of_a_conflict_are_read(tmp_path):
    sides = '<<<<<<< HEAD\n"def ours(): ..."\n=======\n"def theirs(): ..."\n>>>>>>> other\n'
    text = '{"cells": [{"cell_type": "code",\n"source": [\n' + sides + "]}]}"
    with closing(Tools(write_tree(tmp_path / "p", {"a.ipynb": text}))) as tools:
        outline = tools("project_read", path="a.ipynb")["text"]
        assert "merge conflict at 3-7" in outline and "4 def ours()" in outline and "6 def theirs()" in outline


@pytest.mark.parametrize(
    ("text", "reason"), [(notebook(language="R"), "a notebook in r"), ("version 1\noid 5\n", "not a notebook")]
)
def test_what_is_not_python_is_named(tmp_path, text, reason):
    with closing(Tools(write_tree(tmp_path / "p", {"a.ipynb": text}))) as tools:
        assert f"a.ipynb ({reason})" in tools("project_symbols_find", name="probe")["text"]


def test_operators_at_the_start_of_a_line_are_no_magics():
    source = b"x = (a\n     % b\n     != c)\n"
    assert without_magics(source) == source


def test_cells_are_outlined_and_read_without_the_json_between_them(tmp_path):
    with closing(Tools(write_tree(tmp_path / "p", {"a.ipynb": notebook()}))) as tools:
        rows = [row.partition(" cell ")[2] for row in tools("project_read", path="a.ipynb")["text"].split("\n")]
        assert list(filter(None, rows)) == ["1: # Survey", "2: %matplotlib inline", "3: %%bash", "4: files = !ls"]
        cell = tools("project_read", path="a.ipynb", symbol="cell 3")["text"].split("\n")[1:]
        assert [row.partition(": ")[2] for row in cell] == ["# %% cell 3", "%%bash", "import rain", "acidity"]
        assert len(tools("project_read", path="a.ipynb", lines="1-")["text"].split("\n")) == 19
        assert "the outputs of a.ipynb" in tools("project_search", pattern="decoy")["text"]
