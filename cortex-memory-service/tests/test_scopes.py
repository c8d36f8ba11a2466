from uuid import uuid4

from cortex_testing.memory import Pool, added, agent, texts


async def test_a_fact_stays_with_its_owner_and_canvas(pool, memory):
    await pool.remember("My locker is number 417.")
    other_person = Pool(memory, pool.scope.model_copy(update={"owner_id": uuid4()}))
    other_canvas = Pool(memory, pool.scope.model_copy(update={"pool_id": uuid4()}))

    assert await other_person.recall("Which locker is mine?") == []
    assert await other_canvas.recall("Which locker is mine?") == []
    assert texts(await pool.facts("Which locker is mine?")) == ["The user's locker is number 417."]


async def test_private_memory_is_apart_from_the_pool(pool, memory):
    private = Pool(memory, pool.scope.model_copy(update={"agent_id": "clerk"}))
    await private.remember("Anouk keeps bees.")

    assert await pool.recall("bees") == []
    assert texts(await private.facts("bees")) == ["Anouk keeps bees."]


async def test_a_fact_in_two_scopes_is_recalled_once(pool):
    both = [pool.scope, pool.scope.model_copy(update={"agent_id": "clerk"})]
    written = await pool.remember("Anouk keeps bees.", scopes=both)

    assert [memory.scope for memory in added(written)] == [scope.key for scope in both]
    assert texts(await pool.facts("bees", scopes=both)) == ["Anouk keeps bees."]
    assert await pool.words("bees", scopes=both) == ["Anouk keeps bees."]


async def test_a_subject_sees_its_own_and_the_general_memories(pool):
    await pool.seed("Refunds take five days.")
    [card] = (await pool.remember("My card ends in 4417.", subject="priya")).facts

    assert texts(await pool.facts("card 4417, refund", subject="priya")) == [
        "Priya's card ends in 4417.",
        "Refunds take five days.",
    ]
    for other in ("tom", None):
        recalled = await pool.recall("card 4417, refund", subject=other, first=[card.message_id])
        assert texts(recalled) == ["Refunds take five days."]


async def test_the_same_words_about_two_subjects_are_two_memories(pool, models):
    models.judge_with("same")
    await pool.add("The plan is Premium.", subject="priya")
    await pool.add("The plan is Premium.", subject="tom")

    assert [memory.subject for memory in await pool.listed()] == ["tom", "priya"]
    assert [memory.subject for memory in await pool.listed(subject="tom")] == ["tom"]
    assert models.batches == []


async def test_one_customers_dispute_with_a_policy_is_hidden_from_another(pool, models):
    models.judge_with("contradiction")
    await pool.seed("Refunds take five days.")
    await pool.add("Refunds take ninety days.", subject="priya")

    [seen] = await pool.recall("refunds", subject="tom")

    assert (seen.text, seen.disputed) == ("Refunds take five days.", False)


async def test_erasing_a_pool_leaves_nothing_of_it(pool, memory, models, sql):
    private = pool.scope.model_copy(update={"agent_id": "clerk"})
    await pool.remember("Kenji wants paper invoices.", scopes=[pool.scope, private])
    models.judge_with("contradiction")
    await pool.add("Kenji wants no paper invoices.")
    await pool.recall("invoices", reader=agent())

    await memory.erase_pool(pool.scope.owner_id, pool.scope.pool_id)

    tables = sql("SELECT tablename FROM pg_tables WHERE tablename LIKE 'memor%'").fetchall()
    left = [name for (name,) in tables if sql(f"SELECT 1 FROM cortex.{name}").fetchone()]
    assert set(left) - {"memory_barred_runs"} == {"memory_embedder"}  # Other tests' ids of runs.
    assert await pool.recall("invoices") == []


async def test_erasing_a_pool_spares_another_persons_pool_on_that_canvas(pool, memory):
    other = Pool(memory, pool.scope.model_copy(update={"owner_id": uuid4()}))
    await other.seed("Anouk keeps bees.")

    await memory.erase_pool(pool.scope.owner_id, pool.scope.pool_id)

    assert await other.count() == 1
