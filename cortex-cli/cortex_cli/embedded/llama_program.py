"""llama.cpp's server as a program: `python -m` this, with its options as one JSON argument."""

import json
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import xllamacpp

# SmolLM3's own template thinks aloud, spoils the cached prefix with today's date, and leaves
# earlier tool calls out of the history.
SMOLLM3_TEMPLATE = Path(__file__).with_name("smollm3.jinja")
HEADER_BYTES = 256  # A GGUF file names its architecture first.
CACHED_PROMPTS_MIB = 768  # Besides each stream's last. Memory work has several fixed beginnings.
BATCH_TOKENS = 32  # A request that was cancelled stops between two batches.
WARNINGS = 2  # These and errors hold no prompts.
LOWEST_PRIORITY = 19


def give_way() -> None:
    os.nice(LOWEST_PRIORITY)
    with suppress(OSError):  # Linux may weigh sessions before processes, and this is one.
        Path("/proc/self/autogroup").write_text(str(LOWEST_PRIORITY))


def serve(
    model: str, name: str, host: str, key_file: str, threads: int, streams: int, context: int
) -> None:
    options = xllamacpp.CommonParams()
    options.model.path = model
    options.model_alias = {name}
    options.hostnames = [host]
    options.port = 0  # A port chosen beforehand could be taken before the server binds it.
    options.api_keys = [Path(key_file).read_text()]
    options.cpuparams.n_threads = options.cpuparams_batch.n_threads = threads
    options.n_parallel = streams
    options.n_ctx = streams * context
    options.n_batch = options.n_ubatch = BATCH_TOKENS
    options.cache_ram_mib = CACHED_PROMPTS_MIB
    # Otherwise each request saves another copy of the others' prompts, and rarer ones are lost.
    options.cache_idle_slots = False
    # The weights are rearranged for the CPU, so mapping the file would hold them twice.
    options.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    options.ui = options.endpoint_slots = options.fit_params = False
    options.offline = True
    options.verbosity = WARNINGS
    with Path(model).open("rb") as file:
        if b"smollm3" in file.read(HEADER_BYTES):
            options.chat_template = SMOLLM3_TEMPLATE.read_text()
    _server = xllamacpp.Server(options)  # It serves for as long as it is referred to.
    signal.pause()


if __name__ == "__main__":
    given = json.loads(sys.argv[1])
    if given.pop("in_background"):
        give_way()
    serve(**given)
