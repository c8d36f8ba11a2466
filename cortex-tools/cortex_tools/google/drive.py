"""Drive's tools. The scope gives files' names and links, never their contents."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import Field

from cortex_core.markdown import link
from cortex_engine.tools.tool import Arguments, Call, Link, Receipt
from cortex_tools.google.account.requests import Account, Service
from cortex_tools.google.phrases import stamp, tally
from cortex_tools.google.tool import GoogleTool, Limit, Search
from cortex_tools.json_request import Json, Query
from cortex_tools.untrusted.filter import filtered_line

DRIVE = Service("Google Drive", "https://www.googleapis.com/drive/v3/files")
FIELDS = "nextPageToken,incompleteSearch,files(id,name,mimeType,modifiedTime,webViewLink)"
FOLDER = "application/vnd.google-apps.folder"
KINDS = {
    FOLDER: "folder",
    "application/vnd.google-apps.document": "document",
    "application/vnd.google-apps.spreadsheet": "spreadsheet",
    "application/vnd.google-apps.presentation": "slides",
    "application/vnd.google-apps.form": "form",
    "application/pdf": "PDF",
}


def literal(text: str) -> str:
    return "'{}'".format(re.sub(r"['\\]", r"\\\g<0>", text))


async def find_files(account: Account, condition: str, limit: int) -> tuple[list[Json], bool]:
    query: Query = {
        "q": f"{condition} and trashed = false",
        "pageSize": limit,
        "fields": FIELDS,
        "corpora": "allDrives",
        "supportsAllDrives": "true",
        "includeItemsFromAllDrives": "true",
        "orderBy": "modifiedTime desc",
    }
    return await account.collect(DRIVE, "", query, "files", limit)


def file_listing(found: list[Json], more: bool, where: str, zone: ZoneInfo) -> Receipt:
    files, lines = [], []
    for json in found:
        file = {
            "id": json["id"],
            "name": filtered_line(json.get("name") or "") or "(no name)",
            "mime_type": json.get("mimeType") or "",
            "modified": json.get("modifiedTime"),
            "url": json.get("webViewLink") or f"https://drive.google.com/open?id={json['id']}",
        }
        facts = [link(file["name"], file["url"]), KINDS.get(file["mime_type"])]
        if file["modified"]:
            changed = datetime.fromisoformat(file["modified"]).astimezone(zone)
            facts.append(f"changed {stamp(changed)}")
        files.append(file)
        lines.append(f"- {' · '.join(filter(None, facts))}")
    return Receipt(
        summary=tally(len(files), "file", where, more),
        details="\n".join(lines),
        links=[Link(title=file["name"], url=file["url"]) for file in files],
        data={"files": files},
    )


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
        zone = await self.profiles.time_zone(call.user_id)
        return file_listing(files, more, "in your Drive, newest first", zone)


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
        zone = await self.profiles.time_zone(call.user_id)
        return file_listing(files, more, f"found for “{arguments.query}”", zone)
