"""Support turns on LangGraph with Mem0: each recalls, answers and learns. Gives turns a second."""

import asyncio
import json
import sys
import time
from pathlib import Path
from typing import Any, TypedDict

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import END, START, StateGraph
from mem0 import AsyncMemory
from psycopg_pool import AsyncConnectionPool

from benchmarks.peers.same_embedder import SameEmbedder

CONNECTIONS = 10


class State(TypedDict):
    customer: str
    said: str
    reply: str


def open_memory(job: dict[str, Any]) -> Any:
    store = {"connection_string": job["database_url"], "embedding_model_dims": job["dimensions"]}
    reached = {"api_key": "none", "openai_base_url": job["model_url"]}
    memory = AsyncMemory.from_config(
        {
            "vector_store": {"provider": "pgvector", "config": store | {"maxconn": CONNECTIONS}},
            "llm": {"provider": "openai", "config": reached | {"model": job["memory_model"]}},
            "embedder": {"provider": "openai", "config": reached},
        }
    )
    memory.embedding_model = SameEmbedder(Path(job["embedder"]))
    return memory


async def measure(job: dict[str, Any]) -> float:
    memory = open_memory(job)
    model = ChatOpenAI(
        model=job["model"], base_url=job["model_url"], api_key="none", streaming=True
    )

    async def answer(state: State) -> dict[str, str]:
        found = await memory.search(state["said"], filters={"user_id": state["customer"]}, top_k=8)
        known = "\n".join(hit["memory"] for hit in found["results"])
        reply = await model.ainvoke([("system", f"{job['prompt']}\n{known}"), state["said"]])
        return {"reply": str(reply.content)}

    async def learn(state: State) -> None:
        turns = [("user", state["said"]), ("assistant", state["reply"])]
        messages = [{"role": role, "content": text} for role, text in turns]
        if len((await memory.add(messages, user_id=state["customer"]))["results"]) != 1:
            sys.exit("Mem0 did not learn the turn's fact.")

    drawing = StateGraph(State).add_sequence([answer, learn])
    drawing.add_edge(START, "answer").add_edge("learn", END)
    options = {"autocommit": True, "prepare_threshold": 0}
    async with AsyncConnectionPool(
        job["database_url"], max_size=CONNECTIONS, kwargs=options
    ) as pool:
        await (saver := AsyncPostgresSaver(pool)).setup()
        graph = drawing.compile(checkpointer=saver)

        async def talk(customer: str, messages: list[str]) -> None:
            for said in messages:
                state = State(customer=customer, said=said, reply="")
                await graph.ainvoke(state, {"configurable": {"thread_id": customer}})

        await talk(*job["warm_up"])
        began = time.perf_counter()
        await asyncio.gather(*(talk(*it) for it in job["customers"].items()))
        return sum(map(len, job["customers"].values())) / (time.perf_counter() - began)


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure(json.loads(sys.argv[1])))))
