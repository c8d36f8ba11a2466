"""The tools that read and change the profile."""

from dataclasses import dataclass

from pydantic import Field

from cortex_core.markdown import one_line
from cortex_core.text import counted
from cortex_engine.tools.tool import Args, Arguments, Call, Receipt, Tool
from cortex_tools.profile.store import Confidence, Key, Profiles, Value, label_of


@dataclass(frozen=True)
class ProfileTool(Tool[Args]):
    profiles: Profiles


class Wanted(Arguments):
    key: Key | None = Field(None, description="Left out, every value is given")


class ProfileGet(ProfileTool[Wanted]):
    name = "profile_get"
    title = "Read the profile"
    description = "Read the user's profile: keyed values such as name or time_zone."
    arguments = Wanted

    async def perform(self, call: Call, arguments: Wanted) -> Receipt:
        entries = await self.profiles.entries(call.user_id)
        entries = [entry for entry in entries if arguments.key in (None, entry.key)]
        about = f" for {arguments.key}" if arguments.key else ""
        return Receipt(
            summary=f"Your profile has {counted(len(entries), 'value')}{about}.",
            details="\n".join(
                f"- {entry.key}: {one_line(entry.value)} "
                f"({entry.confidence:.0%} sure, from {one_line(entry.source)})"
                for entry in entries
            ),
            data={"entries": [entry.model_dump(mode="json") for entry in entries]},
        )


class Put(Arguments):
    key: Key
    value: Value
    confidence: Confidence = 0.9


class ProfilePut(ProfileTool[Put]):
    name = "profile_put"
    title = "Change the profile"
    description = "Set one keyed value in the user's profile, such as name or time_zone."
    arguments = Put
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: Put) -> Receipt:
        before, after = await self.profiles.change(call, **dict(arguments))
        summary = f"Your {label_of(after.key)} is now “{after.value}”."
        if before and before.value == after.value:
            summary = f"Your {label_of(after.key)} is already “{after.value}”."
        elif before:
            summary += f" It was “{before.value}”."
        data = {"key": after.key, "value": after.value, "was": before and before.value}
        return Receipt(summary=summary, data=data)
