"""Programs from conda-forge, each installed once in the cache."""

import hashlib
import os
import platform
from dataclasses import dataclass
from pathlib import Path

from cortex_cli.embedded.jobs import run_job
from cortex_core.errors import SetupError
from cortex_core.progress import OnProgress
from cortex_core.settings import default_cache

# Conda writes an install's path into its binaries, which have room for 255 bytes.
LONGEST_CACHE_PATH = 200


@dataclass(frozen=True)
class Program:
    name: str  # As people know it.
    specs: tuple[str, ...]
    channel: str = "conda-forge"

    def prefix(self, cache: Path) -> Path:
        """The folder that holds `bin`. A cache too deep for it gives way to the default one."""
        cache = cache.resolve()
        if not _has_room(cache):
            cache = default_cache().resolve()
        # An install serves only the place and the kind of machine that it was made for.
        identity = repr((self.specs, str(cache), platform.system(), platform.machine()))
        digest = hashlib.sha256(identity.encode()).hexdigest()[:8]
        return cache / "programs" / f"{self.name.lower()}-{digest}"

    def is_installed(self, cache: Path) -> bool:
        """The folder gets its name only when it is complete."""
        return os.access(self.prefix(cache), os.X_OK)

    async def install(self, cache: Path, on_progress: OnProgress) -> Path:
        """Return the prefix, fetching the program first if need be."""
        prefix = self.prefix(cache)
        if self.is_installed(cache):
            return prefix
        if not _has_room(prefix.parent.parent):
            raise SetupError(
                f"{self.name} cannot be installed in so deep a folder; set CORTEX_CACHE to a "
                f"path of at most {LONGEST_CACHE_PATH} characters."
            )
        job = {"name": self.name, "specs": self.specs, "channel": self.channel, "prefix": prefix}
        await run_job("cortex_cli.embedded.conda_job", job, on_progress)
        return prefix


def _has_room(cache: Path) -> bool:
    return len(os.fsencode(cache)) <= LONGEST_CACHE_PATH
