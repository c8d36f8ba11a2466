import asyncio
import json

import gguf
import numpy as np
import pytest

from cortex_cli.embedded import capacity
from cortex_cli.embedded.chat_model import EmbeddedModel
from cortex_cli.embedded.jobs import run_job
from cortex_core.errors import DownloadFailed, SetupError

COMMIT = "0" * 40
CONFIG = {
    "architectures": ["LlamaForCausalLM"],
    "hidden_size": 32,
    "intermediate_size": 64,
    "max_position_embeddings": 128,
    "num_attention_heads": 8,
    "num_hidden_layers": 1,
    "rms_norm_eps": 1e-5,
    "vocab_size": 4,
}
TOKENIZER = {
    "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
    "model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]},
}
ROW_NUMBERS = np.arange(32, dtype=np.float32).repeat(32).reshape(32, 32)


def address(file, repository="acme/tiny"):
    return f"/{repository}/resolve/{COMMIT}/{file}"


def checkpoint(**config):
    bfloat16 = (ROW_NUMBERS.view(np.uint32) >> 16).astype(np.uint16).tobytes()
    tensor = {"dtype": "BF16", "shape": [32, 32], "data_offsets": [0, len(bfloat16)]}
    header = json.dumps({"model.layers.0.self_attn.q_proj.weight": tensor}).encode()
    return {
        "config.json": json.dumps(CONFIG | config).encode(),
        "tokenizer.json": json.dumps(TOKENIZER).encode(),
        "model.safetensors": len(header).to_bytes(8, "little") + header + bfloat16,
    }


@pytest.fixture
def publish(site, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", site.url)
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)

    def publish(files, repository="acme/tiny"):
        info = {"id": repository, "sha": COMMIT, "siblings": [{"rfilename": f} for f in files]}
        site.files[f"/api/models/{repository}"] = json.dumps(info).encode()
        site.files |= {address(file, repository): content for file, content in files.items()}

    return publish


@pytest.fixture
def model(settings, tmp_path, publish):
    changes = {"cache": tmp_path / "cache", "local_model": "acme/tiny"}
    return EmbeddedModel(settings.model_copy(update=changes), lambda _: None)


async def fetch(file, on_progress=lambda _: None, repository="acme/tiny"):
    """The download alone: these models are too small to run."""
    job = {"repository": repository, "name": "tiny", "file": file}
    await run_job("cortex_cli.embedded.model_job", job, on_progress)


async def test_a_failed_download_is_made_good_converted_and_cleared_away(publish, site, tmp_path):
    publish(checkpoint())
    file = tmp_path / "models/tiny.gguf"
    site.broken.add(address("model.safetensors"))
    with pytest.raises(DownloadFailed, match=r"Could not download acme/tiny; .* try again\.$"):
        await fetch(file)
    assert not file.exists()

    site.broken.clear()
    await fetch(file)

    (tensor,) = gguf.GGUFReader(file).tensors
    assert (tensor.name, tensor.tensor_type.name) == ("blk.0.attn_q.weight", "Q8_0")
    rows = gguf.dequantize(tensor.data, tensor.tensor_type)[:8, 0]
    assert rows.round().tolist() == [0, 2, 1, 3, 4, 6, 5, 7]
    assert not list(file.parent.rglob("*.safetensors"))


async def test_a_ready_made_gguf_is_downloaded_with_byte_progress(
    publish, site, tmp_path, eventually
):
    weights = bytes(24 << 20)
    publish({"tiny-Q2_K.gguf": b"small", "tiny-Q8_0.gguf": weights})
    site.held.add(address("tiny-Q8_0.gguf"))
    reports = []

    download = asyncio.create_task(fetch(tmp_path / "tiny.gguf", reports.append))
    await eventually(lambda: any(0 < report.done < len(weights) for report in reports))
    site.release.set()
    await download

    assert reports[-1].done == reports[-1].total == len(weights)
    assert (tmp_path / "tiny.gguf").read_bytes() == weights


@pytest.mark.parametrize("is_served", [True, False])
async def test_the_default_model_comes_ready_made_or_else_is_converted(
    publish, tmp_path, is_served
):
    original, file = "HuggingFaceTB/SmolLM3-3B", tmp_path / "model.gguf"
    publish(checkpoint(), original)
    if is_served:
        publish({"a-Q8_0.gguf": b"eight", "a-Q4_K_M.gguf": b"four"}, "ggml-org/SmolLM3-3B-GGUF")

    await fetch(file, repository=original)

    assert file.read_bytes()[:4] == (b"four" if is_served else b"GGUF")


async def test_another_architecture_is_refused_by_name_before_its_weights(publish, site, model):
    publish(checkpoint(architectures=["MambaForCausalLM"]))

    with pytest.raises(SetupError, match=r"tiny has the MambaForCausalLM architecture.*GGUF"):
        await model.start()
    assert address("model.safetensors") not in site.downloads


async def test_a_model_too_large_for_memory_is_refused_before_its_weights(publish, site, model):
    publish(checkpoint())
    site.claimed_sizes[address("model.safetensors")] = 10**14

    with pytest.raises(SetupError, match=r"tiny needs 31\.\d TB of memory"):
        await model.start()
    assert address("model.safetensors") not in site.downloads


def test_too_little_disk_names_the_cure(tmp_path):
    with pytest.raises(SetupError, match=r"needs 1\.0 EB of disk .* set CORTEX_CACHE"):
        capacity.require_disk("tiny", 10**18, tmp_path)


async def test_an_unknown_repository_names_the_setting(model):
    assert model.status().download_bytes is None
    with pytest.raises(DownloadFailed, match="no model called acme/tiny; correct CORTEX_LOCAL"):
        await model.start()


async def test_closing_ends_a_download_and_releases_its_callers(publish, site, model, eventually):
    publish(checkpoint())
    site.held.add(address("config.json"))
    caller = asyncio.create_task(model.start())
    await eventually(lambda: address("config.json") in site.downloads and model.status().progress)
    assert model.status().progress.label == "Looking up tiny"

    await model.close()

    with pytest.raises(SetupError, match="shutting down"):
        await caller
    assert model.status().state == "absent"
