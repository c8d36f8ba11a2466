from playwright.async_api import expect

from cortex_testing.graphs import graph

from .axe import assert_accessible


def dialog(screen, name):
    return screen.page.get_by_role("dialog", name=name, exact=True)


async def rewrite(screen, prompt):
    await screen.node("a").click()
    await screen.field("Prompt").fill(prompt)


async def test_a_changed_prompt_fails_is_mended_published_and_rolled_back(screen, maya, model):
    model.script({"Be exact": "It takes five days.", "Be vague": "Soon."})
    canvas = await maya.create_canvas(graph("start a out", config={"a": {"prompt": "Be exact."}}))
    first = (await maya.post(f"/api/canvases/{canvas}/publish"))["published"]["revision"]
    page, publishing = screen.page, dialog(screen, "Publishing")
    await screen.visit(maya, f"/canvases/{canvas}/evaluations")
    await screen.button("New set").click()
    await screen.field("Name").fill("Refunds")
    await screen.button("Create set").click()
    await screen.field("Required before Publish").click()
    await screen.button("Add case").click()
    await screen.field("Input").fill("How long?")
    await screen.field("Expected").fill("five days")
    # Someone else adds a case meanwhile, and neither is lost.
    (kept,) = (await maya.get(sets := f"/api/canvases/{canvas}/case-sets"))["items"]
    polite = {"turns": [{"input": "Well?", "checks": [{"op": "ends_with", "value": "."}]}]}
    await maya.http.patch(f"{sets}/{kept['id']}", json={"cases": [polite]})
    await screen.button("Save case").click()
    await expect(screen.button("How long?")).to_be_visible()
    await screen.button("Run cases").click()
    await expect(screen.field("Evaluation status")).to_have_text("2 of 2 passed")

    await screen.link("Open the canvas").click()
    await rewrite(screen, "Be vague.")
    await screen.button("Publishing").click()
    await screen.button("Run cases").click()
    await expect(screen.field("Required cases")).to_contain_text("Failed")
    await screen.button("Publish").click()
    await expect(publishing.get_by_role("alert")).to_contain_text("Nothing was published")
    await screen.link("See results").click()
    await screen.field("Compare with").select_option(index=1)
    await expect(screen.field("Changes")).to_have_text("1 worse")
    await expect(screen.field("Score")).to_contain_text("100% → 50%")
    await expect(screen.field("After")).to_contain_text("Soon.Failed: Output contains “five days”")
    await assert_accessible(page)

    await screen.link("Open the canvas").click()
    await rewrite(screen, "Be exact, and kind.")
    await screen.button("Publishing").click()
    await screen.button("Run cases").click()
    await expect(screen.field("Required cases")).to_contain_text("Passed")
    await screen.button("Publish").click()
    await expect(screen.field("Publication")).to_contain_text("Published, and up to date")

    await screen.button("Roll back").click()
    await screen.button(f"Make revision {first} live").click()
    await expect(screen.field(f"Revision {first}")).to_contain_text("Live")
    await expect(screen.field("Publication")).to_contain_text("Changed since it was published")


async def test_a_correction_is_replayed_and_the_wrong_run_becomes_a_case(screen, maya, model):
    model.script(
        {"You compare two": "no"}, a=lambda it: "14 days" if "14" in it.user else "30 days"
    )
    canvas = await maya.create_canvas(graph("start a out", memory={"a": {"access": "read"}}))
    fact = (await maya.post("/api/memory", pool_id=canvas, text="Refunds take 30 days."))["memory"]
    await maya.run(canvas, "How long do refunds take?", subject="ada")
    await maya.http.patch(f"/api/memory/{fact['id']}", json={"text": "Refunds take 14 days."})

    await screen.visit(maya, f"/memory?pool={canvas}&memory={fact['id']}")
    await screen.button("Replay").click()
    await expect(screen.field("Outcome")).to_contain_text("1 answer would have changedGiven to ada")
    await expect(screen.field("Before")).to_contain_text("30 days")
    await expect(screen.field("After the correction")).to_contain_text("14 days")

    await screen.field("Before").get_by_role("link").click()
    await screen.button("Save as a case").click()
    await expect(screen.field("Expected")).to_have_value("30 days")
    await screen.field("Kind of check").select_option(label="Must recall")
    await screen.field("Expected").fill("14 days")
    await assert_accessible(screen.page)
    await screen.button("Save case").click()
    await screen.link("Open the set").click()
    await screen.button("Run cases").click()
    await screen.page.get_by_role(
        "button", name="How long do refunds take? about ada Passed"
    ).click()
    await expect(screen.field("Checks")).to_contain_text("It recalled: Refunds take 14 days.")
    await screen.link("Transcript").click()
    await expect(screen.link("Part of an evaluation")).to_be_visible()
    await expect(screen.button("Retry")).to_be_hidden()
