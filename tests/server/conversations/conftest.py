import pytest


@pytest.fixture(autouse=True)
def user_home(tmp_path, monkeypatch):
    """An empty home folder, so that no test comes upon real conversations."""
    folder = tmp_path.resolve() / "user"
    folder.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    for variable, name in {"DSH_HOME": ".dsh", "CLAUDE_CONFIG_DIR": ".claude", "CODEX_HOME": ".codex"}.items():
        monkeypatch.setenv(variable, str(folder / name))
    return folder
