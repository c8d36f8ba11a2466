"""Mail that Cortex itself sends, through the operator's SMTP server."""

import logging
from dataclasses import dataclass
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import unquote, urlsplit

from cortex_core.settings import Settings
from cortex_core.text import is_loopback

log = logging.getLogger(__name__)

SEND_SECONDS = 15


@dataclass(frozen=True)
class Mailer:
    settings: Settings
    # Links never take their host from a request, where anyone could put their own.
    public_url: str

    @property
    def is_set_up(self) -> bool:
        return self.settings.smtp_url is not None

    def link(self, page: str, token: str) -> str:
        """The token is in the fragment, which browsers keep from servers and their logs."""
        return f"{self.public_url}/{page}#{token}"

    async def send(self, to: str, subject: str, text: str) -> bool:
        """Say whether the server took it. If not, the log has the cause."""
        if self.settings.smtp_url is None:
            return False
        import aiosmtplib

        server = urlsplit(self.settings.smtp_url.get_secret_value())
        sender = self.settings.mail_from or f"Cortex <cortex@{urlsplit(self.public_url).hostname}>"
        # A password goes over TLS or not at all, unless it stays on this machine.
        insist = bool(server.password) and not is_loopback(server.hostname or "")
        try:
            message = EmailMessage()
            message["From"], message["To"] = sender, to
            message["Subject"] = " ".join(subject.split())
            message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain="cortex")
            message.set_content(text)
            await aiosmtplib.send(
                message,
                recipients=[to],
                hostname=server.hostname,
                port=server.port or (465 if server.scheme == "smtps" else 587),
                username=unquote(server.username or "") or None,
                password=unquote(server.password or "") or None,
                use_tls=server.scheme == "smtps",
                start_tls=False if server.scheme == "smtps" else (insist or None),
                timeout=SEND_SECONDS,
            )
        except (aiosmtplib.SMTPException, OSError, ValueError) as error:
            log.warning("Mail was not sent; check CORTEX_SMTP_URL. %s", error)
            return False
        return True
