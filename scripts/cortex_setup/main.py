"""scripts/start, scripts/test and scripts/benchmark."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NoReturn

from cortex_setup.environment import PYTHON, VENV, prepare_environment
from cortex_setup.frontend import FRONTEND, Frontend, has_suitable_node
from cortex_setup.programs import prepare_programs
from cortex_setup.steps import ROOT, SetupFailed, exclusively, say

# These have no deadlines, so they can make do with the time that pytest's workers spend waiting.
CHECKS = (
    ("mypy", ROOT),
    ("npm run lint", FRONTEND),
    ("npm run typecheck", FRONTEND),
    ("lint-imports", ROOT),
    ("ruff check", ROOT),
    ("ruff format --check", ROOT),
)
VITEST = "npm test"
PYTEST = "pytest --numprocesses logical --maxprocesses 4 --dist worksteal"


def main(command: str, *arguments: str) -> None:
    try:
        {"start": start, "test": test, "benchmark": benchmark}[command](*arguments)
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


def benchmark(*arguments: str) -> NoReturn:
    with exclusively():
        prepare_environment("requirements-dev.txt", with_uv=True)
        Frontend(PYTHON).build()
    command = [str(PYTHON), "-P", "-m", "benchmarks.speed", *arguments]
    os.execve(PYTHON, command, os.environ | {"PYTHONPATH": str(ROOT)})


def test(*arguments: str) -> NoReturn:
    frontend = Frontend(PYTHON)
    with exclusively(), ThreadPoolExecutor() as beside:
        python = beside.submit(prepare_environment, "requirements-dev.txt", with_uv=True)
        browser = beside.submit(prepare_programs, python.result)
        if not has_suitable_node():
            python.result()  # Python fetches Node.
        frontend.install()
        frontend.build()
        # While the browser is still being installed.
        failed = [] if arguments or _passes(VITEST, FRONTEND, frontend.environment) else [VITEST]
        python.result()
        chromium = browser.result()
    environment = frontend.environment | ({"CHROMIUM": chromium} if chromium else {})
    environment["PATH"] = os.pathsep.join([str(PYTHON.parent), environment["PATH"]])
    # Each server that a test starts would compile every module again.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    if arguments:
        os.execve(PYTHON, [str(PYTHON), "-P", "-m", "pytest", *arguments], environment)

    # Every check runs, so that one run shows all there is to mend.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = {
            check: pool.submit(_passes, f"nice -n 19 {check}", folder, environment)
            for check, folder in CHECKS
        }
        say(f"\n== {PYTEST}")
        if subprocess.call(PYTEST.split(), cwd=ROOT, env=environment):
            failed.append("pytest")
    failed += [check for check, passed in results.items() if not passed.result()]
    if failed:
        sys.exit(f"\nFailed: {', '.join(failed)}")
    say("\nEverything passed.")
    sys.exit(0)


def _passes(check: str, folder: Path, environment: dict[str, str]) -> bool:
    started = time.monotonic()
    result = subprocess.run(
        check.split(), cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    output = result.stdout.decode(errors="replace").rstrip()
    say(f"\n== {check} ({time.monotonic() - started:.0f} s)\n{output}")
    return result.returncode == 0
