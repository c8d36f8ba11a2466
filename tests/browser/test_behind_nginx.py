"""E6: Cortex behind real nginx, with deploy/nginx.conf, TLS and another host name."""

import asyncio
import grp
import os
import pwd
import ssl
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import httpx2
import psutil
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from playwright.async_api import expect

from cortex_cli.embedded.conda import Program
from cortex_core.settings import Settings
from cortex_testing.daemons import listening, reserved_port, write_certificate
from cortex_testing.graphs import clerk
from cortex_testing.model import Gate, Say
from cortex_testing.people import PASSWORD
from cortex_testing.server import Server, launch_in

SHIPPED = Path(__file__).parents[2] / "deploy/nginx.conf"
HOST = "cortex.test"
MAIN = f"""
daemon off; master_process off; pid nginx.pid; events {{}}
user {pwd.getpwuid(os.geteuid()).pw_name} {grp.getgrgid(os.getegid()).gr_name};
http {{
    access_log off; include cortex.conf;
    client_body_temp_path a; proxy_temp_path b;
    fastcgi_temp_path c; uwsgi_temp_path d; scgi_temp_path e;
}}"""


@dataclass
class Site:
    cortex: Server
    port: int
    certificate: Path

    @property
    def url(self):
        return f"https://{HOST}:{self.port}"

    def client(self, address="127.0.0.1", **headers):
        """One that comes from that address, and knows nginx by its public name."""
        trust = ssl.create_default_context(cafile=self.certificate)
        trust.check_hostname = False
        return httpx2.AsyncClient(
            base_url=f"https://127.0.0.1:{self.port}",
            headers={"Host": f"{HOST}:{self.port}", **headers},
            transport=httpx2.AsyncHTTPTransport(verify=trust, local_address=address),
            timeout=90,
        )


@pytest.fixture(scope="module")
def site(postgres_url, model_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    prefix = asyncio.run(Program("nginx", ("nginx",)).install(Settings().cache, lambda _: None))
    with ExitStack() as stack:
        plain, secure = (stack.enter_context(reserved_port()) for _ in range(2))
        site = Site(None, secure, write_certificate(folder, HOST)[0])
        settings = {"CORTEX_PUBLIC_URL": site.url, "CORTEX_SIGNUP": "invite"}
        site.cortex = launch_in(stack, folder, postgres_url, model_server, settings)
        config = SHIPPED.read_text()
        for theirs, ours in {
            "/etc/letsencrypt/live/cortex.example.com": str(folder),
            "cortex.example.com": HOST,
            "127.0.0.1:8001": f"127.0.0.1:{site.cortex.port}",
            "listen 80": f"listen 127.0.0.1:{plain}",
            "listen 443": f"listen 127.0.0.1:{secure}",
        }.items():
            assert theirs in config
            config = config.replace(theirs, ours)
        (folder / "cortex.conf").write_text(config)
        (folder / "nginx.conf").write_text(MAIN)
        nginx = [prefix / "sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        stack.enter_context(listening(nginx, secure))
        yield site


@pytest.fixture
async def maya(site, sign_up, model):
    return await sign_up(site.cortex, quickly=True)


async def test_e6_a_share_link_and_a_live_run_work(site, maya, model, new_screen):
    canvas, email = await maya.create_canvas(clerk(), "Front desk"), f"{uuid4().hex}@example.com"
    async with site.client(Authorization=f"Bearer {maya.token}") as http:
        share = {"email": email, "permission": "edit"}
        link = (await http.post(f"/api/canvases/{canvas}/shares", json=share)).json()["link"]
    model.script(clerk=Say("First half", gate := Gate(), ", and the rest."))
    guest, sockets = await new_screen(ignore_https_errors=True), []
    guest.page.on("websocket", lambda socket: sockets.append(socket.url))

    await guest.page.goto(link)
    await guest.submit_credentials(email, "Create account")
    await expect(guest.canvas_name).to_have_value("Front desk")
    await maya.http.patch(f"/api/canvases/{canvas}", json={"name": "Reception"})
    await expect(guest.canvas_name).to_have_value("Reception")
    await guest.run()
    await expect(guest.node("clerk, Agent, Running")).to_contain_text("First half")
    gate.open()
    await expect(guest.run_status).to_have_text("Completed")

    assert link.startswith(f"{site.url}/")
    kinds = {url.removeprefix(f"wss://{HOST}:{site.port}/ws/").split("/")[0] for url in sockets}
    assert kinds == {"canvas", "execution"}


async def test_e6_mcp_works(site, maya):
    key = (await maya.post("/api/keys", name="Agent"))["key"]

    async with (
        site.client(Authorization=f"Bearer {key}") as http,
        Client(streamable_http_client(str(http.base_url.join("/mcp")), http_client=http)) as mcp,
    ):
        await mcp.call_tool("add_memory", {"text": "Odile keeps bees."})
        found = await mcp.call_tool("search_memories", {"query": "bees"})

    assert [it["text"] for it in found.structured_content["memories"]] == ["Odile keeps bees."]


async def test_e6_large_files_pass_and_metrics_do_not(site, maya):
    async with site.client(Authorization=f"Bearer {maya.token}") as http:
        file = {"file": ("long.txt", b"Odile keeps bees.\n" * 70_000)}
        uploaded, metrics = (
            await http.post("/api/attachments", files=file),
            await http.get("/metrics"),
        )

    assert uploaded.status_code == 200
    assert uploaded.headers["Strict-Transport-Security"].startswith("max-age=")
    assert metrics.is_client_error


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux has more loopback addresses than one.")
async def test_e6_limits_count_each_client_and_believe_only_the_proxy(site, maya):
    async def is_limited(http):
        async with http:
            stranger = {"email": "uninvited@example.com", "password": PASSWORD}
            return (await http.post("/api/auth/register", json=stranger)).status_code == 429

    site.cortex.sql("DELETE FROM cortex.attempts")
    assert not await is_limited(site.client("127.0.0.2"))
    site.cortex.sql("UPDATE cortex.attempts SET count = 1000000, until = now() + '1 hour'")
    claim = {"X-Forwarded-For": "127.0.0.9"}
    around_nginx = httpx2.AsyncClient(
        base_url=site.cortex.url,
        headers=claim,
        transport=httpx2.AsyncHTTPTransport(local_address="127.0.0.2"),
    )

    assert await is_limited(site.client("127.0.0.2", **claim))
    assert await is_limited(around_nginx)
    assert not await is_limited(site.client("127.0.0.3"))
