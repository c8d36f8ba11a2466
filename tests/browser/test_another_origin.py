"""The front end alone, built and served as deploy/vercel.json says, with the API elsewhere."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from aiohttp import web
from playwright.async_api import expect

from cortex_testing.daemons import reserved_port
from cortex_testing.graphs import clerk
from cortex_testing.people import PASSWORD

ROOT = Path(__file__).parents[2]
VERCEL = json.loads((ROOT / "deploy/vercel.json").read_text())


def static_host(folder):
    """As Vercel documents it: files come before rewrites, and every matching header applies."""

    async def answer(request):
        rewrites = [it for it in VERCEL["rewrites"] if re.fullmatch(it["source"], request.path)]
        paths = [request.path, *(rewrite["destination"] for rewrite in rewrites)]
        files = [folder / path[1:] for path in paths if (folder / path[1:]).is_file()]
        rules = [rule for rule in VERCEL["headers"] if re.fullmatch(rule["source"], request.path)]
        headers = {it["key"]: it["value"] for rule in rules for it in rule["headers"]}
        return web.FileResponse(files[0], headers=headers) if files else web.Response(status=404)

    return web.ServerRunner(web.Server(answer), shutdown_timeout=0.1)


@pytest.fixture
def port():
    with reserved_port() as port:
        yield port


@pytest.fixture
def api(launch, port, tmp_path):
    origin = f"http://app.test:{port}"
    server = launch(
        CORTEX_CORS_ORIGINS=origin,
        CORTEX_PUBLIC_URL=origin,
        CORTEX_PUBLIC_API_URL="http://api.test",
    )
    addresses = {
        "VITE_API_BASE_URL": f"http://api.test:{server.port}/",
        "VITE_WS_BASE_URL": f"ws://sockets.test:{server.port}",
    }
    build = [
        *VERCEL["buildCommand"].split(),
        "--",
        "--logLevel=error",
        "--outDir",
        tmp_path / "site",
    ]
    subprocess.run(build, cwd=ROOT / "cortex-frontend", env=os.environ | addresses, check=True)
    return server


async def test_the_front_end_works_from_the_allowed_origin_only(
    api, port, tmp_path, sign_up, screen
):
    maya, page, sockets = await sign_up(api, quickly=True), screen.page, []
    await maya.set_toured(True)
    canvas = await maya.create_canvas(clerk(), "Front desk")
    page.on("websocket", lambda socket: sockets.append(socket.url))
    host = static_host(tmp_path / "site")
    await host.setup()
    await web.TCPSite(host, "127.0.0.1", port, reuse_address=True).start()
    try:
        await page.goto(f"http://other.test:{port}/canvases/{canvas}")
        await screen.submit_credentials(maya.email, "Sign in", PASSWORD)
        await expect(page.locator("form").get_by_text("can’t be reached")).to_be_visible()

        await page.goto(f"http://app.test:{port}/canvases/{canvas}")
        await screen.submit_credentials(maya.email, "Sign in", PASSWORD)
        await screen.canvas_name.fill("Reception")
        await screen.run()
        await expect(screen.run_status).to_have_text("Completed")
        await screen.button("Use from code").click()
        await expect(page.get_by_role("figure")).to_contain_text(f"//api.test:{api.port}/api/")
    finally:
        await host.cleanup()

    assert (await maya.get(f"/api/canvases/{canvas}"))["name"] == "Reception"
    assert {url.split("/")[2] for url in sockets} == {f"sockets.test:{api.port}"}
    share = await maya.post(f"/api/canvases/{canvas}/shares", permission="view")
    webhook = await maya.post(f"/api/canvases/{canvas}/triggers", kind="webhook")
    assert share["link"].startswith(f"http://app.test:{port}/")
    assert webhook["url"].startswith("http://api.test/")
