"""One text for each file, however many sheets or attachments it has."""

from itertools import groupby

from cortex_core.files import markup
from cortex_core.files.contents import Contents, Document
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.passages import with_passages
from cortex_core.files.tables import read_table
from cortex_core.text import listed


def by_file(contents: Contents) -> list[Document]:
    files = []
    for name, group in groupby(contents.documents, lambda document: document.name):
        first, *others = parts = list(group)
        if others or first.part:
            text = "\n\n".join(map(_section, parts))
            first = with_passages(Document(name=name, text=text, form="markdown"))
        files.append(first)
    return files


def only_document(name: str, contents: Contents) -> Document:
    """For a use that takes one table. Choosing among sheets would be a guess."""
    if len(contents.documents) == 1:
        return contents.documents[0]
    if contents.documents and all(it.part and it.form == "table" for it in contents.documents):
        sheets = listed([f"“{it.part}”" for it in contents.documents])
        raise UnreadableFile(f"“{name}” has several sheets: {sheets}. Save one of them by itself.")
    raise UnreadableFile(f"“{name}” is not a table. Choose a CSV or Excel file.")


def _section(part: Document) -> str:
    text = part.text
    if part.form == "table":
        text = markup.table([row.cells for row in read_table(text)])
    elif part.form == "code":
        text = markup.code(text)
    return f"{markup.heading(part.part, 1)}\n\n{text}" if part.part else text
