"""Taking secrets out of text before it is stored, by their shape, checksum or label.

A mask cannot be undone, so these patterns keep to clear cases. The memory model finds more.
"""

import re
from collections.abc import Iterator

MASK = "[secret]"

KEY_SHAPES = re.compile(
    r"\b(?:sk|pk|rk|gsk|ghp|gho|ghs|github_pat|glpat|hf|xox[a-z]|npm|pypi|whsec)[-_][\w-]{12,}"
    r"|\b(?:AKIA|ASIA)[A-Z0-9]{12,}|\bAIza[\w-]{20,}|\beyJ[\w-]{8,}\.[\w.-]{8,}"
    r"|(?<=PRIVATE KEY-----)\s[^-]{16,}|(?<=\b[Bb]earer )[\w.~+/-]{16,}"
)
# Whatever is given as one of these is a secret.
PASSWORD = (
    r"(?:(?<![a-z])(?:pass(?:word|phrase|code|wd)|pwd?|(?<=_)(?:pass|key)|(?:seed|recovery) phrase"
    r"|(?:api|access|secret|private|wi-?fi|wlan|wpa2?|network)[ _-]?key|passwort|kennwort"
    r"|contraseña|senha|mot de passe|wachtwoord|пароль)(?![a-z])|密码|パスワード|비밀번호)"
)
# These have other meanings too, so their value must hold a digit.
CODE = (
    r"(?<![a-z])(?:pin(?: code| number)?|cv[vc]2?|otp|credentials|secret|token"
    r"|(?:security|verification|recovery|backup|one-time|2fa|door|alarm) code)(?![a-z])"
)
IS = (
    r"(?:(?: (?:for|to|of|on|at)(?: \S{1,60}){1,4}?)?"
    r"(?:\s{0,9}[:=是は]|'s| (?:c['’]est|is|are|was|ist|lautet|es|est|é|è)\b:?))"
    r"\s{0,9}(?:now |still |set to |changed to )?"
)
# "The password was reset" tells about a password without telling it.
STATE = (
    r"(?:not|no|never|an?|the|too|so|being|be|reset|expired|changed|revoked|rotated|required|stored"
    r"|wrong|invalid|incorrect|valid|missing|lost|forgotten|locked|sent|leaked|rejected|in|on"
    r"|broken|failing|working|slow|down|disabled|blocked|hashed|encrypted|kept|handled|via|by"
    r"|now|still)(?![\w!#$%&*@-])"
)
WORD = r"\S*[^\s.,;]"
# A passphrase has several words, and ends with its clause.
PHRASE = rf"{WORD}(?:(?: (?!and\b|but\b)[^\s.,;]+){{1,23}}(?=[.,;]?[ \t]*$|\. ))?"
WITH_DIGIT = rf"(?=\S{{0,99}}\d)(?=\S{{3}}){WORD}"
MIXED = r"(?=\w{0,63}\d)(?=\w{0,63}(?-i:[A-Z]))(?=\w{0,63}(?-i:[a-z]))\w{8,64}(?![\w@/-])"
LABELLED = [
    re.compile(pattern, re.I | re.M)
    for pattern in (
        rf"(?:phrase{IS}|{PASSWORD}:\s{{0,9}}\n)(?!{STATE})(?P<value>{PHRASE})",
        rf"{PASSWORD}{IS}(?!{STATE})(?P<value>{WORD}(?:(?: [a-z]+){{1,3}}(?=\.?\s*$))?)",
        rf"(?:{CODE}{IS}|(?:{PASSWORD}|{CODE})(?: to)? )(?P<value>{WITH_DIGIT})",
        rf"(?<!\S)(?=\S{{0,99}}\d)(?P<value>\S++) (?:is|as) (?:\S+ ){{0,2}}(?:{PASSWORD}|pin\b)",
        rf"{PASSWORD}(?: \S{{1,60}}){{1,3}}? (?P<value>{MIXED})",
        r"\bkey (?:is )?(?P<value>(?=[\w-]{0,99}\d)(?=[\w-]{0,99}(?-i:[a-z]))[\w-]{16,})",
        r"://[^\s/:@]{0,99}:(?P<value>[^\s/@]{1,999})@",
        rf"\blogin(?::| is) \S{{1,99}} ?/ ?(?P<value>{WORD})",
        r"\b(?:ssn|social security)\b.{0,20}(?P<value>\d{3}-?\d\d-?\d{4})",
        r"\b(?:key|token|secret)\b.{0,40}\b(?P<value>[0-9a-f]{32,})\b",
    )
]
# Letters, a digit and a symbol within one word. Whether that is a secret is for the model to say.
PASSWORD_SHAPE = re.compile(
    r"(?<!\S)(?=\S{0,63}[A-Za-z]{2})(?=\S{0,63}\d)"
    r"(?=\S{0,63}\w[!#$%&*^]|[!$%&*^]\w)[^\s/]{8,64}(?!\S)"
)
LONG_TOKEN = re.compile(r"(?<![\w/+])[A-Za-z0-9+_]{32,}")
# Digits that touch a letter belong to an id or a hash, and one in ten passes a card's checksum.
DIGIT_GROUPS = re.compile(r"(?<![\dA-Za-z+])[2-6](?:(?:[ .-]| - )?\d){12,}+(?![A-Za-z])")
UUID = re.compile(r"\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b", re.I)


def mask_secrets(text: str) -> tuple[str, int]:
    """The text without its keys, passwords and card numbers, and how many there were."""
    kept, count, done = [], 0, 0
    for start, end in sorted(_secrets(text)):
        if start >= done and not text.startswith(MASK, start):
            kept += [text[done:start], MASK]
            count += 1
            done = end
        elif start < done:
            done = max(done, end)
    return "".join([*kept, text[done:]]), count


def _secrets(text: str) -> Iterator[tuple[int, int]]:
    yield from (found.span() for found in KEY_SHAPES.finditer(text))
    yield from (found.span("value") for pattern in LABELLED for found in pattern.finditer(text))
    yield from (found.span() for found in LONG_TOKEN.finditer(text) if _looks_random(found[0]))
    numbers = DIGIT_GROUPS.finditer(UUID.sub(lambda found: "x" * len(found[0]), text))
    yield from (found.span() for found in numbers if _is_card(found[0]))


def _looks_random(token: str) -> bool:
    return all(re.search(kind, token) for kind in ("[a-z]", "[A-Z]", r"\d"))


def _is_card(run: str) -> bool:
    digits = [int(digit) for digit in run if digit.isdigit()]
    # An expiry date may follow the number.
    lengths = {len(digits)} if run.isdigit() or len(digits) <= 16 else {len(digits), 15, 16}
    return any(13 <= n <= min(19, len(digits)) and _passes_luhn(digits[:n]) for n in lengths)


def _passes_luhn(digits: list[int]) -> bool:
    doubled = (sum(divmod(digit * 2, 10)) for digit in digits[-2::-2])
    return (sum(digits[::-2]) + sum(doubled)) % 10 == 0
