"""scripts/start on a tiny project that needs no registry: real venv, real pip, real npm."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[3] / "scripts"

BACKEND = """
import zipfile

FILES = {
    "tiny.py": "import json, os, sys\\ndef app(): print(json.dumps([os.getcwd(), *sys.argv[1:]]))",
    "tiny-1.dist-info/METADATA": "Metadata-Version: 2.1\\nName: tiny\\nVersion: 1",
    "tiny-1.dist-info/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any",
    "tiny-1.dist-info/entry_points.txt": "[console_scripts]\\ncortex = tiny:app",
    "tiny-1.dist-info/RECORD": "",
}

def build_editable(folder, config_settings=None, metadata_directory=None):
    with zipfile.ZipFile(f"{folder}/tiny-1-py3-none-any.whl", "w") as wheel:
        for name, content in FILES.items():
            wheel.writestr(name, content)
    return "tiny-1-py3-none-any.whl"
"""
PROJECT = {
    "backend.py": BACKEND,
    "pyproject.toml": '[build-system]\nrequires=[]\nbuild-backend="backend"\nbackend-path=["."]',
    "requirements.txt": "pip",
    "cortex-frontend/index.html": "first",
    "cortex-frontend/package.json": '{"scripts": {"build": "mkdir -p dist && cp *.html dist"}}',
    "cortex-frontend/package-lock.json": '{"lockfileVersion": 3, "packages": {"": {}}}',
}


@pytest.mark.skipif(shutil.which("npm") is None, reason="scripts/test puts npm on the PATH")
def test_start_does_each_step_once_and_again_when_it_must(tmp_path):
    checkout = tmp_path / "my checkout"
    shutil.copytree(SCRIPTS, checkout / "scripts")
    (checkout / "cortex-frontend").mkdir()
    for name, content in PROJECT.items():
        (checkout / name).write_text(content)
    source = checkout / "cortex-frontend/index.html"
    served = checkout / "cortex-api/cortex_api/static/index.html"

    def start():
        command = [checkout / "scripts/start", "--host", "a b"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=tmp_path, text=True, **pipes)

    def steps_of(process):
        output, steps = process.communicate()
        assert process.returncode == 0, steps
        assert json.loads(output) == [str(tmp_path), "serve", "--host", "a b"]
        return steps

    together = "".join(map(steps_of, [start(), start()]))
    assert together.count("Installing Cortex") == together.count("Building the front end") == 1
    assert served.read_text() == "first"
    assert steps_of(start()) == ""

    source.unlink()
    broken = start()
    assert "The front end did not build" in broken.communicate()[1]
    assert broken.returncode == 1

    source.write_text("second")
    assert steps_of(start()) == "Building the front end\n"
    assert served.read_text() == "second"
