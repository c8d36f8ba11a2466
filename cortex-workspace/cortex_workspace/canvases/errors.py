from cortex_core.errors import CortexError


class StaleCanvas(CortexError):
    status = 409
    code = "stale_canvas"

    def __init__(self) -> None:
        super().__init__("This canvas changed elsewhere. Reload it before saving.")
