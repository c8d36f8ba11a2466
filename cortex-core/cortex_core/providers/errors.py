"""Model failures as Cortex reports them. Nothing above the gateway sees a vendor's exception."""

from cortex_core.errors import CortexError


class ModelError(CortexError):
    status = 502
    code = "model_error"


class ModelUnreachable(ModelError):
    code = "model_unreachable"


class KeyRejected(ModelError):
    code = "key_rejected"


class ModelNotFound(ModelError):
    code = "model_not_found"


class RateLimited(ModelError):
    code = "rate_limited"

    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class AllowanceSpent(RateLimited):
    """The wait is too long to sit through: a day's allowance rather than a minute's."""


class RequestTooLarge(ModelError):
    code = "request_too_large"


class ModelRefused(ModelError):
    """The model declined, or the vendor's filter ended its answer."""

    code = "model_refused"


class UnknownProvider(ModelError):
    code = "unknown_provider"


class IncompleteReply(ModelError):
    code = "incomplete_reply"


class MalformedReply(ModelError):
    code = "malformed_reply"
