from pydantic import Field

from cortex_assistant.google.drive import file_listing, find_files, literal
from cortex_assistant.google.tool import GoogleTool, Limit, Search
from cortex_engine.tools.tool import Arguments, Call, Receipt


class FileSearch(Arguments):
    query: Search = Field(description="Words that the file's name has, in any order.")
    limit: Limit = 10


class DriveSearch(GoogleTool[FileSearch]):
    name = "drive_search"
    title = "Search files"
    description = "Find Google Drive files by name, with links. It cannot read their contents."
    arguments = FileSearch
    grant = "drive"

    async def perform(self, call: Call, arguments: FileSearch) -> Receipt:
        named = " and ".join(f"name contains {literal(word)}" for word in arguments.query.split())
        async with self.account(call.user_id) as account:
            files, more = await find_files(account, named, arguments.limit)
        zone = await self.kit.profiles.time_zone(call.user_id)
        return file_listing(files, more, f"found for “{arguments.query}”", zone)
