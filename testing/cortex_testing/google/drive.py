"""One account's Drive."""

import re
from secrets import token_hex

from cortex_testing.google.discovery import page_of, require

PAGE = 8
DOCUMENT = "application/vnd.google-apps.document"
TERM = re.compile(r"(?:(name contains|mimeType !=) '((?:[^'\\]|\\['\\])*)'|trashed = false)")


class Drive:
    def __init__(self):
        self.files = []

    def add(self, name, modified="2026-12-01T09:00:00.000Z", kind=DOCUMENT, **more):
        """`trashed=True` bins it, and a `driveId` puts it on a shared drive."""
        file_id = token_hex(12)
        link = f"https://drive.google.com/file/d/{file_id}/view"
        file = {"id": file_id, "name": name, "mimeType": kind, "modifiedTime": modified}
        self.files.append({**file, "webViewLink": link, **more})
        return self.files[-1]

    def files_list(self, query, **_):
        q = query["q"]
        require(re.fullmatch(f"{TERM.pattern}( and {TERM.pattern})*", q), f"cannot parse {q}")
        shared = [query.get(name) for name in ("supportsAllDrives", "includeItemsFromAllDrives")]
        found = [
            file
            for file in self.files
            if all(_holds(file, *term) for term in TERM.findall(q))
            if "driveId" not in file or shared == ["true", "true"]
        ]
        if query.get("orderBy") == "modifiedTime desc":
            found.sort(key=lambda file: file["modifiedTime"], reverse=True)
        wanted = re.findall(r"\w+", query.get("fields", "id,name,mimeType"))
        files = [{name: file[name] for name in wanted if name in file} for file in found]
        return page_of(files, "files", query, "pageSize", PAGE)


def _holds(file, test, value):
    value = re.sub(r"\\(.)", r"\1", value)
    if test == "name contains":  # Only the beginnings of words match.
        return re.search(rf"(?<!\w){re.escape(value)}", file["name"], re.I)
    return file["mimeType"] != value if test else not file.get("trashed")
