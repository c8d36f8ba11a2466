"""Pairs that agree, and of which one memory adds nothing. They count against a pool's health."""

from uuid import UUID

from cortex_core.providers.chat import MemoryModels
from cortex_core.words import WORD
from cortex_memory.questions import Question
from cortex_memory.store.conflict_checks import Check
from cortex_memory.store.database import Connection

SURE = 0.8  # Health advises retiring what it finds here.


def _pair(fuller: str, lesser: str) -> str:
    return f"A: {fuller}\nB: {lesser}\nDoes B follow from A?"


FOLLOWS = Question(
    'Say "yes" if note B must be true whenever note A is, about the very same person or thing.',
    [
        (_pair(fuller, lesser), answer)
        for fuller, lesser, answer in [
            ("Ana plays the harp in a trio.", "Ana plays the harp.", "yes"),
            ("Ben is a judge's clerk.", "Ben is a judge.", "no"),
            ("Ida collects butter dishes.", "Ida collects butter.", "no"),
            ("Uwe spricht Dänisch und Polnisch.", "Uwe spricht Dänisch.", "yes"),
            ("Shipping is free only for members.", "Shipping is free.", "no"),
            ("Kim has a dog called Pip.", "Kim has a dog.", "yes"),
        ]
    ],
)


async def lesser_of(models: MemoryModels, check: Check) -> UUID | None:
    """The model is asked only where one text goes on from where the other ends."""
    sides = [(check.a_text, check.a_id), (check.b_text, check.b_id)]
    (lesser, lesser_id), (fuller, _) = sorted(sides, key=lambda side: len(side[0]))
    begins, whole = WORD.findall(lesser.casefold()), WORD.findall(fuller.casefold())
    if not begins or whole[: len(begins)] != begins:
        return None
    return lesser_id if (await FOLLOWS.odds(models, _pair(fuller, lesser)))["yes"] >= SURE else None


def note(conn: Connection, check: Check, lesser_ids: list[UUID]) -> None:
    """One subject's memory is no substitute for a general one."""
    conn.execute(
        """
        INSERT INTO cortex.memory_overlaps (memory_id, fuller_id)
        SELECT m.id, fuller.id FROM cortex.memories m, cortex.memories fuller
        WHERE m.id = ANY(%s) AND fuller.id IN (%s, %s) AND fuller.id <> m.id
            AND (fuller.subject IS NULL OR fuller.subject = m.subject)
        ON CONFLICT DO NOTHING
        """,
        (lesser_ids, check.a_id, check.b_id),
    )
