"""Answers a client's opening requests before the SDK is imported, which takes longer than Codex waits.

The SDK then hears the same requests, so that it knows the client, and its answers to them are dropped.
"""

import json
from collections import deque
from typing import Any, TextIO

from ctxe_server import __version__
from ctxe_server.mcp.listing import Listing, prompts

NAME = "ctxe"
HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSION = "2026-07-28"
PREFIX = "io.modelcontextprotocol/"

Json = dict[str, Any]


class Wire:
    """The client's two streams, as the SDK reads and writes them."""

    def __init__(self, incoming: TextIO, outgoing: TextIO) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._unheard: deque[str] = deque()
        self._answered: list[object] = []

    def greet(self, listing: Listing) -> None:
        """Returns once the tools are listed, or at the first message that is no plain part of an opening."""
        opening = _Opening(listing)
        while not opening.has_listed:
            self._unheard.append(line := self._incoming.readline())
            try:
                message = json.loads(line)
                if message == {"jsonrpc": "2.0", "method": "notifications/initialized"}:
                    continue
                is_request = message["jsonrpc"] == "2.0" and type(message["id"]) in (int, str)
                result = opening.result(message["method"], message.get("params") or {}) if is_request else None
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                return  # The SDK says what is wrong with it.
            if result is None:
                return
            self._answered.append(message["id"])
            print(
                json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), file=self._outgoing, flush=True
            )

    def readline(self) -> str:
        return self._unheard.popleft() if self._unheard else self._incoming.readline()

    def write(self, line: str) -> None:
        message = json.loads(line) if self._answered else {}
        if "method" not in message and message.get("id") in self._answered:
            self._answered.remove(message["id"])
        else:
            self._outgoing.write(line)

    def flush(self) -> None:
        self._outgoing.flush()


class _Opening:
    def __init__(self, listing: Listing) -> None:
        self.has_listed = False
        self._listing = listing
        self._version: str | None = None

    def result(self, method: str, params: Json) -> Json | None:
        server, meta = {"name": NAME, "version": __version__}, params.get("_meta", {})
        described: Json = {"capabilities": {"prompts": {"listChanged": False}, "tools": {"listChanged": False}}}
        described |= {"instructions": self._listing.instructions} if self._listing.instructions else {}
        lists: dict[str, Json] = {"tools/list": {"tools": self._listing.tools}, "prompts/list": {"prompts": prompts()}}
        self.has_listed = method == "tools/list"
        if method == "initialize":
            is_whole = type(params["capabilities"]) is dict and params["clientInfo"].keys() >= server.keys()
            if self._version or params["protocolVersion"] not in HANDSHAKE_VERSIONS or not is_whole:
                return None
            self._version = params["protocolVersion"]
            return described | {"protocolVersion": self._version, "serverInfo": server}
        if self._version in HANDSHAKE_VERSIONS:
            return lists.get(method)
        if meta[f"{PREFIX}protocolVersion"] != STATELESS_VERSION or f"{PREFIX}clientCapabilities" not in meta:
            return None
        self._version = STATELESS_VERSION
        result = described | {"supportedVersions": [self._version]} if method == "server/discover" else lists[method]
        return result | {
            "resultType": "complete",
            "cacheScope": "private",
            "ttlMs": 0,
            "_meta": {f"{PREFIX}serverInfo": server},
        }
