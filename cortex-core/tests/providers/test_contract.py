"""What every kind of provider must do.

To run it on a real Ollama too, set CONTRACT_OLLAMA_URL, and CONTRACT_OLLAMA_MODEL to a model there
that can call tools.
"""

import os
from dataclasses import replace
from types import SimpleNamespace

import pytest

from cortex_core.providers import errors, trial
from cortex_core.providers.chat import ChatRequest, Message, ignore
from cortex_core.providers.kinds import KINDS
from cortex_core.providers.local import LocalEndpoint
from cortex_testing.vendors.anthropic import NEWEST
from cortex_testing.vendors.brain import KEY, MODELS, THOUGHT, Answer
from cortex_testing.vendors.chat_completions import OLLAMA_CONTEXT

REAL = ["real ollama"] if "CONTRACT_OLLAMA_URL" in os.environ else []
HOSTED = [kind for kind in KINDS if kind != "local"]
COUNT = ChatRequest((Message("user", "Count from one to twenty, in words."),), temperature=0)

every_kind = pytest.mark.parametrize("kind", [*KINDS, *REAL])
every_fake = pytest.mark.parametrize("kind", KINDS)


@pytest.fixture
def connect(gateway_with, vendors):
    async def start():
        return LocalEndpoint(f"{vendors.origin}/local/v1", KEY)

    status = SimpleNamespace(name=MODELS["local"], state="running")

    def connect(kind, **changes):
        if kind in REAL:
            url, model = (os.environ[f"CONTRACT_OLLAMA_{it}"] for it in ("URL", "MODEL"))
            choice = {"kind": "ollama", "base_url": url, "api_key": None, "model": model} | changes
        else:
            choice = vendors.choice(kind, **changes)
        return gateway_with(
            SimpleNamespace(start=start, status=lambda: status),
            llm_kind=choice["kind"],
            llm_base_url=choice["base_url"],
            llm_api_key=choice["api_key"],
            groq_api_key=choice["api_key"],
            model=choice["model"],
        )

    return connect


async def reply_of(gateway, request=COUNT, **changes):
    return await gateway.stream(replace(request, **changes), ignore, ignore)


@every_kind
async def test_a_reply_streams_in_pieces_and_is_counted(connect, kind):
    pieces = []

    reply = await (await connect(kind)).stream(COUNT, pieces.append, ignore)

    assert len(pieces) > 1
    assert "".join(pieces) == reply.text
    assert "three" in reply.text.lower()
    assert min(reply.usage.prompt_tokens, reply.usage.completion_tokens) > 10
    assert not reply.truncated


@every_kind
async def test_an_answer_at_the_output_limit_says_so(connect, kind):
    assert (await reply_of(await connect(kind), max_tokens=16)).truncated


@every_kind
async def test_memory_work_gets_json_that_fits(connect, kind):
    question = ChatRequest((Message("user", "What is the capital of France?"),), temperature=0)

    assert (await (await connect(kind)).ask(question, trial.Capital)).city == "Paris"


@every_kind
async def test_p3_p4_a_tool_is_called_and_its_result_is_taken(connect, kind):
    gateway, asked = await connect(kind), Message("user", "What is the weather in Oslo?")
    request = ChatRequest((asked,), temperature=0, functions=(trial.WEATHER,))

    first = await reply_of(gateway, request)
    [call] = first.calls
    called = Message("assistant", first.text, calls=first.calls, carried=first.carried)
    result = Message("tool", "Snow", call_id=call.id)
    second = await reply_of(gateway, request, messages=(asked, called, result))

    assert (call.name, "Oslo" in call.arguments) == ("get_weather", True)
    assert "snow" in second.text.lower()


@pytest.mark.parametrize("kind", [*HOSTED, *REAL])
async def test_p12_an_unknown_model_is_named(connect, kind):
    with pytest.raises(errors.ModelNotFound, match="no-such-model"):
        await reply_of(await connect(kind), model="no-such-model")


@pytest.mark.parametrize("kind", [*HOSTED, *REAL])
async def test_p8_the_trial_passes_a_good_set_up(connect, kind):
    gateway = await connect(kind)

    checked = await trial.check(gateway.client, await gateway.providers.default(), True)

    assert [it.message for it in checked.trials if not it.works] == []
    assert {it.feature for it in checked.trials} >= {"streaming", "structured_output", "tool_call"}


@pytest.mark.parametrize("kind", ["ollama", *REAL])
async def test_p6_ollama_is_sent_no_more_than_its_real_context(connect, kind):
    gateway = await connect(kind)
    context = await gateway.context_of(COUNT)

    with pytest.raises(errors.RequestTooLarge, match=f"{context:,}.*OLLAMA_CONTEXT_LENGTH"):
        await reply_of(gateway, messages=(Message("user", "word " * context),))

    assert kind in REAL or context == OLLAMA_CONTEXT


@every_fake
async def test_reasoning_is_kept_apart_and_counted(connect, kind):
    reply = await reply_of(await connect(kind))

    assert (reply.text, reply.reasoning) == ("One, two, three.", THOUGHT)
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens) == (1_000, 100)


@every_fake
async def test_a_rate_limit_and_a_passing_fault_are_waited_out(connect, vendors, kind):
    gateway, waits = await connect(kind), []
    vendors.failures = [429, 503]

    assert (await gateway.stream(COUNT, ignore, waits.append)).text == "One, two, three."
    assert (waits[0].reason, waits[0].seconds) == ("rate_limit", 0.01)


@every_fake
async def test_p10_a_filtered_or_broken_answer_is_no_reply(connect, vendors, kind):
    gateway = await connect(kind)
    for end, error in (("filtered", errors.ModelRefused), ("cut", errors.IncompleteReply)):
        vendors.next = Answer("One, two, three.", end=end)
        with pytest.raises(error):
            await gateway.stream(COUNT, lambda text: None, ignore)


@pytest.mark.parametrize("kind", [kind for kind in HOSTED if kind != "ollama"])
async def test_p2_a_wrong_key_is_called_that(connect, kind):
    with pytest.raises(errors.KeyRejected):
        await reply_of(await connect(kind, api_key="wrong"))


@pytest.mark.parametrize("kind", ["openai", "gemini", "compatible", "ollama"])
async def test_p7_the_default_is_a_current_chat_model(connect, kind):
    assert (await reply_of(await connect(kind, model=None))).model == MODELS[kind]


async def test_p1_a_claude_that_refuses_a_temperature_answers(connect):
    assert (await reply_of(await connect("anthropic", model=NEWEST))).text == "One, two, three."


@pytest.mark.parametrize(
    ("kind", "cost"),
    [
        ("anthropic", 0.003),
        ("openai", 0.003),
        ("local", 0),
        ("ollama", None),
        ("compatible", None),
    ],
)
async def test_a_reply_is_priced_only_where_the_price_is_known(connect, kind, cost):
    assert (await reply_of(await connect(kind))).usage.cost_usd == pytest.approx(cost)
