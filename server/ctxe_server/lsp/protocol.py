"""Where pygls's handling of messages is not enough: every request gets an answer, and tools get plain JSON."""

import logging
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.protocol import JsonRPCRequestMessage, LanguageServerProtocol

# pygls's own buffers split lines at form feeds, and its commands cannot be cancelled.
REPLACED_BUILTINS = (
    lsp.TEXT_DOCUMENT_DID_OPEN,
    lsp.TEXT_DOCUMENT_DID_CHANGE,
    lsp.TEXT_DOCUMENT_DID_CLOSE,
    lsp.WORKSPACE_EXECUTE_COMMAND,
)
log = logging.getLogger("ctxe")


class Protocol(LanguageServerProtocol):
    def _register_builtin_features(self) -> None:
        super()._register_builtin_features()  # type: ignore[no-untyped-call]
        for method in REPLACED_BUILTINS:
            del self.fm.builtin_features[method]

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls calls this for every object in a message, however deep. `handle_message` does it once."""
        return data

    def handle_message(self, message: Any) -> None:
        fields = message if isinstance(message, dict) else {}
        request_id = fields.get("id")
        try:
            super().handle_message(self._structured(fields))
        except JsonRpcException as error:
            is_notification = "id" not in fields and isinstance(fields.get("method"), str)
            if is_notification or "result" in fields or "error" in fields:
                log.warning("Dropped a message: %s", error.message)
            else:
                self._refuse(request_id if type(request_id) in (int, str) else None, error)

    def refuse_unreadable(self, cause: Exception) -> None:
        self._refuse(None, JsonRpcParseError(f"the message is not JSON: {cause}"))

    def _structured(self, message: dict[str, Any]) -> Any:
        method = message.get("method")
        if message.get("jsonrpc") != self.VERSION or type(message.get("id", 0)) not in (int, str):
            raise JsonRpcInvalidRequest('a message is an object with "jsonrpc": "2.0", and a number or string as id')
        if method is None and ("result" in message or "error" in message):
            return super().structure_message(message)
        if not isinstance(method, str):
            raise JsonRpcInvalidRequest("a request names its method by a string")
        if self._shutdown and method != lsp.EXIT:
            raise JsonRpcInvalidRequest("the server was shut down")
        if self._workspace is None and method not in (lsp.INITIALIZE, lsp.EXIT):
            raise JsonRpcServerNotInitialized("send initialize first")
        if self._workspace is not None and method == lsp.INITIALIZE:
            raise JsonRpcInvalidRequest("the server is already initialized")
        known = self.get_message_type(method)
        if "id" in message and (known is None or not hasattr(known, "id")):
            return JsonRPCRequestMessage(message["id"], method if known is None else "", "2.0", message.get("params"))
        if method in (lsp.SHUTDOWN, lsp.EXIT):
            message.pop("params", None)  # Clients send {} or [] for none.
        try:
            return super().structure_message({"params": {}, **message} if method == lsp.INITIALIZED else message)
        except JsonRpcException:
            raise JsonRpcInvalidParams(f"the params of {method} do not have the form that LSP gives them") from None

    def _send_response(self, msg_id: int | str, result: Any = None, error: lsp.ResponseError | None = None) -> None:
        """pygls would first walk the whole result with cattrs, which holds up the event loop on a large one."""
        if error is None:
            self._send_data({"jsonrpc": self.VERSION, "id": msg_id, "result": result})
        else:
            super()._send_response(msg_id, error=error)

    def _refuse(self, request_id: int | str | None, error: JsonRpcException) -> None:
        body = {"code": error.code, "message": error.message}
        self._send_data({"jsonrpc": self.VERSION, "id": request_id, "error": body})
