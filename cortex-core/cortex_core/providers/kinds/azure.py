"""Azure OpenAI and Foundry, through their v1 API. A model is the name of a deployment."""

from cortex_core.providers.protocols.chat_completions import ChatCompletions
from cortex_core.providers.transport import Transport
from cortex_core.settings import Settings


class Azure(ChatCompletions):
    kind = "azure"
    title = "Azure OpenAI"
    url_example = "https://my-resource.openai.azure.com"
    needs_model = True
    sees_images = True
    priced_as = "azure"
    limit_name = "max_completion_tokens"

    @classmethod
    def address(cls, given: str | None, settings: Settings) -> str:
        return f"{given}/".partition("/openai/")[0].rstrip("/") + "/openai/v1" if given else ""

    @property
    def headers(self) -> dict[str, str]:
        return {"api-key": self.api_key or ""}

    async def list_models(self, transport: Transport) -> list[str]:
        """Its list is of what could be deployed, and not of what has been."""
        return [self.model] if self.model else []
