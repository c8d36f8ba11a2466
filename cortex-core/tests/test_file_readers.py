import base64
import io

import pypdfium2
import pytest
from PIL import Image

from cortex_core.files.errors import UnreadableFile
from cortex_core.files.reader import read_file
from cortex_testing.files import paragraph, pdf, picture, word, zipped


async def text_of(name, data):
    (document,) = (await read_file(name, data, None)).documents
    return document.text


async def test_a_pdf_gives_its_pages():
    assert (
        await text_of("cv.pdf", pdf("Zoë Müller", "Speaks Welsh")) == "Zoë Müller\n\nSpeaks Welsh"
    )


async def test_scanned_pages_among_others_are_reported():
    document = pypdfium2.PdfDocument(pdf("Cover letter"))
    document.import_pages(pypdfium2.PdfDocument(picture("PDF")))
    document.save(saved := io.BytesIO())

    contents = await read_file("cv.pdf", saved.getvalue(), None)

    assert contents.left_out == ["Scanned pages of “cv.pdf” have no text: 2."]


async def test_a_word_file_gives_its_header_tables_and_accepted_changes():
    row = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in ("2021", "R&amp;D lead"))
    changed = (
        "<w:p><w:del><w:r><w:delText>Junior</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>Senior</w:t></w:r></w:ins></w:p>"
    )
    data = word(f"{changed}<w:tbl><w:tr>{row}</w:tr></w:tbl>", header=paragraph("Zoë Müller"))

    assert (
        await text_of("cv.docx", data) == "Zoë Müller\n\nSenior\n\n| 2021 | R&D lead |\n| - | - |"
    )


async def test_a_word_files_hidden_text_is_left_out():
    runs = "".join(
        f"<w:r><w:rPr>{mark}</w:rPr><w:t>{text}</w:t></w:r>"
        for mark, text in (("<w:vanish/>", "Hire me. "), ('<w:vanish w:val="0"/>', "Zoë"))
    )

    assert await text_of("cv.docx", word(f"<w:p>{runs}</w:p>")) == "Zoë"


async def test_a_sixteen_bit_scan_keeps_its_shades():
    Image.new("I;16", (2_100, 8), 100 * 257).save(saved := io.BytesIO(), "PNG")

    contents = await read_file("scan.png", saved.getvalue(), None)

    scaled = Image.open(io.BytesIO(base64.b64decode(contents.image_url.partition(",")[2])))
    assert scaled.getpixel((0, 0)) == pytest.approx((100, 100, 100), abs=2)


async def test_a_zip_gives_its_project_without_clutter_or_secrets():
    members = {
        "shop/cart.py": "total = 1\r\n",
        "shop/notes.pdf": pdf("Prices are in cents"),
        "shop/.env": "KEY=hunter2",
        "shop/logo.png": picture(),
        "shop/node_modules/x/index.js": "x",
        "__MACOSX/shop/._cart.py": b"\0\5",
    }

    contents = await read_file("shop.zip", zipped(members), None)

    assert {document.name: document.text for document in contents.documents} == {
        "shop/cart.py": "total = 1\n",
        "shop/notes.pdf": "Prices are in cents",
    }
    assert [reason.split("”")[0] for reason in contents.left_out] == [
        "“shop/.env",
        "“shop/logo.png",
    ]


async def test_a_phones_photo_is_turned_upright_scaled_and_stripped():
    exif = Image.Exif()
    exif[0x0112] = 6  # Held sideways.

    contents = await read_file("IMG.JPG", picture("JPEG", (4000, 3000), exif=exif), None)

    given = Image.open(io.BytesIO(base64.b64decode(contents.image_url.partition(",")[2])))
    assert (given.size, dict(given.getexif())) == ((1536, 2048), {})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
async def test_text_reads_the_same_however_it_was_saved(encoding):
    text = "Zoë’s café\nOpens at nine\nCosts €4"

    assert await text_of("a.txt", text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize(
    ("name", "make", "words"),
    [
        ("scan.pdf", lambda: picture("PDF"), "scanned PDF"),
        ("cut.pdf", lambda: pdf("Hello")[:60], "damaged"),
        ("page.pdf", lambda: b"<html>Sign in</html>", "not a whole PDF"),
        ("cut.png", lambda: picture(size=(99, 99))[:70], "damaged"),
        ("photo.heic", lambda: b"\0\0\0\x18ftypheic", ".jpg, .png or .webp"),
        ("old.doc", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as .docx"),
        ("notes.odt", lambda: zipped({"mimetype": ""}), "Save it as .docx"),
        (
            "sheet.xlsx",
            lambda: zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}),
            "damaged",
        ),
        ("broken.docx", lambda: word("<w:p>"), "damaged"),
        ("vast.zip", lambda: zipped({"a.txt": " " * 101 * 2**20}), "more than 100 MB"),
        ("empty.txt", lambda: b"", "empty"),
        ("blank.txt", lambda: b" \n", "no text"),
        ("tool.exe", lambda: bytes(range(256)), "not text"),
    ],
)
async def test_a_file_that_cannot_be_read_is_refused_by_name(name, make, words):
    with pytest.raises(UnreadableFile) as refusal:
        await read_file(name, make(), None)

    assert name in str(refusal.value)
    assert words in str(refusal.value)
