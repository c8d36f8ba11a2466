from cortex_core.errors import CortexError


class CannotUndo(CortexError):
    status = 409
    code = "cannot_undo"

    def __init__(self, why: str) -> None:
        super().__init__(f"{why}, so nothing was undone.")
