"""A fact's category: that of the example nearest to it in meaning."""

import numpy as np

from cortex_memory.embedder import Embedder, Vectors

GENERAL = "general"
CLOSE_ENOUGH = 0.3
EXAMPLES = {
    "policy": [
        "Refunds are allowed within 30 days.",
        "Company policy requires a manager's approval.",
        "The warranty covers defects for two years.",
    ],
    "billing": [
        "The customer was charged twice on the card.",
        "The invoice has not been paid.",
        "The subscription costs $20 a month.",
    ],
    "preference": [
        "They prefer to be contacted by text.",
        "They like jazz and dislike spicy food.",
        "Their favourite is the window seat.",
    ],
    "schedule": [
        "The meeting is on Tuesday at 3 pm.",
        "The deadline is 14 March.",
        "The delivery is due next week.",
    ],
    "contact": ["Their email address is a@example.com.", "Their phone number is 555 0100."],
    "profile": [
        "They live in a city.",
        "They work as an engineer at a company.",
        "They are allergic to nuts.",
        "They are 40 years old, married, and have a daughter.",
        "They speak two languages.",
    ],
}
NAMES = [name for name, texts in EXAMPLES.items() for _ in texts]


class Categories:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._examples: Vectors | None = None

    async def of(self, vector: Vectors) -> str:
        if self._examples is None:
            texts = [text for group in EXAMPLES.values() for text in group]
            self._examples = await self._embedder.embed(texts)
        cosines = np.einsum("ij,j", self._examples, vector)
        return NAMES[int(cosines.argmax())] if cosines.max() >= CLOSE_ENOUGH else GENERAL
