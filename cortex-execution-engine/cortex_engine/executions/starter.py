"""From a request to a queued run: what it is about, whether it can run, and storing it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from typing import Any
from uuid import UUID, uuid4

import asyncpg

from cortex_core.db.connection import Connection, Database
from cortex_core.errors import CortexError, InvalidRequest, NotFound
from cortex_core.text import listed, read_id
from cortex_core.zones import zone_named
from cortex_engine.executions import queue, repository, turns
from cortex_engine.executions.models import Execution, Given, Order, RunRequest
from cortex_engine.executions.repository import Key
from cortex_engine.executions.service import StillRunning
from cortex_engine.executions.trials import Trial
from cortex_engine.graph.blueprint import Blueprint, Blueprints
from cortex_engine.graph.consent import ConsentNeeded
from cortex_engine.graph.models import Graph, TriggerConfig
from cortex_engine.graph.problems import MOST_REPORTED, InvalidGraph, MissingPart, Problem, about
from cortex_engine.graph.variable_problems import lost_node_problems
from cortex_engine.usage.budgets import Budgets
from cortex_memory.models import ANONYMOUS
from cortex_workspace.accounts.models import User
from cortex_workspace.attachments import org_access
from cortex_workspace.attachments.models import Attachment
from cortex_workspace.attachments.service import Attachments
from cortex_workspace.canvases import presence
from cortex_workspace.canvases.models import StoredCanvas

MAX_RUN_CHARACTERS = 20_000_000


class KeyReused(CortexError):
    status = 409
    code = "idempotency_key_reused"

    def __init__(self) -> None:
        super().__init__("This Idempotency-Key started a different run. Use a new key.")


class NoVisionModel(InvalidRequest):
    code = "no_vision_model"


@dataclass(frozen=True)
class Starter:
    db: Database
    blueprints: Blueprints
    attachments: Attachments
    most_unfinished: int

    async def start(
        self,
        user: User,
        canvas: StoredCanvas,
        request: RunRequest,
        key_text: str | None,
        caller_id: UUID | None = None,
    ) -> UUID:
        """Store the run and queue it, or give the run that this key has already started.

        `caller_id` is a key for this canvas alone, whose holder counts as an outsider.
        """
        written = request.model_dump_json(exclude_defaults=True).encode()
        written += caller_id.bytes if caller_id else b""
        key = Key(key_text, sha256(canvas.id.bytes + written).digest()) if key_text else None
        if earlier := await self._started_with(user, key):
            return earlier
        if caller_id:
            await self.attachments.require_sent_by(caller_id, request.attachment_ids or [])
            request = request.model_copy(update={"subject": outsiders_subject(request.subject)})
        blueprint = await self.blueprint(user, canvas)
        order = await self.order(user, blueprint, request, caller_id=caller_id)
        await self.require_room(user, blueprint, 1)
        async with self.storing(not (order.for_org or order.conversation_id)) as conn:
            if await store(conn, blueprint, order, key):
                return order.id
        if twin := await self._started_with(user, key):
            return twin
        raise NotFound("canvas")

    async def retry(
        self, user: User, canvas: StoredCanvas, earlier: Execution, original_graph: bool
    ) -> UUID:
        """Run the same input again. The worker reuses each answer whose node is unaffected."""
        order = await repository.order_of(self.db, earlier.id)
        if order is None:
            raise NotFound("run")
        if earlier.summary is None:
            raise StillRunning
        if order.comparison_id:
            raise InvalidRequest("This run is half of a comparison. Compare again instead.")
        if order.trial and (order.batch_id or order.trial.only):
            raise InvalidRequest("This run is part of a trial. Start that again instead.")
        if original_graph:
            blueprint = await self.blueprints.draw(user, canvas, order.graph, order.pipelines)
        else:
            blueprint = await self.blueprint(user, canvas)
        self.check_files(blueprint, await self.attachments.open(user, order.attachment_ids))
        # What was private stays so, since the retry has its input and reuses its answers.
        changes = ordered_from(user, blueprint, order.for_org and blueprint.stays_in_org)
        if order.batch_id and order.for_org != changes["for_org"]:
            raise InvalidRequest("The canvas now reaches outside its org. Start a new batch.")
        if original_graph and order.consent:  # A later yes was about a later drawing.
            changes["consent"] = order.consent
        changes["said_at"] = order.said_at or earlier.created_at
        again = order.model_copy(update={"retry_of": earlier.id, **changes})
        await self.require_room(user, blueprint, 1)
        async with self.storing() as conn:
            if not await store(conn, blueprint, again):
                raise StillRunning  # Another retry of its row in the batch.
            if again.batch_id:
                await queue.admit(conn, again.batch_id)
        return again.id

    async def problems(self, user: User, canvas: StoredCanvas, graph: Graph) -> list[Problem]:
        """Why pressing Run would be refused."""
        try:
            await self.order(user, await self.blueprints.draw(user, canvas, graph), RunRequest())
        except InvalidGraph as error:
            return error.problems
        except InvalidRequest as error:  # About the files, which are the trigger's.
            trigger = [graph.trigger.id] if graph.trigger else []
            return [Problem(message=str(error), node_ids=trigger)]
        return list(islice(lost_node_problems(graph), MOST_REPORTED))

    async def blueprint(self, user: User, canvas: StoredCanvas) -> Blueprint:
        return await self.blueprints.draw(user, canvas, Graph.model_validate(canvas.graph))

    async def order(
        self, user: User, blueprint: Blueprint, request: RunRequest, **more: Any
    ) -> Order:
        sample = blueprint.graph.trigger_config
        files = await self.files(user, blueprint, request)
        self.check_files(blueprint, files)
        return Order(
            **ordered_from(user, blueprint, blueprint.stays_in_org),
            input=sample.input if request.input is None else request.input,
            subject=_subject_of(request, sample),
            shared_memory=request.shared_memory,
            time_zone=zone_named(request.time_zone) if request.time_zone else None,
            attachment_ids=[file.id for file in files],
            conversation_id=request.conversation_id,
            trial=Trial() if request.trial else None,
            **more,
        )

    async def files(self, user: User, blueprint: Blueprint, given: Given) -> list[Attachment]:
        if given.attachment_ids is not None:
            ids = [read_id(text, "attachment") for text in given.attachment_ids]
            return await self.attachments.open(user, ids)
        graph, canvas = blueprint.graph, blueprint.canvas
        sample = graph.trigger_config
        if graph.trigger is None or sample.subject not in (None, _subject_of(given, sample)):
            return []  # The trigger's files are about its subject, and this run is not.
        found = await self.attachments.find(user, sample.attachment_ids)
        if canvas.org_id is None and canvas.role != "owner":  # Only the drawing is shared.
            return list(found.values())
        missing = set(sample.attachment_ids) - found.keys()
        if canvas.org_id:  # Pressing Run must not hand over a file that someone else named.
            saved = org_access.held_by(canvas.graph) & found.keys()
            missing |= saved - (await self.attachments.find(user, saved, canvas.org_id)).keys()
        if missing:
            whose = "was not given to this org" if canvas.org_id else "is not yours"
            fault = f"{{}} holds a file that is gone, or that {whose}. Remove it."
            raise MissingPart([about([graph.trigger], fault)])
        return [found[file_id] for file_id in dict.fromkeys(sample.attachment_ids)]

    def check_files(self, blueprint: Blueprint, files: Sequence[Attachment]) -> None:
        if sum(file.characters for file in files) > MAX_RUN_CHARACTERS:
            raise InvalidRequest(
                f"The files hold more than {MAX_RUN_CHARACTERS:,} characters. Leave some out."
            )
        images = [f"“{file.name}”" for file in files if file.kind == "image"]
        for provider in blueprint.providers if images else ():
            if not (provider.vision_model or provider.sees_images):
                raise NoVisionModel(
                    f"Agents need a vision model to see {listed(images)}; {provider.vision_cure}."
                )
            if (most := provider.most_images) and len(images) > most:
                raise InvalidRequest(f"{provider.label} takes {most} images at most. Remove some.")

    async def require_room(self, user: User, blueprint: Blueprint, runs: int) -> None:
        """In the budgets, and in the person's queue."""
        canvas_id = blueprint.canvas.id
        owners = (blueprint.reached[it].owner_id for it in (canvas_id, *blueprint.pipelines))
        await Budgets(self.blueprints.providers).check(canvas_id, owners)
        await queue.require_room(self.db, user.id, runs, self.most_unfinished)

    @asynccontextmanager
    async def storing(self, one_statement: bool = False) -> AsyncIterator[Connection]:
        try:
            async with (
                self.db.acquire() as conn,
                nullcontext() if one_statement else conn.transaction(),
            ):
                yield conn
        except asyncpg.ForeignKeyViolationError:  # It was deleted just now.
            raise NotFound("canvas") from None

    async def _started_with(self, user: User, key: Key | None) -> UUID | None:
        earlier = await repository.by_key(self.db, user.id, key.text) if key else None
        if key and earlier and earlier[1] != key.request_hash:
            raise KeyReused
        return earlier[0] if earlier else None


def outsiders_subject(named: str | None) -> str:
    """What a stranger says is kept apart, since every run can recall what has no subject."""
    if named and named.startswith(ANONYMOUS):
        raise InvalidRequest(f"A subject cannot begin with “{ANONYMOUS}”.")
    return named or f"{ANONYMOUS}{uuid4().hex}"


def _subject_of(given: Given, sample: TriggerConfig) -> str | None:
    # The trigger's subject belongs to the trigger's input. Someone else's words are never
    # filed under the sample customer.
    return given.subject or (sample.subject if given.input is None else None)


def ordered_from(user: User, blueprint: Blueprint, for_org: bool) -> dict[str, Any]:
    """The fields of a new `Order` that do not depend on what it is about."""
    return {
        "id": uuid4(),
        "user_id": user.id,
        "canvas_id": blueprint.canvas.id,
        "graph": blueprint.graph,
        "pipelines": blueprint.pipelines,
        "pools": blueprint.pools(for_org),
        "for_org": for_org,
        "consent": blueprint.consent,
    }


def again_as_trial(user: User, blueprint: Blueprint, earlier: Order, trial: Trial) -> Order:
    """A trial about what a past run was about. If that was private, so is this."""
    about = {"input", "subject", "shared_memory", "attachment_ids", "time_zone"}
    return Order(
        **ordered_from(user, blueprint, earlier.for_org and blueprint.stays_in_org),
        **earlier.model_dump(include=about),
        conversation=earlier.conversation if earlier.history_of is None else None,
        trial=trial.model_copy(update={"earlier_id": earlier.id, "past_turn": earlier.history_of}),
    )


async def store(
    conn: Connection, blueprint: Blueprint, order: Order, key: Key | None = None
) -> bool:
    if order.consent and (order.batch_id or order.trial):
        raise ConsentNeeded(order.consent)
    if order.conversation_id and not order.retry_of:
        order = await turns.join(conn, order)
    stored = await repository.insert(conn, order, key)
    if stored and order.conversation_key and not order.batch_id:
        await turns.admit(conn, order.conversation_key)
    if stored and order.for_org and (org_id := blueprint.canvas.org_id):
        await org_access.lend(conn, order.user_id, order.attachment_ids, org_id)
        await presence.announce(conn, order.canvas_id)
    return stored
