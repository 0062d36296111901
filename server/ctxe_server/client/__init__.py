"""An LSP client for agents written in Python. See docs/agents.md.

with Client("path/to/project") as client:
    print(client.project_read("Cart.total")["text"])
"""

from ctxe_server.client.asynchronous import AsyncClient
from ctxe_server.client.blocking import Client
from ctxe_server.client.connection import ClientError, RequestError, ServerExited

__all__ = ["AsyncClient", "Client", "ClientError", "RequestError", "ServerExited"]
