"""A worker's share in triggers: firing schedules, and what follows a triggered run."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass

from cortex_core.db.connection import CONNECTION_LOST
from cortex_core.db.notifications import Notifications
from cortex_core.errors import Away
from cortex_engine.triggers.delivering import Deliveries
from cortex_engine.triggers.firing import Firing
from cortex_engine.triggers.models import TOPIC

log = logging.getLogger(__name__)

LOOK_SECONDS = 1.0


@dataclass(frozen=True)
class Duty:
    notifications: Notifications
    firing: Firing
    deliveries: Deliveries

    async def tick(self) -> None:
        """DBOS has one worker call this at the top of each minute."""
        await _carefully(self.firing.fire_due())

    async def run(self) -> None:
        tasks: set[asyncio.Task[None]] = set()
        woken = asyncio.Event()
        woken.set()  # A schedule may have been missed while Cortex was away.
        try:
            with self.notifications.subscribe(TOPIC, woken.set):
                while True:
                    if woken.is_set():
                        woken.clear()
                        await self.tick()
                    await _carefully(self.deliveries.begin_due(tasks))
                    await _carefully(self.deliveries.alerts.send_due())
                    if tasks:
                        done, tasks = await asyncio.wait(
                            tasks, timeout=LOOK_SECONDS, return_when=asyncio.FIRST_COMPLETED
                        )
                        await asyncio.gather(*map(_carefully, done))
                    else:
                        with suppress(TimeoutError):
                            await asyncio.wait_for(woken.wait(), LOOK_SECONDS)
        finally:
            for task in tasks:
                task.cancel()


async def _carefully(work: Awaitable[None]) -> None:
    try:
        await work
    except (Away, *CONNECTION_LOST):
        pass  # It is still due, and is tried again.
    except Exception:
        log.exception("Seeing to triggers failed")
