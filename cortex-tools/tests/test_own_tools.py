"""An installation's own tools, written as docs/tools.md shows."""

import asyncio
import re
from pathlib import Path

import pytest

from cortex_core.errors import SetupError
from cortex_core.keys import Keys
from cortex_core.settings import Settings
from cortex_engine.tools.tool import Call
from cortex_testing.server import SECRET
from cortex_tools.kit import Kit
from cortex_tools.registry import registry_of

MANUAL = (Path(__file__).parents[2] / "docs/tools.md").read_text()
DICE = re.search(r"```python\n(.*?)```", MANUAL, re.S)[1]


def registry(**settings):
    return registry_of(Kit.over(None, Settings(_env_file=None, **settings), Keys(SECRET), None))


def test_a_file_in_the_home_is_a_tool(tmp_path):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/random.py").write_text(DICE)  # Named like the library that it imports.

    tools = registry(home=tmp_path).built_in
    [dice] = (tool for tool in tools if tool.name == "roll_dice")
    receipt = asyncio.run(dice.perform(Call(*[None] * 7), dice.read({"sides": 2})))

    assert receipt.summary in ("Rolled 1.", "Rolled 2.")


def test_an_installed_package_names_its_tools(tmp_path, monkeypatch):
    (tmp_path / "acme_dice.py").write_text(DICE)
    (info := tmp_path / "acme_dice-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: acme-dice\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[cortex.tools]\ndice = acme_dice\n")
    monkeypatch.syspath_prepend(tmp_path)

    assert "roll_dice" in [tool.name for tool in registry(home=tmp_path).built_in]


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("typo", DICE + "(", "SyntaxError"),
        ("twin", DICE.replace("roll_dice", "web_search"), "another tool is called web_search"),
        ("untitled", DICE.replace("title =", "label ="), "title"),
    ],
)
def test_a_tool_that_cannot_load_is_named_with_the_cause(tmp_path, name, source, cause):
    (tmp_path / f"{name}.py").write_text(source)

    with pytest.raises(SetupError, match=f"{name}.py cannot be loaded.*{cause}"):
        registry(tools_folder=tmp_path)
