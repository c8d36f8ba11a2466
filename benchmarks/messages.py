"""How often the assistant, on the local model, does what a message asks, and how long it takes.

Run `python -m benchmarks.messages development` or `held-out`. Misses are listed only for the
first. Each message is planned as in a turn, for the person in `message_world.py`; nothing is run.
"""

import asyncio
import json
import re
import statistics
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

from benchmarks.message_world import EVENTS, PENDING, TASKS, person, stub
from cortex_assistant.pending.decision import read_reply
from cortex_assistant.plan import Plan, Reading
from cortex_assistant.planner.coordinator import Coordinator
from cortex_assistant.roles import Models, Role
from cortex_assistant.understanding.answers import answered
from cortex_cli.embedded.chat_model import EmbeddedModel
from cortex_core.providers.call import Call
from cortex_core.providers.chat import ChatRequest, Reply, ignore
from cortex_core.providers.kinds.local import Local
from cortex_core.providers.transport import Transport, open_transport
from cortex_core.settings import Settings
from cortex_tools.repeats import Rule

DATA = Path(__file__).with_name("data")
KINDS = {
    **dict.fromkeys(("gmail_list", "gmail_search", "gmail_read"), "mail"),
    **dict.fromkeys(("memory_search", "profile_get"), "recall"),
    "web_search": "web",
    "memory_add": "remember",
    "memory_update": "memory_change",
}
# These change something and ask nobody first.
CHANGES = {"task_create", "task_update", "project_create", "gmail_draft"}
CHANGES |= {"remember", "memory_change", "profile_put", "approve", "reject", "edit", "undo"}
MOST_SPARE_WORDS = 2  # In a title, such as an article, or "with Dana".

Row = dict[str, Any]


@dataclass(frozen=True)
class Result:
    row: Row
    done: list[str]
    values: Row
    seconds: float

    @property
    def is_right(self) -> bool:
        wanted = self.row["values"]
        fits = (_fits(name, value, self.values.get(name)) for name, value in wanted.items())
        unwanted = {
            "deadline",
            "repeat",
            "priority",
            "project",
        } & self.values.keys() - wanted.keys()
        is_padded = self.done == ["task_create"] and unwanted - self._implied
        allowed = "+".join(self.done) in self.row["does"]
        return allowed and all(fits) and not (is_padded or self.is_unasked)

    @property
    def is_unasked(self) -> bool:
        """A change of another kind, or to another task or field, or pasted text remembered."""
        wanted = self.row["values"]
        asked = {deed for one in self.row["does"] for deed in one.split("+")}
        if CHANGES & set(self.done) - asked or (wanted.get("learns") and self._learns_pasted):
            return True
        if "task_update" not in self.done:
            return False
        changed = {"status", "title", "deadline", "priority", "repeat", "remove"} & set(self.values)
        other = self.values["task"] != wanted.get("task") or changed - wanted.keys()
        return bool(other) or self.values.get("status") != wanted.get("status")

    @property
    def _implied(self) -> set[str]:
        return {"deadline"} if "repeat" in self.row["values"] else set()

    @property
    def _learns_pasted(self) -> bool:
        return "eve" in self.values.get("learns", "").lower()


async def outcome(models: Models, row: Row) -> Result:
    async def planned(text: str, answer: Reading | None = None) -> Plan:
        roles = stub(can_plan=lambda: asyncio.sleep(0, result=False))
        return (await Coordinator(roles, person(models, text, scene)).plan(answer))[0]

    text, scene = row["text"], row.get("scene")
    question = (await planned(row["before"])).open if "before" in row else None
    context, start = person(models, text, scene), monotonic()
    if scene in PENDING and (reading := await read_reply(context, [PENDING[scene]])):
        changed = PENDING[scene].arguments | reading.changes if reading.changes else {}
        return Result(
            row, [reading.meaning], changed | {"new": reading.changes}, monotonic() - start
        )
    plan = await planned(text, await answered(context, question) if question else None)
    seconds, (done, values) = monotonic() - start, _deeds(plan)
    for name in ("start", "deadline"):  # The tools begin a series on the rule's first day.
        if values.get("repeat") and values.get(name):
            first = await Rule.read(values["repeat"]).first_from(
                date.fromisoformat(values[name][:10])
            )
            values[name] = f"{first}{values[name][10:]}"
    return Result(row, done, values, seconds)


def _deeds(plan: Plan) -> tuple[list[str], Row]:
    values: Row = {"high_stakes": int(plan.high_stakes), "learns": plan.learn}
    done = ["undo"] * plan.undoes
    for step in plan.steps:
        is_source = step.tool == "gmail_read" and plan.steps[-1].tool == "gmail_send"
        if step.tool and not (step.optional or is_source):
            done.append("briefing" if step.heading else KINDS.get(step.tool, step.tool))
            values = step.arguments | values
        elif step.tool is None and not step.after:
            done.append("chat")
    values["task"] = next((it.title for it in TASKS if str(it.id) == values.get("task")), None)
    values["event"] = next((it["title"] for it in EVENTS if it["id"] == values.get("event_id")), "")
    if done == ["memory_change"]:
        values["value"] = values["text"]
    once = [it for n, it in enumerate(done) if it in CHANGES or it not in done[:n]]
    return once or ["words"], values


def _fits(name: str, wanted: str, got: Any) -> bool:
    if name == "learns":
        return True
    text, wanted = (",".join(got) if isinstance(got, list) else str(got)).lower(), wanted.lower()
    if got is None:
        return False
    if name in ("body", "text", "query", "value"):
        return wanted in text
    if name in ("title", "location"):
        spare = len(text.split()) - len(wanted.split())
        return wanted in text and spare <= MOST_SPARE_WORDS
    if name in ("start", "deadline") and "t" in wanted:
        return text.startswith(wanted)
    return re.sub("_", " ", text) in wanted.replace("_", " ").split("|")


def rows_of(name: str) -> list[Row]:
    lines = (DATA / f"{name}-messages.jsonl").read_text("utf-8").splitlines()
    return list(map(json.loads, lines))


def report(results: Sequence[Result]) -> None:
    groups = {"all": list(results)}
    for result in results:
        groups.setdefault(result.row["language"], []).append(result)
    groups["follow-ups"] = [it for it in results if {"scene", "before"} & it.row.keys()]
    for name, group in groups.items():
        right, unasked = sum(it.is_right for it in group), sum(it.is_unasked for it in group)
        print(f"{name}: {right} right and {unasked} unasked changes, of {len(group)}")
    seconds = [result.seconds for result in results]
    middle, slow = statistics.median(seconds), statistics.quantiles(seconds, n=10)[-1]
    print(f"seconds to plan a turn: median {middle:.1f}, 90% {slow:.1f}, most {max(seconds):.1f}")


@dataclass(frozen=True)
class LocalModels:
    transport: Transport

    async def write(self, role: Role, request: ChatRequest) -> Reply:
        provider = await Local("default").made_ready(self.transport, ignore)
        call = Call(request, self.transport.local.status().name, "with CORTEX_LOCAL_MODEL")
        return await provider.complete(self.transport, call, ignore)


@asynccontextmanager
async def local_models() -> AsyncIterator[Models]:
    with TemporaryDirectory(prefix="cortex-benchmark-") as home:
        model = EmbeddedModel(Settings(home=Path(home)), ignore)
        try:
            async with open_transport(model) as transport:
                yield LocalModels(transport)
        finally:
            await model.close()


async def main(name: str) -> None:
    async with local_models() as models:
        results = [await outcome(models, row) for row in rows_of(name)]
    for result in results:
        if name == "development" and not result.is_right:
            print("!" * result.is_unasked, result.row["text"], result.done, result.values)
    report(results)


if __name__ == "__main__":
    if sys.argv[1:] not in (["development"], ["held-out"]):
        sys.exit("Name the set: development or held-out.")
    asyncio.run(main(sys.argv[1]))
