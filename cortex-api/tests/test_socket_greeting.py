import asyncio

import pytest
from fastapi import WebSocket

from cortex_api import socket_access


@pytest.mark.parametrize(("said", "code"), [([], 4408), (["{}"], 4401)])
async def test_a_stalled_page_is_told_to_connect_again_and_not_signed_out(monkeypatch, said, code):
    monkeypatch.setattr(socket_access, "GREETING_SECONDS", 0)
    received, sent = asyncio.Queue(), asyncio.Queue()
    received.put_nowait({"type": "websocket.connect"})
    for text in said:
        received.put_nowait({"type": "websocket.receive", "text": text})
    socket = WebSocket({"type": "websocket"}, received.get, sent.put)

    await socket_access.serve_socket(socket, cortex=None, open_thing=None, frames=None)

    assert sent.get_nowait()["type"] == "websocket.accept"
    assert sent.get_nowait()["code"] == code
