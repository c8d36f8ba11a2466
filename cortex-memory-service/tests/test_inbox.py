"""Resolving conflicts, and taking a resolution back."""

import asyncio
import json
from datetime import UTC, datetime

import pytest

from cortex_core.errors import InvalidRequest
from cortex_core.providers.errors import ModelUnreachable
from cortex_memory.errors import AlreadyResolved, CannotUndo, MemoryUnavailable
from cortex_memory.records import Record
from cortex_testing.memory import PERSON, Pool, texts

PAPER = "Kenji wants paper invoices."
NO_PAPER = "Kenji does not want paper invoices."
MERGED = "Kenji wanted paper invoices, and no longer does."
MONDAY = "Marisol's delivery day is Monday."
THURSDAY = "Marisol's delivery day is now Thursday."
SATURDAY = "Marisol's delivery day is now Saturday."
POLICY = "Refunds take five days."
PROMISE = "Refunds take ten days for order 4417."


@pytest.fixture
async def clash(pool, models):
    models.judge_with("contradiction")
    await pool.add(PAPER, category="billing")
    await pool.run(models, NO_PAPER)
    return (await pool.conflicts())[0]


@pytest.mark.parametrize(
    ("action", "active", "ended"),
    [
        ("keep_a", [PAPER], {"retired": [NO_PAPER]}),
        ("keep_b", [NO_PAPER], {"retired": [PAPER]}),
        ("merge", [MERGED], {"superseded": [NO_PAPER, PAPER]}),
        ("dismiss", [NO_PAPER, PAPER], {}),
    ],
)
async def test_each_decision_is_stored_and_can_be_undone(pool, clash, action, active, ended):
    before = await pool.listed()

    resolved = await pool.resolve(clash, action, MERGED)

    assert (resolved.resolution, resolved.resolved_by) == (action, PERSON.name)
    assert (await pool.conflicts(), await pool.conflicts(resolved=True)) == ([], [resolved])
    assert sorted(texts(await pool.facts("invoices"))) == active
    assert {status: texts(await pool.listed(status=status)) for status in ended} == ended

    assert await pool.memory.undo_resolution(clash.id, PERSON) == clash
    await pool.judged()
    assert (await pool.listed(), await pool.conflicts()) == (before, [clash])
    with pytest.raises(CannotUndo, match="nothing to undo"):
        await pool.memory.undo_resolution(clash.id, PERSON)


async def test_m4_a_merge_is_all_or_nothing_and_an_edit_keeps_its_sources(pool, clash, sql):
    before = await pool.export()
    sql("ALTER TABLE cortex.memories ADD CONSTRAINT fails CHECK (status = 'active')")
    try:
        with pytest.raises(MemoryUnavailable):
            await pool.resolve(clash, "merge", MERGED)
    finally:
        sql("ALTER TABLE cortex.memories DROP CONSTRAINT fails")
    assert (await pool.export(), await pool.conflicts()) == (before, [clash])

    resolved = await pool.resolve(clash, "merge", MERGED)
    [merged] = await pool.listed()
    edited = await pool.edit(merged, text="Kenji takes invoices by e-mail.")

    lineage = await pool.lineage(edited)
    assert (edited.id, edited.category, edited.version) == (resolved.merged_id, "billing", 2)
    assert texts(lineage.predecessors) == [NO_PAPER, PAPER]
    assert [source.kind for source in lineage.sources] == ["person", "agent"]
    assert (await pool.lineage(clash.a)).successor == edited


async def test_a_draft_comes_from_the_model_or_else_from_rules(pool, clash, models):
    models.merge = json.dumps({"text": MERGED})
    assert dict(await pool.memory.draft_merge(clash.id)) == {"text": MERGED, "by": "model"}

    for failure in ('{"text": " "}', ModelUnreachable("Down.")):
        models.merge = failure
        draft = await pool.memory.draft_merge(clash.id)
        assert draft.by == "rules"
        assert draft.text.index(NO_PAPER[:-1]) < draft.text.index(PAPER[:-1])

    with pytest.raises(InvalidRequest, match="blank"):
        await pool.resolve(clash, "merge", " ")
    await pool.resolve(clash, "merge")
    assert texts(await pool.listed()) == [draft.text]


async def test_of_two_people_resolving_at_once_one_is_told_it_is_too_late(pool, clash, start):
    async with start() as replica:
        outcomes = await asyncio.gather(
            pool.resolve(clash, "keep_a"),
            Pool(replica, pool.scope).resolve(clash, "keep_b"),
            pool.resolve(clash, "merge", MERGED),
            return_exceptions=True,
        )

    [won] = [outcome for outcome in outcomes if not isinstance(outcome, AlreadyResolved)]
    assert [memory.id for memory in await pool.listed()] == [won.kept_id]


async def test_a_dismissed_pair_never_comes_back(pool, clash, models):
    await pool.resolve(clash, "dismiss")
    models.judge_with("update")

    await pool.run(models, PAPER, NO_PAPER)
    await pool.load(Record(text=PAPER), Record(text=NO_PAPER))
    await pool.edit(clash.a, status="retired")
    await pool.edit(clash.a, status="active")
    await pool.edit(clash.b, status="retired")
    await pool.add(NO_PAPER)  # Another memory, in the same words.

    assert len(models.batches) > 1
    assert (await pool.conflicts(), await pool.count()) == ([], 2)


async def test_an_update_shows_among_the_resolved_and_stays_undone(pool, models):
    models.judge_with("update")
    await pool.add(MONDAY)
    await pool.add(THURSDAY)
    [update] = await pool.conflicts(resolved=True)
    assert (update.resolution, update.resolved_by, update.can_undo) == ("superseded", None, True)

    await pool.memory.undo_resolution(update.id, PERSON)
    await pool.judged()

    assert texts(await pool.listed(flag="disputed")) == [THURSDAY, MONDAY]


async def test_a_decision_that_later_changes_built_on_is_undone_after_them(pool, models):
    models.judge_with("update")
    for fact in (MONDAY, THURSDAY, SATURDAY):
        await pool.add(fact)
    latest, first = await pool.conflicts(resolved=True)

    with pytest.raises(CannotUndo, match="changed since"):
        await pool.memory.undo_resolution(first.id, PERSON)
    await pool.memory.undo_resolution(latest.id, PERSON)

    assert (first.can_undo, (await pool.memory.get_conflict(first.id)).can_undo) == (False, True)


async def test_the_losers_other_conflicts_lapse_and_return_with_it(pool, models):
    models.judge_with("contradiction")
    for fact in (MONDAY, THURSDAY, SATURDAY):
        await pool.add(fact)
    before = await pool.conflicts()

    await pool.resolve(before[-1], "keep_b")
    assert [(c.a.text, c.b.text) for c in await pool.conflicts()] == [(THURSDAY, SATURDAY)]

    await pool.memory.undo_resolution(before[-1].id, PERSON)
    assert await pool.conflicts() == before


@pytest.mark.parametrize(
    ("action", "for_priya"),
    [("keep_a", POLICY), ("keep_b", PROMISE), ("merge", "Refunds take five days, but 4417 ten.")],
)
async def test_a_decision_about_one_subject_changes_nothing_for_the_others(
    pool, models, action, for_priya
):
    models.judge_with("contradiction")
    await pool.seed(POLICY)
    [conflict] = (await pool.add(PROMISE, subject="priya")).conflicts

    await pool.resolve(conflict, action, for_priya)
    await pool.judged()

    assert (conflict.exception_for, await pool.conflicts()) == ("priya", [])
    assert texts(await pool.recall("refunds", subject="priya")) == [for_priya]
    for other in ("bram", None):
        assert texts(await pool.recall("refunds", subject=other)) == [POLICY]

    await pool.memory.undo_resolution(conflict.id, PERSON)
    assert texts(await pool.recall("refunds", subject="priya")) == [PROMISE, POLICY]


async def test_rewording_a_general_memory_puts_its_exceptions_up_for_decision_again(pool, models):
    models.judge_with("contradiction")
    await pool.seed(POLICY)
    [conflict] = (await pool.add(PROMISE, subject="priya")).conflicts
    await pool.resolve(conflict, "keep_b")

    edited = await pool.edit(conflict.a, text="Refunds take three days.")

    assert [(c.a.text, c.b.text) for c in await pool.conflicts()] == [(edited.text, PROMISE)]


async def test_where_the_newest_wins_the_facts_date_decides(pool, models):
    models.judge_with("contradiction")
    await pool.memory.set_newest_wins(pool.scope, True)
    await pool.memory.erase_pool(pool.scope.owner_id, pool.scope.pool_id, keep_settings=True)

    for fact, day in ((THURSDAY, 2), (SATURDAY, 3), (MONDAY, 1)):
        await pool.add(fact, created_at=datetime(2026, 3, day, tzinfo=UTC))
    assert (texts(await pool.listed()), await pool.conflicts()) == ([SATURDAY], [])

    tie = await pool.add("Marisol's day is Friday.", created_at=datetime(2026, 3, 3, tzinfo=UTC))
    await pool.resolve(tie.conflicts[0], "keep_a")
    assert (await pool.add(MONDAY, subject="bram")).conflicts[0].a.text == SATURDAY


@pytest.mark.parametrize("relation", ["update", "contradiction"])
async def test_m2_the_latest_day_comes_first_even_when_it_returns(pool, models, relation):
    models.judge_with(relation)

    async def state(fact):
        await pool.remember(fact)
        await pool.judged()
        return await pool.facts("Which is Marisol's delivery day?")

    for fact in (MONDAY, THURSDAY, SATURDAY):
        recalled = await state(fact)

    if relation == "update":
        assert texts(recalled) == [SATURDAY]
        assert texts((await pool.lineage(recalled[0])).predecessors) == [THURSDAY, MONDAY]
    else:
        assert [(m.text, m.disputed) for m in recalled] == [
            (fact, True) for fact in (SATURDAY, THURSDAY, MONDAY)
        ]
    assert (await state(MONDAY))[0].text == MONDAY


async def test_a_fact_that_lost_returns_when_it_is_told_but_not_as_an_echo(pool, clash, models):
    await pool.resolve(clash, "keep_b")

    await pool.run(models, PAPER, origin="output")
    assert texts(await pool.listed()) == [NO_PAPER]

    await pool.run(models, PAPER)
    assert [(c.a.text, c.b.text) for c in await pool.conflicts()] == [(NO_PAPER, PAPER)]


@pytest.mark.parametrize(
    ("action", "left"),
    [("keep_b", [NO_PAPER]), ("merge", [MERGED]), ("dismiss", [NO_PAPER, PAPER])],
)
async def test_a_clash_in_the_pool_and_in_private_memory_is_decided_once(
    pool, memory, models, action, left
):
    models.judge_with("contradiction")
    both = [pool.scope, pool.scope.model_copy(update={"agent_id": "clerk"})]
    await pool.run(models, PAPER, scopes=both)
    run = await pool.run(models, NO_PAPER, scopes=both)

    [conflict] = await pool.conflicts()
    assert conflict.a.scope == pool.scope.key
    assert (await memory.learned(run, 0)).conflicts == [conflict]
    assert (await pool.stats()).open_conflicts == 1

    await pool.resolve(conflict, action, MERGED)

    recalled = await pool.facts("invoices", scopes=both)
    assert sorted(texts(recalled)) == left
    assert not any(fact.disputed for fact in recalled)
    assert await pool.conflicts() == []
    assert (await pool.stats()).open_conflicts == 0


async def test_a_clash_in_private_memory_alone_is_in_the_inbox(pool, models):
    models.judge_with("contradiction")
    private = pool.scope.model_copy(update={"agent_id": "clerk"})
    await pool.run(models, PAPER, scopes=[private])
    await pool.run(models, NO_PAPER, scopes=[pool.scope, private])

    [conflict] = await pool.conflicts()
    assert conflict.a.scope == private.key
