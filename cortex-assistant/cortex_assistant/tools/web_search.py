from uuid import UUID

from pydantic import Field

from cortex_assistant.kit import KitTool
from cortex_core.markdown import link, one_line
from cortex_core.text import counted
from cortex_engine.tools.tool import Arguments, BadArguments, Call, Link, Receipt


class WebQuery(Arguments):
    query: str = Field(max_length=2_000, description="A few words, as for a search engine.")
    limit: int | None = Field(default=None, ge=1, le=20, description="How many results at most.")


class WebSearchTool(KitTool[WebQuery]):
    name = "web_search"
    title = "Search the web"
    description = "Search the web for current or checkable facts. Gives numbered sources."
    arguments = WebQuery
    personal = False

    async def missing(self, user_id: UUID) -> str | None:
        return self.kit.web.missing()

    async def perform(self, call: Call, arguments: WebQuery) -> Receipt:
        if not arguments.query.strip():
            raise BadArguments("Say what to search the web for.")
        found = await self.kit.web.search(arguments.query, arguments.limit)
        count = len(found.hits)
        return Receipt(
            summary=f"{counted(count, 'web result').capitalize()} for “{found.query}”.",
            details="\n".join(
                f"{number}. {link(hit.title, hit.url)}"
                + (f": {one_line(hit.snippet)}" if hit.snippet else "")
                for number, hit in enumerate(found.hits, 1)
            ),
            links=[Link(title=hit.title, url=hit.url) for hit in found.hits],
            data={"provider": found.provider, "results": [vars(hit) for hit in found.hits]},
        )
