"""A Word file as Markdown.

docling numbers clauses, and reads tables, text boxes and equations. It would lose raised text, part
notes from their marks and show hidden text, so those are first written into the file as plain text.
"""

import logging
from io import BytesIO
from typing import Any

from cortex_core.files import markup
from cortex_core.files.contents import Contents, Document

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
NOTES = {"footnote": "", "endnote": "e"}  # With what their marks begin with.
UNSEEN = [f"{W}del", f"{W}moveFrom", "{*}Fallback"]  # The last is a copy for older programs.


def read_word(name: str, data: bytes) -> Contents:
    import docx
    from docling.backend.msword_backend import MsWordDocumentBackend
    from docling.datamodel.base_models import InputFormat
    from docling.datamodel.document import InputDocument
    from docling_core.types.doc.common.content_layer import ContentLayer

    logging.getLogger("docling").setLevel(logging.CRITICAL)  # It would quote the file.
    word = docx.Document(BytesIO(data))
    related = {
        (it.reltype.rpartition("/")[2], key): it.target_part
        for key, it in word.part.rels.items()
        if not it.is_external
    }
    styles = {it.get(f"{W}styleId"): it for it in word.styles.element.iter(f"{W}style")}
    notes: dict[tuple[str, str], str] = {}
    margins = []
    for (kind, key), part in related.items():
        if kind in ("header", "footer", "footnotes", "endnotes"):
            root = docx.oxml.parse_xml(part.blob)
            _flatten(root, styles)
            notes |= {(it.tag, it.get(f"{W}id")): _words(it) for it in root if kind.endswith("s")}
            margins += [_words(root)] if kind in ("header", "footer") else []
        if kind in ("comments", "footnotes", "endnotes"):
            del word.part.rels[key]
    body = word.element.body
    _flatten(body, styles)
    _place_notes(body, notes)
    pictures = len(body.findall(".//{*}blip"))
    word.save(flat := BytesIO())

    given = InputDocument(flat, InputFormat.DOCX, MsWordDocumentBackend, filename="file.docx")
    backend = MsWordDocumentBackend(given, flat)
    backend.docx_to_pdf_converter_init = True  # Or it would start LibreOffice to draw shapes.
    text = backend.convert().export_to_markdown(
        escape_html=False,
        escape_underscores=False,
        image_placeholder="",
        compact_tables=True,
        included_content_layers={ContentLayer.BODY},
    )
    # The first page, odd pages and even pages often have the same header.
    text = "\n\n".join(filter(None, [*dict.fromkeys(margins), text.strip()]))
    left_out = [f"The pictures in “{name}” are not read."] if pictures else []
    return Contents(documents=[Document(name=name, text=text, form="markdown")], left_out=left_out)


def _flatten(root: Any, styles: dict[str, Any]) -> None:
    """Leave only what a person would see, in runs that look alike, so that no word is split."""
    for unseen in list(root.iter(*UNSEEN)):
        unseen.getparent().remove(unseen)
    for run in list(root.iter(f"{W}r")):
        if (look := run.find(f"{W}rPr")) is None:
            continue
        style = look.find(f"{W}rStyle")
        named = None if style is None else styles.get(style.get(f"{W}val"))
        inherited = [] if named is None else named.findall(f"{W}rPr/*")
        marks = {it.tag.removeprefix(W): it.get(f"{W}val", "1") for it in [*inherited, *look]}
        if marks.get("vanish", "0") not in ("0", "false", "off"):
            run.getparent().remove(run)
            continue
        for text in (it for it in run.findall(f"{W}t") if it.text):
            if (height := marks.get("vertAlign")) in ("superscript", "subscript"):
                text.text = markup.shifted(text.text, up=height == "superscript")
            if marks.get("strike", "0") not in ("0", "false", "off"):
                text.text = f"~~{text.text}~~"
        run.remove(look)


def _place_notes(body: Any, notes: dict[tuple[str, str], str]) -> None:
    """Each follows the paragraph or the table that has its mark."""
    for kind, letter in NOTES.items():
        marks = list(enumerate(body.iter(f"{W}{kind}Reference"), start=1))
        for number, mark in reversed(marks):
            label = f"[^{letter}{number}]"
            *_, block = (it for it in mark.iterancestors() if body in it.iterancestors())
            note = body.add_p()
            note.add_r().add_t(f"{label}: {notes.get((W + kind, mark.get(f'{W}id')), '')}")
            block.addnext(note)
            mark.getparent().add_t(label)
            mark.getparent().remove(mark)


def _words(root: Any) -> str:
    pieces = (
        it.text or "" if it.tag == f"{W}t" else " " for it in root.iter(f"{W}t", f"{W}p", f"{W}tab")
    )
    return " ".join("".join(pieces).split())
