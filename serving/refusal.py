"""Why a request is not answered, in terms that each protocol can put its own way."""

import logging
import traceback
from typing import Any

log = logging.getLogger("evenhand.serving")

HTTP_STATUS = {
    "INVALID_ARGUMENT": 400,
    "FAILED_PRECONDITION": 400,
    "UNAUTHENTICATED": 401,
    "PERMISSION_DENIED": 403,
    "NOT_FOUND": 404,
    "RESOURCE_EXHAUSTED": 429,
    "INTERNAL": 500,
    "UNAVAILABLE": 503,
    "DEADLINE_EXCEEDED": 504,
}


class Refusal(Exception):
    """`code` names a gRPC status, and `details` holds the fields of Perspective's own error."""

    def __init__(
        self,
        message: str,
        code: str = "INVALID_ARGUMENT",
        *,
        status: int | None = None,
        details: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.status = status or HTTP_STATUS[code]
        self.details = details or {}


def internal(error: Exception) -> Refusal:
    """Logs where a fault arose, but not its message, which may quote a comment."""
    log.error("%s at:\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)).rstrip())
    return Refusal("The server failed on this request; its log says where.", "INTERNAL")


def brief(value: object) -> str:
    """A client's value, short and printable enough for an error message or a gRPC trailer."""
    text = ascii(value)[1:-1] if isinstance(value, str) else ascii(value)
    return text if len(text) <= 80 else f"{text[:77]}..."
