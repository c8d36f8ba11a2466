"""A team's own API, on loopback. The shared Cortex may call it as `localhost`."""

from collections import defaultdict
from types import SimpleNamespace

import pytest
from aiohttp import web

from cortex_testing.loopback import serving


@pytest.fixture
def shop():
    """`shop.statuses["/path"]` lists the statuses to give first. After those it answers 200."""
    api = SimpleNamespace(received=[], statuses=defaultdict(list), answer={"days": 3, "ids": [7]})

    async def answer(request):
        sent = {"body": await request.text(), "type": request.content_type}
        api.received.append(SimpleNamespace(path=request.path, query=dict(request.query), **sent))
        statuses = api.statuses[request.path]
        return web.json_response(api.answer, status=statuses.pop(0) if statuses else 200)

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", answer)
    with serving(app) as origin:
        api.url = origin.replace("127.0.0.1", "localhost")
        yield api
