class LocalJudge:
    def __init__(self, nli, models):
        self._nli = nli

    async def rest_if_idle(self):
        await self._nli.stop_if_idle()
