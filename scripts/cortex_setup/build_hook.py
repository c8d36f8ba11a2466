"""Puts the built front end into wheels and sdists. hatchling loads this file by its path."""

import sys
import tomllib
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from cortex_setup.frontend import STATIC, Frontend, build_stamp, has_suitable_node
from cortex_setup.steps import ROOT, SetupFailed, exclusively

CONDA_NODE_NEEDS = ("py-rattler", "pydantic", "rich")


class FrontendHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        """An sdist brings the front end built, so its wheel needs no Node."""
        if build_stamp().is_current or has_suitable_node():
            return []
        project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        return [needed for needed in project["dependencies"] if needed.startswith(CONDA_NODE_NEEDS)]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        try:
            with exclusively():
                Frontend(Path(sys.executable)).build()
        except SetupFailed as error:
            sys.exit(str(error))
        build_data["artifacts"].append(f"/{STATIC.relative_to(ROOT)}/")  # Git ignores it.
