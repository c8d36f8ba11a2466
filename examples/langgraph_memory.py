"""Give a LangGraph agent its memory from Cortex: recall before it answers, and store afterwards.

The agent's model is any that speaks OpenAI's dialect. Set OPENAI_API_KEY, OPENAI_MODEL and, for a
server of your own, OPENAI_BASE_URL.
"""

import os
from typing import TypedDict

from langgraph.graph import START, StateGraph
from openai import OpenAI

from cortex_sdk import Cortex

cortex, model = Cortex(), OpenAI()
pool = cortex.create_pool("LangGraph example")


class Turn(TypedDict, total=False):
    customer: str
    question: str
    recalled: list[str]
    answer: str


def recall(turn: Turn) -> Turn:
    found = cortex.recall(pool.id, turn["question"], subject=turn["customer"])
    return {"recalled": [item.text for item in found]}


def answer(turn: Turn) -> Turn:
    prompt = "\n".join(["What you remember:", *turn["recalled"], "", turn["question"]])
    done = model.chat.completions.create(
        model=os.environ["OPENAI_MODEL"], messages=[{"role": "user", "content": prompt}]
    )
    return {"answer": done.choices[0].message.content or ""}


def remember(turn: Turn) -> Turn:
    said = [("user", turn["question"]), ("assistant", turn["answer"])]
    messages = [{"role": role, "content": text} for role, text in said]
    cortex.add_messages(pool.id, messages, subject=turn["customer"])
    return {}


steps = StateGraph(Turn).add_sequence([recall, answer, remember])
agent = steps.add_edge(START, "recall").compile()

agent.invoke({"customer": "noor", "question": "I am allergic to walnuts."})
print(agent.invoke({"customer": "noor", "question": "What am I allergic to?"})["answer"])
