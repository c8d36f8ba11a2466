"""Brave's and SearXNG's search APIs on loopback. The shared server asks them in that order.

web.results = [("Title", "https://example.com/page", "A snippet.")]
web.fail("brave", 429, 503)
"""

from collections import defaultdict

import pytest
from aiohttp import web as http

from cortex_testing.loopback import serving
from cortex_testing.model import Gate

KEY = "BSA-for-tests"


class FakeWeb:
    def __init__(self):
        self.origin = ""
        self.reset()

    def reset(self):
        self.results = []
        self.searches = []  # Each a provider and its query.
        self._faults = defaultdict(list)

    @property
    def settings(self):
        return {
            "WEB_SEARCH_PROVIDER": "brave,searxng",
            "BRAVE_SEARCH_API_KEY": KEY,
            "CORTEX_BRAVE_BASE_URL": self.origin,
            "SEARXNG_URL": self.origin,
        }

    def fail(self, provider, *faults):
        """The next searches meet one each: a status, a `Gate` to wait at, or a body to get."""
        self._faults[provider] += faults

    def app(self):
        app = http.Application()
        app.router.add_get("/res/v1/web/search", self._brave)
        app.router.add_get("/search", self._searxng)
        return app

    async def _brave(self, request):
        query, count = request.query["q"], int(request.query.get("count", 20))
        is_fit = len(query) <= 400 and len(query.split()) <= 50 and count <= 20
        results = self._results("description")[:count]
        body = {"type": "search"} | ({"web": {"results": results}} if results else {})
        is_known = request.headers.get("X-Subscription-Token") == KEY
        return await self._answer("brave", query, body if is_known and is_fit else 422)

    async def _searxng(self, request):
        body = {"results": self._results("content"), "unresponsive_engines": []}
        is_json = request.query.get("format") == "json"
        return await self._answer("searxng", request.query["q"], body if is_json else "<html>")

    def _results(self, snippet):
        return [dict(zip(("title", "url", snippet), it, strict=True)) for it in self.results]

    async def _answer(self, provider, query, usual):
        self.searches.append((provider, query))
        answer = self._faults[provider].pop(0) if self._faults[provider] else usual
        if isinstance(answer, Gate):
            await answer.hold()
            answer = usual
        if isinstance(answer, int):
            return http.json_response({"type": "ErrorResponse"}, status=answer)
        return http.Response(text=answer) if isinstance(answer, str) else http.json_response(answer)


@pytest.fixture(scope="session")
def web_server():
    fake = FakeWeb()
    with serving(fake.app()) as fake.origin:
        yield fake


@pytest.fixture
def web(web_server):
    web_server.reset()
    return web_server
