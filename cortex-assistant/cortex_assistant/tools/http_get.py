from yarl import URL

from cortex_assistant.http.calling import Exchange, Target
from cortex_assistant.kit import KitTool
from cortex_core.reach import read_url
from cortex_engine.tools.tool import Call, Receipt, ToolError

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

    async def perform(self, call: Call, arguments: Target) -> Receipt:
        exchange, url = Exchange(self.kit, call, arguments), arguments.address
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
        raise ToolError(f"{arguments.address.host} redirected more than {MOST_REDIRECTS} times.")
