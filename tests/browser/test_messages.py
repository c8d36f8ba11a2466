"""What was said, on the dashboard: quotes, a subject's page, past days and trial questions."""

from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from .axe import assert_accessible

PORTO, LISBON = "Noor lives in Porto.", "Noor lives in Lisbon."
BEES = "Noor keeps bees."


@pytest.fixture
async def pool(maya):
    return (await maya.post("/api/pools", name="Customers"))["id"]


async def tell(person, pool, text, at=None, subject="noor", **more):
    messages = [{"role": "user", "content": text, "at": at}]
    await person.post(
        "/api/memory/messages", pool_id=pool, messages=messages, subject=subject, **more
    )
    await person.until(
        f"/api/pools/{pool}", lambda now: not now["learning_pending"] + now["checks_pending"]
    )


@pytest.fixture
async def moved(maya, pool):
    """Noor lived in Porto from January, and in Lisbon from June."""
    await maya.http.patch(f"/api/pools/{pool}", json={"newest_wins": True})
    await tell(maya, pool, "Hello! I live in Porto.", "2025-01-10T21:30", time_zone="Asia/Tokyo")
    await tell(maya, pool, "I live in Lisbon. I keep bees.", "2025-06-10T12:00:00Z")


def part(screen, name):
    return screen.page.get_by_role("region", name=name, exact=True)


@pytest.mark.usefixtures("moved")
async def test_a_fact_shows_its_quote_who_vouches_for_it_and_when_it_held(screen, maya, pool):
    await screen.visit(maya, f"/memory?pool={pool}&status=any")
    await screen.link(PORTO).click()

    quotes = part(screen, "Quoted from")
    await expect(quotes.get_by_role("mark")).to_have_text(["I live in Porto."])
    await expect(quotes).to_contain_text("Hello! I live in Porto.(outdated)")
    await expect(quotes).to_contain_text("Noor · Jan 10, 2025, 9:30 PM GMT+9")
    await expect(screen.memory).to_contain_text("A person: Noor")
    await expect(screen.memory).to_contain_text("Jan 10, 2025 to Jun 10, 2025")
    await assert_accessible(screen.page)

    await screen.button("Erase").click()
    await expect(screen.page.get_by_role("dialog")).to_contain_text("Its quotes are erased too")


@pytest.mark.usefixtures("moved")
async def test_the_list_shows_what_held_on_a_day_or_was_believed_on_it(screen, maya, pool):
    await screen.visit(maya, f"/memory?pool={pool}")
    await screen.page.set_viewport_size({"width": 375, "height": 700})
    await screen.button("As of now").click()
    menu = screen.page.get_by_role("dialog", name="Point in time")
    await screen.field("Day").fill("2025-03-01")
    await expect(menu).to_be_in_viewport(ratio=1)
    await assert_accessible(screen.page)
    await screen.page.reload()

    await expect(screen.link(PORTO)).to_be_visible()
    await expect(screen.link(LISBON)).to_have_count(0)
    await expect(screen.field("Status")).to_have_count(0)

    await screen.button("Held on Mar 1, 2025").click()
    await menu.get_by_role("radio", name="Believed on").check()
    await expect(screen.page.get_by_text("No matches")).to_be_visible()  # It was told only today.
    await screen.button("Back to now").click()
    await expect(screen.link(LISBON)).to_be_visible()
    await expect(screen.field("Status")).to_be_visible()


@pytest.mark.usefixtures("moved")
async def test_a_subjects_page_has_their_facts_timeline_and_words(screen, maya, pool):
    await screen.visit(maya, f"/memory?pool={pool}")
    await screen.link("noor").first.click()

    current, said = part(screen, "Current facts"), part(screen, "What they said")
    await expect(current.get_by_role("listitem")).to_have_count(2)
    ended = part(screen, "Timeline").get_by_role("listitem").last
    await expect(ended).to_contain_text(f"Began Jan 10, 2025{PORTO}")
    await expect(ended).to_contain_text(f"Ended Jun 10, 2025, replaced by {LISBON}")
    await assert_accessible(screen.page)
    await said.get_by_role("link", name="I keep bees.").click()
    await expect(screen.memory).to_contain_text(BEES)
    await screen.button("Close").click()

    await screen.button("As of now").click()
    await screen.field("Day").fill("2025-03-01")
    held = part(screen, "Held on Mar 1, 2025").get_by_role("listitem")
    await expect(held).to_contain_text([PORTO])
    said_then = part(screen, "What they had said by Mar 1, 2025").get_by_role("listitem")
    await expect(said_then).to_have_count(1)
    await screen.button("Back to now").click()

    await expect(said.get_by_role("listitem")).to_have_count(2)
    await screen.button("Erase message").first.click()
    await screen.button("Erase for good").click()
    await expect(said.get_by_role("listitem")).to_have_count(1)
    await expect(current).not_to_contain_text(BEES)
    assert await maya.memories(pool, status="any") == [PORTO]


async def test_a_pool_of_messages_alone_shows_them_as_text(screen, maya, pool):
    subject, markup = "a/b?c=%41&d #é <i>", "<img src=x onerror=alert(1)> **hi**"
    await tell(maya, pool, "Our card is 4111 1111 1111 1111.", subject=None, learn=False)
    await tell(maya, pool, markup, subject=subject, learn=False)
    await screen.visit(maya, f"/memory?pool={pool}")
    await screen.link("See the messages").click()

    messages = screen.page.get_by_role("list", name="Messages").get_by_role("listitem")
    await expect(messages).to_contain_text([markup, "1 secret masked"])
    await assert_accessible(screen.page)
    await screen.link(subject).click()
    await screen.page.reload()
    await expect(screen.page.get_by_role("heading", name=subject, exact=True)).to_be_visible()
    await expect(messages).to_contain_text([markup])
    await expect(messages).to_have_count(1)


async def test_messages_come_a_page_at_a_time(screen, maya, pool):
    many = [{"role": "user", "content": f"Note {number}"} for number in range(25)]
    await maya.post("/api/memory/messages", pool_id=pool, messages=many, learn=False)
    await screen.visit(maya, f"/memory?pool={pool}&view=messages")

    messages = screen.page.get_by_role("list", name="Messages").get_by_role("listitem")
    await expect(messages).to_have_count(20)
    await screen.button("Show more").click()
    await expect(messages).to_have_count(25)


@pytest.mark.usefixtures("moved")
async def test_a_question_shows_what_an_agent_would_be_given_and_why(screen, maya, pool):
    question = "Where does Noor live?"
    await screen.visit(maya, f"/memory?pool={pool}")
    await screen.link("Try a question").click()
    await screen.field("Question").fill(question)
    await screen.button("Ask").click()
    await expect(screen.page.get_by_text("Nothing relevant was found")).to_be_visible()

    await screen.field("Subject").select_option("noor")
    given = screen.page.get_by_role("list", name="What an agent would be given")
    fact = given.get_by_role("listitem").filter(has_text=LISBON)
    for shown in ("Fact", "Noor · Jun 10, 2025 · Score", "Why: close in meaning"):
        await expect(fact).to_contain_text(shown)
    await expect(given).not_to_contain_text("Porto")
    await assert_accessible(screen.page)

    asked = {"view": "question", "question": question, "subject": "noor", "as_of": "2025-03-01"}
    await screen.page.goto(f"{maya.server.url}/memory?pool={pool}&{urlencode(asked)}")
    await expect(given).to_contain_text(PORTO)
    await expect(given).not_to_contain_text("Lisbon")
