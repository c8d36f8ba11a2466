"""From what a webhook is sent to what its run is about."""

import codecs
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from email.message import Message
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qs

import orjson

from cortex_core.errors import InvalidRequest
from cortex_core.text import storable
from cortex_engine.executions.models import RunRequest
from cortex_engine.executions.starter import outsiders_subject
from cortex_engine.graph.conditions import ABSENT, as_json, as_text, field_of
from cortex_engine.graph.models import MAX_INPUT_CHARS
from cortex_engine.triggers.models import Webhook
from cortex_memory.models import ANONYMOUS, MAX_SUBJECT_CHARS

FIELD = re.compile(r"\{\{([^{}]+)\}\}")
ID_HEADERS = ("idempotency-key", "webhook-id", "x-github-delivery")
CONVERSATION = "conversation_id"
NOT_UTF8 = "The payload is not UTF-8. Name its charset in Content-Type."


class BadPayload(InvalidRequest):
    code = "invalid_payload"


@dataclass(frozen=True)
class _Fraction:
    """As it was written. A float would turn 19.90 into 19.9, and round a long number."""

    written: str


@dataclass(frozen=True)
class Delivery:
    request: RunRequest
    key: str | None
    key_seconds: int | None  # None holds the key for as long as its run is kept.


def read_delivery(
    webhook: Webhook, headers: Mapping[str, str], body: bytes, conversation_id: str | None = None
) -> Delivery:
    text, payload = _read(headers.get("content-type", ""), body)
    if webhook.input_template:
        text = FIELD.sub(lambda found: _text_at(payload, found[1].strip()), webhook.input_template)
    if len(text) > MAX_INPUT_CHARS:
        raise BadPayload(f"The input would have more than {MAX_INPUT_CHARS:,} characters.")
    if webhook.conversation_field or field_of(payload, CONVERSATION) not in (ABSENT, None, ""):
        conversation_id = _name_at(
            payload, webhook.conversation_field or CONVERSATION, "conversation"
        )
    subject = _subject(webhook, payload)
    request = RunRequest(input=storable(text), subject=subject, conversation_id=conversation_id)
    given = next(filter(None, map(headers.get, ID_HEADERS)), None)
    if given := (webhook.id_field and _name_at(payload, webhook.id_field, "id")) or given:
        return Delivery(request, f"id:{sha256(given.encode()).hexdigest()}", None)
    key = f"body:{sha256(body).hexdigest()}" if webhook.repeat_seconds else None
    return Delivery(request, key, webhook.repeat_seconds)


def _subject(webhook: Webhook, payload: Any) -> str | None:
    if not webhook.subject_field:
        return None if webhook.trusted else outsiders_subject(None)
    subject = _name_at(payload, webhook.subject_field, "subject")
    if subject.startswith(ANONYMOUS):
        raise BadPayload(f"A payload's subject cannot begin with “{ANONYMOUS}”.")
    return subject


def _read(content_type: str, body: bytes) -> tuple[str, Any]:
    """JSON, a form or plain text. `curl -d` calls JSON a form, so the content counts first."""
    declared = Message()
    declared["Content-Type"] = content_type
    if declared.get_content_maintype() == "multipart":
        raise BadPayload("Send JSON, a URL-encoded form or text, not multipart.")
    wide = body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    charset = "utf-16" if wide else declared.get_content_charset("utf-8")
    try:
        text = body.decode(charset).removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise BadPayload(NOT_UTF8) from None
    try:
        orjson.loads(text)  # It is the stricter, and limits the depth.
        return text, json.loads(text, parse_float=_Fraction)
    except (orjson.JSONDecodeError, RecursionError) as error:
        if "json" in declared.get_content_subtype():
            raise BadPayload(f"The payload is not valid JSON: {error}.") from None
    if declared.get_content_subtype() == "x-www-form-urlencoded" and "=" in text:
        form = _form(text, charset)
        return as_text(form), form
    return text, None


def _form(text: str, charset: str) -> dict[str, str | list[str]]:
    """A field that is given several times, as by checkboxes, becomes a list."""
    try:
        fields = parse_qs(text, keep_blank_values=True, encoding=charset, errors="strict")
    except ValueError:
        raise BadPayload(NOT_UTF8) from None
    return {name: values if len(values) > 1 else values[0] for name, values in fields.items()}


def _text_at(payload: Any, path: str) -> str:
    value = field_of(payload, path)
    if value is ABSENT:
        raise BadPayload(f"The payload has no “{path}”, which the webhook's input names.")
    if value is None or isinstance(value, str):
        return value or ""
    try:
        return _as_json(value)
    except RecursionError:
        raise BadPayload(f"The payload's “{path}” is nested too deeply.") from None


def _as_json(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_json(k)}: {_as_json(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_json, value))}]"
    return value.written if isinstance(value, _Fraction) else as_json(value)


def _name_at(payload: Any, path: str, what: str) -> str:
    value = field_of(payload, path)
    name = as_text(value).strip() if type(value) in (str, int) else ""
    if not 0 < len(name) <= MAX_SUBJECT_CHARS:
        raise BadPayload(
            f"The payload needs “{path}” for its {what}: a whole number, or text of up to "
            f"{MAX_SUBJECT_CHARS} characters. No run was started."
        )
    return name
