"""The programs that tests need and that neither pip nor conda-forge has."""

import os
import shutil
from collections.abc import Callable
from functools import cache

from cortex_setup.environment import PYTHON
from cortex_setup.steps import SetupFailed, output_of, run, say

NAMES = (
    "chromium-headless-shell",  # Opens a page in a fifth of the time that a whole browser takes.
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def prepare_programs(wait_for_python: Callable[[], object]) -> str | None:
    """Returns Chromium's path. The tests that need PgBouncer are skipped without it."""
    chromium = _find_chromium(wait_for_python)
    if _can_use_apt() and not shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin"):
        say("Installing PgBouncer with apt")
        _apt_install("pgbouncer")
    return chromium


def _find_chromium(wait_for_python: Callable[[], object]) -> str | None:
    """Return its path, or None for Playwright's own, which Playwright finds by itself."""
    if chosen := os.environ.get("CHROMIUM"):
        if path := shutil.which(chosen):
            return path
        raise SetupFailed(f"There is no program {chosen}; correct or unset CHROMIUM.")
    if path := _installed() or _from_apt():
        return path
    wait_for_python()
    say("Making sure of Playwright's Chromium")
    libraries = ["--with-deps"] if _can_use_apt() else []
    run(
        [PYTHON, "-m", "playwright", "install", *libraries, "chromium"],
        "Could not download a browser; install Chromium, or set CHROMIUM to the path of one.",
    )
    return None


def _installed() -> str | None:
    # Ubuntu's package is a placeholder for a snap, and fails where there is no snapd.
    paths = filter(None, map(shutil.which, NAMES))
    return next((path for path in paths if output_of(path, "--version")), None)


def _from_apt() -> str | None:
    if not _can_use_apt():
        return None
    say("Installing Chromium with apt")
    for browser in NAMES[:2]:
        if _apt_install(browser, "fonts-liberation"):
            break
    return _installed()


def _apt_install(*packages: str) -> bool:
    _apt_update()
    return _apt("install", *packages)


@cache
def _apt_update() -> None:
    _apt("update")  # One broken source fails the update, and an install may still work.


def _apt(*arguments: str) -> bool:
    command = ["apt-get", "--yes", "--no-install-recommends", *arguments]
    try:
        run(command, "apt failed.", env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    except SetupFailed:
        return False
    return True


def _can_use_apt() -> bool:
    return os.geteuid() == 0 and shutil.which("apt-get") is not None
