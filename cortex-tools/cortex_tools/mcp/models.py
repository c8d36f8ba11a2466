import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SecretStr, ValidationError
from yarl import URL

from cortex_core.errors import SetupError
from cortex_core.schema import Schema
from cortex_tools.http.headers import HeaderName, SecretValue

ServerName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,29}$")]
SECRET_NAME = re.compile("key|token|secret|pass|auth|credential", re.I)
SHORTEST_SECRET = 6  # Blanking out "1" or "true" would garble every answer.


class Remote(Schema):
    url: str = Field(max_length=2_000)
    headers: dict[HeaderName, SecretValue] = Field({}, max_length=20)

    @property
    def secrets(self) -> list[str]:
        query = URL(self.url.strip()).query.items()
        return _long(
            *(value.get_secret_value() for value in self.headers.values()),
            *(value for name, value in query if SECRET_NAME.search(name)),
        )


class Command(Schema):
    command: str
    args: list[str] = []
    env: dict[str, SecretStr] = {}
    cwd: str | None = None

    @property
    def secrets(self) -> list[str]:
        env = self.env.items()
        return _long(*(value.get_secret_value() for name, value in env if SECRET_NAME.search(name)))


def _long(*values: str) -> list[str]:
    return [value for value in values if len(value) >= SHORTEST_SECRET]


class OperatorsFile(Schema):
    servers: dict[ServerName, Command] = Field(validation_alias="mcpServers")


class Listed(Schema):
    """A tool as its server describes it."""

    name: str
    title: str
    description: str
    parameters: dict[str, Any]


class Server(Schema):
    name: str
    url: str | None  # None for a command in the operator's file.
    command_hash: str = Field(exclude=True)
    sealed_remote: str | None = Field(exclude=True, repr=False)
    tools: list[Listed]
    read_only: list[str]
    problem: str | None  # Why its tools could not be listed the last time.
    listed_at: datetime


def commands_in(path: Path | None) -> dict[str, Command]:
    if path is None:
        return {}
    try:
        return OperatorsFile.model_validate_json(path.read_text("utf-8-sig")).servers
    except (OSError, UnicodeError):
        raise SetupError(
            f"Cannot read {path} as UTF-8; correct or unset CORTEX_MCP_FILE."
        ) from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the file"
        raise SetupError(f"Correct {place} in CORTEX_MCP_FILE: {fault['msg']}.") from None
