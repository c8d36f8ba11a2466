"""Listing Drive's files. The scope gives their names and links, never their contents."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from cortex_assistant.exchange import Json, Query
from cortex_assistant.foreign.instructions import filtered_line
from cortex_assistant.google.account import Account, Service
from cortex_assistant.google.wording import stamp, tally
from cortex_core.markdown import link
from cortex_engine.tools.tool import Link, Receipt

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
