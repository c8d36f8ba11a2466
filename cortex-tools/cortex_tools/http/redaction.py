"""Some servers repeat what they were sent, above all a key that they refuse."""

import html
import json
import re
from collections.abc import Iterable
from urllib.parse import quote

HIDDEN = "[secret]"


def without(secrets: Iterable[str], text: str) -> str:
    for secret in secrets:
        token = re.sub(r"^\w+ +", "", secret)  # What follows "Bearer".
        in_json = json.dumps(token)[1:-1]
        in_url = (quote(token), quote(token, safe=""))
        for spelling in (token, in_json, in_json.replace("/", r"\/"), html.escape(token), *in_url):
            text = text.replace(spelling, HIDDEN)
    return text
