"""The local judge on the real inference model. The chat model's odds are given."""

import asyncio
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from cortex_core.settings import Settings
from cortex_memory.conflicts import local_judge, nli
from cortex_memory.conflicts.names import differ_in_every_name
from cortex_memory.store.conflict_checks import Check

HOME, MOVED = "Ravi lives in Tartu.", "Ravi moved to Porto."


class Odds:
    def __init__(self, clash=0.9, exclusive=0.9, change=0.0):
        self.asked = 0
        self._odds = {
            local_judge.RELATION.instructions: {"changed": 0, "disagree": clash},
            local_judge.BOTH.instructions: {"no": exclusive},
            local_judge.CHANGE.instructions: {"yes": change},
        }

    async def choose(self, request, options):
        self.asked += 1
        return dict.fromkeys(options, 0.0) | self._odds[request.messages[0].text]


@pytest.fixture
async def inference():
    model = nli.Nli(Settings().cache, lambda _: None)
    yield model
    await model.stop()


async def verdict(inference, odds, a, b):
    now = datetime.now(UTC)
    check = Check(1, "scope", uuid4(), 1, a, now, uuid4(), 1, b, now, True, 0.8, None, False)
    return await local_judge.LocalJudge(inference, odds).judge(check)


async def test_only_possible_clashes_reach_the_chat_model(inference):
    odds = Odds()
    settled = {
        ("Refunds take five days.", "A refund takes 5 days."): "same",
        ("Ravi has a pet.", "Ravi has a parrot."): "compatible",
        ("Velden University is in Lyon.", "Velden Institute is in Oslo."): "compatible",
    }

    assert {pair: (await verdict(inference, odds, *pair)).relation for pair in settled} == settled
    assert odds.asked == 0


async def test_the_chat_models_odds_decide_a_possible_clash(inference):
    clash = await verdict(inference, Odds(), HOME, "Ravi lives in Lisbon.")
    change = await verdict(inference, Odds(change=0.95), HOME, MOVED)
    several = await verdict(inference, Odds(0.1, 0.1), "Ines speaks Polish.", "Ines speaks Dutch.")
    doubtful = await verdict(inference, Odds(0.6, 0.7, 0.95), "他住在北京。", "他搬到了上海。")

    assert (clash.relation, clash.sure) == ("contradiction", True)
    assert (change.relation, change.sure) == ("update", True)
    assert several.relation == "compatible"
    assert (doubtful.relation, doubtful.sure) == ("update", False)


@pytest.mark.parametrize(
    ("a", "b", "apart"),
    [
        ("Order 81 shipped on Monday.", "Order 82 shipped on Friday.", True),
        ("The head of Alder College is Tim Roe.", "The head of Alder Academy is Joy Lim.", True),
        ("The head of Alder College is Tim Roe.", "The head of Alder College is Joy Lim.", False),
        ("Emeka Strand lives in Oslo.", "Emeka lives in Bergen.", False),
        ("The review is on Monday at 3.", "The review is on Tuesday at 4.", False),
        ("Kai leads the audit.", "Zoe leads the audit.", False),
    ],
)
def test_one_sentence_with_other_names_throughout_needs_no_model(a, b, apart):
    assert differ_in_every_name(a, b) == apart


async def test_the_inference_model_leaves_memory_when_idle_and_comes_back(inference, monkeypatch):
    monkeypatch.setattr(nli, "IDLE_SECONDS", -1)
    pair = ("A man is eating pizza.", "A man eats something.")
    [before], [beside] = await asyncio.gather(*(inference.infer([it]) for it in (pair, pair[::-1])))
    process = inference._process
    await inference.stop_if_idle()

    assert process.returncode is not None
    assert await inference.infer([pair]) == [before]
    assert before.entailment > 0.9 > beside.entailment


@pytest.mark.parametrize(
    ("b", "sure"),
    [
        ("The head of Alder College is Joy Lim.", True),
        ("Joy Lim leads Alder College.", True),
        ("The head of Birch College is Tim Roe.", False),
    ],
)
async def test_a_fact_is_replaced_only_where_the_names_agree(inference, b, sure):
    found = await verdict(inference, Odds(0.99, 0.99), "The head of Alder College is Tim Roe.", b)

    assert (found.relation != "compatible" and found.sure) == sure
