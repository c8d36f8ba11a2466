from contextlib import AsyncExitStack

import pytest

from cortex_core.db.connection import open_database
from cortex_core.db.migrate import migrate
from cortex_core.db.notifications import Notifications
from cortex_core.keys import Keys
from cortex_core.providers.gateway import open_gateway
from cortex_core.settings import Settings
from cortex_testing.postgres import new_database


@pytest.fixture(scope="session")
def gateway_database(postgres_url):
    with new_database(postgres_url) as url:
        yield url


@pytest.fixture
async def gateway_with(gateway_database, model):
    await migrate(gateway_database)
    async with AsyncExitStack() as stack:
        db = await stack.enter_async_context(open_database(gateway_database))

        def make(local=None, **given):
            settings = Settings.model_construct(groq_base_url=model.origin, **given)
            opened = open_gateway(db, Notifications(), settings, Keys("secret"), local)
            return stack.enter_async_context(opened)

        yield make
