import os

import pytest
from pytest_lsp import ClientServerConfig

from tests.server.lsp.session import Session, make_client
from tests.support import CTXE


@pytest.fixture
async def start(home):
    """`await start(root, settings=..., capabilities=...)` gives an initialised `Session`, shut down afterwards."""
    sessions = []

    async def start(*folders, settings=None, capabilities=None):
        config = ClientServerConfig([*CTXE, "lsp", "--stdio"], client_factory=make_client, server_env=dict(os.environ))
        session = Session(await config.start(), folders[0] if folders else None)
        sessions.append(session)
        await session.initialize(folders, settings, capabilities)
        return session

    yield start
    for session in sessions:
        await session.client.shutdown_session()
        await session.client.stop()
