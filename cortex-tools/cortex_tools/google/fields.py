"""Arguments that go into a header or a path, where stray characters would change the meaning."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

BREAKS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\x85\u2028\u2029]")


def single_line(text: str) -> str:
    if BREAKS.search(text := text.strip()):
        raise ValueError("must be one line, with no control characters")
    return text


Line = Annotated[str, Field(max_length=1_000), AfterValidator(single_line)]
Id = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, max_length=1_100, pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.:@-]*$"
    ),
]
