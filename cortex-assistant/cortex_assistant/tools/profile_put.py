from cortex_assistant.kit import KitTool
from cortex_assistant.profile import Confidence, Key, Value
from cortex_engine.tools.tool import Arguments, Call, Receipt


class Put(Arguments):
    key: Key
    value: Value
    confidence: Confidence = 0.9


class ProfilePut(KitTool[Put]):
    name = "profile_put"
    title = "Change the profile"
    description = "Set one keyed value in the user's profile, such as name or time_zone."
    arguments = Put
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: Put) -> Receipt:
        entry = await self.kit.profiles.put(
            call.user_id, **dict(arguments), source=call.source.name
        )
        return Receipt(summary=f"Your {entry.key.replace('_', ' ')} is now “{entry.value}”.")
