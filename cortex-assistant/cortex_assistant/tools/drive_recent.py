from cortex_assistant.google.drive import FOLDER, file_listing, find_files
from cortex_assistant.google.tool import GoogleTool, Limit
from cortex_engine.tools.tool import Arguments, Call, Receipt


class Recent(Arguments):
    limit: Limit = 10


class DriveRecent(GoogleTool[Recent]):
    name = "drive_recent"
    title = "Recent files"
    description = "List the Google Drive files that were changed last, with links."
    arguments = Recent
    grant = "drive"

    async def perform(self, call: Call, arguments: Recent) -> Receipt:
        async with self.account(call.user_id) as account:
            files, more = await find_files(account, f"mimeType != '{FOLDER}'", arguments.limit)
        zone = await self.kit.profiles.time_zone(call.user_id)
        return file_listing(files, more, "in your Drive, newest first", zone)
