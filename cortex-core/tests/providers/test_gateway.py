"""The gateway against a loopback server that fails the way providers document."""

import socket

import pytest
from pydantic import BaseModel

from cortex_core.providers import errors
from cortex_core.providers.call import Refusal
from cortex_core.providers.chat import ChatRequest, Message
from cortex_testing.model import Refuse, Say
from cortex_testing.vendors import brain

KEY = "gsk_right"
HELLO = (Message("system", "agent"), Message("user", "Hello"))
PICTURE = (Message("system", "agent"), Message("user", "What?", ("data:image/png;base64,AAAA",)))


class Colour(BaseModel):
    name: str


@pytest.fixture
async def groq(gateway_with):
    return await gateway_with(groq_api_key=KEY)


@pytest.fixture
async def compatible(gateway_with, model):
    return await gateway_with(llm_base_url=model.base_url)


@pytest.fixture(params=["groq", "compatible"])
def gateway(request, groq, compatible):
    return groq if request.param == "groq" else compatible


async def reply_of(gateway, messages=HELLO, **options):
    pieces = []
    reply = await gateway.stream(ChatRequest(messages, **options), pieces.append, lambda wait: None)
    assert "".join(pieces) == reply.text
    return reply


async def test_a_reply_streams_with_its_usage(gateway, model):
    model.script(agent="Sipariş yarın 届きます 🙂")

    reply = await reply_of(gateway)

    assert (reply.text, reply.usage.total_tokens) == ("Sipariş yarın 届きます 🙂", 10)
    assert not reply.truncated


async def test_groq_gets_its_key_and_a_separate_model_for_memory(groq, model):
    model.script(agent=["Hi.", '{"name": "teal"}'])

    await reply_of(groq)
    await groq.ask(ChatRequest(HELLO), Colour)

    assert [(request.key, request.body["model"]) for request in model.requests] == [
        (KEY, "openai/gpt-oss-120b"),
        (KEY, "openai/gpt-oss-20b"),
    ]
    structured = model.requests[1].body
    assert not structured.get("stream")
    assert structured["response_format"]["json_schema"]["schema"]["additionalProperties"] is False


async def test_a_reply_that_hits_the_output_limit_says_so(gateway, model):
    model.script(agent=Say("As far as", end="length"))

    assert (await reply_of(gateway)).truncated


@pytest.mark.parametrize("failure", [Refuse(503), Refuse(498, "capacity_exceeded"), Say(end="cut")])
async def test_a_passing_fault_is_retried(groq, model, failure):
    model.script(agent=[failure, "Hi."])

    assert (await reply_of(groq)).text == "Hi."


async def test_retries_are_bounded(groq, model):
    model.script(agent=Refuse(500, message="Internal error"))

    with pytest.raises(errors.ModelError, match="Groq answered 500: Internal error"):
        await reply_of(groq)

    assert len(model.requests) == 3


@pytest.mark.parametrize("status", [413, 429])
async def test_a_request_above_the_allowance_is_retried_only_smaller(groq, model, status):
    message = "Request too large on tokens per minute (TPM): Limit 8000, Requested 8300."
    model.script(agent=[Refuse(status, "rate_limit_exceeded", message), "Hi."])

    await reply_of(groq, max_tokens=1000)

    assert [request.body["max_completion_tokens"] for request in model.requests] == [1000, 700]


async def test_a_request_that_cannot_shrink_enough_is_not_retried(groq, model):
    message = "Request too large on tokens per minute (TPM): Limit 8000, Requested 20000."
    model.script(agent=Refuse(413, "rate_limit_exceeded", message))

    with pytest.raises(errors.RequestTooLarge, match="shorten the input"):
        await reply_of(groq)

    assert len(model.requests) == 1


async def test_a_spent_allowance_moves_to_the_fallback_model(gateway_with, model):
    groq = await gateway_with(groq_api_key=KEY, fallback_model="openai/gpt-oss-20b")
    model.script(agent=[Refuse(429, message="Please try again in 1h2m3.5s."), "Hi."])

    assert (await reply_of(groq)).model == "openai/gpt-oss-20b"


async def test_an_unknown_model_is_named_with_the_setting_to_change(gateway_with, model):
    groq = await gateway_with(groq_api_key=KEY, model="llama-3.3-70b-versatile")

    with pytest.raises(errors.ModelNotFound, match=r"llama-3\.3-70b-versatile.*CORTEX_MODEL"):
        await reply_of(groq)

    assert len(model.requests) == 1


async def test_a_retired_vision_model_is_named_and_the_image_is_not_dropped(groq, model):
    model.script(agent=[Refuse(400, "model_decommissioned"), "I see nothing."])

    with pytest.raises(errors.ModelNotFound, match=r"qwen/qwen3\.8-27b.*CORTEX_VISION_MODEL"):
        await reply_of(groq, PICTURE)

    (request,) = model.requests
    assert request.user[1]["image_url"]["url"] == PICTURE[1].images[0]


async def test_an_image_without_a_vision_model_is_refused(compatible, model):
    with pytest.raises(errors.ModelNotFound, match="CORTEX_VISION_MODEL"):
        await reply_of(compatible, PICTURE)

    assert not model.requests


@pytest.mark.parametrize("end", ["error", "cut", "eof"])
async def test_a_stream_that_breaks_off_is_not_a_reply(gateway, model, end):
    model.script(agent=Say("Half an", end=end))

    with pytest.raises(errors.IncompleteReply):
        await reply_of(gateway)

    assert len(model.requests) == 1


async def test_a_wrong_key_gives_the_cure_and_not_the_key(groq, model):
    model.key = "gsk_other"

    for attempt in (reply_of(groq), groq.ask(ChatRequest(HELLO), Colour)):
        with pytest.raises(errors.KeyRejected, match="GROQ_API_KEY") as rejection:
            await attempt
        assert KEY not in f"{rejection.value} {rejection.value.__cause__}"


async def test_a_server_that_is_down_is_named(gateway_with):
    with socket.socket() as bound_but_deaf:
        bound_but_deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{bound_but_deaf.getsockname()[1]}"
        gateway = await gateway_with(llm_base_url=f"http://{address}/v1", model="any")

        with pytest.raises(errors.ModelUnreachable, match=f"{address}.*start it"):
            await reply_of(gateway)


async def test_an_address_without_v1_is_explained(gateway_with, model):
    gateway = await gateway_with(llm_base_url=model.origin)

    with pytest.raises(errors.ModelUnreachable, match="ends in /v1"):
        await reply_of(gateway)


async def test_a_parameter_that_the_server_rejects_is_replaced(compatible, model):
    message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    model.script(agent=[Refuse(400, "unsupported_parameter", message), "Hi."])

    await reply_of(compatible, max_tokens=50)

    retried = model.requests[1].body
    assert (retried.get("max_tokens"), retried["max_completion_tokens"]) == (None, 50)


async def test_a_malformed_answer_is_asked_for_again_but_not_for_ever(gateway, model):
    model.script(
        agent=["Teal!", '```json\n{"name": "teal"}\n```', Refuse(400, "json_validate_failed")]
    )

    assert await gateway.ask(ChatRequest(HELLO), Colour) == Colour(name="teal")
    with pytest.raises(errors.MalformedReply):
        await gateway.ask(ChatRequest(HELLO), Colour)

    assert len(model.requests) == 2 + 3


async def test_a_server_without_json_schema_gets_the_schema_in_words(compatible, model):
    model.script(agent=[Refuse(400, message="response_format is unavailable"), '{"name": "teal"}'])

    assert await compatible.ask(ChatRequest(HELLO), Colour) == Colour(name="teal")

    assert model.requests[1].body["response_format"] == {"type": "json_object"}
    assert '"name"' in _prompt(model.requests[1])


async def test_p1_a_deprecated_temperature_is_left_out_from_then_on(compatible, model):
    refusal = Refuse(400, message="`temperature` is deprecated for this model.")
    model.script(agent=lambda request: refusal if "temperature" in request.body else "Hi.")

    for _ in range(2):
        assert (await reply_of(compatible, temperature=0)).text == "Hi."

    assert len(model.requests) == 3


async def test_p2_anthropics_list_is_read_through_its_compatible_address(gateway_with, vendors):
    address = f"{vendors.origin}/anthropic/v1"
    gateway = await gateway_with(llm_base_url=address, llm_api_key=brain.KEY)

    assert (await gateway.memory_model()).name == "claude-sonnet-9"


async def test_p5_a_server_that_ignores_the_schema_is_shown_it(compatible, model):
    model.script(agent=lambda it: '{"name": "teal"}' if '"name"' in _prompt(it) else "Teal!")

    assert await compatible.ask(ChatRequest(HELLO), Colour) == Colour(name="teal")
    assert len(model.requests) == 1


def _prompt(request):
    return " ".join(message["content"] for message in request.body["messages"])


async def test_p8_memory_work_on_groq_has_room_to_reason(groq, model):
    await groq.write(ChatRequest(HELLO, max_tokens=20))

    assert model.requests[0].body["max_completion_tokens"] > 2_000


def test_p9_geminis_error_is_read_from_its_array_with_its_wait():
    body = b'[{"error": {"code": 429, "message": "Quota exceeded. Please retry in 44.5s."}}]'

    assert Refusal.read(None, 429, body).retry_after == 44.5


async def test_s5_a_model_that_left_a_tag_unopened_streams_no_more_thoughts(compatible, model):
    model.script(agent=["I could approve.</think>reject"] * 2 + ["No thoughts"])
    await compatible.stream(ChatRequest(HELLO), lambda text: None, lambda wait: None)

    assert [(await reply_of(compatible)).text for _ in range(2)] == ["reject", "No thoughts"]
