"""Someone else's Google: the `emulate` package from npm, which shares no belief with ours.

    person = await sign_up(launch(**emulator.settings))
    await emulator.connect(person)

In a browser, its consent page has a button with the name in `NAME`.
"""

import json
import socket
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from cortex_testing.google.server import CLIENT, ROUTE

FRONTEND = Path(__file__).parents[3] / "cortex-frontend"  # Where the package is installed.
NAME, EMAIL = "Maya Okafor", "maya@example.com"
RAHUL = "Rahul Mehta <rahul@example.com>"
START = """
import { createEmulator } from "emulate";
await createEmulator({ service: "google", hostname: "127.0.0.1", ...JSON.parse(process.argv[1]) });
console.log("ready");
process.stdin.on("end", () => process.exit()).resume();
"""


def _seed():
    """The event lasts from yesterday to tomorrow, so that it is on today's list in any zone."""
    now = datetime.now(UTC).replace(microsecond=0)
    mine = {"user_email": EMAIL}
    mail = {
        "from": RAHUL,
        "to": EMAIL,
        "subject": "Pilot pricing",
        "body_text": "Good to talk today. Could you send the pilot's price by Friday?",
        "message_id": "<pricing@example.com>",
    }
    event = {
        "summary": "Design offsite",
        "start_date_time": (now - timedelta(days=1)).isoformat(),
        "end_date_time": (now + timedelta(days=1)).isoformat(),
    }
    google = {
        "users": [{"email": EMAIL, "name": NAME}],
        "messages": [mine | mail],
        "calendars": [mine | {"id": "primary", "summary": EMAIL, "primary": True}],
        "calendar_events": [mine | event],
        "drive_items": [mine | {"name": "Pilot proposal", "mime_type": "application/pdf"}],
    }
    return {"tokens": {"tests": {"login": EMAIL}}, "google": google}


class Emulator:
    def __init__(self, http, origin):
        self._http = http
        self.origin = origin
        client = {f"GOOGLE_{name.upper()}": value for name, value in CLIENT.items()}
        self.settings = {"CORTEX_GOOGLE_BASE_URL": origin, **client}

    async def connect(self, person):
        url = (await person.get(f"{ROUTE}/authorize"))["url"]
        await person.post(f"{ROUTE}/connect", **await self.consent(url))

    async def consent(self, url):
        """Press the button on its consent page."""
        assert EMAIL in (await self._http.get(url)).text
        form = dict(parse_qsl(urlsplit(url).query), email=EMAIL)
        answer = await self._http.post("/o/oauth2/v2/auth/callback", data=form)
        return dict(parse_qsl(urlsplit(answer.headers["location"]).query))

    async def get(self, path, **query):
        return (await self._http.get(path, params=query)).raise_for_status().json()

    async def sent(self):
        """Each sent message's headers, with its `snippet` and `threadId`."""
        path, found = "/gmail/v1/users/me/messages", []
        for entry in (await self.get(path, labelIds="SENT")).get("messages", ()):
            message = await self.get(f"{path}/{entry['id']}")
            found.append(
                message | {it["name"]: it["value"] for it in message["payload"]["headers"]}
            )
        return found


@pytest.fixture
async def emulator():
    with socket.create_server(("127.0.0.1", 0)) as free:  # It cannot tell a port of its own.
        port = free.getsockname()[1]
    origin = f"http://127.0.0.1:{port}"
    options = json.dumps({"port": port, "baseUrl": origin, "seed": _seed()})
    command = ["node", "--input-type=module", "--eval", START, options]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=FRONTEND, **pipes) as node:  # noqa: ASYNC220
        assert b"ready\n" in node.stdout
        headers = {"Authorization": "Bearer tests"}
        async with httpx.AsyncClient(base_url=origin, headers=headers, trust_env=False) as http:
            yield Emulator(http, origin)
