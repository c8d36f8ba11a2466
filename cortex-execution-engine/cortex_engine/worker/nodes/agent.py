"""An agent's turn: recall, then ask the model."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from cortex_core.errors import CortexError
from cortex_core.providers.chat import ChatRequest, Message, Reply, Usage
from cortex_core.providers.errors import RequestTooLarge
from cortex_core.providers.schemas import asking_for
from cortex_core.text import estimated_tokens
from cortex_engine.conversations.models import Conversation
from cortex_engine.events import AgentActivated, AgentComplete, MemoryRead, NodeNotice
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.executions.inputs import MissingValue
from cortex_engine.executions.prompts import Reference
from cortex_engine.graph.models import AgentNode
from cortex_engine.graph.variables import fill
from cortex_engine.worker.attempt.frame import Frame, recipe_of
from cortex_engine.worker.calls.model_call import ask, ask_for_json, request_for
from cortex_engine.worker.calls.tool_call import AwaitingDecision
from cortex_engine.worker.calls.tool_turns import ToolUse
from cortex_engine.worker.prompts.files import Selection
from cortex_engine.worker.prompts.prompt import Prompt, Quote, compose
from cortex_memory.message_models import Recalled, Said
from cortex_memory.models import Memory, Passage, Recall, Source

QUERY_PART_CHARS = 2_000
MOST_QUESTIONS = 4
EARLIER_WEIGHT = 0.8
USUAL_REPLY_TOKENS = 1_000
IMAGE_TOKENS = 2_048
LEAST_FILE_TOKENS = 400
ROOM_USED = 0.8  # Code and tables take more tokens than the estimate says.


async def run_agent(frame: Frame, agent: AgentNode) -> None:
    """Settle the agent, or raise `Postponed` or `AwaitingDecision`. Its failure is its own."""
    run = frame.run
    if agent.config.tools and run.decisions.awaits(frame.at(agent)["path"]):
        raise AwaitingDecision
    run.journal.add(AgentActivated(**frame.at(agent), attempt=run.job.attempt))
    inputs = frame.inputs(agent)
    try:
        system = fill(agent.config.prompt, inputs.lookup)
    except MissingValue as error:
        frame.fail(agent, error)
        return
    awaited = [frame.result(step) for step in frame.plan.awaited_facts(agent.id)]
    turn = _Turn(frame, agent, system, inputs.input, inputs.messages, awaited)
    if run.earlier and await turn.has_other_memories():
        run.forget_answers(frame.at(agent)["path"])
    earlier = run.reusable(frame.at(agent)["path"], turn.recipe) if run.earlier else None
    if earlier and all(facts.reused or facts.outcome == "skipped" for facts in awaited):
        turn.reuse(earlier)
    else:
        heard = turn.senders + inputs.quoted + inputs.hiders
        await turn.take(frame.input_saw_pool or any(node.saw_pool for node in heard))
    await run.journal.commit(quietly=True)


@dataclass
class _Turn:
    frame: Frame
    agent: AgentNode
    system: str
    input: str
    senders: list[Checkpoint]
    awaited: list[Checkpoint]
    memories: list[Recalled] = field(default_factory=list)
    today: date | None = None
    prompt: Prompt | None = None
    note: str | None = None
    tool_use: ToolUse | None = None

    @property
    def conversation(self) -> Conversation | None:
        return None if self.frame.is_shielded(self.agent) else self.frame.run.conversation

    @property
    def recipe(self) -> str:
        return recipe_of(
            self.agent.config.model_dump_json(exclude_defaults=True),
            self.system,
            self.input,
            [(sender.path, sender.text) for sender in self.senders],
            [
                s.key
                for s in self.frame.read_scopes(self.agent)
                if s.pool_id != self.frame.run.scratch_id
            ],
            [facts.outcome for facts in self.awaited],
            *([self.conversation] if self.frame.run.job.conversation_id else []),
        )

    async def has_other_memories(self) -> bool:
        """Than in the run that this one retries. What runs have learned since does not count, or
        that run's own facts would always rule out reusing it."""
        run, path = self.frame.run, self.frame.at(self.agent)["path"]
        if (earlier := run.earlier.get(path)) is None:
            return False
        steps = (step for at, step in run.earlier.items() if at.partition(":")[0] == path)
        if await run.is_outdated(steps):
            return True
        with suppress(CortexError):  # Taking the turn reports it.
            found = await self._recalled(Source(kind="agent", name=self.agent.label))
            return any(
                (isinstance(it, Passage) or (isinstance(it, Memory) and it.source.kind != "agent"))
                and it.id not in earlier.recalled
                for it in found
            )
        return True

    def reuse(self, earlier: Checkpoint) -> None:
        complete = AgentComplete(
            **self.frame.at(self.agent),
            output=earlier.text,
            usage=Usage(),
            model=earlier.model or "",
            provider=earlier.provider,
            truncated=earlier.truncated,
            reused=True,
            cited=earlier.cited,
        )
        self.frame.settle(
            self.agent, complete, **dict(earlier) | {"usage": Usage(), "reused": True}
        )

    async def take(self, heard_pool: bool) -> None:
        frame, agent = self.frame, self.agent
        try:
            await self._recall()
            await self._note_the_day()
            reply = await self._ask_with_files()
            cited = await self._cited(reply.text)
        except CortexError as error:
            spent = self.tool_use.usage if self.tool_use else Usage()
            frame.fail(agent, error, usage=spent, **self._record())
            return
        self.note = self.note or (reply.fell_back and f"The fallback answered. {reply.fell_back}")
        said = {name: vars(reply)[name] for name in ("usage", "provider", "model", "truncated")}
        said["cited"] = cited
        results = [result for _, result in self.tool_use.results] if self.tool_use else []
        heard = [memory.id for result in self.senders + results for memory in result.found]
        frame.settle(
            agent,
            AgentComplete.model_validate({**frame.at(agent), "output": reply.text, **said}),
            text=reply.text,
            reasoning=reply.reasoning,
            recipe=self.recipe,
            saw_pool=heard_pool or bool(heard) or any(map(frame.run.is_shared, self.memories)),
            heard=heard,
            idle_tools=self.tool_use is not None and not self.tool_use.has_acted,
            **said | self._record(),
        )

    async def _cited(self, answer: str) -> list[UUID]:
        """Of the passages that it was given, itself or through the nodes before it."""
        given = [item.id for item in self.memories if isinstance(item, Passage)]
        given += (passage_id for sender in self.senders for passage_id in sender.cited)
        return await self.frame.run.memory.cited(answer, given) if given else []

    def _record(self) -> dict[str, Any]:
        return {
            "prompt": self.prompt and self.prompt.stored(),
            "recalled": [memory.id for memory in self.memories],
            "note": self.note,
        }

    async def _note_the_day(self) -> None:
        """Otherwise a model takes an old "this Friday" for the next one, and invents deadlines."""
        run = self.frame.run
        if (self.memories or self.agent.config.tools) and not self.frame.is_improvised:
            self.today = datetime.now(ZoneInfo(await run.time_zone())).date()

    async def _recall(self) -> None:
        frame = self.frame
        if frame.read_scopes(self.agent):
            self.memories = await self._recalled(frame.source(self.agent))
            facts = [item for item in self.memories if isinstance(item, Memory)]
            said = [item for item in self.memories if isinstance(item, Said)]
            read = [item for item in self.memories if isinstance(item, Passage)]
            frame.run.journal.add(
                MemoryRead(**frame.at(self.agent), memories=facts, messages=said, passages=read)
            )

    async def _recalled(self, reader: Source) -> list[Recalled]:
        frame, config = self.frame, self.agent.config
        if not (scopes := frame.read_scopes(self.agent)):
            return []
        earlier = [it.text for it in self.conversation.history] if self.conversation else []
        given = [self.input, *(sender.text for sender in self.senders)]
        # A follow-up such as "and the second one?" finds little by its own words.
        follows = earlier[-2:-1] if frame.run.job.history_of else []
        context = [*given, *follows, self.system]
        questions = dict.fromkeys(follows, EARLIER_WEIGHT) | dict.fromkeys(
            given[:MOST_QUESTIONS], 1
        )
        return await frame.run.memory.recall(
            Recall(
                scopes=scopes,
                query="\n".join(text[:QUERY_PART_CHARS] for text in context if text),
                questions={text: weight for text, weight in questions.items() if text.strip()},
                subject=frame.run.job.subject,
                limit=config.recall_limit,
                token_budget=config.recall_tokens,
                reader=reader,
                first=[id_ for stored in self.awaited for id_ in stored.answers],
                background=True,
                has_heard=[text for text in given + earlier if text],
                # With shared memory off, the pool must not come back in through private notes.
                pool_derived=frame.run.job.shared_memory,
            )
        )

    async def _ask_with_files(self) -> Reply:
        """Give as much of the files as should fit, and less for as long as the model objects."""
        run, place = self.frame.run, self.frame.at(self.agent)
        if self.frame.is_shielded(self.agent):
            return await self._ask(Selection([], 0))
        if run.files.missing:
            message = "A file has been deleted since the run was started, so the agent lacks it."
            run.journal.add(NodeNotice(**place, code="files_missing", message=message))
        if not run.files:
            return await self._ask(Selection([], 0))
        budget = await self._room_for_files()
        questions = {self.system: 0.5, **{s.text: 1.0 for s in self.senders}, self.input: 2.0}
        while True:
            with run.clock.paused():  # The first run to use a long file has it embedded.
                selection = await run.files.select(budget, questions, run.memory)
            if selection.note:
                self.note = selection.note
                run.journal.add(NodeNotice(**place, code="files_cut", message=selection.note))
            try:
                return await self._ask(selection)
            except RequestTooLarge:
                budget = min(budget, selection.tokens) // 2
                if budget < LEAST_FILE_TOKENS:
                    raise

    async def _room_for_files(self) -> int:
        gateway, bare = self.frame.run.gateway, self._compose(Selection([], 0))
        request = await self._request(bare)
        reply = request.max_tokens or (await gateway.provider_of(request)).usual_max_tokens
        taken = estimated_tokens(request.text) + (reply or USUAL_REPLY_TOKENS)
        taken += IMAGE_TOKENS * len(bare.images)
        return max(int(ROOM_USED * (await gateway.context_of(request) - taken)), LEAST_FILE_TOKENS)

    async def _ask(self, selection: Selection) -> Reply:
        config = self.agent.config
        self.prompt = self._compose(selection)
        request, place = await self._request(self.prompt), self.frame.at(self.agent)
        if config.tools:
            self.tool_use = ToolUse(self.frame, self.agent, self.recipe)
            return await self.tool_use.answer(request)
        if config.output_schema:
            return await ask_for_json(self.frame, place, request, config.output_schema)
        return await ask(self.frame, place, request)

    async def _request(self, prompt: Prompt) -> ChatRequest:
        config = self.agent.config
        options = {"temperature": config.temperature, "max_tokens": config.max_tokens}
        return await request_for(self.frame, config, prompt.messages(), **options)

    def _compose(self, selection: Selection) -> Prompt:
        frame, job = self.frame, self.frame.run.job
        messages = [(sender.author or sender.name, _quoted(sender)) for sender in self.senders]
        is_the_runs = self.input and self.input == job.input
        given = Quote(self.input, Reference(input=True)) if is_the_runs else self.input
        images = () if frame.is_shielded(self.agent) else frame.run.files.images
        blocks = compose(selection.blocks, self.memories, messages, given, job.subject, self.today)
        if schema := self.agent.config.output_schema:
            blocks.append([asking_for(schema)])
        if (conversation := self.conversation) is None:
            return Prompt(self.system, blocks, images)
        history = tuple(Message(said.role, said.text) for said in conversation.history)
        return Prompt(self.system, blocks, images, history, conversation.background)


def _quoted(sender: Checkpoint) -> str | Quote:
    """The cause of a failure is worded for its reader, so no step has stored that text."""
    return (
        sender.text if sender.kind == "cause" else Quote(sender.text, Reference(path=sender.path))
    )
