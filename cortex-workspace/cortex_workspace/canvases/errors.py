from collections.abc import Sequence

from cortex_core.errors import CortexError
from cortex_core.text import listed


class StaleCanvas(CortexError):
    status = 409
    code = "stale_canvas"

    def __init__(self, clashes: Sequence[str] = (), node_ids: Sequence[str] = ()) -> None:
        self.node_ids = list(node_ids)
        super().__init__(
            f"This change clashes with one made elsewhere, in {listed(clashes)}. "
            "Reload the canvas, or keep your version."
            if clashes
            else "This canvas changed elsewhere. Reload it, or keep your version."
        )
