"""What a reader makes of a file."""

from typing import Literal

from cortex_core.schema import Schema

MAX_UPLOAD_BYTES = 25 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_CHARACTERS = 5_000_000
MAX_FILES_IN_ZIP = 5_000

Form = Literal["text", "markdown", "table", "code"]
"""How a text is laid out. A table is CSV."""


class Span(Schema):
    """Where a passage is in its text."""

    start: int
    end: int
    headings: list[str] = []  # The outermost first.
    page: int | None = None
    lead: str = ""  # The header of a long table that it goes on with.


class Document(Schema):
    name: str  # In a zip, the file's path.
    text: str
    part: str | None = None  # One of a workbook's sheets, or of a mail's attachments.
    form: Form = "text"
    pages: list[int] = []  # Where each page or slide begins in the text.
    passages: list[Span] = []

    @property
    def label(self) -> str:
        return f"{self.name}: {self.part}" if self.part else self.name


class Contents(Schema):
    """Documents or an image, never both."""

    documents: list[Document] = []
    image_url: str | None = None
    left_out: list[str] = []  # A sentence for each part that could not be read.
    unread: list[str] = []  # The paths of a zip's files that are left out whole.
