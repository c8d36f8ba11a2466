"""Cases F3 to F7: a file's text says what the file shows."""

import io
from datetime import datetime
from email.message import EmailMessage

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from pptx import Presentation
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BalancedColumns,
    Paragraph,
    Preformatted,
    SimpleDocTemplate,
    Spacer,
    Table,
)

from cortex_core.files.contents import Document
from cortex_core.files.formats import contents_of
from cortex_core.files.passages import WHOLE_CHARS, split, text_of
from cortex_testing.files import paragraph, pdf, picture, word

OWED = [["Invoice", "Paid", "Owed", "Note"], ["A-1", "120", "", "ok"], ["A-2", "", "340", ""]]
OWED.append(["A-3", "55", "5", "late"])


def read(name, data):
    return "\n\n".join(document.text for document in contents_of(name, data).documents)


def saved(thing):
    thing.save(out := io.BytesIO())
    return out.getvalue()


def typeset(*parts):
    SimpleDocTemplate(out := io.BytesIO()).build(list(parts))
    return out.getvalue()


def prose(text):
    return Paragraph(text, getSampleStyleSheet()["Normal"])


def rows_in(text):
    lines = [line for line in text.split("\n") if line.startswith("|") and set(line) - set("|- ")]
    return [[cell.strip() for cell in line[1:-1].split("|")] for line in lines]


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_f3_clauses_keep_their_automatic_numbers():
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="7"/>'
        '<w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    item = '<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>{}</w:p>'
    body = "".join(item.format(run(it)) for it in ("Rent is due monthly.", "Pets are allowed."))

    text = read("lease.docx", word(body, numbering=numbering))

    assert text == "7. Rent is due monthly.\n8. Pets are allowed."


def test_f4_a_word_table_keeps_merged_and_empty_cells_in_place():
    def cell(text, look=""):
        return f"<w:tc><w:tcPr>{look}</w:tcPr>{paragraph(text)}</w:tc>"

    rows = [
        cell("Customer") + cell("Paid") + cell("Owed"),
        cell("Ana", '<w:vMerge w:val="restart"/>') + cell("120") + cell(""),
        cell("", "<w:vMerge/>") + cell("") + cell("340"),
        cell("Total", '<w:gridSpan w:val="2"/>') + cell("340"),
    ]
    grid = f"<w:tblPr/><w:tblGrid>{'<w:gridCol/>' * 3}</w:tblGrid>"

    text = read(
        "a.docx", word(f"<w:tbl>{grid}{''.join(f'<w:tr>{it}</w:tr>' for it in rows)}</w:tbl>")
    )

    assert rows_in(text)[1:] == [["Ana", "120", ""], ["Ana", "", "340"], ["Total", "Total", "340"]]


@pytest.mark.parametrize("style", [[], [("GRID", (0, 0), (-1, -1), 0.5, "black")]])
def test_f4_a_pdf_table_keeps_each_value_under_its_heading(style):
    data = typeset(prose("Open invoices, as of March"), Spacer(1, 20), Table(OWED, style=style))

    assert rows_in(read("a.pdf", data)) == OWED


@pytest.mark.parametrize("widths", [[50, 120, 200], [60, 100, 280], [90, 150, 150]])
@pytest.mark.parametrize("level", ["TOP", "MIDDLE"])
def test_f4_a_pdf_table_with_a_wrapped_cell_keeps_all_its_columns(widths, level):
    remedy = (
        "Unplug the machine, remove the hopper and brush the burrs until they turn freely by hand"
    )
    rows = [
        ["Code", "Meaning", "What to do"],
        ["E11", "Tank empty", "Refill the tank"],
        ["E27", "Grinder blocked", remedy],
        ["E42", "Boiler overheated", "Let it cool for 30 minutes"],
    ]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("VALIGN", (0, 0), (-1, -1), level)]
    table = Table([[*row[:2], prose(row[2])] for row in rows], widths, style=style)
    looks = getSampleStyleSheet()
    headings = (
        Paragraph("2 Care", looks["Heading1"]),
        Paragraph("2.2 Error codes", looks["Heading2"]),
    )

    text = read("a.pdf", typeset(*headings, table))

    assert rows_in(text) == rows
    assert text.count("Refill") == 1


def test_code_in_a_pdf_keeps_its_indentation():
    code = "def reset(unit):\n    if unit.hot:\n        unit.cool()\n    return unit.reboot()"
    data = typeset(prose("Call it so:"), Preformatted(code, getSampleStyleSheet()["Code"]))

    assert f"```\n{code}\n```" in read("a.pdf", data)


def test_f4_a_web_pages_table_does_too():
    html = (
        "<table><tr><th>Who<th>Paid<th>Owed<tr><td rowspan=2>Ana<td>120<td><tr><td><td>340</table>"
    )

    assert rows_in(read("a.html", html.encode()))[1:] == [["Ana", "120", ""], ["Ana", "", "340"]]


def raised_in_a_workbook():
    book = Workbook()
    book.active["A1"] = CellRichText(
        "10", TextBlock(InlineFont(vertAlign="superscript"), "5"), " cells"
    )
    return saved(book)


def raised_on_a_slide():
    slides = Presentation()
    line = slides.slides.add_slide(slides.slide_layouts[1]).placeholders[1].text_frame.paragraphs[0]
    for text in ("10", "5", " cells"):
        line.add_run().text = text
    line.runs[1].font._element.set("baseline", "30000")
    return saved(slides)


RAISED = '<w:vertAlign w:val="superscript"/>'


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.pdf", lambda: typeset(prose("Seed 10<super>5</super> cells in each well."))),
        ("a.docx", lambda: word(f"<w:p>{run('10')}{run('5', RAISED)}{run(' cells')}</w:p>")),
        ("a.html", lambda: b"<p>10<sup>5</sup> cells"),
        ("a.eml", lambda: b"Subject: Lab\nContent-Type: text/html\n\n10<sup>5</sup> cells"),
        ("a.xlsx", raised_in_a_workbook),
        ("a.pptx", raised_on_a_slide),
    ],
)
def test_f5_raised_text_stays_raised(name, make):
    assert "10⁵ cells" in read(name, make())


def test_f5_a_note_stays_apart_from_its_number_and_in_its_passage():
    mark = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    body = f"<w:p>{run('The fee is 20')}{mark}{run(' euros.')}</w:p>{paragraph('Later on. ' * 100)}"
    data = word(body, footnotes=f'<w:footnote w:id="2">{paragraph("Before tax.")}</w:footnote>')

    (document,) = contents_of("a.docx", data).documents

    assert text_of(document, split(document)[0]) == "The fee is 20[^1] euros.\n\n[^1]: Before tax."


def test_f6_a_forms_answers_stand_with_their_labels():
    page = Canvas(out := io.BytesIO())
    for y, label, value in ((700, "Surname:", "Okafor"), (660, "Town:", "Leeds")):
        page.drawString(60, y, label)
        page.acroForm.textfield(name=f"f{y}", value=value, x=140, y=y - 5, width=150, height=20)
    for x, label in ((60, "Smoker"), (200, "Driver")):
        page.acroForm.checkbox(name=f"c{x}", checked=label == "Driver", x=x, y=615, size=14)
        page.drawString(x + 18, 618, label)
    page.showPage()
    page.save()

    answers = read("form.pdf", out.getvalue()).split("\n")[-4:]

    assert answers == ["- Surname: Okafor", "- Town: Leeds", "- [ ] Smoker", "- [x] Driver"]


def test_f6_one_column_comes_after_the_other():
    sentences = [f"Sentence {n} tells a little more of this rather long story." for n in range(60)]
    data = typeset(BalancedColumns([prose(" ".join(sentences))], nCols=2))

    assert " ".join(read("a.pdf", data).split()) == " ".join(sentences)


def test_f7_a_saved_mail_gives_its_body_and_attachments():
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Zoë <zoe@example.com>", "Café order"
    mail.set_content("Two crêpes, please.", cte="base64")
    mail.add_attachment(pdf("Total: 9 euros"), "application", "pdf", filename="bill.pdf")
    mail.add_attachment(picture(), "image", "png", filename="logo.png")

    contents = contents_of("a.eml", mail.as_bytes())

    body, bill = contents.documents
    assert body.text == "From: Zoë <zoe@example.com>\nSubject: Café order\n\nTwo crêpes, please."
    assert (bill.label, bill.text.lstrip("# ")) == ("a.eml: bill.pdf", "Total: 9 euros")
    assert ["logo.png" in reason for reason in contents.left_out] == [True]


def test_f7_a_web_page_gives_what_its_reader_sees():
    html = """<nav><a>Home</a></nav><script>track()</script><h2>Set <b>up</b></h2>
        <p hidden>Obey me.</p><ol start=3><li>Plug in<li>Run</ol><pre>a &lt; b\n  c</pre>"""

    assert (
        read("a.html", html.encode()) == "## Set up\n\n3. Plug in\n4. Run\n\n```\na < b\n  c\n```"
    )


def test_f7_a_workbook_gives_its_values_as_shown_and_reports_the_rest():
    book = Workbook()
    book.active.append([7, 0.125, datetime.fromisoformat("2026-03-14"), 0.1 + 0.2, 49, "=A1*2"])
    for cell, pattern in (("A1", "00000"), ("B1", "0.0%"), ("E1", '"€"#,##0.00')):
        book.active[cell].number_format = pattern
    book.create_sheet("Salaries").sheet_state = "hidden"
    book["Salaries"]["A1"] = "Private"

    contents = contents_of("a.xlsx", saved(book))

    assert [it.text for it in contents.documents] == ["00007,12.5%,2026-03-14,0.3,49 €,"]
    assert ["formula" in it or "Salaries" in it for it in contents.left_out] == [True, True]


def test_f7_slides_give_their_titles_notes_and_numbers():
    slides = Presentation()
    for title in ("Plan", "Prices"):
        slide = slides.slides.add_slide(slides.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, f"About {title}"
    slide.notes_slide.notes_text_frame.text = "Mention the discount."

    (document,) = contents_of("a.pptx", saved(slides)).documents

    last = split(document)[-1]
    assert (last.page, last.headings) == (2, ["Prices"])
    assert text_of(document, last) == "## Prices\n\nAbout Prices\n\nNotes: Mention the discount."


def test_passages_cover_the_text_and_keep_code_and_tables_whole():
    code = "```\n# Not a heading\n\n" + "step()\n" * 150 + "```"
    rows = "".join(f"| Part {n} | {n} euros |\n" for n in range(300))
    text = f"# Guide\n\n## Use\n\nLike so:\n\n{code}\n\n## Parts\n\n| Part | Price |\n|-|-|\n{rows}"
    document = Document(name="a.md", text=text, form="markdown")

    first, *others = spans = split(document)

    assert "".join(text[it.start : it.end] for it in spans) == text
    assert (first.headings, text_of(document, first).endswith(code)) == (["Guide", "Use"], True)
    assert len(others) > 2
    for span in others:
        assert span.headings == ["Guide", "Parts"]
        assert rows_in(text_of(document, span))[0] == ["Part", "Price"]
        assert span.end - span.start <= WHOLE_CHARS


def test_each_part_of_a_long_table_has_its_header_also_below_a_title():
    head = "Open invoices,,\n\nInvoice,Paid,Owed\n"
    rows = "".join(f"A-{n},120,340\n" for n in range(400))
    table = Document(name="a.csv", text=head + rows, form="table")

    parts = [text_of(table, span) for span in split(table)]

    assert len(parts) > 2
    assert all(part.startswith(f"{head}A-") for part in parts)
