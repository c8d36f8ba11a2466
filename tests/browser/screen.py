"""Cortex as a person sees it: everything is found by role and name."""

import re

from playwright.async_api import expect

from cortex_testing.people import PASSWORD

HOLD_FILES = """files => {
    const held = new DataTransfer();
    for (const [name, bytes] of files) held.items.add(new File([new Uint8Array(bytes)], name));
    return held;
}"""


async def drop(target, files):
    held = [[name, list(content)] for name, content in files.items()]
    transfer = await target.page.evaluate_handle(HOLD_FILES, held)
    await target.dispatch_event("drop", {"dataTransfer": transfer})


class Screen:
    def __init__(self, page):
        self.page = page
        self.run_status = page.get_by_role("status", name="Run status")
        self.save_state = page.get_by_role("status", name="Save state")
        self.summary = page.get_by_role("region", name="Run summary")
        self.notifications = page.get_by_role("region", name="Notifications")
        self.inspector = page.get_by_role("complementary", name="Inspector")
        self.memory = page.get_by_role("complementary", name="Memory")
        self.canvas_name = self.field("Canvas name")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def field(self, name):
        return self.page.get_by_label(name, exact=True)

    def node(self, name):
        """A node is named "Triage, Agent, Running"; any first part of that finds it."""
        return self.page.get_by_role("group", name=re.compile(f"^{re.escape(name)}(,|$)"))

    async def visit(self, person, path, toured=True):
        """Arrive at a page with the session that `person` already has."""
        await person.set_toured(toured)
        await self.store_token(person.server, person.token)
        await self.page.goto(person.server.url + path)

    async def open(self, person, canvas):
        await self.visit(person, f"/canvases/{canvas}")
        await expect(self.canvas_name).to_be_visible()

    async def store_token(self, server, token):
        await self.page.goto(f"{server.url}/favicon.svg")
        await self.page.evaluate("token => localStorage.setItem('cortex.token', token)", token)

    async def submit_credentials(self, email, button, password=PASSWORD):
        await self.field("Email").fill(email)
        await self.field("Password").fill(password)
        await self.button(button).click()

    async def another_tab(self):
        """The same page again, in the same browser."""
        tab = Screen(await self.page.context.new_page())
        await tab.page.goto(self.page.url)
        await expect(tab.canvas_name).to_be_visible()
        return tab

    async def run(self):
        await self.button("Run").click()

    async def drag_connection(self, name, to):
        """Drag from the port on a node's right edge to another node, or to a point."""
        await self.node(name).hover()  # Waits until the node has stopped moving.
        box = await self.node(name).bounding_box()
        await self.page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2)
        await self.page.mouse.down()
        if isinstance(to, str):
            box = await self.node(to).bounding_box()
            to = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        await self.page.mouse.move(*to, steps=4)
        await self.page.mouse.up()
