"""Safetensors to GGUF, for SmolLM2, SmolLM3 and models built like them.

llama.cpp's own converter knows every architecture but needs PyTorch, which is larger than the
model. The `gguf` package does the quantising and the writing.
"""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from cortex_core.errors import SetupError

F32 = gguf.GGMLQuantizationType.F32
Q4_0 = gguf.GGMLQuantizationType.Q4_0
Q8_0 = gguf.GGMLQuantizationType.Q8_0
STORED_AS = {"BF16": np.uint16, "F16": np.float16, "F32": np.float32}
# transformers' name: llama.cpp's architecture and pre-tokenizer, and the steps of the latter.
FAMILIES = {
    "LlamaForCausalLM": ("llama", "smollm", ["Digits", "ByteLevel"]),
    "SmolLM3ForCausalLM": ("smollm3", "smaug-bpe", ["Split", "ByteLevel"]),
}
LARGE_CHECKPOINT = 4 * 10**9  # Bytes. Smaller models lose too much at four bits a weight.


def converted_size(checkpoint_bytes: int) -> int:
    """Blocks of 32 weights take 18 or 34 bytes, and the vocabulary always 34."""
    return checkpoint_bytes * (20 if checkpoint_bytes > LARGE_CHECKPOINT else 34) // 64


def unsupported(name: str, reason: str) -> SetupError:
    return SetupError(
        f"{name} {reason}, so Cortex cannot convert it; set CORTEX_LOCAL_MODEL to a GGUF file "
        "of it, or to a repository that holds one."
    )


class Checkpoint:
    """A model in the layout of Hugging Face's transformers."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder = folder
        self._name = name
        self._config = self._read("config.json")
        self._tokenizer = self._read("tokenizer.json")
        self._architecture = (self._config.get("architectures") or ["unnamed"])[0]
        self._rope = self._config.get("rope_parameters") or self._config

    def require_support(self) -> None:
        """Needs no weights. A model that is nearly right would convert, and talk nonsense."""
        if self._architecture not in FAMILIES:
            raise unsupported(self._name, f"has the {self._architecture} architecture")
        if self._config.get("rope_scaling") or self._rope.get("rope_type", "default") != "default":
            raise unsupported(self._name, "scales its rotary embeddings")
        if self._config.get("quantization_config"):
            raise unsupported(self._name, "is already quantised")
        splitters = (self._tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
        if [splitter["type"] for splitter in splitters] != FAMILIES[self._architecture][2]:
            raise unsupported(self._name, "has a tokenizer other than SmolLM's")

    def convert(self, files: list[str], target: Path, on_bytes: Callable[[int], None]) -> None:
        """Hold one tensor at a time: the header is written first, from the shapes alone."""
        tensors = self._tensors(files)
        large = sum(tensor.data_range.size for tensor in tensors.values()) > LARGE_CHECKPOINT
        writer = gguf.GGUFWriter(target, FAMILIES[self._architecture][0])
        types = gguf.LlamaFileType
        writer.add_file_type(types.MOSTLY_Q4_0 if large else types.MOSTLY_Q8_0)
        self._describe(writer)
        self._add_vocabulary(writer)
        for name, tensor in tensors.items():
            kind = _kind(name, tensor, large)
            size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind))
            writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()

        done = 0
        for name, tensor in tensors.items():
            weights = _load(tensor)
            if ".attn_q." in name or ".attn_k." in name:
                weights = _interleave_rotary_halves(weights, self._head_size)
            writer.write_tensor_data(gguf.quantize(weights, _kind(name, tensor, large)))
            done += tensor.data_range.size
            on_bytes(done)
        writer.close()

    @property
    def _head_size(self) -> int:
        config = self._config
        return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])

    def _tensors(self, files: list[str]) -> dict[str, LocalTensor]:
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, self._config["num_hidden_layers"])
        tensors = {}
        for file in files:
            for stored, tensor in SafetensorsLocal(self._folder / file).tensors.items():
                name = names.get_name(stored, try_suffixes=(".weight", ".bias"))
                if name is None or tensor.dtype not in STORED_AS:
                    raise unsupported(self._name, f"has a {tensor.dtype} tensor called {stored}")
                tensors[name] = tensor
        return tensors

    def _describe(self, writer: gguf.GGUFWriter) -> None:
        config = self._config
        writer.add_name(self._name)
        writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
        writer.add_vocab_size(config["vocab_size"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(config["num_attention_heads"])
        writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
        writer.add_key_length(self._head_size)
        writer.add_value_length(self._head_size)
        writer.add_rope_dimension_count(self._head_size)
        writer.add_rope_freq_base(self._rope.get("rope_theta", 10_000))
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    def _add_vocabulary(self, writer: gguf.GGUFWriter) -> None:
        size = self._config["vocab_size"]
        tokens = [f"[PAD{index}]" for index in range(size)]
        kinds = [gguf.TokenType.UNUSED] * size
        for text, index in self._tokenizer["model"]["vocab"].items():
            tokens[index], kinds[index] = text, gguf.TokenType.NORMAL
        for added in self._tokenizer.get("added_tokens", []):
            kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
            tokens[added["id"]], kinds[added["id"]] = added["content"], kind
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(FAMILIES[self._architecture][1])
        writer.add_token_list(tokens)
        writer.add_token_types(kinds)
        # Merges, special tokens and the chat template.
        gguf.SpecialVocab(self._folder, load_merges=True, n_vocab=size).add_to_gguf(writer)

    def _read(self, file: str) -> dict[str, Any]:
        path = self._folder / file
        return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _kind(name: str, tensor: LocalTensor, large: bool) -> gguf.GGMLQuantizationType:
    """Matrices are quantised in blocks along their rows; norms and biases stay exact."""
    block, _ = gguf.GGML_QUANT_SIZES[Q8_0]
    if len(tensor.shape) != 2 or tensor.shape[1] % block:
        return F32
    return Q4_0 if large and name.startswith("blk.") else Q8_0


def _load(tensor: LocalTensor) -> NDArray[np.float32]:
    stored = np.asarray(tensor.mmap_bytes()).view(STORED_AS[tensor.dtype]).reshape(tensor.shape)
    if tensor.dtype != "BF16":
        return stored.astype(np.float32)
    # NumPy has no bfloat16, which is the upper half of a float32.
    widened = stored.astype(np.uint32)
    widened <<= 16
    return widened.view(np.float32)


def _interleave_rotary_halves(weights: NDArray[np.float32], head_size: int) -> NDArray[np.float32]:
    """transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    heads = weights.reshape(-1, 2, head_size // 2, *weights.shape[1:])
    return heads.swapaxes(1, 2).reshape(weights.shape)
