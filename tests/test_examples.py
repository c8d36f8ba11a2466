"""The programs in examples/, and the blocks in docs/ that use a running Cortex."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cortex_testing.model import MODELS
from cortex_testing.server import CORTEX, clean_environment

ROOT = Path(__file__).parents[1]
BLOCKS = [
    (page.name, language, text)
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S)
]
USES_A_SERVER = re.compile(
    r"\$CORTEX_URL|cortex (run|batch|memories|canvases|apply) |from cortex_sdk"
)
RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
PRINTS = {
    "langgraph_memory.py": "walnuts",
    "mcp_memory.py": "kestrel",
    "openai_chat.py": "Which one is that?",
    "settle_a_conflict.py": "contradicts",
    "stream_and_approve.py": "Fernhollow Bakery",
}


@pytest.fixture
async def as_reader(maya, model, tmp_path):
    key = (await maya.post("/api/keys", name="Examples"))["key"]
    environment = clean_environment(CORTEX_URL=maya.server.url, CORTEX_API_KEY=key, no_proxy="*")
    environment |= {"OPENAI_BASE_URL": model.base_url, "OPENAI_API_KEY": "none"}
    environment["OPENAI_MODEL"] = MODELS[0]
    environment["PATH"] = os.pathsep.join([str(CORTEX.parent), environment["PATH"]])
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("name", [file.name for file in sorted((ROOT / "examples").glob("*.py"))])
async def test_an_example_program_runs(as_reader, name):
    assert PRINTS[name] in as_reader(sys.executable, f"examples/{name}")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        pytest.param(language, text, id=page)
        for page, language, text in BLOCKS
        if language in RUNNERS and USES_A_SERVER.search(text)
    ],
)
async def test_an_example_in_the_docs_runs(as_reader, language, text):
    assert as_reader(*RUNNERS[language], text).strip()


async def test_every_node_in_the_docs_is_one_that_can_run(maya):
    parsed = [json.loads(text) for _, language, text in BLOCKS if language == "json"]
    nodes = [block for block in parsed if block.get("kind") == "tool"]
    canvas = await maya.create_canvas({})

    assert nodes
    for node in nodes:
        edge = {"kind": "message", "source": "start", "target": node["id"]}
        graph = {"nodes": [{"id": "start", "kind": "trigger"}, node], "edges": [edge]}
        findings = await maya.post(f"/api/canvases/{canvas}/check", graph=graph)
        assert findings == {"problems": [], "idle_settings": []}
