"""Whether a reading looks like writing. On a few words, a detector's statistics cannot tell."""

import re
import unicodedata
from functools import cache

BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
KANA = re.compile("[ぁ-んァ-ヶー]")
WITHIN_WORDS = "’‘–—…·\xa0\xad´"
# Line drawing, private use, half-width kana, Arabic presentation forms and stray accents.
SELDOM_TYPED = re.compile("[\x80-\x9f─-▟\ue000-\uf8ff｡-ﾟ\ufb50-\ufefc¤¦¨¯¸ˆ-˝]")
UNSPACED = {"CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HANGUL", "THAI"}
# What Turkish, Baltic and Central European letters turn into in Western Europe's code page.
STAND_INS = re.compile("[ðþýÐÞÝ]|õ(?!e)|œ(?![ui])|ñ(?![aeiouáéíóú])|È[aeiou]|[¹³][a-z]")
TYPOGRAPHY = re.compile(r"[€–—‘’“”„…•™\xa0]|[£©®°±§«»½¼¾²](?![A-Za-z]{2})")
MOST_CHARACTERS = 3_000
LEAST_KANA = 3


def plausibility(text: str) -> float:
    """1 unless it has the marks of a wrong code page: "K÷ln", "HŽlne", "Èâàí"."""
    padded = f"  {text} "
    places = [found.start() for found in BEYOND_ASCII.finditer(padded)][:MOST_CHARACTERS]
    odd = sum(_is_odd(*padded[place - 2 : place + 2]) for place in places)
    return max(0.2, 1 - 2 * odd / len(places)) if places else 1.0


def is_japanese(text: str) -> bool:
    kana = len(KANA.findall(text))
    return kana >= LEAST_KANA and kana >= len(BEYOND_ASCII.findall(text)) / 2


def is_plain_but_for_typography(text: str) -> bool:
    return TYPOGRAPHY.sub("", text).isascii()


def _is_odd(earlier: str, before: str, char: str, after: str) -> bool:
    if SELDOM_TYPED.match(char):
        return True
    script = _script(char)
    if script is None:
        is_mark = unicodedata.category(char).startswith("M")
        enclosed = {_script(before), _script(after)}.isdisjoint({None, *UNSPACED})
        return enclosed and not is_mark and char not in WITHIN_WORDS and ord(char) < 0x3000
    if script in UNSPACED:
        return before.isascii() and after.isascii() and before.isalpha() and after.islower()
    if char.isupper() and (before.islower() or (before.isupper() and after.islower())):
        return True
    if script == "LATIN" and all(c.isalpha() and not c.isascii() for c in (earlier, before, after)):
        return True
    if script != "LATIN" and _script(earlier) == "LATIN" and not after.isalpha():
        return True  # One foreign letter by itself.
    return any(_script(other) not in (None, script) for other in (before, after))


@cache
def _script(char: str) -> str | None:
    is_letter = char.isalpha() and char not in "ªºµ"
    return unicodedata.name(char, "").partition(" ")[0] if is_letter else None
