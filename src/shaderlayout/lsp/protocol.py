"""pygls's protocol, with an answer for every request and with positions always in UTF-16."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol, lsp_method

# The server keeps the documents. pygls would also end their lines at form feeds and the like.
_DOCUMENT_METHODS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)


class Protocol(LanguageServerProtocol):
    def _register_builtin_features(self) -> None:
        super()._register_builtin_features()  # type: ignore[no-untyped-call]
        for method in _DOCUMENT_METHODS:
            del self.fm.builtin_features[method]

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(
        self, params: types.InitializeParams
    ) -> Generator[Any, Any, types.InitializeResult]:
        if params.capabilities.general:
            params.capabilities.general.position_encodings = None
        return (yield from super().lsp_initialize(params))

    def get_message_type(self, method: str) -> type[Any] | None:
        """Diagnostics come from the workers as JSON already."""
        is_plain = method == types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS
        return None if is_plain else super().get_message_type(method)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls leaves a request with wrong parameters unanswered, and its client waiting."""
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "method" in data and isinstance(data.get("id"), int | str):
                error = types.ResponseError(types.ErrorCodes.InvalidParams, "invalid parameters")
                self._send_response(data["id"], error=error)
            raise
