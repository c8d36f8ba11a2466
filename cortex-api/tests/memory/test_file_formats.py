import json
from datetime import UTC, datetime

import pytest

from cortex_api.memory.formats.importer import read_file
from cortex_api.memory.formats.rows import ReadOptions, Rejected
from cortex_core.files.errors import AmbiguousFile, UnreadableFile

MARCH_14 = datetime(2026, 3, 14, tzinfo=UTC)
CLEAN = [("Zoë pays $40, monthly", "00417", MARCH_14), ("Refunds take five days", None, None)]


def read(name, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return [
        (row.row, row.reason)
        if isinstance(row, Rejected)
        else (row.record.text, row.record.subject, row.record.created_at)
        for row in read_file(name, data, ReadOptions(**options)).rows
    ]


def texts(name, content, **options):
    return [row[0] for row in read(name, content, **options)]


@pytest.mark.parametrize(
    "content",
    [
        'text,subject,created_at\n"Zoë pays $40, monthly",00417,2026-03-14\n'
        "Refunds take five days,,",
        "Text;Subject;Created At\r\nZoë pays $40, monthly;00417;14.03.2026\r\n"
        "Refunds take five days;;\r\n;;\r\n".encode("cp1252"),
        "sep=|\ndate|fact|subject\n3/14/26|Zoë pays $40, monthly|00417\n|Refunds take five days",
        "Notes,,\nExported on Friday,,\n,,\n text , subject ,date\n"
        '"Zoë pays $40, monthly", ="00417"'
        ",46095\n\ntext,subject,date\nRefunds take five days\n",
        "memory\tuser_id\tdate\tstatus\nZoë pays $40, monthly\t00417\tMar 14, 2026\topen\n"
        "Refunds take five days\t\t\tclosed\n".encode("utf-16"),
        '```csv\n,text,subject,date\n0,"Zoe\u0308 pays\xa0$40, monthly",00417,2026年3月14日\n'
        "1,Refunds take five days,,\n```\n",
    ],
    ids=["clean", "european", "sep line", "titles and repeats", "unicode text", "pasted"],
)
@pytest.mark.parametrize("name", ["facts.csv", "FACTS.CSV.txt"])
def test_a_table_reads_the_same_however_it_was_saved(name, content):
    assert read(name, content) == CLEAN


def test_one_column_needs_neither_a_header_nor_quotes():
    facts = ["Bram pays $40, monthly", "Anouk keeps bees", "Ravi owns a canoe"]

    assert texts("a.csv", "\n".join(facts)) == texts("a.csv", "\n".join(["fact", *facts])) == facts


def test_bad_rows_are_rejected_by_line_and_the_rest_are_read():
    content = 'text,date\n"Two\nlines",\n,2026-03-14\nA,soon\nB,March\nPays $4,000,2026-03-14\nC,\n'

    first, empty, undated, yearless, shifted, last = read("a.csv", content)

    assert (first[0], last[0]) == ("Two\nlines", "C")
    assert empty == (4, "It has no text.")
    assert (undated[0], yearless[0], shifted[0]) == (5, 6, 7)
    assert "“soon” is not a date" in undated[1]
    assert "3 cells" in shifted[1]


def test_an_unclosed_quote_does_not_swallow_the_rest_silently():
    with pytest.raises(UnreadableFile, match="Line 3 opens a quote"):
        read("a.csv", 'text,subject\nA,\n"B,\nC,\n')


def test_the_order_of_day_and_month_is_taken_from_the_column_or_asked():
    content = "text,date\nA,03/04/2026\n"

    with pytest.raises(AmbiguousFile) as question:
        read("a.csv", content)

    assert question.value.option == "date_order"
    assert read("a.csv", content, date_order="month_first")[0][2].month == 3
    assert read("a.csv", content + "B,25/04/2026\n")[0][2].month == 4


def test_an_unknown_header_is_asked_about():
    content = "Kunde;Notiz\nkenji;Wants paper invoices\n"

    with pytest.raises(AmbiguousFile) as question:
        read("a.csv", content)

    assert [choice.preview for choice in question.value.choices] == [
        "kenji",
        "Wants paper invoices",
    ]
    assert read("a.csv", content, text_column="Notiz", subject_column="Kunde") == [
        ("Wants paper invoices", "kenji", None)
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Customer,Fact\nravi,His account is 4471\n"),
        ("a.txt", "Customer,Fact\nravi,His account is 4471\n"),
        ("a.csv", ",Fact\nravi,His account is 4471\n"),
        ("a.json", '[{"memory": "A", "run_id": "ravi", "metadata": {"subject": ""}}]'),
        ("a.jsonl", '{"Customer": "ravi", "fact": "His account is 4471"}'),
        ("a.md", "| Customer | Fact |\n|---|---|\n| ravi | His account is 4471 |\n"),
    ],
)
def test_a_column_that_could_be_the_subject_is_never_dropped_unasked(name, content):
    with pytest.raises(AmbiguousFile) as question:
        read(name, content)

    assert question.value.option == "subject_column"
    subjects = [read(name, content, subject_column=it.value)[0][1] for it in question.value.choices]
    assert subjects == ["ravi", None]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "subject,user_id,text\nBilling,ravi,A\n"),
        ("a.json", '{"user_id": "ravi", "memories": ["A"]}'),
    ],
)
def test_a_user_id_is_the_subject_wherever_it_stands(name, content):
    assert read(name, content) == [("A", "ravi", None)]


def test_a_table_of_mem0s_keeps_its_endings_and_points_out_rows_without_a_subject():
    content = b"memory,user_id,expiration_date,replaced_by\nA,al,2021-01-01,\nB,al,,7\nC,,,\n"

    reading = read_file("m.csv", content, ReadOptions())

    assert [row.record.status for row in reading.rows] == ["retired", "superseded", "active"]
    assert reading.notes[0].endswith("no subject: 4.")


def test_a_cell_that_is_spelled_like_a_field_is_no_header():
    content = "subject,category,created_at\nRefunds take 5 days,note,2026-03-14\nNo pets,policy,\n"

    with pytest.raises(AmbiguousFile) as question:
        read("a.csv", content)

    assert question.value.option == "text_column"
    assert read("a.csv", content, text_column="subject") == [
        ("Refunds take 5 days", None, MARCH_14),
        ("No pets", None, None),
    ]
    lines = ["Anouk keeps bees", "Ravi owns a canoe", "Zoë rows", "Notes", "Bram pays monthly"]
    assert texts("a.csv", "\n".join(lines)) == lines


def test_mem0s_own_fields_win_and_a_page_of_several_says_so():
    mail = {"subject": "Re: invoice", "status": "open", "date": "2020-01-01"}
    rows = [
        {"memory": "A", "user_id": "alice", "created_at": "2026-03-14", "metadata": mail},
        {"memory": "B", "user_id": "alice", "replaced_by": "7"},
        {"memory": "C", "user_id": "alice", "expiration_date": "2021-01-01"},
        {"memory": "D", "user_id": "alice", "expiration_date": "2999-01-01"},
    ]
    page = {"count": 250, "next": "https://mem0.example/?page=2", "results": rows}

    reading = read_file("m.json", json.dumps(page).encode(), ReadOptions())

    first, *_ = records = [row.record for row in reading.rows]
    assert (first.subject, first.created_at, first.metadata) == ("alice", MARCH_14, mail)
    assert [it.status for it in records] == ["active", "superseded", "retired", "active"]
    assert "4 of 250" in reading.notes[0]


@pytest.mark.parametrize("wrap", [lambda rows: rows, lambda rows: {"results": rows}])
@pytest.mark.parametrize("indent", [None, 2])
def test_mem0s_json_keeps_each_users_memories_under_that_subject(wrap, indent):
    rows = [
        {
            "id": "7",
            "memory": "Likes tea",
            "hash": "ab12",
            "metadata": None,
            "categories": ["food"],
            "created_at": "2026-03-13T17:00:00-07:00",
            "user_id": "alice",
            "agent_id": "their agent",
        },
        {"memory": "Owns a canoe", "metadata": {"category": "hobby"}, "categories": None},
    ]

    found = read_file("m.json", json.dumps(wrap(rows), indent=indent).encode(), ReadOptions()).rows

    assert [(r.record.subject, r.record.category, r.record.agent_id) for r in found] == [
        ("alice", "food", None),
        (None, "hobby", None),
    ]
    assert found[0].record.metadata == {"agent_id": "their agent"}
    assert found[0].record.created_at == MARCH_14


def test_a_broken_json_line_is_rejected_alone_but_a_broken_document_is_refused():
    rows = read("a.jsonl", '{"text": "A"}\n\n{"text": "B\n{"text": 7}\n{"text": "C\u2028D"}\n')

    assert [row[0] for row in rows] == ["A", 3, 4, "C\u2028D"]
    with pytest.raises(UnreadableFile, match="not valid JSON"):
        read("a.json", '[\n {\n  "memory": "A"\n },\n')


def test_markdown_gives_items_paragraphs_and_table_rows_as_plain_text():
    content = """---
title: Notes
---
# Customers
<!-- not a fact -->
## Billing
- [x] Kenji wants **paper** invoices
  - His id is `k_17`

Refunds take
five days.

| Plan | Price |
|---|---|
| Pro | $49 |

```
rm -r build
```
"""
    found = read_file("a.md", content.encode(), ReadOptions(subject="kenji")).rows

    *facts, code = found
    assert [(row.number, row.record.text) for row in facts] == [
        (7, "Kenji wants paper invoices"),
        (8, "His id is k_17"),
        (10, "Refunds take five days."),
        (15, "Plan: Pro; Price: $49"),
    ]
    assert {(row.record.category, row.record.subject) for row in facts} == {("billing", "kenji")}
    assert (code.row, code.excerpt) == (17, "rm -r build\n")


def test_plain_text_gives_a_memory_a_line():
    content = "• Anouk keeps bees\r\n\r\n-----\r\n2) Ravi owns a canoe\r\n-5 °C is too cold\r\n"

    assert texts("a.txt", content) == ["Anouk keeps bees", "Ravi owns a canoe", "-5 °C is too cold"]


@pytest.mark.parametrize("content", ["", "text,subject\n", "\n\n"])
def test_a_file_with_nothing_in_it_says_so(content):
    with pytest.raises(UnreadableFile, match="holds no memories"):
        read("a.csv", content)


def test_markdown_that_is_nested_beyond_reading_is_refused():
    with pytest.raises(UnreadableFile, match="nested too deeply"):
        read("notes.md", "*" * 3_000 + "Refunds take five days" + "*" * 3_000)


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("2026-03-14T05:30:00.000+05:30", MARCH_14),
        ("13 Mar 2026 19:00 -0500 (EST)", MARCH_14),
        ("14 March 2026 00:00 GMT", MARCH_14),
        ("14 March 2026 00:00 XYZT", None),
        ("2026-02-30", None),
    ],
)
def test_a_date_keeps_its_zone_or_is_rejected(written, moment):
    [row] = read("facts.csv", f"text,date\nThe shop opens,{written}")

    assert row[-1] == moment if moment else "is not a date" in row[-1]
