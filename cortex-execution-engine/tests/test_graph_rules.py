"""Seeded random graphs with branches, retries, error edges and approvals, against the rules."""

import asyncio
import re
from random import Random

import pytest

from cortex_testing.graphs import cases, graph
from cortex_testing.model import Refuse, Say

ROUTES = cases(lucky=("contains", "lucky"), big=("gt", 5))
CAUSE = "(cause)"
WORDS = ["lucky", "9", "2", "plain", None]  # None fails the agent, and "plain" a branch.


class World:
    def __init__(self, seed):
        random = Random(seed)
        kinds = random.choices(
            ["agent", "route", "gate", "out"], [5, 2, 2, 2], k=random.randint(3, 14)
        )
        self.names = [f"{kind}{number:02}" for number, kind in enumerate([*kinds, "out"])]
        self.senders = {}
        for place, name in enumerate(self.names):
            earlier = ["start", *(n for n in self.names[:place] if not n.startswith("out"))][-5:]
            self.senders[name] = [
                (sender, random.choice(["lucky", "big", "else"]) if "route" in sender else None)
                for sender in random.sample(earlier, min(len(earlier), random.randint(1, 3)))
            ]
        self.words = {name: random.choice(WORDS) for name in self.names if "agent" in name}
        self.approved = {name: random.random() < 0.7 for name in self.names if "gate" in name}
        self.retries = {name: random.randint(0, 2) for name in self.words}
        self.stumbles = {name: random.choice([0, 0, 1, 2]) for name in self.words}  # Fail first.
        for name, senders in self.senders.items():
            is_end = name.startswith(("agent", "out"))  # So no branch has to read a cause.
            for place, (sender, _) in enumerate(senders):
                if sender.startswith(("agent", "route")) and is_end and random.random() < 0.4:
                    senders[place] = (sender, "error")
        edges = [edge for senders in self.senders.values() for edge in senders]
        self.handled = {sender for sender, case in edges if case == "error"}
        self.delays = {name: random.random() / 50 for name in self.names}

    def drawing(self):
        paths = [
            f"{sender}:{case} {name}" if case else f"{sender} {name}"
            for name, senders in self.senders.items()
            for sender, case in senders
        ]
        config = {name: {"retry": {"times": n, "seconds": 0}} for name, n in self.retries.items()}
        return graph(
            *paths, config=config | {name: ROUTES for name in self.names if "route" in name}
        )

    def calls(self, name):
        needed = self.stumbles[name] + 1 if self.words[name] else 99
        return min(needed, self.retries[name] + 1)

    def script(self):
        return {
            name: [Refuse(400)] * self.stumbles[name]
            + [Say(word, word_seconds=self.delays[name]) if word else Refuse(400)]
            for name, word in self.words.items()
        }

    def expected(self):
        results = {"start": ("completed", "7", None)}
        for name in self.names:
            results[name] = self._result(name, results)
        return {name: results[name][:2] for name in self.names}

    def _result(self, name, results):
        incoming = [(*results[sender], case) for sender, case in self.senders[name]]
        if any(outcome == "stopped" for outcome, *_ in incoming):
            return "stopped", "", None
        live = [
            CAUSE if case == "error" else text
            for outcome, text, took, case in incoming
            if outcome != "skipped" and took == case
        ]
        text = "\n\n".join(filter(None, live))
        if not live or not (text or "agent" in name):
            return "skipped", "", None
        failure = "failed", "", "error" if name in self.handled else None
        if "agent" in name:
            succeeds = self.words[name] and self.stumbles[name] <= self.retries[name]
            return ("completed", self.words[name], None) if succeeds else failure
        if "gate" in name and not self.approved[name]:
            return "stopped", "", None
        if "route" not in name:
            return "completed", text, None
        numbers = [int(word) for word in text.split() if word.isdigit()]
        if "lucky" in text:
            return "completed", text, "lucky"
        if not numbers:
            return failure
        return "completed", text, "big" if numbers[0] > 5 else "else"


def plain(text):
    return re.sub("“\\w+” failed: .*", CAUSE, text)


@pytest.mark.parametrize("seed", range(40))
async def test_every_node_settles_once_as_the_rules_say(maya, model, seed):
    world = World(seed)
    model.script(world.script())
    run_id = await maya.start(await maya.create_canvas(world.drawing()), "7")

    async def decide(approval):
        await asyncio.sleep(world.delays[approval["path"]])  # Before or after the run has paused.
        await maya.decide(approval, "approve" if world.approved[approval["path"]] else "reject")

    def on_event(event):
        if event["type"] == "APPROVAL_REQUESTED":
            people.create_task(decide(event["approval"]))

    async with asyncio.TaskGroup() as people:
        run = await maya.watch(run_id, until=on_event)

    expected = world.expected()
    steps = await maya.steps(run_id)
    assert {
        path: (step["outcome"], plain(step["text"]) if step["outcome"] == "completed" else "")
        for path, step in steps.items()
    } == expected
    ran = [name for name in world.words if expected[name][0] in ("completed", "failed")]
    assert sorted(request.system for request in model.requests) == sorted(
        name for name in ran for _ in range(world.calls(name))
    )
    assert [event["seq"] for event in run.events] == list(range(1, len(run.events) + 1))
    outputs = {outcome for name, (outcome, _) in expected.items() if name.startswith("out")}
    failed = outputs == {"skipped"} and any(outcome == "failed" for outcome, _ in expected.values())
    assert run.last["type"] == ("EXECUTION_ERROR" if failed else "EXECUTION_COMPLETE")
