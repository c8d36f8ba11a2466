"""Mem0's embedder in the benchmarks."""

from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer


class SameEmbedder:
    """The model files that Cortex uses, with ONNX Runtime's default threads."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._session = onnxruntime.InferenceSession(
            str(folder / "onnx/model.onnx"), providers=["CPUExecutionProvider"]
        )

    def embed(self, text: str, memory_action: str) -> list[float]:
        ids = np.array([self._tokenizer.encode(text, padding=None).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        summed = self._session.run(None, inputs)[0][0].sum(axis=0)
        vector: list[float] = (summed / np.linalg.norm(summed)).tolist()
        return vector

    def embed_batch(self, texts: list[str], memory_action: str) -> list[list[float]]:
        return [self.embed(text, memory_action) for text in texts]
