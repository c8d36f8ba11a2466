"""The headers that a user may have Cortex send."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

# The client sets these, and a wrong one could smuggle a second request.
OWN_HEADERS = {"host", "content-length", "transfer-encoding", "connection", "upgrade", "expect"}
# With these, a GET that nobody approves could be a DELETE.
OVERRIDES = {"x-http-method-override", "x-http-method", "x-method-override"}


def _header_name(name: str) -> str:
    if (
        not re.fullmatch(r"[\w!#$%&'*+.^`|~-]{1,100}", name, re.ASCII)
        or name.lower().replace("_", "-") in OWN_HEADERS | OVERRIDES
    ):
        raise ValueError("is no header that can be set")
    return name


def _header_value(value: str) -> str:
    if not value.strip().isprintable():
        raise ValueError("must be one line of text")
    return value.strip()


def _secret_value(value: SecretStr) -> SecretStr:
    return SecretStr(_header_value(value.get_secret_value()))


HeaderName = Annotated[str, AfterValidator(_header_name)]
HeaderValue = Annotated[str, Field(max_length=8_000), AfterValidator(_header_value)]
SecretValue = Annotated[
    SecretStr, Field(min_length=1, max_length=8_000), AfterValidator(_secret_value)
]
