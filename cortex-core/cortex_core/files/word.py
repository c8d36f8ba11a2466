"""The text of a Word file, with its headers, tables, text boxes and notes.

CVs keep much in text boxes and content controls, which python-docx leaves out, and docx2python
fails on the spare files that some generators write. Taking every piece of text needs neither.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import ZipFile

from cortex_core.files.contents import Contents, Document
from cortex_core.files.errors import UnreadableFile

PARTS = ("header", "document", "footnotes", "endnotes", "footer")
CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted and moved-away text, a text box's copy for older programs, and tab stops.
UNSEEN = {"del", "moveFrom", "Fallback", "pPr"}


def read_word(name: str, archive: ZipFile) -> Contents:
    names = sorted(archive.namelist())
    paths = [
        path for part in PARTS for path in names if re.fullmatch(rf"word/{part}\d*\.xml", path)
    ]
    try:
        texts = [_text(fromstring(archive.read(path))).strip() for path in paths]
    except (ParseError, RecursionError):
        raise UnreadableFile("The Word file is damaged. Save it again.") from None
    # The first page, odd pages and even pages often have the same header.
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(filter(None, dict.fromkeys(texts))))
    return Contents(documents=[Document(name=name, text=text)])


def _text(element: Element) -> str:
    tag = element.tag.rpartition("}")[2]
    if tag == "t":
        return element.text or ""
    if tag in UNSEEN or tag in CHARACTERS:
        return CHARACTERS.get(tag, "")
    if tag == "r" and _is_hidden(element):  # A person who checks the file would not see it.
        return ""
    if tag == "tr":
        return " | ".join(_cells(element)) + "\n"
    inside = "".join(map(_text, element))
    if tag == "p":
        return f"{'- ' if element.find('{*}pPr/{*}numPr') is not None else ''}{inside}\n"
    return f"\n{inside}" if tag == "txbxContent" else inside


def _is_hidden(run: Element) -> bool:
    mark = run.find("{*}rPr/{*}vanish")
    return mark is not None and {"0", "false", "off"}.isdisjoint(mark.attrib.values())


def _cells(row: Element) -> Iterator[str]:
    for child in row:
        if not child.tag.endswith(("Pr", "PrEx")):
            yield _text(child).strip()
