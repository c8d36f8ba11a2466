import pytest
from playwright.async_api import expect

from .axe import assert_accessible


@pytest.fixture
def admin(maya):
    maya.server.sql("UPDATE cortex.users SET is_admin = true WHERE id = %s", maya.id)
    yield maya
    maya.server.sql("DELETE FROM cortex.mcp_servers")  # Its tools would be every test's.


async def test_an_mcp_server_is_added_marked_found_broken_and_removed(screen, admin):
    """Cortex's own MCP server stands in for another."""
    key, page = await admin.post("/api/keys", name="Loop"), screen.page
    await screen.visit(admin, "/settings/integrations")
    await screen.button("Add server").click()
    await screen.field("Name").fill("twin")
    await screen.field("Address").fill(f"http://localhost:{admin.server.port}/mcp")
    await screen.button("Add header").click()
    await screen.field("Value 1").fill(f"Bearer {key['key']}")
    await assert_accessible(page)
    await screen.button("Connect").click()
    await page.get_by_text("tools, 0 read-only").click()  # So many tools are folded away.
    for tool in ("list_pools", "get_run"):
        await page.get_by_role("group", name=tool).get_by_role("switch").click()
    await expect(page.get_by_role("switch", checked=True)).to_have_count(2)
    tools = {tool["name"]: tool["effect"] for tool in (await admin.get("/api/tools"))["items"]}
    assert (tools["twin__get_run"], tools["twin__add_memory"]) == ("read", "outside")

    await admin.http.delete(f"/api/keys/{key['id']}")
    await screen.button("Refresh").click()
    await expect(page.get_by_role("article").get_by_role("alert")).to_be_visible()
    await assert_accessible(page)
    await screen.button("Remove").click()
    await screen.button("Remove server").click()
    await expect(page.get_by_role("article")).to_be_hidden()


async def test_an_orgs_admin_keeps_its_http_settings_and_members_see_them(screen, maya, noor):
    org, rows = await maya.create_org(editor=noor), screen.page.get_by_role("listitem")
    await screen.visit(maya, f"/orgs/{org}/integrations")
    await screen.button("Add secret").click()
    await screen.field("Name").fill("crm")
    await screen.field("Origin").fill("crm.example.com/v2")
    await screen.field("Value").fill("Bearer hush")
    await assert_accessible(screen.page)
    await screen.button("Save secret").click()
    for method in ("PUT", "DELETE"):
        await screen.button("Add pre-approval").click()
        await screen.field("Method").select_option(method)
        await screen.field("Origin").fill("crm.example.com")
        await screen.button("Pre-approve").click()
    await screen.button("Delete DELETE https://crm.example.com").click()
    await screen.button("Delete").click()
    await expect(rows).to_have_count(2)
    await assert_accessible(screen.page)

    await screen.visit(noor, f"/orgs/{org}/integrations")
    await expect(rows).to_contain_text(["only to https://crm.example.com", "PUT https://crm"])
    await expect(screen.page.get_by_role("main").get_by_role("button")).to_have_count(0)
    assert await maya.get("/api/http") == {"secrets": [], "preapprovals": []}
