"""From words to facts: the checks, who vouches, and the queue that waits for the model."""

import asyncio
from datetime import UTC, datetime

import pytest

from cortex_core.providers.chat import MemoryModel
from cortex_core.providers.errors import MalformedReply, ModelNotFound
from cortex_core.secret_mask import MASK
from cortex_memory.message_models import Answer, NewMessage
from cortex_memory.records import Record
from cortex_testing.memory import PATIENCE, PERSON, Pool, added, agent, tables_with, texts
from cortex_testing.memory_model import statements

BEES, CANOE = "Anouk keeps bees.", "Ravi owns a canoe."
DENVER, SEATTLE = "Noor lives in Denver.", "Noor lives in Seattle."


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("worth", "chat"),
        ("stance", "pretending"),
        ("stance", "editing"),
        ("support", "no"),
        ("stated", f"(editing)\n{BEES}"),
        ("stated", "Anouk keeps 3 bees."),
        ("stated", "Anouk keeps bees in Paris."),
    ],
)
async def test_a_fact_that_fails_a_check_is_dropped_and_its_words_remain(
    pool, models, question, answer
):
    setattr(models, question, answer)

    learned = await pool.remember(BEES)

    assert (learned.facts, learned.learning_pending, learned.error) == ([], 0, None)
    assert texts(await pool.recall("bees")) == [BEES]


async def test_a_question_about_what_is_on_record_gives_no_fact(pool, models):
    models.stated = f"(asking)\n{BEES}\nAnouk's cat is called Ravi."
    models.asking = lambda case: "lookup" if "cat" in case else "news"

    learned = await pool.remember("I keep bees. What is my cat called? Ask Ravi.", subject="anouk")

    assert texts(added(learned)) == [BEES]


@pytest.mark.parametrize("day", ["June 8, 2026", "8 June 2026", "the 8th of June", "Jun 8"])
async def test_a_recalled_fact_with_its_date_spelled_out_is_not_new(pool, day):
    told = await pool.add("Priya was charged twice.", created_at=datetime(2026, 6, 8, tzinfo=UTC))
    answer = Answer(recalled=[told.memory.id])

    assert (
        await pool.remember("", f"Priya was charged twice on {day}.", answer=answer)
    ).facts == []


async def test_a_finding_in_a_script_that_the_embedder_cannot_read_is_no_echo(pool, models):
    told = await pool.add("สมชายแพ้กุ้ง")
    finding = "มาลีชอบดื่มกาแฟทุกเช้า"
    models.extract(finding)

    learned = await pool.remember("", finding, answer=Answer(recalled=[told.memory.id]))

    assert texts(added(learned)) == [finding]


async def test_a_fact_has_its_quote_and_the_weightiest_basis_of_those_who_stated_it(pool):
    [claim] = added(await pool.remember("", f"Is that so? {BEES}"))
    [quote] = (await pool.lineage(claim)).quotes
    assert [sentence.fact_ids for sentence in quote.message.sentences] == [[], [claim.id]]

    await pool.load(Record(text=BEES))
    [documented] = await pool.listed()
    await pool.remember(BEES)
    [told] = await pool.listed()

    assert [fact.basis for fact in (claim, documented, told)] == ["agent", "document", "person"]


@pytest.mark.parametrize("basis", ["person", "document"])
@pytest.mark.parametrize("relation", ["update", "contradiction"])
async def test_an_agents_claim_never_supersedes_what_others_vouch_for(
    pool, models, basis, relation
):
    models.judge_with(relation)
    await pool.memory.set_newest_wins(pool.scope, True)
    await (pool.add(DENVER) if basis == "person" else pool.load(Record(text=DENVER)))

    await pool.run(models, SEATTLE, origin="output")

    assert texts(await pool.listed(flag="disputed")) == [SEATTLE, DENVER]


async def test_r8_tomorrow_is_the_speakers(pool, models):
    models.when = "tomorrow, future"
    models.rewrite = lambda case: f"Noor's surgery is on {case.rpartition(' = ')[2]}."
    at = datetime(2026, 3, 14, 1, tzinfo=UTC)  # 18:00 on the 13th.
    message = NewMessage(role="user", content="My surgery is tomorrow.", at=at)

    await pool.tell(message, subject="noor", time_zone="America/Los_Angeles")
    await pool.judged()

    assert texts(await pool.listed()) == ["Noor's surgery is on 2026-03-14."]


async def test_a_diarys_yesterday_counts_from_its_own_date(pool, models):
    models.written, models.when = "3 March 2019", "yesterday, past"
    models.stated = "Noor adopted a dog yesterday."
    models.rewrite = lambda case: f"Noor adopted a dog on {case.rpartition(' = ')[2]}."

    await pool.remember("Diary, 3 March 2019: I adopted a dog yesterday.", subject="noor")

    assert texts(await pool.listed()) == ["Noor adopted a dog on 2019-03-02."]
    assert "2019" not in models.cases("stated")[0]


async def test_a_fact_of_an_earlier_turn_is_not_quoted_to_a_later_one(pool, models):
    answers = {"bees.": BEES, "bye!": BEES, "roof.": "Anouk keeps bees on the roof."}
    models.stated = lambda case: answers[case.partition("\n\n")[0].split()[-1]]

    await pool.tell(BEES, "Great, thanks, bye!", "They are on the roof.")
    await pool.judged()

    quoted = [len(it.sentences[0].fact_ids) for it in await pool.messages()]
    assert (quoted, len(await pool.listed())) == ([1, 0, 1], 2)


async def test_what_the_speaker_takes_back_is_dropped(pool, models):
    models.stated = f"(correcting)\n{DENVER}\n{SEATTLE}"
    models.slip = "Denver -> Seattle"

    await pool.remember("I live in Denver, I mean Seattle.", subject="noor")

    assert texts(await pool.listed()) == [SEATTLE]


async def test_a_password_without_a_label_is_masked_in_earlier_facts_too(pool, models, sql):
    await pool.tell("I typed Velvet#Otter19 there.", conversation_id="c")
    await pool.judged()
    assert "Otter" in texts(await pool.listed())[0]
    models.secret = "Velvet#Otter19"

    await pool.tell("Why does Velvet#Otter19 not get me in?", conversation_id="c")
    await pool.judged()

    assert tables_with(sql, "Otter19") == set()


async def test_a_number_that_opens_nothing_is_not_masked(pool, models):
    models.worth, models.secret, models.value = "secret", "305", "number"

    await pool.remember("My locker is 305.", subject="noor")

    assert texts(await pool.listed()) == ["Noor's locker is 305."]
    assert texts(await pool.messages()) == ["My locker is 305."]


async def test_r9_a_card_is_masked_before_storage_and_an_order_number_is_kept(pool, models, sql):
    order = "My order number is 4417-2231-9087-5512."

    stored = await pool.tell("My card is 4111 1111 1111 1111.", order, subject="noor")
    await pool.judged()

    assert (stored.masked, tables_with(sql, "4111 1111")) == (1, set())
    assert "4111" not in str(models.asked)
    assert texts(await pool.listed()) == ["Noor's order number is 4417-2231-9087-5512."]


async def test_r9_a_secret_that_the_model_finds_is_masked_wherever_it_was_said(
    pool, private, models, sql
):
    usual = models.worth
    models.worth = lambda case: "secret" if "correcthorse" in case else usual
    models.secret = "correcthorse"
    both = [pool.scope, private.scope]

    learned = await pool.remember(
        f"{BEES} We all get online with correcthorse.", "Is correcthorse one word?", scopes=both
    )

    assert tables_with(sql, "correcthorse") == set()
    assert texts(await pool.listed()) == [BEES]
    assert {remark.kind for remark in learned.remarks} == {"secret_masked"}
    assert all(MASK in it.text and it.masked == 1 for it in await pool.messages())


async def test_r10_a_change_ends_the_old_fact_and_its_words_until_it_is_undone(pool, models):
    models.judge_with("update")
    for words in ("I live in Denver.", "I live in Seattle."):
        await pool.remember(words, subject="noor")

    recalled = await pool.recall("Does Noor live in Denver or Seattle?", subject="noor")
    assert set(texts(recalled)) == {SEATTLE, "I live in Seattle."}

    [update] = await pool.conflicts(resolved=True)
    await pool.memory.undo_resolution(update.id, PERSON)
    assert "I live in Denver." in await pool.words("Denver", subject="noor")


@pytest.mark.parametrize("at", [None, datetime(2026, 3, 1, tzinfo=UTC)])
async def test_of_two_messages_in_one_call_the_later_wins_however_slow_the_first(pool, models, at):
    models.judge_with("update")
    slow = models.hold("support", about=f"Note: {DENVER}")
    await pool.tell(*(NewMessage(role="user", content=text, at=at) for text in (DENVER, SEATTLE)))
    await slow.reached.wait()
    await pool.remember(BEES)  # Queued later, so the second message has had its chance.

    slow.open.set()
    await pool.judged()

    assert set(texts(await pool.listed())) == {SEATTLE, BEES}


async def test_a_retired_fact_that_returns_in_other_words_stays_retired(pool, models):
    models.judge_with("same")
    await pool.edit((await pool.add("Noor is allergic to peanuts.")).memory, status="retired")

    learned = await pool.remember("Noor has a peanut allergy.")

    assert (await pool.listed(), await pool.recall("peanuts")) == ([], [])
    assert [remark.kind for remark in learned.remarks] == ["repeats_retired"]


async def test_r11_a_refused_fact_holds_up_no_other_check(pool, models, sql):
    def judge(a, b):
        if "Zyxby" in a + b:
            raise MalformedReply("Refused.")
        return "contradiction" if (a, b) == (DENVER, SEATTLE) else "compatible"

    models.judge_with(judge)
    shelves = [f"Shelf {n} holds {'Zyxby' if n == 10 else f'part P{n}'}." for n in range(200)]
    dated = [
        Record(text=text, created_at=datetime(2026, 3, day, tzinfo=UTC))
        for day, text in enumerate([DENVER, SEATTLE], 1)
    ]
    others = """
        SELECT FROM cortex.memory_backlog UNION ALL
        SELECT FROM cortex.memory_checks WHERE error IS NULL OR NOT EXISTS (
            SELECT FROM cortex.memories WHERE id IN (a_id, b_id) AND strpos(text, 'Zyxby') > 0)
    """

    await pool.load(*(Record(text=text) for text in shelves), *dated)
    async with asyncio.timeout(PATIENCE):
        while sql(others).fetchall():  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    assert [conflict.b.text for conflict in await pool.conflicts()] == [SEATTLE]
    assert (await pool.stats()).checks_pending > 0


async def test_a_refused_message_holds_up_no_other_in_its_run(pool, models):
    models.stated = MalformedReply("Refused.")

    learned = await pool.remember(BEES, CANOE)

    assert (texts(added(learned)), learned.learning_pending) == ([CANOE], 1)


async def test_choosing_another_model_resumes_the_work(pool, models, sql):
    models.stated = ModelNotFound("No such model.")
    await pool.remember(BEES)
    sql("UPDATE cortex.memory_learning SET due_at = now() + interval '1 day', attempts = 99")

    models.stated, models.model = statements, MemoryModel("other")
    await pool.tell("Is it mended?")
    await pool.judged()

    assert texts(await pool.listed()) == [BEES]


async def test_r12_accounts_take_turns_and_live_words_go_before_history(pool, memory, models):
    models.model = MemoryModel("local", is_local=True)  # One item at a time.
    order = []
    models.stated = lambda case: order.append(case.rpartition("Is it ")[2][:4]) or "none"
    reading, other = models.hold("stated"), Pool(memory)
    await pool.tell(*(f"Is it bulk {n}?" for n in range(30)))
    await reading.reached.wait()

    await pool.tell("Is it live?")
    await other.tell("Is it mine?", "Is it mine, too?")
    reading.open.set()
    await pool.judged()

    assert order[:5] == ["bulk", "mine", "live", "mine", "bulk"]


async def test_the_queue_survives_a_restart(start, models):
    reading = models.hold("stated")
    async with start() as memory:
        run = await Pool(memory).turn(BEES)
        await reading.reached.wait()

    reading.open.set()
    async with start() as memory:
        assert texts(added(await memory.learned(run, PATIENCE))) == [BEES]


async def test_words_stored_in_two_scopes_are_read_once(pool, private, models):
    await pool.remember(BEES, scopes=[pool.scope, private.scope])

    assert len(models.cases("stated")) == 1
    assert texts(await pool.listed()) == texts(await private.listed()) == [BEES]


@pytest.mark.parametrize("stage", ["queued", "under way", "learned"])
async def test_a_rejected_answer_is_withdrawn_and_the_input_is_not(pool, memory, models, stage):
    writer = agent()
    hold = models.hold("stated" if stage == "queued" else "claimed")
    run = await pool.turn(BEES, CANOE, writer=writer)
    await hold.reached.wait()
    if stage == "learned":
        hold.open.set()
        await pool.judged()

    await memory.withdraw_answers(run, [message.id for message in await pool.messages()])
    hold.open.set()
    await pool.remember("Is that all?", writer=writer)  # Read after whatever was under way.

    assert texts(await pool.listed()) == [BEES]
    assert CANOE not in texts(await pool.recall("canoe", reader=agent("next", run)))
