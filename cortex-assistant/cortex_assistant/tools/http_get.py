from uuid import UUID

from yarl import URL

from cortex_assistant.http.calling import Exchange, Target
from cortex_assistant.kit import KitTool
from cortex_core.reach import read_url
from cortex_engine.tools.tool import Call, Proposal, Receipt, ToolError, filled_in

REDIRECTS = (301, 302, 303, 307, 308)
MOST_REDIRECTS = 5


class HttpGet(KitTool[Target]):
    name = "http_get"
    title = "Read from an API"
    description = "Make an HTTP GET request, and give the answer's text."
    arguments = Target
    personal = False
    uses_secrets = True
    url_argument = "url"

    async def may_read_unasked(self, owner_id: UUID, arguments: Target) -> bool:
        return await self._is_trusted(owner_id, arguments.address)

    async def propose(self, user_id: UUID, arguments: Target) -> Proposal[Target]:
        # The name is not resolved yet: looking it up would already tell its owner what it spells.
        question = f"Read this address at {arguments.address.host}?"
        return Proposal(question, arguments, filled_in(arguments.shown("GET")))

    async def perform(self, call: Call, arguments: Target) -> Receipt:
        exchange, url = Exchange(self.kit, call, arguments), arguments.address
        # Nobody has seen such an address, so it may not lead out of what is pre-approved.
        is_confined = call.is_composed and await self._is_trusted(call.owner_id, url)
        for _ in range(1 + MOST_REDIRECTS):
            answer = await exchange.send("GET", url)
            if answer.status < 300:
                return exchange.receipt("GET", answer)
            if answer.status not in REDIRECTS or "Location" not in answer.headers:
                raise ToolError(exchange.refusal("GET", answer))
            try:
                url = read_url(str(url.join(URL(answer.headers["Location"]))))
            except ValueError:
                raise ToolError(f"{url.host} redirected to something that is no address.") from None
            if is_confined and not await self._is_trusted(call.owner_id, url):
                raise ToolError(f"It redirects to {url.origin()}, which is not pre-approved.")
        raise ToolError(f"{arguments.address.host} redirected more than {MOST_REDIRECTS} times.")

    async def _is_trusted(self, owner_id: UUID, url: URL) -> bool:
        return await self.kit.http.is_preapproved(owner_id, "GET", str(url.origin()))
