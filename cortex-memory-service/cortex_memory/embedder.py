"""Sentence vectors from a small ONNX model on the CPU."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cortex_core.errors import SetupError
from cortex_memory.model_hub import HubModel
from cortex_memory.threads import Threads

Vectors = NDArray[np.float32]  # Of unit length, so a dot product is a cosine.

EMBEDDING_MODEL = HubModel(
    repository="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    files=("tokenizer.json", "onnx/model.onnx"),
    size=91_099_267,
)
MAX_TOKENS = 256  # The longest text the default model was made for.
BATCH_CHARS = 1_000  # More at once is no faster, and 16 passages take 400 MB.
PADDING_CHARS = 150  # More would cost more than another call.
UNKNOWN_TOKENS = ("[UNK]", "<unk>")


class Embedder:
    def __init__(self, folder: Path, threads: Threads, name: str) -> None:
        self.name = name  # Vectors can be compared only if this is the same.
        self._folder = folder
        self._threads = threads
        self._loading = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """One row for each text."""
        # Texts of like length waste little padding, and other callers get a turn between batches.
        order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
        batches = [
            await self._threads.run(self._embed, batch)
            for batch in _batches(texts[row] for row in order)
        ]
        if not batches:
            return np.empty((0, 0), np.float32)
        return np.concatenate(batches)[np.argsort(order)]

    async def embed_query(self, parts: Sequence[str]) -> Vectors:
        """Each row is shortened by the share of its text that the model has no tokens for.

        All such text gets one vector, so it would match any other and outrank a true keyword.
        """
        return await self._threads.run(self.embed_query_here, list(parts))

    async def prove(self) -> None:
        try:
            await self.embed(["Ready."])
        except Exception as error:
            raise SetupError(
                f"The model in {self._folder} cannot embed text; set CORTEX_EMBEDDING_MODEL to "
                "a sentence embedding model in ONNX format, or unset it."
            ) from error

    def embed_query_here(self, parts: list[str]) -> Vectors:
        """On the caller's thread."""
        tokenizer, _ = self._model()
        unknown = {tokenizer.token_to_id(token) for token in UNKNOWN_TOKENS}
        vectors = self._embed(parts)
        for row, part in enumerate(parts):
            if not part.isascii():
                ids = tokenizer.encode(part, padding=None, truncation=None).ids[1:-1]
                vectors[row] *= 1 - sum(token in unknown for token in ids) / max(len(ids), 1)
        return vectors

    def _embed(self, texts: list[str]) -> Vectors:
        tokenizer, session = self._model()
        encoded = [tokenizer.encode(text, padding=None, truncation=None).ids for text in texts]
        encoded = [[*ids[:-1][: MAX_TOKENS - 1], ids[-1]] for ids in encoded]
        tokens = np.zeros((len(texts), max(map(len, encoded))), np.int64)
        mask = np.zeros_like(tokens)
        for row, ids in enumerate(encoded):
            tokens[row, : len(ids)] = ids
            mask[row, : len(ids)] = 1
        inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": tokens * 0}
        inputs = {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()}
        summed = (session.run(None, inputs)[0] * mask[:, :, None].astype(np.float32)).sum(axis=1)
        return np.asarray(summed / np.linalg.norm(summed, axis=1, keepdims=True), np.float32)

    def _model(self) -> tuple[Any, Any]:
        with self._loading:
            if self._loaded is None:
                self._loaded = _load(self._folder)
            return self._loaded


def _batches(shortest_first: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    for text in shortest_first:
        padding = sum(len(text) - len(shorter) for shorter in batch)
        if batch and ((len(batch) + 1) * len(text) > BATCH_CHARS or padding > PADDING_CHARS):
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


def _load(folder: Path) -> tuple[Any, Any]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read on import.
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 2  # More would not pay: callers also run side by side.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # An arena keeps its largest batch's memory for good.
    session = onnxruntime.InferenceSession(
        str(folder / "onnx/model.onnx"), options, providers=["CPUExecutionProvider"]
    )
    return Tokenizer.from_file(str(folder / "tokenizer.json")).compile(), session
