"""Reading a message as Gmail's API gives it."""

import asyncio
import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import getaddresses

from cortex_core.files.html import CUT, read_html
from cortex_core.text import storable
from cortex_tools.google.addresses import ENTRY, Mailbox
from cortex_tools.google.gmail.charsets import header_text, text_of
from cortex_tools.json_request import Json

MAX_HEADER = 20_000
MAX_ENTRY = 400  # The parser recurses on brackets.
MAX_BODY_BYTES = 500_000
CHARSET = re.compile(r"charset\s*=\s*[\"']?([^\s;\"']+)", re.I)


@dataclass(frozen=True)
class Part:
    json: Json

    def raw_header(self, name: str) -> str:
        headers = self.json.get("headers") or ()
        values = [it.get("value") or "" for it in headers if it["name"].lower() == name.lower()]
        return storable(", ".join(values)[:MAX_HEADER])

    @property
    def kind(self) -> str:
        return str(self.json.get("mimeType") or "text/plain").lower()

    @property
    def children(self) -> list["Part"]:
        return [Part(child) for child in self.json.get("parts") or ()]

    @property
    def filename(self) -> str:
        return header_text(self.json.get("filename") or "")

    @property
    def body(self) -> Json:
        return self.json.get("body") or {}

    def walk(self) -> Iterator["Part"]:
        waiting = [self]
        while waiting:
            yield (part := waiting.pop())
            waiting += reversed(part.children)

    def shown(self) -> list["Part"]:
        """The text parts that a mail program would show.

        Of alternatives that is the last, usually HTML. A plain twin could say anything unseen.
        """
        chosen: dict[int, list[Part]] = {}
        for part in reversed(list(self.walk())):  # Children first, at any depth.
            below = [found for child in part.children if (found := chosen[id(child.json)])]
            has_text = part.body.get("data") or part.body.get("attachmentId")
            if part.filename:
                below = []
            elif part.kind in ("text/plain", "text/html") and has_text:
                below = [[part]]
            elif part.kind == "multipart/alternative":
                below = below[-1:]
            chosen[id(part.json)] = [leaf for found in below for leaf in found]
        return chosen[id(self.json)]

    async def text(self, encoded: str) -> str:
        data = urlsafe_b64decode(encoded + "==")
        is_cut = len(data) > MAX_BODY_BYTES
        if is_cut:  # Not in the middle of a character.
            data = data[:MAX_BODY_BYTES].rstrip(bytes(range(128, 256))) or data[:MAX_BODY_BYTES]
        charset = CHARSET.search(self.raw_header("Content-Type"))
        text = await asyncio.to_thread(text_of, data, charset[1] if charset else None)
        text = storable(re.sub(r"\r\n?", "\n", text))
        text = await read_html(text) if self.kind == "text/html" else text
        return f"{text}\n{CUT}" if is_cut else text


@dataclass(frozen=True)
class Message:
    json: Json

    @property
    def id(self) -> str:
        return str(self.json["id"])

    @property
    def payload(self) -> Part:
        return Part(self.json.get("payload") or {})

    @property
    def subject(self) -> str:
        return storable(header_text(self.payload.raw_header("Subject")))

    @property
    def date(self) -> datetime:
        return datetime.fromtimestamp(int(self.json.get("internalDate") or 0) // 1_000, UTC)

    @property
    def attachments(self) -> list[str]:
        return [part.filename for part in self.payload.walk() if part.filename]

    def has(self, label: str) -> bool:
        return label in (self.json.get("labelIds") or ())

    def people(self, header: str) -> list[Mailbox]:
        people: list[Mailbox] = []
        names = []  # "Mehta, Rahul <…>" may have lost its quotes when Gmail decoded it.
        for entry in ENTRY.findall(self.payload.raw_header(header)):
            if "@" not in entry:
                names.append(entry.strip())
                continue
            for name, address in getaddresses([entry[:MAX_ENTRY]]):
                if "@" in address:
                    whole = ", ".join(filter(None, [*names, name]))
                    people.append(Mailbox(storable(header_text(whole)), address))
            names = []
        return people
