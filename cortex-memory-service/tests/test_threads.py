import asyncio
from threading import Event

from cortex_memory.threads import Threads, is_queued_work


async def test_a_backlog_of_queued_work_leaves_a_thread_for_a_recall():
    threads, release = Threads("test", 2), Event()

    async def queued():
        is_queued_work.set(True)
        return await threads.run(release.wait, 10)

    backlog = asyncio.gather(queued(), queued(), queued())
    await asyncio.sleep(0)
    await threads.run(release.set)

    assert await backlog == [True, True, True]
    await threads.close()
