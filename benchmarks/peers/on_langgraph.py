"""Times a graph of streaming agents on LangGraph, with its Postgres checkpointer."""

import asyncio
import json
import sys
import time
from collections.abc import Awaitable, Callable
from itertools import pairwise
from typing import Annotated, Any, TypedDict
from uuid import uuid4

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from openai import AsyncOpenAI

Messages = list[dict[str, str]]
Ask = Callable[[str, Messages], Awaitable[str]]


class State(TypedDict):
    text: Annotated[str, lambda _, newer: newer]


def through_langchain(url: str, models: set[str]) -> Ask:
    clients = {model: ChatOpenAI(model=model, base_url=url, api_key="none") for model in models}

    async def ask(model: str, messages: Messages) -> str:
        return str((await clients[model].ainvoke(messages)).content)

    return ask


def through_sdk(url: str) -> Ask:
    client = AsyncOpenAI(base_url=url, api_key="none")

    async def ask(model: str, messages: Any) -> str:
        write, parts = get_stream_writer(), []
        stream = await client.chat.completions.create(model=model, messages=messages, stream=True)
        async for chunk in stream:
            if chunk.choices and (text := chunk.choices[0].delta.content):
                write(text)
                parts.append(text)
        return "".join(parts)

    return ask


def agent(ask: Ask, model: str, prompt: str) -> Callable[[State], Awaitable[State]]:
    async def turn(state: State) -> State:
        system, user = {"role": "system", "content": prompt}, {"role": "user"}
        return {"text": await ask(model, [system, user | {"content": state["text"]}])}

    return turn


def side_by_side(branches: list[list[Any]]) -> Any:
    graph = StateGraph(State)
    for number, nodes in enumerate(branches):
        names = [f"node{number}_{place}" for place in range(len(nodes))]
        for name, node in zip(names, nodes, strict=True):
            graph.add_node(name, node)
        for source, target in pairwise([START, *names, END]):
            graph.add_edge(source, target)
    return graph


async def measure(job: dict[str, Any]) -> list[float]:
    url, models = job["model_url"], {model for branch in job["branches"] for model in branch}
    ask = through_sdk(url) if job["bare_sdk"] else through_langchain(url, models)
    branches = [[agent(ask, model, job["prompt"]) for model in it] for it in job["branches"]]
    if job["subgraphs"]:
        branches = [[side_by_side([branch]).compile()] for branch in branches]
    async with AsyncPostgresSaver.from_conn_string(job["database_url"]) as saver:
        await saver.setup()
        graph, seconds = side_by_side(branches).compile(checkpointer=saver), []
        for _ in range(job["runs"]):
            began = time.perf_counter()
            stream = graph.astream(
                {"text": job["input"]},
                {"configurable": {"thread_id": str(uuid4())}},
                stream_mode="custom" if job["bare_sdk"] else "messages",
                subgraphs=job["subgraphs"],
            )
            pieces = len([piece async for piece in stream])
            seconds.append(time.perf_counter() - began)
            if pieces < job["tokens"]:
                sys.exit(f"LangGraph streamed {pieces} of {job['tokens']} tokens.")
        return seconds


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure(json.loads(sys.argv[1])))))
