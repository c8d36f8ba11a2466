"""Google's Gemini API."""

from typing import TYPE_CHECKING

from cortex_core.providers.call import Refusal
from cortex_core.providers.protocols.vendor import Vendor
from cortex_core.providers.transport import Transport
from cortex_core.settings import Settings

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model


class Gemini(Vendor):
    kind = "gemini"
    title = "Gemini"
    usual_url = "https://generativelanguage.googleapis.com"
    priced_as = "google"

    @classmethod
    def address(cls, given: str | None, settings: Settings) -> str:
        return (given or cls.usual_url).partition("/v1beta")[0]

    async def list_models(self, transport: Transport) -> list[str]:
        url = f"{self.base_url}/v1beta/models?pageSize=1000"
        listing = await transport.json(url, {"x-goog-api-key": self.api_key or ""}, self.api_key)
        try:
            return [
                model["name"].removeprefix("models/")
                for model in listing["models"]
                if "generateContent" in model.get("supportedGenerationMethods", ())
            ]
        except (AttributeError, KeyError, TypeError) as error:
            raise Refusal(200, "its answer is not a list of models") from error

    def library_model(self, name: str, http: "AsyncClient") -> "Model":
        from google.genai.types import HttpRetryOptions
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        provider = GoogleProvider(
            api_key=self.api_key,
            base_url=self.base_url,
            http_client=http,
            retry_options=HttpRetryOptions(attempts=1),
        )
        return GoogleModel(name, provider=provider)
