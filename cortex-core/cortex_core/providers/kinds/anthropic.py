"""Anthropic's Messages API."""

from typing import TYPE_CHECKING

from cortex_core.providers.protocols.vendor import Vendor
from cortex_core.providers.provider import ids_in
from cortex_core.providers.transport import Transport
from cortex_core.settings import Settings

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model


class Anthropic(Vendor):
    kind = "anthropic"
    title = "Anthropic"
    usual_url = "https://api.anthropic.com"
    usual_max_tokens = memory_max_tokens = 8_192  # It requires a limit.
    priced_as = "anthropic"

    @classmethod
    def address(cls, given: str | None, settings: Settings) -> str:
        return (given or cls.usual_url).removesuffix("/v1")

    async def list_models(self, transport: Transport) -> list[str]:
        url = f"{self.base_url}/v1/models?limit=1000"
        headers = {"x-api-key": self.api_key or "", "anthropic-version": "2023-06-01"}
        return ids_in(await transport.json(url, headers, self.api_key))

    def library_model(self, name: str, http: "AsyncClient") -> "Model":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        client = AsyncAnthropic(
            api_key=self.api_key,
            base_url=self.base_url,
            http_client=http,
            max_retries=0,
            default_headers={
                "x-api-key": self.api_key or ""
            },  # Gateways in front of it read only this.
        )
        return AnthropicModel(name, provider=AnthropicProvider(anthropic_client=client))
