"""A client for Cortex's HTTP API. docs/sdk.md is its manual."""

from cortex_sdk.clients import AsyncCortex, Cortex
from cortex_sdk.errors import ApiError, CortexError, Unreachable
from cortex_sdk.models import (
    Added,
    Approval,
    Batch,
    Canvas,
    Conflict,
    Document,
    Evaluation,
    Event,
    Memory,
    Message,
    Pool,
    Recalled,
    Run,
    Stored,
)

__all__ = [
    "Added",
    "ApiError",
    "Approval",
    "AsyncCortex",
    "Batch",
    "Canvas",
    "Conflict",
    "Cortex",
    "CortexError",
    "Document",
    "Evaluation",
    "Event",
    "Memory",
    "Message",
    "Pool",
    "Recalled",
    "Run",
    "Stored",
    "Unreachable",
]
