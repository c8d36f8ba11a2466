"""A worker's loops for triggers: firing schedules, delivering results and mailing alerts."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass

from cortex_core.db.notifications import Notifications
from cortex_core.outages import tried_again_later
from cortex_core.tasks import first_of
from cortex_engine.triggers.deliveries import Deliveries
from cortex_engine.triggers.launcher import Launcher
from cortex_engine.triggers.models import TOPIC

LOOK_SECONDS = 1.0


@dataclass(frozen=True)
class TriggerLoops:
    notifications: Notifications
    launcher: Launcher
    deliveries: Deliveries

    async def tick(self) -> None:
        """DBOS has one worker call this at the top of each minute."""
        await _carefully(self.launcher.fire_due())

    async def run(self) -> None:
        """Side by side, so that a slow mail server or schedule holds up nothing else."""
        await first_of(self._fire(), self._deliver(), self._mail())

    async def _fire(self) -> None:
        woken = asyncio.Event()
        with self.notifications.subscribe(TOPIC, woken.set):
            while True:  # At once too: a schedule may have been missed while Cortex was away.
                woken.clear()
                await self.tick()
                await woken.wait()

    async def _deliver(self) -> None:
        tasks: set[asyncio.Task[None]] = set()
        try:
            while True:
                await _carefully(self.deliveries.begin_due(tasks))
                if tasks:
                    done, tasks = await asyncio.wait(
                        tasks, timeout=LOOK_SECONDS, return_when=asyncio.FIRST_COMPLETED
                    )
                    await asyncio.gather(*map(_carefully, done))
                else:
                    await asyncio.sleep(LOOK_SECONDS)
        finally:
            for task in tasks:
                task.cancel()

    async def _mail(self) -> None:
        while True:
            await _carefully(self.deliveries.alerts.send_due())
            await asyncio.sleep(LOOK_SECONDS)


async def _carefully(work: Awaitable[None]) -> None:
    with tried_again_later("Work on triggers"):
        await work
