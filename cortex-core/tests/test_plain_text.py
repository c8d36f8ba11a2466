import pytest

from cortex_core.files.errors import UnreadableFile
from cortex_core.files.plain_text import decode

EVERY_SCRIPT = "text\nZoë, Ольга and 田中 🙂\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_unicode_reads_exactly_with_any_line_end(encoding, newline):
    assert decode(EVERY_SCRIPT.replace("\n", newline).encode(encoding)) == EVERY_SCRIPT


@pytest.mark.parametrize(
    ("encoding", "lines"),
    [
        ("cp1252", "Kenji doesn’t want paper invoices\nThe plan costs €49"),
        ("cp1252", "Søren bor i Århus\nHan spiser blåbær"),
        ("cp1250", "Łukasz mieszka w Łodzi\nLubi żółte tulipany"),
        ("cp1251", "Ольга живёт в Казани\nОна любит чай"),
        ("cp1253", "Η Μαρία μένει στην Αθήνα\nΠίνει καφέ"),
        ("cp1254", "Sipariş yarın gelecek\nÖdeme planı değişti"),
        ("cp1255", "דנה גרה בחיפה\nהיא אוהבת תה"),
        ("cp932", "田中さんは東京に住んでいます\nお茶が好きです"),
        ("gbk", "王先生住在北京\n他喜欢喝茶"),
        ("big5", "王先生住在台北\n他喜歡喝茶"),
        ("cp949", "민수는 서울에 삽니다\n차를 좋아합니다"),
    ],
)
def test_three_lines_in_a_code_page_read_exactly(encoding, lines):
    assert decode(f"text\n{lines}\n".encode(encoding)) == f"text\n{lines}\n"


@pytest.mark.parametrize("text", ["BMI,name\n22,Zoë\n", "a\n" * 200_000 + "Zoë", "\x1b[1mé"])
def test_utf8_is_never_misread(text):
    assert decode(text.encode()) == text


def test_a_named_encoding_goes_before_the_guess():
    text = "Hélène préfère le thé"

    assert decode(text.encode("mac_roman"), "mac_roman") == text


@pytest.mark.parametrize(
    ("data", "encoding", "cause"),
    [
        (b"PK\x03\x04rest", None, "spreadsheet"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", None, "not text"),
        (b"\0\0\x01\x02\0\0\0\x03", None, "not text"),
        (EVERY_SCRIPT.encode("utf-16")[:-1], "utf-16", "not whole"),
        (b"text", "base64", "not a text encoding"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, encoding, cause):
    with pytest.raises(UnreadableFile, match=cause):
        decode(data, encoding)
