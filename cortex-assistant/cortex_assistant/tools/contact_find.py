from pydantic import Field

from cortex_assistant.contacts import find_address
from cortex_assistant.kit import KitTool
from cortex_engine.tools.tool import Arguments, Call, Receipt


class Who(Arguments):
    name: str = Field(min_length=1, max_length=300, description='A name, or "my manager"')


class ContactFind(KitTool[Who]):
    name = "contact_find"
    title = "Find an address"
    description = "Find a person's email address. The result is only the address, fit for `to`."
    arguments = Who

    async def perform(self, call: Call, arguments: Who) -> Receipt:
        return Receipt(summary=await find_address(self.kit, call.user_id, arguments.name))
