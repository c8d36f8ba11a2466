"""The conflict check, gate and judge together, on facts that are added as written."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from benchmarks.memory.installation import Pool
from benchmarks.memory.sets import read_lines, read_text, share
from benchmarks.speed.cortex import Person

Outcome = Literal["disputed", "replaced", "merged", "kept"]
FLAGGED = ("disputed", "replaced")  # Either way the judge saw a clash.


class Pair(BaseModel, frozen=True):
    a: str
    b: str
    label: Literal["contradiction", "compatible", "duplicate"]
    kind: str = ""


class Entry(BaseModel):
    text: str
    outdated: bool  # A later one replaces it.


async def pairs(person: Person, file: Path, show: bool) -> list[str]:
    """Each pair has a pool of its own."""
    judged: list[tuple[Pair, Outcome]] = []
    for pair in read_lines(file, Pair):
        pool = await Pool.new(person)
        await pool.add(pair.a)
        outcome = await _write(pool, pair.b)
        judged.append((pair, outcome))
        if show and (outcome in FLAGGED) != (pair.label == "contradiction"):
            print(f"{pair.label}, {outcome}: {pair.a} | {pair.b}", flush=True)
    clashes = [outcome for pair, outcome in judged if pair.label == "contradiction"]
    found = sum(outcome in FLAGGED for outcome in clashes)
    updates = [outcome for pair, outcome in judged if pair.kind == "update"]
    compatible = [outcome for pair, outcome in judged if pair.label == "compatible"]
    merged = sum(outcome == "merged" for pair, outcome in judged if pair.label != "duplicate")
    return [
        f"Precision: {share(found, sum(outcome in FLAGGED for _, outcome in judged))}",
        f"Recall: {share(found, len(clashes))}",
        f"Updates that replaced the old fact: {share(updates.count('replaced'), len(updates))}",
        f"Compatible facts replaced: {share(compatible.count('replaced'), len(compatible))}",
        f"Wrongly merged: {merged}",
    ]


async def alarms(person: Person, file: Path, show: bool) -> list[str]:
    """Facts that agree, a line each, written to one pool in order."""
    pool = await Pool.new(person)
    facts = [it for it in read_text(file).splitlines() if it.strip() and not it.startswith("#")]
    raised = [fact for fact in facts if await _write(pool, fact) in FLAGGED]
    if show:
        print(*raised, sep="\n")
    return [f"Writes that raised a false alarm: {share(len(raised), len(facts))}"]


async def changes(person: Person, file: Path, show: bool) -> list[str]:
    """Like-worded facts, written in order to a pool in which the newest wins."""
    pool = await Pool.new(person, newest_wins=True)
    entries = read_lines(file, Entry)
    for entry in entries:
        await pool.add(entry.text)
    active = set(await pool.texts())
    for entry in entries if show else []:
        if entry.outdated == (entry.text in active):
            print(f"{'kept' if entry.outdated else 'lost'}: {entry.text}")
    outdated = [entry.text not in active for entry in entries if entry.outdated]
    current = [entry.text not in active for entry in entries if not entry.outdated]
    return [
        f"Outdated facts replaced: {share(sum(outdated), len(outdated))}",
        f"Current facts lost: {share(sum(current), len(current))}",
        f"Conflicts left open: {len(await pool.listed('/conflicts'))}",
    ]


async def _write(pool: Pool, fact: str) -> Outcome:
    async def counts() -> tuple[int, int, int]:
        state = await pool.person.get(f"/pools/{pool.id}")
        superseded = await pool.person.get("/memory", pool_id=pool.id, status="superseded", limit=1)
        return superseded["matching"], state["open_conflicts"], state["memories"]

    before = await counts()
    await pool.add(fact)
    replaced, disputed, kept = (now > was for now, was in zip(await counts(), before, strict=True))
    return "replaced" if replaced else "disputed" if disputed else "kept" if kept else "merged"
