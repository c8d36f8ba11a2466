"""The pytest plugin that offers every shared fixture."""

import os

import pytest

from cortex_testing import strict

pytest_plugins = [
    "cortex_testing.model",
    "cortex_testing.google",
    "cortex_testing.google.emulator",
    "cortex_testing.web",
    "cortex_testing.shop",
    "cortex_testing.vendors",
    "cortex_testing.postgres",
    "cortex_testing.server",
    "cortex_testing.people",  # After those that it imports, or pytest cannot rewrite their asserts.
]


@pytest.fixture(scope="session", autouse=True)
def _watch_the_loop(tmp_path_factory):
    log = tmp_path_factory.mktemp("strict") / "faults.log"
    log.touch()
    os.environ[strict.LOG] = str(log)
    strict.watch_the_loop()


@pytest.fixture(autouse=True)
def _nothing_blocks_or_warns():
    yield
    if faults := strict.faults_so_far():
        pytest.fail(faults[:6_000], pytrace=False)
