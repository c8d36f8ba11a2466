"""A webhook's secret, on the way in and on the way out. Signatures follow Standard Webhooks."""

import hmac
import secrets
import time
from base64 import b64decode, b64encode
from collections.abc import Mapping

PREFIX = "whsec_"
TOLERANCE_SECONDS = 300


def new_secret() -> str:
    return PREFIX + b64encode(secrets.token_bytes(24)).decode()


def signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    signature = _signature(secret, message_id, timestamp, body)
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": signature,
    }


def is_genuine(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """The secret as a bearer token, GitHub's signature, or a Standard Webhooks one."""
    expected = {
        "authorization": f"Bearer {secret}",
        "x-hub-signature-256": f"sha256={hmac.new(secret.encode(), body, 'sha256').hexdigest()}",
    }
    pairs = [(headers.get(name, ""), value) for name, value in expected.items()]
    timestamp = headers.get("webhook-timestamp", "")
    is_number = timestamp.isascii() and timestamp.isdecimal() and len(timestamp) < 12
    if is_number and abs(int(timestamp) - time.time()) <= TOLERANCE_SECONDS:
        signature = _signature(secret, headers.get("webhook-id", ""), timestamp, body)
        pairs += [(given, signature) for given in headers.get("webhook-signature", "").split()]
    return any(hmac.compare_digest(given.encode(), value.encode()) for given, value in pairs)


def _signature(secret: str, message_id: str, timestamp: str, body: bytes) -> str:
    key, signed = b64decode(secret.removeprefix(PREFIX)), f"{message_id}.{timestamp}.".encode()
    return f"v1,{b64encode(hmac.digest(key, signed + body, 'sha256')).decode()}"
