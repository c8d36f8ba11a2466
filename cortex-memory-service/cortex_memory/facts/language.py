"""Which language a message is in. A small model writes English unless it is told another."""

from functools import cache
from typing import Any, NamedTuple

SURE = 0.5


class Sample(NamedTuple):
    """The last example that the model sees. Being told the language is not enough."""

    heading: str
    said: str
    facts: str


SAMPLES = {
    "de": Sample(
        "Fakten, auf Deutsch",
        "Mein Onkel ist Maler. Ich bin 30.",
        "Evas Onkel ist Maler.\nEva ist 30 Jahre alt.",
    ),
    "es": Sample(
        "Hechos, en español",
        "Mi tío es pintor. Tengo 30 años.",
        "El tío de Eva es pintor.\nEva tiene 30 años.",
    ),
    "fr": Sample(
        "Faits, en français",
        "Mon oncle est peintre. J'ai 30 ans.",
        "L'oncle d'Eva est peintre.\nEva a 30 ans.",
    ),
    "it": Sample(
        "Fatti, in italiano",
        "Mio zio fa il pittore. Ho 30 anni.",
        "Lo zio di Eva fa il pittore.\nEva ha 30 anni.",
    ),
    "pt": Sample(
        "Fatos, em português",
        "Meu tio é pintor. Já não fumo.",
        "O tio de Eva é pintor.\nEva já não fuma.",
    ),
    "nl": Sample(
        "Feiten, in het Nederlands", "Mijn oom is schilder.", "De oom van Eva is schilder."
    ),
    "pl": Sample("Fakty, po polsku", "Mam 30 lat.", "Eva ma 30 lat."),
    "sv": Sample("Fakta, på svenska", "Min morbror är målare.", "Evas morbror är målare."),
    "tr": Sample("Bilgiler, Türkçe", "Amcam ressam.", "Eva'nın amcası ressam."),
    "ru": Sample("Факты, на русском", "Я работаю врачом.", "Eva работает врачом."),
    "uk": Sample("Факти, українською", "Я працюю лікаркою.", "Eva працює лікаркою."),
    "ar": Sample("الحقائق، بالعربية", "أعمل طبيبة.", "Eva تعمل طبيبة."),
    "hi": Sample("तथ्य, हिंदी में", "मैं डॉक्टर हूँ।", "Eva डॉक्टर है।"),
    "zh": Sample("事实，用中文写", "我叔叔是画家。", "Eva的叔叔是画家。"),
    "ja": Sample("事実、日本語で", "叔父は画家です。", "Evaの叔父は画家です。"),
    "ko": Sample("사실, 한국어로", "삼촌은 화가예요.", "Eva의 삼촌은 화가이다."),
}
# Known only so that they are not taken for one of those.
OTHERS = ["ca", "cs", "da", "el", "fa", "fi", "he", "hu", "id", "no", "ro", "th", "vi"]


def language_of(text: str) -> str | None:
    """A code such as "de", or None for a text that is too short to tell. The first call is slow."""
    code, chance = _identifier().classify(text)
    return str(code) if chance >= SURE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(["en", *SAMPLES, *OTHERS])
    return identifier
