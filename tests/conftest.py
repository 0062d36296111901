from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Tools

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Where the product writes during one test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CTXE_HOME", str(folder))
    # The developer's own git settings would decide what is listed.
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(folder / "gitconfig"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    # So would their environment decide what is installed.
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("CONDA_PREFIX", raising=False)
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    return folder


@pytest.fixture
def root(tmp_path):
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    return folder


@pytest.fixture
def tools(root):
    with closing(Tools(root)) as tools:
        yield tools
