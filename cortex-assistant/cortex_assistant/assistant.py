"""A turn: store the message, then let it decide a pending action or start a run of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self
from uuid import UUID

from cortex_assistant.context import Context
from cortex_assistant.latest import latest_in
from cortex_assistant.pending.decision import EDIT, ReadDecision, read_reply
from cortex_assistant.plan import Open, Plan, Routing
from cortex_assistant.planner.coordinator import Coordinator
from cortex_assistant.planner.start import start_run
from cortex_assistant.roles import Roles
from cortex_assistant.threads import repository
from cortex_assistant.threads.history import conversation_of
from cortex_assistant.threads.models import NewMessage, StoredThread, StoredTurn, Turn
from cortex_assistant.threads.replies import asking_about
from cortex_assistant.threads.service import LAST_TURN, Threads, take_back, title_from
from cortex_assistant.threads.turn_updates import Settler
from cortex_assistant.understanding import confirmations
from cortex_assistant.understanding.answers import answered
from cortex_core.db.notifications import Notifications
from cortex_core.errors import CortexError
from cortex_core.markdown import escaped
from cortex_core.outages import until_reachable
from cortex_core.providers.gateway import Gateway
from cortex_engine.approvals import repository as approvals
from cortex_engine.approvals.models import Decision, ListedApproval
from cortex_engine.approvals.service import AlreadyDecided, Approvals
from cortex_engine.conversations.history import MOST_TURNS
from cortex_engine.executions.ledger import ActionLog
from cortex_engine.tools.registry import Registry
from cortex_memory.models import Source
from cortex_tools.changes.errors import CannotUndo
from cortex_tools.kit import Kit
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.service import Canvases

MOST_WAIT_SECONDS = 600  # A run that no worker takes would hold the request for ever.
UNCLEAR = "I could not tell what you want, so nothing was done."
UNSEEN = "Please look at this first."
NOTHING_PENDING = "No action is waiting for your decision, so nothing was done."
DECISIONS = {"approve": "approve", "reject": "reject", "edit": "revise"}


@dataclass(frozen=True)
class Assistant:
    kit: Kit
    tools: Registry
    roles: Roles
    threads: Threads

    @classmethod
    def over(
        cls, kit: Kit, tools: Registry, gateway: Gateway, notifications: Notifications
    ) -> Self:
        settler = Settler(kit.db, notifications, ActionLog(kit.db, kit.memory))
        threads = Threads(kit.db, settler, kit.assistant_pools, Canvases(kit.db))
        return cls(kit, tools, Roles(gateway, kit.settings), threads)

    async def send(self, user: User, name: str, message: NewMessage, wait: bool) -> Turn:
        """Without `wait`, the turn comes back as soon as its run has been started or woken."""
        db = self.kit.db
        if message.time_zone:
            await self.kit.profiles.follow_browser(user.id, message.time_zone)
        thread = await repository.touch(db, user.id, name, title_from(message.text))
        if message.seen is None:  # Settling may ask something new, which nobody has read yet.
            last = await repository.turns_before(db, thread.id, LAST_TURN, 1)
            message = message.model_copy(update={"seen": last[0].approval_ids if last else []})
        await self.threads.settler.settle(thread)
        turn_id = await repository.add_turn(db, thread.id, message.text)
        earlier = await repository.turns_before(db, thread.id, turn_id, MOST_TURNS)
        try:
            await _Turn(self, user, thread, turn_id, message, earlier).take()
        except CortexError as error:
            await repository.change_turn(db, turn_id, reply=escaped(str(error)))
            raise
        # Its run outlasts an outage, so "try again" would have the person ask for it all twice.
        return await until_reachable(lambda: self._shown(thread, turn_id, wait))

    async def _shown(self, thread: StoredThread, turn_id: int, wait: bool) -> Turn:
        turn = await self.threads.settler.answered(thread, turn_id, MOST_WAIT_SECONDS * wait)
        return (await self.threads.shown(thread, [turn]))[0]


@dataclass(frozen=True)
class _Turn:
    assistant: Assistant
    user: User
    thread: StoredThread
    id: int
    message: NewMessage
    earlier: Sequence[StoredTurn]  # Newest first.

    async def take(self) -> None:
        kit, text = self.assistant.kit, self.message.text
        roles = self.assistant.roles.for_turn(self.user.id)
        now = datetime.now(await kit.profiles.time_zone(self.user.id))
        latest = await latest_in(self.assistant.threads.settler.actions, self.user.id, self.earlier)
        tools, is_local = self.assistant.tools, not await roles.can_plan()
        context = Context(kit, tools, roles, self.user.id, text, now, latest, is_local)
        pending = await self._pending()
        last = self.earlier[0] if self.earlier else None
        question = last.plan.open if last and last.plan else None
        verdict = confirmations.verdict_of(text) if confirmations.is_explicit(text) else None
        is_for_action = bool(verdict and last and last.approval_ids)
        answer = await answered(context, question) if question and not is_for_action else None
        edit = answer if answer and answer.action == EDIT else None
        in_view = self._in_view(pending) if edit or not answer else []
        if last and in_view and (reading := await read_reply(context, in_view, edit)):
            # A "yes" answers the last thing that was said, and only as this sender has seen it.
            seen = set(self.message.seen or ()) & set(last.approval_ids)
            if reading.meaning == "edit":  # It is shown again anyway.
                seen |= {it.id for it in in_view if it.id not in last.approval_ids}
            if reading.meaning != "unclear" and not {it.id for it in reading.approvals} <= seen:
                return await self._ask_again(UNSEEN, in_view)
            return await self._decide(reading)
        if verdict and pending and not answer:
            return await self._ask_again(UNSEEN, pending)

        if in_view:  # The message was found to be about something else.
            latest.specialist = None
        conversation = await conversation_of(kit, roles, self.thread, self.earlier[::-1], now)
        # "Send it" may be about a saved draft, and "cancel it" about a booked event.
        about = latest.draft if verdict == "approve" else latest.event
        if edit or (verdict and not (answer or about)):
            plan, routing = Plan(words=[NOTHING_PENDING]), Routing(planner="rules")
        else:
            plan, routing = await Coordinator(roles, context).plan(answer)
        if plan.undoes:
            plan = Plan(words=[await self._undo()]) + plan
        if in_view:  # It may have been meant for the draft.
            plan = plan.model_copy(update={"learn": ""})
        pool = await kit.assistant_pools.of(self.user.id)
        async with kit.db.acquire() as conn, conn.transaction():
            run_id = await start_run(
                conn, context, pool, self.thread.name, text, plan, conversation
            )
            columns = {"execution_id": run_id, "plan": plan, "routing": routing, "open": True}
            await repository.change_turn(conn, self.id, **columns)
        return None

    async def _undo(self) -> str:
        """Of the last turn that did or heard something."""
        by = Source(kind="person", name=self.user.label, user_id=self.user.id)
        for turn in self.earlier:
            if turn.execution_id and turn.plan and (turn.plan.steps or turn.plan.undoes):
                try:
                    return await take_back(self.thread, turn, self.assistant.kit.undoer, by)
                except CannotUndo as refusal:
                    return str(refusal)
        return "There is nothing to undo in this thread."

    async def _pending(self) -> list[ListedApproval]:
        ids = {approval_id for turn in self.earlier for approval_id in turn.approval_ids}
        asked = (
            await approvals.by_ids(self.assistant.kit.db, self.user.id, list(ids)) if ids else []
        )
        pending = (approval for approval in asked if approval.status == "pending")
        return sorted(pending, key=lambda approval: approval.created_at)

    def _in_view(self, pending: Sequence[ListedApproval]) -> list[ListedApproval]:
        """Those that were last asked about, unless the talk has turned to other work since."""
        for turn in self.earlier:
            if turn.approval_ids or (turn.plan and any(step.tool for step in turn.plan.steps)):
                return [it for it in pending if it.id in turn.approval_ids]
        return []

    async def _decide(self, reading: ReadDecision) -> None:
        db, run_id = self.assistant.kit.db, reading.approvals[0].execution_id
        if reading.meaning == "unclear":
            return await self._ask_again(
                reading.remark or UNCLEAR, reading.approvals, reading.routing, reading.open
            )
        decision = Decision.model_validate(
            {"decision": DECISIONS[reading.meaning], "arguments": reading.changes}
        )
        await repository.continue_run(db, self.id, run_id, reading.routing)
        try:
            for approval in reading.approvals:
                await Approvals(db, self.assistant.tools).decide(self.user, approval, decision)
        except AlreadyDecided:
            told_elsewhere = [it for it in await repository.of_run(db, run_id) if it.id != self.id]
            await repository.change_turn(
                db,
                self.id,
                reply="That had just been decided, so nothing more was done.",
                open=not any(turn.open or turn.reply is None for turn in told_elsewhere),
            )
        except CortexError as error:  # The tool does not take the change.
            await self._ask_again(
                f"Nothing was changed. {error}", reading.approvals, reading.routing
            )
        else:
            await repository.change_turn(db, self.id, open=True)

    async def _ask_again(
        self,
        why: str,
        pending: Sequence[ListedApproval],
        routing: Routing | None = None,
        question: Open | None = None,
    ) -> None:
        db, run_id = self.assistant.kit.db, pending[-1].execution_id
        of_run = [approval for approval in pending if approval.execution_id == run_id]
        routing = routing or Routing(planner="rules", decision="unclear")
        await repository.continue_run(db, self.id, run_id, routing)
        plan = question and Plan(open=question)
        ids: list[UUID] = [approval.id for approval in of_run]
        columns = {"reply": escaped(why), "asking": asking_about(of_run), "approval_ids": ids}
        await repository.change_turn(db, self.id, **columns, plan=plan, open=True)
