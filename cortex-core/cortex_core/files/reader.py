"""From an uploaded file to its text and passages."""

import asyncio

from cortex_core.files.contents import MAX_CHARACTERS, Contents
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.formats import contents_of, is_plain
from cortex_core.files.passages import with_passages
from cortex_core.isolation import TooMuchWork, isolated
from cortex_core.text import storable

READING_SECONDS = 120
SMALL_BYTES = 100_000  # Splitting a longer text would hold up the serving process.
MOST_PASSAGES = 50_000


async def read_file(name: str, data: bytes, encoding: str | None) -> Contents:
    """Raise an error that names the file, unless some of it can be given to a model."""
    try:
        if len(data) <= SMALL_BYTES and is_plain(name, data):
            return await asyncio.to_thread(_read, name, data, encoding)
        return await isolated(READING_SECONDS, _read, name, data, encoding)
    except UnreadableFile as error:
        raise UnreadableFile(f"“{name}” cannot be read. {error}") from None
    except TooMuchWork:
        raise UnreadableFile(
            f"“{name}” could not be read in {READING_SECONDS} seconds. Save it again, or split it."
        ) from None


def _read(name: str, data: bytes, encoding: str | None) -> Contents:
    contents = contents_of(name, data, encoding)
    if sum(len(document.text) for document in contents.documents) > MAX_CHARACTERS:
        raise UnreadableFile(f"It holds more than {MAX_CHARACTERS:,} characters. Split it.")
    left_out = [storable(reason) for reason in contents.left_out]
    documents = []
    for found in (it for it in contents.documents if it.text.strip()):
        texts = {"name": storable(found.name), "text": storable(found.text)}
        document = found.model_copy(update=texts | {"part": found.part and storable(found.part)})
        documents.append(with_passages(document))
    if not (contents.image_url or documents):
        raise UnreadableFile(" ".join(["It holds no text.", *left_out[:3]]))
    if sum(len(document.passages) for document in documents) > MOST_PASSAGES:
        raise UnreadableFile(f"It has more than {MOST_PASSAGES:,} sections. Split it.")
    unread = [storable(path) for path in contents.unread]
    return contents.model_copy(
        update={"documents": documents, "left_out": left_out, "unread": unread}
    )
