import json
import re

from playwright.async_api import expect


async def open_example(screen, person, name):
    await screen.open(person, (await person.post(f"/api/examples/{name}/use"))["id"])


async def test_the_job_screener_waits_for_a_person_and_gives_the_outcome(screen, maya, model):
    verdict = {"candidate": "Amara", "reason": "She fits.", "score": 9, "outcome": "interview"}
    model.script({"You are": "Amara knows Python."}, Compare=json.dumps(verdict))
    await open_example(screen, maya, "job-screener")
    await expect(screen.node("CV")).to_contain_text("amara-okafor.md")
    await screen.run()

    card = screen.page.get_by_role("article", name="Is this the right outcome for amara-okafor?")
    await expect(card.get_by_role("definition")).to_have_text([*map(str, verdict.values())])
    await screen.button("Approve").click()

    await expect(screen.run_status).to_have_text("Completed")
    await expect(screen.node("Outcome")).to_contain_text("Amara")
    await expect(screen.node("Your review, Approval, Done")).to_contain_text("Approved by")


async def test_the_codebase_example_answers_from_numbered_lines(screen, maya, model):
    def quote(request):
        return next(line for line in request.user.splitlines() if "5000" in line)

    model.script({"You are": quote, "Answer the": "From **€50**. Source: shipping.py:3"})
    await open_example(screen, maya, "codebase-qa")
    await screen.run()

    await expect(screen.node("Finder, Agent, Done")).to_contain_text(re.compile(r"\d+\W+FREE"))
    await screen.button("Open Reply").click()
    await expect(screen.page.get_by_role("dialog").get_by_role("strong")).to_have_text("€50")
