"""What was said: stored word for word, recalled at once, and stored once."""

from datetime import UTC, datetime

import pytest

from cortex_core.errors import InvalidRequest
from cortex_core.providers.errors import ModelUnreachable
from cortex_memory.message_models import MessageListing, NewMessage
from cortex_memory.messages.sentences import split_parts
from cortex_memory.models import SubjectPool
from cortex_testing.memory import Pool, agent, tables_with, texts

BEES, CANOE, FIGS = "Anouk keeps bees.", "Ravi owns a canoe.", "Noor likes figs."
MARCH = datetime(2026, 3, 1, tzinfo=UTC)


def said(content, role="user", **details):
    return NewMessage(role=role, content=content, **details)


async def test_words_are_recalled_while_the_model_is_still_reading(pool, models):
    reading = models.hold("stated")

    await pool.tell("I keep bees.", subject="anouk")
    await reading.reached.wait()

    [found] = await pool.recall("bees", subject="anouk")
    assert (found.kind, found.text, found.speaker) == ("message", "I keep bees.", "Anouk")
    assert (await pool.stats()).learning_pending == 1
    reading.open.set()
    await pool.judged()
    assert texts(await pool.listed()) == ["Anouk keeps bees."]


async def test_a_failing_model_delays_the_facts_and_nothing_stands_in(pool, models):
    models.stated = ModelUnreachable("Start the model server.")

    learned = await pool.remember(BEES)

    assert (learned.facts, learned.error) == ([], "Start the model server.")
    assert learned.is_settled  # So no run waits for it.
    assert (await pool.words("bees"), await pool.count()) == ([BEES], 0)


async def test_only_people_and_assistants_are_read_and_only_when_asked(pool, models):
    await pool.tell(BEES, learn=False)
    await pool.tell(said(CANOE, "system"), said(FIGS, "assistant"))
    await pool.judged()

    assert [(fact.text, fact.basis) for fact in await pool.listed()] == [(FIGS, "agent")]
    assert models.cases("stated") == []


async def test_a_time_without_an_offset_is_in_the_messages_zone(pool):
    evening = datetime.fromisoformat("2026-03-13T18:00")

    await pool.tell(said(BEES, at=evening, name="Mel"), time_zone="America/Los_Angeles")
    await pool.judged()

    [message], [fact] = await pool.messages(), await pool.listed()
    assert (message.at, message.speaker) == (datetime(2026, 3, 14, 1, tzinfo=UTC), "Mel")
    assert (fact.valid_from, fact.said_by) == (message.at, "Mel")


async def test_a_long_text_is_read_to_its_end(pool):
    text = "Is it still raining over the northern hills today? " * 100 + BEES

    [message_id] = (await pool.tell(text)).ids
    await pool.judged()

    assert texts(await pool.messages()) == [text]
    assert texts(await pool.listed()) == [BEES]
    [part] = [it for it in await pool.recall("bees", limit=2) if it.kind == "message"]
    assert (part.message_id, part.text.endswith(BEES)) == (message_id, True)


@pytest.mark.parametrize("text", ["x" * 3_000, "a\n" * 200, "一。二！" * 400, " Dr. No?!  Yes. "])
def test_cutting_a_text_loses_nothing(text):
    assert "".join(sentence for part in split_parts(text) for sentence in part) == text


@pytest.mark.parametrize(
    ("calls", "stored"),
    [
        (["ab", "abcd", "abcd"], "abcd"),
        (["a", "abc"], "abc"),
        (["abc", "bcd"], "abcd"),
        (["abcd", "abc"], "abcd"),
        (["abc", "abd", "abde"], "abcde"),  # The client replaced its third turn.
        (["ab", "b", "b"], "abbb"),  # People do say the same thing twice.
    ],
)
async def test_history_sent_again_is_neither_stored_nor_read_twice(pool, models, calls, stored):
    for call in calls:
        await pool.tell(*call, conversation_id="chat")
    await pool.judged()

    assert "".join(texts(await pool.messages()))[::-1] == stored
    assert len(models.cases("stated")) == len(stored)


async def test_the_same_words_twice_at_one_time_stay_two_messages(pool, memory):
    session = [said(text, at=MARCH) for text in ("Yes", "Sure?", "Yes")]

    first, again = [await pool.tell(*session, learn=False) for _ in range(2)]

    assert (len(set(first.ids)), again.ids) == (3, first.ids)
    assert (await Pool(memory).load(*await pool.export())).added == 3


@pytest.mark.parametrize("erased", ["fact", "message", "subject"])
@pytest.mark.parametrize("dated", [True, False])
async def test_history_sent_again_restores_nothing_erased(pool, memory, sql, erased, dated):
    history = [said(text, at=MARCH if dated else None) for text in (FIGS, "I own Zyxby.", CANOE)]
    details = {"subject": "noor", "conversation_id": None if dated else "chat"}
    first = await pool.tell(*history, **details)
    await pool.judged()
    if erased == "fact":
        await memory.erase([(await pool.listed(query="Zyxby"))[0].id])
    elif erased == "message":
        await memory.erase_message(first.ids[1])
    else:
        await memory.erase_subject([SubjectPool(pool=pool.scope)], "noor")

    again = await pool.tell(*history, BEES, **details)
    await pool.judged()

    assert again.ids[:3] == first.ids
    assert tables_with(sql, "Zyxby") == set()
    left = {BEES} if erased == "subject" else {BEES, CANOE, FIGS}
    assert set(texts(await pool.listed())) == left


@pytest.mark.parametrize(
    ("message", "details", "cause"),
    [
        (said(" \n"), {}, "Message 2: This message is blank"),
        (said(BEES, at=datetime(1, 1, 1, tzinfo=UTC)), {}, "Message 2: This date"),
        (said(BEES, name="x" * 401), {}, "Message 2: This name"),
        (said(BEES), {"time_zone": "Mars/Olympus"}, "time zone"),
        (said(BEES), {"conversation_id": "x" * 201}, "conversation's id"),
    ],
)
async def test_one_unusable_message_refuses_the_call(pool, message, details, cause):
    with pytest.raises(InvalidRequest, match=cause):
        await pool.tell(CANOE, message, **details)

    assert await pool.messages() == []


async def test_an_answer_is_found_through_its_question_but_never_another_subjects(pool, models):
    question, answer = "Which instrument do you play?", "Zyxby, since school"
    details = {"conversation_id": "shared"}
    await pool.tell(said(question, "assistant"), subject="ada", **details)
    await pool.tell("Qwerty, of course", subject="bram", **details)
    await pool.tell(answer, subject="ada", **details)
    await pool.tell(*(f"Shelf {n} is full" for n in range(9)), subject="ada", learn=False)
    await pool.judged()

    assert (await pool.words(question, subject="ada"))[:2] == [question, answer]
    for other in ("bram", None):
        assert await pool.words(question, subject=other) == []
    [brams], [adas] = ([c for c in models.cases("stated") if w in c] for w in ("Qwerty", "Zyxby"))
    assert "instrument" not in brams
    assert adas.startswith(f"(Earlier, Assistant: {question})")


async def test_an_agents_words_are_recalled_only_in_its_run(pool):
    run = await pool.turn("", "Could it be the bees?", learn=False)

    assert await pool.words("bees", reader=agent("next", run)) == ["Could it be the bees?"]
    assert await pool.recall("bees") == []


async def test_pages_give_each_message_once_though_all_share_a_time(pool, memory):
    lines = [f"Line {n}" for n in range(5)]
    await pool.tell(*(said(line, at=MARCH) for line in lines), subject="ada", learn=False)
    await pool.tell(BEES, subject="bram", learn=False)

    found, cursor = [], None
    for _ in range(3):
        listing = MessageListing(scope=pool.scope, subject="ada", limit=2, cursor=cursor)
        page = await memory.list_messages(listing)
        found, cursor = found + page.items, page.next_cursor

    assert (texts(found), cursor) == (lines[::-1], None)
