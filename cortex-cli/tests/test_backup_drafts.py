import stat
import subprocess
import sys

import pytest

from cortex_cli.backup.atomic_file import drafting

KILLED_MIDWAY = """
import os, pathlib, signal, sys
from cortex_cli.backup.atomic_file import drafting

with drafting(pathlib.Path(sys.argv[1])) as out:
    out.write(b"half")
    out.flush()
    os.kill(os.getpid(), signal.SIGKILL)
"""


def test_a_killed_backup_leaves_nothing_and_spares_the_last(tmp_path):
    file = tmp_path / "cortex.backup"
    file.write_bytes(b"the last")

    ended = subprocess.run([sys.executable, "-c", KILLED_MIDWAY, file])

    assert ended.returncode == -9
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], b"the last")


@pytest.mark.parametrize("platform", [sys.platform, "darwin"])
def test_a_whole_one_is_private_and_alone(tmp_path, monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    file = tmp_path / "cortex.backup"

    with drafting(file) as out:
        out.write(b"whole")

    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], b"whole")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
