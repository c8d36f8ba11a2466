"""How much of a chat model this machine can hold."""

import math
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from rich.filesize import decimal

from cortex_core.errors import SetupError
from cortex_core.providers.kinds.local import Local

CONTEXT_TOKENS = Local.usual_context  # For each request.
MOST_STREAMS = 3
MOST_THREADS = 8  # Beyond this, a small model waits for memory rather than for arithmetic.
GB = 10**9
CGROUP = Path("/sys/fs/cgroup")
USE_A_PROVIDER = "or use Groq or a compatible server instead."


def streams_that_fit(name: str, weights: int) -> int:
    """How many requests the model can serve at once; raises when there is room for none."""
    fixed = weights + 0.3 * GB + min(0.4 * weights, 0.8 * GB)  # The last part is cached prompts.
    # SmolLM2's attention cache for one request is 0.44 of its weights. Larger models share heads.
    each = min(0.45 * weights, GB)
    memory = usable_memory()
    if memory < fixed + each:
        raise SetupError(
            f"{name} needs {decimal(int(fixed + each))} of memory and {decimal(memory)} is free; "
            f"free some, set CORTEX_LOCAL_MODEL to a smaller model, {USE_A_PROVIDER}"
        )
    return min(MOST_STREAMS, int((memory - fixed) // each))


def require_disk(name: str, needed: int, folder: Path) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise SetupError(
            f"Preparing {name} needs {decimal(needed)} of disk and {decimal(free)} is free; "
            f"free some, set CORTEX_CACHE to a larger disk, {USE_A_PROVIDER}"
        )


def usable_memory() -> int:
    memory = psutil.virtual_memory()
    # macOS keeps little available and compresses idle programs on demand.
    usable = memory.total // 2 if psutil.MACOS else memory.available
    for limit in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):  # No container, or "max".
            usable = min(usable, int((CGROUP / limit).read_text()) - GB)  # Cortex's own share.
    return max(usable, 0)


def thread_count() -> int:
    """One per real core that Cortex may use. The threads wait for each other at every layer, so
    one too many costs far more than one too few."""
    limits = [MOST_THREADS, psutil.cpu_count(logical=False) or os.cpu_count() or 1]
    if sys.platform == "linux":
        limits.append(len(os.sched_getaffinity(0)))
    with suppress(OSError, ValueError):
        quota, period = (CGROUP / "cpu.max").read_text().split()
        limits.append(math.ceil(int(quota) / int(period)))
    return min(limits)
