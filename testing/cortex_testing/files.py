"""Small files of the kinds that people attach."""

import io
import zipfile

from PIL import Image

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def picture(kind="PNG", size=(8, 8), **options):
    Image.new("RGB", size, "teal").save(saved := io.BytesIO(), kind, **options)
    return saved.getvalue()


def zipped(members):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def pdf(*pages):
    """One line of text on each page."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for text in pages:
        content = f"BT /F 10 Tf 40 700 Td ({text}) Tj ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, written in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{written}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode("cp1252")


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def word(body, header="", **parts):
    """`parts` are the insides of others, such as `numbering` and `footnotes`."""
    kinds = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    package = "http://schemas.openxmlformats.org/package/2006"
    parts = {"header": header, **parts}
    files = {
        f"word/{name}.xml": f'<w:{tag} xmlns:w="{WORD}">{inside}</w:{tag}>'
        for name, inside in {"document": f"<w:body>{body}</w:body>", **parts}.items()
        for tag in ["hdr" if name == "header" else name]
    }
    types = f'<Override PartName="/word/document.xml" ContentType="{kinds}.document.main+xml"/>'
    types += "".join(
        f'<Override PartName="/word/{it}.xml" ContentType="{kinds}.{it}+xml"/>' for it in parts
    )

    def related(targets):
        each = (
            f'<Relationship Id="{kind}" Type="{links}/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return f'<Relationships xmlns="{package}/relationships">{"".join(each)}</Relationships>'

    files["[Content_Types].xml"] = f'<Types xmlns="{package}/content-types">{types}</Types>'
    files["_rels/.rels"] = related({"officeDocument": "word/document.xml"})
    files["word/_rels/document.xml.rels"] = related({it: f"{it}.xml" for it in parts})
    return zipped(files)


def workbook(**sheets):
    """Each sheet is a list of rows."""
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()
