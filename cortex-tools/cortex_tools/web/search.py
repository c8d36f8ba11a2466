"""Asking the providers in turn until one has results."""

import asyncio
import re
from dataclasses import dataclass
from html import unescape
from uuid import UUID

from pydantic import Field

from cortex_core.markdown import link, one_line
from cortex_core.settings import Settings
from cortex_core.text import counted, listed
from cortex_engine.tools.tool import (
    Arguments,
    BadArguments,
    Call,
    Link,
    NeedsSetup,
    Receipt,
    Tool,
    ToolError,
)
from cortex_tools.untrusted.filter import filtered_line
from cortex_tools.web.providers import PROVIDERS, Failed, Hit, SearchProvider

MOST_WORDS = 50  # Both are Brave's limits.
MAX_QUERY = 400
MAX_SNIPPET = 500
PAUSE = 0.5
WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]{1,2000}")
EMPHASIS = re.compile(r"</?(strong|b|em|mark)>", re.I)


@dataclass(frozen=True)
class Found:
    query: str
    provider: str
    hits: list[Hit]


class WebSearch:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._chain = {name: PROVIDERS[name] for name in settings.web_search_provider.split(",")}

    def missing(self) -> str | None:
        if not self._settings.web_search:
            return "Web search is switched off. An admin can set CORTEX_WEB_SEARCH=true."
        unset = [name for it in self._chain.values() if (name := it.unset(self._settings))]
        if len(unset) == len(self._chain):
            return f"Web search is not set up. An admin must set {' or '.join(unset)}."
        return None

    async def search(self, query: str, limit: int | None = None) -> Found:
        if need := self.missing():
            raise NeedsSetup(need)
        query = " ".join(query.split()[:MOST_WORDS])[:MAX_QUERY]
        limit = limit or self._settings.web_search_results
        failures, empty = [], None
        for name, provider in self._chain.items():
            try:
                hits = _tidied(await self._ask(provider, query, limit), limit)
            except Failed as cause:
                failures.append(f"{provider.title} ({cause})")
                continue
            if hits:
                return Found(query, name, hits)
            empty = Found(query, name, [])
        if empty is None:
            raise ToolError(f"The web search failed at {listed(failures)}.")
        return empty

    async def _ask(self, provider: SearchProvider, query: str, limit: int) -> list[Hit]:
        if unset := provider.unset(self._settings):
            raise Failed(f"{unset} is not set")
        retries = 0
        while True:
            try:
                return await provider.search(self._settings, query, limit)
            except Failed as failure:
                if not failure.may_pass or retries == self._settings.web_search_retries:
                    raise
            retries += 1
            await asyncio.sleep(PAUSE * retries)


def _tidied(hits: list[Hit], limit: int) -> list[Hit]:
    kept: dict[str, Hit] = {}
    for hit in hits:
        if len(kept) < limit and hit.url not in kept and WEB_ADDRESS.fullmatch(hit.url):
            title, snippet = (unescape(EMPHASIS.sub("", it)) for it in (hit.title, hit.snippet))
            kept[hit.url] = Hit(
                filtered_line(title) or hit.url, hit.url, filtered_line(snippet, MAX_SNIPPET)
            )
    return list(kept.values())


class WebQuery(Arguments):
    query: str = Field(max_length=2_000, description="A few words, as for a search engine.")
    limit: int | None = Field(default=None, ge=1, le=20, description="How many results at most.")


@dataclass(frozen=True)
class WebSearchTool(Tool[WebQuery]):
    web: WebSearch
    name = "web_search"
    title = "Search the web"
    description = "Search the web for current or checkable facts. Gives numbered sources."
    arguments = WebQuery
    personal = False

    async def missing(self, user_id: UUID) -> str | None:
        return self.web.missing()

    async def perform(self, call: Call, arguments: WebQuery) -> Receipt:
        if not arguments.query.strip():
            raise BadArguments("Say what to search the web for.")
        found = await self.web.search(arguments.query, arguments.limit)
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
