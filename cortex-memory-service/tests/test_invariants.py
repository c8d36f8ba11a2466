"""Whatever people and runs do, in whatever order, some things stay true."""

import random
import zlib

import pytest

from cortex_memory.errors import CannotUndo
from cortex_testing.memory import PERSON, Pool

FACTS = [
    f"{who}'s delivery day is {day}."
    for who in ("Marisol", "Kenji")
    for day in ("Monday", "Tuesday", "Thursday", "Saturday")
]
SUBJECTS = [None, None, "priya", "bram"]
RELATIONS = ["contradiction", "contradiction", "contradiction", "update", "same", "compatible"]
STEPS = 60
DROPPED = ("execution_id", "user_id", "pool_id")  # By an import.


def relation(a, b):
    if a[:5] != b[:5]:
        return "compatible"
    return "same" if a == b else RELATIONS[zlib.crc32(f"{a}{b}".encode()) % len(RELATIONS)]


class Monkey:
    def __init__(self, pool, models, seed):
        self.pool, self.models, self.pick = pool, models, random.Random(seed).choice
        self.runs = []

    async def act(self):
        acts = [self.state] * 4 + [self.resolve] * 2
        await self.pick(
            [*acts, self.add, self.edit, self.edit, self.erase, self.undo, self.unlearn]
        )()
        await self.pool.judged()

    async def state(self):
        details = {"subject": self.pick(SUBJECTS), "origin": self.pick(["input", "output"])}
        self.runs.append(await self.pool.run(self.models, self.pick(FACTS), **details))

    async def add(self):
        await self.pool.add(self.pick(FACTS), subject=self.pick(SUBJECTS))

    async def edit(self):
        if held := await self.memories():
            change = self.pick([{"status": "retired"}, {"status": "active"}, {"text": None}])
            change = {name: value or self.pick(FACTS) for name, value in change.items()}
            await self.pool.edit(self.pick(held), **change)

    async def erase(self):
        if held := await self.memories():
            await self.pool.memory.erase([self.pick(held).id])

    async def resolve(self):
        """Decide, take it back to see that everything is as before, and decide again."""
        if conflicts := await self.pool.conflicts():
            conflict, before = self.pick(conflicts), await self.pool.listed(limit=500)
            decision = self.pick(["keep_a", "keep_b", "merge", "dismiss"]), self.pick(FACTS)
            judge = self.models.hold("judge")
            await self.pool.resolve(conflict, *decision)
            await self.pool.memory.undo_resolution(conflict.id, PERSON)
            assert await self.pool.listed(limit=500) == before
            assert await self.pool.conflicts() == conflicts
            await self.pool.resolve(conflict, *decision)
            judge.open.set()

    async def undo(self):
        if resolved := await self.pool.conflicts(resolved=True):
            conflict = self.pick(resolved)
            try:
                await self.pool.memory.undo_resolution(conflict.id, PERSON)
            except CannotUndo:
                assert not conflict.can_undo

    async def unlearn(self):
        if self.runs:
            await self.pool.memory.undo_run(self.pick(self.runs), PERSON)

    async def memories(self):
        held = await self.pool.listed(status="any", limit=500)
        return sorted(held, key=lambda m: (m.created_at, m.text, m.status))


BROKEN = {
    "an open conflict names a memory that is inactive or has changed": """
        SELECT FROM cortex.memory_conflicts c JOIN cortex.memories m ON m.id IN (a_id, b_id)
        WHERE resolution IS NULL AND (m.status <> 'active'
            OR m.version <> CASE m.id WHEN a_id THEN a_version ELSE b_version END)
    """,
    "a pair has two open conflicts": """
        SELECT FROM cortex.memory_conflicts WHERE resolution IS NULL
        GROUP BY least(a_id, b_id), greatest(a_id, b_id) HAVING count(*) > 1
    """,
    "a memory gave way to another subject's, or is active and has a successor": """
        SELECT FROM cortex.memories m JOIN cortex.memories next ON next.id = m.successor_id
        WHERE next.subject <> coalesce(m.subject, '') OR m.status = 'active'
    """,
    "nobody stands behind an active memory": """
        SELECT FROM cortex.memories m WHERE status = 'active' AND confirmed_at IS NULL
            AND id NOT IN (SELECT memory_id FROM cortex.memory_sources WHERE NOT withdrawn)
            AND NOT EXISTS (SELECT FROM cortex.memory_conflicts WHERE kept_id = m.id)
    """,
    "a memory's text is not that of its version": """
        SELECT id, version, text FROM cortex.memories
        EXCEPT SELECT memory_id, version, text FROM cortex.memory_history
    """,
}


def without_ids(records):
    """Each id is replaced by what a copy shares: the moment of the memory's first event."""
    born = {it.id: it.history[0].at if it.history else it.message.key for it in records}

    def plain(value):
        if isinstance(value, dict):
            return {name: plain(inner) for name, inner in value.items() if name not in DROPPED}
        if isinstance(value, list):
            return sorted(map(plain, value), key=str)
        return born.get(value, value)

    return plain([record.model_dump() for record in records])


@pytest.mark.parametrize("seed", [0, 1, 9])
async def test_random_work_keeps_memory_consistent_and_exportable(pool, models, sql, seed):
    models.judge_with(relation)
    monkey = Monkey(pool, models, seed)

    for _ in range(STEPS):
        await monkey.act()

        assert [rule for rule, query in BROKEN.items() if sql(query).fetchall()] == []
        general = {m.text for m in await pool.listed(limit=500) if m.subject is None}
        recalled = await pool.facts("delivery day", limit=100)
        assert {(m.text, m.subject) for m in recalled} == {(text, None) for text in general}

    records, copy = await pool.export(), Pool(pool.memory)
    facts = [record for record in records if record.kind == "fact"]
    shuffled = random.Random(seed).sample(facts, len(facts)) + records[len(facts) :]
    for start in range(0, len(records), 4):
        await copy.load(*shuffled[start : start + 4])
    await copy.judged()
    copied = await copy.export()
    assert without_ids(copied) == without_ids(records)
    assert len(await copy.listed(status="any")) == len(await pool.listed(status="any"))

    for target, before in ((pool, records), (copy, copied)):
        assert (await target.load(*records, *copied)).added == 0
        assert await target.export() == before
