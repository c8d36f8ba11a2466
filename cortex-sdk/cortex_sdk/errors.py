class CortexError(Exception):
    """Its message says what to do next."""


class Unreachable(CortexError):
    """There was no answer, or not one from Cortex."""


class ApiError(CortexError):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
