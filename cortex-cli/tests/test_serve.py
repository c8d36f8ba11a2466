"""`cortex serve` as an operator meets it."""

import socket
import subprocess

import psutil
import pytest

from cortex_testing.graphs import graph
from cortex_testing.model import Gate, Say
from cortex_testing.server import CORTEX, clean_environment


def refusal(folder, *flags, **settings):
    """What a start that cannot succeed prints. It must be one line."""
    ended = subprocess.run(
        [CORTEX, "serve", *(flags or ("--port", "0"))],
        cwd=folder,
        env=clean_environment(**{"CORTEX_HOME": folder / "home", **settings}),
        capture_output=True,
        text=True,
        timeout=90,
    )
    assert (ended.returncode, ended.stdout) == (1, "")
    (line,) = ended.stderr.splitlines()
    return line


def test_a_busy_port_is_named_with_the_cure(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = refusal(tmp_path, "--port", str(port))

    assert f"Port {port} is in use" in said
    assert "--port" in said


def test_an_unreachable_database_is_named_without_its_password(tmp_path):
    with socket.socket() as bound_but_deaf:
        bound_but_deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{bound_but_deaf.getsockname()[1]}"
        said = refusal(tmp_path, DATABASE_URL=f"postgresql://me:hunter2@{address}/cortex")

    assert address in said
    assert "DATABASE_URL" in said
    assert "hunter2" not in said


@pytest.mark.parametrize(
    ("name", "value"), [("CORTEX_RUN_TIMEOUT", "soon"), ("DATABASE_URL", "sqlite:///cortex.db")]
)
def test_a_bad_setting_in_a_windows_env_file_is_named(tmp_path, name, value):
    (tmp_path / ".env").write_bytes(f"{name}={value}\r\n".encode("utf-8-sig"))

    assert name in refusal(tmp_path)


def test_a_home_serves_one_cortex_at_a_time(server):
    assert "Another Cortex is using" in refusal(server.folder)


async def test_the_embedded_database_survives_kill_and_stops_with_cortex(launch, sign_up, model):
    server = launch(DATABASE_URL=None, CORTEX_SECRET=None)
    maya = await sign_up(server)
    gate = Gate()
    model.script(first="One.", second=[Say(gate=gate), "Two."])
    run_id = await maya.start(await maya.create_canvas(graph("start first second out")), "Go")
    await gate.reached()

    server.kill()
    server.start()
    run = await maya.watch(run_id)  # With the token from before: the secret was kept.
    children = psutil.Process(server.process.pid).children(recursive=True)
    server.stop()

    assert (run.last["output"], len(model.asked("first"))) == ("Two.", 1)
    assert server.process.returncode == 0
    assert children
    assert psutil.wait_procs(children, timeout=10)[1] == []
    assert (server.folder / "home/secret").stat().st_mode & 0o077 == 0
