class CortexError(Exception):
    """Its message says what to do next."""


class Unreachable(CortexError):
    """There was no answer, or not one from Cortex."""


class ApiError(CortexError):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code

    def __reduce__(self) -> tuple[type["ApiError"], tuple[int, str, str]]:
        """Without this, one that is raised in a process pool breaks the pool."""
        return type(self), (self.status, self.code, str(self))
