"""The virtual environment, with the locked requirements and Cortex itself."""

import hashlib
import html
import os
import re
import shutil
import venv
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

from cortex_setup.steps import ROOT, SCRATCH, SetupFailed, Stamp, output_of, run, say

VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
PIP_WHEEL = "pip-25.2-py3-none-any.whl"
PIP_SHA256 = "6d67a2b4e7f14d8b31b8b52648866fa717f45a1eb70e83002f4331d07e953717"
PIP_FAILED = (
    "pip could not install Cortex's packages; check that this machine can reach pypi.org and "
    "has free disk, then run this again."
)
PRINT_VERSION = "import sys; assert sys.version_info >= (3, 11); print(sys.version_info[:2])"


def prepare_environment(requirements: str, *, with_uv: bool = False) -> None:
    _create()
    locked = Stamp(VENV / f"{requirements}.stamp", ROOT / requirements)
    if not locked.is_current:
        with locked.renewing("Installing Python packages (a minute or two the first time)"):
            if not (with_uv and _uv_installs(requirements)):
                _pip_install("--requirement", requirements)
    project = Stamp(VENV / "project.stamp", ROOT / "pyproject.toml")
    if not (project.is_current and (VENV / "bin" / "cortex").exists()):
        with project.renewing("Installing Cortex"):
            _pip_install("--editable", ROOT)


def _create() -> None:
    """Keep a .venv that works, whoever made it, unless it has moved or its Python has changed."""
    version = output_of(PYTHON, "-I", "-S", "-c", PRINT_VERSION)
    stamp = _origin(version)
    if stamp.is_current:
        return
    if version is None or stamp.file.exists() or not (VENV / "pyvenv.cfg").exists():
        say("Creating .venv")
        venv.create(VENV, clear=True, symlinks=True)
    _origin(output_of(PYTHON, "-I", "-S", "-c", PRINT_VERSION)).write()


def _origin(version: str | None) -> Stamp:
    return Stamp(VENV / "origin.stamp", str(VENV), version or "")


def _uv_installs(requirements: str) -> bool:
    """uv is ten times as fast, but reads none of pip's settings, so it may reach no index."""
    _pip_install("--constraint", requirements, "uv")
    install = ["pip", "install", "--system-certs", "--no-deps", "--python", str(PYTHON)]
    try:
        run([VENV / "bin" / "uv", *install, "--requirement", requirements], "uv failed.")
    except SetupFailed:
        return False
    return True


def _pip_install(*arguments: str | Path) -> None:
    # pip writes INSTALLER last, yet takes a package without it for installed.
    for package in VENV.glob("lib/*/site-packages/*.dist-info"):
        if not (package / "INSTALLER").exists():
            shutil.rmtree(package)
    _ensure_pip()
    # The lock files are complete, so there is nothing to resolve. The hook would only ask for
    # what builds the front end, which an editable install leaves alone.
    command = [PYTHON, "-I", "-m", "pip", "install", "--no-deps", *arguments]
    run(command, PIP_FAILED, env=os.environ | {"HATCH_BUILD_NO_HOOKS": "1", "PIP_USER": "0"})


def _ensure_pip() -> None:
    if any(VENV.glob("lib/*/site-packages/pip-*.dist-info")):
        return
    if output_of(PYTHON, "-I", "-m", "ensurepip") is None:  # Debian and Ubuntu leave it out.
        wheel = _download_pip()
        run([PYTHON, "-I", wheel / "pip", "install", "--no-index", wheel], PIP_FAILED)


def _download_pip() -> Path:
    index = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/") + "/pip/"
    failure = SetupFailed(
        "This Python has no pip, and pip could not be downloaded; connect to the internet or "
        "run `sudo apt install python3-venv`, then run this again."
    )
    try:
        with urlopen(index, timeout=30) as page:
            link = re.search(rf'href="([^"]*{re.escape(PIP_WHEEL)})[#"]', page.read().decode())
        if link is None:
            raise failure
        with urlopen(urljoin(index, html.unescape(link[1])), timeout=30) as download:
            content = download.read()
    except (OSError, HTTPException) as error:
        raise failure from error
    if hashlib.sha256(content).hexdigest() != PIP_SHA256:
        raise failure
    wheel = SCRATCH / PIP_WHEEL
    wheel.write_bytes(content)
    return wheel
