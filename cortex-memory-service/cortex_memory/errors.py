from cortex_core.errors import CortexError


class MemoryUnavailable(CortexError):
    status = 503
    code = "memory_unavailable"
