"""Recognising text that must never be remembered."""

import re

from cortex_core.words import terms

KEY_SHAPES = re.compile(
    r"\b(?:sk|pk|rk|gsk|ghp|gho|ghs|github_pat|glpat|hf|xox[a-z]|npm|pypi|whsec)[-_][\w-]{12,}"
    r"|\b(?:AKIA|ASIA)[A-Z0-9]{12,}|\bAIza[\w-]{20,}|\beyJ[\w-]{8,}\.[\w-]{8,}"
    r"|PRIVATE KEY-----|://[^\s/:@]*:[^\s/@]+@|\bBearer [\w.~+/-]{16,}"
    r"|\b(?i:login)(?::| is) \S+ ?/ ?\S"
    r"|\b(?i:ssn|social security)\b.{0,20}\d{3}-?\d\d-?\d{4}"
)
SECRET_NAME = (
    r"(?:(?<![a-z])(?:pass(?:word|phrase|code|wd)|pwd?|(?<=_)(?:pass|key)|pin(?: code| number)?"
    r"|cv[vc]2?|(?:security|verification|recovery|backup|one-time|2fa|door|alarm) code"
    r"|otp|credentials|(?:seed|recovery) phrase"
    r"|(?:api|access|secret|private)[ _-]?key|secret|token|passwort|kennwort|contraseña|senha"
    r"|mot de passe|wachtwoord|пароль)(?![a-z])|密码|パスワード|비밀번호)"
)
STATED_SECRET = re.compile(
    SECRET_NAME + r"(?:(?: (?:for|to|of|on|at)(?: \S+){1,4}?)?"
    r"(?:\s*[:=是は]|'s| (?:is|are|was|ist|lautet|es|est|é)\b:?)|(?: \w+){0,2} to\b)"
    r"\s*(?:now |still |set to |changed to )?(?P<value>\S+)",
    re.I,
)
ADJOINING_SECRET = re.compile(
    rf"{SECRET_NAME} [\"'`]?(?=\S*\d)\S{{3,}}"
    rf"|(?<!\S)(?=\S*\d)\S++ (?:is|as) \S+ (?:new )?{SECRET_NAME}",
    re.I,
)
# "The password was reset" tells about a password without telling it.
STATE = re.compile(
    r"(?:not|no|never|an?|the|too|being|be|reset|expired|changed|revoked|rotated|required|stored"
    r"|wrong|invalid|incorrect|valid|missing|lost|forgotten|locked|sent|leaked|rejected"
    r"|broken|failing|working|slow|down|disabled|blocked|hashed|encrypted|kept|handled|via|by)\W?",
    re.I,
)
ANNOUNCEMENT = re.compile(
    rf"{SECRET_NAME}(?: \w+){{0,4}}:$|^here(?:'s| is| are) .*{SECRET_NAME}", re.I
)
LONG_TOKEN = re.compile(r"(?<![\w/+])[A-Za-z0-9+_]{32,}")
DIGIT_GROUPS = re.compile(r"(?<!\d)\d(?:[ .-]?\d){12,}")
# However the sentence is built, and in any language, these two together are enough.
PLAIN_SECRET_NAME = re.compile(
    r"\b(?:pass(?:word|phrase|code|wort|wört)|(?:api|access|secret|private)[ _-]?key|kennw[oö]rt"
    r"|contraseña|senha|mot de passe|wachtwoord|hasł|şifre|парол)|密码|パスワード|비밀번호",
    re.I,
)
# Small letters and digits in one word. Ids have capitals, and amounts begin with their digits.
PASSWORD_SHAPE = re.compile(
    r"(?<![\w@./-])(?!(?i:argon|oauth|pbkdf|base|sha|aes|windows|win|ios)\d|\d+[A-Za-z]+\b)"
    r"(?=[\w!#$%&*]*[a-z])(?=[\w!#$%&*]*\d)[\w!#$%&*]{6,}+(?!@\w+\.)",
    re.A,
)
HEX_KEY = re.compile(r"\b(?:key|token|secret)\b.{0,40}\b[0-9a-f]{32,}\b", re.I)
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[\n。]")
CLAUSE_END = re.compile(r"[,;] | (?:and|but) ")


def holds_secret(text: str) -> bool:
    """Whether the text gives a key, a password or a whole card number."""
    return bool(
        KEY_SHAPES.search(text)
        or ADJOINING_SECRET.search(text)
        or any(not STATE.fullmatch(stated["value"]) for stated in STATED_SECRET.finditer(text))
        or any(map(_looks_random, LONG_TOKEN.findall(text)))
        or any(map(_holds_card_number, DIGIT_GROUPS.findall(text.replace(" - ", "-"))))
        or (PLAIN_SECRET_NAME.search(text) and PASSWORD_SHAPE.search(text))
        or HEX_KEY.search(text)
    )


def secret_terms(text: str) -> set[str]:
    """Words found only where a secret is given. A rewording can drop the label and keep these."""
    secret, other = set[str](), set[str]()
    previous = ""
    for sentence in filter(None, SENTENCE_END.split(text)):
        if announces_secret(previous) or holds_secret(sentence):
            telling = [clause for clause in CLAUSE_END.split(sentence) if holds_secret(clause)]
            secret |= terms(" ".join([*(telling or [sentence]), *PASSWORD_SHAPE.findall(sentence)]))
        else:
            other |= terms(sentence)
        previous = sentence
    return secret - other


def announces_secret(sentence: str) -> bool:
    """As with "My password is:", where the next line gives it."""
    return ANNOUNCEMENT.search(sentence) is not None


def _looks_random(token: str) -> bool:
    return all(re.search(kind, token) for kind in ("[a-z]", "[A-Z]", r"\d"))


def _holds_card_number(run: str) -> bool:
    if re.match(r"\d{4}(?:[ .-]\d{4}){3}", run):
        return True  # Written as on a card: a mistyped digit does not make the rest harmless.
    digits = [int(digit) for digit in run if digit.isdigit()]
    # An expiry date may follow the number.
    lengths = {len(digits)} if run.isdigit() else {len(digits), 15, 16}
    return any(13 <= n <= min(19, len(digits)) and _passes_luhn(digits[:n]) for n in lengths)


def _passes_luhn(digits: list[int]) -> bool:
    doubled = (sum(divmod(digit * 2, 10)) for digit in digits[-2::-2])
    return (sum(digits[::-2]) + sum(doubled)) % 10 == 0
