"""A saved mail, with the files that are attached to it."""

from collections.abc import Callable
from email import message_from_bytes, policy
from email.errors import MessageError
from email.message import EmailMessage, MIMEPart

from cortex_core.files.contents import Contents, Document
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.html_page import read_page
from cortex_core.files.plain_text import decode, encoding_of

HEADERS = ("From", "To", "Cc", "Date", "Subject")


def read_mail(name: str, data: bytes, read: Callable[[str, bytes], Contents]) -> Contents:
    try:
        mail = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
        head = "\n".join(f"{header}: {mail[header]}" for header in HEADERS if mail[header])
        body = mail.get_body(("plain", "html"))
        text = _text_of(name, body) if body else ""
        attached = [(it.get_filename() or _unnamed(it), _bytes_of(it)) for it in _attached(mail)]
    except (AttributeError, LookupError, MessageError, RecursionError, ValueError):
        raise UnreadableFile("The mail is damaged. Save it again.") from None
    documents = [Document(name=name, text=f"{head}\n\n{text}".strip(), form="markdown")]
    left_out = []
    for part, content in attached:
        try:
            inner = read(part, content)
        except UnreadableFile as error:
            left_out.append(f"The attachment “{part}” of “{name}” is left out. {error}")
            continue
        documents += (
            it.model_copy(update={"name": name, "part": it.label}) for it in inner.documents
        )
        left_out += inner.left_out
    return Contents(documents=documents, left_out=left_out)


def _attached(mail: MIMEPart) -> list[MIMEPart]:
    """A signed mail has its attachments one level down."""
    if mail.get_content_maintype() != "multipart":
        return []
    nested = [it for it in mail.iter_parts() if it.get_content_type() == "multipart/mixed"]
    own = [it for it in mail.iter_attachments() if it not in nested]
    return [*own, *(it for part in nested for it in _attached(part))]


def _unnamed(part: MIMEPart) -> str:
    return "forwarded.eml" if part.get_content_type() == "message/rfc822" else "attachment"


def _bytes_of(part: MIMEPart) -> bytes:
    content = part.get_payload(decode=True)
    if content is None and isinstance(forwarded := part.get_payload(0), EmailMessage):
        return forwarded.as_bytes()
    return content if isinstance(content, bytes) else b""


def _text_of(name: str, body: MIMEPart) -> str:
    data = _bytes_of(body)
    text = decode(data, encoding_of(data, body.get_content_charset()))
    return read_page(name, text).documents[0].text if body.get_content_subtype() == "html" else text
