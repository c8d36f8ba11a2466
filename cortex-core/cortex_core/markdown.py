"""Text from elsewhere, made safe to put in Markdown."""

import re
from urllib.parse import quote

# Only where Markdown would act on them, so that most text reads the same escaped or not.
MARKS = re.compile(
    r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>=+-]|(?<=^\d)[.)](?= )", re.M
)


def escaped(text: str) -> str:
    return MARKS.sub(r"\\\g<0>", text)


def one_line(text: str) -> str:
    return escaped(" ".join(text.split()))


def link(title: str, url: str) -> str:
    if not url.startswith(("https://", "http://")):
        return one_line(title)
    return f"[{one_line(title)}]({quote(url, safe=':/?#@!$&+,;=%')})"


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text.strip()}\n{fence}"


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in escaped(text.strip()).splitlines())
