"""A plain yes or no decides at once, and a model reads the rest. Doubt approves nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from cortex_assistant.context import Context
from cortex_assistant.pending.edits import FIELDS, changes_in
from cortex_assistant.plan import Open, Reading, Routing, Unsure, Unusable
from cortex_assistant.understanding import confirmations
from cortex_assistant.understanding.fallback import command_in
from cortex_assistant.understanding.quotes import Said
from cortex_assistant.understanding.replies import DECISION
from cortex_core.days import NoSuchTime
from cortex_core.errors import CortexError
from cortex_engine.approvals.models import ListedApproval

Meaning = Literal["approve", "reject", "edit", "unclear"]

EDIT = "edit"
EDITS = ("reword", "change")
VERDICTS: dict[str, Meaning] = {"approve": "approve", "discard": "reject"}
SEVERAL = "Several actions are waiting. Say “confirm all” or “cancel all”, or use their buttons."
MOST_WORDS_IN_A_YES = 10


@dataclass(frozen=True)
class ReadDecision:
    routing: Routing
    approvals: Sequence[ListedApproval]  # Those that it is about.
    changes: dict[str, Any] = field(default_factory=dict)
    remark: str | None = None  # Why it is unclear.
    open: Open | None = None

    @property
    def meaning(self) -> Meaning:
        return self.routing.decision or "unclear"

    def meant(self, meaning: Meaning, **more: Any) -> "ReadDecision":
        return replace(self, routing=self.routing.model_copy(update={"decision": meaning}), **more)


async def read_reply(
    context: Context, pending: Sequence[ListedApproval], edit: Reading | None = None
) -> ReadDecision | None:
    """None if the message is about something else. `edit` is one that the message completes."""
    unclear = ReadDecision(Routing(planner="llm", decision="unclear"), pending)
    if edit:
        return await _edited(context, unclear, edit)
    if verdict := confirmations.verdict_of(context.message):
        plain = ReadDecision(Routing(planner="rules"), pending)
        if len(pending) > 1 and not confirmations.means_all(context.message):
            return plain.meant("unclear", remark=SEVERAL)
        return plain.meant(verdict)
    said = Said.of(context.message)
    try:
        return await _by_model(context, pending, said)
    except (CortexError, Unusable) as error:
        if command_in(said, context.now):
            return None
        routing = Routing(planner="rules", decision="unclear", fallback_reason=str(error))
        return ReadDecision(routing, pending, remark=f"Nothing was changed. {error}")


async def _by_model(
    context: Context, pending: Sequence[ListedApproval], said: Said
) -> ReadDecision | None:
    """The model is not shown the action's text, which may come from a mail."""
    tool = pending[-1].tool or ""
    fields = [name for name in DECISION.choices["change"] if name in FIELDS.get(tool, ())]
    form = DECISION.only({**DECISION.choices, "change": fields})
    kind = "event" if tool.startswith("calendar_") else "email"
    heard = await form.fill(context.models, said.own, f"[{kind}]")
    if heard.choice == "other":
        if heard.is_surer_than(context.kit.settings.planner_confidence):
            return None
        # In doubt the editing goes on, since an edit is shown before anything is done.
        edits = form.only({it: form.choices[it] for it in (*EDITS, "wait")})
        heard = await edits.fill(context.models, said.own, f"[{kind}]")
    routing = Routing(planner="llm", decision="unclear", confidence=heard.confidence)
    unclear = ReadDecision(routing, pending)
    if heard.choice in EDITS:
        is_edit = sum(heard.odds.get(it, 0) for it in EDITS) / (sum(heard.odds.values()) or 1)
        if heard.odds and is_edit < context.kit.settings.planner_confidence:
            return unclear
        values = dict(heard.values)
        if heard.choice == "reword" or ("text" in values and not said.dictates):
            values.pop("text", None)
            values["reword"] = context.message
        edit = Reading(
            specialist="chat", action=EDIT, text=said.stated, values=said.restored(values)
        )
        return await _edited(context, unclear, edit)
    if len(pending) > 1:
        return replace(unclear, remark=SEVERAL)
    is_plain = len(said.own.split()) <= MOST_WORDS_IN_A_YES and not said.quotes
    is_sure = heard.is_surer_than(context.kit.settings.confirmation_confidence)
    if is_plain and is_sure and not confirmations.has_doubt(said.own):
        return unclear.meant(VERDICTS.get(heard.choice, "unclear"))
    return unclear


async def _edited(context: Context, unclear: ReadDecision, edit: Reading) -> ReadDecision:
    fitting = [it for it in unclear.approvals if edit.values.keys() & FIELDS.get(it.tool or "", ())]
    if len(fitting) > 1:
        return replace(unclear, remark=SEVERAL)
    try:
        changes = await changes_in(context, fitting[0], edit) if fitting else {}
    except Unsure as unsure:
        return replace(unclear, remark=f"Nothing is changed yet. {unsure}", open=unsure.about(edit))
    except (CortexError, NoSuchTime, Unusable) as error:
        return replace(unclear, remark=f"Nothing was changed. {error}")
    if not changes:
        return replace(unclear, remark="Nothing was changed: I could not tell what to change.")
    return unclear.meant("edit", approvals=fitting, changes=changes)
