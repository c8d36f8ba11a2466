from playwright.async_api import expect

from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Refuse, Say

from .axe import assert_accessible

FACT = "Refunds take five days."


def step(page, name):
    return page.get_by_role("region", name="Steps").get_by_role("listitem", name=name, exact=True)


async def test_a_failed_run_is_found_read_and_retried(screen, maya, model):
    page = screen.page
    model.script(clerk="It takes a week.", editor=["Hello.", Refuse(400), "Five days, Ravi."])
    drawn = graph("start clerk editor out", memory={"clerk": {"access": "read"}})
    canvas = await maya.create_canvas(drawn)
    await maya.post("/api/memory", pool_id=canvas, text=FACT)
    await maya.run(canvas, "Good morning")
    await maya.run(canvas, "How long does my refund take?")
    await screen.visit(maya, "/transcripts")
    runs = page.get_by_role("table", name="Runs").get_by_role("link")
    await expect(runs).to_have_count(2)
    await assert_accessible(page)

    await screen.field("Search runs").fill("refund")
    await page.reload()
    await expect(runs).to_have_text(["How long does my refund take?"])
    await screen.field("Status").select_option("Stopped")
    await expect(page.get_by_text("No run matches")).to_be_visible()
    await page.go_back()
    await runs.click()

    await step(page, "clerk").get_by_role("button").click()
    sent = model.asked("clerk")[-1]
    prompt = step(page, "clerk").get_by_role("group", name="Prompt").locator("pre")
    assert await prompt.all_text_contents() == [sent.system, sent.user]
    await expect(step(page, "editor").get_by_role("alert")).to_contain_text("was refused")
    await step(page, "clerk").get_by_role("link", name=FACT).click()
    await expect(screen.memory.get_by_role("region", name="Read by")).to_contain_text("clerk")
    await assert_accessible(page)

    await screen.button("Retry from the failed node").click()
    await screen.button("Start the retry").click()
    await expect(page.get_by_role("region", name="Answer")).to_contain_text("Five days, Ravi.")
    await expect(step(page, "clerk")).to_contain_text("Reused")
    assert len(model.asked("clerk")) == 2


async def test_a_transcript_follows_a_loop_and_takes_its_approval(screen, maya, model):
    page, gate = screen.page, Gate()
    model.script(critic=["Too long.", Say("Nearly", gate, " there.")])
    inner = await maya.create_canvas(graph("start critic out"))
    loop = {"loop": {"canvas_id": inner, "max_rounds": 2}}
    run = await maya.start(
        await maya.create_canvas(graph("start loop gate out", config=loop)), "Hi"
    )
    await screen.visit(maya, f"/transcripts/{run}")

    await step(page, "Round 2").get_by_role("button").click()
    await step(page, "critic").get_by_role("button").click()
    await expect(step(page, "critic")).to_contain_text("Nearly")
    gate.open()
    await screen.button("Approve").click()

    await expect(page.get_by_role("region", name="Answer")).to_contain_text("Nearly there.")
    await expect(screen.run_status).to_have_text("Completed")


async def test_a_replay_shows_the_graph_as_it_was_and_leaves_the_canvas_alone(screen, maya, model):
    page = screen.page
    model.script(clerk="Noted, thanks.")
    canvas = await maya.create_canvas(clerk())
    await screen.open(maya, canvas)
    await screen.run()
    await screen.link("Trace this run").click()
    draft = {"graph": graph("start newcomer out"), "revision": 1, "overwrite": True}
    saved = (await maya.http.put(f"/api/canvases/{canvas}", json=draft)).json()

    await screen.link("Replay on the canvas").click()
    await expect(screen.node("clerk")).not_to_contain_text("Noted")
    await screen.button("16×").click()
    await screen.button("Play").click()
    await expect(screen.run_status).to_have_text("Completed")
    await screen.node("clerk, Agent, Done").click()
    await expect(page.get_by_role("complementary", name="Node")).to_contain_text("Noted, thanks.")
    await page.keyboard.press("Delete")
    await assert_accessible(page)

    await screen.field("Position").press("Home")
    await expect(screen.node("clerk")).not_to_contain_text("Noted")
    await expect(screen.run_status).to_have_text("Running")

    await screen.link("Canvas").click()
    await expect(screen.node("newcomer")).to_be_visible()
    await expect(screen.summary).to_contain_text("Noted, thanks.")
    assert await maya.get(f"/api/canvases/{canvas}") == saved


async def test_an_answer_is_formatted_but_runs_and_fetches_nothing(screen, maya, model):
    page, requested = screen.page, []
    picture = f"{maya.server.url}/picture.png"
    text = (
        "# Plan\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n- [x] **done**\n\n"
        "<script>document.title = 'ran'</script>\n\n"
        f'<img src="{picture}">\n\n'
        f"[press](javascript:alert(1)) [help]({maya.server.url}/help) ![chart]({picture})"
    )
    model.script(writer=text)
    run = await maya.run(await maya.create_canvas(graph("start writer out")), "Plan it")
    page.on("request", lambda request: requested.append(request.url))
    await screen.visit(maya, f"/transcripts/{run.id}")

    await screen.button("Open Answer").click()
    dialog = page.get_by_role("dialog", name="Answer")
    await expect(dialog.get_by_role("cell")).to_have_text(["1", "2"])
    await expect(dialog).to_contain_text("<script>document.title = 'ran'</script>")
    await expect(dialog.get_by_role("link")).to_have_text(["help", "[Image: chart]"])
    await expect(dialog.locator("img, script")).to_have_count(0)
    await assert_accessible(page)

    async with page.expect_download() as saving:
        await screen.button("Download").click()
    assert (await (await saving.value).path()).read_text() == text
    assert picture not in requested
