"""Building the front end, with conda-forge's Node if the machine has no suitable one."""

import os
import platform
import re
import shutil
import subprocess
import sys
from functools import cached_property
from pathlib import Path

from cortex_setup.steps import ROOT, SetupFailed, Stamp, output_of, run

FRONTEND = ROOT / "cortex-frontend"
STATIC = ROOT / "cortex-api" / "cortex_api" / "static"
NOT_SOURCES = {"node_modules", "dist", "coverage"}
CONDA_NODE_PATH = [ROOT / "scripts", ROOT / "cortex-cli", ROOT / "cortex-core"]
QUIET_NPM = {f"npm_config_{name}": "false" for name in ("audit", "fund", "update_notifier")}


class Frontend:
    def __init__(self, python: Path) -> None:
        """`python` fetches Node if that is needed, so it must be able to import `conda_node`."""
        self._python = python

    @cached_property
    def environment(self) -> dict[str, str]:
        """One in which `npm` works."""
        environment = os.environ | QUIET_NPM
        if not has_suitable_node():
            environment["PATH"] = os.pathsep.join([self._fetch_node(), *os.get_exec_path()])
        return environment

    def install(self) -> None:
        stamp = Stamp(
            FRONTEND / "node_modules" / ".stamp",
            FRONTEND / "package.json",
            FRONTEND / "package-lock.json",
            f"{sys.platform} {platform.machine()}",  # The bundler is a native program.
        )
        if not stamp.is_current:
            environment = self.environment
            with stamp.renewing("Installing the front end's packages"):
                failure = (
                    "npm could not install the front end's packages; check that this machine "
                    "can reach registry.npmjs.org, then run this again."
                )
                run(["npm", "ci", "--include=dev"], failure, FRONTEND, environment)

    def build(self) -> None:
        """Put the front end where the API serves it from, unless it is there already."""
        stamp = build_stamp()
        if stamp.is_current:
            return
        self.install()
        with stamp.renewing("Building the front end"):
            failure = "The front end did not build; mend the error above, then run this again."
            environment = self.environment | {"NODE_ENV": "production"}
            run(["npm", "run", "build"], failure, FRONTEND, environment)
            shutil.rmtree(STATIC, ignore_errors=True)
            shutil.copytree(FRONTEND / "dist", STATIC)

    def _fetch_node(self) -> str:
        # pip's isolated builds find their packages through PYTHONPATH, so it is kept.
        path = [*map(str, CONDA_NODE_PATH), *filter(None, [os.environ.get("PYTHONPATH")])]
        result = subprocess.run(
            [self._python, "-P", "-m", "cortex_setup.conda_node"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path)},
            stdout=subprocess.PIPE,
            text=True,
        )
        answer = result.stdout.strip()
        if result.returncode:
            raise SetupFailed(answer or "Could not fetch Node; install Node 22 or newer yourself.")
        return answer


def has_suitable_node() -> bool:
    """Follows `engines` in package.json."""
    found = re.match(r"v(\d+)\.(\d+)", output_of("node", "--version") or "")
    # WSL puts Windows's npm on the PATH, which cannot build here.
    if found is None or (shutil.which("npm") or "/mnt/c/").startswith("/mnt/c/"):
        return False
    version = (int(found[1]), int(found[2]))
    return (20, 19) <= version < (21, 0) or version >= (22, 13)


def build_stamp() -> Stamp:
    # Vite writes these variables into the bundle.
    inputs: list[Path | str] = [
        f"{name}={value}" for name, value in sorted(os.environ.items()) if name.startswith("VITE_")
    ]
    for folder, subfolders, files in os.walk(FRONTEND):
        subfolders[:] = sorted(set(subfolders) - NOT_SOURCES)
        for file in sorted(Path(folder, name) for name in files):
            # Editors and file managers leave hidden files about.
            if not file.name.startswith(".") or file.name.startswith(".env"):
                inputs += [file.relative_to(FRONTEND).as_posix(), file]
    return Stamp(STATIC / ".stamp", *inputs)
