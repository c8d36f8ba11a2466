"""The text of a PDF. There is no OCR, so pictures of pages are refused or reported."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from cortex_core.files import markup
from cortex_core.files.contents import Contents
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.pdf_layout import page_markdown
from cortex_core.files.pdf_lines import phrases_of
from cortex_core.text import listed

MOST_PAGES = 5_000
PAGES_AT_ONCE = 100
# A scanner's stamp or a page number is text too, but is not what the page says.
LEAST_PAGE_CHARACTERS = 40
LEAST_SCAN_COVER = 0.5
LIGATURE = re.compile("[\ufb00-\ufb06]")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
NO_LETTER = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ufffd]")  # Its font does not say what it is.


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")


def read_pdf(name: str, data: bytes) -> Contents:
    import pypdfium2
    from liteparse import ParseError

    pages, scans, unsure = [], [], []
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MOST_PAGES:
                raise UnreadableFile(f"It has more than {MOST_PAGES:,} pages. Split it.")
            for parsed in _laid_out(data, len(document)):
                with closing(document[parsed.page_num - 1]) as page:
                    text = _page_text(page, parsed)
                if text is None:
                    scans.append(str(parsed.page_num))
                elif NO_LETTER.search(text):
                    unsure.append(str(parsed.page_num))
                pages.append(_tidy(text or ""))
    except (pypdfium2.PdfiumError, ParseError) as error:
        if "password" in str(error).lower():
            raise UnreadableFile("It is protected by a password. Save a copy without.") from None
        raise UnreadableFile("The PDF is damaged. Save or download it again.") from None
    if not any(pages):
        raise UnreadableFile(
            "It is a scanned PDF, with no text in it. Run OCR on it, or attach its pages as images."
        )
    left_out = [f"Scanned pages of “{name}” have no text: {listed(scans)}."] if scans else []
    if unsure:
        left_out.append(
            f"A font in “{name}” does not say which letters it shows, so some are wrong on these "
            f"pages: {listed(unsure)}."
        )
    return Contents(documents=[markup.paged(name, pages)], left_out=left_out)


def _laid_out(data: bytes, count: int) -> Iterator[Any]:
    from liteparse import LiteParse

    for first in range(1, count + 1, PAGES_AT_ONCE):
        parser = LiteParse(
            ocr_enabled=False,
            quiet=True,
            num_workers=1,
            output_format="markdown",
            target_pages=f"{first}-{min(first + PAGES_AT_ONCE - 1, count)}",
            extract_blocks=True,
            extract_form_fields=True,
            extract_links=False,
            keep_headers_footers=True,
        )
        yield from parser.parse(data).pages


def _page_text(page: Any, parsed: Any) -> str | None:
    """None for a scan."""
    from pypdfium2 import raw

    text_page = page.get_textpage()
    plain = str(text_page.get_text_bounded()).strip()
    if len(plain) < LEAST_PAGE_CHARACTERS:
        pictures = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
        covered = sum(_area(*picture.get_bounds()) for picture in pictures)
        if covered >= LEAST_SCAN_COVER * _area(*page.get_bbox()) or (covered and not plain):
            return None
    if len(RIGHT_TO_LEFT.findall(plain)) > len(plain) / 5:  # liteparse would turn it round.
        return plain
    text = page_markdown(parsed, [] if page.get_rotation() else phrases_of(page, text_page))
    return text + "\ufffd" * bool(NO_LETTER.search(plain))


def _area(left: float, bottom: float, right: float, top: float) -> float:
    return (right - left) * (top - bottom)


def _tidy(text: str) -> str:
    text = NO_LETTER.sub("", re.sub("[\x02\ufffe]", "-", text)).replace("\r\n", "\n")
    return LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text).strip()
