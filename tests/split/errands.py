"""What goes on beside the runs of the fault test: a document, messages, a chat and an erasure."""

from cortex_testing.graphs import graph

DESK = graph("start desk out", memory={"desk": {}})
SAID_AT = "2026-03-14T09:00:00Z"  # With a time, a message that is sent twice is stored once.


class Errand:
    def __init__(self, client, canvas, number):
        self.client, self.canvas = client, canvas
        self.stays, self.leaves = f"S{number:04}X", f"L{number:04}X"
        self.document = f"/api/pools/{canvas}/documents/{self.stays}.md"
        self.replies = []

    async def go(self):
        for days in (30, 14):
            await self._ask("PUT", self.document, content=f"Parcel {self.stays} takes {days} days.")
        for subject in (self.leaves, self.stays):
            said = [{"role": "user", "content": self._fact(subject), "at": SAID_AT}]
            told = {"pool_id": self.canvas, "subject": subject, "messages": said}
            await self._ask("POST", "/api/memory/messages", json=told)
        await self._turn(self.leaves, f"Is {self.leaves} known?")
        await self._ask("DELETE", "/api/subjects", params={"subject": self.leaves})
        turns = [await self._turn(self.stays, f"Is {self.stays} {it}?") for it in ("one", "two")]
        for run_id in turns:
            self.replies.append([event async for event in self.client.events(run_id)][-1])

    async def check(self, model, server):
        person = self.client.person
        await person.learned(self.canvas)
        assert (await person.get(self.document))["version"] == 2
        passages = await person.recall(self.canvas, f"Parcel {self.stays} takes how many days?")
        assert [it for it in passages if self.stays in it] == [
            f"Parcel {self.stays} takes 14 days."
        ]

        assert await person.memories(self.canvas, subject=self.stays) == [self._fact(self.stays)]
        said = await person.messages(self.canvas, subject=self.stays)
        assert [it["role"] for it in said].count("user") == 3

        assert [it["type"] for it in self.replies] == ["EXECUTION_COMPLETE"] * 2
        second = [it for it in model.asked("desk") if it.user.endswith(f"Is {self.stays} two?")]
        history = [it["content"] for it in second[-1].body["messages"][1:-1]]
        assert history == [f"Is {self.stays} one?", "Noted."]

        for table in ("executions", "conversations", "memories", "memory_messages", "erasures"):
            assert not server.sql(f"SELECT 1 FROM cortex.{table} WHERE subject = %s", self.leaves)

    def _fact(self, subject):
        return f"Customer {subject} keeps bees."

    async def _turn(self, subject, text):
        """It does not wait, so an erasure meets a run at work, and a turn the one before it."""
        start = {"canvas_id": self.canvas, "input": text, "subject": subject}
        started = await self._ask(
            "POST",
            "/api/execution/start",
            json=start | {"conversation_id": subject},
            headers={"Idempotency-Key": text},
        )
        return started.json()["execution_id"]

    async def _ask(self, method, path, **options):
        """With patience: a request that it gave up on could still arrive, after the next one."""
        answer = await self.client.ask(method, path, timeout=None, **options)
        assert answer.is_success, answer.text
        return answer
