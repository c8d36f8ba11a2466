"""A test fails if Cortex blocks the event loop or raises a warning, in its servers too.

Run as a program, this is the `cortex` command under that watch. Faults go to a file, because a
background loop would swallow the exception.
"""

import os
import traceback
import warnings
from pathlib import Path

from blockbuster import BlockBuster, BlockingError

LOG = "STRICT_TEST_LOG"
# Not the command line, which prepares folders and programs before it serves anything.
WATCHED = ["api", "assistant", "core", "engine", "memory", "tools", "workspace"]
ALLOWED = {
    __file__: ["record"],
    # While Cortex starts. Tests also call these on their own loop.
    "cortex_core/settings.py": ["load_settings"],
    "cortex_core/db/migrate.py": ["migrations"],
    "cortex_memory/model_hub.py": ["fetch"],
    "cortex_tools/kit.py": ["over"],
    "cortex_tools/mcp/models.py": ["commands_in"],
    "cortex_tools/own_tools.py": ["load_own_tools"],
    # A look at one small local file, in a library or where a thread would cost more.
    "<frozen importlib._bootstrap>": ["_find_and_load", "_lock_unlock_module"],
    "asyncpg/connect_utils.py": ["_parse_connect_dsn_and_args"],
    "fastapi/routing.py": ["_extract_endpoint_context"],
    "logging/__init__.py": ["handle"],
    "zoneinfo/_common.py": ["load_data", "load_tzdata"],
    "zoneinfo/_tzpath.py": ["find_tzfile"],
    "cortex_cli/embedded/chat_model.py": ["_has_file"],
    "cortex_core/db/address.py": ["_settle_tls"],
    "cortex_core/disk.py": ["_is_full"],
}


def record(fault):
    with open(os.environ[LOG], "a") as log:  # noqa: PTH123
        print(fault, *traceback.format_stack(limit=14)[:-2], file=log)


def watch_the_loop():
    watch = BlockBuster([f"cortex_{name}" for name in WATCHED])
    for function in watch.functions.values():
        for file, names in ALLOWED.items():
            function.can_block_in(file, names)
    BlockingError.__init__ = lambda _, name: record(f"{name} blocked the event loop")
    watch.activate()


def faults_so_far():
    """Each is returned once."""
    log = Path(os.environ[LOG])
    faults = log.read_text()
    log.write_text("")
    return faults


if __name__ == "__main__":
    from cortex_cli import main, server

    answer_until = server.answer_until

    async def watched(*arguments):
        watch_the_loop()
        await answer_until(*arguments)

    server.answer_until = watched
    warnings.simplefilter("default")
    warnings.filterwarnings("ignore", "Model .* is deprecated by its provider")
    warnings.showwarning = lambda message, *_: record(f"Warning: {message}")
    main.app()
