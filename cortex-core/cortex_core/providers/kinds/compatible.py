"""Any server with OpenAI's API, such as vLLM, LM Studio, OpenRouter or DeepSeek."""

from contextlib import suppress

from cortex_core.providers.call import Refusal
from cortex_core.providers.protocols.chat_completions import ChatCompletions
from cortex_core.providers.provider import DEFAULT, ids_in
from cortex_core.providers.transport import Transport


class Compatible(ChatCompletions):
    kind = "compatible"
    title = "Compatible server"
    url_example = "http://localhost:8000/v1"
    needs_key = False
    usual_context = 32_000

    async def list_models(self, transport: Transport) -> list[str]:
        try:
            return await super().list_models(transport)
        except Refusal as refusal:
            if self.api_key and refusal.status in (400, 401):
                # Anthropic completes in OpenAI's dialect, but lists only in its own.
                headers = {"x-api-key": self.api_key, "anthropic-version": "2023-06-01"}
                with suppress(Refusal):
                    url = f"{self.base_url}/models"
                    return ids_in(await transport.json(url, headers, self.api_key))
            raise

    @property
    def label(self) -> str:
        return f"The model server at {self.host}" if self.name == DEFAULT else super().label

    @property
    def unreachable_cure(self) -> str:
        cure = f"start it, or correct its address {self.where_to_change(self.url_variable)}"
        if self.host.startswith("host.docker.internal"):
            cure += "; on Linux it must listen beyond loopback, as with OLLAMA_HOST=172.17.0.1"
        return cure
