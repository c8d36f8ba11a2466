import os
import subprocess
from contextlib import suppress

import psycopg
import pytest

from cortex_cli.doctor.checks import examine
from cortex_core.keys import Keys
from cortex_testing.daemons import reserved_port
from cortex_testing.model import Refuse
from cortex_testing.server import CORTEX, SECRET, clean_environment


@pytest.fixture
def doctor(monkeypatch, tmp_path):
    """Returns whether all is well, and the lines that are not "ok"."""
    monkeypatch.chdir(tmp_path)

    async def consult(**settings):
        environment = clean_environment(CORTEX_HOME=tmp_path / "home", **settings)
        monkeypatch.setattr(os, "environ", environment)
        lines = []
        healthy = await examine(lines.append)
        return healthy, "\n".join(line for line in lines if not line.startswith("ok"))

    return consult


def test_the_exit_code_says_whether_anything_failed(server, model):
    def run(**changes):
        environment = clean_environment(**server.settings | changes)
        return subprocess.run(
            [CORTEX, "doctor"], cwd=server.folder, env=environment, capture_output=True, text=True
        )

    well, ill = run(), run(CORTEX_RUN_TIMEOUT="soon")

    assert (well.returncode, ill.returncode) == (0, 1), well.stdout + well.stderr
    assert "It is up to date" in well.stdout
    assert SECRET not in well.stdout
    assert "CORTEX_RUN_TIMEOUT" in ill.stdout


async def test_risky_settings_are_warned_of_and_nothing_is_created(doctor, tmp_path):
    (tmp_path / ".env").write_text("CORTEX_SINGUP=invite\nCORTEX_GROQ_APIKEY=hunter2\n")

    healthy, said = await doctor(
        CORTEX_SECRET="hunter2", CORTEX_PUBLIC_URL="http://cortex.example", CORTEX_SIGNUP="open"
    )

    assert healthy
    for cure in ("mean GROQ_API_KEY?", "mean CORTEX_SIGNUP?", "openssl rand", "TLS", "sign up"):
        assert cure in said
    assert "hunter2" not in said
    assert not (tmp_path / "home").exists()


async def test_one_failure_hides_no_other_and_shows_no_secret(doctor, model):
    model.key = "the right key"
    with reserved_port() as deaf:
        healthy, said = await doctor(
            DATABASE_URL=f"postgresql://me:hunter2@127.0.0.1:{deaf}/cortex",
            CORTEX_MEMORY_URL=f"http://me:hunter2@127.0.0.1:{deaf}",
            CORTEX_LLM_BASE_URL=model.base_url,
            CORTEX_LLM_API_KEY="hunter2",
        )

    failed = [line.split()[1] for line in said.splitlines() if line.startswith("FAIL")]
    assert (healthy, failed) == (False, ["Database", "Memory", "Model"])
    assert "hunter2" not in said


async def test_what_is_wrong_in_the_database_is_found(doctor, database_url, model):
    with psycopg.connect(database_url, autocommit=True) as conn:
        with suppress(psycopg.errors.DuplicateObject, psycopg.errors.UniqueViolation):
            conn.execute("CREATE ROLE anon")
        conn.execute("GRANT USAGE ON SCHEMA cortex TO anon")
        conn.execute(
            "INSERT INTO cortex.provider (kind, base_url, sealed_key, model) "
            "VALUES ('compatible', %s, %s, 'retired-model')",
            (model.base_url, Keys("an earlier secret").seal("key")),
        )
        healthy, said = await doctor(DATABASE_URL=database_url, CORTEX_SECRET=SECRET)
        conn.execute("INSERT INTO cortex.migrations (name) VALUES ('9999_future')")

    assert not healthy
    for cure in ("REVOKE ALL ON SCHEMA cortex", "does not unlock", "does not list retired-model"):
        assert cure in said
    assert "newer Cortex" in (await doctor(DATABASE_URL=database_url))[1]


async def test_r11_a_failing_memory_model_is_warned_of(doctor, server, maya, model):
    model.memory.stated = Refuse(400, message="Out of order.")
    pool = await maya.create_canvas({})
    await maya.tell(pool, "Anouk keeps bees.")
    await maya.until(f"/api/pools/{pool}", lambda it: it["learning_error"])

    _, said = await doctor(**{k: v for k, v in server.settings.items() if k != "CORTEX_HOME"})

    await maya.http.delete(f"/api/canvases/{pool}")
    assert "The memory model failed" in said
    assert "Out of order" in said
