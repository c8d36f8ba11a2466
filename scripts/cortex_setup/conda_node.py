"""Installs conda-forge's Node in Cortex's cache, and prints its `bin` folder or what went wrong."""

import asyncio
import sys

from cortex_cli.embedded.conda import Program
from cortex_cli.terminal import TerminalProgress
from cortex_core.errors import SetupError
from cortex_core.settings import load_settings

NODE = Program("Node", ("nodejs >=22.13,<23",))

if __name__ == "__main__":
    try:
        with TerminalProgress() as on_progress:
            prefix = asyncio.run(NODE.install(load_settings().cache, on_progress))
    except SetupError as error:
        print(error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    print(prefix / "bin")
