"""What a person can allow Cortex to do in their Google account."""

from typing import Literal

Grant = Literal["mail_read", "mail_compose", "calendar", "drive"]

SCOPES: dict[Grant, str] = {
    "mail_read": "https://www.googleapis.com/auth/gmail.readonly",
    "mail_compose": "https://www.googleapis.com/auth/gmail.compose",
    "calendar": "https://www.googleapis.com/auth/calendar.events",
    "drive": "https://www.googleapis.com/auth/drive.metadata.readonly",
}
PURPOSES: dict[Grant, str] = {
    "mail_read": "read your mail",
    "mail_compose": "draft and send mail",
    "calendar": "use your calendar",
    "drive": "list your Drive files",
}
NOT_CONFIGURED = (
    "Google is not set up on this Cortex. An admin must set GOOGLE_CLIENT_ID and "
    "GOOGLE_CLIENT_SECRET; then connect Google in Settings."
)
RECONNECT = "Your Google connection has expired or was revoked. Reconnect Google in Settings."


def granted_by(scope: str) -> list[Grant]:
    return [grant for grant, url in SCOPES.items() if url in scope.split()]


def not_connected(grant: Grant) -> str:
    return f"Connect Google in Settings, so that Cortex can {PURPOSES[grant]}."


def not_granted(grant: Grant) -> str:
    return f"Reconnect Google in Settings, and allow Cortex to {PURPOSES[grant]}."
