"""Times Mem0's own search on its own pgvector store. With no queries, it only makes its table."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from mem0 import Memory

from benchmarks.peers.same_embedder import SameEmbedder


def measure(job: dict[str, Any]) -> list[tuple[float, list[str]]]:
    store = {"connection_string": job["database_url"], "embedding_model_dims": job["dimensions"]}
    store["hnsw"] = job["hnsw"]
    unused = {"config": {"api_key": "none", "openai_base_url": job["model_url"]}}
    memory = Memory.from_config(
        {
            "vector_store": {"provider": "pgvector", "config": store},
            "llm": {"provider": "openai", **unused},
            "embedder": {"provider": "openai", **unused},
        }
    )
    memory.embedding_model = SameEmbedder(Path(job["embedder"]))
    memory.get_all(filters={"user_id": "nobody"})
    results = []
    for pool, query in job["queries"]:
        began = time.perf_counter()
        found = memory.search(query, filters={"user_id": pool}, top_k=job["limit"], threshold=0)
        results.append((time.perf_counter() - began, [hit["memory"] for hit in found["results"]]))
    return results


if __name__ == "__main__":
    print(json.dumps(measure(json.loads(sys.argv[1]))))
