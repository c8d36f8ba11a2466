"""scripts/start and scripts/test."""

import os
import signal
import subprocess
import sys
import time
from typing import NoReturn

from cortex_setup.browser import find_chromium
from cortex_setup.environment import PYTHON, VENV, prepare_environment
from cortex_setup.frontend import FRONTEND, Frontend
from cortex_setup.steps import ROOT, SetupFailed, exclusively, say

CHECKS = (
    ("ruff check", ROOT),
    ("ruff format --check", ROOT),
    ("mypy", ROOT),
    ("lint-imports", ROOT),
    ("npm run lint", FRONTEND),
    ("npm run typecheck", FRONTEND),
    ("npm test", FRONTEND),
    ("pytest --numprocesses logical --maxprocesses 4 --dist worksteal", ROOT),
)


def main(command: str, *arguments: str) -> None:
    try:
        {"start": start, "test": test}[command](*arguments)
    except SetupFailed as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(
            f"Set-up failed ({error}); check that you can write to {ROOT} and its disk has room."
        )
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def start(*arguments: str) -> NoReturn:
    with exclusively():
        prepare_environment("requirements.txt")
        Frontend(PYTHON).build()
    cortex = VENV / "bin" / "cortex"
    # Through Python, because a `#!` line cannot hold every path.
    os.execv(PYTHON, [str(PYTHON), str(cortex), "serve", *arguments])


def test(*arguments: str) -> NoReturn:
    frontend = Frontend(PYTHON)
    with exclusively():
        prepare_environment("requirements-dev.txt")
        frontend.install()
        frontend.build()
        chromium = find_chromium()
    environment = frontend.environment | ({"CHROMIUM": chromium} if chromium else {})
    environment["PATH"] = os.pathsep.join([str(PYTHON.parent), environment["PATH"]])
    if arguments:
        os.execve(PYTHON, [str(PYTHON), "-P", "-m", "pytest", *arguments], environment)

    # Every check runs, so that one run shows all there is to mend.
    failed = []
    for check, folder in CHECKS:
        say(f"\n== {check}")
        started = time.monotonic()
        if subprocess.call(check.split(), cwd=folder, env=environment):
            failed.append(check)
        say(f"({time.monotonic() - started:.0f} s)")
    if failed:
        sys.exit(f"\nFailed: {', '.join(failed)}")
    say("\nEverything passed.")
    sys.exit(0)
