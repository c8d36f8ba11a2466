"""What to do when a provider says no: wait, change the request, or explain."""

import asyncio
import math
import random
import re
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from cortex_core.providers.call import TOOLS_WITH_REASONING, UNREACHABLE, Call, Refusal
from cortex_core.providers.chat import OnWait, Wait
from cortex_core.providers.errors import (
    AllowanceSpent,
    KeyRejected,
    MalformedReply,
    ModelError,
    ModelNotFound,
    ModelRefused,
    ModelUnreachable,
    RateLimited,
    RequestTooLarge,
)
from cortex_core.providers.provider import Provider

Result = TypeVar("Result")

MOST_RETRIES = 2
MOST_WAITS = 12
MOST_BLIND_WAITS = 4  # When the provider does not say how long to wait.
LONGEST_WAIT = 90.0  # A minute's allowance is back sooner; anything longer is the day's.
LONGEST_BACKGROUND_WAIT = 5.0  # Sat out once. Then the queue or a fallback takes over.
LEAST_OUTPUT = 64
TRANSIENT = {UNREACHABLE, 408, 409, 498}
BAD_GENERATION = {"json_validate_failed", "tool_use_failed"}
NO_MODEL = {"model_not_found", "model_decommissioned", "DeploymentNotFound"}
UNSUPPORTED = r"support|unknown|unrecogni[sz]ed|not permitted|deprecated"
OPTIONAL_PARAMETERS = ("max_tokens", "reasoning_effort", "stream_options", "temperature")


async def with_retries(
    provider: Provider, call: Call, send: Callable[[Call], Awaitable[Result]], on_wait: OnWait
) -> Result:
    tries: Counter[str] = Counter()

    def may(remedy: str, most: int) -> bool:
        tries[remedy] += 1
        return tries[remedy] <= most

    while True:
        try:
            return await send(call)
        except Refusal as refusal:
            told = refusal.retry_after
            if _too_large(refusal):
                remedy = _smaller(call, refusal) if may("shrink", MOST_RETRIES) else None
            elif _rate_limited(refusal) and told is not None and told > LONGEST_WAIT:
                remedy = _with_fallback(provider, call)
            elif _rate_limited(refusal):
                remedy = None
                if may("wait", _most_waits(call, told)):
                    await _wait_out(provider, told or 2.0 ** (tries["wait"] - 1), on_wait)
                    remedy = call
            elif _transient(refusal) and may("retry", MOST_RETRIES):
                await asyncio.sleep(random.uniform(0.2, 0.4) * 2 ** tries["retry"])
                remedy = call
            else:
                remedy = _simpler(call, refusal)
            if remedy is None:
                raise explain_call(provider, call, refusal) from refusal
            call = remedy


def _most_waits(call: Call, told: float | None) -> int:
    if call.background or call.request.fallback:
        return int((told or 0) <= LONGEST_BACKGROUND_WAIT)
    return MOST_BLIND_WAITS if told is None else MOST_WAITS


def explain_call(provider: Provider, call: Call, refusal: Refusal) -> ModelError:
    who = provider.label
    missing = refusal.status == 404 and "model" in refusal.message.lower()
    if refusal.code == "DeploymentNotFound":
        return ModelNotFound(
            f"{who} has no deployment called {call.model}; give the deployment's name, not its "
            f"model's, {call.where_to_change}."
        )
    if refusal.code in ("content_filter", "content_policy_violation"):
        return ModelRefused(f"{who} would not take the prompt: {refusal.message}.")
    if refusal.code in NO_MODEL or missing:
        what = "has retired" if refusal.code == "model_decommissioned" else "does not offer"
        return ModelNotFound(
            f"{who} {what} the model {call.model}; choose another {call.where_to_change}."
        )
    if _too_large(refusal):
        return RequestTooLarge(
            f"The request is too large for {call.model}; shorten the input or the prompt, or "
            f"choose a larger model {call.where_to_change}. {who} said: {refusal.message}."
        )
    if _rate_limited(refusal):
        seconds = refusal.retry_after or 60.0
        if seconds > LONGEST_WAIT:
            return AllowanceSpent(f"{who} has no allowance left for {call.model}.", seconds)
        return RateLimited(f"{who} keeps limiting {call.model}; try again in a minute.", seconds)
    if refusal.code in BAD_GENERATION:
        return MalformedReply(f"{call.model} kept giving answers in the wrong form; try another.")
    return explain(provider, refusal)


def explain(provider: Provider, refusal: Refusal) -> ModelError:
    """Explain the failures that have nothing to do with the model asked for."""
    who = provider.label
    if refusal.status == 401 or refusal.code == "invalid_api_key":
        where = provider.where_to_change(provider.key_variable)
        what = "rejected the API key" if provider.api_key else "needs an API key"
        return KeyRejected(f"{who} {what}; enter a valid one {where}.")
    if refusal.status == UNREACHABLE:
        cure = provider.unreachable_cure
        return ModelUnreachable(f"{who} did not answer ({refusal.message}); {cure}.")
    if refusal.status < 400 or refusal.status in (404, 405):
        usual = f"is usually {provider.usual_url}" if provider.usual_url else "usually ends in /v1"
        return ModelUnreachable(
            f"{who} has no such API at {provider.base_url}; correct the address, which {usual}, "
            f"{provider.where_to_change(provider.url_variable)}."
        )
    return ModelError(f"{who} answered {refusal.status}: {refusal.message}.")


def _too_large(refusal: Refusal) -> bool:
    phrases = (
        r"request too large|context (length|size|window)|context_(length|size)|prompt is too long"
    )
    phrases += "|exceeds the maximum number of tokens"
    said = f"{refusal.code} {refusal.message}"
    return refusal.status == 413 or bool(re.search(phrases, said, re.IGNORECASE))


def _rate_limited(refusal: Refusal) -> bool:
    return refusal.status == 429 and refusal.code != "insufficient_quota"


def _transient(refusal: Refusal) -> bool:
    return refusal.status in TRANSIENT or refusal.status >= 500 or refusal.code in BAD_GENERATION


async def _wait_out(provider: Provider, seconds: float, on_wait: OnWait) -> None:
    message = f"{provider.label} is rate-limiting. Going on in {math.ceil(seconds)} s."
    on_wait(Wait("rate_limit", message, seconds))
    try:
        # The jitter keeps agents that were stopped together from returning together.
        await asyncio.sleep(seconds + random.uniform(0, 0.25))
    finally:
        on_wait(None)


def _smaller(call: Call, refusal: Refusal) -> Call | None:
    """Ask for less output, if that can be enough. The prompt is never cut behind a user's back."""
    if call.request.max_tokens is None:
        return None
    sizes = re.search(r"Limit (\d+),.*?Requested (\d+)", refusal.message)
    excess = int(sizes[2]) - int(sizes[1]) if sizes else 0
    smaller = call.request.max_tokens - excess if excess > 0 else call.request.max_tokens // 2
    if smaller < LEAST_OUTPUT:
        return None
    return replace(call, request=replace(call.request, max_tokens=smaller))


def _with_fallback(provider: Provider, call: Call) -> Call | None:
    fallback = provider.fallback_model
    if fallback in (None, call.model) or call.request.has_images:
        return None
    return replace(call, model=str(fallback), where_to_change="with CORTEX_FALLBACK_MODEL")


def _simpler(call: Call, refusal: Refusal) -> Call | None:
    """Do without an optional feature that the server names in its refusal."""
    if refusal.status not in (400, 422) or refusal.code in NO_MODEL:
        return None
    if (
        call.request.schema
        and call.json_mode
        and re.search("response_format|json|schema", refusal.message, re.I)
    ):
        return replace(call, json_mode="json_object" if call.json_mode == "json_schema" else None)
    if not re.search(UNSUPPORTED, refusal.message, re.I):
        return None
    named = {name for name in OPTIONAL_PARAMETERS if name in refusal.message}
    if call.request.functions and "reasoning_effort" in named and "none" in refusal.message:
        named = {TOOLS_WITH_REASONING}
    return replace(call, unsupported=call.unsupported | named) if named - call.unsupported else None
