from uuid import uuid4

from playwright.async_api import expect

from cortex_testing.graphs import clerk
from cortex_testing.people import PASSWORD

from .axe import assert_accessible
from .drawings import clerk_told

FACT = "Odile keeps bees."


async def test_from_an_invitation_to_recalling_what_a_colleague_learned(new_screen, maya, model):
    model.script(clerk="Noted.")
    host, guest = await new_screen(), await new_screen()
    email = f"noor-{uuid4().hex[:6]}@example.com"
    canvas = await maya.create_canvas(clerk_told(FACT), "Front desk")
    await host.visit(maya, "/canvases")
    await host.button("Workspace: Personal").click()
    await host.button("New org").click()
    await host.field("Org name").fill("Fernhollow")
    await host.button("Create org").click()
    await host.field("Email").fill(email)
    await host.button("Invite").click()
    link = await host.field("Invitation link").input_value()
    await assert_accessible(host.page)

    await guest.page.goto(link)
    await expect(guest.field("Email")).to_have_value(email)
    assert guest.page.url == f"{maya.server.url}/join"
    await assert_accessible(guest.page)
    await guest.field("Name").fill("Noor")
    await guest.field("Password").fill(PASSWORD)
    await guest.button("Create account").click()
    await expect(guest.button("Workspace: Fernhollow")).to_be_visible()
    await expect(guest.page.get_by_text("No canvases yet")).to_be_visible()

    await host.page.goto(f"{maya.server.url}/canvases/{canvas}")
    await host.button("Share").click()
    await host.button("Move to an org").click()
    await host.page.get_by_label("Take them along").check()
    await assert_accessible(host.page)
    await host.button("Move").click()
    await expect(host.button("Workspace: Fernhollow")).to_be_visible()

    await guest.link("Cortex home").click()
    await expect(host.page.get_by_role("img", name="Also here: Noor")).to_be_visible()
    await guest.run()
    await expect(host.page.get_by_text("Run by Noor")).to_be_visible()
    await expect(host.summary).to_contain_text("Noted.")
    await assert_accessible(host.page)

    await host.node("start").click()
    await host.field("Input").fill("Who keeps bees?")
    await host.field("Name").fill("Question")
    await expect(guest.node("Question")).to_be_visible()
    await host.run()
    await expect(guest.page.get_by_text(f"Run by {maya.email}")).to_be_visible()
    await host.link("Trace this run").click()
    await expect(host.page.get_by_role("region", name="What it read")).to_contain_text(FACT)

    await host.button("Workspace: Fernhollow").click()
    await host.button("Members and settings").click()
    await host.field("Role of Noor").select_option("Viewer")
    await expect(guest.page.get_by_text("View only")).to_be_visible()
    await host.button("Actions for Noor").click()
    await host.button("Remove from org").click()
    await host.button("Remove").click()
    await expect(guest.page.get_by_text("no longer open to you")).to_be_visible()
    await expect(guest.button("Workspace: Personal")).to_be_visible()
    await host.link("Audit log").click()
    await expect(host.page.get_by_role("row", name=f"Removed {email}")).to_be_visible()
    await assert_accessible(host.page)


async def test_a_view_link_lands_on_its_canvas_until_it_is_revoked(new_screen, maya, noor):
    host, guest = await new_screen(), await new_screen()
    canvas = await maya.create_canvas(clerk(), "Front desk")
    await noor.create_canvas(clerk(), "Her own")
    await host.open(maya, canvas)
    await host.button("Share").click()
    await host.button("link").click()
    await host.button("Create link").click()
    link = await host.field("Invitation link").input_value()
    await assert_accessible(host.page)

    await guest.page.goto(link)
    await guest.submit_credentials(noor.email, "Sign in")
    await expect(guest.canvas_name).to_have_value("Front desk")
    await guest.node("clerk").click()
    await guest.page.keyboard.press("Delete")
    await expect(guest.field("Name")).to_be_disabled()
    await expect(guest.button("Make a personal copy")).to_be_visible()
    await expect(guest.button("Run")).to_have_count(0)
    await assert_accessible(guest.page)

    await host.field("Permission of the link").select_option("Can edit")
    await expect(guest.button("Run")).to_be_visible()
    await host.button("Revoke the link").click()
    await expect(guest.page.get_by_text("no longer open to you")).to_be_visible()
    await guest.page.goto(link)
    await expect(guest.page.get_by_text("This link no longer works")).to_be_visible()


async def test_removing_a_member_names_their_triggers_which_an_admin_takes_over(screen, maya, noor):
    org, page = await maya.create_org(editor=noor), screen.page
    path = f"/api/canvases/{await noor.create_canvas(clerk(), 'Front desk', org_id=org)}/triggers"
    hook = await noor.post(path, kind="webhook")
    await screen.visit(maya, f"/orgs/{org}")

    await screen.button(f"Actions for {noor.email}").click()
    await page.get_by_text("Remove from org").click()
    await expect(page.get_by_role("dialog")).to_contain_text("This switches off 1 trigger")
    await screen.button("Remove").click()
    await expect(page.get_by_text("Triggers that have stopped")).to_be_visible()
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await assert_accessible(page)
    await screen.button("Take over the webhook of Front desk").click()

    await expect(page.get_by_text("Triggers that have stopped")).to_have_count(0)
    (taken,) = (await maya.get(path))["items"]
    assert (taken["url"], taken["owner_id"], taken["enabled"]) == (hook["url"], maya.id, True)


async def test_a_proposal_enters_the_pool_once_it_is_accepted(screen, maya, model):
    model.script(clerk="Noted.")
    canvas = await maya.create_canvas(clerk_told(FACT), org_id=await maya.create_org())
    await screen.visit(maya, f"/memory?pool={canvas}&view=proposals")
    await screen.page.get_by_role("switch", name="Review what agents write").click()
    await expect(screen.page.get_by_text("from now on waits here")).to_be_visible()

    await screen.link("Open its canvas").click()
    await screen.run()
    await screen.link("Trace this run").click()
    await expect(screen.page.get_by_role("group", name="Proposed")).to_contain_text(FACT)
    await expect(screen.link(FACT)).to_have_count(0)
    assert await maya.memories(canvas) == []

    await screen.link("Memory").click()
    await screen.link("Proposals 1 waiting").click()
    await screen.field("Select all").check()
    await assert_accessible(screen.page)
    await screen.button("Accept 1").click()
    await expect(screen.page.get_by_text("No proposals")).to_be_visible()
    assert await maya.memories(canvas) == [FACT]
