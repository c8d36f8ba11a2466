"""DeBERTa-v3 for natural language inference, in numpy, as a program of its own.

It reads a JSON list of [premise, hypothesis] on each line, answers each line with a list of
[contradiction, entailment, neutral] probabilities, and ends when its input closes.
"""

import json
import math
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

Floats = NDArray[np.float32]

LAYERS = 12
HEADS = 12
WIDTH = 768
BUCKETS = 256  # Relative distances are exact up to half of this, and logarithmic beyond.
MAX_DISTANCE = 512
MAX_TEXT_TOKENS = 160


class Deberta:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        stored = _map_safetensors(folder / "model.safetensors")
        self._vocabulary = stored.pop("embeddings.word_embeddings.weight")  # Few rows are read.
        self._weights = {name: weights.copy() for name, weights in stored.items()}  # Aligned.
        distances = self._norm(self._weights["encoder.rel_embeddings.weight"], "encoder")
        self._distance_keys = [self._heads(distances, n, "key") for n in range(LAYERS)]
        self._distance_queries = [self._heads(distances, n, "query") for n in range(LAYERS)]

    def infer(self, premise: str, hypothesis: str) -> list[float]:
        first, second = (self._tokens(text) for text in (premise, hypothesis))
        tokens = first + second[1:]  # [CLS] premise [SEP] hypothesis [SEP]
        state = self._norm(self._vocabulary[tokens], "embeddings")
        buckets = _distance_buckets(len(tokens))
        for number in range(LAYERS):
            layer = f"encoder.layer.{number}"
            attended = self._dense(
                self._attend(state, number, buckets), f"{layer}.attention.output.dense"
            )
            state = self._norm(state + attended, f"{layer}.attention.output")
            wide = _gelu(self._dense(state, f"{layer}.intermediate.dense"))
            state = self._norm(
                state + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output"
            )
        pooled = _gelu(self._dense(state[0], "pooler.dense"))
        return [float(p) for p in _softmax(self._dense(pooled, "classifier"))]

    def _tokens(self, text: str) -> list[int]:
        *ids, separator = self._tokenizer.encode(text, padding=None, truncation=None).ids
        return [*ids[:MAX_TEXT_TOKENS], separator]

    def _attend(self, state: Floats, layer: int, buckets: NDArray[np.intp]) -> Floats:
        """Disentangled attention: content to content, content to distance, distance to content."""
        query, key, value = (self._heads(state, layer, part) for part in ("query", "key", "value"))
        used = slice(buckets.min(), buckets.max() + 1)
        index = (buckets - used.start)[None]
        to_distance = query @ self._distance_keys[layer][:, used].mT
        from_distance = key @ self._distance_queries[layer][:, used].mT
        scores = query @ key.mT
        scores += np.take_along_axis(to_distance, index, axis=2)
        scores += np.take_along_axis(from_distance, index.mT, axis=2).mT
        mixed = _softmax(scores / math.sqrt(3 * WIDTH / HEADS)) @ value
        return mixed.transpose(1, 0, 2).reshape(-1, WIDTH)

    def _heads(self, state: Floats, layer: int, part: str) -> Floats:
        projected = self._dense(state, f"encoder.layer.{layer}.attention.self.{part}_proj")
        return projected.reshape(len(state), HEADS, -1).transpose(1, 0, 2)

    def _dense(self, state: Floats, name: str) -> Floats:
        return state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, state: Floats, name: str) -> Floats:
        centred = state - state.mean(axis=-1, keepdims=True)
        scaled: Floats = centred / np.sqrt(centred.var(axis=-1, keepdims=True) + 1e-7)
        weights = self._weights
        return scaled * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]


def _map_safetensors(file: Path) -> dict[str, Floats]:
    raw = np.asarray(np.memmap(file, np.uint8, mode="r"))
    start = 8 + int.from_bytes(raw[:8].tobytes(), "little")
    return {
        name.removeprefix("deberta."): raw[start:][slice(*entry["data_offsets"])]
        .view(np.float32)
        .reshape(entry["shape"])
        for name, entry in json.loads(raw[8:start].tobytes()).items()
        if entry.get("dtype") == "F32"
    }


def _distance_buckets(length: int) -> NDArray[np.intp]:
    distance = np.arange(length)[:, None] - np.arange(length)
    exact = BUCKETS // 2
    stretch = np.log(np.maximum(abs(distance), exact) / exact) / math.log(
        (MAX_DISTANCE - 1) / exact
    )
    far = np.sign(distance) * (np.ceil(stretch * (exact - 1)) + exact)
    return (np.where(abs(distance) <= exact, distance, far) + BUCKETS).astype(np.intp)


def _gelu(x: Floats) -> Floats:
    """The tanh form, since numpy has no erf."""
    curve = np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))
    return np.asarray(0.5 * x * (1 + curve), np.float32)


def _softmax(x: Floats) -> Floats:
    raised = np.exp(x - x.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True), np.float32)


if __name__ == "__main__":
    model = Deberta(Path(sys.argv[1]))
    for line in sys.stdin:
        print(json.dumps([model.infer(*pair) for pair in json.loads(line)]), flush=True)
