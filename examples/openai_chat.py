"""Hold a chat with the Customer Support canvas through the `openai` package."""

import os

from openai import OpenAI
from openai.types.chat import ChatCompletionMessageParam

from cortex_sdk import Cortex

with Cortex() as cortex:
    canvas = cortex.use_example("customer-support")

client = OpenAI(base_url=f"{os.environ['CORTEX_URL']}/v1", api_key=os.environ["CORTEX_API_KEY"])
messages: list[ChatCompletionMessageParam] = []
for text in ("I have two orders, 4417 and 5120.", "The second one is late. Which one is that?"):
    messages.append({"role": "user", "content": text})
    print(f"> {text}")
    reply = ""
    # `user` is the subject: what is learned is kept for this customer alone.
    for chunk in client.chat.completions.create(
        model=canvas.id, messages=messages, user="noor", stream=True
    ):
        reply += (piece := chunk.choices[0].delta.content or "")
        print(piece, end="", flush=True)
    print()
    messages.append({"role": "assistant", "content": reply})
