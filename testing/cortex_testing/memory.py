"""A scripted memory model, and a pool with short ways to write to it and read from it."""

import asyncio
import json
from dataclasses import dataclass, field
from uuid import uuid4, uuid5

from cortex_core.providers.chat import MemoryModel, Reply, Usage
from cortex_memory.interface import MemoryService
from cortex_memory.message_models import Answer, MessageListing, NewMessage, NewMessages
from cortex_memory.models import Edit, Listing, NewMemory, Recall, Source
from cortex_memory.scopes import Scope
from cortex_testing.memory_model import QUESTIONS, MemoryScript

PERSON = Source(kind="person", name="maya@example.com", user_id=uuid4())
PATIENCE = 60  # Seconds. Nothing waits this long unless its test is failing.


class ScriptedMemoryModels(MemoryScript):
    """The script in place of the gateway. An answer that is an error is raised."""

    def __init__(self):
        super().__init__()
        self.model = MemoryModel("scripted")
        self.relation = lambda a, b: "compatible"
        self._holds = {}

    def judge_with(self, relation):
        self.relation = relation if callable(relation) else lambda a, b: relation

    def extract(self, *texts):
        self.stated = self.claimed = "\n".join(texts)

    @property
    def batches(self):
        """The pairs in each call to the judge."""
        return [json.loads(case) for case in self.cases("judge")]

    def fail(self, question, *errors):
        """The next calls raise these, and later ones are answered as before."""
        usual, left = getattr(self, question), list(errors)

        def answer(case):
            return left.pop(0) if left else usual(case) if callable(usual) else usual

        setattr(self, question, answer)

    def hold(self, question, about=""):
        """That question waits for `open` to be set, and sets `reached` meanwhile."""
        self._holds[question] = Hold(about)
        return self._holds[question]

    async def memory_model(self):
        return self.model

    async def write(self, request):
        question = QUESTIONS[request.messages[0].text]
        if (hold := self._holds.get(question)) and hold.about in request.messages[-1].text:
            hold.reached.set()
            await hold.open.wait()
        answer = self.answer(question, request.messages[-1].text)
        if isinstance(answer, Exception):
            raise answer
        return Reply(answer, self.model.name, Usage(), truncated=False)

    async def choose(self, request, options):
        chosen = (await self.write(request)).text
        return {option: float(option == chosen) for option in options}

    async def ask(self, request, answer):
        return answer.model_validate_json((await self.write(request)).text)


@dataclass
class Hold:
    about: str = ""  # Only cases that hold this text wait.
    reached: asyncio.Event = field(default_factory=asyncio.Event)
    open: asyncio.Event = field(default_factory=asyncio.Event)


def agent(node_id="clerk", run=None):
    return Source(kind="agent", name=node_id.title(), execution_id=run or uuid4(), node_id=node_id)


def new_scope():
    return Scope(owner_id=uuid4(), pool_id=uuid4())


def texts(memories):
    return [memory.text for memory in memories]


def added(learned):
    return [fact.memory for fact in learned.facts if fact.is_new]


def repeated(learned):
    return [fact.memory for fact in learned.facts if not fact.is_new]


def tables_with(sql, text):
    """Those of Cortex's tables that hold the text. `sql` gives the rows of a statement."""
    tables = list(sql("SELECT tablename FROM pg_tables WHERE schemaname = 'cortex'"))
    holding = "SELECT 1 FROM cortex.{} t WHERE strpos(lower(t::text), '{}') > 0 LIMIT 1"
    return {table for (table,) in tables if list(sql(holding.format(table, text.lower())))}


@dataclass(frozen=True)
class Pool:
    memory: MemoryService
    scope: Scope = field(default_factory=new_scope)

    async def add(self, text, **details):
        return await self.memory.add(self.scope, NewMemory(text=text, **details), PERSON)

    async def seed(self, *facts, **details):
        await self.memory.seed(self.scope, [NewMemory(text=t, **details) for t in facts], PERSON)

    async def tell(self, *said, **details):
        """Store messages as the route does. Text alone is a user's."""
        messages = [NewMessage(role="user", content=m) if isinstance(m, str) else m for m in said]
        usual = {"scopes": [self.scope], "source": PERSON}
        return await self.memory.store_messages(NewMessages(messages=messages, **usual | details))

    async def messages(self, **details):
        return (await self.memory.list_messages(MessageListing(scope=self.scope, **details))).items

    async def turn(self, said="", output="", *, writer=None, answer=None, **details):
        """Store an agent's turn as a run does, and return the run's id."""
        writer = writer or agent()
        roles = {"user": said, "assistant": output}
        messages = [NewMessage(role=role, content=text) for role, text in roles.items() if text]
        keys = [str(uuid5(writer.execution_id, f"{m.role}/{m.content}")) for m in messages]
        await self.tell(*messages, keys=keys, source=writer, answer=answer or Answer(), **details)
        return writer.execution_id

    async def remember(self, said="", output="", **details):
        """Store a turn, and report what was learned from it."""
        return await self.memory.learned(await self.turn(said, output, **details), PATIENCE)

    async def recall(self, query, **details):
        usual = {"scopes": [self.scope], "subject": None, "limit": 5, "reader": agent()}
        return await self.memory.recall(Recall(query=query, **usual | details))

    async def facts(self, query, **details):
        return [item for item in await self.recall(query, **details) if item.kind == "fact"]

    async def words(self, query, **details):
        """The texts of the messages that are recalled."""
        return texts(item for item in await self.recall(query, **details) if item.kind == "message")

    async def listed(self, **details):
        return (await self.memory.list_memories(Listing(scope=self.scope, **details))).items

    async def count(self):
        return (await self.stats()).memories

    async def stats(self):
        return (await self.memory.pool_stats([self.scope]))[0]

    async def conflicts(self, resolved=False):
        return (await self.memory.list_conflicts(self.scope, 500, None, resolved)).items

    async def judged(self):
        """Wait until nothing is left to learn or to check."""
        async with asyncio.timeout(PATIENCE):
            while (stats := await self.stats()).checks_pending or stats.learning_pending:  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    async def run(self, models, *facts, origin="input", wait=True, **details):
        """Have a run state the facts word for word, and return its id once they are stored."""
        models.extract(*facts)
        run = await self.turn(
            **{"said" if origin == "input" else "output": " ".join(facts)}, **details
        )
        async with asyncio.timeout(PATIENCE):
            while (await self.memory.learned(run, 0)).learning_pending:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        if wait:
            await self.judged()
        return run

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

    async def export(self, subject=None):
        page = await self.memory.export_records(self.scope, None, subject)
        records = page.items
        while page.next_cursor:
            page = await self.memory.export_records(self.scope, page.next_cursor, subject)
            records += page.items
        return records
