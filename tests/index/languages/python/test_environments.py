"""Which environment an import is looked for in, and which of its files it leads to."""

import pytest

from ctxe_index.model.facts import Import
from tests.support import indexed, write_tree

SITE = "lib/python3.12/site-packages"


def target(root, specifier, importer="main.py", **options):
    with indexed(root, **options) as view:
        [link] = view.link(importer, Import(specifier, 1))
        return link.target and view.spelled(link.target)


@pytest.mark.parametrize(
    ("site", "mark"),
    [
        (f".venv/{SITE}", "main.py"),
        ("venv/Lib/site-packages", "main.py"),
        (f"py312/{SITE}", "py312/pyvenv.cfg"),
        (f"envs/{SITE}", "envs/conda-meta/history"),
        (f".pixi/envs/default/{SITE}", "main.py"),
    ],
)
def test_an_environment_in_the_project_is_found(root, site, mark):
    write_tree(root, {f"{site}/kiln.py": "", mark: ""})
    assert target(root, "kiln") == f"{site}/kiln.py"


def test_each_project_of_a_tree_has_its_own(root):
    write_tree(root, {f".venv/{SITE}/kiln.py": "", f"api/.venv/{SITE}/kiln.py": "", "api/pyproject.toml": ""})
    assert target(root, "kiln", "api/main.py") == f"api/.venv/{SITE}/kiln.py"
    assert target(root, "kiln") == f".venv/{SITE}/kiln.py"


def test_the_setting_wins_over_the_projects_and_that_over_the_active_one(root):
    other = write_tree(root.parent / "other", {f"{SITE}/kiln.py": ""})
    assert target(root, "kiln", active_environments=(str(other),)) == f"{other}/{SITE}/kiln.py"
    write_tree(root, {f".venv/{SITE}/kiln.py": ""})
    assert target(root, "kiln", active_environments=(str(other),)) == f".venv/{SITE}/kiln.py"
    assert target(root, "kiln", environments=(str(other),)) == f"{other}/{SITE}/kiln.py"


def test_stubs_win_and_may_be_partial(root):
    files = ["kiln/__init__.py", "kiln/oven.py", "kiln-stubs/__init__.pyi", "clay.py", "clay.pyi"]
    write_tree(root, {f".venv/{SITE}/{file}": "" for file in files})
    found = [target(root, name).removeprefix(f".venv/{SITE}/") for name in ("kiln", "kiln.oven", "clay")]
    assert found == ["kiln-stubs/__init__.pyi", "kiln/oven.py", "clay.pyi"]


def test_path_files_and_editable_finders_lead_on_within_the_root(root):
    files = {
        f".venv/{SITE}/a.pth": f"# note\r\nimport sys\r\nextra\r\n{root}/deep/down\r\n".encode(),
        f".venv/{SITE}/extra/clay.py": "",
        f".venv/{SITE}/__editable___glaze_finder.py": f"MAPPING: dict[str, str] = {{'glaze': '{root}/deep/code'}}",
        "deep/down/kiln.py": "",
        "deep/code/__init__.py": "",
        "deep/code/matt.py": "",
    }
    write_tree(root, files)
    found = [target(root, name) for name in ("clay", "kiln", "glaze.matt")]
    assert found == [f".venv/{SITE}/extra/clay.py", "deep/down/kiln.py", "deep/code/matt.py"]


def test_only_the_users_own_environment_may_lead_out_of_the_root(root):
    away = write_tree(root.parent / "away", {"kiln.py": "", f"{SITE}/clay.py": ""})
    config = f"home = {away}/bin\ninclude-system-site-packages = true\n"
    files = {f"{SITE}/a.pth": str(away), "pyvenv.cfg": config}
    write_tree(root / ".venv", files)
    for active in ((), (str(root / ".venv"),)):
        assert [target(root, name, active_environments=active) for name in ("kiln", "clay")] == [None, None]
    own = (str(write_tree(root.parent / "own", files)),)
    assert target(root, "kiln", environments=own) == f"{away}/kiln.py"
    assert target(root, "clay", environments=own) == f"{away}/{SITE}/clay.py"


def test_neither_a_link_nor_a_config_leads_to_an_environment_outside(root):
    away = write_tree(root.parent / "away", {f"{SITE}/kiln.py": "", "pyvenv.cfg": ""})
    write_tree(root, {"pyrightconfig.json": '{"venvPath": "..", "venv": "away"}'})
    (root / ".venv").symlink_to(away)
    assert target(root, "kiln") is None
    assert target(root, "kiln", other_roots=(str(away),)) == f"{away}/{SITE}/kiln.py"


def test_a_broken_environment_gives_what_it_has(root):
    site = root / ".venv" / SITE
    write_tree(site, {"a.pth": b"\xff\x00\n/nowhere\n", "b.pth/x": "", "kiln.py": "", "half/part.py": ""})
    write_tree(root, {".venv/pyvenv.cfg": b"\xff\xfe=", "venv": ""})
    (site / "loop").symlink_to("loop")
    (site / "gone.py").symlink_to("nowhere.py")
    found = [target(root, name) for name in ("kiln", "half.part", "half.other", "loop", "gone")]
    assert found == [f".venv/{SITE}/kiln.py", f".venv/{SITE}/half/part.py", None, None, None]
