"""Loopback servers that answer as the model vendors' documentation says, refusals included."""

import pytest
from aiohttp import web

from cortex_testing.loopback import serving
from cortex_testing.vendors import anthropic, chat_completions, gemini, openai
from cortex_testing.vendors.brain import Brain

DIALECTS = (anthropic, chat_completions, gemini, openai)


@pytest.fixture(scope="session")
def vendor_server():
    brain, app = Brain(), web.Application()
    for dialect in DIALECTS:
        app.add_routes(dialect.routes(brain))
    with serving(app) as origin:
        brain.origin = origin.replace("127.0.0.1", "localhost")
        yield brain


@pytest.fixture
def vendors(vendor_server):
    vendor_server.reset()
    return vendor_server
