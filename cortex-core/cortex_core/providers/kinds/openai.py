"""OpenAI, through its Responses API. Only that one gives its newer models reasoning with tools."""

from typing import TYPE_CHECKING

from cortex_core.providers.protocols.vendor import Vendor
from cortex_core.settings import Settings

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model


class OpenAi(Vendor):
    kind = "openai"
    title = "OpenAI"
    usual_url = "https://api.openai.com/v1"
    priced_as = "openai"
    model_settings = {"openai_store": False}

    @classmethod
    def address(cls, given: str | None, settings: Settings) -> str:
        return (given or cls.usual_url).removesuffix("/v1") + "/v1"

    def library_model(self, name: str, http: "AsyncClient") -> "Model":
        from openai import AsyncOpenAI
        from pydantic_ai.models.openai import OpenAIResponsesModel
        from pydantic_ai.providers.openai import OpenAIProvider

        client = AsyncOpenAI(
            api_key=self.api_key, base_url=self.base_url, http_client=http, max_retries=0
        )
        return OpenAIResponsesModel(name, provider=OpenAIProvider(openai_client=client))
