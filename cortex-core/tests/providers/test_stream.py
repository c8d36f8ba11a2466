import json

import pytest

from cortex_core.providers.call import Call, Refusal
from cortex_core.providers.chat import ChatRequest, Message
from cortex_core.providers.errors import IncompleteReply, ModelRefused
from cortex_core.providers.kinds.compatible import Compatible
from cortex_core.providers.protocols.stream import ReplyReader

CALL = Call(ChatRequest((Message("user", "12345678"),)), "m", "")


def events(*deltas, finish="stop", newline="\n"):
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    chunks.append({"choices": [{"delta": {}, "finish_reason": finish}]})
    lines = [": keep-alive", *(f"data: {json.dumps(c, ensure_ascii=False)}" for c in chunks)]
    return (newline * 2).join(lines).encode()


def read(stream, size=10**6, call=CALL):
    reader = ReplyReader(call, None, lambda text: None)
    for start in range(0, len(stream), size):
        reader.feed(stream[start : start + size])
    return reader.reply()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("size", [1, 3, 64])
def test_packets_may_split_lines_and_characters_anywhere(size, newline):
    stream = events({"content": "Ödeme "}, {"content": "計画\u2028🙂"}, newline=newline)

    assert read(stream, size).text == "Ödeme 計画\u2028🙂"


@pytest.mark.parametrize(
    ("pieces", "answer"),
    [
        (["<th", "ink>Hmm.</thi", "nk>\n\n", "Yes", "."], "Yes."),
        (["<", "b>Yes</b>"], "<b>Yes</b>"),
        (["Use <think> tags."], "Use <think> tags."),
        (["<"], "<"),
        (["I might approve.</th", "ink>\n", "reject"], "reject"),
        (["Close it with `</think>`."], "Close it with `</think>`."),
        (["Like <think>this</think> one."], "Like <think>this</think> one."),
    ],
)
def test_opening_thoughts_are_not_part_of_the_answer(pieces, answer):
    assert read(events(*({"content": piece} for piece in pieces))).text == answer


def test_reasoning_that_uses_up_the_limit_is_an_error():
    with pytest.raises(IncompleteReply, match="raise the limit"):
        read(events({"reasoning": "Hmm."}, finish="length"))


def test_usage_is_estimated_when_the_server_gives_none():
    usage = read(events({"content": "Four"})).usage

    assert (usage.prompt_tokens, usage.completion_tokens) == (2, 1)


@pytest.mark.parametrize(
    "payload", ['{"x_groq": {"error": "over capacity"}}', "[1]", '{"choices": [7]}', "{broken"]
)
def test_an_early_stop_or_a_garbled_chunk_is_a_refusal(payload):
    with pytest.raises(Refusal):
        read(f"data: {payload}\n\ndata: [DONE]\n\n".encode())


def test_p4_a_thought_signature_goes_back_with_its_call():
    extra = {"google": {"thought_signature": "c2ln"}}
    call = {"id": "a", "function": {"name": "f", "arguments": "{}"}, "extra_content": extra}
    reply = read(events({"tool_calls": [call]}))
    called = Message("assistant", "", calls=reply.calls, carried=reply.carried)

    body = Compatible("saved").body(Call(ChatRequest((called,)), "m", ""))

    assert body["messages"][0]["tool_calls"][0]["extra_content"] == extra


def test_p5_json_that_lm_studio_files_as_reasoning_is_the_answer():
    call = Call(ChatRequest(CALL.request.messages, schema={"type": "object"}), "m", "")

    assert read(events({"reasoning_content": '{"a": 1}'}), call=call).text == '{"a": 1}'


def test_p10_a_refusal_is_no_answer():
    with pytest.raises(ModelRefused, match="I cannot help"):
        read(events({"refusal": "I cannot help with that."}))


def test_p11_a_delta_may_be_a_list_of_typed_parts():
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm."}]}

    reply = read(events({"content": [thinking, {"type": "text", "text": "Yes"}]}, {"content": "."}))

    assert (reply.text, reply.reasoning) == ("Yes.", "Hmm.")
