"""The text of a PDF. There is no OCR, so pictures of pages are refused or reported."""

import re
import unicodedata

from cortex_core.files.contents import Contents, Document
from cortex_core.files.errors import UnreadableFile
from cortex_core.text import listed

# A scanner's stamp or a page number is text too, but is not what the page says.
LEAST_PAGE_CHARACTERS = 40
LEAST_SCAN_COVER = 0.5
LIGATURE = re.compile("[\ufb00-\ufb06]")


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")


def read_pdf(name: str, data: bytes) -> Contents:
    import pypdfium2

    pages, scans = [], []
    try:
        with pypdfium2.PdfDocument(data) as document:
            for number, page in enumerate(document, start=1):
                text = _tidy(page.get_textpage().get_text_bounded())
                pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                covered = sum(_area(*picture.get_bounds()) for picture in pictures)
                is_picture = covered >= LEAST_SCAN_COVER * _area(*page.get_bbox())
                if len(text) < LEAST_PAGE_CHARACTERS and (is_picture or (covered and not text)):
                    scans.append(str(number))
                elif text:
                    pages.append(text)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise UnreadableFile("It is protected by a password. Save a copy without.") from None
        raise UnreadableFile("The PDF is damaged. Save or download it again.") from None
    if not pages:
        raise UnreadableFile(
            "It is a scanned PDF, with no text in it. Run OCR on it, or attach its pages as images."
        )
    left_out = [f"Scanned pages of “{name}” have no text: {listed(scans)}."] if scans else []
    return Contents(documents=[Document(name=name, text="\n\n".join(pages))], left_out=left_out)


def _area(left: float, bottom: float, right: float, top: float) -> float:
    return (right - left) * (top - bottom)


def _tidy(text: str) -> str:
    # PDFium joins a word that was broken at the end of a line, and marks the place.
    text = re.sub("[\x02\ufffe]", "-", text).replace("\r\n", "\n")
    return LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text).strip()
