"""Chromium, pointed at a real Cortex that serves the built front end."""

import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from cortex_core.settings import Settings

from .screen import Screen

# Left to itself, Chromium calls its maker's servers at every start.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP *.test 127.0.0.1",
]
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
async def new_screen(model):
    """Opens browsers that share nothing. A script error or a blocked script fails the test."""
    errors = []

    def note_blocked(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    async def open_screen(**options):
        # Without motion the viewport moves at once, so a measured position stays true.
        context = await browser.new_context(
            viewport={"width": 1280, "height": 800},
            reduced_motion="reduce",
            locale="en-US",
            **options,
        )
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", note_blocked)
        return Screen(await context.new_page())

    async with async_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield open_screen
        await browser.close()
    assert errors == []


@pytest.fixture
async def screen(new_screen):
    return await new_screen()


@pytest.fixture
def undecided_server(launch, tmp_path, vendors):
    """No provider, no Google, an Ollama to find, and a cache with all but chat models."""
    for entry in Settings().cache.iterdir():
        if entry.name != "chat-models":
            (tmp_path / entry.name).symlink_to(entry)
    return launch(
        CORTEX_LLM_BASE_URL=None,
        CORTEX_OLLAMA_URL=vendors.choice("ollama")["base_url"],
        CORTEX_CACHE=tmp_path,
        GOOGLE_CLIENT_ID=None,
    )
