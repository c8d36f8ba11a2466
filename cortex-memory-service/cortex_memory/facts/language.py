"""Which language a message is in. A small model writes English unless it is told another."""

from functools import cache
from typing import Any

SURE = 0.5
NAMES = {
    **{"en": "English", "de": "German", "es": "Spanish", "fr": "French", "it": "Italian"},
    **{"pt": "Portuguese", "nl": "Dutch", "pl": "Polish", "sv": "Swedish", "da": "Danish"},
    **{"no": "Norwegian", "fi": "Finnish", "cs": "Czech", "ro": "Romanian", "hu": "Hungarian"},
    **{"el": "Greek", "tr": "Turkish", "ru": "Russian", "uk": "Ukrainian", "ar": "Arabic"},
    **{"he": "Hebrew", "hi": "Hindi", "zh": "Chinese", "ja": "Japanese", "ko": "Korean"},
    **{"vi": "Vietnamese", "th": "Thai", "id": "Indonesian"},
}


def language_of(text: str) -> str | None:
    """A key of `NAMES`, or None for a text that is too short to tell. The first call is slow."""
    code, chance = _identifier().classify(text)
    return str(code) if chance >= SURE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(NAMES))
    return identifier
