"""A scripted memory model, and a pool with short ways to write to it and read from it."""

import asyncio
import json
from dataclasses import dataclass, field
from uuid import uuid4

from cortex_memory.conflicts.llm_judge import PairVerdicts
from cortex_memory.correcting.drafts import Merged
from cortex_memory.interface import MemoryService
from cortex_memory.models import Edit, Exchange, Listing, NewMemory, Recall, Source
from cortex_memory.scopes import Scope

PERSON = Source(kind="person", name="maya@example.com", user_id=uuid4())
PATIENCE = 60  # Seconds. Nothing waits this long unless its test is failing.


class ScriptedMemoryModels:
    """Memory work is local until a test sets `model`."""

    def __init__(self):
        self.model = None
        self.facts = []  # The extractor's answer, or an error to raise.
        self.merged = ""  # The draft of a merge, or an error to raise.
        self.relation = lambda a, b: "compatible"  # None leaves the pair out.
        self.judge_errors = []  # Raised in turn, before the judge answers.
        self.batches = []
        self.judge_asked = asyncio.Event()
        self.judge_may_answer = asyncio.Event()
        self.judge_may_answer.set()

    def judge_with(self, relation):
        self.model = "scripted"
        self.relation = relation if callable(relation) else lambda a, b: relation

    def extract(self, *texts, source="input", quote=None):
        self.model = "scripted"
        self.facts = [
            {"text": text, "quote": quote or text, "source": source, "category": "profile"}
            for text in texts
        ]

    async def memory_model(self):
        return self.model

    async def ask(self, request, answer):
        if answer is PairVerdicts:
            return answer(verdicts=await self._judge(json.loads(request.messages[-1].text)))
        name, value = ("text", self.merged) if answer is Merged else ("facts", self.facts)
        if isinstance(value, Exception):
            raise value
        return answer(**{name: value})

    async def _judge(self, pairs):
        self.batches.append(pairs)
        self.judge_asked.set()
        await self.judge_may_answer.wait()
        if self.judge_errors:
            raise self.judge_errors.pop(0)
        return [
            {"pair": pair["pair"], "relation": relation, "reason": "So says the script."}
            for pair in pairs
            if (relation := self.relation(pair["a"], pair["b"]))
        ]


def agent(node_id="clerk", run=None):
    return Source(kind="agent", name=node_id.title(), execution_id=run or uuid4(), node_id=node_id)


def new_scope():
    return Scope(owner_id=uuid4(), pool_id=uuid4())


def texts(memories):
    return [memory.text for memory in memories]


@dataclass(frozen=True)
class Pool:
    memory: MemoryService
    scope: Scope = field(default_factory=new_scope)

    async def add(self, text, **details):
        return await self.memory.add(self.scope, NewMemory(text=text, **details), PERSON)

    async def seed(self, *facts, **details):
        await self.memory.seed(self.scope, [NewMemory(text=t, **details) for t in facts], PERSON)

    async def remember(self, said="", output="", **details):
        usual = {
            "scopes": [self.scope],
            "subject": None,
            "writer": agent(),
            "key": uuid4().hex,
            "prompt": "You are a cheerful clerk.",
            "recalled": [],
            "saw_pool": False,
        }
        return await self.memory.remember(Exchange(input=said, output=output, **usual | details))

    async def recall(self, query, **details):
        usual = {"scopes": [self.scope], "subject": None, "limit": 5, "reader": agent()}
        return await self.memory.recall(Recall(query=query, **usual | details))

    async def listed(self, **details):
        return (await self.memory.list_memories(Listing(scope=self.scope, **details))).items

    async def count(self):
        return (await self.stats()).memories

    async def stats(self):
        return (await self.memory.pool_stats([self.scope]))[0]

    async def conflicts(self, resolved=False):
        return (await self.memory.list_conflicts(self.scope, 500, None, resolved)).items

    async def judged(self):
        """Wait until no check is left."""
        async with asyncio.timeout(PATIENCE):
            while (await self.stats()).checks_pending:  # noqa: ASYNC110 (any replica may judge)
                await asyncio.sleep(0.01)

    async def run(self, models, *facts, origin="input", wait=True, **details):
        """Have a run state the facts word for word, and return its id."""
        models.extract(*facts, source=origin)
        writer = agent()
        said = {"said" if origin == "input" else "output": " ".join(facts)}
        await self.remember(writer=writer, **said, **details)
        if wait:
            await self.judged()
        return writer.execution_id

    async def edit(self, memory, **changes):
        [edited] = await self.memory.edit([memory.id], Edit(**changes), PERSON)
        await self.judged()
        return edited

    async def resolve(self, conflict, action, text=None):
        return await self.memory.resolve(conflict.id, action, text, PERSON)

    async def lineage(self, memory):
        return await self.memory.lineage(memory.id, None)

    async def load(self, *records, name="facts.csv"):
        return await self.memory.import_records(self.scope, records, Source(kind="file", name=name))

    async def export(self):
        page = await self.memory.export_records(self.scope, None)
        records = page.items
        while page.next_cursor:
            page = await self.memory.export_records(self.scope, page.next_cursor)
            records += page.items
        return records
