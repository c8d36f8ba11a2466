"""Errors whose message tells the reader what to do next."""

from typing import ClassVar


class CortexError(Exception):
    """The API answers with `status` and `{code, message}`; the command line prints the message."""

    status: ClassVar[int] = 500
    code: ClassVar[str] = "internal_error"


class NotFound(CortexError):
    """Also raised for what the caller may not see, so that ids reveal nothing."""

    status = 404
    code = "not_found"

    def __init__(self, thing: str) -> None:
        super().__init__(f"This {thing} does not exist, or you do not have access to it.")


class Forbidden(CortexError):
    status = 403
    code = "forbidden"


class InvalidRequest(CortexError):
    status = 422
    code = "invalid_request"


class TooManyRequests(CortexError):
    status = 429
    code = "too_many_requests"

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Away(CortexError):
    """A part of Cortex is restarting or out of reach. The same call should work later."""

    status = 503
    code = "unavailable"


class SetupError(CortexError):
    """The machine or the settings need attention. The message is one sentence with the cure."""

    status = 503
    code = "setup_failed"


class DownloadFailed(SetupError):
    code = "download_failed"
