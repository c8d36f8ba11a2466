from pydantic import Field

from cortex_assistant.kit import KitTool
from cortex_assistant.profile import Key
from cortex_core.markdown import one_line
from cortex_core.text import counted
from cortex_engine.tools.tool import Arguments, Call, Receipt


class Wanted(Arguments):
    key: Key | None = Field(None, description="Left out, every value is given")


class ProfileGet(KitTool[Wanted]):
    name = "profile_get"
    title = "Read the profile"
    description = "Read the user's profile: keyed values such as name or time_zone."
    arguments = Wanted

    async def perform(self, call: Call, arguments: Wanted) -> Receipt:
        entries = await self.kit.profiles.entries(call.user_id)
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
