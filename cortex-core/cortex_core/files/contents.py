"""What a reader makes of a file."""

from cortex_core.schema import Schema

MAX_UPLOAD_BYTES = 25 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_CHARACTERS = 5_000_000
MAX_FILES_IN_ZIP = 5_000


class Document(Schema):
    name: str  # In a zip, the file's path.
    text: str


class Contents(Schema):
    """Documents or an image, never both."""

    documents: list[Document] = []
    image_url: str | None = None
    left_out: list[str] = []  # A sentence for each part that could not be read.
