from datetime import date

import pytest

from cortex_core.days import find_days
from cortex_core.relative_days import read_date, read_period, words_for_a_day

WEDNESDAY = date(2026, 3, 11)


@pytest.mark.parametrize(
    ("words", "language", "is_past", "meant"),
    [
        ("tomorrow", "en", False, "2026-03-12"),
        ("the day after tomorrow", "en", False, "2026-03-13"),
        ("on Monday", "en", True, "2026-03-09"),
        ("on Monday", "en", False, "2026-03-16"),
        ("on March 20", "en", True, "2025-03-20"),
        ("last week", "en", True, "2026-03-02/2026-03-08"),
        ("in two weeks", "en", False, "2026-03-25"),
        ("two weeks from today", "en", False, "2026-03-25"),
        ("next month", "en", False, "2026-04"),
        ("twenty-five years ago", "en", True, "2001"),
        ("übermorgen", "de", False, "2026-03-13"),
        ("am Freitag", "de", False, "2026-03-13"),
        ("il y a 3 ans", "fr", True, "2023"),
        ("明天", "zh", False, "2026-03-12"),
    ],
)
def test_a_day_is_read_from_the_day_it_was_said(words, language, is_past, meant):
    assert str(read_period(words, WEDNESDAY, language, is_past)) == meant
    assert words_for_a_day(f"Noor {words}.", WEDNESDAY, language) == words


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("5 days", "en"),
        ("USA Today", "en"),
        ("pasado mañana", "es"),
        ("übernächsten Freitag", "de"),
    ],
)
def test_words_that_are_only_partly_understood_give_no_day(words, language):
    assert read_period(words, WEDNESDAY, language, is_past=False) is None


@pytest.mark.parametrize("day", range(9, 16))
def test_memory_and_the_assistant_agree_on_next_friday(day):
    today = date(2026, 3, day)
    assistants, _ = find_days("next Friday", today, month_first=False)

    assert read_period("next Friday", today, "en", is_past=False).first == assistants.first


def test_a_date_with_its_year_is_read_unless_day_and_month_could_be_swapped():
    assert read_date("since May 2019", "en") == date(2019, 5, 1)
    assert read_date("am 3. März 2019", "de") == date(2019, 3, 3)
    assert read_date("2021-03-04", "de") == date(2021, 3, 4)
    assert read_date("03/04/2020", "en") is None
