"""The search services. Each makes one attempt, and gives what it found as it came."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from cortex_core.outbound import proxy_for
from cortex_core.settings import Settings
from cortex_tools.json_request import Json, Query, Unanswered, exchange, new_session


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    snippet: str


class Failed(Exception):
    """Its text says why, as in "it timed out"."""

    def __init__(self, cause: str, may_pass: bool = True) -> None:
        super().__init__(cause)
        self.may_pass = may_pass


@dataclass(frozen=True)
class SearchProvider:
    title: str
    search: Callable[[Settings, str, int], Awaitable[list[Hit]]]
    unset: Callable[[Settings], str | None] = lambda _: None  # A variable that it still needs.


async def _scraped(engine: str, settings: Settings, query: str, limit: int) -> list[Hit]:
    def scrape() -> list[Hit]:
        from ddgs import DDGS
        from ddgs.engines import ENGINES
        from ddgs.exceptions import DDGSException, TimeoutException

        # Given no engine that it knows, the library would send the query to all that it has.
        if engine not in ENGINES["text"]:
            raise Failed("the ddgs library no longer reads it", may_pass=False)
        seconds = max(1, round(settings.web_search_timeout))
        client = DDGS(proxy=proxy_for(ENGINES["text"][engine].search_url), timeout=seconds)
        try:
            results = client.text(query, max_results=limit, backend=engine)
        except TimeoutException:
            raise Failed("it timed out") from None
        except DDGSException:
            raise Failed("it found nothing, or is blocking this server", may_pass=False) from None
        return _hits(results, "href", "body")

    return await asyncio.to_thread(scrape)


async def _brave(settings: Settings, query: str, limit: int) -> list[Hit]:
    key = settings.brave_api_key.get_secret_value().strip() if settings.brave_api_key else ""
    body = await _get(
        settings,
        f"{settings.brave_base_url}/res/v1/web/search",
        {"q": query, "count": limit},
        {"X-Subscription-Token": key},
        "check BRAVE_SEARCH_API_KEY",
    )
    web = body.get("web")
    return _hits(web.get("results") if isinstance(web, dict) else None, "url", "description")


async def _searxng(settings: Settings, query: str, limit: int) -> list[Hit]:
    url = f"{(settings.searxng_url or '').removesuffix('/search')}/search"
    cure = "check SEARXNG_URL, and that its settings list json under search.formats"
    body = await _get(settings, url, {"q": query, "format": "json"}, {}, cure)
    hits = _hits(body.get("results"), "url", "content")
    if not hits and body.get("unresponsive_engines"):
        raise Failed("its engines did not answer")
    return hits


PROVIDERS = {
    "duckduckgo": SearchProvider("DuckDuckGo", partial(_scraped, "duckduckgo")),
    "mojeek": SearchProvider("Mojeek", partial(_scraped, "mojeek")),
    "startpage": SearchProvider("Startpage", partial(_scraped, "startpage")),
    "brave": SearchProvider(
        "Brave", _brave, lambda settings: None if settings.brave_api_key else "BRAVE_SEARCH_API_KEY"
    ),
    "searxng": SearchProvider(
        "SearXNG", _searxng, lambda settings: None if settings.searxng_url else "SEARXNG_URL"
    ),
}


async def _get(
    settings: Settings, url: str, query: Query, headers: Mapping[str, str], cure: str
) -> Json:
    headers = {"Accept": "application/json", **headers}
    try:
        async with new_session(settings.web_search_timeout) as session:
            answer = await exchange(session, url, query=query, headers=headers)
    except Unanswered as cause:
        raise Failed(str(cause)) from None
    if answer.status == 429:
        raise Failed("it is limiting requests")
    if answer.status >= 500:
        raise Failed(f"it failed with status {answer.status}")
    if answer.status != 200 or answer.body is None:
        raise Failed(f"it gave no results, with status {answer.status}; {cure}", may_pass=False)
    return answer.body


def _hits(results: Any, url: str, snippet: str) -> list[Hit]:
    return [
        Hit(*(str(result.get(key) or "") for key in ("title", url, snippet)))
        for result in (results if isinstance(results, list) else ())
        if isinstance(result, dict)
    ]
