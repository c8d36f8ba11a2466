import pytest

from cortex_core.files.decoding import decode
from cortex_core.files.errors import AmbiguousFile, UnreadableFile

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
        ("cp1252", "Zoë prefers café au lait\nBram pays £40"),
        ("cp1252", "Kenji doesn’t want paper invoices\nThe plan costs €49"),
        ("cp1252", "Muñoz pays monthly\nRavi lives in Tartu"),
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
        ("cp1252", "£40 or €50 – “ok”\nLiaison à droite"),
        ("cp1252", "£40 – “ok”\nb"),
        ("cp1257", "Rūta gyvena Šiauliuose\nJi mėgsta arbatą"),
        ("cp932", "スペースのスタイル\nストック ID"),
        ("euc_jp", "1,メニューのラベル\n2,ok"),
        ("iso2022_jp", "田中さんは東京に住んでいます\nお茶が好きです"),
        ("mac_roman", "Hélène préfère le thé\nElle habite à Nîmes"),
    ],
)
def test_three_lines_in_a_code_page_read_exactly(encoding, lines):
    assert decode(f"text\n{lines}\n".encode(encoding)) == f"text\n{lines}\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_unmarked_utf16_needs_no_spaces(encoding):
    text = "田中さんは東京に住んでいて、毎朝お茶を一杯飲んでから仕事に出かけます。\n" * 3

    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "filler", "end"),
    [
        ("cp1251", "plain words, ", "Ольга живёт в Казани и любит чай"),
        ("cp1250", "Zoë,Köln\n", "Šárka,Plzeň\nŤapka,Ústí\n"),
    ],
)
def test_the_end_of_a_long_file_counts_too(encoding, filler, end):
    assert decode((filler * 20_000 + end).encode(encoding)).endswith(end)


def test_an_unclear_encoding_is_asked_about_with_previews():
    text = "text\nRūta gyvena Vilniuje\nJi mėgsta arbatą\n"

    with pytest.raises(AmbiguousFile) as question:
        decode(text.encode("cp1257"))

    (right,) = (choice for choice in question.value.choices if choice.preview in text)
    assert decode(text.encode("cp1257"), right.value) == text


@pytest.mark.parametrize(
    ("data", "encoding", "cause"),
    [
        (b"PK\x03\x04rest", None, "spreadsheet"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", None, "not text"),
        ("Zoë\nJosé\n".encode() + "Renée\n".encode("cp1252"), None, "line 3"),
        (EVERY_SCRIPT.encode("utf-16")[:-1], None, "not whole"),
        (b"text", "base64", "not a text encoding"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, encoding, cause):
    with pytest.raises(UnreadableFile, match=cause):
        decode(data, encoding)
