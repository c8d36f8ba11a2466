"""Running what the page offers to copy."""

import asyncio
import os
import subprocess

from cortex_testing.server import CORTEX, clean_environment


async def snippet(within, label):
    return await within.get_by_role("figure", name=label).locator("code").text_content()


async def in_bash(script, *arguments, **variables):
    environment = clean_environment(no_proxy="*", **variables)
    environment["PATH"] = os.pathsep.join([str(CORTEX.parent), environment["PATH"]])
    command = ["bash", "-euo", "pipefail", "-c", script, "bash", *arguments]
    done = await asyncio.to_thread(subprocess.run, command, env=environment, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.decode()
