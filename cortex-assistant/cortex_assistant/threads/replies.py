"""A reply is put together from a run's receipts. A model's words are only ever its answer."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from cortex_assistant.plan import Plan, PlanStep
from cortex_assistant.threads.models import StepStatus
from cortex_core.markdown import escaped, link, one_line, quoted
from cortex_engine.approval import Approval
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.executions.ledger import Action
from cortex_engine.executions.models import Execution
from cortex_engine.tools.claims import claims_action, without_claims

DEEDS = {
    "gmail_send": "sent",
    "calendar_create": "booked",
    "calendar_move": "moved",
    "calendar_cancel": "taken off the calendar",
}
NO_ACTION = "Nothing was booked, sent or changed: I took no action in this reply."
UNVERIFIED = (
    "I could not verify this against any source. Check with a professional or an official source "
    "before you rely on it."
)
UNCHECKED = "This answer was not checked on the web, and may be out of date."
EMPTY = "The model gave an empty answer. Try again, or choose another in Settings."
POSTPONED = "The model's allowance is spent. I will answer here when it is back."
HOW_TO_DECIDE = "Say “confirm” or “cancel”, or tell me what to change."
YES_OR_NO = "Say “yes” to go ahead, or “no” to keep the event."
# Things that a reply tells once, besides its steps.
WORDS, ENDING, WAITING = ":words", ":ending", ":waiting"


@dataclass(frozen=True)
class RunState:
    """A run that has ended, or waits."""

    plan: Plan
    run: Execution
    done: dict[str, Checkpoint]
    actions: dict[str, Action]
    pending: Sequence[Approval]

    @property
    def outcomes(self) -> dict[str, StepStatus]:
        asking = {approval.node_id for approval in self.pending}
        unsettled: StepStatus = "pending" if self.run.status == "waiting" else "stopped"
        return {
            step.id: self.done[step.id].outcome
            if step.id in self.done
            else ("asking" if step.id in asking else unsettled)
            for step in self.plan.steps
        }

    def news(self, reported: Collection[str]) -> dict[str, str]:
        """What has not been told yet, by step."""
        told = {WORDS: "\n\n".join(map(escaped, self.plan.words))}
        for step in self.plan.steps:
            begun_or_due = step.id in self.actions or step.tool in DEEDS
            if step.id in self.done or (self.run.status != "waiting" and begun_or_due):
                told[step.id] = "\n\n".join(filter(None, self._about(step)))
        failed = any(done.outcome == "failed" for done in self.done.values())
        if self.run.error and not (failed and "failed: " in self.run.error):
            told[ENDING] = escaped(self.run.error)
        if self.run.status == "waiting" and not self.pending:
            told[WAITING] = POSTPONED
        return {key: text for key, text in told.items() if key not in reported}

    def _about(self, step: PlanStep) -> Iterator[str]:
        if step.tool is None:
            yield from self._answer(step, self.done[step.id])
            return
        action = self.actions.get(step.id)
        nothing = f"Nothing was {DEEDS[step.tool]}." if step.tool in DEEDS else ""
        if action is None:  # It was skipped or stopped, and what caused that says why.
            yield nothing
        elif action.receipt is None:
            stopped = f"“{step.title}” was cut short, and may or may not have gone through."
            yield escaped(stopped) if action.status == "unknown" else ""
        elif action.status == "rejected" and step.tool == "calendar_cancel":
            yield "The event stays on your calendar."  # "Cancelled" would read as the opposite.
        elif action.status == "rejected":
            yield f"Cancelled. {nothing or escaped(f'“{step.title}” was not done.')}"
        elif action.status == "done":
            yield _receipt(step, action) if step.shown else ""
        elif not step.optional:
            lead = f"**{step.heading}** was unavailable." if step.heading else nothing
            yield f"{lead * (action.status == 'failed')} {escaped(action.receipt.summary)}".strip()

    def _answer(self, step: PlanStep, done: Checkpoint) -> Iterator[str]:
        if done.outcome == "completed" and not done.text.strip():
            yield EMPTY
        if not step.shown:
            yield escaped(done.text) if done.outcome == "failed" else ""
            return
        sources = [self.actions[source] for source in step.after if source in self.actions]
        read = [action for action in sources if action.status == "done"]
        if done.outcome == "failed":  # What it was to answer from is better than nothing.
            yield escaped(done.text)
            yield from (_receipt(step, action) for action in read)
        if done.outcome != "completed":
            return
        acted = any(a.effect == "outside" and a.status == "done" for a in self.actions.values())
        if self.plan.guarded and not acted and claims_action(done.text):
            yield from (without_claims(done.text).strip(), NO_ACTION)
        else:
            yield done.text + "…" * done.truncated
        searches = [action for action in sources if action.tool == "web_search"]
        links = [one for action in searches if action.receipt for one in action.receipt.links]
        if links:
            lines = (f"{n}. {link(one.title, one.url)}" for n, one in enumerate(links, start=1))
            yield "Sources:\n\n" + "\n".join(lines)
        elif self.plan.high_stakes or searches:
            yield UNVERIFIED if self.plan.high_stakes else UNCHECKED


def _receipt(step: PlanStep, action: Action) -> str:
    receipt = action.receipt
    assert receipt is not None
    if action.tool == "memory_update" and receipt.found:
        old, new = (line.removeprefix("- ") for line in receipt.details.split("\n"))
        return f"Changed what I remember from “{old}” to “{new}”"
    heading = f"**{step.heading}** · " if step.heading else ""
    if step.memory_ids is not None:
        lines = zip(receipt.found, receipt.details.split("\n"), strict=False)
        told = "\n".join(line for one, line in lines if one.id in step.memory_ids)
        return f"{heading}What I remember about then:\n\n{told}" if told else ""
    links = [link(one.title, one.url) for one in receipt.links if "](" not in receipt.details]
    parts = (heading + escaped(receipt.summary), receipt.details, " · ".join(links))
    return "\n\n".join(filter(None, parts))


def asking_about(pending: Sequence[Approval]) -> str:
    cancels = any(approval.tool == "calendar_cancel" for approval in pending)
    how = YES_OR_NO if cancels else HOW_TO_DECIDE
    return "\n\n".join([*map(_question, pending), how]) if pending else ""


def _question(approval: Approval) -> str:
    short = [field for field in approval.fields if "\n" not in field.value]
    lines = [f"- {one_line(field.label)}: {one_line(field.value)}" for field in short]
    lines += [f"- Assumed: {one_line(assumption)}" for assumption in approval.assumptions]
    long = [quoted(field.value) for field in approval.fields if field not in short]
    yet = f"Nothing is {DEEDS.get(approval.tool or '', 'done')} yet."
    return "\n\n".join(
        filter(None, [f"{yet} {escaped(approval.message)}", "\n".join(lines), *long])
    )
