"""A project with its answer key, for benchmarks that ask through the Python client."""

import os
from contextlib import contextmanager
from unittest.mock import patch

from ctxe_server.client import Client
from tests.bench.keys import key_of
from tests.bench.projects import project, scratch


@contextmanager
def keyed_project(name):
    """The project's folder, its key, and a client whose cache and ledger are thrown away."""
    root, key = project(name), key_of(name)
    with scratch() as home, patch.dict(os.environ, CTXE_HOME=str(home)), Client(root) as client:
        yield root, key, client
