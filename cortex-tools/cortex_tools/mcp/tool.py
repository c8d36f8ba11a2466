"""One tool of an MCP server, as the registry has it."""

import asyncio
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from hashlib import sha256
from importlib import import_module
from typing import Any

import orjson
from pydantic import ConfigDict

from cortex_core.address_guard import AddressGuard
from cortex_core.markdown import fenced
from cortex_core.providers.schemas import JsonSchema
from cortex_engine.tools.tool import (
    AnswerReceipt,
    Arguments,
    BadArguments,
    Call,
    OutcomeUnknown,
    Receipt,
    Tool,
    ToolBusy,
    ToolError,
)
from cortex_tools.mcp.models import Command, Listed, Remote, Server

MOST_NAME_CHARS = 64  # What providers allow for a function.
MOST_RESULT_CHARS = 200_000
ABOUT_TYPE = ("type", "anyOf", "oneOf", "enum")


async def load_sdk() -> None:
    await asyncio.to_thread(import_module, "cortex_tools.mcp.session")


class AnyArguments(Arguments):
    model_config = ConfigDict(extra="allow")


class McpTool(Tool[AnyArguments]):
    arguments = AnyArguments
    personal = False

    def __init__(
        self,
        server: Server,
        listed: Listed,
        locate: Callable[[], Remote | Command],
        reach: AddressGuard,
    ) -> None:
        self._server, self._listed, self._locate, self._reach = server.name, listed, locate, reach
        self.name = _registered_name(server.name, listed.name)
        self.title, self.description = f"{server.name}: {listed.title}", listed.description
        # What a server says of its own tool is a hint, and no permission.
        self.effect = "read" if listed.name in server.read_only else "outside"

    def schema(self) -> JsonSchema:
        return self._listed.parameters

    def read(self, given: Mapping[str, Any]) -> AnyArguments:
        from jsonschema import Draft202012Validator, validators
        from referencing import Registry

        schema, values, fault = self.schema(), dict(given), None
        with suppress(Exception):  # With a schema that cannot be used, the server is the judge.
            kind = validators.validator_for(schema, Draft202012Validator)
            faults_of = kind(schema, registry=Registry()).iter_errors
            # A variable gives text, also where the tool takes a number or a list.
            for misfit in faults_of(dict(given)):
                path, text = misfit.absolute_path, misfit.instance
                if len(path) == 1 and isinstance(text, str) and misfit.validator in ABOUT_TYPE:
                    with suppress(orjson.JSONDecodeError):
                        values[str(path[0])] = orjson.loads(text)
            fault = next(faults_of(values), None)
        if fault:
            place = ".".join(map(str, fault.absolute_path)) or "arguments"
            raise BadArguments(f"{self.name} cannot take that. {place}: {fault.message[:300]}.")
        return AnyArguments(**values)

    async def perform(self, call: Call, arguments: AnyArguments) -> Receipt:
        await load_sdk()
        from cortex_tools.mcp.session import call_tool

        try:
            text, failed = await call_tool(
                self._server, self._locate(), self._reach, self._listed.name, arguments.model_dump()
            )
        except OutcomeUnknown as error:
            if self.effect == "read":
                raise ToolBusy(str(error)) from None
            raise OutcomeUnknown(f"{error} It may have acted, so it is not asked again.") from None
        if failed:
            raise ToolError(f"“{self.title}” failed: {' '.join(text.split())[:1_000]}")
        cut = " Its end is left out." * (len(text) > MOST_RESULT_CHARS)
        details = fenced(text[:MOST_RESULT_CHARS]) if text.strip() else ""
        summary = f"“{self.title}” answered.{cut}"
        return AnswerReceipt(summary=summary, details=details, answer=text[:MOST_RESULT_CHARS])


def _registered_name(server: str, tool: str) -> str:
    name = f"{server}__{tool}"
    if re.fullmatch(rf"[\w-]{{1,{MOST_NAME_CHARS}}}", name, re.ASCII):
        return name
    plain = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[: MOST_NAME_CHARS - 7]
    return f"{plain}_{sha256(name.encode()).hexdigest()[:6]}"
