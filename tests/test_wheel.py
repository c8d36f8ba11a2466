"""The wheel, installed outside the checkout, runs an exported example with no server or account."""

import asyncio
import json
import re
import site
import subprocess
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from cortex_testing.server import clean_environment

ROOT = Path(__file__).parents[1]


async def test_the_wheel_runs_an_exported_example(maya, model, tmp_path):
    exported = await maya.get(f"/api/canvases/{await maya.use_demo()}/export")
    (tmp_path / "support.json").write_text(json.dumps(exported))
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as packed:
        packed.extractall(tmp_path / "installed")
    # The libraries are the checkout's. Without `site`, its own packages are out of reach.
    path = ":".join([str(tmp_path / "installed"), *site.getsitepackages()])
    settings = {"CORTEX_LLM_BASE_URL": model.base_url}
    environment = clean_environment(CORTEX_HOME=tmp_path / "home", PYTHONPATH=path, **settings)
    cortex = [sys.executable, "-S", "-c", "from cortex_cli.main import app; app()"]

    done = await run_in(tmp_path, environment, *cortex, "run", "support.json", "-i", "Hi", "--json")

    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "completed"), done.stderr
    assert json.loads(done.stdout)["summary"]["agents_run"] == 3
    assert not list((tmp_path / "home").rglob("postmaster.pid"))
    licenses = tmp_path / "installed/cortex_api/static/licenses"
    assert "react-dom" in (licenses / "scripts.txt").read_text()
    assert "SIL OPEN FONT LICENSE" in (licenses / "styles.txt").read_text()
    assert list(tmp_path.glob("installed/*.dist-info/licenses/NOTICES.md"))


def test_the_notices_name_every_dependency_with_copyleft_terms():
    required = re.findall(r"(?m)^([\w.-]+)==", (ROOT / "requirements.txt").read_text())
    copyleft = set()
    for package in distributions():
        about = package.metadata
        stated = about.get("License-Expression") or about.get("License", "")[:80]
        if re.search("GPL|MPL|EPL", f"{stated} {about.get_all('Classifier')}"):
            copyleft.add(package.name.lower().replace("_", "-"))

    named = set(re.findall(r"(?m)`([\w-]+)`(?=.*\|$)", (ROOT / "NOTICES.md").read_text()))
    assert named == copyleft.intersection(required)


async def run_in(folder, environment, *command):
    return await asyncio.to_thread(
        subprocess.run, command, cwd=folder, env=environment, capture_output=True, text=True
    )
