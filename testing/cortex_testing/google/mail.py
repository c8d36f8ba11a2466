"""One account's Gmail."""

import email
import email.policy
import html
import re
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, field
from email.message import EmailMessage
from itertools import count
from secrets import token_hex

from cortex_testing.google.discovery import Refusal, page_of

INLINE_BYTES = 100_000
PAGE = 8  # Short, so that callers have to follow page tokens.
_order = count()


@dataclass
class Stored:
    mail: EmailMessage
    thread_id: str
    labels: list
    id: str = field(default_factory=lambda: token_hex(8))
    at: float = field(default_factory=time.time)
    order: int = field(default_factory=lambda: next(_order))

    @property
    def text(self):
        part = self.mail.get_body(("plain", "html"))
        return part.get_payload(decode=True).decode(errors="replace") if part else ""


def parsed(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


class Mail:
    def __init__(self, address):
        self.address = address
        self.messages = []
        self.drafts = {}
        self.sent = []  # What went out through the API, as `EmailMessage`s.
        self._attachments = {}

    def receive(self, sender, subject, body, subtype="plain", headers=(), **more):
        """Returns the thread's id. `more` is as for `receive_raw`."""
        mail = EmailMessage()
        usual = {"From": sender, "To": self.address, "Message-ID": f"<{token_hex(6)}@example.com>"}
        for name, value in {**usual, "Subject": subject, **dict(headers)}.items():
            mail[name] = value
        mail.set_content(body, subtype=subtype)
        return self.receive_raw(mail.as_bytes(), **more)

    def receive_raw(self, raw, thread_id=None, labels=("INBOX", "UNREAD"), **more):
        self.messages.append(Stored(parsed(raw), thread_id or token_hex(8), list(labels), **more))
        return self.messages[-1].thread_id

    def thread(self, thread_id):
        return [stored for stored in self.messages if stored.thread_id == thread_id]

    def threads_list(self, query, **_):
        terms = re.findall(r'(?:"[^"]*"|[^\s"()])+', query.get("q", "").replace(" OR ", "|"))
        terms = [term.replace('"', "").lower() for term in terms]
        terms += [f"label:{label.lower()}" for label in query.getall("labelIds", ())]
        found = {}
        for stored in sorted(self.messages, key=lambda it: (it.at, it.order), reverse=True):
            if all(_matches(stored, term) for term in terms):
                found.setdefault(stored.thread_id, {"id": stored.thread_id})
        return page_of(list(found.values()), "threads", query, "maxResults", PAGE)

    def threads_get(self, query, path, **_):
        if not (thread := self.thread(path["id"])):
            raise Refusal(404)
        return {"id": path["id"], "messages": [self._message(it, query) for it in thread]}

    def attachments_get(self, path, **_):
        return {"data": self._attachments[path["id"]]}

    def drafts_create(self, body, **_):
        mail = parsed(urlsafe_b64decode(body["message"]["raw"]))
        thread_id = body["message"].get("threadId")
        if thread_id and not self.thread(thread_id):
            raise Refusal(404)
        if not any(_answers(mail, earlier.mail) for earlier in self.thread(thread_id)):
            thread_id = token_hex(8)
        mail["From"] = self.address
        draft_id, stored = f"r-{token_hex(8)}", Stored(mail, thread_id, ["DRAFT"])
        self.drafts[draft_id] = stored
        self.messages.append(stored)
        return {"id": draft_id, "message": _brief(stored)}

    def drafts_get(self, query, path, **_):
        if path["id"] not in self.drafts:
            raise Refusal(404)
        return {"id": path["id"], "message": self._message(self.drafts[path["id"]], query)}

    def drafts_send(self, body, **_):
        """The draft goes, and the sent message has new ids."""
        if body["id"] not in self.drafts:
            raise Refusal(404)
        draft = self.delete_draft(body["id"])
        del draft.mail["Message-ID"]
        draft.mail["Message-ID"] = f"<{token_hex(6)}@mail.gmail.com>"
        self.messages.append(Stored(draft.mail, draft.thread_id, ["SENT"]))
        self.sent.append(draft.mail)
        return _brief(self.messages[-1])

    def delete_draft(self, draft_id):
        self.messages.remove(draft := self.drafts.pop(draft_id))
        return draft

    def _message(self, stored, query):
        payload = self._part(stored.mail)
        if query.get("format") == "metadata":
            wanted = [name.lower() for name in query.getall("metadataHeaders", ())]
            headers = [
                it for it in payload["headers"] if not wanted or it["name"].lower() in wanted
            ]
            payload = {"mimeType": payload["mimeType"], "headers": headers}
        snippet = " ".join(re.sub(r"<[^<>]*>", " ", stored.text[:2_000]).split())[:200]
        more = {"snippet": html.escape(snippet), "internalDate": str(int(stored.at * 1_000))}
        return {**_brief(stored), **more, "payload": payload}

    def _part(self, mail):
        part = {
            "mimeType": mail.get_content_type(),
            "filename": mail.get_filename(""),
            "headers": [{"name": name, "value": str(value)} for name, value in mail.items()],
        }
        if mail.is_multipart():
            return {**part, "body": {"size": 0}, "parts": list(map(self._part, mail.get_payload()))}
        content = mail.get_payload(decode=True)
        body = {"size": len(content), "data": urlsafe_b64encode(content).decode().rstrip("=")}
        if part["filename"] or len(content) > INLINE_BYTES:
            body["attachmentId"] = token_hex(8)
            self._attachments[body["attachmentId"]] = body.pop("data")
        return {**part, "body": body}


def _brief(stored):
    return {"id": stored.id, "threadId": stored.thread_id, "labelIds": stored.labels}


def _answers(reply, earlier):
    """Gmail threads a message only if its headers and its subject agree."""
    parent = str(earlier["Message-ID"])
    topics = {re.sub(r"(?i)^(re: *)+", "", it["Subject"] or "") for it in (reply, earlier)}
    return reply["In-Reply-To"] == parent and parent in reply["References"] and len(topics) == 1


def _matches(stored, term):
    """A part of Gmail's search language. Terms about dates match everything."""
    if "|" in term:
        return any(_matches(stored, one) for one in term.split("|"))
    operator, _, value = term.partition(":")
    if operator in ("is", "in", "label"):
        return value.upper() in stored.labels
    if operator in ("from", "to", "cc", "subject"):
        return value in stored.mail.get(operator, "").lower()
    if operator in ("newer_than", "older_than", "after", "before"):
        return True
    headers = [stored.mail.get(name, "") for name in ("From", "To", "Subject")]
    return term in " ".join([*headers, stored.text]).lower()
