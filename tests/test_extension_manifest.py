"""The extension is packaged without Python, so what it takes from the server is committed, and checked here."""

import json
import runpy
from pathlib import Path

import pytest

from ctxe_index.model.languages import BY_EXTENSION
from ctxe_server import __version__
from ctxe_server.inputs.fields import fields_of
from ctxe_server.inputs.settings import CLIENT_ONLY, Settings
from ctxe_server.tools import COMMANDS

EXTENSION = Path(__file__).parent.parent / "extension"

pytestmark = pytest.mark.skipif(not EXTENSION.is_dir(), reason="a source distribution has no extension")


@pytest.fixture
def manifest():
    return json.loads((EXTENSION / "package.json").read_bytes())


def test_generated_files_are_up_to_date():
    files = runpy.run_path(str(EXTENSION / "scripts" / "generate.py"))["generated_files"]()
    stale = [path.name for path, text in files.items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run `python extension/scripts/generate.py`"


def test_every_parsed_file_belongs_to_a_language_of_the_extension():
    languages = json.loads((EXTENSION / "src" / "languages.json").read_bytes())
    known = {f".{extension}" for language in languages.values() for extension in language["extensions"]}
    known.add(".ipynb")  # An editor opens its cells, and not the file.
    assert not BY_EXTENSION.keys() - known, "add them to extension/src/languages.json"


def test_a_workspace_cannot_set_the_program_nor_what_a_repository_may_not(manifest):
    sections = manifest["contributes"]["configuration"]
    scopes = {key: value.get("scope") for section in sections for key, value in section["properties"].items()}
    guarded = ["path", *(field.wire_name for field in fields_of(Settings) if field.name in CLIENT_ONLY)]
    assert {scopes[f"ctxe.{name}"] for name in guarded} == {"machine"}


def test_commands_leave_the_servers_ids_free(manifest):
    own = {command["command"] for command in manifest["contributes"]["commands"]}
    assert not own & {f"ctxe.{name}" for name in COMMANDS}


def test_the_extension_has_the_servers_version(manifest):
    assert manifest["version"] == __version__
